"""Merging the variants of each phrase pair into one row: its count, most frequent links and orientation counts."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Bytes, Float32s, Int32s, Int64s, UInt32s, UInt64s
from smt.common.counting import Counts, count_shared_columns, pack_leading_columns, reduce_by_key
from smt.common.intrinsics import PREFETCH_DISTANCE, int64, prefetch
from smt.common.jit import jit_entry, jit_internal
from smt.phrases.aligned import AlignedTokens
from smt.phrases.entries import NEXT_PHRASE
from smt.phrases.extraction import (
    KEY_WIDTH,
    LENGTHS,
    ORIENTATION_BITS,
    SOURCE_HASH,
    SOURCE_START,
    TARGET_HASH,
    TARGET_START,
    VARIANT,
)


class MergedPairs(NamedTuple):
    """Distinct phrase pairs, grouped by source phrase."""

    source_keys: UInt64s
    target_keys: UInt64s
    source_starts: Int32s  # of an occurrence with the most frequent links
    source_lengths: Bytes
    target_starts: Int32s
    target_lengths: Bytes
    counts: Float32s
    lexical_weights: Float32s  # (pairs, 2) ln lex(f|e), ln lex(e|f)
    orientation_counts: Float32s  # (pairs, 6) in the columns of `Entries.reordering`


class _VariantSums(NamedTuple):
    counts: Float32s
    orientation_counts: Float32s
    best_rows: Int64s  # (2, pairs) the rows whose links give lex(f|e) and lex(e|f)


def merge_pairs(block: Counts, source: AlignedTokens, target: AlignedTokens) -> MergedPairs:
    """Return the distinct pairs in a `block` of extracted rows, whose positions index `source` and `target`."""
    rows, counts = reduce_by_key(block, KEY_WIDTH)
    capacity = len(rows)
    sums = _VariantSums(
        np.zeros(capacity, np.float32), np.zeros((capacity, 6), np.float32), np.empty((2, capacity), np.int64)
    )
    pair_count = _sum_variants(rows, counts, source, target, sums)
    backward, forward = (rows.take(best_rows[:pair_count], axis=0) for best_rows in sums.best_rows)
    source_lengths, target_lengths = (forward[:, LENGTHS] >> 8).astype(np.uint8), forward[:, LENGTHS].astype(np.uint8)
    target_starts = forward[:, TARGET_START].astype(np.int32)
    lexical_weights = np.zeros((2, pair_count), np.float32)
    _sum_spans(source.lexical_weights, backward[:, SOURCE_START].astype(np.int32), source_lengths, lexical_weights[0])
    _sum_spans(target.lexical_weights, target_starts, target_lengths, lexical_weights[1])
    return MergedPairs(
        pack_leading_columns(forward[:, SOURCE_HASH:]),
        pack_leading_columns(forward[:, TARGET_HASH:]),
        forward[:, SOURCE_START].astype(np.int32),
        source_lengths,
        target_starts,
        target_lengths,
        sums.counts[:pair_count],
        lexical_weights.T,
        sums.orientation_counts[:pair_count],
    )


@jit_entry
def _sum_variants(
    rows: UInt32s, counts: Float32s, source: AlignedTokens, target: AlignedTokens, sums: _VariantSums
) -> int:
    """Accumulate `rows`, which are sorted by pair and then by links, into `sums`. Return the number of pairs.

    As in Moses, a tie between two sets of links goes, for each direction, to the lexicographically greater set.
    """
    pair, links_count, best_count = -1, 0.0, 0.0
    for row in range(len(rows)):
        if row == 0 or count_shared_columns(rows, row, row - 1, int64(VARIANT)) < VARIANT:
            pair, links_count, best_count = pair + 1, 0.0, 0.0
        elif (rows[row, VARIANT] ^ rows[row - 1, VARIANT]) >> ORIENTATION_BITS:
            links_count = 0.0
        sums.counts[pair] += counts[row]
        sums.orientation_counts[pair, rows[row, VARIANT] >> 2 & 3] += counts[row]
        sums.orientation_counts[pair, NEXT_PHRASE + (rows[row, VARIANT] & 3)] += counts[row]
        links_count += counts[row]
        if links_count > best_count:
            best_count, sums.best_rows[0, pair], sums.best_rows[1, pair] = links_count, row, row
        elif links_count == best_count:
            if _has_greater_links(source, int64(SOURCE_START), rows, row, sums.best_rows[0, pair]):
                sums.best_rows[0, pair] = row
            if _has_greater_links(target, int64(TARGET_START), rows, row, sums.best_rows[1, pair]):
                sums.best_rows[1, pair] = row
    return pair + 1


@jit_internal
def _has_greater_links(tokens: AlignedTokens, start_column: int, rows: UInt32s, row: int, other_row: int) -> bool:
    """Compare two occurrences of a pair lexicographically, by the linked positions of each word on one side."""
    opposite_column = SOURCE_START + TARGET_START - start_column
    shift = int64(rows[row, opposite_column]) - int64(rows[other_row, opposite_column])
    starts = tokens.link_starts
    for index in range(rows[row, LENGTHS] >> (8 if start_column == SOURCE_START else 0) & 0xFF):
        position, other_position = rows[row, start_column] + index, rows[other_row, start_column] + index
        link_count = starts[position + 1] - starts[position]
        other_link_count = starts[other_position + 1] - starts[other_position]
        for link in range(min(link_count, other_link_count)):
            difference = tokens.links[starts[position] + link] - tokens.links[starts[other_position] + link] - shift
            if difference:
                return difference > 0
        if link_count != other_link_count:
            return link_count > other_link_count
    return False


@jit_entry
def _sum_spans(values: Float32s, starts: Int32s, lengths: Bytes, sums: Float32s) -> None:
    for span in range(len(sums)):
        prefetch(values, starts[min(span + PREFETCH_DISTANCE, len(sums) - 1)])
        for position in range(starts[span], starts[span] + lengths[span]):
            sums[span] += values[position]
