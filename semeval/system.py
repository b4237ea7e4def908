"""The Python API: load a system, and compare, translate and match terms with it."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from semeval.arguments import split_tagged_term, validate_count, validate_pairs, validate_terms
from semeval.components import SystemComponents
from semeval.explanation import Comparison
from semeval.languages.tags import resolve_language, split_language_tags
from semeval.recipes import Recipe, get_recipe
from semeval.resources.cache import get_cache_directory
from semeval.resources.corpora import InputFile, find_language_files
from semeval.retrieval.export import build_vectors, iter_dictionary_entries
from semeval.retrieval.matching import Match, MatchRanking, rank_matches, validate_selection
from semeval.retrieval.neighbours import find_neighbours
from semeval.retrieval.translation import Translation
from semeval.scoring.sentence_encoder import SentenceEncoder
from semeval.storage import SystemModel
from semeval.training.stages import StageRunner
from semeval.training.trainer import Trainer
from semeval.translation.lexicon import BilingualLexicon, PivotLexicon, compute_known_fraction
from smt.common.arrays import Float32s
from smt.common.cache import Cache
from smt.common.memory import suspend_garbage_collection
from smt.common.store import MANIFEST
from smt.errors import InputError, require_library
from smt.executor import Executor
from smt.io.encodings import select_encoding
from smt.io.paths import AnyPath
from smt.io.tables import write_table

logger = logging.getLogger(__name__)


def load(
    *,
    corpora: AnyPath | None = None,
    recipe: str | Recipe = "best",
    vectors: AnyPath | None = None,
    without: str | Iterable[str] = (),
    pivot: str = "en",
    cache: AnyPath | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    executor: Executor | None = None,
    encoder: str | SentenceEncoder | None = None,
) -> System:
    """Return a system that trains each language on first use, and keeps it in the directory `cache`.

    `corpora` is a directory of further training data, and `vectors` a file of word vectors of the `pivot` language;
    both are read with `encoding`. `without` names steps of `recipe` to drop. `encoder` is the name or the directory
    of a sentence-transformers model, which then adds its evidence to scores and matches.
    """
    settings = get_recipe(recipe) if isinstance(recipe, str) else recipe
    settings = settings.without(without.split(",") if isinstance(without, str) else without)
    pivot = resolve_language(pivot)
    if settings.use_bundle and pivot != "en":
        raise InputError(
            f"The recipe {settings.name!r} compares terms in English. For another pivot, use `recipe=paper`."
        )
    if not settings.use_bundle and corpora is None:
        raise InputError(f"The recipe {settings.name!r} trains everything from your own text: give it with `corpora`.")
    if vectors is not None and not Path(vectors).is_file():
        raise InputError(f"{vectors} is not a file: give `vectors` a file of word vectors.")
    files = {} if corpora is None else find_language_files(Path(corpora), pivot, encoding)
    if settings.use_bundle and any(language_files.mono for language_files in files.values()):
        logger.info("The recipe %r does not read the monolingual text in %s.", settings.name, corpora)
    vector_file = InputFile(Path(vectors), select_encoding(Path(vectors), encoding)) if vectors else None
    executor = executor or Executor()
    runner = StageRunner(Cache(Path(cache or get_cache_directory()) / "stages"), executor)
    trainer = Trainer(settings, pivot, files, vector_file, seed, runner)
    if len(trainer.language_codes) < 2:
        raise InputError(
            f"{corpora} has no parallel text or dictionary with the pivot, such as lexicons/NAME.xx-{pivot}.tsv."
        )
    return System(trainer, executor, encoder)


class System:
    """Compares terms within and across languages. Get one from `semeval.load` or `System.load`.

    A single term is written with its language, as in `"de:Hund"`. Scores run from 0 (unrelated) to 4 (synonyms), and
    are NaN for a pair that is not covered.
    """

    def __init__(
        self, models: Trainer | SystemModel, executor: Executor, encoder: str | SentenceEncoder | None = None
    ) -> None:
        self._models = models
        encoder = SentenceEncoder.load(encoder) if isinstance(encoder, str) else encoder
        self.components = SystemComponents(models, executor, encoder)

    @classmethod
    def load(
        cls, folder: AnyPath, executor: Executor | None = None, encoder: str | SentenceEncoder | None = None
    ) -> System:
        """Open the system that `save` stored in the directory `folder`. An `encoder` is never stored with it."""
        return cls(SystemModel.load(folder), executor or Executor(), encoder)

    @staticmethod
    def check_destination(folder: AnyPath, languages: Iterable[str] | None = None) -> None:
        """Raise InputError if saving a system for `languages` in `folder` would destroy other data or languages."""
        SystemModel.check_destination(folder)
        if languages is None or not (Path(folder) / MANIFEST).exists():
            return
        stored = SystemModel.load(folder)
        if lost := sorted(set(stored.languages) - {stored.pivot_code, *languages}):
            raise InputError(
                f"{folder} holds a system with the languages {', '.join(lost)}, which saving would remove. "
                "Choose another directory, or delete this one."
            )

    def save(self, folder: AnyPath, languages: Iterable[str] | None = None) -> None:
        """Store the system for `languages`, or for all, as one directory that works on any machine."""
        models = self._models
        codes = list(dict.fromkeys([models.pivot_code, *self.check_languages(languages or self.languages)]))
        self.check_destination(folder, codes)
        components = dict(zip(codes, models.get_languages(codes), strict=True))
        SystemModel(
            models.recipe,
            models.signature,
            models.pivot_code,
            models.pivot,
            models.scorer,
            components,
            {code: models.get_monolingual_model(code) for code in codes if models.recipe.use_monolingual_embeddings},
        ).save(folder)

    @property
    def languages(self) -> tuple[str, ...]:
        """The primary subtags of the available languages, the pivot first."""
        return self._models.language_codes

    @property
    def signature(self) -> dict[str, Any]:
        """The version, settings and data that the scores depend on."""
        scorer = self.components.encoder_scorer
        return self._models.signature | (scorer.signature if scorer else {})

    @property
    def neutral_score(self) -> float:
        """The number that a submission file holds for a pair without a score."""
        return self._models.scorer.scorer.neutral_score

    def check_languages(self, languages: Iterable[str]) -> list[str]:
        """Return the primary subtags of `languages` (tags, names, or a text such as `de-fa`), if all are known."""
        codes = split_language_tags(languages) if isinstance(languages, str) else list(map(resolve_language, languages))
        if unknown := [code for code in codes if code not in self.languages]:
            pair = f"{unknown[0]}-{self._models.pivot_code}"
            raise InputError(
                f"No data for the language {unknown[0]!r}; there is for {', '.join(self.languages)}. To add it, train "
                f"with a `corpora` directory that has lexicons/NAME.{pair}.tsv, or both sides of parallel/NAME.{pair}."
            )
        return codes

    def check_libraries(self, language_pairs: Iterable[Sequence[str]]) -> None:
        """Raise InputError, before any work, if scoring `language_pairs` needs a library that is not installed."""
        trains_phrases = isinstance(self._models, Trainer) and self._models.recipe.use_monolingual_embeddings
        if trains_phrases and any(pair[0] == pair[-1] for pair in language_pairs):
            require_library("gensim", f"The recipe {self._models.recipe.name!r} within one language")

    def compute_coverage(self, terms: Iterable[str], language: str) -> Float32s:
        """Return, for each term, the fraction of it that is in the dictionary of `language`. No back-off is used."""
        (code,) = self.check_languages([language])
        dictionary, profile = self._models.get_dictionary(code), self._models.get_profile(code)
        lexicon = (
            PivotLexicon(self._models.pivot) if code == self._models.pivot_code else BilingualLexicon(dictionary, None)
        )
        texts = map(profile.normalise_term, validate_terms(terms))
        return np.array([compute_known_fraction(text, lexicon) for text in texts], np.float32)

    def similarity(self, first: str, second: str) -> float:
        """Return the score of two terms, each written with its language."""
        return self.explain(first, second).score

    def explain(self, first: str, second: str) -> Comparison:
        """Return the score of two terms, with their translations and each feature's contribution."""
        languages, terms = zip(split_tagged_term(first), split_tagged_term(second), strict=True)
        return self.compare([(terms[0], terms[1])], languages)[0]

    def scores(self, pairs: Iterable[tuple[str, str]], languages: Sequence[str]) -> list[float]:
        """Return the score of each pair, whose terms are in the two `languages`."""
        return [comparison.score for comparison in self.compare(pairs, languages)]

    def compare(self, pairs: Iterable[tuple[str, str]], languages: Sequence[str]) -> list[Comparison]:
        """`explain` for many pairs, which is far faster than a call for each."""
        codes, valid_pairs = self._check_pair(languages), validate_pairs(pairs)
        pipeline = self.components.get_pair_pipeline(*codes)
        with suspend_garbage_collection():
            return list(pipeline.compare_pairs(valid_pairs))

    def vectors(self, terms: Iterable[str], language: str) -> Float32s:
        """Return unit vectors in the space that all languages share, one row a term; zeros for an uncovered term."""
        valid_terms, (code,) = validate_terms(terms), self.check_languages([language])
        return self.components.get_term_pipeline(code).encode_terms(valid_terms).encodings.vectors

    def neighbours(self, term: str, language: str, count: int = 10) -> list[tuple[str, float]]:
        """Return the `count` usual terms of `language` that are most similar to `term`, with scores, best first."""
        (code, text), count = split_tagged_term(term), validate_count(count, minimum=0)
        code, language = self.check_languages([code, language])
        components = self.components
        query = components.get_term_pipeline(code).encode_terms([text])
        if not query.encodings.vectors.any() or not count:
            return []
        ranker = components.get_translation_ranker(code, language) if code != language else None
        index, pipeline = components.get_neighbour_index(language), components.get_pair_pipeline(code, language)
        return find_neighbours(query, index, ranker, pipeline, count)

    def translate(self, term: str, to: str, count: int = 5) -> list[Translation]:
        """Return at most `count` translations of `term`, such as `"en:dog"`, into the language `to`, best first."""
        language, text = split_tagged_term(term)
        return self.translate_terms([text], (language, to), count)[0]

    def translate_terms(
        self, terms: Iterable[str], languages: Sequence[str], count: int = 5
    ) -> list[list[Translation]]:
        """`translate` for many terms, from the first of the two `languages` into the second."""
        codes, valid_terms, count = self._check_direction(languages), validate_terms(terms), validate_count(count)
        ranker = self.components.get_translation_ranker(*codes)
        return [translations[:count] for translations in ranker.translate_terms(valid_terms)]

    def match(
        self,
        left: Iterable[str],
        right: Iterable[str],
        languages: Sequence[str],
        count: int = 1,
        *,
        one_to_one: bool = False,
        min_probability: float = 0.0,
    ) -> list[Match]:
        """Return `count` rows for each term of `left`, in its order: its most probable partners in `right`.

        A row has no right term if the left term is not covered, or if the probability is below `min_probability`.
        With `one_to_one`, no right term is given to two different left terms.
        """
        validate_selection(validate_count(count), one_to_one, min_probability)
        return self.rank_matches(left, right, languages, count).select_matches(count, one_to_one, min_probability)

    def rank_matches(
        self, left: Iterable[str], right: Iterable[str], languages: Sequence[str], count: int = 1
    ) -> MatchRanking:
        """Return the candidates, at least `count` a term, from which `match` selects and the review page is made."""
        left_terms, right_terms, count = validate_terms(left), validate_terms(right), validate_count(count)
        pipeline = self.components.get_pair_pipeline(*self._check_pair(languages))
        return rank_matches(left_terms, right_terms, pipeline, count, self.components.settings.matching)

    def export(self, path: AnyPath, languages: Iterable[str], count: int | None = None) -> None:
        """Write the `vectors` of each language's usual terms, or of the first `count`, in word2vec format."""
        count = None if count is None else validate_count(count)
        codes, components = dict.fromkeys(self.check_languages(languages)), self.components
        if not codes:
            raise InputError("`languages` is empty. Name at least one, as in de,fa.")
        lists = [(components.get_term_pipeline(code), components.get_term_index(code).usual_terms) for code in codes]
        build_vectors([(pipeline, terms[:count]) for pipeline, terms in lists]).write(path)

    def export_dictionary(self, path: AnyPath, languages: Sequence[str]) -> None:
        """Write term, translation and probability as TSV, from the first of the two `languages` into the second."""
        source, target = map(self.components.get_term_index, self._check_direction(languages))
        pivot = self.components.pivot_index
        write_table(path, iter_dictionary_entries(source, target, pivot, self.components.settings.export))

    def _check_pair(self, languages: Sequence[str]) -> tuple[str, str]:
        codes = self.check_languages(languages)
        if len(codes) not in (1, 2):
            raise InputError(f"A pair has two languages, as in ('de', 'fa'), not {len(codes)}.")
        return codes[0], codes[-1]

    def _check_direction(self, languages: Sequence[str]) -> tuple[str, str]:
        source, target = self._check_pair(languages)
        if source == target:
            raise InputError(f"Translation needs two different languages, as in de-en, got only {source!r}.")
        return source, target
