"""The presentation of an evaluation: output files, terminal and benchmark tables, and a self-contained HTML page."""
