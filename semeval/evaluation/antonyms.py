"""Measures whether a word's synonym outscores its antonym, on WordNet's frequent words in any language."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from semeval.bundle import Synset
from semeval.evaluation.results import SimilarityModel


class AntonymCase(NamedTuple):
    """Three words of one language."""

    word: str
    synonym: str
    antonym: str


def list_antonym_cases(
    synsets: Sequence[Synset], senses: Iterable[tuple[str, str]], frequency_ranks: Mapping[str, int]
) -> list[AntonymCase]:
    """Return up to three cases for each synset that has an antonym and occurs in SemCor.

    `senses` holds a language's (term, synset id) pairs, and `frequency_ranks` the rank of each of its frequent words;
    other words are ignored. The word is the most frequent one of the synset, its synonyms are the next three, and the
    antonym is the most frequent word of the opposite synset. A word that both synsets list is ignored.
    """
    words = defaultdict(set)
    for term, synset_id in senses:
        if term in frequency_ranks:
            words[synset_id].add(term)
    cases = []
    for synset in synsets:
        opposites = [synsets[target].id for relation, target in synset.relations if relation == "antonym"]
        if opposites and any(lemma.tags for lemma in synset.lemmas):
            lemmas, opposite = words[synset.id], words[opposites[0]]
            synonyms, antonyms = (
                sorted(side, key=frequency_ranks.__getitem__) for side in (lemmas - opposite, opposite - lemmas)
            )
            cases += [AntonymCase(synonyms[0], synonym, antonyms[0]) for synonym in synonyms[1:4] if antonyms]
    return list(dict.fromkeys(cases))


def measure_antonym_accuracy(
    model: SimilarityModel, cases: Sequence[AntonymCase], language: str, min_margin: float = 1.0
) -> float:
    """Return the fraction of `cases` in which the synonym outscores the antonym by at least `min_margin`."""
    synonym_scores = model.scores([(case.word, case.synonym) for case in cases], (language, language))
    antonym_scores = model.scores([(case.word, case.antonym) for case in cases], (language, language))
    return float(np.mean(np.array([*synonym_scores], float) - np.array([*antonym_scores], float) >= min_margin))
