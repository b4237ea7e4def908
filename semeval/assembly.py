"""Builds the components that a recipe's steps call for, once for each language."""

from dataclasses import replace

from semeval.comparison import TermPipeline
from semeval.encoding.encoder import build_encoder
from semeval.encoding.pivot import PivotModel
from semeval.encoding.subwords import SubwordSource
from semeval.explanation import TranslationMethod
from semeval.languages.morphology import Lemmatiser
from semeval.languages.profiles import LanguageProfile
from semeval.languages.tokenisation import TermTokeniser
from semeval.recipes import Recipe
from semeval.steps import Step
from semeval.translation import sources
from semeval.translation.annotation import TermAnnotator
from semeval.translation.candidates import CandidateSource
from semeval.translation.compounds import split_remainder
from semeval.translation.decoding import TermDecoder
from semeval.translation.lexicon import BilingualLexicon, Lexicon, PivotLexicon
from semeval.translation.lookup import DictionaryLookup, PivotLookup, TermLookup
from semeval.translation.mixing import CandidateMixer
from semeval.translation.model import LanguageComponents
from semeval.translation.oov import BackoffStep, OovResolver
from semeval.translation.parts import PartTranslator
from semeval.translation.translator import TermTranslator
from semeval.translation.units import UnitFinder
from smt.executor import Executor


def build_term_pipeline(
    recipe: Recipe, language: LanguageComponents, pivot: PivotModel, is_pivot_language: bool, executor: Executor
) -> TermPipeline:
    """Return the translator and the encoder of `language`."""
    translator = _build_translator(recipe, language, pivot, is_pivot_language, executor)
    return TermPipeline(translator, build_encoder(pivot, language.transgram, recipe.encoder, recipe.steps), executor)


def _build_translator(
    recipe: Recipe, language: LanguageComponents, pivot: PivotModel, is_pivot_language: bool, executor: Executor
) -> TermTranslator:
    settings, profile = recipe.translation, language.profile
    decoder = TermDecoder(language.translator, settings.decoder, executor) if language.translator else None
    if decoder and Step.DICTIONARY not in recipe.steps:
        settings = replace(settings, token_translation_weight=0, composed_term_weight=0)
    lexicon = PivotLexicon(pivot) if is_pivot_language else BilingualLexicon(language.dictionary, decoder)
    lemmatiser = Lemmatiser(profile, lexicon.get_weight)
    term_lookup: TermLookup = DictionaryLookup(
        lexicon,
        pivot if Step.SPELLING in recipe.steps else None,
        lemmatiser.lemmatise_word if Step.LEMMAS in recipe.steps else None,
        settings,
    )
    backoff_steps = _list_backoff_steps(recipe, language, lexicon, lemmatiser, pivot, executor)
    part_translator = PartTranslator(lexicon, pivot, settings)
    mixer = CandidateMixer(part_translator, pivot, settings)
    return TermTranslator(
        profile.code,
        TermTokeniser(profile, lemmatiser.is_word, keep_literals=settings.literals is not None),
        PivotLookup(lexicon, term_lookup) if is_pivot_language else term_lookup,
        UnitFinder(profile, lexicon, settings),
        _build_oov_resolver(recipe, profile, lexicon, backoff_steps),
        part_translator,
        decoder,
        language.transgram.vocabulary if language.transgram else (),
        mixer,
        TermAnnotator(part_translator, mixer, pivot, settings.literals) if settings.literals else None,
        settings,
    )


def _list_backoff_steps(
    recipe: Recipe,
    language: LanguageComponents,
    lexicon: Lexicon,
    lemmatiser: Lemmatiser,
    pivot: PivotModel,
    executor: Executor,
) -> list[BackoffStep]:
    """List the candidate sources, from the cheapest and most reliable to the slowest and least reliable."""
    oov, literals = recipe.translation.oov, recipe.translation.literals
    method = TranslationMethod.DECODER if language.translator else TranslationMethod.DICTIONARY
    if isinstance(lexicon, PivotLexicon):
        method = TranslationMethod.DIRECT
    half_confidence_weight = oov.half_confidence_weight if Step.DICTIONARY in recipe.steps else 0
    max_lemmatised_confidence = oov.lemma_confidence if oov.always_lemmatise else oov.accept_confidence
    optional_sources: list[tuple[Step, CandidateSource, float]] = [
        (Step.SPELLING, sources.IdentitySource(pivot, oov.spelling_confidence), oov.accept_confidence),
        (Step.LEMMAS, sources.LemmaSource(lexicon, lemmatiser.lemmatise_word, oov), max_lemmatised_confidence),
        (Step.COMPOUNDS, sources.CompoundSource(lexicon, oov.compounds, not literals), oov.accept_confidence),
    ]
    if isinstance(lexicon, PivotLexicon) and recipe.subwords:
        optional_sources.insert(
            2, (Step.LEMMAS, SubwordSource(pivot.table, recipe.subwords), recipe.subwords.misspelling_confidence)
        )
    if language.dictionary and oov.stems and not language.profile.needs_segmentation:
        stems = sources.StemSource(language.dictionary, oov.stems, oov.half_confidence_weight)
        optional_sources.append((Step.LEMMAS, stems, oov.stems.max_confidence))
    if language.transliterator and (words := pivot.transliteration_lexicon):
        transliterations = sources.TransliterationSource(language.transliterator, words, oov, executor)
        optional_sources.append((Step.TRANSLIT, transliterations, oov.max_transliterated_confidence))
    if language.transgram:
        vectors = sources.TransgramSource(language.transgram.vocabulary, oov.transgram_confidence)
        optional_sources.append((Step.TRANSGRAM, vectors, oov.min_confidence))
    return [
        BackoffStep(sources.DictionarySource(lexicon, method, half_confidence_weight), oov.accept_confidence),
        *(
            BackoffStep(source, max_confidence)
            for step, source, max_confidence in optional_sources
            if step in recipe.steps
        ),
    ]


def _build_oov_resolver(
    recipe: Recipe, profile: LanguageProfile, lexicon: Lexicon, steps: list[BackoffStep]
) -> OovResolver:
    """In a language with compounds, a token that all `steps` fail on is split into a known part and a remainder."""
    oov, literals = recipe.translation.oov, recipe.translation.literals
    if not (literals and profile.has_compounds and Step.COMPOUNDS in recipe.steps):
        return OovResolver(steps, oov.min_confidence)
    return OovResolver(
        steps,
        oov.min_confidence,
        lambda word: split_remainder(word, lexicon.select_weight_function(word), oov.compounds),
        literals.max_untranslated_confidence,
    )
