"""word2vec's two samplers: subsampling of frequent words, and negative sampling."""

from typing import NamedTuple

import numpy as np

from embeddings.train.output_layer import count_negative_sets
from smt.common.arrays import Float32s, Int32s, Int64s
from smt.corpus.coded import Corpus

_TABLE_ENTRIES_PER_WORD = 16


class NegativeSampler(NamedTuple):
    """word2vec's unigram table, in which each output row occurs in proportion to its probability."""

    table: Int32s

    @classmethod
    def from_counts(cls, counts: Int64s, exponent: float, first_row: int = 0) -> NegativeSampler:
        """Give the row `first_row + i` a probability proportional to `counts[i] ** exponent`."""
        cumulative = np.cumsum(counts**exponent)
        ends = np.rint(cumulative / cumulative[-1] * _TABLE_ENTRIES_PER_WORD * len(counts)).astype(np.int64)
        return cls(np.repeat(np.arange(len(counts), dtype=np.int32) + first_row, np.diff(ends, prepend=0)))

    def draw_negatives(self, window_count: int, negative_count: int, rng: np.random.Generator) -> Int32s:
        """Return output rows, shape (count_negative_sets(window_count), negative_count)."""
        return self.table[rng.integers(len(self.table), size=(count_negative_sets(window_count), negative_count))]


class SentenceBatch(NamedTuple):
    """Subsampled sentences as embedding rows: sentence i is `rows[offsets[i] : offsets[i + 1]]`."""

    rows: Int32s
    offsets: Int64s
    token_indices: Int64s
    """Each word's index among the sentences' tokens before subsampling."""

    def expand_sentence_bounds(self, offsets: Int64s) -> tuple[Int64s, Int64s]:
        """Return, for each word of sentence i, `offsets[i]` and `offsets[i + 1]`."""
        lengths = np.diff(self.offsets)
        return np.repeat(offsets[:-1], lengths), np.repeat(offsets[1:], lengths)


class SubsampledCorpus(NamedTuple):
    """A corpus with, for each token id, an embedding row (-1 for none) and a keep probability."""

    corpus: Corpus
    rows: Int32s
    keep_probabilities: Float32s

    def draw_batch(self, sentences: range, rng: np.random.Generator) -> SentenceBatch:
        """Return `sentences`, keeping each token with its keep probability."""
        tokens, offsets = self.corpus.slice(sentences.start, sentences.stop)
        kept = np.flatnonzero(rng.random(len(tokens), np.float32) < self.keep_probabilities.take(tokens))
        return SentenceBatch(self.rows.take(tokens.take(kept)), np.searchsorted(kept, offsets), kept)
