"""The two containers of compiled search, a binary max-heap and a hash table, on arrays that the caller owns."""

from typing import Any

import numpy as np

from smt.common.intrinsics import int64
from smt.common.jit import jit_internal

type Records = Any
"""A structured array, or one record of it. Compiled code reads their fields as attributes, which NumPy's types lack."""

HEAP_ENTRY = np.dtype([("priority", "f8"), ("item", "i8")])
HASH_SLOT = np.dtype([("key", "u8"), ("item", "i8")])
EMPTY = -1


@jit_internal
def sift_down(heap: Records, size: int, index: int, priority: float, item: int) -> None:
    """Store `item` in the `heap` of `size` entries at `index` or below it, replacing the entry at `index`."""
    child = 2 * index + 1
    while child < size:
        child += heap[min(child + 1, size - 1)].priority > heap[child].priority
        if heap[child].priority <= priority:
            break
        heap[index] = heap[child]
        index, child = child, 2 * child + 1
    heap[index].priority, heap[index].item = priority, item


@jit_internal
def heapify(heap: Records, size: int) -> None:
    """Order the first `size` entries as a heap, in linear time."""
    for index in range(size // 2 - 1, -1, -1):
        sift_down(heap, size, index, heap[index].priority, heap[index].item)


@jit_internal
def push_heap(heap: Records, size: int, priority: float, item: int) -> int:
    """Add `item` to the `heap` of `size` entries, and return the new size."""
    index = size
    while index and heap[(index - 1) // 2].priority < priority:
        heap[index] = heap[(index - 1) // 2]
        index = (index - 1) // 2
    heap[index].priority, heap[index].item = priority, item
    return size + 1


@jit_internal
def pop_heap(heap: Records, size: int) -> int:
    """Remove `heap[0]`, the entry of the highest priority, and return the new size."""
    sift_down(heap, size - 1, int64(0), heap[size - 1].priority, heap[size - 1].item)
    return size - 1


@jit_internal
def clear_table(table: Records, capacity: int) -> int:
    """Empty the first slots of `table` for `capacity` keys (under four slots per key), and return their index mask."""
    size = 2
    while size < 2 * capacity:
        size *= 2
    for slot in range(size):
        table[slot].item = EMPTY
    return size - 1


@jit_internal
def find_or_insert_slot(table: Records, mask: int, key: np.uint64) -> int:
    """Return the slot of `key`, whose item is EMPTY if the key is new. As in KenLM, equal hashes count as equal."""
    slot = int64(key >> np.uint64(32)) & mask
    while table[slot].item != EMPTY and table[slot].key != key:
        slot = (slot + 1) & mask
    table[slot].key = key
    return slot
