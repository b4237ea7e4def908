"""A conditional logit model: a softmax over the candidates of a word and a null candidate with score 0."""

import numpy as np

from smt.common.arrays import Bools, Float64s, Int64s

_MAX_LOGIT = 200  # keeps exp() finite and positive


def compute_probabilities(features: Float64s, rows: Int64s, weights: Float64s) -> Float64s:
    """Return the probability of each candidate.

    `features` has the shape (candidates, weights), and `rows` gives the source word of each candidate.
    """
    odds = _compute_odds(features, weights)
    return np.asarray(odds / (1 + np.bincount(rows, odds)[rows]))


def fit_weights(features: Float64s, rows: Int64s, is_correct: Bools, prior_mean: Float64s) -> Float64s:
    """Return the maximum a posteriori weights, under a Gaussian prior of unit variance around `prior_mean`.

    The likelihood of a word is the total probability of its candidates with `is_correct`, or that of the null
    candidate if it has none.
    """
    from scipy.optimize import minimize  # slow to import, and a search with stored weights does not need it

    def compute_loss_and_gradient(weights: Float64s) -> tuple[float, Float64s]:
        odds, deviation = _compute_odds(features, weights), weights - prior_mean
        totals, correct_totals = 1 + np.bincount(rows, odds), np.bincount(rows, odds * is_correct)
        correct_totals[correct_totals == 0] = 1
        loss = np.log(totals / correct_totals).sum() + deviation @ deviation / 2
        residuals = odds / totals[rows] - odds * is_correct / correct_totals[rows]
        return float(loss), features.T @ residuals + deviation

    return minimize(compute_loss_and_gradient, prior_mean, jac=True, method="BFGS").x if len(rows) else prior_mean


def _compute_odds(features: Float64s, weights: Float64s) -> Float64s:
    return np.asarray(np.exp((features @ weights).clip(-_MAX_LOGIT, _MAX_LOGIT)))
