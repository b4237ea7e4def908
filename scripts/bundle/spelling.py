"""From a dictionary's spelling of a term, with its stress marks and vowel points, to the usual one."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import product

import wordfreq

from .languages import LANGUAGES

_STRESS_MARKS = dict.fromkeys(map(ord, "\u0300\u0301"))
_ARABIC_MARKS = dict.fromkeys([0x640, 0x670, *range(0x64B, 0x653)]) | {0x671: "ا"}
_HEBREW_POINTS = re.compile("[\u0591-\u05bd\u05bf-\u05c7]")
_HEBREW_LETTER = re.compile("(.)([\u0591-\u05bd\u05bf-\u05c7]*)")
_HIRIQ, _TSERE, _HOLAM, _QUBUTS, _DAGESH = "\u05b4", "\u05b5", "\u05b9", "\u05bb", "\u05bc"


def get_respeller(language: str) -> Callable[[str], str]:
    """Return the function from a dictionary's spelling of a term in `language` to the usual one."""
    if language == "he":
        return lambda term: " ".join(map(spell_unpointed_hebrew, term.split()))
    by_script = {"Cyrillic": _STRESS_MARKS, "Arabic": _ARABIC_MARKS}
    table = str.maketrans("şţŞŢ", "șțȘȚ") if language == "ro" else by_script.get(LANGUAGES[language].script, {})
    return lambda term: term.translate(table)


def spell_unpointed_hebrew(word: str) -> str:
    """Unpointed Hebrew writes some vowels as letters. Return the most frequent of the spellings that `word` allows."""
    if not _HEBREW_POINTS.search(word):
        return word
    letters = _HEBREW_LETTER.findall(unicodedata.normalize("NFD", word))
    options: list[list[str]] = []
    for (letter, points), (following, _) in zip(letters, [*letters[1:], ("", "")], strict=True):
        doubled = letter in "וי" and options and points not in ("", _HOLAM, _DAGESH)
        consonants = [letter * 2, letter] if doubled else [letter]
        if _QUBUTS in points or (_HOLAM in points and letter != "ו"):
            vowels = ["ו", ""]
        else:
            vowels = ["", "י"] if (_HIRIQ in points or _TSERE in points) and following != "י" else [""]
        options.append([consonant + vowel for consonant in consonants for vowel in vowels])
    frequencies = _load_hebrew_frequencies()
    return max(map("".join, product(*options)), key=lambda spelling: frequencies.get(spelling, 0))


@cache
def _load_hebrew_frequencies() -> dict[str, float]:
    return wordfreq.get_frequency_dict("he", "large")
