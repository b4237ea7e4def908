"""Dictionary extraction from word links."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Int64s
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext
from smt.corpus.links import Links, count_links


class WordPair(NamedTuple):
    """An entry of a dictionary that was extracted from word links."""

    source: str
    target: str
    forward: float
    """p(target | source)."""
    reverse: float
    """p(source | target)."""
    links: int
    """The number of links between the two words."""


def dictionary(
    bitext: Bitext, links: Links, min_count: int = 1, min_probability: float = 0.0, best: int | None = None
) -> Iterator[WordPair]:
    """Return the word pairs that `links` connect in `bitext`, with their relative frequencies.

    `min_count` bounds a pair's link count, `min_probability` its p(target | source), and `best` the number of
    translations per source word. Source words are sorted by descending link count, and their translations by descending
    p(target | source), then p(source | target). Ties are sorted by code point, so sentence order has no effect.
    """
    links.check_bounds(bitext)
    source_vocabulary, target_vocabulary = bitext.source.vocabulary, bitext.target.vocabulary
    sources, targets, counts = count_links(bitext, links)
    source_totals, target_totals = np.bincount(sources, counts)[sources], np.bincount(targets, counts)[targets]
    forward, reverse = counts / source_totals, counts / target_totals
    source_ranks, target_ranks = _rank_words(source_vocabulary)[sources], _rank_words(target_vocabulary)[targets]
    order = np.lexsort((target_ranks, -reverse, -counts, source_ranks, -source_totals))
    indices = np.arange(len(order))
    ranks = indices - np.maximum.accumulate(indices * (np.diff(sources[order], prepend=-1) != 0))
    kept = order[(counts[order] >= min_count) & (forward[order] >= min_probability) & (ranks < (best or len(order)))]
    words = source_vocabulary.decode(sources[kept]), target_vocabulary.decode(targets[kept])
    return map(WordPair, *words, forward[kept].tolist(), reverse[kept].tolist(), counts[kept].tolist(), strict=True)


def _rank_words(vocabulary: Vocabulary) -> Int64s:
    """Return the rank of each word id in code point order."""
    return np.argsort(sorted(range(len(vocabulary)), key=vocabulary.words.__getitem__))
