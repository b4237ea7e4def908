"""Builds semeval/data/english/: what the English side needs precomputed."""
