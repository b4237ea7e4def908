"""The results that explain a score: each term's translation, and each feature's contribution."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class TranslationMethod(StrEnum):
    """How a term was translated into the pivot language. Output files call it the route."""

    DIRECT = "direct"
    DICTIONARY = "dictionary"
    DECODER = "decoder"
    LEMMA = "lemma"
    COMPOUND = "compound"
    TRANSLIT = "translit"
    TRANSGRAM = "transgram"
    SPELLING = "spelling"
    NONE = "none"

    @property
    def description(self) -> str:
        """The method in a few words, as explanations show it."""
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    TranslationMethod.DIRECT: "looked up without translation",
    TranslationMethod.DICTIONARY: "found in the dictionaries, whole or word by word",
    TranslationMethod.LEMMA: "found by its lemma or its stem",
    TranslationMethod.DECODER: "translated by the decoder",
    TranslationMethod.COMPOUND: "split into known words, and translated",
    TranslationMethod.TRANSLIT: "transliterated",
    TranslationMethod.TRANSGRAM: "not translated; given its own language's trans-gram vector",
    TranslationMethod.SPELLING: "taken for known words of the same or a similar spelling",
    TranslationMethod.NONE: "not covered; its pairs have no score",
}


class TermPart(NamedTuple):
    """A word, a compound's part or a phrase inside a term that is translated part by part."""

    text: str
    """Normalised."""
    weight: float
    """Its fraction of the term. Rare words weigh more."""
    translations: tuple[tuple[str, float], ...] = ()
    """Best first, with weights that sum to 1; none if the part is unknown."""


class TermTranslation(NamedTuple):
    """One term, translated into the pivot language."""

    term: str
    language: str
    route: TranslationMethod
    translations: tuple[tuple[str, float], ...] = ()
    """Terms of the pivot language, best first, with weights that sum to 1."""
    confidence: float = 0.0
    """From 0 to 1: the reliability of the method and of its evidence. It is no calibrated probability."""
    oov_before: bool = False
    """Whether the term had an untranslatable token before transliteration."""
    oov_after: bool = False
    """Whether it still had one after transliteration."""
    tokens: tuple[str, ...] = ()
    """The term's normalised tokens."""
    untranslated: tuple[str, ...] = ()
    """The parts that are compared by their spelling: unknown words, codes, numbers, symbols and qualifiers."""
    untranslated_weight: float = 0.0
    """The fraction of the term that `translations` does not account for."""
    parts: tuple[TermPart, ...] = ()
    """In the term's order; none if it was found as a whole."""


class Comparison(NamedTuple):
    """A pair's similarity, and what it rests on."""

    score: float
    """From 0 (unrelated) to 4 (synonyms); NaN if the pair is not covered."""
    first: TermTranslation
    second: TermTranslation
    feature_names: tuple[str, ...] = ()
    feature_points: Sequence[float] = ()

    @property
    def contributions(self) -> tuple[tuple[str, float], ...]:
        """Each feature's name and the points that it adds. They sum to the score; an uncovered pair has none."""
        return tuple(zip(self.feature_names, self.feature_points, strict=True)) if self.covered else ()

    @property
    def covered(self) -> bool:
        """Whether the pair has a score."""
        return self.score == self.score

    @property
    def confidence(self) -> float:
        """The product of the two terms' confidences."""
        return self.first.confidence * self.second.confidence
