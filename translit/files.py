"""The files that the commands read: word pairs, mined pairs and vocabularies."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from smt.corpus.pairs import read_pairs, read_terms
from smt.errors import InputError
from smt.io.cells import strip_quotes
from smt.io.encodings import select_encoding
from smt.io.paths import get_display_name, infer_language
from smt.io.streams import read_lines
from translit.constants import DEFAULT_THRESHOLD, Languages, Pair

_MAX_WORDS_PER_NAME = 4
_SAMPLE_LINE_COUNT = 200
_LIST_LINE = re.compile(r"[^\t,;]*|\S+( [-+]?\.?\d\S*)+ *")  # an entry, alone or with a count or vector after a space
_NUMBERS_AFTER_ENTRY = re.compile(r" +[-+]?\.?\d")


class MinedPairs(NamedTuple):
    """The transliterations of a file, its other pairs, and the languages that its header names."""

    transliterations: list[Pair]
    noise: list[Pair]
    languages: Languages


def resolve_languages(langs: str | None, source: Path, target: Path | None = None) -> Languages:
    """Return the languages in `langs`, such as "ur-en", or else in the file names: x.ur-en.tsv, or x.ur and x.en."""
    if langs:
        if not (match := re.fullmatch("([a-z]{2,3})[-_]([a-z]{2,3})", langs.lower())):
            raise InputError(f"`langs` must be two language codes, as in `langs=ur-en`, not {langs!r}.")
        return match[1], match[2]
    if target:
        return infer_language(source), infer_language(target)
    match = re.search(r"(?:^|[._])([a-z]{2})-([a-z]{2})(?:\.|$)", source.name.lower())
    return (match[1], match[2]) if match else (None, None)


def check_word_pairs(pairs: list[Pair], path: Path) -> None:
    """Raise `InputError` if most `pairs` look like sentences, all of which mining would accept."""
    if 2 * (count := sum(source.count(" ") >= _MAX_WORDS_PER_NAME for source, _ in pairs)) > len(pairs):
        raise InputError(
            f"{get_display_name(path)} holds sentences, not word pairs: {count:,} of {len(pairs):,} rows have over "
            f"{_MAX_WORDS_PER_NAME} words. Give a corpus as two files or with `links`, or set `allow_phrases`."
        )


def read_mined_pairs(path: Path, encoding: str, columns: str | None, header: bool | None) -> MinedPairs:
    """Read pairs with an optional column of probabilities. Those at or below `DEFAULT_THRESHOLD` are noise."""
    table = read_pairs(path, select_encoding(path, encoding), columns=columns, header=header)
    name = get_display_name(path)
    scores = table.scores or [1.0] * len(table.pairs)
    if not 0 <= min(scores) <= max(scores) <= 1:
        raise InputError(
            f"{name}: the numbers from {min(scores):g} to {max(scores):g} are not probabilities. "
            "Select only the two columns of words, as in `columns=1,2`."
        )
    if max(scores) <= DEFAULT_THRESHOLD:
        raise InputError(f"{name} has no pair with a probability above {DEFAULT_THRESHOLD}. Mine more pairs.")
    rows = list(zip(table.pairs, scores, strict=True))
    return MinedPairs(
        [pair for pair, score in rows if score > DEFAULT_THRESHOLD],
        [pair for pair, score in rows if score <= DEFAULT_THRESHOLD],
        (table.languages[0], table.languages[1]),
    )


def read_vocabulary(path: Path, encoding: str, column: str | None = None, header: bool | None = None) -> Iterable[str]:
    """Read the entries of a word list, a frequency list, a text file of vectors, or one `column` of a table."""
    encoding = select_encoding(path, encoding)
    if column is None and header is None and _is_word_list(path, encoding):
        return map(_parse_list_entry, read_lines(path, encoding, bare_cr=True))
    try:
        entries = read_terms(path, encoding, columns=column, header=header)
    except InputError as error:  # The reader names its own parameters, which `apply` uses for its words.
        message = str(error).replace("`columns", "`vocabulary_column").replace("`header", "`vocabulary_header")
        raise InputError(message) from error
    return entries if path.is_file() else map(_parse_list_entry, entries)  # a pipe may hold a frequency list


def _parse_list_entry(line: str) -> str:
    """Return `line` without the count or vector that follows its entry."""
    return strip_quotes(_NUMBERS_AFTER_ENTRY.split(line.strip(), maxsplit=1)[0].rstrip(",;"))


def _is_word_list(path: Path, encoding: str) -> bool:
    """Return whether `path` is a regular file whose first lines mostly have no tab, comma or semicolon as separator."""
    if not path.is_file():  # a pipe can be read only once
        return False
    lines = list(islice(filter(str.strip, read_lines(path, encoding, bare_cr=True)), _SAMPLE_LINE_COUNT))
    return 2 * sum(bool(_LIST_LINE.fullmatch(line)) for line in lines) > len(lines)
