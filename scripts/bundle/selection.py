"""Which of a large dictionary's entries are worth their space in the bundle."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import log10, sqrt
from pathlib import Path
from typing import Self

import numpy as np
import wordfreq

from semeval import bundle

from .languages import get_locale
from .spelling import get_respeller
from .tables import Pair
from .terms import is_term, strip_annotations

MAX_WORD_COUNT = 3
MAX_TRANSLATION_COUNT = 5
MAX_ENTRY_COUNT = 105_000
"""Of one file, which bounds the time that a language's first use takes."""
_ENGLISH_PARTICLES = re.compile(r"^(?:to be|to|an?|the) | (?:sb|sth|somebody|something|someone)\.?$")


@dataclass(frozen=True)
class EnglishVocabulary:
    """The English terms that the run time can encode."""

    ranks: dict[str, int]
    """The frequency rank of each lower-case word that has a vector."""
    lemmas: dict[str, str]
    """The names of synsets and articles by their lower-case form; of several spellings, the lower-case one."""
    synsets: dict[str, bundle.Synset]
    """WordNet's synsets by id."""

    @classmethod
    def load(cls, directory: Path) -> Self:
        words = bundle.read_table(directory / "english-words.txt.xz")
        synsets, articles = (bundle.read_synsets(directory / f"{name}.tsv.xz") for name in ("wordnet", "encyclopedia"))
        names = sorted({lemma.name for synset in synsets + articles for lemma in synset.lemmas})
        ranks = {word: rank for rank, (word,) in enumerate(words)}
        return cls(ranks, {name.lower(): name for name in names}, {synset.id: synset for synset in synsets})

    @cached_property
    def first_senses(self) -> dict[str, list[bundle.Synset]]:
        """For each lower-case lemma, its most frequent synset in each part of speech."""
        senses = defaultdict(list)
        for synset in self.synsets.values():
            for name, sense_number, _ in synset.lemmas:
                if sense_number == 1:
                    senses[name.lower()].append(synset)
        return senses

    def compute_rarity(self, term: str) -> float:
        """Return 0 to 0.5 for a lemma, by the frequency of its rarest word, and 0.5 more for another term."""
        rank = max(self.ranks.get(word, len(self.ranks)) for word in term.lower().split())
        return (sqrt(rank / len(self.ranks)) + (term.lower() not in self.lemmas)) / 2

    def can_encode(self, term: str) -> bool:
        """Return whether `term` is a lemma, or a short phrase of known words."""
        key = term.lower()
        words = key.replace("-", " ").split()
        return key in self.lemmas or (0 < len(words) <= MAX_WORD_COUNT and all(word in self.ranks for word in words))


def select_entries(
    pairs: Iterable[Pair], language: str, vocabulary: EnglishVocabulary, *, restore_case: bool = False
) -> list[Pair]:
    """Return the clean entries among `pairs`, sorted by term, each term with its first few translations.

    A translation that is no lemma is mostly a definition, so it is kept only as a term's first. With `restore_case`,
    for sources that capitalise every entry, both sides of a common noun's entry start in lower case.
    """
    respell = get_respeller(language)
    translations: dict[str, list[str]] = defaultdict(list)
    for raw_term, raw_english in dict.fromkeys(pairs):
        term, english = respell(strip_annotations(raw_term)).rstrip("."), strip_annotations(raw_english)
        if english.lower() not in vocabulary.lemmas:
            english = _ENGLISH_PARTICLES.sub("", english.rstrip("."))
        lemma = vocabulary.lemmas.get(english.lower())
        if restore_case and english[1:].islower() and (lemma or english.lower()).islower():
            term, english = _lowercase_initial(term, language), english.lower()
        max_word_count = MAX_WORD_COUNT + (language == "vi")  # Vietnamese has a space after each syllable
        if term.count(" ") < max_word_count and vocabulary.can_encode(english) and is_term(term, language):
            listed = translations[term]
            is_useful = (lemma or not listed or " " not in english) and (term != english or term.islower())
            if is_useful and english not in listed and len(listed) < MAX_TRANSLATION_COUNT and is_term(english, "en"):
                listed.append(english)
    selected = [(term, english) for term in sorted(translations) for english in translations[term]]
    return limit_entry_count(selected, language, vocabulary.compute_rarity)


def limit_entry_count(pairs: list[Pair], language: str, compute_cost: Callable[[str], float]) -> list[Pair]:
    """Return at most `MAX_ENTRY_COUNT` of `pairs`, in order, without the later entries of the rarest terms.

    `compute_cost` maps a pair's second field to a number from 0, for the most useful, to about 1.
    """
    if len(pairs) <= MAX_ENTRY_COUNT:
        return pairs
    frequencies = wordfreq.get_frequency_dict(get_locale(language, "wordfreq"))
    costs = []
    for term, group in groupby(pairs, key=lambda pair: pair[0]):
        rarity = max(0, log10(1e-4 / frequencies.get(term.casefold(), 1e-8)))
        costs += [rarity * (1 + position / 2 + compute_cost(value)) for position, (_, value) in enumerate(group)]
    return [pairs[index] for index in sorted(np.argsort(costs, kind="stable")[:MAX_ENTRY_COUNT])]


def invert_dictionary(pairs: Iterable[Pair], vocabulary: EnglishVocabulary) -> list[Pair]:
    """Turn (English, term) pairs around. First come the frequent English terms that list the term early."""
    positions: dict[str, int] = defaultdict(int)
    costs = {}
    for english, term in dict.fromkeys(pairs):
        positions[english] += 1
        costs[term, english] = positions[english] ** 2 * (3000 + vocabulary.ranks.get(english.lower(), 100_000))
    return sorted(costs, key=costs.__getitem__)


def _lowercase_initial(term: str, language: str) -> str:
    if term[1:] != term[1:].lower() or language == "de":
        return term
    return (term.replace("I", "ı").replace("İ", "i") if language == "tr" else term).lower()
