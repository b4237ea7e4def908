"""What counts as a term, once a dictionary's markup is gone."""

import unicodedata
from collections.abc import Iterable

import regex

from .languages import LANGUAGES
from .tables import Pair

MAX_WORD_COUNT = 5
_ANNOTATION = regex.compile(
    r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|<[^<>]*>|[®™\u200e\u200f\u202a-\u202e\u2066-\u2069\u00ad]"
)
TERM_PATTERNS = {
    script: regex.compile(rf"(?=.*\p{{L}}){pattern}", regex.V1)
    for script, pattern in {
        "Latin": r"[\p{Latin}\d][\p{Latin}\d '.-]*",
        "Arabic": r"[[\p{Arabic}&&\p{L}]\p{Mn}\d \u200c\u0640-]+",
        "Cyrillic": r"\p{Cyrillic}[\p{Cyrillic}\d '-]*",
        "Devanagari": r"[[\p{Devanagari}&&\p{L}]][\p{Devanagari} \u200c\u200d-]*",
        "Greek": r"\p{Greek}[\p{Greek} -]*",
        "Han": r"(?=.*\p{Han})[\p{Han}A-Z·]{1,8}",
        "Hangul": r"[가-힣][가-힣 ]*",
        "Hebrew": r"[א-ת][א-ת '\"׳״־-]*",
        "Japanese": r"[\p{Han}\p{Hiragana}\p{Katakana}ー・]{1,14}",
        "Thai": r"\p{Thai}[\p{Thai} ]{,24}",
    }.items()
}


def strip_annotations(text: str) -> str:
    """Remove whatever stands in brackets, nested or not: genders, domains and explanations."""
    if not text.isalpha() or not unicodedata.is_normalized("NFC", text):
        match_count = 1
        while match_count:
            text, match_count = _ANNOTATION.subn("", text)
        text = " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())
    return text


def is_term(text: str, language: str) -> bool:
    """Return whether `text` is a few words in the script of `language`, without markup or placeholders."""
    pattern = TERM_PATTERNS["Latin" if language == "en" else LANGUAGES[language].script]
    return text.count(" ") < MAX_WORD_COUNT and ".." not in text and bool(pattern.fullmatch(text))


def clean_pairs(pairs: Iterable[Pair], language: str) -> list[Pair]:
    """Return the distinct pairs of clean terms, sorted by the foreign term. Its translations keep their order."""
    stripped = dict.fromkeys((strip_annotations(term), strip_annotations(english)) for term, english in pairs)
    valid = (pair for pair in stripped if is_term(pair[0], language) and is_term(pair[1], "en"))
    return sorted(valid, key=lambda pair: pair[0])
