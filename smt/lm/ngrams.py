"""Counting the n-grams of a corpus into a trie."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Int32s, Int64s
from smt.common.counting import Counts, ExternalCounter, count_shared_columns, reduce_by_key
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.common.progress import track_task
from smt.common.spool import Spool
from smt.corpus.coded import Corpus, Sentences
from smt.errors import InputError
from smt.executor import Executor
from smt.lm.trie import BEGIN, END, ROOT, UNIGRAM_OFFSET

MAX_NGRAM_COUNT = np.iinfo(np.int32).max - 1
PADDING = 0  # fills a window that is shorter than the order


class Nodes(NamedTuple):
    """Trie nodes with their raw counts."""

    words: Int32s
    children: Int32s  # the index of each node's first child
    counts: Float32s


def count_ngrams(corpus: Corpus, order: int, executor: Executor) -> tuple[Nodes, list[int]]:
    """Return the trie nodes of all n-grams up to length `order`, and their offsets as by `compute_level_offsets`.

    Only n-grams that no word can precede have a count: the longest, and those that begin with <s>. The others have
    zero, because Kneser-Ney gives them continuation counts.
    """
    width = max(order, 2)  # `ExternalCounter` partitions by the first two columns
    counter = ExternalCounter(executor.memory // 4)
    counter.add(_build_unigram_windows(len(corpus.vocabulary), width))
    with track_task("Counting n-grams", len(corpus.tokens)) as advance:
        for token_count, run in executor.map(_count_windows, corpus.split_shards(), order, width):
            counter.add(run)
            advance(token_count)

    spools = [Spool[Nodes](executor.memory // 8 // order) for _ in range(order)]
    last_word = None
    for levels in executor.map(_build_nodes, counter.iter_blocks(), order, width):
        is_continued, last_word = levels[0].words[0] == last_word, levels[0].words[-1]
        if is_continued:  # blocks end between bigrams, so two blocks may share a unigram but no longer n-gram
            levels[0] = Nodes._make(array[1:] for array in levels[0])
        _append_nodes(levels, spools)
    del counter
    return _concatenate_levels(spools, executor)


def _build_unigram_windows(vocabulary_size: int, width: int) -> Counts:
    """Return a zero-count window for each word and special token, so that each has a node even if it never occurs."""
    rows = np.full((vocabulary_size - BEGIN, width), PADDING, np.uint32)
    rows[:, 0] = np.arange(BEGIN, vocabulary_size) + UNIGRAM_OFFSET
    return Counts(rows, np.zeros(len(rows), np.float32))


def _count_windows(sentences: Sentences, order: int, width: int) -> tuple[int, Counts]:
    token_count = int(sentences.offsets[-1] - sentences.offsets[0])
    capacity = token_count + (len(sentences.offsets) - 1) * width
    windows = Counts(np.full((capacity, width), PADDING, np.uint32), np.empty(capacity, np.float32))
    size = _write_windows(sentences, order, windows)
    return token_count, reduce_by_key(Counts(windows.rows[:size], windows.totals[:size]), width)


@jit_internal
def _get_unigram_node(sentences: Sentences, sentence: int, position: int) -> int:
    """Return the node of the word at `position`, or that of <s> or </s> just outside the sentence."""
    if position < sentences.offsets[sentence]:
        return BEGIN + UNIGRAM_OFFSET
    if position == sentences.offsets[sentence + 1]:
        return END + UNIGRAM_OFFSET
    return int64(sentences.tokens[position]) + UNIGRAM_OFFSET


@jit_entry
def _write_windows(sentences: Sentences, order: int, windows: Counts) -> int:
    """Slide a window over each sentence, from (<s>, first word) to (last word, </s>). Return the number of windows.

    Windows are truncated at the sentence boundaries. Those truncated at the end only create their node, with count 0.
    """
    size = 0
    for sentence in range(len(sentences.offsets) - 1):
        begin, end = sentences.offsets[sentence] - 1, sentences.offsets[sentence + 1]
        for last in range(begin + 1, end + max(order - 1, 1)):
            first = max(begin, last - order + 1)
            if first == begin and last > end:
                continue
            for position in range(first, min(last, end) + 1):
                windows.rows[size, position - first] = _get_unigram_node(sentences, sentence, position)
            windows.totals[size] = last <= end
            size += 1
    return size


def _build_nodes(block: Counts, order: int, width: int) -> list[Nodes]:
    """Return the nodes of each level for a `block` of windows, with child indices relative to the block."""
    windows = reduce_by_key(block, width)
    shape, sizes = (order, len(windows.rows)), np.zeros(order + 1, np.int64)
    nodes = Nodes(np.empty(shape, np.int32), np.empty(shape, np.int32), np.empty(shape, np.float32))
    _write_nodes(windows, sizes, nodes)
    return [Nodes._make(array[level, : sizes[level]] for array in nodes) for level in range(order)]


@jit_entry
def _write_nodes(windows: Counts, sizes: Int64s, nodes: Nodes) -> None:
    """Sorted windows are a depth-first traversal: each adds a node per word after its common prefix with the last."""
    order, rows = len(nodes.words), windows.rows
    for row in range(len(rows)):
        for level in range(count_shared_columns(rows, row, row - 1, order) if row else 0, order):
            if rows[row, level] == PADDING:
                break
            node = sizes[level]
            nodes.words[level, node] = int64(rows[row, level]) - UNIGRAM_OFFSET
            nodes.children[level, node] = sizes[level + 1]
            is_last = level + 1 == order or rows[row, level + 1] == PADDING
            nodes.counts[level, node] = windows.totals[row] * is_last
            sizes[level] += 1


def _append_nodes(levels: list[Nodes], spools: list[Spool[Nodes]]) -> None:
    sizes = [spool.bounds[-1] for spool in spools]
    if sum(sizes) + sum(len(nodes.words) for nodes in levels) > MAX_NGRAM_COUNT:
        raise InputError(
            f"The text exceeds the limit of {MAX_NGRAM_COUNT:,} n-grams. Use a lower `order` or less text."
        )
    for nodes, spool, child_offset in zip(levels, spools, [*sizes[1:], 0], strict=True):
        spool.append(nodes._replace(children=nodes.children + child_offset))


def _concatenate_levels(spools: list[Spool[Nodes]], executor: Executor) -> tuple[Nodes, list[int]]:
    offsets = np.cumsum([0, 1, *(spool.bounds[-1] for spool in spools)]).tolist()
    size = offsets[-1]
    nodes = Nodes(np.zeros(size, np.int32), np.zeros(size + 1, np.int32), np.zeros(size, np.float32))
    nodes.children[[ROOT, size]] = 1, size

    def copy_level(length: int) -> None:
        spool = spools[length - 1]
        for start, batch in zip(spool.bounds, spool.iter_batches(), strict=False):
            rows = slice(offsets[length] + start, offsets[length] + start + len(batch.words))
            nodes.words[rows] = batch.words
            nodes.children[rows] = batch.children + offsets[length + 1]
            nodes.counts[rows] = batch.counts

    list(executor.local.map(copy_level, range(len(spools), 0, -1)))
    return nodes, offsets
