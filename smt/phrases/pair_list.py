"""Indexing of phrase pairs that come as an unsorted list, from a file or from a program."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Float64s, UInt64s, compute_offsets
from smt.corpus.coded import Sentences
from smt.corpus.links import Links
from smt.phrases.aligned import build_link_index
from smt.phrases.entries import Entries, hash_phrases
from smt.phrases.scoring import MIN_LOG_SCORE, argsort_entries, count_sorted_keys


class PhrasePairList(NamedTuple):
    """Row i of each field describes pair i. The columns are those of `Entries`."""

    source: Sentences
    target: Sentences
    links: Links
    scores: Float32s
    counts: Float32s
    reordering: Float32s  # no rows if there is no reordering model


def compute_log_scores(probabilities: Float64s) -> Float32s:
    """Return the natural logarithms of `probabilities`, clipped below at `MIN_LOG_SCORE`."""
    return np.log(np.maximum(probabilities, np.exp(MIN_LOG_SCORE))).astype(np.float32)


def compute_phrase_keys(phrases: Sentences) -> UInt64s:
    """Return the hash of each phrase."""
    keys = np.empty(len(phrases.offsets) - 1, np.uint64)
    hash_phrases(phrases.tokens, phrases.offsets, keys)
    return keys


def build_entries(pairs: PhrasePairList) -> Entries:
    """Sort `pairs` by source phrase and score, and index them for look-up."""
    source, target, links = pairs.source, pairs.target, pairs.links
    source_keys = compute_phrase_keys(source)
    order = argsort_entries(np.unique(source_keys, return_inverse=True)[1], pairs.scores)
    keys, entry_counts = count_sorted_keys(source_keys[order])
    rows = links.get_pair_indices()
    return Entries(
        source.tokens,
        target.tokens,
        *build_link_index(target.offsets[rows] + links.target, source.offsets[rows] + links.source, len(target.tokens)),
        keys,
        compute_offsets(entry_counts),
        source.offsets[order].astype(np.int32),
        np.diff(source.offsets).astype(np.uint8)[order],
        target.offsets[order].astype(np.int32),
        np.diff(target.offsets).astype(np.uint8)[order],
        pairs.scores.take(order, axis=0),
        pairs.counts.take(order, axis=0),
        pairs.reordering.take(order, axis=0) if len(pairs.reordering) else pairs.reordering,
    )
