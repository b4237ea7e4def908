"""Looks a whole term up, before it is translated part by part."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from semeval.explanation import TranslationMethod
from semeval.languages.tokenisation import TokenisedTerm
from semeval.translation.candidates import Candidate, PivotVocabulary, compute_confidence, sum_weights
from semeval.translation.lexicon import Lexicon
from semeval.translation.settings import TranslationSettings


class TermLookup(Protocol):
    """Finds the translations of a term as a whole."""

    def find_candidate(self, term: TokenisedTerm) -> Candidate:
        """Return the translations of `term`; with confidence 0 if it has none."""


@dataclass(frozen=True)
class DictionaryLookup:
    """Finds a term as it is, in the same spelling in `pivot`, or with its tokens lemmatised."""

    lexicon: Lexicon
    pivot: PivotVocabulary | None
    lemmatise: Callable[[str], str] | None
    settings: TranslationSettings

    def find_candidate(self, term: TokenisedTerm) -> Candidate:
        translations = self.lexicon.look_up_term(term.text, term.is_capitalised)
        method = TranslationMethod.DICTIONARY if translations else TranslationMethod.SPELLING
        if self.pivot and self.pivot.has_term(term.text):
            if not translations and self.lemmatise and self.settings.oov.always_lemmatise:
                translations = self.lexicon.look_up_term(self.lemmatise(term.text))
                method = TranslationMethod.LEMMA if translations else method
            translations = [*translations, (term.text, self.settings.identical_spelling_weight)]
        if not translations and len(term.tokens) > 1 and self.lemmatise:
            lemmas = " ".join(map(self.lemmatise, term.tokens))
            method, translations = TranslationMethod.LEMMA, self.lexicon.look_up_term(lemmas)
        confidence = compute_confidence(sum_weights(translations), self.settings.oov.half_confidence_weight)
        return Candidate(method, confidence, (), translations)


@dataclass(frozen=True)
class PivotLookup:
    """A term that the pivot's `lexicon` has needs no translation. Any other is left to `fallback`."""

    lexicon: Lexicon
    fallback: TermLookup

    def find_candidate(self, term: TokenisedTerm) -> Candidate:
        if translations := self.lexicon.look_up_term(term.text, term.is_capitalised):
            return Candidate(TranslationMethod.DIRECT, 1.0, (), translations)
        return self.fallback.find_candidate(term)
