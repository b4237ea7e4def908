"""Connects the training functions into the stage graph of a recipe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

from embeddings.vectors import Vectors
from semeval import bundle
from semeval.encoding.pivot import PivotModel
from semeval.languages.profiles import LanguageProfile, get_profile
from semeval.recipes import Recipe
from semeval.resources.corpora import InputFile, LanguageFiles, find_bundle_files, list_bundled_languages
from semeval.scoring.scorer import ScorerModel
from semeval.steps import Step
from semeval.training import corpus_vectors, english, languages, loader
from semeval.training.stages import Stage, StageRunner
from semeval.translation.dictionary import Dictionary
from semeval.translation.model import LanguageComponents
from smt.corpus.coded import Bitext, Corpus
from smt.system import Translator
from translit import SearchModel


class Trainer:
    """The models of a system, each trained on first use. `files` is the user's data, by language."""

    def __init__(
        self,
        recipe: Recipe,
        pivot_code: str,
        files: dict[str, LanguageFiles],
        vector_file: InputFile | None,
        seed: int,
        runner: StageRunner,
    ) -> None:
        self.recipe, self.pivot_code = recipe, pivot_code
        self._bundled_codes = list_bundled_languages(bundle.DIRECTORY) if recipe.use_bundle else []
        self._user_codes = [code for code, data in files.items() if data.parallel or data.lexicons]
        self.language_codes = (pivot_code, *sorted({*self._bundled_codes, *self._user_codes}))
        self._files = {code: files.get(code, LanguageFiles()) for code in self.language_codes}
        self._vector_file, self._seed, self._runner = vector_file, seed, runner

    @cached_property
    def signature(self) -> dict[str, Any]:
        """The version, and digests of all settings and data that the scores depend on."""
        recipe = self.recipe
        files = {code: replace(data, mono=[]) if recipe.use_bundle else data for code, data in self._files.items()}
        bundle_sizes = [path.stat().st_size for path in sorted(bundle.DIRECTORY.glob("*/*")) if recipe.use_bundle]
        return {
            "version": version("pivotsim"),
            "recipe": recipe.name,
            "steps": list(map(str, recipe.steps)),
            "settings": self._runner.compute_key(recipe),
            "pivot": self.pivot_code,
            "seed": self._seed,
            "blended_vectors": recipe.use_bundle and self._vector_file is not None,
            "data": self._runner.compute_key([files, bundle_sizes, self._pivot_stages]),
        }

    @cached_property
    def pivot(self) -> PivotModel:
        """The embedding table, paraphrases and transliteration lexicon of the pivot language."""
        return english.load_pivot_model(self._pivot_stages, self.recipe, self._runner)

    @cached_property
    def scorer(self) -> ScorerModel:
        """The fitted scorer or the cosine scorer, as the recipe's steps select."""
        return english.load_scorer(self.recipe)

    def get_profile(self, code: str) -> LanguageProfile:
        """Return the normalisation rules that the models of the language `code` are trained with."""
        return get_profile(code)

    def get_dictionary(self, code: str) -> Dictionary | None:
        """Return the dictionary of the language `code`, even if the recipe uses it only to train the decoder."""
        return None if code == self.pivot_code else self._runner.run_stage(self._define_dictionary(code))

    def get_languages(self, codes: Sequence[str]) -> list[LanguageComponents]:
        """Return the components of each language. The bitexts of all are checked before any is trained."""
        for code in codes if self.recipe.use_bundle else self.language_codes:
            if parallel := self._files[code].parallel:
                self._runner.run_stage(Stage(f"line-counts-{code}", loader.check_line_counts, parallel))
        return list(map(self._get_language, codes))

    def get_monolingual_model(self, code: str) -> PivotModel:
        """Return embeddings trained on the language's monolingual text, or else on its side of the bitexts."""
        if self._files[code].mono:
            text = self._define_monolingual_text(code)
        elif code == self.pivot_code:
            bitexts = list(map(self._define_bitext, self._user_codes))
            text = Stage("text", corpus_vectors.concatenate_target_texts, bitexts)
        else:
            text = Stage("text", corpus_vectors.get_source_text, self._define_bitext(code))
        settings = replace(self.recipe.vectors, seed=self._seed)
        stage = Stage(f"skipgram-{code}", corpus_vectors.train_monolingual_embeddings, text, code, settings)
        return PivotModel(self._runner.run_stage(stage))

    def _get_language(self, code: str) -> LanguageComponents:
        """With the bundle, only a language with the user's parallel text gets a decoder and trans-gram vectors."""
        if code == self.pivot_code:
            return LanguageComponents(get_profile(code))
        steps, run_stage = set(self.recipe.steps), self._runner.run_stage
        if self.recipe.use_bundle and not self._files[code].parallel and Step.DICTIONARY in steps:
            steps -= {Step.DECODER, Step.TRANSGRAM}
        transliterator = self._define_transliterator(code) if Step.TRANSLIT in steps else None
        components = LanguageComponents(
            get_profile(code),
            self.get_dictionary(code) if Step.DICTIONARY in steps else None,
            run_stage(self._define_translator(code)) if Step.DECODER in steps else None,
            run_stage(transliterator) if transliterator else None,
            self._get_transgram(code) if Step.TRANSGRAM in steps else None,
        )
        self._runner.release_memory()
        return components

    def _define_translator(self, code: str) -> Stage[Translator]:
        settings = replace(self.recipe.translator, tune=replace(self.recipe.translator.tune, seed=self._seed))
        arguments = self._define_bitext(code), settings, self.recipe.decoding
        return Stage(f"translator-{code}", languages.train_translator, *arguments)

    def _define_transliterator(self, code: str) -> Stage[SearchModel] | None:
        """A bundled language has its transliterator in the bundle, or none if it has no transliterations to mine."""
        name = f"transliterator-{code}"
        if code in self._bundled_codes:
            path = find_bundle_files(bundle.DIRECTORY, code).transliterator
            return Stage(name, languages.read_transliterator, path) if path else None
        if self._files[code].parallel:
            pairs = Stage("word pairs", languages.list_aligned_words, self._define_translator(code))
        else:
            pairs = Stage("word pairs", languages.list_dictionary_words, self._define_dictionary(code))
        settings = replace(self.recipe.transliterator, seed=self._seed, languages=(code, self.pivot_code))
        return Stage(name, languages.train_transliterator, pairs, self._pivot_stages.transliteration_lexicon, settings)

    def _get_transgram(self, code: str) -> Vectors:
        if not (self.recipe.use_bundle or self._vector_file):
            return self._runner.run_stage(self._define_joint_vectors()).languages[code]
        arguments = self._define_bitext(code), self._pivot_stages.table, replace(self.recipe.transgram, seed=self._seed)
        return self._runner.run_stage(Stage(f"transgram-{code}", languages.train_transgram, *arguments))

    @cached_property
    def _pivot_stages(self) -> english.PivotStages:
        trained = Stage("embeddings", corpus_vectors.select_pivot_table, self._define_joint_vectors(), self.pivot_code)
        dictionaries = [] if self.recipe.use_bundle else list(map(self._define_dictionary, self._user_codes))
        return english.define_pivot_stages(self.recipe, self.pivot_code, self._vector_file, trained, dictionaries)

    def _define_joint_vectors(self) -> Stage[corpus_vectors.JointVectors]:
        bitexts = {code: self._define_bitext(code) for code in self._user_codes}
        texts = {code: self._define_monolingual_text(code) for code, files in self._files.items() if files.mono}
        settings = replace(self.recipe.vectors, seed=self._seed)
        return Stage("transgram", corpus_vectors.train_joint_vectors, bitexts, texts, self.pivot_code, settings)

    def _define_dictionary(self, code: str) -> Stage[Dictionary]:
        profile, recipe = get_profile(code), self.recipe
        codes = filter(None, (code, profile.fallback_code)) if recipe.use_bundle else ()
        bundled = [find_bundle_files(bundle.DIRECTORY, tag)._replace(parallel=[], transliterator=None) for tag in codes]
        arguments = bundled, self._files[code].lexicons, Step.SENSES in recipe.steps, profile, recipe.dictionary
        return Stage(f"dictionary-{code}", languages.build_dictionary, *arguments)

    def _define_bitext(self, code: str) -> Stage[Bitext]:
        bundled = find_bundle_files(bundle.DIRECTORY, code).parallel if self.recipe.use_bundle else []
        arguments = self._define_dictionary(code), self.pivot_code, self.recipe.max_sentence_length
        return Stage("bitext", loader.read_bitext, bundled + self._files[code].parallel, *arguments)

    def _define_monolingual_text(self, code: str) -> Stage[Corpus]:
        return Stage("text", loader.read_monolingual, self._files[code].mono, code)
