"""Readers of Wikipedia's titles in two languages. Each yields (title, English title), with qualifiers in brackets."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from smt.io.streams import read_lines

MIN_QUALIFIER_COUNT = 3
MIN_QUALIFIER_FRACTION = 0.25
"""Of the titles that share an English qualifier, this many and this fraction must end in its Persian translation."""

_NON_ARTICLE = re.compile(
    r"(?:Category|Template|Wikipedia|Portal|Module|Help|Special|File|User|MediaWiki|Book|Draft)(?: talk)?:"
    r"|(?i:lists? of )|.*#\w"
)
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")
_PERSIAN_DISAMBIGUATION = " ابهام\u200cزدایی"


def read_tsv_titles(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the title pairs of articles from lines of title, tab, English title."""
    for line in read_lines(path):
        title, _, english = line.partition("\t")
        if english.endswith(" (disambiguation)"):
            title, english = _DISAMBIGUATION.sub("", title), _DISAMBIGUATION.sub("", english)
        if english and not _NON_ARTICLE.match(english):
            yield title, english


def read_json_titles(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Yield the Persian title pairs of JSON files whose compiler replaced brackets by spaces and split at punctuation.

    There, `group (mathematics)` is "group  mathematics", and its Persian title has no mark before the qualifier.
    """
    entries = [
        (re.sub("( ?) amp ( ?)", r"\1&\2", entry["EnglishWord"]), [part.strip() for part in entry["Meanings"]])
        for path in paths
        for entry in json.loads(path.read_bytes())["Words"]
        if entry["Meanings"] and not _NON_ARTICLE.match(entry["EnglishWord"])
    ]
    whole_titles = {parts[0] for _, parts in entries if len(parts) == 1}
    titles_by_qualifier = defaultdict(list)
    for english_title, parts in entries:
        english, _, qualifier = english_title.partition("  ")
        for title in _join_title_parts(parts, english, whole_titles):
            titles_by_qualifier[qualifier.strip()].append((title.removesuffix(_PERSIAN_DISAMBIGUATION), english))
    for qualifier, pairs in titles_by_qualifier.items():
        yield from pairs if qualifier in ("", "disambiguation") else _restore_qualifiers(pairs, qualifier)


def _join_title_parts(parts: list[str], english: str, whole_titles: set[str]) -> list[str]:
    """Rejoin leading `parts` up to the word count of `english`. Further parts are synonyms or other titles."""
    word_count, title, remaining = len(re.split("[ –-]", english)), parts[0], parts[1:]
    while remaining and len(title.split()) < word_count:
        title += " " + remaining.pop(0)
    return [title, *(part for part in remaining if part not in whole_titles)]


def _restore_qualifiers(pairs: list[tuple[str, str]], qualifier: str) -> Iterator[tuple[str, str]]:
    """Bracket the English `qualifier` and its Persian translation: the longest ending that many titles share."""
    counts = Counter(ending for title, _ in pairs for ending in _list_endings(title))
    min_count = max(MIN_QUALIFIER_COUNT, MIN_QUALIFIER_FRACTION * len(pairs))
    for title, english in pairs:
        ending = next((ending for ending in _list_endings(title) if counts[ending] >= min_count), None)
        yield f"{title.removesuffix(ending)}({ending})" if ending else title, f"{english} ({qualifier})"


def _list_endings(title: str) -> list[str]:
    """Return the proper suffixes of `title` that consist of whole words, longest first."""
    return [title[space.end() :] for space in re.finditer(" ", title)]
