"""The SGD kernels of CBOW and joint word2vec: the mean of the context words' vectors predicts one word.

As in word2vec, each context word receives the whole update of the mean, not divided by the number of words.
"""

from typing import NamedTuple

import numpy as np

from embeddings.train.huffman import OutputCodes, append_code
from embeddings.train.output_layer import (
    EmbeddingWeights,
    Targets,
    allocate_targets,
    append_negatives,
    compute_prior_log_odds,
    compute_update_coefficients,
    prefetch_negatives,
)
from embeddings.train.row_algebra import (
    SparseVector,
    add_outer_product,
    add_to_row,
    allocate_matrix,
    allocate_sparse_vector,
    compute_dot_products,
    compute_unrolled_dot_products,
    jit_inline,
    prefetch_row,
    sum_weighted_rows,
)
from embeddings.train.simd import HALF_WIDTH, broadcast_scalar, load_vector, multiply_add, prefetch_vector, store_vector
from embeddings.train.windows import Windows
from smt.common.arrays import Float32s, Int32s, Int64s
from smt.common.jit import jit_entry

_PREFETCH_DISTANCE = 2
_CACHED_LEVEL_COUNT = 8
"""The levels at the top of the Huffman tree that stay in the cache."""
_PREFETCHED_NODE_COUNT = 6
"""The typical number of nodes below those levels. A constant trip count keeps the online kernel's loop predictable."""


class CbowExamples(NamedTuple):
    """The predictions of one job. A row of -1 in `windows.text` is skipped."""

    windows: Windows
    codes: OutputCodes
    negatives: Int32s
    """Shape (negative sets, negatives per set). The hierarchical softmax has none per set."""
    learning_rate: float


class _Workspace(NamedTuple):
    """Buffers for a mini-batch. Its prediction i has row i, and the entries from `offsets[i]` to `offsets[i + 1]`."""

    hidden: Float32s
    hidden_updates: Float32s
    contexts: SparseVector
    context_offsets: Int64s
    targets: Targets
    target_offsets: Int64s


def train_cbow_examples(weights: EmbeddingWeights, examples: CbowExamples, batch_size: int) -> None:
    """Update `weights` in place, with one gradient step for each `batch_size` windows of `examples`."""
    width, negative_count = weights.inputs.shape[1], examples.negatives.shape[1]
    max_length = examples.windows.max_length
    workspace = _Workspace(
        hidden=allocate_matrix(batch_size, width),
        hidden_updates=allocate_matrix(batch_size, width),
        contexts=allocate_sparse_vector(batch_size * max_length),
        context_offsets=np.zeros(batch_size + 1, np.int64),
        targets=allocate_targets(batch_size * (examples.codes.rows.shape[1] + negative_count)),
        target_offsets=np.zeros(batch_size + 1, np.int64),
    )
    bias = compute_prior_log_odds(negative_count)
    if batch_size == 1:
        _train_online(weights, examples, bias, workspace, max_length // 2 + _PREFETCH_DISTANCE)
    else:
        _train_mini_batches(weights, examples, bias, workspace)


@jit_inline
def _append_context(contexts: SparseVector, start: int, windows: Windows, window: int) -> int:
    """Append the context words of `window`, weighted for their mean, after `start` entries. Return the new count."""
    stop = start
    for position in range(windows.starts[window], windows.stops[window]):
        contexts.rows[stop] = windows.text[position]
        stop += (position != windows.centres[window]) & (windows.text[position] >= 0)
    for entry in range(start, stop):
        contexts.values[entry] = 1 / (stop - start)
    return stop


@jit_inline
def _append_targets(targets: Targets, start: int, examples: CbowExamples, window: int) -> int:
    """Append the word's code and the negative samples of `window` after `start` entries. Return the new count."""
    count = append_code(targets, start, examples.codes, examples.windows.words[window])
    return append_negatives(targets, count, examples.negatives, window, 1.0)


@jit_entry
def _train_online(
    weights: EmbeddingWeights, examples: CbowExamples, bias: float, workspace: _Workspace, prefetch_offset: int
) -> None:
    """Update after each window. The word `prefetch_offset` positions after a centre is in no window so far."""
    windows, codes, targets = examples.windows, examples.codes, workspace.targets
    window_count = len(windows.words)
    for window in range(window_count):
        prefetch_negatives(weights.outputs, examples.negatives, window)
        context_count = _append_context(workspace.contexts, 0, windows, window)
        sum_weighted_rows(workspace.hidden, 0, weights.inputs, workspace.contexts, range(context_count))
        target_count = _append_targets(targets, 0, examples, window)
        compute_unrolled_dot_products(workspace.hidden, weights.outputs, targets.sparse, target_count)
        compute_update_coefficients(targets, range(target_count), examples.learning_rate, bias)

        next_word = windows.words[min(window + 1, window_count - 1)]
        next_context = max(windows.text[min(windows.centres[window] + prefetch_offset, len(windows.text) - 1)], 0)
        for column in range(0, weights.inputs.shape[1], HALF_WIDTH):
            # Spread over the columns, the prefetches overlap with the arithmetic. In one burst they would stall.
            prefetch_vector(weights.inputs, next_context, column, HALF_WIDTH)
            for bit in range(min(_PREFETCHED_NODE_COUNT, codes.rows.shape[1])):
                prefetch_vector(weights.outputs, codes.rows[next_word, bit], column, HALF_WIDTH)
            _update_columns(weights, workspace, context_count, target_count, column)


@jit_inline
def _update_columns(
    weights: EmbeddingWeights, workspace: _Workspace, context_count: int, target_count: int, column: int
) -> None:
    """Update `HALF_WIDTH` columns of both matrices in one pass, with the hidden vector and its update in registers."""
    rows, coefficients = workspace.targets.sparse
    hidden = load_vector(workspace.hidden, 0, column, HALF_WIDTH)
    hidden_update, ones = broadcast_scalar(0.0, HALF_WIDTH), broadcast_scalar(1.0, HALF_WIDTH)
    for entry in range(target_count):
        row, coefficient = rows[entry], broadcast_scalar(coefficients[entry], HALF_WIDTH)
        output = load_vector(weights.outputs, row, column, HALF_WIDTH)
        hidden_update = multiply_add(coefficient, output, hidden_update)
        store_vector(weights.outputs, row, column, multiply_add(coefficient, hidden, output))
    for entry in range(context_count):
        row = workspace.contexts.rows[entry]
        context = load_vector(weights.inputs, row, column, HALF_WIDTH)
        store_vector(weights.inputs, row, column, multiply_add(ones, hidden_update, context))


@jit_entry
def _train_mini_batches(weights: EmbeddingWeights, examples: CbowExamples, bias: float, workspace: _Workspace) -> None:
    """Compute all gradients of a mini-batch, then apply them."""
    window_count, batch_size = len(examples.windows.words), len(workspace.hidden)
    for first_window in range(0, window_count, batch_size):
        indices = range(min(batch_size, window_count - first_window))
        for index in indices:
            _prefetch_window(weights, examples, min(first_window + index + _PREFETCH_DISTANCE, window_count - 1))
            prefetch_negatives(weights.outputs, examples.negatives, first_window + index)
            _compute_gradients(weights, examples, first_window + index, bias, workspace, index)
        for index in indices:
            _apply_gradients(weights, workspace, index)


@jit_inline
def _prefetch_window(weights: EmbeddingWeights, examples: CbowExamples, window: int) -> None:
    """Prefetch the context words that the previous window lacks, and the nodes nearest to the word's leaf."""
    windows, codes = examples.windows, examples.codes
    for position in range(max(windows.starts[window], windows.stops[window - 1]), windows.stops[window]):
        prefetch_row(weights.inputs, max(windows.text[position], 0))
    word = windows.words[window]
    for bit in range(max(codes.lengths[word] - _CACHED_LEVEL_COUNT, 1)):
        prefetch_row(weights.outputs, codes.rows[word, bit])


@jit_inline
def _compute_gradients(
    weights: EmbeddingWeights, examples: CbowExamples, window: int, bias: float, workspace: _Workspace, index: int
) -> None:
    """Fill prediction `index` of `workspace` for `window`."""
    contexts, targets = workspace.contexts, workspace.targets
    start = workspace.context_offsets[index]
    workspace.context_offsets[index + 1] = stop = _append_context(contexts, start, examples.windows, window)
    sum_weighted_rows(workspace.hidden, index, weights.inputs, contexts, range(start, stop))
    start = workspace.target_offsets[index]
    workspace.target_offsets[index + 1] = stop = _append_targets(targets, start, examples, window)
    entries = range(start, stop)
    compute_dot_products(workspace.hidden, index, weights.outputs, targets.sparse, entries)
    compute_update_coefficients(targets, entries, examples.learning_rate, bias)
    sum_weighted_rows(workspace.hidden_updates, index, weights.outputs, targets.sparse, entries)


@jit_inline
def _apply_gradients(weights: EmbeddingWeights, workspace: _Workspace, index: int) -> None:
    entries = range(workspace.target_offsets[index], workspace.target_offsets[index + 1])
    add_outer_product(workspace.hidden, index, weights.outputs, workspace.targets.sparse, entries)
    for entry in range(workspace.context_offsets[index], workspace.context_offsets[index + 1]):
        add_to_row(workspace.hidden_updates, index, weights.inputs, workspace.contexts.rows[entry], 1.0)
