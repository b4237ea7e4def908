"""Fits the scorer of the recipe `best` on the development suite, and writes it into the bundle."""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement, groupby
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer
from scipy.sparse import csr_array, vstack

import semeval
from scripts.develop import Languages, format_figures, read_antonym_cases, read_suite
from scripts.measurement import DataDirectory
from semeval.encoding import precomputed
from semeval.evaluation.development import DevelopmentSet, compute_group_means
from semeval.evaluation.language_pairs import LanguagePair
from semeval.languages.keys import SENSE_MARK
from semeval.languages.tags import TASK_LANGUAGES
from semeval.scoring.features import Feature, PairFeatures, extract_features
from semeval.scoring.fitted import FittedScorer
from semeval.scoring.fitting import Constraints, CurveShape, Ratings, fit_scorer
from semeval.scoring.scores import MAX_SCORE
from smt.common.arrays import Bools, Float64s, Int64s

COSINE_KNOTS = (-0.1, 0.05, 0.15, 0.25, 0.4, 0.55, 0.75, 1.0)
FRACTION_KNOTS = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0)
SHAPES = {
    Feature.VECTORS: CurveShape(1, COSINE_KNOTS),
    Feature.DEFINITIONS: CurveShape(1, COSINE_KNOTS),
    Feature.POLARITY: CurveShape(1, (-0.1, -0.02, 0.0, 0.02, 0.05, 0.1, 0.2)),
    Feature.OVERLAP: CurveShape(1, FRACTION_KNOTS),
    Feature.CLOSEST_SENSES: CurveShape(1, COSINE_KNOTS),
    Feature.MUTUAL_ALIGNMENT: CurveShape(1, COSINE_KNOTS),
    Feature.PARTIAL_ALIGNMENT: CurveShape(1, COSINE_KNOTS),
    Feature.MISSING_PART: CurveShape(-1, (0.0, 0.06, 0.12, 0.2, 0.35), depends_on_part_of_speech=False),
    Feature.ANTONYMY: CurveShape(-1, (0.0, 0.1, 0.2, 0.35, 0.5, 0.8)),
    Feature.COMMON_HYPERNYMS: CurveShape(1, (0.0, 0.03, *FRACTION_KNOTS[1:])),
    Feature.HYPONYMY: CurveShape(1, FRACTION_KNOTS),
    Feature.SPELLING: CurveShape(-1, (0.3, 0.6, 0.85)),
    Feature.CONCRETENESS: CurveShape(0, (0.0, 0.5, 1.0)),
    Feature.MIN_RARITY: CurveShape(0, (0.1, 0.4, 0.65, 1.0)),
    Feature.MAX_RARITY: CurveShape(0, (0.2, 0.5, 0.7, 1.0)),
    Feature.NOUNS: CurveShape(0, (0.0, 0.5, 1.0), depends_on_part_of_speech=False),
    Feature.VERBS: CurveShape(0, (0.0, 0.3, 1.0), depends_on_part_of_speech=False),
    Feature.NAMES: CurveShape(0, (0.0, 0.5), depends_on_part_of_speech=False),
    Feature.IN_WORDNET: CurveShape(-1, (0.0, 1.0), depends_on_part_of_speech=False),
}
GROUP_WEIGHTS = {
    "en": 2.5, "de, es, it": 1.0, "fa": 0.4, "across": 0.7, "across with fa": 0.5, "trial": 0.4, "names": 4.0,
    "technical": 0.7, "phrases": 0.5, "verbs": 0.8, "Multi-SimLex, en": 1.2, "Multi-SimLex, others": 1.0,
    "other languages": 0.4,
}  # fmt: skip
TASK_SCALE_GROUPS = ("trial", "names")
"""These are rated on the task's own scale, and so calibrate the scorer."""
MIN_ANTONYM_MARGIN, MIN_TRANSLATION_SCORE, MAX_RANDOM_SCORE = 1.5, 3.85, 0.3
ANTONYM_WEIGHT, TRANSLATION_WEIGHT, RANDOM_WEIGHT = 0.03, 0.2, 0.03
MAX_PART_SCORE, PART_WEIGHT = 3.0, 0.05
"""For a phrase with one of its own words."""
CONSTRAINT_PAIR_COUNT = 300
"""Translations, and random pairs, for each language."""
FOLD_COUNT = 4

type Pair = tuple[LanguagePair, str, str]
type ConstraintGroup = tuple[list[list[Pair]], tuple[int, ...], float, float]
"""The pairs of each constraint, the signs of their scores, the lower bound of the sum, and the group's weight."""


class TrainingData(NamedTuple):
    """A row for each rated pair, in the order of the sets, and then for each pair of a constraint."""

    features: PairFeatures
    folds: Int64s
    """Shape (pairs, 2): each term's fold, by its first English translation, which translated sets share."""
    ratings: Ratings
    constraints: Constraints


def collect_training_data(system: semeval.System, sets: Sequence[DevelopmentSet]) -> TrainingData:
    """Return the features that `system` computes for the pairs of `sets` and of the constraints."""
    pairs = [(part.languages, *pair) for one in sets for part in one.parts for pair in part.pairs]
    constraints = _define_constraints(system, pairs)
    features, folds = _extract_features(system, pairs)
    ratings = _scale_ratings(sets, len(pairs))
    is_reliable = features.values[Feature.CONFIDENCE] >= FittedScorer.full_confidence
    return _select_pairs(TrainingData(features, folds, ratings, constraints), is_reliable)


def fit_and_predict(data: TrainingData) -> tuple[FittedScorer, Float64s]:
    """Return the scorer that fits `data`, and its score for each pair."""
    scorer = fit_scorer(data.features.values, SHAPES, data.ratings, data.constraints)
    return scorer, scorer.predict_scores(data.features).scores


def predict_held_out(data: TrainingData) -> Float64s:
    """Score each pair with a scorer that was fitted on no pair with a word from either of its words' folds."""
    scores = np.empty(len(data.folds))
    for held_out in combinations_with_replacement(range(FOLD_COUNT), 2):
        is_tested = (np.sort(data.folds) == held_out).all(axis=1)
        _, predictions = fit_and_predict(_select_pairs(data, ~np.isin(data.folds, held_out).any(axis=1)))
        scores[is_tested] = predictions[is_tested]
    return scores


def compute_figures(sets: Sequence[DevelopmentSet], data: TrainingData, scores: Float64s) -> dict[str, float]:
    """Return the group means, and the fraction of all languages' antonym cases that have a margin of one point."""
    predictions = np.split(scores, np.cumsum([len(one.gold_scores) for one in sets]))[:-1]
    margins = (data.constraints.matrix @ scores)[data.constraints.bounds == MIN_ANTONYM_MARGIN]
    return compute_group_means(sets, [one.tolist() for one in predictions]) | {"antonyms": float(np.mean(margins >= 1))}


def _define_constraints(system: semeval.System, pairs: list[Pair]) -> Constraints:
    """Append to `pairs` those of the constraints: antonyms, random pairs, translations, and parts of phrases."""
    generator, rated_pairs = random.Random(0), list(pairs)
    groups: list[ConstraintGroup] = []
    for language, cases in read_antonym_cases(TASK_LANGUAGES).items():
        same, language_weight = (language, language), 0.5 if language == "en" else 0.5 / (len(TASK_LANGUAGES) - 1)
        rows = [[(same, case.word, case.synonym), (same, case.word, case.antonym)] for case in cases]
        groups.append((rows, (1, -1), MIN_ANTONYM_MARGIN, language_weight * ANTONYM_WEIGHT))
        terms = sorted({term for languages, term, _ in rated_pairs if languages == same})
        rows = [[(same, generator.choice(terms), generator.choice(terms))] for _ in range(CONSTRAINT_PAIR_COUNT)]
        groups.append((rows, (-1,), -MAX_RANDOM_SCORE, language_weight * RANDOM_WEIGHT))
        if language != "en":
            sample = generator.sample(terms, CONSTRAINT_PAIR_COUNT)
            translated = [one.first for one in system.compare([(term, term) for term in sample], same)]
            rows = [
                [((language, "en"), one.term, _get_first_translation(one))] for one in translated if one.translations
            ]
            groups.append((rows, (1,), MIN_TRANSLATION_SCORE, 2 * language_weight * TRANSLATION_WEIGHT))
    phrases = sorted({term for languages, term, _ in rated_pairs if languages == ("en", "en") and " " in term})
    rows = [[(("en", "en"), phrase, generator.choice(phrase.split()))] for phrase in phrases]
    groups.append((rows, (-1,), -MAX_PART_SCORE, PART_WEIGHT))
    return _stack_constraints(groups, pairs)


def _stack_constraints(groups: Sequence[ConstraintGroup], pairs: list[Pair]) -> Constraints:
    """Append the pairs of `groups` to `pairs`, and return the constraints over all of `pairs`."""
    column_count = len(pairs) + sum(len(rows) * len(signs) for rows, signs, *_ in groups)
    blocks, bounds, weights = [], [], []
    for rows, signs, bound, weight in groups:
        offsets = len(signs) * np.arange(len(rows) + 1)
        arrays = np.tile(signs, len(rows)), len(pairs) + np.arange(offsets[-1]), offsets
        blocks.append(csr_array(arrays, shape=(len(rows), column_count), dtype=np.float64))
        pairs += [pair for row in rows for pair in row]
        bounds += [bound] * len(rows)
        weights += [weight / len(rows)] * len(rows)
    return Constraints(vstack(blocks, format="csr"), np.array(bounds), np.array(weights))


def _get_first_translation(term: semeval.TermTranslation) -> str:
    return term.translations[0][0].partition(SENSE_MARK)[0] if term.translations else term.term


def _extract_features(system: semeval.System, pairs: Sequence[Pair]) -> tuple[PairFeatures, Int64s]:
    batches, folds = [], []
    for languages, group in groupby(pairs, key=lambda pair: pair[0]):
        _, first_terms, second_terms = zip(*group, strict=True)
        pipeline = system.components.get_pair_pipeline(*languages)
        first, second = pipeline.first.encode_terms(first_terms), pipeline.second.encode_terms(second_terms)
        batches.append(extract_features(first.encodings, second.encodings, pipeline.pivot))
        for terms in zip(first.translations, second.translations, strict=True):
            folds.append([zlib.crc32(_get_first_translation(term).lower().encode()) % FOLD_COUNT for term in terms])
    values = {feature: np.concatenate([batch.values[feature] for batch in batches]) for feature in batches[0].values}
    return PairFeatures(np.concatenate([batch.cosines for batch in batches]), values), np.array(folds)


def _scale_ratings(sets: Sequence[DevelopmentSet], pair_count: int) -> Ratings:
    """Weigh the pairs so that each set's loss is the unexplained fraction of its variance, times its group's weight."""
    ratings = Ratings(np.zeros(pair_count), np.zeros(pair_count), np.zeros(pair_count, np.int64))
    set_counts, stop = Counter(one.group for one in sets), 0
    total_weight = sum(GROUP_WEIGHTS[group] for group in set_counts)
    for index, one in enumerate(sets):
        gold, has_task_scale = np.array(one.gold_scores), one.group in TASK_SCALE_GROUPS
        rows = slice(stop, stop := stop + len(gold))
        ratings.targets[rows] = gold / MAX_SCORE if has_task_scale else (gold - gold.min()) / np.ptp(gold)
        weight = GROUP_WEIGHTS[one.group] / total_weight / set_counts[one.group]
        ratings.weights[rows] = weight / len(gold) / ratings.targets[rows].var()
        ratings.scale_ids[rows] = 0 if has_task_scale else 1 + index
    return ratings


def _select_pairs(data: TrainingData, is_selected: Bools) -> TrainingData:
    """Return `data` with the weight 0 for each rating and constraint that involves a pair that is not selected."""
    ratings, constraints = data.ratings, data.constraints
    is_kept = abs(constraints.matrix) @ ~is_selected == 0
    return data._replace(
        ratings=ratings._replace(weights=ratings.weights * is_selected),
        constraints=constraints._replace(weights=constraints.weights * is_kept),
    )


def main(
    data: DataDirectory,
    languages: Languages = "",
    output: Path = precomputed.DIRECTORY / precomputed.SCORER_FILE,
    cross_validate: Annotated[bool, typer.Option(help="Also print figures for held-out words.")] = False,
) -> None:
    """Fit the scorer, write it to `output`, and print its figures on the development suite."""
    system = semeval.load()
    sets = read_suite(data, system, languages)
    training_data = collect_training_data(system, sets)
    scorer, scores = fit_and_predict(training_data)
    scorer.write(output)
    predictions = {"Fitted": scores} | ({"Held out": predict_held_out(training_data)} if cross_validate else {})
    print(format_figures({name: compute_figures(sets, training_data, one) for name, one in predictions.items()}))


if __name__ == "__main__":
    typer.run(main)
