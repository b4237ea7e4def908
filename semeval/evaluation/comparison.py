"""Compares several models on the same sets, with bootstrap intervals and paired significance tests."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from embeddings.evaluate.correlation import Interval, compute_interval
from semeval.evaluation.constants import Metric
from semeval.evaluation.datasets import Origin
from semeval.evaluation.metrics import Difference, Score, compute_global_scores, official_score, resample_metric
from semeval.evaluation.results import (
    Datasets,
    Evaluation,
    SetResult,
    SimilarityModel,
    evaluate,
    name_datasets,
    validate_model,
)
from smt.common.arrays import Float64s
from smt.common.progress import track_task
from smt.errors import InputError

MEAN_ROW = "mean"


class BenchmarkRow(NamedTuple):
    """One model on one set, or on an aggregate of sets."""

    set_name: str
    model_name: str
    pair_count: int | None
    coverage: float | None
    """None for a global score, whose sets differ between models."""
    score: Score
    interval: Interval
    """The 95% interval of the benchmark's metric."""
    difference: Difference | None
    """This model's metric minus the reference model's; None for the reference itself."""


class _Estimate(NamedTuple):
    pair_count: int | None
    coverage: float | None
    score: Score
    resampled: Float64s
    """The metric in each bootstrap resample."""


@dataclass(frozen=True)
class Benchmark:
    """Evaluations of the same sets, by model name. The first model is the reference for the paired tests."""

    evaluations: dict[str, Evaluation]
    metric: Metric = Metric.OFFICIAL

    @property
    def reference_name(self) -> str:
        """The name of the model that the others are tested against."""
        return next(iter(self.evaluations))

    @cached_property
    def rows(self) -> list[BenchmarkRow]:
        """A row for each set and model, followed by rows for the mean of the sets and the task's global scores."""
        estimates = {name: self._estimate_sets(evaluation) for name, evaluation in self.evaluations.items()}
        rows = []
        for set_name, reference in estimates[self.reference_name].items():
            for model_name, model_estimates in estimates.items():
                pair_count, coverage, score, resampled = estimate = model_estimates[set_name]
                difference = None if estimate is reference else self._compare_estimates(estimate, reference)
                interval = compute_interval(resampled)
                rows.append(BenchmarkRow(set_name, model_name, pair_count, coverage, score, interval, difference))
        return rows

    def _estimate_sets(self, evaluation: Evaluation) -> dict[str, _Estimate]:
        estimates = {name: self._estimate_set(result) for name, result in evaluation.sets.items()}
        aggregates = {MEAN_ROW: _average_estimates(list(estimates.values()))} if len(estimates) > 1 else {}
        if evaluation.origin is not Origin.INPUT:
            scores = compute_global_scores({name: astuple(estimate.score) for name, estimate in estimates.items()})
            resampled = compute_global_scores({name: estimate.resampled for name, estimate in estimates.items()})
            for subtask, metrics in scores.items():
                aggregates[f"global, {subtask}"] = _Estimate(None, None, Score(*metrics.tolist()), resampled[subtask])
        return estimates | aggregates

    def _estimate_set(self, result: SetResult) -> _Estimate:
        gold = result.dataset.gold or []
        resampled = resample_metric(gold, result.output, self.metric, result.seed)
        return _Estimate(len(gold), result.coverage, official_score(gold, result.output), resampled)

    def _compare_estimates(self, estimate: _Estimate, reference: _Estimate) -> Difference:
        difference = estimate.score.get_metric(self.metric) - reference.score.get_metric(self.metric)
        return Difference.from_resamples(difference, estimate.resampled - reference.resampled)


def compare_models(
    models: Mapping[str, SimilarityModel], datasets: Datasets, metric: str = Metric.OFFICIAL, seed: int = 0
) -> Benchmark:
    """Evaluate each of `models`, by name, on `datasets`, which need gold scores. The first model is the reference.

    `metric` ("official", "pearson" or "spearman") is the one that gets intervals and significance tests.
    """
    named_datasets = name_datasets(datasets)
    if metric not in Metric:
        raise InputError(f"`metric` must be one of {', '.join(Metric)}, got {metric!r}.")
    if not models:
        raise InputError("`models` must have at least one model.")
    if unrated := [name for name, dataset in named_datasets.items() if not dataset.gold]:
        raise InputError(f"The set {unrated[0]} has no gold scores to compare models on. Add a column of scores.")
    for model in models.values():
        validate_model(model, named_datasets.values())
    evaluations = {}
    for name, model in reversed(list(models.items())):  # A faulty model fails before the reference is trained.
        with track_task(f"Scoring with {name}"):
            evaluations[name] = evaluate(model, named_datasets, seed)
    return Benchmark({name: evaluations[name] for name in models}, Metric(metric))


def _average_estimates(estimates: list[_Estimate]) -> _Estimate:
    """Return the unweighted mean over sets, with their total pair count."""
    pair_counts, coverages, scores, resampled = zip(*estimates, strict=True)
    mean_score = Score(*np.mean([astuple(score) for score in scores], axis=0).tolist())
    return _Estimate(sum(pair_counts), float(np.mean(coverages)), mean_score, np.mean(resampled, axis=0))
