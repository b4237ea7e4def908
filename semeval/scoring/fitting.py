"""Fits a `FittedScorer` to rated pairs from sets with different scales, by bounded least squares."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from semeval.scoring.features import Feature
from semeval.scoring.fitted import FeatureCurve, FittedScorer
from semeval.scoring.scores import MAX_SCORE
from smt.common.arrays import Float32s, Float64s, Int64s


@dataclass(frozen=True)
class FittingSettings:
    """The regularisation and the iteration limit of the optimiser."""

    ridge_penalty: float = 2e-4
    """On the change of a curve between two knots."""
    max_iteration_count: int = 300


class CurveShape(NamedTuple):
    """What a feature's curve may look like."""

    direction: int
    """1 for non-decreasing, -1 for non-increasing, 0 for unconstrained."""
    knots: tuple[float, ...]
    depends_on_part_of_speech: bool = True


class Ratings(NamedTuple):
    """An item for each pair. A pair with the weight 0 is not rated."""

    targets: Float64s
    """From 0 to 1."""
    weights: Float64s
    scale_ids: Int64s
    """0 is the scorer's feature_increments scale. Each other scale gets a fitted affine map of the logit."""


class Constraints(NamedTuple):
    """Soft inequalities `matrix @ scores >= bounds`, with a squared hinge loss."""

    matrix: csr_array
    """Shape (constraints, pairs)."""
    bounds: Float64s
    weights: Float64s


def fit_scorer(
    values: Mapping[Feature, Float32s],
    shapes: Mapping[Feature, CurveShape],
    ratings: Ratings,
    constraints: Constraints,
    settings: FittingSettings = FittingSettings(),
) -> FittedScorer:
    """Return the scorer with a curve for each of `shapes`. `values` holds each feature's value for each pair."""
    nouns = np.asarray(values.get(Feature.NOUNS, 1), np.float32).reshape(-1, 1)
    blocks, directions, means = [], [], {}
    for feature, (direction, knots, is_split) in shapes.items():
        ramps = np.clip((values[feature][:, None] - knots[:-1]) / np.diff(knots), 0, 1).astype(np.float32)
        means[feature] = np.average(ramps, axis=0, weights=ratings.weights)
        ramps -= means[feature]
        blocks.append(np.hstack([nouns * ramps, (1 - nouns) * ramps]) if is_split else ramps)
        directions += [direction] * blocks[-1].shape[1]
    intercept, increments = _minimise_loss(np.hstack(blocks), directions, ratings, constraints, settings)

    curves, boundaries = [], np.cumsum([block.shape[1] for block in blocks])[:-1]
    for (feature, shape), feature_increments in zip(shapes.items(), np.split(increments, boundaries), strict=True):
        steps = feature_increments.reshape(-1, len(shape.knots) - 1)[[0, -1]]
        logits = np.cumulative_sum(steps, axis=1, include_initial=True) - (steps @ means[feature])[:, None]
        curves.append(FeatureCurve(feature, np.vstack([shape.knots, logits])))
    neutral_score = MAX_SCORE * np.average(ratings.targets, weights=ratings.weights * (ratings.scale_ids == 0))
    return FittedScorer(intercept, tuple(curves), float(neutral_score))


def _minimise_loss(
    design: Float32s, directions: list[int], ratings: Ratings, constraints: Constraints, settings: FittingSettings
) -> tuple[float, Float64s]:
    """Return the intercept and the coefficients of the columns of `design`, whose signs `directions` bound."""
    column_scales = design.std(axis=0) + 0.05  # preconditions the problem
    design, (targets, weights, scale_ids) = design / column_scales, ratings
    column_count, scale_count = design.shape[1], scale_ids.max() + 1

    def compute_loss(parameters: Float64s) -> tuple[float, Float64s]:
        coefficients, (intercept,), slopes, offsets = np.split(parameters, np.cumsum([column_count, 1, scale_count]))
        logits, slopes = design @ coefficients.astype(np.float32) + intercept, 1 + slopes[scale_ids]
        predictions, scores = expit(slopes * logits + offsets[scale_ids]), MAX_SCORE * expit(logits)
        errors, violations = predictions - targets, np.maximum(constraints.bounds - constraints.matrix @ scores, 0)
        increments = coefficients / column_scales
        loss = (
            weights @ errors**2 + constraints.weights @ violations**2 + settings.ridge_penalty * increments @ increments
        )

        rating_gradient = weights * errors * predictions * (1 - predictions)
        score_gradient = -(constraints.weights * violations) @ constraints.matrix
        logit_gradient = slopes * rating_gradient + score_gradient * scores * (1 - scores / MAX_SCORE)
        return loss, 2 * np.concatenate([
            logit_gradient.astype(np.float32) @ design + settings.ridge_penalty * increments / column_scales,
            [logit_gradient.sum()],
            np.bincount(scale_ids, rating_gradient * logits),
            np.bincount(scale_ids, rating_gradient),
        ])  # fmt: skip

    free, fixed = (None, None), (0, 0)
    bounds = [{1: (0, None), -1: (None, 0), 0: free}[direction] for direction in directions]
    bounds += [free, *2 * [fixed, *[free] * (scale_count - 1)]]
    options = {"maxiter": settings.max_iteration_count, "ftol": 1e-7}
    result = minimize(compute_loss, np.zeros(len(bounds)), method="L-BFGS-B", jac=True, bounds=bounds, options=options)
    return float(result.x[column_count]), result.x[:column_count] / column_scales
