"""A phrase table as arrays, and the look-up of a source phrase in compiled code."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Bytes, Float32s, Int32s, Int64s, UInt64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal

MONOTONE, SWAP, DISCONTINUOUS = range(3)
"""The orientations, and their columns in `Entries.reordering` with respect to the previous phrase."""
NEXT_PHRASE = 3
"""Added to an orientation, gives its column with respect to the next phrase."""


class Entries(NamedTuple):
    """The phrase pairs, grouped by source phrase, in descending order of p(e|f).

    A pair is a span of `source_words` and a span of `target_words`. For a trained table these arrays are the bitext
    itself, so the words and links that overlapping phrases share are stored once.
    """

    source_words: Int32s
    target_words: Int32s
    link_starts: Int32s  # target_words[j] is linked to link_sources[link_starts[j] : link_starts[j + 1]]
    link_sources: Int32s  # positions in source_words

    keys: UInt64s  # (source phrases,) their hashes, ascending
    entry_offsets: Int64s  # the entries of source phrase i are entry_offsets[i] to entry_offsets[i + 1]

    source_starts: Int32s  # (entries,)
    source_lengths: Bytes
    target_starts: Int32s
    target_lengths: Bytes
    scores: Float32s  # (entries, 4) ln of p(f|e), lex(f|e), p(e|f), lex(e|f)
    counts: Float32s  # (entries, 3) c(e), c(f), c(f, e)
    reordering: Float32s  # (entries or 0, 6) ln p of monotone, swap, discontinuous: to the previous phrase, to the next


@jit_internal
def extend_hash(key: np.uint64, item: int) -> np.uint64:
    """Return the hash of a sequence, given the hash `key` of all but its last `item`. The mixer is SplitMix64's."""
    key += np.uint64(item) + np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return key ^ (key >> np.uint64(31))


@jit_internal
def hash_phrase(words: Int32s, start: int, end: int) -> np.uint64:
    """Return the 64-bit hash that identifies `words[start:end]` in counting and look-up."""
    key = np.uint64(0)
    for position in range(start, end):
        key = extend_hash(key, int64(words[position]))
    return key


@jit_internal
def find(entries: Entries, words: Int32s, start: int, end: int) -> tuple[int, int]:
    """Return the start and stop of the entries whose source phrase is `words[start:end]`; (0, 0) if there is none."""
    key = hash_phrase(words, start, end)
    low, high = 0, len(entries.keys)
    while low < high:
        middle = (low + high) >> 1
        if entries.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    if low == len(entries.keys) or entries.keys[low] != key:
        return 0, 0
    return entries.entry_offsets[low], entries.entry_offsets[low + 1]


@jit_entry
def find_phrase(entries: Entries, words: Int32s) -> tuple[int, int]:
    """Call `find` from Python, for the whole of `words`."""
    return find(entries, words, int64(0), len(words))


@jit_entry
def hash_phrases(words: Int32s, offsets: Int64s, keys: UInt64s) -> None:
    """Set `keys[i]` to the hash of `words[offsets[i] : offsets[i + 1]]`."""
    for phrase in range(len(keys)):
        keys[phrase] = hash_phrase(words, offsets[phrase], offsets[phrase + 1])
