"""The German-English dictionary of Ding.

A line is `German :: English`. Bars separate a headword from its forms and examples, in step on both sides, and
semicolons separate synonyms: `Hund {m}; Köter {m} [ugs.] | Hunde {pl} :: dog; mutt | dogs`.
"""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from .tables import Pair
from .terms import strip_annotations

MAX_WORD_COUNT = 3
_ABBREVIATION = re.compile(r"(?<!\S)/[^/]+/")
_OBJECT = re.compile(r"(?<!\S)(?:(?:jd[mns]?|etw|sb|sth)\.(?:'s)?/?)+(?!\S)|^to ")
_NOUN = re.compile(r"\{(?:[mfn](?:,[mfn])*|pl)\}")


def read_terms(path: Path) -> Iterator[Pair]:
    """Yield the entries of headwords and of the nouns listed under them, without plurals and idioms."""
    for position, german, english in _split_parts(path):
        if position == 0 or (_NOUN.search(german) and "{pl}" not in german):
            terms = _select_synonyms([term for term in _split_synonyms(german) if _is_headword(term)], 1, None)
            translations = _select_synonyms(
                [term for term in _split_synonyms(english) if term.count(" ") < MAX_WORD_COUNT], 2, 3
            )
            yield from product(terms, translations)


def read_examples(path: Path) -> Iterator[Pair]:
    """Yield the whole sentences among the examples."""
    for _, german, english in _split_parts(path):
        if german.endswith((".", "?", "!")) and "{" not in german and "/" not in german + english:
            yield _split_synonyms(german)[0], _split_synonyms(english)[0]


def _split_parts(path: Path) -> Iterator[tuple[int, str, str]]:
    for line in path.read_text().splitlines():
        if not line.startswith("#"):
            german, english = (side.split(" | ") for side in line.split(" :: ", 1))
            if len(german) == len(english):
                yield from zip(range(len(german)), german, english, strict=True)


def _is_headword(term: str) -> bool:
    """A single word, a reflexive verb, or a short phrase that ends in a noun."""
    *before, last = term.split(" ")
    return before in ([], ["sich"]) or (len(before) < MAX_WORD_COUNT and last[0].isupper())


def _select_synonyms(synonyms: list[str], phrase_limit: int, word_limit: int | None) -> list[str]:
    """The usual synonyms come first. Among the first few a phrase is kept, and further down only a single word."""
    return synonyms[:phrase_limit] + [term for term in synonyms[phrase_limit:word_limit] if " " not in term]


def _split_synonyms(part: str) -> list[str]:
    return [_OBJECT.sub("", term.strip()).strip() for term in _ABBREVIATION.sub("", strip_annotations(part)).split(";")]
