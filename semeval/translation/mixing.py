"""Mixes a term's whole-term, part-by-part and decoder candidates into one distribution over the pivot's terms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter

from semeval.translation.analysis import TermAnalysis
from semeval.translation.candidates import PivotVocabulary, WeightedTranslations, normalise_weights, sum_weights
from semeval.translation.parts import PartConfidences, PartTranslator
from semeval.translation.settings import TranslationSettings

_CACHE_SIZE = 2**18


@dataclass(frozen=True)
class CandidateMixer:
    """A linear mixture of the candidates, times a prior that prefers the frequent terms of `pivot`."""

    part_translator: PartTranslator
    pivot: PivotVocabulary
    settings: TranslationSettings

    def mix_candidates(
        self, analysis: TermAnalysis, parts: PartConfidences, part_confidence: float
    ) -> WeightedTranslations:
        """Return the translations of all candidates, each candidate with its weight in the settings."""
        if not parts and not analysis.decoded:
            return analysis.term_candidate.translations
        settings = self.settings
        composed = (
            self.part_translator.find_composed_terms([part for part, _ in parts])
            if settings.composed_term_weight
            else []
        )
        composed_weight = settings.composed_term_weight * min(sum_weights(composed), 1)
        return [
            *analysis.term_candidate.translations,
            *normalise_weights(analysis.decoded, settings.decoder_weight * part_confidence),
            *_pool_parts(parts, settings.token_translation_weight * part_confidence),
            *normalise_weights(composed, composed_weight * part_confidence),
        ]

    def select_translations(self, weighted: WeightedTranslations) -> tuple[tuple[str, float], ...]:
        """Return the best distinct translations that have a vector, with weights that sum to 1."""
        get_prior, exponent = self._get_prior, self.settings.weight_exponent
        weights = dict(weighted)
        if len(weights) < len(weighted):
            weights = dict.fromkeys(weights, 0.0)
            for phrase, weight in weighted:
                weights[phrase] += weight
        ranked = [
            (phrase, (weight * prior) ** exponent)
            for phrase, weight in weights.items()
            if (prior := get_prior(phrase)) and weight
        ]
        ranked.sort(key=itemgetter(1), reverse=True)
        return tuple(normalise_weights(ranked[: self.settings.max_translation_count], 1))

    def mix_qualifier(
        self, translations: WeightedTranslations, qualifier_parts: PartConfidences, fraction: float
    ) -> tuple[tuple[str, float], ...]:
        """Return `translations`, with `fraction` of their weight moved to the translations of `qualifier_parts`."""
        qualifier = self.select_translations(_pool_parts(qualifier_parts, 1)) if translations else ()
        mixed = dict(normalise_weights(qualifier, fraction))
        mixed |= {phrase: mixed.get(phrase, 0) + weight * (1 - fraction) for phrase, weight in translations}
        return tuple(normalise_weights(sorted(mixed.items(), key=itemgetter(1), reverse=True), 1))

    @cached_property
    def _get_prior(self) -> Callable[[str], float]:
        """Frequent translations are preferred, and those with a vector for all their words."""
        pivot, exponent = self.pivot, self.settings.frequency_prior_exponent
        return lru_cache(_CACHE_SIZE)(
            lambda phrase: pivot.compute_coverage(phrase) / (1 + pivot.estimate_self_information(phrase)) ** exponent
        )


def _pool_parts(parts: PartConfidences, total: float) -> list[tuple[str, float]]:
    """Return the translations of all (part, confidence) pairs in one list, with weights that sum to `total`."""
    weights = [part.weight * confidence if part.translations else 0 for part, confidence in parts]
    factor = total / (sum(weights) or 1)
    return [
        (phrase, probability * weight * factor)
        for (part, _), weight in zip(parts, weights, strict=True)
        for phrase, probability in part.translations
    ]
