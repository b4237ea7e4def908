"""Unsupervised transliteration mining (Sajjad et al. 2012)."""
