"""Aliases of array types, and index arithmetic for ragged arrays: concatenated rows with an array of offsets."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Int16s = NDArray[np.int16]
Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
UInt32s = NDArray[np.uint32]
UInt64s = NDArray[np.uint64]
Float32s = NDArray[np.float32]
Float64s = NDArray[np.float64]


def split_batches[Item](items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    """Return consecutive slices of `items`, each of length `size` but the last."""
    return [items[start : start + size] for start in range(0, len(items), size)]


def compute_offsets(lengths: ArrayLike) -> Int64s:
    """Return the start of each row and the end of the last one, shape `(len(lengths) + 1,)`."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def concatenate_ranges(starts: ArrayLike, lengths: ArrayLike) -> Int64s:
    """Return the concatenation of `range(start, start + length)` over `starts` and `lengths`."""
    offsets = compute_offsets(lengths)
    return np.repeat(np.asarray(starts) - offsets[:-1], np.diff(offsets)) + np.arange(offsets[-1])


def take_rows(offsets: Int64s, rows: ArrayLike) -> tuple[Int64s, Int64s]:
    """Return the indices of the items in `rows` (indices or a mask), and the offsets of those rows on their own."""
    selection = np.asarray(rows) if np.size(rows) else np.empty(0, np.int64)
    starts = offsets[:-1][selection]
    lengths = offsets[1:][selection] - starts
    return concatenate_ranges(starts, lengths), compute_offsets(lengths)


def compute_row_bounds(offsets: Int64s, size: int) -> list[tuple[int, int]]:
    """Return `(start, stop)` ranges that partition the rows and hold about `size` items each."""
    split_rows = np.searchsorted(offsets, np.arange(size, offsets[-1], size)).tolist()
    boundaries = sorted({0, *split_rows, len(offsets) - 1})
    return list(pairwise(boundaries))
