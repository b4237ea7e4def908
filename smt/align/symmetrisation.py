"""One set of links from those of the two directions (Och and Ney 2003; Koehn et al. 2003)."""

from typing import NamedTuple

import numpy as np

from smt.align.settings import SYMMETRISATION_METHODS, Method
from smt.align.validation import is_evidence_significant
from smt.common.arrays import Bools, Int32s, Int64s, compute_row_bounds
from smt.common.jit import jit_entry, jit_internal
from smt.corpus.coded import SHARD_TOKENS
from smt.corpus.links import Links
from smt.errors import InputError

_POSITION_BITS = 16
_ORIENTATION_SAMPLE_SIZE = 2000


class _CandidateLinks(NamedTuple):
    """The sorted union of both directions' links."""

    source: Int32s
    target: Int32s
    offsets: Int64s
    is_forward: Bools
    is_reverse: Bools
    is_accepted: Bools


def symmetrise(forward: Links, reverse: Links, method: Method = Method.GROW_DIAG_FINAL_AND) -> Links:
    """Return the sorted links that `method` selects. Both directions must have the source position first."""
    if method not in SYMMETRISATION_METHODS:
        raise InputError(
            f"The method '{method}' needs a model, not links. Use it with an aligner, or choose one of "
            f"{', '.join(SYMMETRISATION_METHODS)}."
        )
    _check_lengths(forward, reverse)
    shards = compute_row_bounds(forward.offsets + reverse.offsets, SHARD_TOKENS)
    return Links.concatenate(
        _symmetrise_shard(forward.slice(*rows), reverse.slice(*rows), Method(method)) for rows in shards
    )


def _check_lengths(forward: Links, reverse: Links) -> None:
    if len(forward) != len(reverse):
        raise InputError(
            f"The forward links have {len(forward):,} lines and the reverse links {len(reverse):,}. "
            "Both must be made from the same text."
        )


def is_transposed(forward: Links, reverse: Links) -> bool:
    """Return whether `reverse` shares clearly more links with `forward` after its sides are swapped."""
    _check_lengths(forward, reverse)
    rows = np.arange(0, len(forward), 1 + len(forward) // _ORIENTATION_SAMPLE_SIZE)
    keys, sample = compute_link_keys(forward.select(rows)), reverse.select(rows)
    as_given, as_swapped = (np.isin(keys, compute_link_keys(links)) for links in (sample, sample.swap_sides()))
    return is_evidence_significant(int((as_swapped & ~as_given).sum()), int((as_given & ~as_swapped).sum()))


def compute_link_keys(links: Links) -> Int64s:
    """Return an integer per link that sorts by sentence pair, then source position, then target position."""
    max_position = max(links.source.max(initial=0), links.target.max(initial=0))
    if max_position >> _POSITION_BITS:
        raise InputError(
            f"A link has the position {max_position:,}; the limit is {2**_POSITION_BITS - 1:,}. Check the file."
        )
    return (links.get_pair_indices() << _POSITION_BITS | links.source) << _POSITION_BITS | links.target


def _symmetrise_shard(forward: Links, reverse: Links, method: Method) -> Links:
    links = _compute_union(forward, reverse)
    links.is_accepted[:] = {
        Method.FORWARD: links.is_forward,
        Method.REVERSE: links.is_reverse,
        Method.UNION: links.is_forward | links.is_reverse,
    }.get(method, links.is_forward & links.is_reverse)
    if method.startswith("grow"):
        min_unlinked = {Method.GROW_DIAG_FINAL: 1, Method.GROW_DIAG_FINAL_AND: 2}.get(method, 0)
        _grow_links(links, np.zeros((2, 2**_POSITION_BITS), np.int64), 1 if method == Method.GROW else 2, min_unlinked)
    return Links(links.source, links.target, links.offsets).filter_links(links.is_accepted)


def _compute_union(forward: Links, reverse: Links) -> _CandidateLinks:
    tagged = np.sort(np.concatenate([compute_link_keys(forward) << 1, compute_link_keys(reverse) << 1 | 1]))
    is_first, is_last = np.diff(tagged >> 1, prepend=-1) != 0, np.diff(tagged >> 1, append=-1) != 0
    keys = tagged[is_first] >> 1
    source, target = ((part % 2**_POSITION_BITS).astype(np.int32) for part in (keys >> _POSITION_BITS, keys))
    offsets = keys.searchsorted(np.arange(len(forward) + 1) << 2 * _POSITION_BITS)
    is_forward, is_reverse = tagged[is_first] & 1 == 0, tagged[is_last] & 1 == 1
    return _CandidateLinks(source, target, offsets, is_forward, is_reverse, np.zeros(len(keys), bool))


@jit_entry
def _grow_links(links: _CandidateLinks, marks: Int64s, max_distance: int, min_unlinked: int) -> None:
    """Accept links that have an unlinked word and an accepted neighbour, until there is none.

    Then, unless `min_unlinked` is 0, accept the forward and then the reverse links with that many unlinked words.
    A source or target position is linked if its entry in `marks` equals the end offset of the current pair.
    """
    for pair in range(len(links.offsets) - 1):
        start, stop = links.offsets[pair], links.offsets[pair + 1]
        for link in range(start, stop):
            if links.is_accepted[link]:
                _accept_link(links, link, marks, stop)
        has_grown = True
        while has_grown:
            has_grown = False
            for link in range(start, stop):
                if _count_unlinked(links, link, marks, stop) and _has_neighbour(links, link, start, stop, max_distance):
                    _accept_link(links, link, marks, stop)
                    has_grown = True
        for is_in_direction in (links.is_forward, links.is_reverse):
            for link in range(start, stop):
                if is_in_direction[link] and 0 < min_unlinked <= _count_unlinked(links, link, marks, stop):
                    _accept_link(links, link, marks, stop)


@jit_internal
def _accept_link(links: _CandidateLinks, link: int, marks: Int64s, stop: int) -> None:
    links.is_accepted[link] = True
    marks[0, links.source[link]] = marks[1, links.target[link]] = stop


@jit_internal
def _count_unlinked(links: _CandidateLinks, link: int, marks: Int64s, stop: int) -> int:
    return int(marks[0, links.source[link]] != stop) + int(marks[1, links.target[link]] != stop)


@jit_internal
def _has_neighbour(links: _CandidateLinks, link: int, start: int, stop: int, max_distance: int) -> bool:
    """Return whether an accepted link is adjacent. A Manhattan `max_distance` of 2 includes the diagonals."""
    for other in range(start, stop):
        rows, columns = abs(links.source[other] - links.source[link]), abs(links.target[other] - links.target[link])
        if links.is_accepted[other] and rows <= 1 and columns <= 1 and rows + columns <= max_distance:
            return True
    return False
