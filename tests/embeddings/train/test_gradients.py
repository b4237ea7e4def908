"""Each SGD kernel against the numerical gradient of a float64 reference implementation of its loss."""

import numpy as np
import pytest

from embeddings.train.cbow_kernel import CbowExamples, train_cbow_examples
from embeddings.train.huffman import build_huffman_codes, build_identity_codes
from embeddings.train.output_layer import WINDOWS_PER_NEGATIVE_SET, EmbeddingWeights, count_negative_sets
from embeddings.train.rnn_trainer import RnnModel, train_rnn_sentences
from embeddings.train.row_algebra import draw_uniform_matrix
from embeddings.train.sampling import SentenceBatch
from embeddings.train.skipgram_kernel import SkipgramExamples, train_skipgram_examples
from embeddings.train.windows import build_context_windows, build_crosslingual_windows, build_joint_windows

WORD_COUNT = 6
COUNTS = np.array([20, 9, 8, 3, 2, 1])
LEARNING_RATE = 1e-4  # so small that consecutive updates sum to one gradient step on the total loss
MAX_NEGATIVE_STEP = 0.05


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def draw_batch(rng, lengths):
    offsets = np.cumsum([0, *lengths])
    return SentenceBatch(rng.integers(WORD_COUNT, size=offsets[-1], dtype=np.int32), offsets, np.arange(offsets[-1]))


def draw_weights(rng, dimensions, output_count=WORD_COUNT):
    max_value = 1.5 / dimensions**0.25
    return EmbeddingWeights(*(draw_uniform_matrix(n, dimensions, max_value, rng) for n in (WORD_COUNT, output_count)))


def draw_negatives(rng, windows, negative_count, output_count=WORD_COUNT):
    return rng.integers(output_count, size=(count_negative_sets(len(windows.words)), negative_count), dtype=np.int32)


def list_context_positions(windows, window):
    positions = range(windows.starts[window], windows.stops[window])
    return [position for position in positions if position != windows.centres[window]]


def compute_logistic_loss(score):
    return np.logaddexp(0, -score)


def compute_code_loss(codes, outputs, hidden, word, bias=0):
    bits = slice(codes.lengths[word])
    return compute_logistic_loss(codes.labels[word, bits] * (outputs[codes.rows[word, bits]] @ hidden + bias)).sum()


def compute_numerical_gradient(compute_loss, matrices, matrix_index):
    gradient = np.zeros_like(matrices[matrix_index])
    for index in np.ndindex(gradient.shape):
        for epsilon in (1e-5, -1e-5):
            perturbed = [matrix.copy() for matrix in matrices]
            perturbed[matrix_index][index] += epsilon
            gradient[index] += compute_loss(*perturbed) / (2 * epsilon)
    return gradient


def assert_gradient_step(run_update, matrices, dimensions, losses, learning_rate=LEARNING_RATE):
    """`run_update` moves each matrix along the negative gradient of its loss, and leaves its padding zero."""
    initial = [matrix[:, :dimensions].astype(np.float64) for matrix in matrices]
    run_update()
    for index, (matrix, compute_loss) in enumerate(zip(matrices, losses, strict=True)):
        expected = compute_numerical_gradient(compute_loss, initial, index)
        actual = (initial[index] - matrix[:, :dimensions]) / learning_rate
        assert np.linalg.norm(expected) > 0.1
        assert np.linalg.norm(actual - expected) < 0.01 * np.linalg.norm(expected)
        assert not matrix[:, dimensions:].any()


def make_skipgram_loss(examples):
    """Equations 1 and 2 of HCCL. Each pair of word and context has all of the window's negative samples."""
    windows, size = examples.windows, examples.positional_window_size
    distances = [distance for distance in range(-size, size + 1) if distance]

    def compute_loss(inputs, outputs):
        total = 0
        for window, word in enumerate(windows.words):
            scores = outputs @ inputs[word] + examples.bias
            negative_loss = compute_logistic_loss(-scores[examples.negatives[window // WINDOWS_PER_NEGATIVE_SET]]).sum()
            for position in list_context_positions(windows, window):
                context = windows.text[position]
                row = context * 2 * size + distances.index(position - window) if size else context
                weight = examples.learning_rates[window] / LEARNING_RATE * examples.context_weights[position]
                total += weight * (compute_logistic_loss(scores[row]) + negative_loss)
        return total

    return compute_loss


@pytest.mark.parametrize(("dimensions", "positional_window_size"), [(5, 0), (70, 0), (5, 2)])
def test_skipgram_gradient(rng, dimensions, positional_window_size):
    output_count = WORD_COUNT * max(2 * positional_window_size, 1)
    weights = draw_weights(rng, dimensions, output_count)
    windows = build_context_windows(draw_batch(rng, [7, 1, 0, 4]), 2, rng)
    negatives, rates = draw_negatives(rng, windows, 3, output_count), np.full(12, LEARNING_RATE)
    examples = SkipgramExamples(
        windows, np.ones(12, np.float32), rates, negatives, -1.1, MAX_NEGATIVE_STEP, positional_window_size
    )
    losses = [make_skipgram_loss(examples)] * 2
    assert_gradient_step(lambda: train_skipgram_examples(weights, examples), weights, dimensions, losses)


@pytest.fixture
def crosslingual_examples(rng):
    windows = build_crosslingual_windows(draw_batch(rng, [4, 2, 5]), draw_batch(rng, [3, 0, 6]))
    context_weights, rates = rng.random(9, np.float32), LEARNING_RATE * rng.uniform(0.5, 2, 11)
    return SkipgramExamples(windows, context_weights, rates, draw_negatives(rng, windows, 2), -0.7, MAX_NEGATIVE_STEP)


def test_transgram_gradient(rng, crosslingual_examples):
    weights, losses = draw_weights(rng, 5), [make_skipgram_loss(crosslingual_examples)] * 2
    assert_gradient_step(lambda: train_skipgram_examples(weights, crosslingual_examples), weights, 5, losses)


def test_transgram_gradient_with_frozen_outputs(rng, crosslingual_examples):
    weights = draw_weights(rng, 5)
    initial_outputs = weights.outputs.copy()

    def compute_loss(inputs):
        return make_skipgram_loss(crosslingual_examples)(inputs, initial_outputs[:, :5])

    def run_update():
        train_skipgram_examples(weights, crosslingual_examples, freeze_outputs=True)

    assert_gradient_step(run_update, [weights.inputs], 5, [compute_loss])
    assert (weights.outputs == initial_outputs).all()


def make_cbow_loss(examples, scale_by_context_size):
    """word2vec gives each context word the mean's whole update, which is its gradient times the context's size."""
    windows, codes, negatives, _ = examples
    bias = -np.log(negatives.shape[1]) if negatives.size else 0

    def compute_loss(inputs, outputs):
        total = 0
        for window, word in enumerate(windows.words):
            if context := [row for row in windows.text[list_context_positions(windows, window)] if row >= 0]:
                hidden = inputs[context].mean(axis=0)
                negative_scores = outputs[negatives[window // WINDOWS_PER_NEGATIVE_SET]] @ hidden + bias
                loss = compute_code_loss(codes, outputs, hidden, word, bias)
                loss += compute_logistic_loss(-negative_scores).sum()
                total += loss * (len(context) if scale_by_context_size else 1)
        return total

    return compute_loss


def assert_cbow_gradient(rng, windows, negative_count, learning_rate, batch_size, dimensions=5):
    weights, negatives = draw_weights(rng, dimensions), draw_negatives(rng, windows, negative_count)
    codes = build_identity_codes(WORD_COUNT) if negative_count else build_huffman_codes(COUNTS)
    examples = CbowExamples(windows, codes, negatives, learning_rate)
    losses = [make_cbow_loss(examples, scale_by_context_size) for scale_by_context_size in (True, False)]
    assert_gradient_step(
        lambda: train_cbow_examples(weights, examples, batch_size), weights, dimensions, losses, learning_rate
    )


@pytest.mark.parametrize(("negative_count", "dimensions"), [(0, 5), (0, 70), (3, 5), (6, 5)])
def test_cbow_gradient(rng, negative_count, dimensions):
    windows = build_context_windows(draw_batch(rng, [7, 1, 4]), 2, rng)
    assert_cbow_gradient(rng, windows, negative_count, LEARNING_RATE, batch_size=1, dimensions=dimensions)


@pytest.mark.parametrize(("learning_rate", "batch_size"), [(LEARNING_RATE, 1), (LEARNING_RATE, 7), (0.5, 100)])
def test_joint_word2vec_gradient(rng, learning_rate, batch_size):
    """No weight changes within a mini-batch, so its gradient is exact even at a high learning rate."""
    aligned_rows = np.array([3, -1, 0, 5, -1, -1, 2, 4], np.int32)
    windows = build_joint_windows(build_context_windows(draw_batch(rng, [5, 3]), 2, rng), aligned_rows)
    assert_cbow_gradient(rng, windows, 0, learning_rate, batch_size)


@pytest.mark.parametrize("unroll", [2, 10])
def test_rnn_gradient(rng, unroll):
    batch, codes = draw_batch(rng, [7, 1, 0, 4]), build_huffman_codes(COUNTS)
    model = RnnModel(draw_weights(rng, 5), draw_uniform_matrix(5, 5, 1.5, rng), codes)
    matrices = [*model.embeddings, model.recurrent_weights]
    initial_inputs, _, initial_recurrent = (matrix[:, :5].astype(np.float64) for matrix in matrices)

    def compute_loss(inputs, outputs, recurrent_weights):
        """With truncated backpropagation, the state that enters a segment is a constant."""
        total = 0
        for sentence in np.split(batch.rows, batch.offsets[1:-1]):
            state = detached_state = np.zeros(5)
            for time in range(len(sentence) - 1):
                previous_state = state if time % unroll else detached_state
                state = 1 / (1 + np.exp(-inputs[sentence[time]] - previous_state @ recurrent_weights))
                detached_state = 1 / (1 + np.exp(-initial_inputs[sentence[time]] - detached_state @ initial_recurrent))
                total += compute_code_loss(codes, outputs, state, sentence[time + 1])
        return total

    assert_gradient_step(lambda: train_rnn_sentences(model, batch, unroll, 1e-3), matrices, 5, [compute_loss] * 3, 1e-3)
