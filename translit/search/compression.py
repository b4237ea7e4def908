"""Pruning and quantisation of back-off language models, to under two bytes an n-gram after entropy coding."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.common.arrays import Bools, Bytes, Float64s, Int64s, compute_offsets
from smt.common.vocabulary import Vocabulary
from smt.lm import LanguageModel
from smt.lm.trie import BEGIN, END, ROOT, UNIGRAM_OFFSET, Trie, compute_level_offsets

_QUANTISATION_STEP = 0.2  # of a natural log probability; part of the file format


class PackedLanguageModel(NamedTuple):
    """A trie in which the suffix of each n-gram is also an n-gram. All arrays but the first have one entry a node."""

    vocabulary: Bytes
    child_counts: NDArray[np.unsignedinteger]
    suffix_indices: NDArray[np.unsignedinteger]  # of the n-gram's suffix among its siblings; it determines the word
    probabilities: NDArray[np.int8]
    backoffs: NDArray[np.int8]


def prune_model(model: LanguageModel, max_ngrams: int) -> LanguageModel:
    """Return `model` with its unigrams and at most `max_ngrams` longer n-grams, and with quantised weights.

    An n-gram is ranked by its probability times the log ratio to its backed-off estimate (Seymore and Rosenfeld 1996).
    The prefix and suffix of each kept n-gram are kept, and the back-off weights are normalised again.
    """
    trie = model.arrays
    parents = _get_parents(trie.children)
    importance = _compute_importance(trie, parents)
    ranked = np.sort(importance[np.isfinite(importance)])[::-1]
    is_kept = importance > (ranked[max_ngrams] if max_ngrams < len(ranked) else -np.inf)
    new_nodes = compute_offsets(is_kept).astype(np.int32)
    pruned = Trie(
        trie.words[is_kept],
        new_nodes[trie.children[np.append(is_kept, True)]],
        new_nodes[trie.suffixes[is_kept]],
        trie.probabilities[is_kept],
        _compute_backoffs(trie, parents, is_kept)[is_kept].astype(np.float32),
    )
    return unpack_model(pack_model(LanguageModel(model.vocabulary, pruned)))


def pack_model(model: LanguageModel) -> PackedLanguageModel:
    """Return the compact form of a trained or pruned `model`. Weights are rounded to the quantisation step."""
    trie = model.arrays
    suffix_indices = trie.suffixes - trie.children[trie.suffixes[_get_parents(trie.children)]]
    suffix_indices[: trie.children[ROOT + 1]] = 0
    child_counts = np.diff(trie.children)
    return PackedLanguageModel(
        model.vocabulary.packed,
        child_counts.astype(np.min_scalar_type(child_counts.max())),
        suffix_indices.astype(np.min_scalar_type(suffix_indices.max())),
        np.rint(trie.probabilities / _QUANTISATION_STEP).clip(-128, 127).astype(np.int8),
        np.rint(trie.backoffs / _QUANTISATION_STEP).clip(-128, 127).astype(np.int8),
    )


def unpack_model(packed: PackedLanguageModel) -> LanguageModel:
    """The inverse of `pack_model`."""
    children = (compute_offsets(packed.child_counts) + 1).astype(np.int32)
    parents = _get_parents(children)
    words, suffixes = np.arange(len(parents), dtype=np.int32) - UNIGRAM_OFFSET, np.full(len(parents), ROOT, np.int32)
    step = np.float32(_QUANTISATION_STEP)
    trie = Trie(words, children, suffixes, packed.probabilities * step, packed.backoffs * step)
    for level in _get_levels(trie)[1:]:
        suffixes[level] = children[suffixes[parents[level]]] + packed.suffix_indices[level]
        words[level] = words[suffixes[level]]
    return LanguageModel(Vocabulary.unpack(packed.vocabulary), trie)


def _get_parents(children: NDArray[np.int32]) -> Int64s:
    return np.insert(np.repeat(np.arange(len(children) - 1), np.diff(children)), 0, ROOT)


def _get_levels(trie: Trie) -> list[slice]:
    """Return the nodes of the unigrams, of the bigrams, and so on."""
    return [slice(start, stop) for start, stop in pairwise(compute_level_offsets(trie)[1:])]


def _compute_importance(trie: Trie, parents: Int64s) -> Float64s:
    """Return the pruning criterion of each node, at least that of any n-gram which needs it. Unigrams get infinity."""
    unigrams, *levels = _get_levels(trie)
    log_frequencies = trie.probabilities.astype(np.float64)
    log_frequencies[BEGIN + UNIGRAM_OFFSET] = log_frequencies[END + UNIGRAM_OFFSET]  # equally frequent
    for level in levels:
        log_frequencies[level] += log_frequencies[parents[level]]
    log_ratios = trie.probabilities - trie.backoffs[parents] - trie.probabilities[trie.suffixes]
    importance = np.exp(log_frequencies) * log_ratios
    importance[: unigrams.stop] = np.inf
    for level in reversed(levels):
        np.maximum.at(importance, parents[level], importance[level].copy())
        np.maximum.at(importance, trie.suffixes[level], importance[level].copy())
    return importance


def _compute_backoffs(trie: Trie, parents: Int64s, is_kept: Bools) -> Float64s:
    """Return the log back-off weights with which each context's distribution over the kept n-grams sums to 1."""
    probabilities = np.exp(trie.probabilities, dtype=np.float64)
    is_counted = is_kept & (parents != ROOT)
    remaining = 1 - np.bincount(parents, probabilities * is_counted, len(parents))
    remaining_in_suffix = 1 - np.bincount(parents, probabilities[trie.suffixes] * is_counted, len(parents))
    return np.log(remaining.clip(1e-6) / remaining_in_suffix.clip(1e-6))
