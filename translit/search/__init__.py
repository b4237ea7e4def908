"""Transliteration restricted to the words of a lexicon, with calibrated probabilities."""
