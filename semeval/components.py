"""The pipelines and indexes of a system, each built from its models when it is first used."""

from functools import cache, cached_property

from semeval.assembly import build_term_pipeline
from semeval.comparison import PairPipeline, TermPipeline
from semeval.retrieval.neighbours import NeighbourIndex
from semeval.retrieval.settings import RetrievalSettings
from semeval.retrieval.term_index import DictionaryIndex, PivotIndex, TermIndex, select_dictionary
from semeval.retrieval.translation import TranslationRanker
from semeval.scoring.sentence_encoder import EncoderScorer, SentenceEncoder
from semeval.storage import SystemModel
from semeval.training.trainer import Trainer
from semeval.translation.model import LanguageComponents
from smt.executor import Executor


class SystemComponents:
    """Builds and caches the components. Every `code` is the primary subtag of one of the languages of `models`."""

    def __init__(self, models: Trainer | SystemModel, executor: Executor, encoder: SentenceEncoder | None) -> None:
        self._models, self._executor = models, executor
        self.settings = RetrievalSettings()
        self.encoder_scorer = (
            EncoderScorer(encoder, lambda code: self.get_term_index(code).usual_terms) if encoder else None
        )
        self.get_term_pipeline = cache(self._build_term_pipeline)
        self.get_pair_pipeline = cache(self._build_pair_pipeline)
        self.get_term_index = cache(self._build_term_index)
        self.get_neighbour_index = cache(self._build_neighbour_index)

    @cached_property
    def pivot_index(self) -> PivotIndex:
        """The terms of the pivot language that retrieval returns."""
        return PivotIndex(self._models.pivot.table, self._models.pivot_code == "en", self.settings.index)

    def get_translation_ranker(self, source_code: str, target_code: str) -> TranslationRanker:
        """Return the ranker of translations from the language `source_code` into `target_code`."""
        source, target = self.get_term_pipeline(source_code), self.get_term_index(target_code)
        return TranslationRanker(source, target, self.settings.translation)

    def _build_term_pipeline(self, code: str) -> TermPipeline:
        models = self._models
        (language,) = models.get_languages([code])
        return build_term_pipeline(models.recipe, language, models.pivot, code == models.pivot_code, self._executor)

    def _build_pair_pipeline(self, first_code: str, second_code: str) -> PairPipeline:
        """With monolingual embeddings, a language that is compared with itself is its own pivot."""
        models, recipe = self._models, self._models.recipe
        if first_code == second_code and recipe.use_monolingual_embeddings:
            language, pivot = (
                LanguageComponents(models.get_profile(first_code)),
                models.get_monolingual_model(first_code),
            )
            first = second = build_term_pipeline(recipe, language, pivot, True, self._executor)
        else:
            models.get_languages([first_code, second_code])  # checks the corpora of both before either is trained
            first, second, pivot = self.get_term_pipeline(first_code), self.get_term_pipeline(second_code), models.pivot
        return PairPipeline(first, second, pivot, models.scorer.scorer, recipe.spelling, self.encoder_scorer)

    def _build_term_index(self, code: str) -> TermIndex:
        models = self._models
        if code == models.pivot_code:
            return self.pivot_index
        (language,) = models.get_languages([code])
        dictionary = select_dictionary(language, self.get_term_pipeline(code).translator.decoder)
        return DictionaryIndex(dictionary, models.pivot.table, self.settings.index)

    def _build_neighbour_index(self, code: str) -> NeighbourIndex:
        return NeighbourIndex(self.get_term_index(code), self.settings.neighbours)
