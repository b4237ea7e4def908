"""The output layer of every SGD model: binary logistic regressions of a hidden vector on a few output rows.

Negative sampling and the hierarchical softmax differ only in the rows and their labels. Each target row has a signed
weight w, whose sign is its label, and the loss is the sum of -|w| log sigmoid(sign(w) score).
"""

import math
from typing import NamedTuple

import numpy as np

from embeddings.train.row_algebra import (
    SparseVector,
    allocate_matrix,
    allocate_sparse_vector,
    draw_uniform_matrix,
    jit_inline,
    prefetch_row,
)
from smt.common.arrays import Float32s, Int32s

WINDOWS_PER_NEGATIVE_SET = 8
"""Consecutive windows share their negative samples, whose rows are then already in the cache."""

_MAX_SCORE, _TABLE_STEPS_PER_UNIT = 12, 128
_TABLE_SCORES = np.linspace(-_MAX_SCORE, _MAX_SCORE, 2 * _MAX_SCORE * _TABLE_STEPS_PER_UNIT + 1)
_SIGMOID_TABLE = (1 / (1 + np.exp(-_TABLE_SCORES))).astype(np.float32)


class EmbeddingWeights(NamedTuple):
    """A model's two embedding matrices, as `allocate_matrix` pads them."""

    inputs: Float32s
    """The word vectors."""
    outputs: Float32s
    """The vectors of context words, or of the inner nodes of a Huffman tree."""


class Targets(NamedTuple):
    """A buffer of the output rows that a hidden vector is scored against."""

    sparse: SparseVector
    """Each row with its score, which `compute_update_coefficients` replaces."""
    signed_weights: Float32s


def initialise_weights(input_count: int, output_count: int, dimensions: int, seed: int) -> EmbeddingWeights:
    """Return word2vec's initial weights: small random input vectors and zero output vectors."""
    inputs = draw_uniform_matrix(input_count, dimensions, 1 / dimensions, np.random.default_rng(seed))
    return EmbeddingWeights(inputs, allocate_matrix(output_count, dimensions))


def allocate_targets(capacity: int) -> Targets:
    """Return a buffer for `capacity` target rows."""
    return Targets(allocate_sparse_vector(capacity), np.zeros(capacity, np.float32))


def compute_prior_log_odds(negative_count: int) -> float:
    """Return the bias to add to every score: the log odds that a target is positive, given `negative_count`.

    Without it the vectors learn this constant as a common direction, which distorts their cosines. With it, as in
    noise-contrastive estimation, a dot product estimates the unshifted PMI.
    """
    return -math.log(max(negative_count, 1))


def count_negative_sets(window_count: int) -> int:
    """Return the number of negative sample sets that `window_count` windows need, with one more to prefetch."""
    return window_count // WINDOWS_PER_NEGATIVE_SET + 2


@jit_inline
def compute_sigmoid(score: float) -> float:
    """Return the logistic function of `score`, from a table, to within 0.001."""
    index = score * _TABLE_STEPS_PER_UNIT + (_MAX_SCORE * _TABLE_STEPS_PER_UNIT + 0.5)
    return float(_SIGMOID_TABLE[int(min(index, len(_SIGMOID_TABLE) - 1.0)) if index > 0 else 0])


@jit_inline
def append_target(targets: Targets, count: int, row: int, signed_weight: float) -> int:
    """Append `row` after the first `count` targets, and return the new count."""
    targets.sparse.rows[count] = row
    targets.signed_weights[count] = signed_weight
    return count + 1


@jit_inline
def append_negatives(targets: Targets, count: int, negatives: Int32s, window: int, weight: float) -> int:
    """Append the negative samples of `window`, each with `weight`, and return the new count."""
    for sample in range(negatives.shape[1]):
        count = append_target(targets, count, negatives[window // WINDOWS_PER_NEGATIVE_SET, sample], -weight)
    return count


@jit_inline
def prefetch_negatives(outputs: Float32s, negatives: Int32s, window: int) -> None:
    """Prefetch part of the next set of negative samples. The windows of the current set together prefetch it all."""
    for sample in range(window % WINDOWS_PER_NEGATIVE_SET, negatives.shape[1], WINDOWS_PER_NEGATIVE_SET):
        prefetch_row(outputs, negatives[window // WINDOWS_PER_NEGATIVE_SET + 1, sample])


@jit_inline
def compute_update_coefficients(targets: Targets, entries: range, learning_rate: float, bias: float) -> None:
    """Replace the score of each target in `entries` by -`learning_rate` * d loss / d score."""
    for entry in entries:
        weight = targets.signed_weights[entry]
        probability = compute_sigmoid(targets.sparse.values[entry] + bias)
        targets.sparse.values[entry] = learning_rate * (max(weight, 0.0) - abs(weight) * probability)
