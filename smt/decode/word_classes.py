"""Word classes by the predictive exchange algorithm (Uszkoreit and Brants 2008), with contexts on both sides.

The classes maximise the likelihood of p(class | context) p(word | class), where a context is the previous word or the
next word. Up to a constant that is the sum of N log N over (context, class) counts, minus the same over class counts.
"""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int32s, Int64s
from smt.common.jit import jit_entry
from smt.corpus.coded import Corpus


class _ContextCounts(NamedTuple):
    """Word `w` occurs `counts[i]` times with `contexts[i]`, for i from `offsets[w]` to `offsets[w + 1]`."""

    offsets: Int64s
    contexts: Int64s
    counts: Int64s


class _Clustering(NamedTuple):
    classes: Int32s  # (words,)
    joint_counts: Int32s  # (contexts, classes)
    class_counts: Int64s  # (classes,)


def induce_word_classes(corpus: Corpus, class_count: int, context_word_count: int, iteration_count: int) -> Int32s:
    """Return a class in [0, `class_count`) for each word of the vocabulary. See `ClassModelSettings`."""
    ranks = np.argsort(-corpus.count_tokens(), kind="stable").argsort()
    counts = _count_contexts(ranks[corpus.tokens], corpus.offsets, len(ranks), context_word_count)
    classes = (np.arange(len(ranks)) % class_count).astype(np.int32)
    joint_counts = np.zeros((2 * context_word_count + 2, class_count), np.int32)
    np.add.at(joint_counts, (counts.contexts, classes.repeat(np.diff(counts.offsets))), counts.counts)
    clustering = _Clustering(classes, joint_counts, joint_counts.sum(axis=0))
    n = np.arange(2 * len(corpus.tokens) + 1, dtype=np.float64)
    n_log_n = n * np.log(np.maximum(n, 1))
    for _ in range(iteration_count):
        _exchange_words(counts, clustering, n_log_n, np.empty(class_count))
    return classes[ranks]


def _count_contexts(ranks: Int64s, offsets: Int64s, vocabulary_size: int, context_word_count: int) -> _ContextCounts:
    """Count contexts for tokens given as frequency `ranks`. Rarer context words share the last rank."""
    boundary, context_count = context_word_count, 2 * context_word_count + 2
    previous, following = (np.roll(np.minimum(ranks, context_word_count - 1), shift) for shift in (1, -1))
    previous[offsets[:-1]] = following[offsets[1:] - 1] = boundary
    keys = np.concatenate([ranks * context_count + previous, ranks * context_count + following + boundary + 1])
    keys, counts = np.unique(keys, return_counts=True)
    words, contexts = np.divmod(keys, context_count)
    return _ContextCounts(np.searchsorted(words, np.arange(vocabulary_size + 1)), contexts, counts)


@jit_entry
def _exchange_words(counts: _ContextCounts, clustering: _Clustering, n_log_n: Float64s, gains: Float64s) -> None:
    """Remove each word from its class, and add it to the class with the greatest gain in likelihood."""
    classes, joint_counts, class_counts = clustering
    for word in range(len(classes)):
        entries, word_count = range(counts.offsets[word], counts.offsets[word + 1]), 0
        for entry in entries:
            joint_counts[counts.contexts[entry], classes[word]] -= counts.counts[entry]
            word_count += counts.counts[entry]
        class_counts[classes[word]] -= word_count
        for class_id in range(len(gains)):
            gains[class_id] = n_log_n[class_counts[class_id]] - n_log_n[class_counts[class_id] + word_count]
        for entry in entries:
            row, count = joint_counts[counts.contexts[entry]], np.uint64(counts.counts[entry])
            for class_id in range(len(gains)):
                gains[class_id] += n_log_n[np.uint64(row[class_id]) + count] - n_log_n[np.uint64(row[class_id])]
        best_class = 0
        for class_id in range(len(gains)):  # compiles much faster than argmax
            if gains[class_id] > gains[best_class]:
                best_class = class_id
        classes[word] = best_class
        class_counts[best_class] += word_count
        for entry in entries:
            joint_counts[counts.contexts[entry], best_class] += counts.counts[entry]
