from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from embeddings.evaluate import neighbours
from embeddings.train import LsaSettings, lsa
from embeddings.train.svd import compute_truncated_svd
from smt.corpus.coded import Corpus
from smt.errors import InputError
from smt.executor import SERIAL, Executor


def draw_topical_sentences():
    rng = np.random.default_rng(0)
    topics = [[f"{topic}{number}" for number in range(8)] + ["the", "the"] for topic in "abc"]
    return [[*rng.choice(topics[row % 3], rng.integers(9)).tolist(), f"rare{row}"][::-1] for row in range(600)]


def compute_reference_lsa(sentences, words, settings):
    pairs = Counter(
        (word, context)
        for sentence in sentences
        for i, word in enumerate(sentence)
        for j, context in enumerate(sentence)
        if 0 < abs(i - j) <= settings.window
    )
    counts = np.array([[pairs[word, context] for context in words[settings.stop_words :]] for word in words])
    ratio = counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0))
    left, values, _ = np.linalg.svd(np.log(np.where(counts, ratio, 1)))
    return left[:, : settings.dimensions] * values[: settings.dimensions]


def test_lsa_matches_the_reference_implementation_and_separates_topics(monkeypatch):
    monkeypatch.setattr("embeddings.train.lsa_trainer.SHARD_TOKENS", 500)
    sentences, settings = draw_topical_sentences(), LsaSettings(dimensions=3, window=2, stop_words=1)
    vectors = lsa(Corpus.of(sentences), settings)
    assert vectors.vocabulary[0] == "the" and len(vectors) == 25
    expected = compute_reference_lsa(sentences, vectors.vocabulary.words, settings)
    assert np.allclose(np.abs(vectors.matrix), np.abs(expected), atol=1e-3)
    assert {word[0] for word, _ in neighbours(vectors, "b0", 7)} == {"b"}


def test_svd_is_accurate_and_independent_of_thread_count():
    rng = np.random.default_rng(0)
    dense = np.float32(rng.normal(size=(400, 300)) * (rng.random((400, 300)) < 0.2) / np.arange(1, 301) ** 0.7)
    reduced = compute_truncated_svd(csr_array(dense), 70, 4, 0, SERIAL)
    assert np.allclose(np.linalg.norm(reduced, axis=0), np.linalg.svd(dense, compute_uv=False)[:70], rtol=0.02)
    assert np.array_equal(reduced, compute_truncated_svd(csr_array(dense), 70, 4, 0, Executor(2)))


def test_too_small_vocabulary_is_rejected():
    with pytest.raises(InputError, match="`dimensions`"):
        lsa(Corpus.of(draw_topical_sentences()))
