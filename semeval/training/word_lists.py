"""Reads dictionaries and wordnets into word lists."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from semeval import bundle
from semeval.encoding.senses import get_sense_name
from semeval.resources.corpora import BundleFiles, LexiconFile
from semeval.training.merging import WordList
from semeval.translation.settings import DictionarySettings
from smt.common.arrays import Float32s
from smt.corpus.pairs import read_dictionary


def read_user_lexicon(lexicon: LexiconFile, language: str) -> WordList:
    """Return the entries of `lexicon` with the terms of `language` first, whichever order its columns have."""
    pairs = read_dictionary(*lexicon.file, languages=lexicon.languages, coverage=_detect_english)
    columns = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return WordList(*(columns if lexicon.languages[0] == language else columns[::-1]))


def read_bundled_lists(
    files: BundleFiles, use_senses: bool, weight: float, settings: DictionarySettings
) -> Iterator[WordList]:
    """Yield a language's lexicons, and its wordnets as lists of English lemmas and, if `use_senses`, of senses."""
    for path in files.lexicons:
        terms, translations, *probabilities = zip(*bundle.read_table(path), strict=True)
        factors = np.array(probabilities[0], float) ** settings.probability_exponent if probabilities else 1
        yield WordList(terms, translations, weight * factors)
    rows = _read_sense_rows(files.senses)
    if not any(path.name.startswith("omw.") for path in files.lexicons):  # which holds these very entries
        pairs = [(term, lemma.name) for term, synset in rows for lemma in synset.lemmas[: settings.synset_lemma_count]]
        yield WordList([pair[0] for pair in pairs], [pair[1] for pair in pairs], weight)
    if use_senses:
        yield WordList([term for term, _ in rows], [get_sense_name(synset) for _, synset in rows], weight)


def _read_sense_rows(paths: Sequence[Path]) -> list[tuple[str, bundle.Synset]]:
    rows = (row for path in paths for row in bundle.read_table(path))
    return [(term, _parse_synset(key)) for term, key in rows if key in _read_lemma_fields()]


@cache
def _read_lemma_fields() -> dict[str, str]:
    return {row[0]: row[1] for row in bundle.read_table(bundle.DIRECTORY / "wordnet.tsv.xz")}


@cache
def _parse_synset(key: str) -> bundle.Synset:
    """Only the lemmas are parsed, which takes a fraction of the time of `bundle.wordnet`."""
    return bundle.Synset(key, bundle.parse_lemmas(_read_lemma_fields()[key]), (), "")


def _detect_english(terms: Sequence[str], language: str) -> Float32s:
    """Return the fraction of each term's words that are frequent English words; zeros for another `language`."""
    words = _read_frequent_english_words() if language == "en" else frozenset()
    return np.array([np.mean([word in words for word in term.lower().split() or [""]]) for term in terms], np.float32)


@cache
def _read_frequent_english_words() -> frozenset[str]:
    return frozenset(word for (word,) in bundle.read_table(bundle.DIRECTORY / "english-words.txt.xz")[:20_000])
