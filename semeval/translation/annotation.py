"""Completes a term's translation with its parts, its qualifier, and the text that remains untranslated."""

from dataclasses import dataclass

from semeval.explanation import TermPart, TermTranslation
from semeval.translation import untranslated
from semeval.translation.analysis import TermAnalysis
from semeval.translation.candidates import PivotVocabulary
from semeval.translation.mixing import CandidateMixer
from semeval.translation.parts import PartConfidences, PartTranslator
from semeval.translation.settings import LiteralSettings


@dataclass(frozen=True)
class TermAnnotator:
    """Sets the fields of a `TermTranslation` that the spelling scorer and list matching read."""

    part_translator: PartTranslator
    mixer: CandidateMixer
    pivot: PivotVocabulary
    settings: LiteralSettings

    def annotate_translation(
        self, result: TermTranslation, analysis: TermAnalysis, parts: PartConfidences
    ) -> TermTranslation:
        """Return `result` with its parts, its untranslated text, and the translations of its qualifier.

        `parts` is empty if the term was translated as a whole.
        """
        term, translations, confidence = analysis.term, result.translations, result.confidence
        missing = self._find_untranslated_words(result, analysis, parts)
        if term.codes or term.qualifier_tokens:
            literals = untranslated.find_untranslated_literals(term, not parts, self.settings)
            missing = literals.extend(missing)
            confidence *= 1 - self.settings.confidence_penalty * literals.weight
        elif not (parts or missing.texts):
            return result
        if qualifier_parts := self.part_translator.list_parts(analysis.qualifier_tokens):
            fraction = self.settings.qualifier_fraction
            translations = self.mixer.mix_qualifier(translations, qualifier_parts, fraction)
            head_parts = _scale_parts(parts, 1 - fraction) or [TermPart(term.text, 1 - fraction, result.translations)]
            all_parts = [*head_parts, *_scale_parts(qualifier_parts, fraction)]
        else:
            all_parts = _scale_parts(parts, 1) if len(parts) > 1 else []
        return result._replace(
            translations=translations,
            confidence=confidence,
            untranslated=missing.texts,
            untranslated_weight=missing.weight,
            parts=tuple(all_parts),
        )

    def _find_untranslated_words(
        self, result: TermTranslation, analysis: TermAnalysis, parts: PartConfidences
    ) -> untranslated.Untranslated:
        if parts:
            return untranslated.find_unknown_parts(parts, self.settings)
        if whole_translations := analysis.term_candidate.translations:
            best_translation, _ = (result.translations or whole_translations)[0]
            return untranslated.find_words_without_vector(best_translation, self.pivot)
        return untranslated.NOTHING_UNTRANSLATED


def _scale_parts(parts: PartConfidences, total: float) -> list[TermPart]:
    """Return the parts with weights that sum to `total`."""
    factor = total / (sum([part.weight for part, _ in parts]) or 1)
    return [TermPart(part.text, part.weight * factor, part.translations) for part, _ in parts]
