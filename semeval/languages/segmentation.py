"""Segments text that has no spaces between its words, such as Chinese, Japanese and Thai, by a dictionary."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

import regex

_GRAPHEME = regex.compile(r"[A-Za-z0-9]+|\p{Katakana}[\p{Katakana}ー]+|\X")
"""The units of a segmentation. A run of Latin letters or of katakana is a name or a loanword, and stays whole."""


@dataclass(frozen=True)
class SegmentationSettings:
    """The costs of a segmentation. Each known word costs 1."""

    weight_bonus: float = 0.08
    """Times the logarithm of a word's dictionary weight, which is subtracted from its cost."""
    unknown_character_cost: float = 1.6
    max_word_length: int = 12
    """In graphemes."""
    min_phonetic_word_length: int = 2
    """In characters. A single kana, or a single Thai letter, is not taken for a word."""


def segment_text(text: str, get_weight: Callable[[str], float], settings: SegmentationSettings) -> list[str]:
    """Return the cheapest segmentation of `text`, in which each run of unknown characters is one token.

    `get_weight` gives a word's dictionary weight, or 0 if it is unknown.
    """
    graphemes = _GRAPHEME.findall(text)
    best: list[tuple[float, int, bool]] = [(0.0, 0, True)]  # cost, start of the last segment, whether that is known
    for stop in range(1, len(graphemes) + 1):
        options = [(best[-1][0] + settings.unknown_character_cost, stop - 1, graphemes[stop - 1].isascii())]
        for start in range(max(0, stop - settings.max_word_length), stop):
            word = "".join(graphemes[start:stop])
            if (len(word) >= settings.min_phonetic_word_length or word >= "\u3400") and (weight := get_weight(word)):
                options.append((best[start][0] + 1 - settings.weight_bonus * math.log(weight), start, True))
        best.append(min(options))
    segments, stop = [], len(graphemes)
    while stop:
        _, start, is_known = best[stop]
        segments.append(("".join(graphemes[start:stop]), is_known))
        stop = start
    tokens = []
    for is_known, run in groupby(reversed(segments), key=lambda segment: segment[1]):
        words = [word for word, _ in run]
        tokens += words if is_known else ["".join(words)]
    return tokens
