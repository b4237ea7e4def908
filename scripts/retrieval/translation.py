"""Translation between the languages of Multi-SimLex's development pairs, and of the lists for matching."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scripts.measurement import format_table
from scripts.retrieval.fitting import Examples, FitSettings, fit_ranker
from semeval.languages.profiles import get_lookup_key
from semeval.retrieval.ranker import Ranker, compute_probabilities
from semeval.system import System

DIRECTIONS = [
    "en-es",
    "en-fr",
    "en-ru",
    "en-pl",
    "en-fi",
    "en-zh",
    "en-he",
    "es-fr",
    "ru-es",
    "fi-pl",
    "es-en",
    "fr-en",
    "ru-en",
    "zh-en",
]
TERM_LISTS = [
    "titles.de-en",
    "titles.es-en",
    "tico19.de-en",
    "tico19.fr-en",
    "tico19.ru-en",
    "tico19.tr-en",
    "tico19.it-en",
]
"""Used in both directions: they have phrases, names, and terms that the dictionary lacks."""
MAX_TERM_COUNT = 1500
FIT_SETTINGS = FitSettings(hidden_count=24, step_count=2500, weight_decay=1e-3)


class WordList(NamedTuple):
    name: str
    direction: str
    ranker_name: str
    words: list[str]
    examples: Examples


def read_translations(data: Path, source: str, target: str) -> dict[str, list[str]]:
    """Return each word of `source` with the words that translators chose for it in `target`."""

    def read_words(code: str) -> dict[tuple[str, str], str]:
        with (data / "multisimlex" / f"dev.{code}.tsv").open(encoding="utf-8") as stream:
            rows = list(csv.DictReader(stream, delimiter="\t"))
        return {(row["id"], column): row[column].strip() for row in rows for column in ("word1", "word2")}

    translations, target_words = defaultdict(dict), read_words(target)
    for position, word in read_words(source).items():
        if word and target_words.get(position):
            translations[word][target_words[position]] = None
    return {word: list(choices) for word, choices in translations.items()}


def read_term_pairs(path: Path) -> list[tuple[str, str]]:
    return [(first, second) for line in path.read_text("utf-8").splitlines() for first, second in [line.split("\t")]]


def extract_word_lists(system: System, data: Path) -> list[WordList]:
    word_lists = [
        _extract_word_list(system, "words", direction, read_translations(data, *direction.split("-")))
        for direction in DIRECTIONS
    ]
    for file_stem in TERM_LISTS:
        name, direction = file_stem.split(".")
        pairs = read_term_pairs(data / "matching" / f"{file_stem}.tsv")[:MAX_TERM_COUNT]
        reverse = "-".join(direction.split("-")[::-1])
        word_lists.append(_extract_word_list(system, name, direction, {first: [second] for first, second in pairs}))
        word_lists.append(_extract_word_list(system, name, reverse, {second: [first] for first, second in pairs}))
    return word_lists


def _extract_word_list(system: System, name: str, direction: str, gold: dict[str, list[str]]) -> WordList:
    """Multi-SimLex has only common words, so a capitalised translation is wrong. Elsewhere only German has case."""
    source, target = direction.split("-")
    ranker = system.components.get_translation_ranker(source, target)
    keys = [{get_lookup_key(word, target): word[0].isupper() for word in choices} for choices in gold.values()]
    queries, texts, features = ranker.find_candidates(ranker.source.encode_terms(list(gold)))
    labels = []
    for query, text in zip(queries.tolist(), texts, strict=True):
        is_upper, has_upper = text[0].isupper(), keys[query].get(get_lookup_key(text, target))
        is_case_right = not is_upper if name == "words" else target != "de" or " " in text or is_upper == has_upper
        labels.append(has_upper is not None and is_case_right)
    return WordList(name, direction, ranker.ranker_name, list(gold), Examples(features, queries, np.array(labels)))


def fit_rankers(word_lists: Sequence[WordList]) -> dict[str, Ranker]:
    return {
        name: fit_ranker([one.examples for one in word_lists if one.ranker_name == name], FIT_SETTINGS)
        for name in dict.fromkeys(one.ranker_name for one in word_lists)
    }


def report_accuracy(word_lists: Sequence[WordList], rankers: dict[str, Ranker] | None) -> str:
    """Without `rankers`, each direction is scored by a ranker fitted on directions that share no foreign language."""
    rows = []
    for held_out in (one for one in word_lists if rankers or one.name == "words"):
        languages = set(held_out.direction.split("-")) - {"en"}
        training = [
            one
            for one in word_lists
            if one.ranker_name == held_out.ranker_name and languages.isdisjoint(one.direction.split("-"))
        ]
        features, queries, labels, _ = held_out.examples
        ranker = (rankers or fit_rankers(training))[held_out.ranker_name]
        probabilities = compute_probabilities(ranker.predict_logits(features), queries)
        order = np.lexsort((-probabilities, queries))
        ranks = np.arange(len(order)) - np.searchsorted(queries, queries)
        top_counts = [len(set(queries[labels[order] & (ranks < count)])) for count in (1, 5)]
        figures = np.array([*top_counts, probabilities[order][ranks == 0].sum()]) / len(held_out.words)
        rows.append([held_out.name, held_out.direction, len(held_out.words), *(f"{figure:.3f}" for figure in figures)])
    return format_table(["List", "Direction", "Terms", "Top-1", "Top-5", "Mean probability of the first"], rows)
