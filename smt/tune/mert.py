"""Och's (2003) minimum error rate training on fixed n-best lists: coordinate ascent with exact line search."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int32s, Int64s, compute_offsets
from smt.executor import SERIAL, Executor
from smt.tune.line_search import MIN_INTERVAL_WIDTH, Lines, search_line
from smt.tune.metrics import Metric


@dataclass(frozen=True)
class MertSettings:
    """The stopping rule and the fallback of `optimise_weights`. Gains are fractions of the metric's value."""

    tolerance: float = 5e-4
    """Coordinate ascent stops when no weight gives a greater gain."""
    wide_search_radius: float = 10
    """The size of the fallback's trust region, in multiples of the normal one."""
    min_wide_search_gain: float = 0.05
    """The fallback's result needs this gain, which is more than overfitting a development set gives."""


class HypothesisPool(NamedTuple):
    """The hypotheses of all sentences. Those of sentence i are `offsets[i]` to `offsets[i + 1]`."""

    offsets: Int64s
    features: Float64s  # (features, hypotheses)
    feature_order: Int32s  # (features, hypotheses): each sentence's hypotheses in ascending order of each feature
    statistics: Float64s  # (hypotheses, the metric's columns)

    @classmethod
    def from_lists(cls, features: Sequence[Float64s], statistics: Sequence[Float64s]) -> HypothesisPool:
        """Build a pool from each sentence's matrices of `features` and `statistics`, with a row per hypothesis."""
        offsets = compute_offsets(list(map(len, features)))
        columns = np.ascontiguousarray(np.concatenate(features).T)
        feature_order = np.empty(columns.shape, np.int32)
        for start, stop in pairwise(offsets):
            feature_order[:, start:stop] = start + columns[:, start:stop].argsort(axis=1)
        return cls(offsets, columns, feature_order, np.concatenate(statistics, dtype=np.float64))

    def find_varying_features(self) -> Int64s:
        """Return the features that differ between the hypotheses of some sentence. No other weight can be learnt."""
        lowest, highest = self.feature_order[:, self.offsets[:-1]], self.feature_order[:, self.offsets[1:] - 1]
        ranges = np.take_along_axis(self.features, highest, 1) - np.take_along_axis(self.features, lowest, 1)
        return np.flatnonzero(ranges.max(axis=1) > MIN_INTERVAL_WIDTH)

    def compute_scores(self, weights: Float64s) -> Float64s:
        """Return the model score of every hypothesis. BLAS is avoided, since its sums depend on its thread count."""
        return np.einsum("f,fc->c", weights, self.features)

    def compute_metric(self, weights: Float64s, metric: Metric) -> float:
        """Return the value of `metric` for the best hypothesis of each sentence under `weights`."""
        scores = self.compute_scores(weights)
        max_scores = np.maximum.reduceat(scores, self.offsets[:-1])
        best = np.flatnonzero(scores == max_scores.repeat(np.diff(self.offsets)))
        return float(metric.score(self.statistics[best[np.searchsorted(best, self.offsets[:-1])]].sum(axis=0)))

    def get_lines(self, scores: Float64s, feature: int) -> Lines:
        """Return the hypotheses' scores as functions of a step along `feature`, given their current `scores`."""
        return Lines(self.offsets, scores, self.features[feature], self.feature_order[feature], self.statistics)


def run_coordinate_ascent(
    initial: Float64s, pool: HypothesisPool, metric: Metric, bounds: Float64s, tolerance: float
) -> Float64s:
    """Return a local optimum of `metric` from the `initial` weights, within `bounds` of shape (features, 2)."""
    weights, scores, value = initial.copy(), pool.compute_scores(initial), pool.compute_metric(initial, metric)
    features, converged_count = np.flatnonzero(bounds[:, 0] < bounds[:, 1]).tolist(), 0
    for feature in cycle(features):
        step_limits = (bounds[feature] - weights[feature]).tolist()
        new_value, step = search_line(pool.get_lines(scores, feature), metric, step_limits)
        converged_count = 1 if new_value > value + tolerance * abs(value) else converged_count + 1
        if new_value > value:
            weights[feature] += step
            scores += step * pool.features[feature]
            value = new_value
        if converged_count == len(features):
            break
    return weights


def _run_restart(seed: int, pool: HypothesisPool, metric: Metric, bounds: Float64s, tolerance: float) -> Float64s:
    """Run coordinate ascent from a random point, with the sentences weighted by the Bayesian bootstrap."""
    rng = np.random.default_rng(seed)
    sample_weights = rng.exponential(size=len(pool.offsets) - 1).repeat(np.diff(pool.offsets))
    initial = (bounds.mean(axis=1) + rng.uniform(*bounds.T)) / 2
    resampled = pool._replace(statistics=pool.statistics * sample_weights[:, None])
    return run_coordinate_ascent(initial, resampled, metric, bounds, tolerance)


def optimise_weights(
    pool: HypothesisPool,
    metric: Metric,
    initial: Float64s,
    features: Int64s,
    restarts: int,
    rng: np.random.Generator,
    executor: Executor = SERIAL,
    settings: MertSettings = MertSettings(),
) -> Float64s:
    """Return weights that improve `metric` by changing `features`, on the scale of `initial`; or `initial` itself.

    N-best lists say little about weights far from those that produced them, so the search has a trust region: a weight
    moves by at most its own or the mean magnitude. The best local optimum overfits the development set, so the result
    is the mean over `restarts` (bagging, Breiman 1996). If that gains nothing, as on a plateau, the fallback is one
    search of a wider region.
    """
    scale, initial_value = np.abs(initial[features]).mean() or 1.0, pool.compute_metric(initial, metric)
    radii = np.zeros_like(initial)
    radii[features] = np.maximum(scale, np.abs(initial[features]))
    bounds, wide_bounds = (
        initial[:, None] + np.outer(radii, [-factor, factor]) for factor in (1, settings.wide_search_radius)
    )

    seeds = rng.integers(2**32, size=restarts).tolist()
    local_optima = list(executor.map(_run_restart, seeds, pool, metric, bounds, settings.tolerance))
    weights = np.mean(
        local_optima or [run_coordinate_ascent(initial, pool, metric, bounds, settings.tolerance)], axis=0
    )
    if pool.compute_metric(weights, metric) <= initial_value:
        weights = run_coordinate_ascent(initial, pool, metric, wide_bounds, settings.tolerance)
        if pool.compute_metric(weights, metric) <= initial_value + settings.min_wide_search_gain * abs(initial_value):
            return initial
    weights[features] *= scale / (np.abs(weights[features]).mean() or 1.0)
    return weights if weights[features].any() else initial
