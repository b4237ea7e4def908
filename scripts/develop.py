"""Scores the development suite, on which every setting of the recipe `best` is chosen. It never reads a test set.

A group's figure is the mean official score of its sets. The scorer is fitted on these sets, so for held-out figures
run `python -m scripts.fit_scorer --cross-validate`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
import wordfreq

import semeval
from scripts.measurement import DataDirectory, format_table
from semeval import bundle
from semeval.evaluation.antonyms import AntonymCase, list_antonym_cases, measure_antonym_accuracy
from semeval.evaluation.development import DevelopmentSet, compute_group_means, read_development_sets
from semeval.languages.tags import TASK_LANGUAGES
from semeval.recipes import BEST
from semeval.steps import Step

LABELLED_DIRECTORY = Path(__file__).parent / "data"
FREQUENT_WORD_COUNT = 20_000
Languages = Annotated[str, typer.Option(help="Language tags besides the task's five, separated by commas, or `all`.")]


def read_suite(data: Path, system: semeval.System, languages: str) -> list[DevelopmentSet]:
    """Return the development sets in the task's languages and in `languages`, a value of `Languages`."""
    codes = system.languages if languages == "all" else [*TASK_LANGUAGES, *languages.split(",")]
    return read_development_sets(data, LABELLED_DIRECTORY, codes)


def read_antonym_cases(languages: Iterable[str]) -> dict[str, list[AntonymCase]]:
    """Return the cases among the `FREQUENT_WORD_COUNT` most frequent words of each of `languages`."""
    synsets, cases = bundle.wordnet(), {}
    for language in languages:
        ranks = {word: rank for rank, word in enumerate(wordfreq.top_n_list(language, FREQUENT_WORD_COUNT))}
        lemmas = ((lemma.name, synset.id) for synset in synsets for lemma in synset.lemmas)
        senses = lemmas if language == "en" else ((term.lower(), key) for term, key in bundle.senses(language))
        cases[language] = list_antonym_cases(synsets, senses, ranks)
    return cases


def format_figures(figures: Mapping[str, Mapping[str, float]]) -> str:
    """Return a table with a column for each item of `figures`, and a row for each of their figures."""
    rows = [[name, *(f"{column[name]:.3f}" for column in figures.values())] for name in next(iter(figures.values()))]
    return format_table(["Group", *figures], rows)


def main(
    data: DataDirectory,
    corpora: Path | None = None,
    languages: Languages = "",
    without: Annotated[list[Step] | None, typer.Option(help="Also run without this step.")] = None,
    noise_share: Annotated[list[float] | None, typer.Option(help="Also run with the miner's λ fixed at this.")] = None,
) -> None:
    """Print each group's official score, and how often a synonym outscores an antonym by a point."""
    recipes = {"best": BEST} | {f"without {step}": BEST.without([step]) for step in without or ()}
    for share in noise_share or ():
        recipes[f"λ = {share}"] = replace(BEST, transliterator=replace(BEST.transliterator, noise_share=share))
    figures, antonym_cases = {}, read_antonym_cases(TASK_LANGUAGES)
    for name, recipe in recipes.items():
        system = semeval.load(corpora=corpora, recipe=recipe)
        sets = read_suite(data, system, languages)
        predictions = [np.nan_to_num(one.predict_scores(system), nan=system.neutral_score).tolist() for one in sets]
        figures[name] = compute_group_means(sets, predictions)
        for language, cases in antonym_cases.items():
            figures[name][f"antonyms, {language}"] = measure_antonym_accuracy(system, cases, language)
    print(format_figures(figures))


if __name__ == "__main__":
    typer.run(main)
