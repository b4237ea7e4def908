"""Exports `smt.align.dictionary`. It is defined in the corpus layer, because `embeddings` uses it too."""

from smt.corpus.link_dictionary import dictionary

__all__ = ["dictionary"]
