"""The task's official and global scores, their bootstrap intervals, and the paired significance test."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from embeddings.evaluate.correlation import (
    Interval,
    compute_interval,
    compute_pearson,
    compute_spearman,
    compute_weighted_pearson,
    compute_weighted_spearman,
    run_bootstrap,
)
from semeval.evaluation.constants import Metric
from semeval.evaluation.language_pairs import CROSS_LINGUAL, MONOLINGUAL
from smt.common.arrays import Float64s
from smt.errors import InputError

SUBTASKS = {"monolingual": (MONOLINGUAL, 4), "cross-lingual": (CROSS_LINGUAL, 6)}
"""Each subtask's sets, and how many of a system's best scores are averaged into its global score."""

MAX_RESAMPLED_PAIRS = 4000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Score:
    """Agreement with the gold scores, from -1 to 1. Its string is the official scorer's line, in percent."""

    official: float
    pearson: float
    spearman: float

    def get_metric(self, metric: Metric) -> float:
        """Return the field that `metric` names."""
        return {Metric.OFFICIAL: self.official, Metric.PEARSON: self.pearson, Metric.SPEARMAN: self.spearman}[metric]

    def __str__(self) -> str:
        return (
            f"Official score: {100 * self.official:.3f} "
            f"(Pearson: {100 * self.pearson:.3f}, Spearman: {100 * self.spearman:.3f})"
        )


@dataclass(frozen=True)
class Difference:
    """One output's score minus a baseline's, with the 95% interval and two-sided p-value of a paired bootstrap."""

    difference: float
    interval: Interval
    p_value: float

    @classmethod
    def from_resamples(cls, difference: float, resampled_differences: Float64s) -> Difference:
        """Summarise the difference in each resample, shape (resamples,)."""
        tail_count = int(min((resampled_differences <= 0).sum(), (resampled_differences >= 0).sum()))
        p_value = min(1.0, 2 * (tail_count + 1) / (len(resampled_differences) + 1))
        return cls(difference, compute_interval(resampled_differences), p_value)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"Difference: {100 * self.difference:+.3f} "
            f"(95% interval: {100 * low:+.3f} to {100 * high:+.3f}, p = {self.p_value:.3f})"
        )


def official_score(gold: Sequence[float], output: Sequence[float]) -> Score:
    """Score `output` against `gold` as the official scorer does. Both have one finite number for each pair."""
    if len(gold) != len(output):
        raise InputError(f"There are {len(gold)} gold scores and {len(output)} outputs. Every pair needs one of each.")
    if not np.isfinite([gold, output]).all():
        raise InputError(
            "A score is NaN or infinite. Give a finite number for every pair, or use semeval.evaluate, which "
            "substitutes a neutral score for uncovered pairs."
        )
    pearson_r, spearman_rho = compute_pearson(gold, output), compute_spearman(gold, output)
    return Score(float(_compute_harmonic_mean(np.array(pearson_r), np.array(spearman_rho))), pearson_r, spearman_rho)


def warn_if_constant(scores: Sequence[float], source_name: str) -> None:
    """Log a warning if all `scores` are equal, since the undefined correlation is then reported as 0."""
    if min(scores) == max(scores):
        logger.warning("%s: all scores are the same, so no correlation is defined; it is given as 0.", source_name)


def compute_global_scores(scores: Mapping[str, ArrayLike]) -> dict[str, Any]:
    """Return the global score of each subtask for which `scores`, by set name, has enough sets.

    The values of `scores` are floats, or arrays of resampled scores; the result's values have the same type.
    """
    result = {}
    for subtask, (names, best_count) in SUBTASKS.items():
        if len(subtask_scores := [scores[name] for name in names if name in scores]) >= best_count:
            mean = np.sort(np.array(subtask_scores), axis=0)[-best_count:].mean(axis=0)
            result[subtask] = mean if mean.ndim else float(mean)
    return result


def compute_score_interval(gold: Sequence[float], output: Sequence[float], seed: int = 0) -> Interval:
    """Return the 95% bootstrap interval of the official score."""
    return compute_interval(resample_metric(gold, output, Metric.OFFICIAL, seed))


def paired_bootstrap(
    gold: Sequence[float], output: Sequence[float], baseline: Sequence[float], seed: int = 0
) -> Difference:
    """Compare the official scores of `output` and `baseline` on the same resamples of the pairs."""
    output_scores, baseline_scores = (resample_metric(gold, x, Metric.OFFICIAL, seed) for x in (output, baseline))
    difference = official_score(gold, output).official - official_score(gold, baseline).official
    return Difference.from_resamples(difference, output_scores - baseline_scores)


def resample_metric(gold: Sequence[float], output: Sequence[float], metric: Metric, seed: int) -> Float64s:
    """Return `metric` in each bootstrap resample. Equal seeds and pair counts give equal resamples.

    Of n > `MAX_RESAMPLED_PAIRS` pairs, only m = `MAX_RESAMPLED_PAIRS` are resampled, and the deviations of their
    correlations are scaled by sqrt(m / n): the m-out-of-n bootstrap.
    """
    full_score = official_score(gold, output)
    subset = np.sort(np.random.default_rng(seed).permutation(len(gold))[:MAX_RESAMPLED_PAIRS])
    gold_scores, system_scores = np.asarray(gold)[subset], np.asarray(output)[subset]
    scale = math.sqrt(len(subset) / len(gold))
    pearson_r, spearman_rho = compute_pearson(gold_scores, system_scores), compute_spearman(gold_scores, system_scores)

    def resample_pearson(weights: Float64s) -> Float64s:
        return full_score.pearson + scale * (compute_weighted_pearson(gold_scores, system_scores, weights) - pearson_r)

    def resample_spearman(weights: Float64s) -> Float64s:
        deviations = compute_weighted_spearman(gold_scores, system_scores, weights) - spearman_rho
        return full_score.spearman + scale * deviations

    def resample_official(weights: Float64s) -> Float64s:
        return _compute_harmonic_mean(resample_pearson(weights), resample_spearman(weights))

    statistics = {
        Metric.OFFICIAL: resample_official,
        Metric.PEARSON: resample_pearson,
        Metric.SPEARMAN: resample_spearman,
    }
    return run_bootstrap(statistics[metric], len(subset), seed=seed)


def _compute_harmonic_mean(pearson_r: Float64s, spearman_rho: Float64s) -> Float64s:
    """Return 2PS / (P + S), and 0 unless both correlations are positive."""
    both_positive = (pearson_r > 0) & (spearman_rho > 0)
    product = 2 * pearson_r * spearman_rho
    return np.divide(product, pearson_r + spearman_rho, out=np.zeros_like(pearson_r), where=both_positive)
