"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), with the conventions of KenLM's lmplz."""

import logging
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from smt.common.arrays import Float32s, Float64s, Int32s, Int64s
from smt.common.intrinsics import PREFETCH_DISTANCE, int64, prefetch
from smt.common.jit import jit_entry
from smt.corpus.coded import Corpus
from smt.executor import Executor
from smt.lm.ngrams import count_ngrams
from smt.lm.trie import BEGIN, ROOT, UNIGRAM_OFFSET, Trie, find_child

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # those of lmplz --discount_fallback
NGRAM_BATCH_SIZE = 1 << 18

logger = logging.getLogger(__name__)


def estimate_model(corpus: Corpus, order: int, executor: Executor) -> Trie:
    """Return the `order`-gram model of `corpus`.

    To save memory, one array holds first the counts, then the probabilities, then their logarithms.
    """
    nodes, offsets = count_ngrams(corpus, order, executor)
    size = len(nodes.words)
    trie = Trie(nodes.words, nodes.children, np.zeros(size, np.int32), nodes.counts, np.ones(size, np.float32))
    link_suffixes(trie, offsets, executor)
    _add_continuation_counts(trie.suffixes, nodes.counts)

    nodes.counts[ROOT] = 1 / (offsets[2] - offsets[1] - 1)  # unigrams back off to the uniform distribution without <s>
    for length in range(1, order + 1):
        discounts = estimate_discounts(compute_counts_of_counts(nodes.counts[offsets[length] : offsets[length + 1]]))
        _apply_to_contexts(
            _interpolate_probabilities, trie, (offsets[length - 1], offsets[length]), executor, discounts
        )
    trie.probabilities[BEGIN + UNIGRAM_OFFSET] = 1  # <s> is never predicted
    list(executor.local.map(lambda array: np.log(array, out=array), [trie.probabilities, trie.backoffs]))
    return trie


def estimate_discounts(counts_of_counts: Int64s) -> Float64s:
    """Return the discounts for counts of 0, 1, 2, and 3 or more: D_k = k - (k + 1) Y n_{k+1} / n_k.

    `counts_of_counts[k]` is n_k. Where the estimate is undefined or not positive, as for tiny or character-level
    texts, the result is `FALLBACK_DISCOUNTS`.
    """
    n = counts_of_counts
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        estimates = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(estimates) > 0:
            return np.array([0.0, *estimates])
    logger.debug("Counts of counts %s give no valid discounts; using %s", n[1:5].tolist(), FALLBACK_DISCOUNTS[1:])
    return np.array(FALLBACK_DISCOUNTS)


def compute_counts_of_counts(counts: Float32s, max_count: int = 4) -> Int64s:
    """Return how many `counts` equal k, for k from 0 to `max_count`. Fractional counts are rounded up."""
    cumulative = [np.count_nonzero(counts <= count) for count in range(max_count + 1)]
    return np.diff(cumulative, prepend=0)


def link_suffixes(trie: Trie, level_offsets: list[int], executor: Executor) -> None:
    """Fill in `trie.suffixes`, which must be all zeros, level by level."""
    for contexts in pairwise(level_offsets[1:-1]):
        _apply_to_contexts(_link_suffixes, trie, contexts, executor)


def _apply_to_contexts(
    kernel: Callable[..., None], trie: Trie, contexts: tuple[int, int], executor: Executor, *arguments: Float64s
) -> None:
    """Run the in-place `kernel` over the node range `contexts`, in local tasks with equally many children."""
    start, stop = contexts
    first_children = np.arange(trie.children[start], trie.children[stop], NGRAM_BATCH_SIZE, dtype=np.int32)
    bounds = [*(start + trie.children[start:stop].searchsorted(first_children)).tolist(), stop]
    list(executor.local.map(lambda task: kernel(trie, *task, *arguments), list(pairwise(bounds))))


@jit_entry
def _link_suffixes(trie: Trie, start: int, stop: int) -> None:
    """The suffix of (context, word) is (the context's suffix, word), or a shorter n-gram in a pruned model."""
    for context in range(start, stop):
        prefetch(trie.children, trie.suffixes[min(context + 2 * PREFETCH_DISTANCE, stop - 1)])
        prefetch(trie.words, trie.children[trie.suffixes[min(context + PREFETCH_DISTANCE, stop - 1)]])
        for node in range(trie.children[context], trie.children[context + 1]):
            context_suffix, suffix = context, int64(ROOT)
            while suffix == ROOT:
                context_suffix = int64(trie.suffixes[context_suffix])
                suffix = find_child(trie, context_suffix, int64(trie.words[node]))
            trie.suffixes[node] = suffix


@jit_entry
def _add_continuation_counts(suffixes: Int32s, counts: Float32s) -> None:
    """Add to each n-gram's count the number of distinct words that precede it."""
    for node in range(len(suffixes)):
        counts[suffixes[node]] += np.float32(1)


@jit_entry
def _interpolate_probabilities(trie: Trie, start: int, stop: int, discounts: Float64s) -> None:
    """p(w | h) = (c(hw) - D(c(hw))) / c(h.) + b(h) p(w | suffix of h), where b(h) is the discounted mass."""
    counts = trie.probabilities
    for context in range(start, stop):
        child_start, child_stop = trie.children[context], trie.children[context + 1]
        if child_start == child_stop:
            continue
        total_count = total_discount = 0.0
        for node in range(child_start, child_stop):
            prefetch(trie.probabilities, trie.suffixes[min(node + PREFETCH_DISTANCE, len(counts) - 1)])
            total_count += counts[node]
            total_discount += discounts[min(int(counts[node]), 3)]
        trie.backoffs[context] = total_discount / total_count
        for node in range(child_start, child_stop):
            discounted_count = counts[node] - discounts[min(int(counts[node]), 3)]
            lower_order = trie.probabilities[trie.suffixes[node]]
            trie.probabilities[node] = (discounted_count + total_discount * lower_order) / total_count
