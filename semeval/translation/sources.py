"""The candidate sources for single tokens."""

import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

import translit
from semeval.explanation import TranslationMethod
from semeval.translation.candidates import NO_CANDIDATE, Candidate, PivotVocabulary, compute_confidence, sum_weights
from semeval.translation.compounds import split_compound
from semeval.translation.dictionary import Dictionary
from semeval.translation.lexicon import Lexicon
from semeval.translation.settings import CompoundSettings, OovSettings, StemSettings
from smt.executor import Executor


@dataclass(frozen=True)
class DictionarySource:
    """A token that the lexicon has."""

    lexicon: Lexicon
    method: TranslationMethod
    half_confidence_weight: float

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        weights = map(self.lexicon.get_weight, terms)
        return [
            Candidate(self.method, compute_confidence(weight, self.half_confidence_weight), (term,))
            for term, weight in zip(terms, weights, strict=True)
        ]


@dataclass(frozen=True)
class IdentitySource:
    """A token that the pivot language has in the same spelling."""

    pivot: PivotVocabulary
    confidence: float

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        return [
            Candidate(TranslationMethod.SPELLING, self.confidence, translations=((term, 1.0),))
            if self.pivot.has_term(term)
            else NO_CANDIDATE
            for term in terms
        ]


@dataclass(frozen=True)
class LemmaSource:
    """An inflected token whose lemma is known."""

    lexicon: Lexicon
    lemmatise: Callable[[str], str]
    settings: OovSettings

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        return [self._find_candidate(self.lemmatise(term)) for term in terms]

    def _find_candidate(self, lemma: str) -> Candidate:
        confidence = compute_confidence(self.lexicon.get_weight(lemma), self.settings.half_confidence_weight)
        return Candidate(TranslationMethod.LEMMA, self.settings.lemma_confidence * confidence, (lemma,))


@dataclass(frozen=True)
class StemSource:
    """An inflected or derived token that differs from a dictionary word only in its ending."""

    dictionary: Dictionary
    settings: StemSettings
    half_confidence_weight: float

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        return [self._find_candidate(term) if term.isalpha() or not term.isascii() else NO_CANDIDATE for term in terms]

    def _find_candidate(self, term: str) -> Candidate:
        settings, key = self.settings, self.dictionary.profile.make_lookup_key(term)
        min_length = max(settings.min_length, math.ceil(settings.min_fraction * len(key)))
        if len(key) < min_length or not self.dictionary.find_keys_with_prefix(key[:min_length], 1):
            return NO_CANDIDATE
        for length in range(len(key), min_length - 1, -1):
            words = self.dictionary.find_keys_with_prefix(key[:length], settings.search_limit)
            words = [word for word in words if len(word) - length <= settings.max_ending_length and word != key]
            if words:
                candidates = (self._score_word(word, len(key) + len(word) - 2 * length) for word in words)
                return max(candidates, key=lambda candidate: candidate.confidence)
        return NO_CANDIDATE

    def _score_word(self, word: str, ending_length: int) -> Candidate:
        weight = self.dictionary.total_weights.item(self.dictionary.lookup_keys.index[word])
        factor = self.settings.max_confidence - self.settings.character_penalty * ending_length
        return Candidate(
            TranslationMethod.LEMMA, factor * compute_confidence(weight, self.half_confidence_weight), (word,)
        )


@dataclass(frozen=True)
class CompoundSource:
    """A token that consists of known ones."""

    lexicon: Lexicon
    settings: CompoundSettings
    splits_codes: bool
    """Whether a token with digits is split too."""

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        return list(map(self._find_candidate, terms))

    def _find_candidate(self, term: str) -> Candidate:
        if not self.splits_codes and not term.isalpha() and any(map(str.isdigit, term)):
            return NO_CANDIDATE
        if not (split := split_compound(term, self.lexicon.select_weight_function(term), self.settings)):
            return NO_CANDIDATE
        odds_against = math.exp(min(split.cost - self.settings.cost_midpoint, 50))
        return Candidate(TranslationMethod.COMPOUND, self.settings.max_confidence / (1 + odds_against), split.parts)


@dataclass(frozen=True)
class TransliterationSource:
    """A token that is a transliteration or a cognate of a word in the pivot's `lexicon`."""

    transliterator: translit.SearchModel
    lexicon: translit.Lexicon
    settings: OovSettings
    executor: Executor

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        settings = self.settings
        count, search_settings = settings.max_transliteration_count, settings.transliteration_search
        results = self.transliterator.search(
            terms, self.lexicon, count, settings.min_confidence, self.executor, search_settings
        )
        candidates = []
        for term, words in zip(terms, results, strict=True):
            min_length = settings.min_transliteration_length_ratio * len(term)
            complete = [(word, probability) for word, probability in words if len(word) >= min_length]
            candidates.append(Candidate(TranslationMethod.TRANSLIT, sum_weights(complete), translations=complete))
        return candidates


@dataclass(frozen=True)
class TransgramSource:
    """A token without a translation that has a trans-gram vector."""

    vocabulary: Container[str]
    confidence: float

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        candidate = Candidate(TranslationMethod.TRANSGRAM, self.confidence)
        return [candidate if term in self.vocabulary else NO_CANDIDATE for term in terms]
