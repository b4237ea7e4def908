"""Scored transliterations, and the n-best lists that generation and search return."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int64s
from smt.corpus.pairs import MAX_TERM_LENGTH
from smt.errors import InputError
from translit.constants import MAX_CANDIDATES


class Candidate(NamedTuple):
    """A target word and its probability."""

    word: str
    score: float


def check_request(words: Sequence[str], nbest: int) -> None:
    """Raise `InputError` unless `words` is a list of words within the length limit and `nbest` is in range."""
    if isinstance(words, str):
        raise InputError(f"`words` must be a list of words, not one string: pass [{words[:40]!r}].")
    if (max_length := max(map(len, words), default=0)) > MAX_TERM_LENGTH:
        raise InputError(f"A word has {max_length:,} characters, and the limit is {MAX_TERM_LENGTH:,}. Split it.")
    if not 1 <= nbest <= MAX_CANDIDATES:
        raise InputError(f"`nbest` must be from 1 to {MAX_CANDIDATES:,}, got {nbest:,}.")


def build_nbest_lists(
    rows: Int64s,
    scores: Float64s,
    get_words: Callable[[Int64s], list[str]],
    row_count: int,
    nbest: int,
    threshold: float = 0.0,
) -> list[list[Candidate]]:
    """Return the `nbest` candidates of each of `row_count` source words, best first.

    `rows` (ascending) and `scores` have one entry for each candidate, and `get_words` maps candidate indices to target
    words. The list of a source word is empty if its best score is below `threshold`.
    """
    order = np.lexsort((-scores, rows))
    row_starts = np.searchsorted(rows, rows)
    selected = order[(np.arange(len(rows)) - row_starts < nbest) & (scores[order[row_starts]] >= threshold)]
    candidates = list(map(Candidate, get_words(selected), scores[selected].tolist(), strict=True))
    offsets = np.searchsorted(rows[selected], np.arange(row_count + 1)).tolist()
    return [candidates[start:stop] for start, stop in pairwise(offsets)]
