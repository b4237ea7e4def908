"""Moses' tokenisation, through sacremoses, at the speed of a dictionary look-up.

Its rules hardly look past a space, so each distinct chunk between spaces is tokenised once and cached. Nor do they
look inside a word, unless it is an abbreviation, so sacremoses sees only the chunk's shape: ``("Qq's`` for ``("Ann's``.
That also keeps it from splitting words at combining marks and non-joiners, and from splitting URLs.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from operator import iadd
from typing import Any

import regex

from smt.corpus.normalise import normalise, normalise_and_lowercase

TOKENISER_VERSION = 2

_LETTER = r"\p{L}\p{M}\p{Nd}\p{Cf}"
_PLAIN_WORD = regex.compile(rf'([("]?)([{_LETTER}]+(?:-[{_LETTER}]+)*)([)"]?)([,;:!?،؛؟]?)')
# A full stop belongs to an abbreviation if a lower-case letter or, for some, a number follows, so those stay together.
_CHUNK = regex.compile(r"(?:\S*\.\s+(?=[\p{Ll}0-9]))*\S+")
_INNER_FULL_STOP = regex.compile(r"\.\s+[\p{Ll}0-9]")
_MARKUP = regex.compile(r"&(?:[a-z]+|#\d+);|^</?\w+>$|^\|+$")
_RUN = regex.compile(r"[\p{L}\p{M}\p{Cf}]+|\p{Nd}+")
_URL = rf"(?i:(?:https?|s?ftp|file)://|www\.)(?:[-.,:;!?'*]*+(?:[{_LETTER}/_~%&=#@+$]|\([^\s()\p{{Cc}}]*+\)))++"
_EMAIL_ADDRESS = r"(?<![_.+%-])[A-Za-z0-9][A-Za-z0-9_.+%-]*+@[\p{L}0-9-]++(?:\.[\p{L}0-9-]++)++"
_PROGRAMMING_LANGUAGE = r"[A-Za-z]++\+\+\d*+|[A-Za-z]#"
_PROTECTED_MARK = re.compile(r"[@#+]|://|[wW]\.")  # a fast test that rules most chunks out
_PROTECTED_OR_RUN = regex.compile(
    rf"(?<![{_LETTER}])(?:{_URL}|{_EMAIL_ADDRESS}|{_PROGRAMMING_LANGUAGE})(?![{_LETTER}])|{_RUN.pattern}"
)
_CONTROL = regex.compile(r"\p{Cc}")
_JOINER = re.compile("([\u200c\u200d])[\u200c\u200d]*")
_SPACE_BEFORE_ARABIC_PUNCTUATION = re.compile(" (?=[،؛؟۔٪])")
_SPACE_INSIDE_GUILLEMETS = re.compile("(?<=«) | (?=»)")
_CLOSE_GUILLEMET_LANGUAGES = ("fa", "ar", "ur", "ru", "uk", "el", "es", "it", "pt", "ca")
_ASCII_TOKEN = re.compile(r"\S+", re.ASCII)
_MAX_CACHED_CHUNKS = 500_000


def split_tokenised(line: str) -> list[str]:
    """Return the tokens of an already tokenised `line`. As in Moses and KenLM, only ASCII white space separates."""
    return line.split() if line.isprintable() else _ASCII_TOKEN.findall(line)


class Tokeniser:
    """Splits the raw text of one `language` into tokens, and joins tokens into text.

    A stored model must be applied with the `version` of the rules that it was trained with. Version 1 splits URLs,
    e-mail addresses and names such as ``C++``, and normalises every language alike; version 2 does neither.
    With `keep_joiners`, normalised tokens keep the zero-width joiners and non-joiners inside them.
    """

    def __init__(
        self, language: str | None = None, version: int = TOKENISER_VERSION, keep_joiners: bool = False
    ) -> None:
        self.language = language or "en"
        self.version = version
        self.keep_joiners = keep_joiners
        self._normaliser_language = language if version > 1 else None
        self._shape_tokens = _ChunkCache(self._split_shape)
        self._surface_tokens = _ChunkCache(self._split_chunk)
        self._normalised_tokens = _ChunkCache(self._normalise_chunk)

    def __reduce__(self) -> tuple[Any, ...]:
        language = self._normaliser_language if self.version > 1 else self.language
        return type(self), (language, self.version, self.keep_joiners)

    def tokenise(self, line: str) -> list[str]:
        """Return the tokens of `line`, normalised, with their letter case kept."""
        return reduce(iadd, map(self._normalised_tokens.__getitem__, _split_chunks(line)), [])

    def split(self, line: str) -> list[str]:
        """Return the surface form of each of `tokenise(line)`. Only a typographic apostrophe is replaced."""
        return reduce(iadd, map(self._surface_tokens.__getitem__, _split_chunks(line)), [])

    def find_spans(self, line: str) -> list[tuple[int, int]]:
        """Return the `(start, end)` character offsets in `line` of each of `tokenise(line)`."""
        text, spans, end = line.replace("’", "'"), [], 0
        for token in self.split(line):
            start = text.index(token.replace("’", "'"), end)
            spans.append((start, end := start + len(token)))
        return spans

    def lowercase(self, token: str) -> str:
        """Return `token` normalised and in lower case, without joiners, by the rules of this language."""
        return normalise_and_lowercase(token, self._normaliser_language) or token

    def detokenise(self, tokens: Iterable[str]) -> str:
        """Return `tokens` as running text, with the spacing of this language's punctuation."""
        text = self._moses_detokeniser.detokenize(list(tokens), unescape=False)
        if self.version == 1:
            return text
        if self.language in _CLOSE_GUILLEMET_LANGUAGES:
            text = _SPACE_INSIDE_GUILLEMETS.sub("", text)
        return _SPACE_BEFORE_ARABIC_PUNCTUATION.sub("", text)

    def _normalise_chunk(self, chunk: str) -> list[str]:
        if chunk.isascii() and chunk.isalnum():
            return [chunk]
        normalise_token = _normalise_keeping_joiners if self.keep_joiners else normalise
        return [
            normalise_token(token, self._normaliser_language).replace(" ", "") for token in self._split_chunk(chunk)
        ]

    def _split_chunk(self, chunk: str) -> list[str]:
        if plain_word := _PLAIN_WORD.fullmatch(chunk):
            tokens = plain_word.groups()
        elif len(chunk) == 1 or _MARKUP.search(chunk):
            tokens = chunk.split()
        else:
            text = chunk.replace("’", "'")
            pattern = _PROTECTED_OR_RUN if self.version > 1 and _PROTECTED_MARK.search(text) else _RUN
            runs = iter(pattern.findall(text))
            shape = " ".join(self._shape_tokens[pattern.sub(self._get_placeholder, text)])
            tokens = _RUN.sub(lambda _: next(runs), shape).split()
        return [token for token in tokens if token and normalise(token)]

    def _get_placeholder(self, match: regex.Match[str]) -> str:
        run = match[0]
        if run == "s" or run in self._abbreviations:
            return run
        return "0" if run[0].isdigit() else "qq" if run[0].islower() else "Qq"

    def _split_shape(self, shape: str) -> list[str]:
        """Tokenise `shape` between two dummy words, without which the rules for quotes do not apply."""
        return self._moses_tokeniser.tokenize(f"A {_CONTROL.sub(' ', shape)} A", escape=False)[1:-1]

    @cached_property
    def _abbreviations(self) -> frozenset[str]:
        return frozenset(self._moses_tokeniser.NONBREAKING_PREFIXES + self._moses_tokeniser.NUMERIC_ONLY_PREFIXES)

    @cached_property
    def _moses_tokeniser(self) -> Any:
        from sacremoses import MosesTokenizer

        return MosesTokenizer(self.language)

    @cached_property
    def _moses_detokeniser(self) -> Any:
        from sacremoses import MosesDetokenizer

        return MosesDetokenizer(self.language)


def _normalise_keeping_joiners(token: str, language: str | None) -> str:
    parts = _JOINER.split(token)
    parts[::2] = [normalise(part, language) for part in parts[::2]]
    return "".join(parts).strip("\u200c\u200d")


def _split_chunks(line: str) -> list[str]:
    return _CHUNK.findall(line) if ". " in line and _INNER_FULL_STOP.search(line) else line.split()


class _ChunkCache(dict[str, list[str]]):
    """A bounded cache of `compute(chunk)`. As a `dict` subclass, it runs no Python code on a hit."""

    def __init__(self, compute: Callable[[str], list[str]]) -> None:
        self._compute = compute

    def __missing__(self, chunk: str) -> list[str]:
        if len(self) >= _MAX_CACHED_CHUNKS:
            self.clear()
        tokens = self[chunk] = self._compute(chunk)
        return tokens
