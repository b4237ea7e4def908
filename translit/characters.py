"""The normalised character strings that the models are trained on and applied to."""

import re
import unicodedata
from collections.abc import Iterable
from functools import partial

from smt.corpus.normalise import normalise_and_lowercase
from translit.constants import MAX_WORD_LENGTH, Languages, Pair

_HANGUL_SYLLABLES = re.compile("[가-힣]+")
_decompose = partial(unicodedata.normalize, "NFD")


def decompose_hangul(text: str) -> str:
    """Return `text` with each Hangul syllable replaced by its jamo, which correspond to single sounds."""
    return _HANGUL_SYLLABLES.sub(lambda match: _decompose(match[0]), text)


def normalise_pairs(pairs: Iterable[Pair], languages: Languages = (None, None)) -> list[Pair]:
    """Return the distinct `pairs` in normalised lower case, without those that have an empty or overlong side."""
    source_language, target_language = languages
    normalised = dict.fromkeys(
        (decompose_hangul(normalise_and_lowercase(f, source_language)), normalise_and_lowercase(e, target_language))
        for f, e in pairs
    )
    return [(f, e) for f, e in normalised if 0 < len(f) <= MAX_WORD_LENGTH and 0 < len(e) <= MAX_WORD_LENGTH]


class Alphabet:
    """The characters that a model has seen on one side, and the language whose normaliser applies to that side."""

    def __init__(self, characters: Iterable[str], language: str | None = None) -> None:
        self.characters = frozenset(characters)
        self.language = language

    def normalise_word(self, word: str) -> str:
        """Return `word` in normalised lower case.

        An unseen Hangul syllable is decomposed and any other unseen character loses its accents, if the alphabet has
        the result. Otherwise the character is kept.
        """
        word = normalise_and_lowercase(word, self.language)
        return word if self.characters.issuperset(word) else "".join(map(self._replace_unseen, word))

    def covers_word(self, word: str) -> bool:
        """Return whether `word` has 1 to `MAX_WORD_LENGTH` letters, all in the alphabet, and no digit."""
        letters = "".join(filter(str.isalnum, self.normalise_word(word)))
        return len(letters) <= MAX_WORD_LENGTH and letters.isalpha() and self.characters.issuperset(letters)

    def make_query(self, word: str) -> str:
        """Return the normalised `word` without unseen spaces and punctuation, or "" if it cannot match anything."""
        query = self.normalise_word(word)
        if len(query) > MAX_WORD_LENGTH:
            return ""
        if self.characters.issuperset(query):
            return query
        if any(map(str.isalnum, set(query) - self.characters)):
            return ""
        return "".join(filter(self.characters.__contains__, query))

    def _replace_unseen(self, character: str) -> str:
        if character in self.characters:
            return character
        decomposition = _decompose(character)
        replacement = decomposition if _HANGUL_SYLLABLES.match(character) else decomposition[0]
        return replacement if self.characters.issuperset(replacement) else character
