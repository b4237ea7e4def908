"""The translation, homograph and synonym benchmarks of Wolf et al., section 5.2. Lower is better in each.

Each returns one value for each item, in an order that does not depend on the vectors' values, for paired tests.
Distances are Euclidean, between unit vectors.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from embeddings.vectors import Vectors, check_same_dimension
from smt.common.arrays import Float64s, Int64s

LinkedWords = Mapping[str, Collection[str]]
"""For each source word, the target words that it is linked to at least once."""


class Summary(NamedTuple):
    """The mean of a benchmark's values, its standard error, and the number of values."""

    mean: float
    standard_error: float
    item_count: int

    @classmethod
    def from_values(cls, values: Float64s) -> Summary:
        """Summarise at least one value."""
        standard_deviation = values.std(ddof=1) if len(values) > 1 else 0.0
        return cls(float(values.mean()), float(standard_deviation / np.sqrt(len(values))), len(values))


def run_bilingual_benchmarks(source: Vectors, target: Vectors, linked_words: LinkedWords) -> dict[str, Float64s]:
    """Return the values behind each column of the paper's Tables 1 and 2."""
    return {
        "translation": compute_translation_distances(source, target, linked_words),
        "homograph": compute_homograph_errors(source, target, linked_words),
        "homograph, weights >= 0": compute_homograph_errors(source, target, linked_words, non_negative=True),
    }


def compute_translation_distances(source: Vectors, target: Vectors, linked_words: LinkedWords) -> Float64s:
    """Return, for each source word that is linked to only one target word, the distance between the two."""
    unambiguous = {word: translations for word, translations in linked_words.items() if len(translations) == 1}
    pairs = _iter_covered_rows(source, target, unambiguous)
    return np.array(
        [np.linalg.norm(source.normalised_matrix[row] - target.normalised_matrix[rows[0]]) for row, rows in pairs],
        np.float64,
    )


def compute_homograph_errors(
    source: Vectors, target: Vectors, linked_words: LinkedWords, non_negative: bool = False
) -> Float64s:
    """Return, for each source word with several translations, the residual of its best linear combination of them.

    With `non_negative`, the weights of the combination are at least zero.
    """
    errors = [
        _compute_residual(
            source.normalised_matrix[row].astype(np.float64),
            target.normalised_matrix[rows].astype(np.float64),
            non_negative,
        )
        for row, rows in _iter_covered_rows(source, target, linked_words)
        if len(rows) > 1
    ]
    return np.array(errors, np.float64)


def compute_synonym_distances(vectors: Vectors, synonym_sets: Iterable[Iterable[str]]) -> Float64s:
    """Return the distance for each distinct pair of words that share one of `synonym_sets`."""
    pairs = {pair for words in synonym_sets for pair in combinations(_find_distinct_rows(vectors, words), 2)}
    return np.array(
        [np.linalg.norm(vectors.normalised_matrix[i] - vectors.normalised_matrix[j]) for i, j in sorted(pairs)],
        np.float64,
    )


def _compute_residual(vector: Float64s, basis: Float64s, non_negative: bool) -> float:
    if non_negative:
        from scipy.optimize import nnls

        return float(nnls(basis.T, vector)[1])
    weights, *_ = np.linalg.lstsq(basis.T, vector, rcond=float(np.finfo(np.float32).eps))
    return float(np.linalg.norm(vector - weights @ basis))


def _iter_covered_rows(source: Vectors, target: Vectors, linked_words: LinkedWords) -> Iterator[tuple[int, Int64s]]:
    check_same_dimension(source, target)
    for word, translations in linked_words.items():
        source_row, target_rows = source.find_row(word), _find_distinct_rows(target, translations)
        if source_row >= 0 and len(target_rows):
            yield source_row, target_rows


def _find_distinct_rows(vectors: Vectors, words: Iterable[str]) -> Int64s:
    return np.array(sorted(set(map(vectors.find_row, words)) - {-1}), np.int64)
