"""Expected counts of word pairs, in a hash table of bounded size."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.orthography import HASH_MULTIPLIER
from smt.common.arrays import Float32s, Int64s
from smt.common.jit import jit_entry, jit_internal

EMPTY = 0
"""The key of a free slot. It equals the key of NULL with NULL, which is never counted."""

_PROBE_BATCH_SIZE = 512

CountEntries = NDArray[np.void]
"""Records of a `key`, which is `source_id << 32 | target_id`, and its `counts`: one per direction, or a single one
under agreement. A key and its counts share a cache line, because cache misses dominate the aligner's run time."""


def allocate_entries(shape: tuple[int, ...], column_count: int) -> CountEntries:
    """Return an uninitialised array of entries with `column_count` counts each."""
    return np.empty(shape, _make_entry_dtype(column_count))


def _make_entry_dtype(column_count: int) -> np.dtype[np.void]:
    return np.dtype([("key", np.int64), ("counts", np.float64, (column_count,))])


class PairCounter:
    """Sums entries by key in `table`, an open-addressing hash table with a load factor of at most 0.5.

    The table grows until it holds `max_entries` keys. From then on, the half with the lower counts is pruned whenever
    it fills, as in lossy counting.
    """

    table: CountEntries
    _size: int

    def __init__(self, column_count: int, max_entries: int, capacity: int = 0) -> None:
        self._column_count, self._max_entries = column_count, max_entries
        self._allocate_table(capacity)

    def add_entries(self, entries: CountEntries) -> None:
        """Add the counts of `entries`, whose keys may repeat."""
        start = 0
        while True:
            start, self._size = _add_entries(self.table, self._size, entries, start, _ProbeBuffers.allocate())
            if start == len(entries):
                return
            self._grow_or_prune()

    def _grow_or_prune(self) -> None:
        kept = filter_entries(self.table, 0.0)
        if self._size >= self._max_entries:
            kept = filter_entries(kept, float(np.median(kept["counts"].max(axis=1))))
        self._allocate_table(4 * self._size)
        self.add_entries(kept)

    def _allocate_table(self, capacity: int) -> None:
        slot_count = 1 << (2 * max(1, min(capacity, self._max_entries)) - 1).bit_length()
        self.table, self._size = np.zeros(slot_count, _make_entry_dtype(self._column_count)), 0


def filter_entries(entries: CountEntries, threshold: float) -> CountEntries:
    """Return the entries whose count in either direction exceeds `threshold`."""
    counts = entries["counts"]
    return entries.compress((counts[:, 0] > threshold) | (counts[:, -1] > threshold))


def build_hash_table(entries: CountEntries) -> CountEntries:
    """Return a hash table of `entries`, for `look_up_counts`."""
    counter = PairCounter(entries["counts"].shape[1], len(entries), len(entries))
    counter.add_entries(entries)
    return counter.table


def look_up_counts(table: CountEntries, keys: Int64s) -> Float32s:
    """Return the counts of `keys`, shape (count columns, keys). A missing key has the count 0."""
    counts = np.empty((table["counts"].shape[1], len(keys)), np.float32)
    _look_up_counts(table, keys, _ProbeBuffers.allocate(), counts)
    return counts


class _ProbeBuffers(NamedTuple):
    """The workspace for probing one batch of keys."""

    keys: Int64s
    slots: Int64s
    pending: Int64s
    """Indices of the keys whose last probe collided."""
    probed_keys: Int64s

    @classmethod
    def allocate(cls) -> _ProbeBuffers:
        return cls(*np.empty((4, _PROBE_BATCH_SIZE), np.int64))


@jit_internal
def _find_slots(table: CountEntries, buffers: _ProbeBuffers, key_count: int) -> None:
    """Set `buffers.slots` to each key's slot, or to the free slot where it would be inserted.

    All pending keys probe in one loop that only reads the table, so their cache misses overlap. That is twice as fast
    as probing key by key.
    """
    (keys, slots, pending, probed_keys), mask, pending_count = buffers, len(table) - 1, key_count
    for index in range(key_count):
        slots[index], pending[index] = keys[index] * HASH_MULTIPLIER >> 32 & mask, index
    while pending_count:
        probe_count, pending_count = pending_count, 0
        for probe in range(probe_count):
            probed_keys[probe] = table[np.uint64(slots[np.uint64(pending[probe])])]["key"]
        for probe in range(probe_count):
            key_index = np.uint64(pending[probe])
            collided = (probed_keys[probe] != keys[key_index]) & (probed_keys[probe] != EMPTY)
            slots[key_index], pending[np.uint64(pending_count)] = slots[key_index] + collided & mask, key_index
            pending_count += collided


@jit_entry
def _look_up_counts(table: CountEntries, keys: Int64s, buffers: _ProbeBuffers, out: Float32s) -> None:
    for start in range(0, len(keys), _PROBE_BATCH_SIZE):
        key_count = min(_PROBE_BATCH_SIZE, len(keys) - start)
        for index in range(key_count):
            buffers.keys[index] = keys[np.uint64(start + index)]
        _find_slots(table, buffers, key_count)
        for column in range(len(out)):
            for index in range(key_count):
                out[column, np.uint64(start + index)] = table[np.uint64(buffers.slots[index])]["counts"][column]


@jit_entry
def _add_entries(
    table: CountEntries, size: int, entries: CountEntries, first: int, buffers: _ProbeBuffers
) -> tuple[int, int]:
    """Add `entries[first:]` until `table` is half full. Return the index of the next entry and the new `size`."""
    for start in range(first, len(entries), _PROBE_BATCH_SIZE):
        key_count = min(_PROBE_BATCH_SIZE, len(entries) - start)
        for index in range(key_count):
            buffers.keys[index] = entries[np.uint64(start + index)]["key"]
        _find_slots(table, buffers, key_count)
        for index in range(key_count):
            slot, entry = buffers.slots[index], entries[np.uint64(start + index)]
            while (table[slot]["key"] != entry["key"]) & (table[slot]["key"] != EMPTY):
                slot = slot + 1 & len(table) - 1  # another key of this batch has taken the free slot
            record = table[np.uint64(slot)]
            new_size = size + (record["key"] == EMPTY)
            if 2 * new_size > len(table):
                return start + index, size
            record["key"], size = entry["key"], new_size
            for column in range(len(record["counts"])):
                record["counts"][column] += entry["counts"][column]
    return len(entries), size
