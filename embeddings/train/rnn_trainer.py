"""Vectors from Mikolov's recurrent language model, as Faruqui and Dyer use it (their equations 9 and 10).

    s(t) = sigmoid(U w(t) + W s(t - 1))        y(t) = softmax(V s(t))

A word's vector is its column of U. The softmax is hierarchical, and backpropagation through time is truncated.
"""

from typing import NamedTuple

import numpy as np

from embeddings.train.checkpoint import Checkpointer, TrainingRun
from embeddings.train.huffman import OutputCodes, append_code, build_huffman_codes
from embeddings.train.output_layer import (
    EmbeddingWeights,
    Targets,
    allocate_targets,
    compute_sigmoid,
    compute_update_coefficients,
)
from embeddings.train.row_algebra import (
    SparseVector,
    add_outer_product,
    add_to_row,
    allocate_matrix,
    compute_dot_products,
    draw_uniform_matrix,
    jit_inline,
    sum_weighted_rows,
)
from embeddings.train.sampling import SentenceBatch
from embeddings.train.schedule import run_epochs, split_into_jobs
from embeddings.train.settings import RnnSettings
from embeddings.train.vocabulary import TrainingVocabulary
from embeddings.vectors import Vectors
from smt.common.arrays import Float32s, Int32s
from smt.common.jit import jit_entry
from smt.corpus.coded import Corpus
from smt.executor import SERIAL, Executor


class RnnModel(NamedTuple):
    embeddings: EmbeddingWeights
    """U and V, with a row for each word and each Huffman node."""
    recurrent_weights: Float32s
    """W, with a row for each unit of the previous state."""
    codes: OutputCodes


class _RnnWorkspace(NamedTuple):
    """Row t + 1 belongs to time step t of the unrolled segment, and row 0 to the step before the segment."""

    states: Float32s
    updates: Float32s
    """First the update of each state, then that of its pre-activation."""
    units: SparseVector
    """One value for each hidden unit."""
    targets: Targets


def rnn(
    corpus: Corpus,
    settings: RnnSettings = RnnSettings(),
    executor: Executor = SERIAL,
    checkpointer: Checkpointer | None = None,
) -> Vectors:
    """Train a recurrent language model on `corpus`, and return the input vectors of its words, most frequent first."""
    vocabulary = TrainingVocabulary.from_corpora([corpus], settings.min_count)
    known_words = vocabulary.subsample_corpus(corpus, threshold=0)
    initial_rng = np.random.default_rng(settings.seed)
    inputs, recurrent_weights = (
        draw_uniform_matrix(row_count, settings.dimensions, settings.initial_weight_range, initial_rng)
        for row_count in (len(vocabulary), settings.dimensions)
    )
    embeddings = EmbeddingWeights(inputs, allocate_matrix(len(vocabulary), settings.dimensions))
    model = RnnModel(embeddings, recurrent_weights, build_huffman_codes(vocabulary.counts))

    def train_batch(sentences: range, rate_factor: float, rng: np.random.Generator) -> None:
        train_rnn_sentences(model, known_words.draw_batch(sentences, rng), settings.unroll, settings.rate * rate_factor)

    run = TrainingRun("RNN", settings, [corpus], [*embeddings, recurrent_weights])
    run_epochs(run, split_into_jobs(train_batch, corpus.offsets), executor, checkpointer)
    return vocabulary.extract_vectors(inputs, settings.dimensions)


def train_rnn_sentences(model: RnnModel, batch: SentenceBatch, unroll: int, learning_rate: float) -> None:
    """Update `model` in place, with one gradient step for each `unroll` words. A sentence starts from a zero state."""
    unit_count = len(model.recurrent_weights)
    workspace = _RnnWorkspace(
        states=allocate_matrix(unroll + 1, unit_count),
        updates=allocate_matrix(unroll + 1, unit_count),
        units=SparseVector(np.arange(unit_count, dtype=np.int32), np.zeros(unit_count, np.float32)),
        targets=allocate_targets(model.codes.rows.shape[1]),
    )
    _train_sentences(model, batch, learning_rate, workspace)


@jit_inline
def _copy_state_to_units(workspace: _RnnWorkspace, time: int) -> None:
    for unit in range(len(workspace.units.values)):
        workspace.units.values[unit] = workspace.states[time, unit]


@jit_inline
def _compute_state(model: RnnModel, workspace: _RnnWorkspace, time: int, word: int) -> None:
    """Equation 9: set `workspace.states[time]` from the previous state and `word`."""
    states, units = workspace.states, range(len(model.recurrent_weights))
    _copy_state_to_units(workspace, time - 1)
    sum_weighted_rows(states, time, model.recurrent_weights, workspace.units, units)
    for unit in units:
        states[time, unit] = compute_sigmoid(states[time, unit] + model.embeddings.inputs[word, unit])


@jit_inline
def _train_output_layer(model: RnnModel, workspace: _RnnWorkspace, time: int, word: int, learning_rate: float) -> None:
    """Equation 10: update V to predict `word`, and set `workspace.updates[time]` to the update of the state."""
    outputs, targets = model.embeddings.outputs, workspace.targets
    entries = range(append_code(targets, 0, model.codes, word))
    compute_dot_products(workspace.states, time, outputs, targets.sparse, entries)
    compute_update_coefficients(targets, entries, learning_rate, 0.0)
    sum_weighted_rows(workspace.updates, time, outputs, targets.sparse, entries)
    add_outer_product(workspace.states, time, outputs, targets.sparse, entries)


@jit_inline
def _backpropagate_through_time(
    model: RnnModel, workspace: _RnnWorkspace, text: Int32s, start: int, length: int
) -> None:
    """Propagate the state updates back through the segment `text[start : start + length]`, and update U and W."""
    units, updates = range(len(model.recurrent_weights)), workspace.updates
    propagated = workspace.units.values
    for unit in units:
        propagated[unit] = 0
    for time in range(length, 0, -1):
        for unit in units:
            state = workspace.states[time, unit]
            updates[time, unit] = (updates[time, unit] + propagated[unit]) * (state - state * state)
        compute_dot_products(updates, time, model.recurrent_weights, workspace.units, units)
    for time in range(1, length + 1):
        add_to_row(updates, time, model.embeddings.inputs, text[start + time - 1], 1.0)
        _copy_state_to_units(workspace, time - 1)
        add_outer_product(updates, time, model.recurrent_weights, workspace.units, units)


@jit_entry
def _train_sentences(model: RnnModel, batch: SentenceBatch, learning_rate: float, workspace: _RnnWorkspace) -> None:
    unroll = len(workspace.states) - 1
    for sentence in range(len(batch.offsets) - 1):
        first, last = batch.offsets[sentence], batch.offsets[sentence + 1] - 1
        for start in range(first, last, unroll):
            length = min(unroll, last - start)
            for unit in range(len(model.recurrent_weights)):
                workspace.states[0, unit] = workspace.states[unroll, unit] if start > first else 0
            for time in range(1, length + 1):
                _compute_state(model, workspace, time, batch.rows[start + time - 1])
                _train_output_layer(model, workspace, time, batch.rows[start + time], learning_rate)
            _backpropagate_through_time(model, workspace, batch.rows, start, length)
