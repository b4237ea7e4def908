"""Self-learning, as in vecmap (Artetxe et al. 2017, 2018): alternately fit a mapping and induce a dictionary.

The mapping is orthogonal, and in every iteration each dimension is re-weighted. The dictionary pairs each frequent
word of either language with its nearest neighbour by CSLS. Starting on a small vocabulary replaces vecmap's stochastic
induction, so the result is deterministic.
"""

import logging

import numpy as np

from embeddings.lookup import is_alphabetical
from embeddings.mapping.settings import SelfLearningSettings
from embeddings.search import iter_score_blocks
from embeddings.vectors import Vectors, l2_normalise
from smt.common.arrays import Float32s, Int64s
from smt.common.progress import track
from smt.errors import InputError

logger = logging.getLogger(__name__)


def expand_seed_pairs(
    source: Vectors, target: Vectors, seed_pairs: Int64s, settings: SelfLearningSettings = SelfLearningSettings()
) -> Int64s:
    """Return `seed_pairs` followed by the induced pairs. Both hold source and target rows, shape (2, pairs).

    `source` and `target` have rows of unit length. Mutual nearest neighbours occur twice in the result.
    """
    if seed_pairs.shape[1] < settings.min_seed_size:
        raise InputError(
            f"Self-learning needs {settings.min_seed_size} seed pairs with vectors, got {seed_pairs.shape[1]}. "
            "Give a larger dictionary."
        )
    source_rows, target_rows = (_select_frequent_rows(side, settings) for side in (source, target))
    source_words, source_seeds = _centre_rows(source, source_rows, seed_pairs[0])
    target_words, target_seeds = _centre_rows(target, target_rows, seed_pairs[1])
    seed_covariance = source_seeds.T @ target_seeds
    pairs = np.empty((2, 0), np.int64)
    stages = _list_stages(max(len(source_rows), len(target_rows)), settings)
    for size, max_iterations, exponent in track(stages, "Self-learning"):
        for iteration in range(max_iterations):
            covariance = seed_covariance + source_words[pairs[0]].T @ target_words[pairs[1]]
            previous_pairs, pairs = pairs, _induce_pairs(source_words[:size], target_words[:size], covariance, exponent)
            if iteration and (pairs != previous_pairs).any(axis=0).mean() < settings.min_changed_fraction:
                break
    logger.info("Self-learning induced %d pairs.", np.unique(pairs, axis=1).shape[1])
    return np.hstack([seed_pairs, [source_rows[pairs[0]], target_rows[pairs[1]]]])


def _select_frequent_rows(vectors: Vectors, settings: SelfLearningSettings) -> Int64s:
    """Return the rows of the most frequent words, in order. In an alphabetical list, length estimates frequency."""
    words = vectors.vocabulary.words
    if len(words) <= settings.initial_vocabulary_size or not is_alphabetical(words):
        return np.arange(min(settings.max_vocabulary_size, len(words)))
    logger.warning(
        "Vectors in alphabetical order give no word frequencies, so self-learning uses their shortest words. "
        "It is much more accurate on vectors that are sorted by frequency."
    )
    return np.argsort(list(map(len, words)), kind="stable")[: settings.max_vocabulary_size]


def _centre_rows(vectors: Vectors, frequent_rows: Int64s, seed_rows: Int64s) -> tuple[Float32s, Float32s]:
    """Return the vectors of `frequent_rows` and of `seed_rows`, centred on the former's mean and normalised."""
    mean = vectors.matrix[frequent_rows].mean(axis=0)
    return l2_normalise(vectors.matrix[frequent_rows] - mean), l2_normalise(vectors.matrix[seed_rows] - mean)


def _list_stages(word_count: int, settings: SelfLearningSettings) -> list[tuple[int, int, float]]:
    """Return each stage's vocabulary size, maximum number of iterations and re-weighting exponent."""
    stages = [
        (settings.initial_vocabulary_size, settings.max_initial_iterations, settings.initial_reweighting_exponent)
    ]
    while stages[-1][0] < word_count:
        stages.append((2 * stages[-1][0], settings.refinement_iterations, settings.refinement_reweighting_exponent))
    return stages


def _induce_pairs(source: Float32s, target: Float32s, covariance: Float32s, exponent: float) -> Int64s:
    """Map both sides by the SVD of `covariance`. Return the nearest pairs in both directions, shape (2, pairs)."""
    left, singular_values, right = np.linalg.svd(covariance, full_matrices=False)
    weights = singular_values**exponent
    source, target = l2_normalise(source @ (left * weights)), l2_normalise(target @ (right.T * weights))
    forward, backward = _find_nearest_rows(source, target), _find_nearest_rows(target, source)
    return np.hstack([[np.arange(len(source)), forward], [backward, np.arange(len(target))]])


def _find_nearest_rows(queries: Float32s, candidates: Float32s) -> Int64s:
    return np.concatenate([scores.argmax(axis=1) for scores in iter_score_blocks(queries, candidates, csls=True)])
