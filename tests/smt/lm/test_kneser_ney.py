import gzip
import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.common import counting
from smt.corpus.coded import Corpus
from smt.errors import InputError
from smt.executor import Executor
from smt.lm import LanguageModel, kneser_ney

BEGIN, END = 0, 1  # integers, so that no word equals them
SENTENCES = st.lists(st.text("abc", max_size=7), min_size=1, max_size=8)


class ReferenceKneserNey:
    """Chen and Goodman's equations on dictionaries."""

    def __init__(self, sentences, order):
        self.order = order
        padded = [(BEGIN, *sentence, END) for sentence in sentences]
        raw = Counter(s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1))
        del raw[BEGIN,]
        self.counts = Counter({gram: count for gram, count in raw.items() if len(gram) == order or gram[0] == BEGIN})
        self.counts.update(gram[1:] for gram in raw if len(gram) > 1)
        self.uniform = 1 / (len({gram[-1] for gram in raw}) + 1)
        self.discounts = {length: self.estimate_discounts(length) for length in range(1, order + 1)}

    def estimate_discounts(self, length):
        n = Counter(count for gram, count in self.counts.items() if len(gram) == length)
        if n[1] and n[2] and n[3]:
            estimates = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(estimates) > 0:
                return [0, *estimates]
        return [0, 0.5, 1, 1.5]

    def compute_probability(self, history, word):
        lower = self.compute_probability(history[1:], word) if history else self.uniform
        child_counts = [count for gram, count in self.counts.items() if gram[:-1] == history]
        if not child_counts:
            return lower
        discounts, count = self.discounts[len(history) + 1], self.counts[*history, word]
        total_discount = sum(discounts[min(other, 3)] for other in child_counts)
        return (count - discounts[min(count, 3)] + total_discount * lower) / sum(child_counts)

    def log_probability(self, sentence):
        words = (BEGIN, *sentence, END)
        return sum(
            math.log(self.compute_probability(words[max(0, i - self.order + 1) : i], words[i]))
            for i in range(1, len(words))
        )


def sample_zipf_sentences(sentences, seed=0):
    rng, words = random.Random(seed), [f"w{rank}" for rank in range(300)]
    weights = [1 / rank**1.4 for rank in range(1, 301)]
    return [rng.choices(words, weights, k=rng.randrange(12)) for _ in range(sentences)]


@given(SENTENCES.filter(any), st.integers(1, 6), st.text("abcx", max_size=8))
def test_tiny_corpus_matches_reference_implementation(sentences, order, query):
    model, reference = LanguageModel.train(Corpus.of(sentences), order), ReferenceKneserNey(sentences, order)
    for sentence in query, sentences[0]:
        assert model.log_probability(sentence) == pytest.approx(reference.log_probability(sentence), abs=1e-4)


def test_estimated_discounts_match_reference_implementation():
    text, queries = sample_zipf_sentences(400), sample_zipf_sentences(15, seed=1)
    reference = ReferenceKneserNey(text, 3)
    assert [0, 0.5, 1, 1.5] not in reference.discounts.values()
    scores = LanguageModel.train(Corpus.of(text), 3).score_sentences(Corpus.of(queries))
    assert scores.tolist() == pytest.approx(list(map(reference.log_probability, queries)), abs=1e-4)


@given(SENTENCES.filter(any), st.integers(1, 5), st.text("abcx", max_size=5))
def test_next_word_probabilities_sum_to_one(sentences, order, history):
    model = LanguageModel.train(Corpus.of(sentences), order)
    continued = [[*history, word] for word in [*model.vocabulary, "unknown"]] + [list(history)]
    scores = [model.score_words(Corpus.of([words], model.vocabulary).slice())[len(history)] for words in continued]
    assert np.exp(scores).sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("executor", [Executor(1), Executor(3), Executor(2, memory=0)])
def test_model_is_independent_of_shards_threads_and_spilling(monkeypatch, executor):
    corpus = Corpus.of(sample_zipf_sentences(3000))
    expected = LanguageModel.train(corpus, 4)
    monkeypatch.setattr(Corpus.split_shards, "__defaults__", (900,))
    monkeypatch.setattr(counting, "BLOCK_ROWS", 64)
    monkeypatch.setattr(counting, "FENCE_ROWS", 4)
    monkeypatch.setattr(kneser_ney, "NGRAM_BATCH_SIZE", 100)
    assert all(map(np.array_equal, LanguageModel.train(corpus, 4, executor).arrays, expected.arrays, strict=True))


def test_stored_model_gives_equal_scores(tmp_path):
    model = LanguageModel.train(Corpus.of(["banana", "bandana"]), 4)
    model.save(tmp_path)
    loaded = LanguageModel.load(tmp_path)
    assert (loaded.order, loaded.log_probability("band")) == (4, model.log_probability("band"))


@pytest.mark.parametrize(
    ("sentences", "order", "message"), [([], 3, "no words"), ([[]], 3, "no words"), (["a"], 0, r"\[1, 16\], got 0")]
)
def test_invalid_training_input_is_rejected(sentences, order, message):
    with pytest.raises(InputError, match=message):
        LanguageModel.train(Corpus.of(sentences), order)


def test_model_matches_lmplz(shared_data, cli):
    def parse_values(text):
        rows = (line.split("\t") for line in text.splitlines() if "\t" in line)
        return {(row[1], column): float(value) for row in rows for column, value in enumerate(row[::2])}

    directory = shared_data / "moses-reference"
    actual = parse_values(cli("smt", "lm", directory / "corpus.en", "--order", 3).stdout)
    assert actual == pytest.approx(
        parse_values(gzip.decompress((directory / "lm.arpa.gz").read_bytes()).decode()), abs=1e-6
    )
