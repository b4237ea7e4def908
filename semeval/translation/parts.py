"""Translates a term part by part."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from semeval.explanation import TermPart, TranslationMethod
from semeval.translation.candidates import NO_CANDIDATE, Candidate, PivotVocabulary, normalise_weights
from semeval.translation.lexicon import Lexicon
from semeval.translation.oov import ResolvedToken
from semeval.translation.settings import TranslationSettings

type PartConfidences = list[tuple[TermPart, float]]
"""The parts of a term, each with the confidence of its translations."""

_BACKOFF_LEVELS = {
    TranslationMethod.DIRECT: 0,
    TranslationMethod.DICTIONARY: 1,
    TranslationMethod.DECODER: 2,
    TranslationMethod.LEMMA: 3,
    TranslationMethod.COMPOUND: 4,
    TranslationMethod.TRANSLIT: 5,
    TranslationMethod.TRANSGRAM: 6,
    TranslationMethod.SPELLING: 7,
}
"""A term reports the method of the highest level among its tokens."""
_CACHE_SIZE = 2**17


class PartTranslator:
    """Turns a term's resolved tokens into weighted parts, and composes the pivot's phrases from those."""

    def __init__(self, lexicon: Lexicon, pivot: PivotVocabulary, settings: TranslationSettings) -> None:
        self._lexicon, self._pivot, self._settings = lexicon, pivot, settings
        self._translate_token = lru_cache(_CACHE_SIZE)(
            lambda token: self._build_part(token, self._lexicon.look_up_token(token))
        )

    def combine_candidates(self, tokens: Sequence[ResolvedToken]) -> Candidate:
        """Return the method and the confidence of a term that consists of `tokens`."""
        if len(tokens) == 1:
            return tokens[0].candidate
        methods = [candidate.method for _, candidate in tokens if candidate.confidence]
        if not methods:
            return NO_CANDIDATE
        confidence = sum([candidate.confidence for _, candidate in tokens]) / len(tokens)
        return Candidate(
            max(methods, key=_BACKOFF_LEVELS.__getitem__), confidence * self._settings.multi_token_confidence
        )

    def list_parts(self, tokens: Sequence[ResolvedToken]) -> PartConfidences:
        """Return the parts of `tokens`, each weighted by its self-information, and the confidence of each."""
        parts = []
        for token, candidate in tokens:
            if candidate.tokens:
                parts += [(self._translate_token(known), candidate.confidence) for known in candidate.tokens]
            else:
                parts.append((self._build_part(token, candidate.translations), candidate.confidence))
        return parts

    def find_composed_terms(self, parts: Sequence[TermPart]) -> list[tuple[str, float]]:
        """Return the pivot's terms that consist of one translation of each of two `parts`, in either order.

        With three parts, the lightest is taken for a function word. A term's weight is the product of its parts'.
        """
        if len(parts) == 3:
            parts = sorted(parts, key=lambda part: part.weight)[1:] if _has_function_word(parts) else ()
        if len(parts) != 2:
            return []
        count, has_term = self._settings.composed_translation_count, self._pivot.has_term
        options = ([entry for entry in part.translations[:count] if entry[0].isalpha()] for part in parts)
        return [
            (phrase, (left_weight * right_weight) ** 0.5)
            for (left, left_weight), (right, right_weight) in product(*options)
            for phrase in (f"{left} {right}", f"{right} {left}")
            if has_term(phrase)
        ]

    def _build_part(self, text: str, translations: Sequence[tuple[str, float]]) -> TermPart:
        information = self._pivot.estimate_self_information(translations[0][0] if translations else "")
        return TermPart(text, information, tuple(normalise_weights(translations, 1)))


def _has_function_word(parts: Sequence[TermPart]) -> bool:
    """Whether the middle one of three `parts` is far more frequent than the others, as in `hockey sur glace`."""
    return 2 * parts[1].weight < min(parts[0].weight, parts[2].weight)
