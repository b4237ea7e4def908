"""The SGD kernel of skip-gram and trans-gram: a word predicts each of its contexts (equations 1 and 2 of HCCL)."""

from typing import NamedTuple

import numpy as np

from embeddings.train.output_layer import (
    EmbeddingWeights,
    Targets,
    allocate_targets,
    append_negatives,
    append_target,
    compute_update_coefficients,
    prefetch_negatives,
)
from embeddings.train.row_algebra import (
    add_outer_product,
    add_to_row,
    allocate_matrix,
    compute_dot_products,
    jit_inline,
    prefetch_row,
    sum_weighted_rows,
)
from embeddings.train.windows import Windows
from smt.common.arrays import Float32s, Float64s, Int32s
from smt.common.jit import jit_entry

_PREFETCH_DISTANCE = 2


class SkipgramExamples(NamedTuple):
    """The predictions of one job, and their weights."""

    windows: Windows
    context_weights: Float32s
    """One for each position of `windows.text`."""
    learning_rates: Float64s
    """One for each window. A window with 0 is skipped."""
    negatives: Int32s
    """Shape (negative sets, negatives per set)."""
    bias: float
    """Added to every score."""
    max_negative_step: float
    positional_window_size: int = 0
    """If positive, a context word has an output row for each signed distance up to this."""


def train_skipgram_examples(
    weights: EmbeddingWeights, examples: SkipgramExamples, freeze_outputs: bool = False
) -> None:
    """Update `weights` in place, with one gradient step for each window of `examples`."""
    targets = allocate_targets(examples.windows.max_length + examples.negatives.shape[1])
    _train_windows(weights, examples, freeze_outputs, targets, allocate_matrix(1, weights.inputs.shape[1]))


def draw_positional_negatives(negatives: Int32s, window_size: int, rng: np.random.Generator) -> Int32s:
    """Return a positional output row for each word of `negatives`, with distances distributed as for true contexts."""
    frequencies = np.arange(1, window_size + 1)
    positions = np.repeat(np.arange(2 * window_size, dtype=np.int32), np.concatenate([frequencies, frequencies[::-1]]))
    return negatives * np.int32(2 * window_size) + rng.choice(positions, negatives.shape)


@jit_inline
def _get_context_row(examples: SkipgramExamples, window: int, position: int) -> int:
    word: int = examples.windows.text[position]
    distance: int = position - examples.windows.centres[window]
    if examples.positional_window_size == 0:
        return word
    return (2 * word + 1) * examples.positional_window_size + distance - (distance > 0)


@jit_inline
def _fill_targets(targets: Targets, examples: SkipgramExamples, window: int) -> range:
    """Fill `targets` with the contexts of `window`, then its negatives, each with the contexts' total weight."""
    count, total_weight = 0, 0.0
    for position in range(examples.windows.starts[window], examples.windows.stops[window]):
        if position != examples.windows.centres[window]:
            weight = examples.context_weights[position]
            count = append_target(targets, count, _get_context_row(examples, window, position), weight)
            total_weight += weight
    return range(append_negatives(targets, count, examples.negatives, window, total_weight) if count else 0)


@jit_inline
def _clip_negative_steps(targets: Targets, entries: range, max_step: float) -> None:
    """Clip the update coefficients of `entries` below at `-max_step`.

    A shared negative sample is weighted by the number of contexts, so its unclipped update can diverge.
    """
    for entry in entries:
        targets.sparse.values[entry] = max(targets.sparse.values[entry], -max_step)


@jit_inline
def _prefetch_window(weights: EmbeddingWeights, examples: SkipgramExamples, window: int) -> None:
    """Prefetch the word's input row, and the output rows that the previous window lacks."""
    windows = examples.windows
    prefetch_row(weights.inputs, windows.words[window])
    first_new = max(windows.starts[window], 0 if examples.positional_window_size else windows.stops[window - 1])
    for position in range(first_new, windows.stops[window]):
        prefetch_row(weights.outputs, _get_context_row(examples, window, position))


@jit_entry
def _train_windows(
    weights: EmbeddingWeights, examples: SkipgramExamples, freeze_outputs: bool, targets: Targets, update: Float32s
) -> None:
    words = examples.windows.words
    for window in range(len(words)):
        _prefetch_window(weights, examples, min(window + _PREFETCH_DISTANCE, len(words) - 1))
        prefetch_negatives(weights.outputs, examples.negatives, window)
        if examples.learning_rates[window] == 0:
            continue
        entries = _fill_targets(targets, examples, window)
        compute_dot_products(weights.inputs, words[window], weights.outputs, targets.sparse, entries)
        compute_update_coefficients(targets, entries, examples.learning_rates[window], examples.bias)
        _clip_negative_steps(targets, entries, examples.max_negative_step)
        sum_weighted_rows(update, 0, weights.outputs, targets.sparse, entries)
        if not freeze_outputs:
            add_outer_product(weights.inputs, words[window], weights.outputs, targets.sparse, entries)
        add_to_row(update, 0, weights.inputs, words[window], 1.0)
