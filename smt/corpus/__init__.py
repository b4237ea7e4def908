"""Corpora, word links and tables of terms, with the normaliser and the tokeniser that every package uses."""
