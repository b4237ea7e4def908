"""The scale of the scores, and what a scorer returns."""

from typing import NamedTuple

from smt.common.arrays import Float64s

MAX_SCORE = 4.0
MIN_IDENTICAL_COSINE = 0.9999
"""Two terms with a higher cosine have the same translations, and get `MAX_SCORE`."""


class PairScores(NamedTuple):
    """The score of each pair of a batch, and the points that each feature adds to it."""

    scores: Float64s
    contributions: Float64s
    """Shape (pairs, features). Each row sums to its score."""
    feature_names: tuple[str, ...]
