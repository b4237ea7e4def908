"""Data sets, metrics, significance tests and the evaluation of any similarity model."""
