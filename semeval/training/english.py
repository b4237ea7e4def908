"""The stages of the pivot language: its embedding table, its paraphrases, its transliteration lexicon; the scorer."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from embeddings.lookup import is_alphabetical
from embeddings.vectors import Vectors, l2_normalise
from semeval import bundle
from semeval.encoding import precomputed
from semeval.encoding.blending import blend_vectors
from semeval.encoding.distilled import decode_term_vectors
from semeval.encoding.paraphrases import Paraphrases
from semeval.encoding.pivot import PivotModel
from semeval.encoding.precomputed import GlossCodes, ParaphraseCodes, SenseInventory, TermCodes, load_record, load_terms
from semeval.encoding.senses import add_senses
from semeval.encoding.settings import ParaphraseSettings, SenseSettings
from semeval.encoding.table import EmbeddingTable, quantise_rows
from semeval.recipes import Recipe
from semeval.resources.corpora import InputFile
from semeval.scoring.features import Feature
from semeval.scoring.fitted import FittedScorer
from semeval.scoring.scorer import ScorerModel, build_cosine_scorer
from semeval.steps import Step
from semeval.training.stages import Stage, StageRunner
from semeval.translation.dictionary import Dictionary
from smt.common.vocabulary import Vocabulary
from translit.lexicon import Lexicon


class PivotStages(NamedTuple):
    """The stages whose results make up a `PivotModel`."""

    table: Stage[EmbeddingTable]
    paraphrases: Stage[Paraphrases] | None
    transliteration_lexicon: Stage[Lexicon]
    scorer_file: Path | None
    """Listed for the system's signature."""


def define_pivot_stages(
    recipe: Recipe,
    pivot_code: str,
    vector_file: InputFile | None,
    trained_table: Stage[EmbeddingTable],
    dictionaries: Sequence[Stage[Dictionary]],
) -> PivotStages:
    """Return the stages that `recipe` needs for the pivot language.

    Without the bundle, the table is read from `vector_file`, or else is `trained_table`.
    Only then are paraphrases extracted from `dictionaries`: with the bundle, no other language is read.
    """
    settings, steps = recipe.pivot, recipe.steps
    paraphrases = None
    if recipe.use_bundle:
        paraphrase_file = precomputed.DIRECTORY / precomputed.RECORD_FILES[ParaphraseCodes]
        files = [
            *sorted(set(precomputed.DIRECTORY.glob("*.?z")) - {paraphrase_file}),
            *bundle.DIRECTORY.glob("english-*.gz"),
        ]
        senses = settings.senses if Step.SENSES in steps else None
        table = Stage(
            "embeddings", build_pretrained_embeddings, files, vector_file, senses, settings.blending_ridge_penalty
        )
        weights = float(Step.PARAPHRASES in steps), (Step.NEIGHBOURS in steps) * settings.precomputed_neighbour_weight
        if any(weights):
            paraphrases = Stage("paraphrases", load_paraphrases, paraphrase_file, table, *weights)
    else:
        table = Stage("embeddings", read_embeddings, vector_file, pivot_code) if vector_file else trained_table
        if Step.PARAPHRASES in steps:
            paraphrases = Stage("paraphrases", extract_paraphrases, list(dictionaries), table, settings.paraphrases)
    lexicon = Stage("lexicon", build_transliteration_lexicon, table, settings.transliteration_lexicon_size)
    return PivotStages(table, paraphrases, lexicon, _get_scorer_file(recipe))


def load_pivot_model(stages: PivotStages, recipe: Recipe, runner: StageRunner) -> PivotModel:
    """Run those `stages` that `recipe` needs."""
    return PivotModel(
        runner.run_stage(stages.table),
        runner.run_stage(stages.paraphrases) if stages.paraphrases else None,
        runner.run_stage(stages.transliteration_lexicon) if Step.TRANSLIT in recipe.steps else None,
        recipe.pivot.features if stages.scorer_file else None,
    )


def load_scorer(recipe: Recipe) -> ScorerModel:
    """Return the fitted scorer if `recipe` has the bundle and the calibration step, and else a cosine scorer."""
    if not (path := _get_scorer_file(recipe)):
        return build_cosine_scorer(recipe.steps)
    dropped = [] if Step.OVERLAP in recipe.steps else [Feature.OVERLAP]
    return ScorerModel(fitted=FittedScorer.read(path).drop_features(dropped))


def build_pretrained_embeddings(
    bundle_files: Sequence[Path], vector_file: InputFile | None, senses: SenseSettings | None, ridge_penalty: float
) -> EmbeddingTable:
    """Return the bundle's English table, blended with `vector_file`, and with WordNet unless `senses` is None.

    `bundle_files` are the files that it reads, starting with one of the precomputed ones.
    """
    given = vector_file and _read_vectors(vector_file, "en")
    directory = bundle_files[0].parent
    keys, inventory = load_terms(directory), load_record(SenseInventory, directory)
    terms, sense_keys = keys[: -inventory.synset_count], keys[-inventory.synset_count :]
    codes = load_record(TermCodes, directory)
    vectors = Vectors.from_words(
        terms, decode_term_vectors(terms, bundle.english_vectors()[1], codes, inventory.inflections)
    )
    if given:
        vectors = blend_vectors(vectors, given, ridge_penalty)
    if not senses:
        return EmbeddingTable.without_senses(
            vectors.vocabulary, quantise_rows(vectors.matrix), use_frequency_weights=True
        )
    glosses = l2_normalise(load_record(GlossCodes, directory).levels.astype("float32"))
    return add_senses(vectors, sense_keys, inventory, glosses, senses)


def read_embeddings(vector_file: InputFile, language: str) -> EmbeddingTable:
    """Return a table of the vectors of `language` in `vector_file`, without senses."""
    return EmbeddingTable.from_vectors(_read_vectors(vector_file, language), use_frequency_weights=False)


def load_paraphrases(
    path: Path, table: EmbeddingTable, paraphrase_weight: float, neighbour_weight: float
) -> Paraphrases:
    """Return the weighted sum of the precomputed paraphrases and neighbours in `path`, over the rows of `table`."""
    codes, terms = load_record(ParaphraseCodes, path.parent), Vocabulary(load_terms(path.parent))
    entries = paraphrase_weight * codes.paraphrases.to_matrix(len(terms))
    entries += neighbour_weight * codes.neighbours.to_matrix(len(terms))
    phrases = Vocabulary.unpack(codes.phrases) if paraphrase_weight else Vocabulary()
    return Paraphrases.from_precomputed(phrases, entries[: len(terms) + len(phrases)], terms, table)


def extract_paraphrases(
    dictionaries: Sequence[Dictionary], table: EmbeddingTable, settings: ParaphraseSettings
) -> Paraphrases:
    """Return the paraphrases that bilingual pivoting through `dictionaries` finds among the terms of `table`."""
    return Paraphrases.from_dictionaries(dictionaries, table, settings)


def build_transliteration_lexicon(table: EmbeddingTable, word_count: int) -> Lexicon:
    """Return the `word_count` most frequent words; all words if the table's order says nothing about frequency."""
    words = table.terms.words[:word_count]
    return Lexicon.of(filter(str.isalpha, table.terms if is_alphabetical(words) else words))


def _get_scorer_file(recipe: Recipe) -> Path | None:
    is_fitted = recipe.use_bundle and Step.CALIBRATION in recipe.steps
    return precomputed.DIRECTORY / precomputed.SCORER_FILE if is_fitted else None


def _read_vectors(file: InputFile, language: str) -> Vectors:
    return Vectors.read(file.path, None, language, file.encoding)
