"""Translates the terms of one language: tokenise, look up, resolve unknown tokens, decode, mix and annotate."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from semeval.explanation import TermTranslation, TranslationMethod
from semeval.languages.tokenisation import TermTokeniser, TokenisedTerm
from semeval.translation.analysis import TermAnalysis
from semeval.translation.annotation import TermAnnotator
from semeval.translation.candidates import NO_CANDIDATE, Candidate
from semeval.translation.decoding import TermDecoder
from semeval.translation.lookup import TermLookup
from semeval.translation.mixing import CandidateMixer
from semeval.translation.oov import OovResolver
from semeval.translation.parts import PartTranslator
from semeval.translation.settings import TranslationSettings
from semeval.translation.units import UnitFinder

_OOV_METHODS = frozenset([TranslationMethod.TRANSGRAM, TranslationMethod.SPELLING, TranslationMethod.NONE])


@dataclass(frozen=True)
class TermTranslator:
    """Translates terms of `language` into the pivot language. `semeval.assembly` builds its components."""

    language: str
    tokeniser: TermTokeniser
    term_lookup: TermLookup
    unit_finder: UnitFinder
    oov_resolver: OovResolver
    part_translator: PartTranslator
    decoder: TermDecoder | None
    transgram_vocabulary: Container[str]
    mixer: CandidateMixer
    annotator: TermAnnotator | None
    settings: TranslationSettings

    def translate_terms(self, terms: Sequence[str]) -> list[TermTranslation]:
        """Return a translation for each of `terms`. It does not depend on the other terms of the batch."""
        tokenised = map(self.tokeniser.tokenise_term, terms)
        analyses = [TermAnalysis(term, self.term_lookup.find_candidate(term)) for term in tokenised]
        self._resolve_tokens(analyses)
        if self.decoder:
            _decode_terms(self.decoder, analyses)
        return list(map(self._build_translation, analyses))

    def _resolve_tokens(self, analyses: list[TermAnalysis]) -> None:
        """Set `tokens` for the terms that were not found with confidence, and `qualifier_tokens` for all."""
        threshold = self.settings.oov.accept_confidence
        unresolved = [analysis for analysis in analyses if analysis.term_candidate.confidence < threshold]
        units = [self.unit_finder.find_units(analysis.term.tokens) for analysis in unresolved]
        qualified = [analysis for analysis in analyses if analysis.term.qualifier_tokens]
        qualifiers = [self.unit_finder.find_units(analysis.term.qualifier_tokens) for analysis in qualified]
        resolved = self.oov_resolver.resolve_tokens(unit for row in units + qualifiers for unit in row)
        for analysis, row in zip(unresolved, units, strict=True):
            analysis.tokens = [token for unit in row for token in resolved[unit]]
        for analysis, row in zip(qualified, qualifiers, strict=True):
            analysis.qualifier_tokens = [token for unit in row for token in resolved[unit]]

    def _build_translation(self, analysis: TermAnalysis) -> TermTranslation:
        term, best = analysis.term, analysis.term_candidate
        parts = self.part_translator.list_parts(analysis.tokens)
        combined = self.part_translator.combine_candidates(analysis.tokens) if parts else NO_CANDIDATE
        weighted = self.mixer.mix_candidates(analysis, parts, combined.confidence if parts else 1.0)
        translations = self.mixer.select_translations(weighted)
        methods = {best.method}
        if combined.confidence > best.confidence:
            best, methods = combined, {candidate.method for _, candidate in analysis.tokens}
        if not translations:
            best = self._find_transgram_candidate(term)
            methods = {best.method}
        oov_after = not methods.isdisjoint(_OOV_METHODS)
        oov_before = oov_after or TranslationMethod.TRANSLIT in methods
        result = TermTranslation(
            term.term,
            self.language,
            best.method,
            translations,
            best.confidence,
            oov_before,
            oov_after,
            tuple(term.tokens),
        )
        if not self.annotator:
            return result
        term_confidence = analysis.term_candidate.confidence
        is_found_whole = term_confidence > 0 and term_confidence >= combined.confidence
        return self.annotator.annotate_translation(result, analysis, [] if is_found_whole else parts)

    def _find_transgram_candidate(self, term: TokenisedTerm) -> Candidate:
        """A term without translations is still covered if one of its tokens has a trans-gram vector."""
        if any(token in self.transgram_vocabulary for token in term.tokens):
            return Candidate(TranslationMethod.TRANSGRAM, self.settings.oov.transgram_confidence)
        return NO_CANDIDATE


def _decode_terms(decoder: TermDecoder, analyses: list[TermAnalysis]) -> None:
    """Set `decoded`. A token goes to the decoder in its known form, or else with its candidate's translations."""
    analyses = [analysis for analysis in analyses if 0 < len(analysis.term.tokens) <= decoder.settings.max_token_count]
    tokens = (token for analysis in analyses for token in analysis.tokens)
    oov_translations = {token: candidate.translations for token, candidate in tokens if candidate.translations}
    results = decoder.decode_terms([analysis.get_decoder_tokens() for analysis in analyses], oov_translations)
    for analysis, result in zip(analyses, results, strict=True):
        if analysis.tokens or not result.has_unknown_token:
            analysis.decoded = result.translations
