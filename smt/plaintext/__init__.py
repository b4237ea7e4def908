"""Compiled reading and writing of large text files: tokenised corpora, ARPA files and Moses' tables."""
