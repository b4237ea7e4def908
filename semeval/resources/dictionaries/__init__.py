"""Wiktionary's and Wikipedia's published dictionaries: their addresses, and their conversion into lexicon files."""
