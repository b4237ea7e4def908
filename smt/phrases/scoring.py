"""The scores of phrase pairs from their counts: relative frequencies, smoothing, reordering and pruning."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.common.arrays import (
    Bools,
    Bytes,
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    UInt32s,
    UInt64s,
    compute_offsets,
    concatenate_ranges,
)
from smt.common.counting import argsort_rows
from smt.common.intrinsics import PREFETCH_DISTANCE, prefetch
from smt.common.jit import jit_entry
from smt.lm.kneser_ney import estimate_discounts
from smt.phrases.merging import MergedPairs
from smt.phrases.settings import PhraseSettings, Smoothing

MIN_LOG_SCORE = -100.0  # as in Moses


class TableStatistics(NamedTuple):
    """The statistics of the whole table that scoring a block of pairs needs."""

    target_keys: UInt64s  # ascending
    bucket_starts: Int64s  # see `compute_bucket_starts`
    target_counts: Float32s  # c(e)
    continuation_counts: Float32s  # N1+(., e), the distinct source phrases of each target; for Kneser-Ney only
    counts_of_counts: Int64s  # for the counts 0 to `PhraseSettings.good_turing_limit`
    pair_count: int


class ScoredBlock(NamedTuple):
    """The fields of `Entries` from `keys` on, for a range of source phrases, with counts in place of offsets."""

    keys: UInt64s
    entry_counts: Int32s
    source_starts: Int32s
    source_lengths: Bytes
    target_starts: Int32s
    target_lengths: Bytes
    scores: Float32s
    counts: Float32s
    reordering: Float32s


def score_pairs(pairs: MergedPairs, statistics: TableStatistics, settings: PhraseSettings) -> ScoredBlock:
    """Score, prune and sort a block of `pairs` that contains all pairs of each of its source phrases."""
    translation_counts = compute_run_lengths(pairs.source_keys)
    source_ids = np.repeat(np.arange(len(translation_counts)), translation_counts)
    target_ids = np.empty(len(source_ids), np.int64)
    _find_keys(statistics.target_keys, statistics.bucket_starts, pairs.target_keys, target_ids)
    source_counts = np.bincount(source_ids, pairs.counts).astype(np.float32)[source_ids]
    target_counts = statistics.target_counts[target_ids]

    smoothed = pairs.counts
    if settings.smoothing == Smoothing.GOOD_TURING:
        smoothed = _smooth_good_turing(pairs.counts, statistics.counts_of_counts)
    elif settings.smoothing == Smoothing.KNESER_NEY:
        backoff = translation_counts[source_ids] / statistics.pair_count * statistics.continuation_counts[target_ids]
        smoothed = _smooth_kneser_ney(pairs.counts, statistics.counts_of_counts, backoff)
    backward, forward = np.minimum(smoothed / target_counts, 1), np.minimum(smoothed / source_counts, 1)
    backward_lexical, forward_lexical = pairs.lexical_weights.T
    scores = np.stack([np.log(backward), backward_lexical, np.log(forward), forward_lexical], axis=1)
    np.maximum(scores, MIN_LOG_SCORE, out=scores)

    is_above_thresholds = (pairs.counts >= settings.min_count) & (forward >= settings.min_probability)
    rows = _prune_entries(argsort_entries(source_ids, scores), source_ids, is_above_thresholds, settings.limit)
    return ScoredBlock(
        *count_sorted_keys(pairs.source_keys[rows]),
        pairs.source_starts[rows],
        pairs.source_lengths[rows],
        pairs.target_starts[rows],
        pairs.target_lengths[rows],
        scores.take(rows, axis=0),
        np.stack([target_counts[rows], source_counts[rows], pairs.counts[rows]], axis=1),
        _score_orientations(pairs, rows if settings.reordering else rows[:0], settings.reordering_smoothing),
    )


def _smooth_good_turing(counts: Float32s, counts_of_counts: Int64s) -> Float32s:
    """Return c* = (c + 1) n_{c+1} / n_c, with c* / c made non-decreasing in c and clipped at 1."""
    c, n = np.arange(1, len(counts_of_counts) - 1), counts_of_counts + 0.1
    ratios = np.maximum.accumulate(np.clip((c + 1) / c * n[c + 1] / n[c], 0.01, 1))
    return counts * _look_up_by_count(np.concatenate([[1], ratios, [1]]), counts)


def _smooth_kneser_ney(counts: Float32s, counts_of_counts: Int64s, backoff: Float64s) -> Float32s:
    """Return Moses' form c* = c - D + D `backoff`, where `backoff` is N1+(f, .) N1+(., e) / N1+(., .)."""
    discounts = np.minimum(_look_up_by_count(estimate_discounts(counts_of_counts), counts), 0.9 * counts)
    return (counts - discounts + discounts * backoff).astype(np.float32)


def _score_orientations(pairs: MergedPairs, rows: Int64s, smoothing: float) -> Float32s:
    """Return ln p(orientation | f, e) for `rows` of `pairs`, with `smoothing` added to each count."""
    smoothed = pairs.orientation_counts.take(rows, axis=0) + np.float32(smoothing)
    smoothed /= pairs.counts[rows, None] + np.float32(3 * smoothing)
    return np.log(smoothed, out=smoothed)


def argsort_entries(source_ids: Int64s, scores: Float32s) -> Int64s:
    """Return the order of entries by source phrase, then descending p(e|f), then descending sum of log `scores`."""
    keys = np.empty((len(source_ids), 3), np.uint32)
    keys[:, 0] = source_ids
    keys[:, 1] = _compute_descending_keys(scores[:, min(2, scores.shape[1] - 1)])
    keys[:, 2] = _compute_descending_keys(reduce(np.add, scores.T))
    return argsort_rows(keys, 3)


def count_sorted_keys(keys: UInt64s) -> tuple[UInt64s, Int32s]:
    """Return the distinct values of the sorted `keys`, and the count of each."""
    counts = compute_run_lengths(keys)
    return keys[compute_offsets(counts)[:-1]], counts.astype(np.int32)


def compute_run_lengths(values: NDArray[np.integer]) -> Int64s:
    """Return the length of each run of equal consecutive `values`."""
    is_start = np.ones(len(values), np.bool_)
    is_start[1:] = values[1:] != values[:-1]
    return np.diff(np.flatnonzero(is_start), append=len(values))


def compute_bucket_starts(keys: UInt64s) -> Int64s:
    """Return the index of the first of the sorted hashes `keys` for each prefix of bits. A bucket has about four."""
    bit_count = max(len(keys).bit_length() - 2, 1)
    return keys.searchsorted(np.arange(1 << bit_count, dtype=np.uint64) << np.uint64(64 - bit_count))


def _prune_entries(order: Int64s, source_ids: Int64s, is_eligible: Bools, limit: int | None) -> Int64s:
    """Return the first `limit` eligible entries of each source phrase, in the given `order`."""
    order = order[is_eligible[order]]
    return order[concatenate_ranges(0, compute_run_lengths(source_ids[order])) < limit] if limit else order


def _look_up_by_count(table: Float64s, counts: Float32s) -> Float32s:
    """Return `table[ceil(counts)]`, with the last value for all larger counts."""
    return table.astype(np.float32)[np.ceil(np.minimum(counts, len(table) - 1)).astype(np.intp)]


def _compute_descending_keys(values: Float32s) -> UInt32s:
    """Return integers whose ascending order is the descending order of `values`."""
    bits = (values + np.float32(0)).view(np.uint32)  # adding zero turns -0.0 into 0.0
    return np.where(values < 0, bits, bits ^ np.uint32(0x7FFFFFFF))


@jit_entry
def _find_keys(keys: UInt64s, bucket_starts: Int64s, query_keys: UInt64s, indices: Int64s) -> None:
    """Set `indices[i]` to the index in `keys` of `query_keys[i]`, which must be present."""
    bucket_width = (np.uint64(1 << 63) // np.uint64(len(bucket_starts))) << np.uint64(1)
    for query in range(len(query_keys)):
        indices[query] = bucket_starts[query_keys[query] // bucket_width]
    for query in range(len(query_keys)):
        prefetch(keys, indices[min(query + PREFETCH_DISTANCE, len(query_keys) - 1)])
        while keys[indices[query]] != query_keys[query]:
            indices[query] += 1
