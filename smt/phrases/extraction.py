"""Extraction of all phrase pairs that are consistent with the links (Och et al. 1999), with their orientations.

Each occurrence becomes a row of fixed width, regardless of its length: the hashes that are its key, and its position.
"""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Int64s
from smt.common.counting import Counts, reduce_by_key
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.phrases.aligned import AlignedTokens, Shard
from smt.phrases.entries import DISCONTINUOUS, MONOTONE, SWAP, extend_hash, hash_phrase
from smt.phrases.lexical import WordPairs, build_aligned_tokens

# The columns of a row. Each phrase hash takes two. VARIANT is a hash of the links, then two 2-bit orientations.
SOURCE_HASH, TARGET_HASH, VARIANT, SOURCE_START, TARGET_START, LENGTHS = 0, 2, 4, 5, 6, 7
KEY_WIDTH, ROW_WIDTH = 5, 8
ORIENTATION_BITS = 4

INITIAL_ROWS_PER_TOKEN = 8


class SpanPair(NamedTuple):
    """A half-open range of token positions on each side: a phrase pair or a sentence pair."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int


class _ShardArrays(NamedTuple):
    source: AlignedTokens
    target: AlignedTokens
    source_offsets: Int64s
    target_offsets: Int64s
    weights: Float32s


def extract_phrases(
    shard: Shard, word_pairs: WordPairs, max_length: int
) -> tuple[Counts, AlignedTokens, AlignedTokens]:
    """Return the counted phrase pairs of `shard`, and the source and target tokens that their positions index."""
    source_links, target_links, weights = shard.resolve_links()
    source, target = build_aligned_tokens(shard, source_links, target_links, word_pairs)
    text = _ShardArrays(source, target, shard.source.offsets, shard.target.offsets, weights)
    capacity = INITIAL_ROWS_PER_TOKEN * len(target.words)
    while True:
        output = Counts(np.empty((capacity, ROW_WIDTH), np.uint32), np.empty(capacity, np.float32))
        size = _extract_rows(text, max_length, shard.whole_length, output)
        if size <= capacity:
            return reduce_by_key(Counts(output.rows[:size], output.totals[:size]), KEY_WIDTH), source, target
        capacity = size


@jit_entry
def _extract_rows(text: _ShardArrays, max_length: int, whole_length: int, output: Counts) -> int:
    """Write as many occurrences as fit in `output`, and return the number of all occurrences."""
    size = int64(0)
    for row in range(len(text.weights)):
        if text.weights[row] == 0:
            continue
        source, target = text.source_offsets, text.target_offsets
        sentence, first_occurrence = SpanPair(source[row], source[row + 1], target[row], target[row + 1]), size
        for target_start in range(sentence.target_start, sentence.target_end):
            size = _extract_at_position(text, sentence, target_start, max_length, output, size)
        if max_length < max(source[row + 1] - source[row], target[row + 1] - target[row]) <= whole_length:
            size = _append_pair(text, sentence, sentence, output, size)
        for occurrence in range(first_occurrence, min(size, len(output.totals))):
            output.totals[occurrence] = text.weights[row]
    return size


@jit_internal
def _extract_at_position(
    text: _ShardArrays, sentence: SpanPair, target_start: int, max_length: int, output: Counts, size: int
) -> int:
    """Extend a target span word by word, and track the minimal source span that contains all its links."""
    target = text.target
    source_start, source_end = sentence.source_end, sentence.source_start
    for target_end in range(target_start + 1, min(target_start + max_length, sentence.target_end) + 1):
        if _has_links(target, target_end - 1):
            source_start = min(source_start, target.links[target.link_starts[target_end - 1]])
            source_end = max(source_end, target.links[target.link_starts[target_end] - 1] + 1)
        if source_end - source_start > max_length:
            break
        minimal = SpanPair(source_start, source_end, target_start, target_end)
        if source_start < source_end and _is_consistent(text.source, minimal):
            size = _append_extensions(text, sentence, minimal, max_length, output, size)
    return size


@jit_internal
def _has_links(tokens: AlignedTokens, position: int) -> bool:
    return tokens.link_starts[position] < tokens.link_starts[position + 1]


@jit_internal
def _is_consistent(source: AlignedTokens, pair: SpanPair) -> bool:
    """Return whether every link of the source span ends inside the target span."""
    for link in range(source.link_starts[pair.source_start], source.link_starts[pair.source_end]):
        if not pair.target_start <= source.links[link] < pair.target_end:
            return False
    return True


@jit_internal
def _append_extensions(
    text: _ShardArrays, sentence: SpanPair, minimal: SpanPair, max_length: int, output: Counts, size: int
) -> int:
    """Append `minimal`, and each pair that extends it by unlinked source words at its boundaries."""
    for start in range(minimal.source_start, max(sentence.source_start, minimal.source_end - max_length) - 1, -1):
        if start < minimal.source_start and _has_links(text.source, start):
            break
        for end in range(minimal.source_end, min(sentence.source_end, start + max_length) + 1):
            if end > minimal.source_end and _has_links(text.source, end - 1):
                break
            pair = SpanPair(start, end, minimal.target_start, minimal.target_end)
            size = _append_pair(text, sentence, pair, output, size)
    return size


@jit_internal
def _append_pair(text: _ShardArrays, sentence: SpanPair, pair: SpanPair, output: Counts, size: int) -> int:
    if size < len(output.rows):
        rows, shift = output.rows, np.uint64(32)
        source = hash_phrase(text.source.words, pair.source_start, pair.source_end)
        target = hash_phrase(text.target.words, pair.target_start, pair.target_end)
        rows[size, SOURCE_HASH], rows[size, SOURCE_HASH + 1] = source >> shift, source
        rows[size, TARGET_HASH], rows[size, TARGET_HASH + 1] = target >> shift, target
        before, after = pair.source_start - 1, pair.source_end
        to_previous = _classify_orientation(text.target, sentence, pair.target_start - 1, before, after)
        to_next = _classify_orientation(text.target, sentence, pair.target_end, after, before)
        rows[size, VARIANT] = _hash_links(text.target, pair) << ORIENTATION_BITS | to_previous << 2 | to_next
        rows[size, SOURCE_START], rows[size, TARGET_START] = pair.source_start, pair.target_start
        rows[size, LENGTHS] = (pair.source_end - pair.source_start) << 8 | pair.target_end - pair.target_start
    return size + 1


@jit_internal
def _hash_links(target: AlignedTokens, pair: SpanPair) -> int:
    key = np.uint64(0)
    for position in range(pair.target_start, pair.target_end):
        for link in range(target.link_starts[position], target.link_starts[position + 1]):
            key += extend_hash(np.uint64(position - pair.target_start << 8), target.links[link] - pair.source_start)
    return int64(key)


@jit_internal
def _classify_orientation(
    target: AlignedTokens, sentence: SpanPair, neighbour: int, monotone_source: int, swap_source: int
) -> int:
    """Return the word-based orientation of a pair towards the adjacent target position `neighbour`.

    It is monotone or swap if `neighbour` is linked to exactly one of the adjacent source positions `monotone_source`
    and `swap_source`. The positions just outside the sentence pair count as linked to each other.
    """
    if neighbour < sentence.target_start:
        return MONOTONE if monotone_source < sentence.source_start else DISCONTINUOUS
    if neighbour == sentence.target_end:
        return MONOTONE if monotone_source == sentence.source_end else DISCONTINUOUS
    is_monotone = is_swap = False
    for link in range(target.link_starts[neighbour], target.link_starts[neighbour + 1]):
        is_monotone |= target.links[link] == monotone_source
        is_swap |= target.links[link] == swap_source
    if is_monotone == is_swap:
        return DISCONTINUOUS
    return MONOTONE if is_monotone else SWAP
