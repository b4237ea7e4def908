"""The vocabulary, subsampling, negative sampling, windows, Huffman codes and the schedule."""

import heapq

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embeddings.train.checkpoint import TrainingRun
from embeddings.train.huffman import build_huffman_codes
from embeddings.train.row_algebra import allocate_matrix
from embeddings.train.sampling import NegativeSampler, SentenceBatch
from embeddings.train.schedule import run_epochs, split_into_jobs
from embeddings.train.settings import SgdSettings
from embeddings.train.skipgram_kernel import draw_positional_negatives
from embeddings.train.vocabulary import TrainingVocabulary
from embeddings.train.windows import build_context_windows, build_crosslingual_windows, build_joint_windows
from smt.common.arrays import compute_offsets
from smt.corpus.coded import Corpus
from smt.executor import SERIAL, Executor


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def make_batch(*sentences):
    rows = np.array([row for sentence in sentences for row in sentence], np.int32)
    return SentenceBatch(rows, compute_offsets([len(sentence) for sentence in sentences]), np.arange(len(rows)))


def list_examples(windows):
    return [
        (word, [windows.text[index] for index in range(start, stop) if index != centre and windows.text[index] >= 0])
        for word, centre, start, stop in zip(*windows[1:], strict=True)
    ]


def test_vocabulary_counts_over_all_corpora(rng):
    first, second = Corpus.of(["abc", "", "ac"]), Corpus.of(["cdb", "c"])
    vocabulary = TrainingVocabulary.from_corpora([first, second], min_count=2, first_row=10)
    assert (list(vocabulary.words), vocabulary.counts.tolist()) == (["c", "a", "b"], [4, 2, 2])
    batch = vocabulary.subsample_corpus(second, threshold=0).draw_batch(range(2), rng)
    assert [array.tolist() for array in batch] == [[10, 12, 10], [0, 2, 3], [0, 2, 3]]


def test_subsampling_matches_gensim(gensim, rng):
    words = [str(word) for word in rng.zipf(1.5, 50_000) % 50]
    corpus, reference = Corpus.of([words]), gensim.models.Word2Vec(vector_size=1, sample=0.01, min_count=1)
    reference.build_vocab([words])
    vocabulary = TrainingVocabulary.from_corpora([corpus], 1)
    expected = np.array([reference.wv.get_vecattr(word, "sample_int") / 2**32 for word in vocabulary.words])
    assert vocabulary.compute_keep_probabilities(0.01) == pytest.approx(expected, rel=1e-5)
    kept_rows = vocabulary.subsample_corpus(corpus, 0.01).draw_batch(range(1), np.random.default_rng(0)).rows
    assert np.bincount(kept_rows) / vocabulary.counts == pytest.approx(expected, abs=0.03)


def test_negatives_follow_the_counts_to_the_exponent(rng):
    sampler = NegativeSampler.from_counts(np.array([625, 256, 81, 16]), exponent=0.75, first_row=2)
    rows = sampler.draw_negatives(80_000, 5, rng)
    assert np.bincount(rows.ravel()) / rows.size == pytest.approx(np.array([0, 0, 125, 64, 27, 8]) / 224, abs=0.015)


def test_positional_negatives_favour_short_distances(rng):
    rows = draw_positional_negatives(np.ones((10_000, 3), np.int32), 2, rng)
    assert np.bincount(rows.ravel()) / 5000 == pytest.approx([0, 0, 0, 0, 1, 2, 2, 1], abs=0.06)


def test_windows_end_at_sentence_boundaries(rng):
    windows = build_context_windows(make_batch([1, 2, 3], [], [4], [5, 6]), 1, rng)
    assert list_examples(windows) == [(1, [2]), (2, [1, 3]), (3, [2]), (4, []), (5, [6]), (6, [5])]


def test_window_sizes_are_uniform(rng):
    windows = build_context_windows(make_batch(range(9000)), 3, rng)
    assert np.bincount(windows.centres - windows.starts) / 3000 == pytest.approx([0, 1, 1, 1], abs=0.06)


def test_crosslingual_context_is_the_whole_translation():
    windows = build_crosslingual_windows(make_batch([1, 2], [3], [], [4]), make_batch([7], [], [6], [8, 9]))
    assert list_examples(windows) == [(1, [7]), (2, [7]), (3, []), (4, [8, 9])]


def test_joint_word2vec_makes_four_predictions_for_an_aligned_word(rng):
    windows = build_joint_windows(build_context_windows(make_batch([1, 2, 3]), 1, rng), np.array([-1, 12, 13]))
    unaligned = [(1, [2]), (1, [12])]
    second, third = [(2, [1, 3]), (12, [13]), (12, [1, 3]), (2, [13])], [(3, [2]), (13, [12]), (13, [2]), (3, [12])]
    assert list_examples(windows) == unaligned + second + third


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=30))
def test_hierarchical_softmax_sums_to_one(counts):
    codes = build_huffman_codes(np.array(counts))
    scores = np.random.default_rng(0).normal(size=len(counts) - 1)
    probabilities = np.where(codes.labels != 0, 1 / (1 + np.exp(-codes.labels * scores[codes.rows])), 1)
    assert probabilities.prod(axis=1).sum() == pytest.approx(1)


@given(st.lists(st.integers(1, 20), min_size=2, max_size=30))
def test_huffman_code_length_matches_the_heap_algorithm(counts):
    heap, expected = sorted(counts), 0
    while len(heap) > 1:
        merged_count = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged_count)
        expected += merged_count
    assert build_huffman_codes(np.array(counts)).lengths @ counts == expected


@given(st.lists(st.integers(0, 50_000), max_size=40))
def test_jobs_cover_each_sentence_once(lengths):
    jobs = split_into_jobs(lambda sentences: sentences, compute_offsets(lengths))
    assert [sentence for job in jobs for sentence in job()] == list(range(len(lengths)))


@pytest.mark.parametrize("executor", [SERIAL, Executor(3), Executor(2, scheduler="unused")])
def test_each_epoch_runs_each_job_with_a_decaying_learning_rate(executor):
    calls = []
    jobs = [lambda rate_factor, _, name=name: calls.append((rate_factor, name)) for name in "abcde"]
    run_epochs(TrainingRun("", SgdSettings(epochs=2), [], []), jobs, executor)
    rate_factors, names = zip(*sorted(calls, reverse=True), strict=True)
    assert rate_factors == pytest.approx(np.arange(10, 0, -1) / 10)
    assert sorted(names[:5]) == sorted(names[5:]) == list("abcde")


@pytest.mark.parametrize(("dimensions", "width"), [(1, 64), (64, 64), (300, 320)])
def test_matrix_rows_are_aligned_and_padded(dimensions, width):
    matrix = allocate_matrix(3, dimensions)
    assert (matrix.shape, matrix.ctypes.data % 64) == ((3, width), 0)
