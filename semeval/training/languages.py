"""The functions that train one language's components."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from embeddings import train
from embeddings.train.settings import FrozenTransgramSettings
from embeddings.vectors import Vectors
from semeval.encoding.table import EmbeddingTable
from semeval.languages.profiles import LanguageProfile
from semeval.resources.corpora import BundleFiles, LexiconFile
from semeval.training.loader import list_entries
from semeval.training.merging import merge_word_lists
from semeval.training.word_lists import read_bundled_lists, read_user_lexicon
from semeval.translation.dictionary import Dictionary
from semeval.translation.settings import DictionarySettings
from smt import system
from smt.corpus.coded import Bitext
from smt.decode import DecodeSettings
from smt.executor import Executor
from translit import Lexicon, SearchModel, TranslitSettings


def build_dictionary(
    bundled: Sequence[BundleFiles],
    lexicons: Sequence[LexiconFile],
    use_senses: bool,
    profile: LanguageProfile,
    settings: DictionarySettings,
) -> Dictionary:
    """Merge the user's `lexicons` with the `bundled` files of the language, and then of its fallback language."""
    weights = (1, settings.fallback_language_weight)
    bundled_lists = (
        read_bundled_lists(files, use_senses, weight, settings) for files, weight in zip(bundled, weights, strict=False)
    )
    user_lists = (read_user_lexicon(lexicon, profile.code) for lexicon in lexicons)
    return merge_word_lists(chain(*bundled_lists, user_lists), profile, settings)


def train_translator(
    bitext: Bitext, settings: system.TrainSettings, decoding: DecodeSettings, executor: Executor
) -> system.Translator:
    """Train a phrase-based translator with `settings`, which then decodes with `decoding`."""
    return replace(system.train(bitext, settings=settings, executor=executor), settings=decoding)


def list_aligned_words(translator: system.Translator) -> list[tuple[str, str]]:
    """Return the phrase table's one-word entries."""
    return translator.table.get_word_pairs()


def list_dictionary_words(dictionary: Dictionary) -> list[tuple[str, str]]:
    """Return the dictionary's one-word entries."""
    pairs = zip(*list_entries(dictionary), strict=True)
    return [(term, translation) for term, translation in pairs if " " not in term and " " not in translation]


def read_transliterator(path: Path) -> SearchModel:
    """Unpack one of the bundle's transliterators."""
    return SearchModel.read(path)


def train_transliterator(
    pairs: Sequence[tuple[str, str]], lexicon: Lexicon, settings: TranslitSettings, executor: Executor
) -> SearchModel:
    """Mine the word `pairs` for transliterations, train on those, and calibrate the search in `lexicon`."""
    return SearchModel.learn([pair for pair in pairs if pair[0] != pair[1]], lexicon, settings, executor)


def train_transgram(
    bitext: Bitext, table: EmbeddingTable, settings: FrozenTransgramSettings, executor: Executor
) -> Vectors:
    """Train trans-gram vectors for the source side of `bitext`, against the frozen `table`."""
    return train.transgram_against(bitext, table.get_word_vectors(bitext.target.vocabulary.words), settings, executor)
