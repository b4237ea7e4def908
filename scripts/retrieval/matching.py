"""Matching problems made from lists of term pairs: whole, with partners removed, and in small samples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scripts.measurement import format_table
from scripts.retrieval.fitting import Examples, FitSettings, fit_ranker
from scripts.retrieval.translation import read_term_pairs, read_translations
from semeval.comparison import PairPipeline, encode_distinct_terms
from semeval.retrieval.competition import extract_context_features
from semeval.retrieval.match_features import ListPair
from semeval.retrieval.matching import assign_one_to_one, find_candidates, get_pair_ranker_name
from semeval.retrieval.ranker import Ranker, compute_probabilities
from semeval.retrieval.settings import MatchSettings
from semeval.system import System
from smt.common.arrays import Bools, Float32s, Float64s, Int64s

WORD_DIRECTIONS = ("es-en", "ru-es")
FOLDS = (
    ("titles.de-en", "tico19.es-en", "tico19.ar-en", "tico19.pl-en", "tico19.zh-en", "words.ru-es"),
    ("titles.es-en", "tico19.de-en", "tico19.fa-en", "tico19.fi-en", "tico19.ru-en", "synonyms.de-en"),
    ("titles.de-fa", "tico19.it-en", "tico19.fr-en", "tico19.he-en", "tico19.tr-en", "words.es-en"),
)
SMALL_SIZES = (
    *((3, 250, 3), (40, 250, 36), (12, 8, 4), (10, 10, 0)),
    *((40, 40, 40), (8, 8, 8), (4, 4, 4)),
    *((40, 40, 35), (12, 12, 10), (8, 9, 7), (4, 4, 3)),
    *((1, 1, 1), (1, 1, 0), (1, 3, 1), (1, 3, 0), (1, 40, 1), (1, 40, 0), (2, 2, 2), (2, 2, 1), (5, 1, 1), (5, 1, 0)),
)
"""The numbers of left terms, of right terms, and of pairs among them."""
PAIR_FIT_SETTINGS = FitSettings(hidden_count=32, step_count=2500)
CONTEXT_FIT_SETTINGS = FitSettings(hidden_count=16, step_count=2000, weight_decay=3e-4)
SETTINGS = MatchSettings()


class Problem(NamedTuple):
    """The candidates of a left and a right list. The matrices have shape (left terms, candidates)."""

    name: str
    scenario: str
    ranker_name: str
    left: list[str]
    right: list[str]
    right_rows: Int64s
    labels: Bools
    features: dict[str, Float32s]

    def make_examples(self, features: dict[str, np.ndarray]) -> Examples:
        """Each term of a small problem weighs more than one of a large problem."""
        queries = np.arange(len(self.left)).repeat(self.labels.shape[1])
        return Examples(features, queries, self.labels.ravel(), max(len(self.left), 300) ** -0.4)


def extract_problems(system: System, data: Path) -> list[Problem]:
    lists = {path.stem: read_term_pairs(path) for path in sorted((data / "matching").glob("*.tsv"))}
    for direction in WORD_DIRECTIONS:
        translations = read_translations(data, *direction.split("-"))
        lists[f"words.{direction}"] = [(word, choice) for word, choices in translations.items() for choice in choices]
    if not system.components.encoder_scorer:
        lists["synonyms.de-en"] = _list_synonyms(system, lists["titles.de-en"])
    problems = []
    for name, pairs in lists.items():
        pipeline = system.components.get_pair_pipeline(*name.split(".")[1].split("-"))
        problems += _extract_scenarios(name, pairs, pipeline)
    return problems


def _list_synonyms(system: System, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return many-to-one pairs: some English terms of `pairs`, each also with the dictionary's German terms for it."""
    index, synonyms = system.components.get_term_index("de"), []
    for term, english in pairs:
        if (column := index.dictionary.translations.get_id(english)) >= 0:
            others = index.dictionary.surface_forms.decode(index.postings[[column]].indices[:3])
            synonyms += [(german, english) for german in dict.fromkeys([term, *others])]
    return synonyms[:1200]


def _iter_scenarios(pair_count: int) -> Iterator[tuple[str, Int64s, Int64s]]:
    """Yield the name of each scenario, and the pairs that give its left and its right terms."""
    random = np.random.default_rng(pair_count)
    order = random.permutation(pair_count)
    yield "whole", order, order
    yield "half", order, order[: pair_count // 2]
    sample = random.permutation(pair_count)[:500]
    yield "tenth", sample[: len(sample) // 2], sample[len(sample) * 9 // 20 :]
    for left_count, right_count, shared_count in SMALL_SIZES:
        for _ in range(1 + 12 // left_count):
            sample, start = random.permutation(pair_count), left_count - shared_count
            yield "small", sample[:left_count], sample[start : start + right_count]


def _extract_scenarios(name: str, pairs: Sequence[tuple[str, str]], pipeline: PairPipeline) -> Iterator[Problem]:
    left, left_rows = encode_distinct_terms(pipeline.first, [pair[0] for pair in pairs])
    right, right_rows = encode_distinct_terms(pipeline.second, [pair[1] for pair in pairs])
    gold = left_rows.astype(np.int64) * len(pairs) + right_rows
    for scenario, left_pairs, right_pairs in _iter_scenarios(len(pairs)):
        first, second = np.unique(left_rows[left_pairs]), np.unique(right_rows[right_pairs])
        lists = ListPair(left.select_rows(first), right.select_rows(second), pipeline, SETTINGS)
        candidates = find_candidates(lists, SETTINGS.candidate_count, SETTINGS)
        batches = [batch.features for batch in lists.iter_feature_batches(candidates)]
        features = {key: np.concatenate([batch[key] for batch in batches], dtype=np.float32) for key in batches[0]}
        labels = np.isin(first[:, None].astype(np.int64) * len(pairs) + second[candidates.right_rows], gold)
        terms = ([term.term for term in side.translations] for side in (lists.left, lists.right))
        yield Problem(name, scenario, get_pair_ranker_name(pipeline), *terms, candidates.right_rows, labels, features)


def fit_rankers(problems: Sequence[Problem]) -> dict[str, Ranker]:
    rankers = {
        name: fit_ranker(
            [one.make_examples(one.features) for one in problems if one.ranker_name == name], PAIR_FIT_SETTINGS
        )
        for name in dict.fromkeys(problem.ranker_name for problem in problems)
    }
    examples = [problem.make_examples(_extract_context(problem, rankers)) for problem in problems]
    return rankers | {"match context": fit_ranker(examples, CONTEXT_FIT_SETTINGS)}


def _extract_context(problem: Problem, rankers: dict[str, Ranker]) -> dict[str, np.ndarray]:
    logits = rankers[problem.ranker_name].predict_logits(problem.features).reshape(problem.labels.shape)
    return extract_context_features(logits, problem.right_rows, len(problem.right), SETTINGS)


def predict_probabilities(problem: Problem, rankers: dict[str, Ranker]) -> Float64s:
    features, queries, *_ = problem.make_examples(_extract_context(problem, rankers))
    probabilities = compute_probabilities(rankers["match context"].predict_logits(features), queries)
    return (probabilities * problem.features["has score"]).reshape(problem.labels.shape)


def report_accuracy(problems: Sequence[Problem], rankers: dict[str, Ranker] | None) -> str:
    """Without `rankers`, each of `FOLDS` is scored by rankers that are fitted on the other two."""
    accuracies, outcomes = defaultdict(dict), defaultdict(list)
    for fold in FOLDS:
        fold_rankers = rankers or fit_rankers([problem for problem in problems if problem.name not in fold])
        for problem in (problem for problem in problems if problem.name in fold):
            probabilities, rows = predict_probabilities(problem, fold_rankers), np.arange(len(problem.left))
            best = probabilities.max(axis=1)
            is_right = problem.labels[rows, probabilities.argmax(axis=1)] & (best > 0)
            outcomes[problem.ranker_name, problem.name.split(".")[0], problem.scenario].append((best, is_right))
            if problem.scenario == "whole":
                columns = assign_one_to_one(probabilities, problem.right_rows)
                is_assigned_right = problem.labels[rows, columns] & (columns >= 0)
                figures = is_right.mean(), is_assigned_right.mean(), problem.labels.any(axis=1).mean()
                accuracies[problem.ranker_name][problem.name] = figures
    return "\n".join(
        [*map(_format_accuracies, accuracies, accuracies.values(), strict=True), _format_calibration(outcomes)]
    )


def _format_accuracies(ranker_name: str, accuracies: dict[str, tuple[float, ...]]) -> str:
    groups = {name: [name] for name in sorted(accuracies)} | {
        "titles, mean": [name for name in accuracies if name.startswith("titles")],
        "tico19, de es it fa": [f"tico19.{code}-en" for code in ("de", "es", "it", "fa")],
        "tico19, all": [name for name in accuracies if name.startswith("tico19")],
    }
    rows = [
        [group, *(f"{mean:.3f}" for mean in np.mean([accuracies[name] for name in names], axis=0))]
        for group, names in groups.items()
    ]
    return format_table([ranker_name, "Top-1", "One to one", "Among the candidates"], rows)


def _format_calibration(outcomes: dict[tuple[str, ...], list[tuple[Float64s, Bools]]]) -> str:
    rows = []
    for key, results in sorted(outcomes.items()):
        probabilities, is_right = map(np.concatenate, zip(*results, strict=True))
        is_confident = probabilities >= 0.9
        figures = (
            probabilities.mean(),
            is_right.mean(),
            is_confident.mean(),
            is_right[is_confident].sum() / max(1, is_confident.sum()),
        )
        rows.append([*key, *(f"{figure:.3f}" for figure in figures)])
    return format_table(
        ["Ranker", "Lists", "Scenario", "Mean probability", "Right", "At .9 or more", "Of those, right"], rows
    )
