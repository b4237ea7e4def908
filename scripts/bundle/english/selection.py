"""Chooses the terms that the teacher encodes, by frequency and by dictionary evidence, and their letter case."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

import simplemma

from semeval import bundle
from semeval.languages.keys import capitalise_key, is_capitalised, normalise_term

LEXICON_LANGUAGES = ("de", "es", "fa", "it")
LEXICON_SOURCES = (
    "cldr", "concepticon", "ding", "emoji", "freedict", "geonames", "map-features", "omw", "places", "software",
    "stellarium", "tuxpaint", "via-arabic", "via-freedict",
)  # fmt: skip
MAX_NAME_RANK = 50_000
"""Of a word that WordNet lacks."""
MAX_LEMMA_RANK = 130_000
MIN_SOURCE_COUNT = 2
"""The independent dictionaries that must list a multiword term."""
MAX_TERM_WORDS = 4
FREQUENT_LEMMA_COUNT = 45_000


def select_teacher_texts(
    words: Sequence[str], synsets: Sequence[bundle.Synset], tokenise: Callable[[str], list[int]]
) -> dict[str, str]:
    """Return the text to encode for each selected key, the most useful first.

    `words` are sorted by frequency. The teacher is case-sensitive, and knows `Napoleon` far better than `napoleon`, so
    a word that may be a name is capitalised, unless `tokenise` has a lower single token id for another case.
    """
    spellings = defaultdict(list)
    for synset in synsets:
        for lemma in synset.lemmas:
            spellings[normalise_term(lemma.name)].append(lemma.name)

    def select_spelling(key: str) -> str:
        candidates = spellings.get(key) or [key.title(), key.upper()]
        if " " in key:
            return min(spellings.get(key) or [key], key=is_capitalised)
        if key in candidates:
            return key
        whole = {text: ids for text in (key, *candidates) if len(ids := tokenise(text)) == 1}
        return min(whole, key=whole.__getitem__, default=candidates[0])

    def is_selected(rank: int, key: str) -> bool:
        if key in spellings:
            return rank < MAX_LEMMA_RANK
        return rank < MAX_NAME_RANK and key.isalpha() and not _is_inflection(key, spellings)

    keys = [key for rank, key in enumerate(map(normalise_term, words)) if is_selected(rank, key)]
    titles = [normalise_term(synset.lemmas[0].name) for synset in synsets if synset.id.startswith("w")]
    tagged = [normalise_term(lemma.name) for synset in synsets for lemma in synset.lemmas if lemma.tags > 1]
    listed = [
        key
        for key, sources in _list_sources(bundle.DIRECTORY / "lexicons").items()
        if len(sources) >= MIN_SOURCE_COUNT and key.count(" ") < MAX_TERM_WORDS
    ]
    texts = {}
    for key in dict.fromkeys([*keys[:40_000], *titles, *tagged, *keys[40_000:50_000], *listed, *keys]):
        texts[key] = select_spelling(key)
        names = list(filter(is_capitalised, spellings.get(key, ())))
        if 0 < len(names) < len(spellings.get(key, ())):
            texts[capitalise_key(key)] = names[0]
    return texts


def select_frequent_lemmas(words: Sequence[str], synsets: Sequence[bundle.Synset]) -> list[str]:
    """Return the words for the slow second teacher: the most frequent lemmas, and the most frequent other words."""
    lemmas = {lemma.name.lower() for synset in synsets for lemma in synset.lemmas}
    selected = [word for rank, word in enumerate(words) if word.isalpha() and (word in lemmas or rank < 6000)]
    return selected[:FREQUENT_LEMMA_COUNT]


def _is_inflection(word: str, lemmas: dict[str, list[str]]) -> bool:
    lemma = simplemma.lemmatize(word, "en")
    return lemma != word and lemma in lemmas


def _list_sources(directory: Path) -> dict[str, set[str]]:
    """Return the sources, such as `ding`, whose lexicons for `LEXICON_LANGUAGES` list each English multiword term."""
    sources = defaultdict(set)
    for language, source in product(LEXICON_LANGUAGES, LEXICON_SOURCES):
        for path in directory.glob(f"{source}.{language}-en.tsv.xz"):
            for key in map(normalise_term, sorted({term for _, term in bundle.read_table(path) if " " in term})):
                if key.isascii() and key.replace(" ", "").isalpha():
                    sources[key].add(source)
    return sources
