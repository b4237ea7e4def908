"""Benchmarks of speed and memory. `python -m scripts.benchmarks` runs them and writes docs/speed.md."""
