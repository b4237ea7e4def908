"""Looks normalised text up: in a language's dictionary and phrase table, or in the pivot's own vocabulary."""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

from semeval.languages.keys import capitalise_key
from semeval.translation.candidates import PivotVocabulary, WeightedTranslations, sum_weights
from semeval.translation.decoding import TermDecoder
from semeval.translation.dictionary import Dictionary

_CACHE_SIZE = 2**17


class Lexicon(Protocol):
    """The translations of one language's normalised text into the pivot language."""

    def look_up_term(self, text: str, is_capitalised: bool = False) -> WeightedTranslations:
        """Return the translations of a whole term, best first."""

    def look_up_token(self, token: str) -> WeightedTranslations:
        """Return the translations of a word of a term, best first."""

    def get_weight(self, token: str) -> float:
        """Return the summed weight of `look_up_token(token)`."""

    def select_weight_function(self, word: str) -> Callable[[str], float]:
        """Return the fastest equivalent of `get_weight` for the substrings of `word`."""

    def has_phrase(self, text: str) -> bool:
        """Whether there is an entry that is written as the several words of `text`."""


class BilingualLexicon:
    """Tokens that `dictionary` lacks are looked up in the phrase table of `decoder`."""

    def __init__(self, dictionary: Dictionary | None, decoder: TermDecoder | None) -> None:
        self._dictionary, self._decoder = dictionary, decoder
        self._look_up_cached = lru_cache(_CACHE_SIZE)(self._look_up_token)

    def look_up_term(self, text: str, is_capitalised: bool = False) -> WeightedTranslations:
        dictionary = self._dictionary
        return dictionary.get_translations(dictionary.find_row(text, is_capitalised)) if dictionary else []

    def look_up_token(self, token: str) -> WeightedTranslations:
        return self._look_up_cached(token)

    def get_weight(self, token: str) -> float:
        if self._dictionary and (row := self._dictionary.find_row(token)) >= 0:
            return self._dictionary.total_weights.item(row)
        return sum_weights(self._look_up_cached(token)) if self._decoder else 0.0

    def select_weight_function(self, word: str) -> Callable[[str], float]:
        dictionary = self._dictionary
        if (
            self._decoder
            or not dictionary
            or dictionary.profile.fold_variants(dictionary.profile.make_lookup_key(word)) != word
        ):
            return self.get_weight
        find_row, get_total = dictionary.lookup_keys.index.get, dictionary.total_weights.item
        return lambda part: 0.0 if (row := find_row(part)) is None else get_total(row)

    def has_phrase(self, text: str) -> bool:
        dictionary = self._dictionary
        if not dictionary or (row := dictionary.find_row(text)) < 0:
            return False
        return dictionary.profile.has_spaces_inside_words or not dictionary.surface_forms[row].isalpha()

    def _look_up_token(self, token: str) -> WeightedTranslations:
        return self.look_up_term(token) or (self._decoder.look_up(token) if self._decoder else [])


class PivotLexicon:
    """A term of the pivot language is its own translation."""

    def __init__(self, pivot: PivotVocabulary) -> None:
        self._pivot = pivot

    def look_up_term(self, text: str, is_capitalised: bool = False) -> WeightedTranslations:
        key = capitalise_key(text) if is_capitalised else text
        return [(key, 1.0)] if self._pivot.has_term(key) else []

    def look_up_token(self, token: str) -> WeightedTranslations:
        return self.look_up_term(token)

    def get_weight(self, token: str) -> float:
        return float(self._pivot.has_term(token))

    def select_weight_function(self, word: str) -> Callable[[str], float]:
        return self.get_weight

    def has_phrase(self, text: str) -> bool:
        return self._pivot.has_term(text) and not self._pivot.has_term(text.replace(" ", ""))


def compute_known_fraction(text: str, lexicon: Lexicon) -> float:
    """Return 1 if `lexicon` has the normalised `text`, and otherwise the fraction of its words that it has."""
    if lexicon.get_weight(text):
        return 1.0
    words = text.split()
    return sum(bool(lexicon.get_weight(word)) for word in words) / max(len(words), 1)
