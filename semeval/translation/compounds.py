"""Splits an unknown word into known ones, in the manner of Koehn and Knight (2003), for any language.

A few filler characters may follow each part. That covers German's linking elements and most inflections, with no list
of either.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from semeval.translation.settings import CompoundSettings


class Split(NamedTuple):
    """The known parts of a word, without the filler characters between them."""

    cost: float
    parts: tuple[str, ...]


def split_compound(word: str, get_weight: Callable[[str], float], settings: CompoundSettings) -> Split | None:
    """Return the cheapest split of `word`, if any. `get_weight` gives a part's dictionary weight, or 0 if unknown."""
    length = len(word)
    if not 0 < length <= settings.max_word_length:
        return None
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}  # by the length of the prefix
    for start in range(length - settings.min_part_length + 1):
        if start not in best:
            continue
        prefix_cost, prefix_parts = best[start]
        for stop in range(start + settings.min_part_length, length + bool(start)):
            if weight := get_weight(part := word[start:stop]):
                cost, parts = prefix_cost + _compute_part_cost(part, weight, settings), (*prefix_parts, part)
                for end in range(stop, min(stop + settings.max_filler_length, length) + 1):
                    split = cost + settings.filler_penalty * (end - stop), parts
                    if end not in best or split < best[end]:
                        best[end] = split
    return Split(*best[length]) if length in best else None


def split_remainder(word: str, get_weight: Callable[[str], float], settings: CompoundSettings) -> tuple[str, ...]:
    """Split `word` into its longest known ending or beginning, and an unknown remainder; nothing if it has neither."""
    for length in range(min(len(word), settings.max_word_length) - settings.min_remainder_length, 0, -1):
        if length < settings.min_known_part_length:
            break
        if get_weight(word[-length:]) >= settings.min_known_part_weight:
            return word[:-length], word[-length:]
        if length > settings.min_known_part_length and get_weight(word[:length]) >= settings.min_known_part_weight:
            return word[:length], word[length:]
    return ()


def _compute_part_cost(part: str, weight: float, settings: CompoundSettings) -> float:
    length_cost = settings.short_part_penalty / (len(part) - settings.length_offset)
    return settings.part_penalty + length_cost - settings.frequency_weight * math.log(weight)
