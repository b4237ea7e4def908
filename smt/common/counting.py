"""Counting by external sort: each shard's counts are a sorted run, in memory or on disk, and runs merge in blocks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Int64s, UInt32s, UInt64s
from smt.common.intrinsics import PREFETCH_DISTANCE, int64, prefetch
from smt.common.jit import jit_entry, jit_internal
from smt.common.spool import Spool

BLOCK_ROWS = 1 << 17  # a block of this size is merged within the CPU cache
FENCE_ROWS = 32  # the interval of the fence keys, which stay in memory to locate a block in each run


class Counts(NamedTuple):
    """`rows`, shape `(n, width)`, and their `totals`, shape `(n,)`.

    The leading columns are the key; any others describe the key's first occurrence.
    """

    rows: UInt32s
    totals: Float32s


def argsort_rows(rows: UInt32s, key_width: int) -> Int64s:
    """Return the indices that sort `rows` stably by their first `key_width` columns.

    This is an LSD radix sort with wide digits: as many columns as fit are packed into 64 bits above each row's
    index, and NumPy sorts those with vector instructions, several times faster than lexsort.
    """
    order = np.arange(len(rows))
    index_bits = len(rows).bit_length()
    column_bits = max(1, int(rows.max(initial=0)).bit_length())
    step = (64 - index_bits) // column_bits
    packed = np.empty(len(rows), np.uint64)
    for stop in range(key_width, 0, -step):
        _pack_digits(rows, order, max(0, stop - step), stop, column_bits, index_bits, packed)
        packed.sort()
        packed &= np.uint64((1 << index_bits) - 1)
        order = order.take(packed.view(np.int64))
    return order


def reduce_by_key(counts: Counts, key_width: int) -> Counts:
    """Return one row per distinct key (the first `key_width` columns), in ascending order, with its summed total."""
    order = argsort_rows(counts.rows, key_width)
    result = Counts(counts.rows.take(order, axis=0), counts.totals.take(order))
    size = _merge_equal_keys(result.rows, result.totals, key_width)
    return Counts(result.rows[:size], result.totals[:size])


def pack_leading_columns(rows: UInt32s) -> UInt64s:
    """Return the first two columns of each row as one 64-bit key."""
    return rows[:, 0].astype(np.uint64) << np.uint64(32) | rows[:, 1]


class ExternalCounter:
    """Sorted runs of counts, as `reduce_by_key` returns them, which spill to disk beyond `memory` bytes."""

    def __init__(self, memory: int) -> None:
        self._spool = Spool[Counts](memory)
        self._fences: list[UInt64s] = []

    def __len__(self) -> int:
        return self._spool.bounds[-1]

    def add(self, run: Counts) -> None:
        """Append a sorted `run`."""
        self._spool.append(run)
        self._fences.append(pack_leading_columns(run.rows[::FENCE_ROWS]))

    def iter_blocks(self) -> Iterator[Counts]:
        """Yield the rows of all runs, in ascending key ranges. `reduce_by_key` of each block completes the merge.

        Rows that share their first two columns share a block. Within it they keep the order of their runs, so sums
        depend neither on `memory` nor on the executor.
        """
        boundaries = self.compute_block_boundaries()
        fence_indices = np.array([fences.searchsorted(boundaries) for fences in self._fences]).T
        bounds = np.array(self._spool.bounds)
        for (low, high), (before, after) in zip(pairwise(boundaries), pairwise(fence_indices), strict=True):
            starts = bounds[:-1] + np.maximum(before - 1, 0) * FENCE_ROWS
            stops = np.minimum(bounds[:-1] + after * FENCE_ROWS, bounds[1:])
            rows, totals = self._spool.read(list(zip(starts.tolist(), stops.tolist(), strict=True)))
            size = _filter_key_range(rows, totals, low, high)
            yield Counts(rows[:size], totals[:size])

    def compute_block_boundaries(self) -> UInt64s:
        """Return the keys that bound the blocks. Blocks grow with the number of runs, so that reads stay large."""
        fences_per_block = max(BLOCK_ROWS // FENCE_ROWS, 8 * len(self._fences))
        fences = np.sort(np.concatenate(self._fences))
        inner_keys = fences[fences_per_block::fences_per_block]
        inner_keys = inner_keys[inner_keys > fences[:1]]  # or else the first block would be empty
        return np.array(sorted({0, *inner_keys.tolist(), np.iinfo(np.uint64).max}), np.uint64)


@jit_internal
def count_shared_columns(rows: UInt32s, first: int, second: int, width: int) -> int:
    """Return the length of the common prefix of the rows `first` and `second`, at most `width`."""
    shared, same = 0, True
    for column in range(width):  # an early exit would cost a branch misprediction per row
        same &= rows[first, column] == rows[second, column]
        shared += same
    return shared


@jit_entry
def _pack_digits(
    rows: UInt32s, order: Int64s, start: int, stop: int, column_bits: int, index_bits: int, out: UInt64s
) -> None:
    """Set `out[i]` to the columns `start:stop` of row `order[i]`, followed by `i` in the low `index_bits` bits."""
    for index in range(len(order)):
        prefetch(rows, order[min(index + PREFETCH_DISTANCE, len(order) - 1)] * rows.shape[1] + start)
        digit = 0
        for column in range(start, stop):
            digit = digit << column_bits | rows[np.uint64(order[index]), np.uint64(column)]
        out[index] = digit << index_bits | index


@jit_entry
def _merge_equal_keys(rows: UInt32s, totals: Float32s, key_width: int) -> int:
    """Sum adjacent rows with equal keys in-place, and return the number of rows that remain."""
    size, total = int64(0), 0.0
    for row in range(len(rows)):
        if size == 0 or count_shared_columns(rows, row, size - 1, key_width) < key_width:
            _move_row(rows, row, size)
            size, total = size + 1, 0.0
        total += totals[row]
        totals[size - 1] = total
    return size


@jit_entry
def _filter_key_range(rows: UInt32s, totals: Float32s, low: np.uint64, high: np.uint64) -> int:
    """Move the rows with low <= leading key < high to the front, and return their count."""
    size = int64(0)
    for row in range(len(rows)):
        if low <= np.uint64(rows[row, 0]) << np.uint64(32) | np.uint64(rows[row, 1]) < high:
            _move_row(rows, row, size)
            totals[size] = totals[row]
            size += 1
    return size


@jit_internal
def _move_row(rows: UInt32s, source: int, target: int) -> None:
    for column in range(rows.shape[1]):
        rows[np.uint64(target), np.uint64(column)] = rows[np.uint64(source), np.uint64(column)]
