"""The names that people give the columns of a table, and the role that each name implies."""

import re
import unicodedata
from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from smt.io.language_names import find_language


class Role(Enum):
    """What a column holds, according to its name."""

    TERM = auto()
    FIRST_TERM = auto()
    SECOND_TERM = auto()
    SCORE = auto()
    ID = auto()
    NOTE = auto()


TERM_ROLES = (Role.TERM, Role.FIRST_TERM, Role.SECOND_TERM)


class ColumnName(NamedTuple):
    """The meaning of a header cell. `role` is None for an unknown name."""

    role: Role | None = None
    language: str | None = None
    is_ordinary_word: bool = True
    """Whether the cell could just as well be a term: true of ``left`` and ``French``, false of ``word1`` and ``fr``."""


def _compile_words(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


_MAX_NAME_LENGTH = 100
_TERM = _compile_words(
    "words? terms? lemma items? concept text entry headword phrase expression names? lang(uage)? col(umn)? wort "
    r"wörter \w*begriffe? benennung (quell|ziel|stich)wort spalte sprache mots? termes? palabras? términos? "
    "parol[ae] termin[eio] palavra termo woord ord "
    "słowo kelime слово термин واژه کلمه لغت اصطلاح كلمة 单词 词语 単語"
)
TRANSLATION = _compile_words(
    "translations? equivalent übersetzung traduction traducción traduzione tradução vertaling перевод معادل ترجمه "
    "entsprechung"
)
_FIRST = _compile_words("first left source src cue stimulus foreign quelle (ausgangs|quell)sprache")
_SECOND = _compile_words(f"second right target tgt trg response associate ziel(sprache)? {TRANSLATION.pattern}")
_SCORE = _compile_words(
    r"scores? gold\w* sim similarity simlex relatedness rating mean average avg value human prediction predicted "
    "judge?ments? probability prob weight ähnlichkeit bewertung urteil punkte wert mittelwert similarité moyenne "
    "similitud puntuación similarità punteggio оценка امتیاز شباهت نمره"
)
_DISPERSION = _compile_words(r"sd std\w* deviation var variance confidence")
_ID = re.compile(r"(?:\w+ )?(?:id|no|nr|index|row|rank)|n|num|number|nummer|ردیف|شماره")
_NOTE = re.compile(
    r"(?:pos|part of speech|wortart|gender|genus|notes?|comments?|remarks?|kommentar|category|domain|type|relation"
    r"|definition|gloss|example|context|count|freq|frequency)(?: [12])?"
)
_COMPOUND_HEADS = ("language", "text", "name")  # `source language` is a term as often as a column
_POSITIONS = {"1": Role.FIRST_TERM, "a": Role.FIRST_TERM, "2": Role.SECOND_TERM, "b": Role.SECOND_TERM}


def split_name(cell: str) -> list[str]:
    """Return the lower-case words and numbers of `cell`: ``Word_1`` gives ``word`` and ``1``."""
    return re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", cell[:_MAX_NAME_LENGTH]).lower())


def parse_column_name(cell: str, languages: Collection[str] = ()) -> ColumnName:
    """Return what `cell` means if it is a column's name, in a table whose terms are expected in `languages`."""
    words = split_name(cell)
    name = " ".join(words)
    if any(map(_DISPERSION.fullmatch, words)) or _NOTE.fullmatch(name):
        return ColumnName(Role.NOTE)
    if _ID.fullmatch(name) and words[-1] not in languages:
        return ColumnName(Role.ID)
    if any(map(_SCORE.fullmatch, words)):
        return ColumnName(Role.SCORE)
    return _parse_term_name(["word", words[1]] if name in ("w 1", "w 2") else words, languages)


def _parse_term_name(words: list[str], languages: Collection[str]) -> ColumnName:
    """Parse any combination of a word for "term", a position and a language, such as ``German word 1``."""
    role, other_words = Role.TERM, []
    for index, word in enumerate(words):
        if index and word in _POSITIONS:
            role = _POSITIONS[word]
        elif _FIRST.fullmatch(word) or _SECOND.fullmatch(word):
            role = Role.FIRST_TERM if _FIRST.fullmatch(word) else Role.SECOND_TERM
        elif not _TERM.fullmatch(word):
            other_words.append(word)
    is_ordinary = len(words) < 2 or words[-1] in _COMPOUND_HEADS
    if not other_words:
        return ColumnName(role, None, is_ordinary) if words else ColumnName()
    has_region = len(other_words) == 2 and len(other_words[1]) == 2  # de-AT, English (UK)
    name = other_words[0] if has_region else " ".join(other_words)
    if language := find_language(name, languages):
        return ColumnName(
            role, language, (is_ordinary or words == other_words) and not (len(name) <= 3 and name.isascii())
        )
    return ColumnName()
