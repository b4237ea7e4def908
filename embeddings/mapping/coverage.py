"""The entries of a bilingual dictionary that have a vector on both sides."""

from collections.abc import Sequence

import numpy as np

from embeddings.vectors import Vectors
from smt.common.arrays import Int64s
from smt.errors import InputError

Dictionary = Sequence[tuple[str, str]]
"""Pairs of a source word and a target word."""

_SWAPPED_COVERAGE_RATIO = 2


def find_covered_pairs(
    source: Vectors, target: Vectors, dictionary: Dictionary, check_languages: bool = True
) -> Int64s:
    """Return the source and target rows of each distinct pair of `dictionary` that has both vectors, shape (2, pairs).

    Raise `InputError` if there is none, or if `check_languages` is set and `are_languages_swapped`.
    """
    pairs = np.unique(_find_pair_rows(source, target, dictionary), axis=1)
    if not pairs.size or (check_languages and are_languages_swapped(source, target, dictionary)):
        raise InputError(
            f"Only {pairs.shape[1]} of the dictionary's {len(dictionary)} pairs have both vectors. "
            "Its first column must be in the language of the first vectors: swap them with `columns=2,1`"
            + (", or give `check_languages=False`." if pairs.size else ".")
        )
    return pairs


def are_languages_swapped(source: Vectors, target: Vectors, dictionary: Dictionary) -> bool:
    """Return whether over twice as many pairs have vectors with `source` and `target` exchanged.

    Names and punctuation have vectors in both languages, so some pairs are covered in either order.
    """
    threshold = _SWAPPED_COVERAGE_RATIO * _find_pair_rows(source, target, dictionary).shape[1]
    return threshold < len(dictionary) and threshold < _find_pair_rows(target, source, dictionary).shape[1]


def _find_pair_rows(source: Vectors, target: Vectors, dictionary: Dictionary) -> Int64s:
    source_rows = source.find_rows(word for word, _ in dictionary)
    rows = np.stack([source_rows, target.find_rows(word for _, word in dictionary)])
    return rows[:, (rows >= 0).all(axis=0)]
