"""A back-off language model as a trie of arrays, and the scoring of one word in compiled code."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Int32s
from smt.common.intrinsics import int64
from smt.common.jit import jit_internal

# The ids of <s>, </s> and <unk> are negative, so that no word of a text can be confused with them.
BEGIN, END, UNKNOWN = -3, -2, -1

ROOT = 0  # the node of the empty n-gram, and the state with no history
UNIGRAM_OFFSET = 4  # the node of the unigram `word` is `word + UNIGRAM_OFFSET`


class Trie(NamedTuple):
    """One node per n-gram, ordered by length and then by word ids.

    A node is also a state. Its children are contiguous, which suits a decoder: it tries many words after each state.
    """

    words: Int32s  # the n-gram's last word
    children: Int32s  # the n-grams that extend a node are children[node] to children[node + 1]
    suffixes: Int32s  # the node of the n-gram's longest proper suffix
    probabilities: Float32s  # ln p(last word | previous words)
    backoffs: Float32s  # ln of the n-gram's back-off weight as a context


def compute_level_offsets(trie: Trie) -> list[int]:
    """Return `offsets` such that the n-grams of length n are the nodes `offsets[n]` to `offsets[n + 1]`."""
    offsets = [ROOT]
    while offsets[-1] < len(trie.words):
        offsets.append(int(trie.children[offsets[-1]]))
    return offsets


@jit_internal
def find_child(trie: Trie, node: int, word: int) -> int:
    """Return the node that extends `node` by `word`, or ROOT if the model lacks that n-gram."""
    if node == ROOT:
        return word + UNIGRAM_OFFSET
    low = int64(trie.children[node])
    size = trie.children[node + 1] - low
    if size == 0:
        return ROOT
    while size > 1:  # branchless binary search
        half = size >> 1
        low += half * (trie.words[np.uint64(low + half)] <= word)
        size -= half
    return low if trie.words[low] == word else ROOT


@jit_internal
def score(trie: Trie, state: int, word: int) -> tuple[float, int]:
    """Return ln p(`word` | `state`), and the next state: the shortest history that gives the same predictions."""
    log_probability = np.float32(0)
    node = find_child(trie, state, word)
    while node == ROOT:
        log_probability += trie.backoffs[state]
        state = int64(trie.suffixes[state])
        node = find_child(trie, state, word)
    log_probability += trie.probabilities[node]
    while node != ROOT and trie.children[node] == trie.children[node + 1] and trie.backoffs[node] == 0:
        node = int64(trie.suffixes[node])
    return log_probability, node
