"""Pearson's and Spearman's correlations, and their bootstrap.

A bootstrap resample is represented by weights: how often it drew each item. The items then keep their order, so ranking
a thousand resamples takes one sort. Importing scipy.stats would take longer than the computation.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import Float64s

Statistic = Callable[[Float64s], Float64s]
"""Maps weights of shape (resamples, items) to one value for each resample."""

RESAMPLE_COUNT = 1000
_WEIGHT_BATCH_SIZE = 1 << 17
_RELATIVE_TOLERANCE = 1e-12


class Interval(NamedTuple):
    """The bounds of a confidence interval."""

    low: float
    high: float


def compute_pearson(first: ArrayLike, second: ArrayLike) -> float:
    """Return Pearson's r of two equally long sequences; 0 if either is constant or empty."""
    return float(compute_weighted_pearson(first, second, np.ones((1, np.size(first))))[0])


def compute_spearman(first: ArrayLike, second: ArrayLike) -> float:
    """Return Spearman's rho of two equally long sequences, with average ranks for ties; 0 if either is constant."""
    return float(compute_weighted_spearman(first, second, np.ones((1, np.size(first))))[0])


def compute_weighted_pearson(first: ArrayLike, second: ArrayLike, weights: Float64s) -> Float64s:
    """Return Pearson's r in each resample of `weights`, which has shape (resamples, items)."""
    standardised = _standardise_values(first, weights), _standardise_values(second, weights)
    return np.clip(_compute_weighted_dot(*standardised, weights), -1, 1)


def compute_weighted_spearman(first: ArrayLike, second: ArrayLike, weights: Float64s) -> Float64s:
    """Return Spearman's rho in each resample of `weights`, which has shape (resamples, items)."""
    return compute_weighted_pearson(_compute_ranks(first, weights), _compute_ranks(second, weights), weights)


def run_bootstrap(statistic: Statistic, items: int, resamples: int = RESAMPLE_COUNT, seed: int = 0) -> Float64s:
    """Return `statistic` in each of `resamples` resamples of `items` items.

    Equal `items` and `seed` give equal resamples, as paired tests need.
    """
    rng = np.random.default_rng(seed)
    batch_size = max(1, _WEIGHT_BATCH_SIZE // max(items, 1))
    sizes = (min(batch_size, resamples - start) for start in range(0, resamples, batch_size))
    return np.concatenate([statistic(_draw_weights(rng, size, items)) for size in sizes])


def compute_interval(resampled: Float64s, confidence: float = 0.95) -> Interval:
    """Return the percentile interval of a statistic's `resampled` values, at the level `confidence`."""
    low, high = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(float(low), float(high))


def _compute_ranks(values: ArrayLike, weights: Float64s) -> Float64s:
    """Return each item's average 1-based rank in each resample, shape (resamples, items)."""
    values = np.asarray(values)
    _, tie_groups, group_sizes = np.unique(values, return_inverse=True, return_counts=True)
    group_weights = np.add.reduceat(weights[:, np.argsort(values)], np.cumsum(group_sizes) - group_sizes, axis=1)
    ranks = np.cumsum(group_weights, axis=1) - (group_weights - 1) / 2
    return ranks[:, tie_groups]


def _draw_weights(rng: np.random.Generator, resample_count: int, item_count: int) -> Float64s:
    indices = rng.integers(item_count, size=(resample_count, item_count))
    indices += item_count * np.arange(resample_count)[:, None]
    return np.bincount(indices.ravel(), minlength=indices.size).reshape(indices.shape).astype(np.float64)


def _standardise_values(values: ArrayLike, weights: Float64s) -> Float64s:
    """Return `values` with weighted mean 0 and norm 1 in each resample; zeros if they differ only by rounding error."""
    values = np.broadcast_to(np.asarray(values, np.float64), weights.shape)
    totals = np.maximum(weights.sum(axis=1), 1)
    means = np.einsum("ri,ri->r", values, weights) / totals
    centred = values - means[:, None]
    norms = np.sqrt(_compute_weighted_dot(centred, centred, weights))
    has_variance = norms > _RELATIVE_TOLERANCE * np.abs(means) * np.sqrt(totals)
    centred /= np.where(has_variance, norms, np.inf)[:, None]
    return centred


def _compute_weighted_dot(first: Float64s, second: Float64s, weights: Float64s) -> Float64s:
    return np.einsum("ri,ri,ri->r", first, second, weights)
