"""Translation tables in both directions, for words or for stems.

A lexical score is t(f|e) / p(f). Dividing by p(f) changes no posterior, and puts words, stems and priors on one scale,
on which 1 means independence. So each level can be smoothed towards the previous one:

    score(f|e) = (count(e, f) / p(f) + smoothing * backoff(f|e)) / (count(e) + smoothing)
"""

from typing import NamedTuple

import numpy as np

from smt.align.counts import CountEntries, build_hash_table, filter_entries
from smt.align.matrices import AlignmentMatrices, get_cell_index
from smt.align.orthography import count_bits
from smt.common.arrays import Float32s, Float64s, Int32s, Int64s
from smt.common.jit import jit_entry

NULL_ID, OOV_ID, FIRST_WORD_ID = 0, 1, 2

_MIN_SCORE = np.float32(1e-9)
"""Keeps the sum of a row above 0."""


class HashedVocabulary(NamedTuple):
    """The words, or the stems, of one side of the training text."""

    hashes: Int64s
    """Ascending. The hash at index `k` has the id `FIRST_WORD_ID + k`."""
    inverse_frequencies: Float32s
    """1 / p(word), by id. NULL and unknown words count as singletons."""

    @classmethod
    def build(cls, hashes: Int64s, counts: Int64s | Float64s) -> HashedVocabulary:
        """Return the vocabulary of `hashes`, which occur `counts` times. Equal hashes are merged."""
        distinct_hashes, indices = np.unique(hashes, return_inverse=True)
        totals = np.bincount(indices + FIRST_WORD_ID, counts)
        return cls(distinct_hashes, (totals.sum() / np.maximum(totals, 1)).astype(np.float32))

    @property
    def id_count(self) -> int:
        return len(self.inverse_frequencies)

    @property
    def token_count(self) -> float:
        """The length of the training text."""
        return float(self.inverse_frequencies[NULL_ID])

    def encode_hashes(self, hashes: Int64s) -> Int32s:
        """Return the id of each hash, or `OOV_ID`."""
        indices = self.hashes.searchsorted(hashes)
        is_known = self.hashes.take(indices, mode="clip") == hashes
        return np.where(is_known, indices + FIRST_WORD_ID, OOV_ID).astype(np.int32)

    def merge_previous(self, previous: HashedVocabulary) -> HashedVocabulary:
        """Return the vocabulary of both training texts together."""
        counts = [np.rint(part.token_count / part.inverse_frequencies[FIRST_WORD_ID:]) for part in (self, previous)]
        return self.build(np.concatenate([self.hashes, previous.hashes]), np.concatenate(counts))

    def map_ids_to(self, other: HashedVocabulary) -> Int64s:
        """Return, for each id of this vocabulary, the id in `other`."""
        return np.concatenate([[NULL_ID, OOV_ID], other.encode_hashes(self.hashes)])


class TranslationTable(NamedTuple):
    counts: CountEntries
    """A hash table of count(e, f)."""
    source_totals: Float32s
    """count(e) of the forward direction, in which the source generates the target."""
    target_totals: Float32s

    @classmethod
    def estimate(
        cls, counts: CountEntries, source: HashedVocabulary, target: HashedVocabulary, min_count: float
    ) -> TranslationTable:
        """Return the M step's table. Pairs with a count of at most `min_count` are left to the back-off."""
        kept = filter_entries(counts, min_count)
        source_totals = np.bincount(kept["key"] >> 32, kept["counts"][:, 0], source.id_count)
        target_totals = np.bincount(kept["key"] & 0xFFFFFFFF, kept["counts"][:, -1], target.id_count)
        return cls(build_hash_table(kept), source_totals.astype(np.float32), target_totals.astype(np.float32))


class BackoffLevel(NamedTuple):
    """The vocabularies and the translation table of either stems or words."""

    source: HashedVocabulary
    target: HashedVocabulary
    table: TranslationTable | None = None
    """None before the level's first M step."""

    def export_counts(self, source: HashedVocabulary, target: HashedVocabulary) -> CountEntries:
        """Return the entries of `table` with the ids of `source` and `target`, which include this level's words."""
        assert self.table is not None
        entries = filter_entries(self.table.counts, 0.0)
        source_ids, target_ids = self.source.map_ids_to(source), self.target.map_ids_to(target)
        entries["key"] = source_ids[entries["key"] >> 32] << 32 | target_ids[entries["key"] & 0xFFFFFFFF]
        return entries


class SmoothingFactors(NamedTuple):
    """The factors of the smoothing equation for each token on one side of a shard."""

    inverse_frequencies: Float32s
    count_weights: Float32s
    backoff_weights: Float32s

    @classmethod
    def compute(cls, ids: Int32s, vocabulary: HashedVocabulary, totals: Float32s, smoothing: float) -> SmoothingFactors:
        """Return the factors of the tokens `ids`. `totals` holds count(e) by id."""
        counts = totals.take(ids)
        denominators = np.where(counts > 0, counts + np.float32(smoothing), np.float32(1))
        backoff_weights = np.divide(denominators - counts, denominators)
        return cls(vocabulary.inverse_frequencies.take(ids), np.reciprocal(denominators), backoff_weights)


@jit_entry
def fill_cognate_prior(forward: AlignmentMatrices, source: Int64s, target: Int64s, prior: Float32s) -> None:
    """Fill `forward` from the table `prior`. `source` and `target` hold the bigram set of each column and row."""
    source_start = target_start = 0
    for pair in range(len(forward.widths)):
        for j in range(forward.heights[pair]):
            target_bigrams = target[target_start + j]
            for i in range(forward.widths[pair]):
                source_bigrams = source[np.uint64(source_start + i)]
                shared_count = np.uint64(count_bits(target_bigrams & source_bigrams))
                total_count = np.uint64(count_bits(target_bigrams) + count_bits(source_bigrams))
                forward.cells[get_cell_index(forward, pair, j, i)] = prior[shared_count, total_count]
        source_start, target_start = source_start + forward.widths[pair], target_start + forward.heights[pair]


@jit_entry
def fill_pair_keys(forward: AlignmentMatrices, source: Int32s, target: Int32s, with_null: bool, keys: Int64s) -> None:
    """Write the table key of each cell of `forward` to `keys`, given the id of each column and row.

    Without `with_null`, NULL's cells get the key `EMPTY`: agreement does not count them, so their score stays 1.
    """
    source_start = target_start = 0
    for pair in range(len(forward.widths)):
        for j in range(forward.heights[pair]):
            target_id = target[target_start + j]
            for i in range(forward.widths[pair]):
                key = np.int64(source[np.uint64(source_start + i)]) << 32 | target_id
                keys[get_cell_index(forward, pair, j, i)] = key * (with_null | (i > 0) & (j > 0))
        source_start, target_start = source_start + forward.widths[pair], target_start + forward.heights[pair]


@jit_entry
def smooth_scores(
    forward: AlignmentMatrices, reverse: Float32s, counts: Float32s, source: SmoothingFactors, target: SmoothingFactors
) -> None:
    """Apply the smoothing equation in place, with the current scores as the back-off.

    The reverse scores and each row of `counts` have the layout of `forward.cells`.
    """
    forward_counts, reverse_counts = counts[0], counts[-1]
    source_start = target_start = 0
    for pair in range(len(forward.widths)):
        for j in range(forward.heights[pair]):
            f = target_start + j
            inverse_frequency = target.inverse_frequencies[f]
            count_weight, backoff_weight = target.count_weights[f], target.backoff_weights[f]
            for i in range(forward.widths[pair]):
                index, e = get_cell_index(forward, pair, j, i), np.uint64(source_start + i)
                count_term = forward_counts[index] * inverse_frequency * source.count_weights[e]
                forward.cells[index] = count_term + source.backoff_weights[e] * forward.cells[index] + _MIN_SCORE
                count_term = reverse_counts[index] * source.inverse_frequencies[e] * count_weight
                reverse[index] = count_term + backoff_weight * reverse[index] + _MIN_SCORE
        source_start, target_start = source_start + forward.widths[pair], target_start + forward.heights[pair]
