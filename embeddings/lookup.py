"""The keys under which a term is looked up in a vector file, whose spelling conventions may differ from the user's."""

import re
from collections.abc import Sequence
from itertools import pairwise

from smt.corpus.normalise import normalise_and_lowercase

_SPACE_IN_PERSIAN = re.compile(r" (?<=[\u0621-\u06d3] )(?=[\u0621-\u06d3])")  # often typed for the non-joiner
_WORD_SEPARATOR = re.compile(r"(?<=\w)(?:[-–/]|[.,:] )(?=\w)|(?<=\w\.\w)\.$")
_ENGLISH_STOP_WORD = re.compile(r"^to |\b(?:the|an?) ")
_DIGIT, _TWO_DIGITS = re.compile("[0-9]"), re.compile("[0-9]{2}")
_ORDER_SAMPLE_SIZE = 40
_MIN_ASCENDING_FRACTION = 0.95


def make_lookup_key(term: str, language: str | None = None) -> str:
    """Return `term` normalised and in lower case by the rules of `language`, with spaces for underscores."""
    if term.isascii() and term.isalpha() and term.islower():
        return term
    key = normalise_and_lowercase(term.replace("_", " "), language).replace("i\u0307", "i")
    return _SPACE_IN_PERSIAN.sub("", key) if language in (None, "fa") else key


def list_lookup_keys(term: str, language: str | None = None) -> list[str]:
    """Return the distinct keys of `term`, strictest first.

    The first is `make_lookup_key(term, language)`. The next is case-folded (``ss`` for ``ß``), with spaces for the
    punctuation between words (``t shirt``). If `language` is None, the last reads ``I`` as Turkish does.
    """
    key = make_lookup_key(term, language)
    turkish_keys = [make_lookup_key(term, "tr")] if language is None and "I" in term else []
    relaxed_key = key.casefold() if key.isalnum() else _WORD_SEPARATOR.sub(" ", key.casefold()).strip()
    return list(dict.fromkeys([key, relaxed_key, *turkish_keys]))


def make_conceptnet_key(key: str) -> str:
    """Return the lookup key `key` as ConceptNet Numberbatch abbreviates it: ``24 hours`` becomes ``## hours``.

    If `key` has two adjacent digits, every digit becomes ``#``, as in word2vec's Google News vectors too. English
    articles and a leading ``to`` are removed if at least two words remain.
    """
    content_words = _ENGLISH_STOP_WORD.sub("", key)
    key = content_words if " " in content_words else key
    return _DIGIT.sub("#", key) if _TWO_DIGITS.search(key) else key


def is_alphabetical(words: Sequence[str]) -> bool:
    """Return whether `words` is sorted by spelling, so that a word's index says nothing about its frequency.

    An evenly spaced sample is tested, because a list in frequency order may sort its many ties by spelling.
    """
    if len(words) < _ORDER_SAMPLE_SIZE:
        return False
    sample = words[:: len(words) // _ORDER_SAMPLE_SIZE]
    return sum(first <= second for first, second in pairwise(sample)) >= _MIN_ASCENDING_FRACTION * (len(sample) - 1)
