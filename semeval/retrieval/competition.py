"""Features of a candidate match in the context of all others: the left terms compete for the right ones."""

import numpy as np

from semeval.retrieval.settings import MatchSettings
from smt.common.arrays import Float32s, Float64s, Int64s

_MAX_LOGIT = 25
"""Beyond it, sums of odds would lose the precision that subtracting one of them needs."""


def extract_context_features(
    logits: Float32s, right_rows: Int64s, right_count: int, settings: MatchSettings
) -> dict[str, np.ndarray]:
    """Return arrays of the shape of `logits` and `right_rows`, which is (left terms, candidates)."""
    logits = logits.clip(-_MAX_LOGIT, _MAX_LOGIT)
    odds = np.exp(logits, dtype=np.float64)
    probabilities = odds / (1 + odds.sum(axis=1, keepdims=True))
    features = {
        "logit": logits,
        "row margin": logits - np.log1p(_sum_others_in_row(odds)),
        "column margin": logits - np.log1p(_sum_others_in_column(odds, right_rows)),
        "other claims": np.log(0.01 + _sum_others_in_column(probabilities, right_rows)),
    }
    for name, log_odds in (("", 0.0), (" if all have partners", settings.partner_log_odds)):
        prior_odds = odds * np.exp(log_odds)
        availability = propagate_beliefs(prior_odds, right_rows, settings)
        beliefs = prior_odds * availability
        features[f"availability{name}"] = np.log(availability)
        features[f"belief{name}"] = np.log(beliefs) - np.log1p(_sum_others_in_row(beliefs))
    list_features = _describe_lists(probabilities, right_rows, right_count)
    return features | {name: np.broadcast_to(value, logits.shape) for name, value in list_features.items()}


def propagate_beliefs(odds: Float64s, right_rows: Int64s, settings: MatchSettings) -> Float64s:
    """Return for each candidate the probability that no other left term takes its right term.

    This is loopy belief propagation for a partial one-to-one matching (Williams and Lau, 2014).
    """
    availability, floor = np.ones_like(odds), settings.sharing_probability
    for _ in range(settings.propagation_iteration_count):
        claims = odds / (1 + _sum_others_in_row(odds * availability))
        availability = floor + (1 - floor) / (1 + _sum_others_in_column(claims, right_rows))
    return availability


def _describe_lists(probabilities: Float64s, right_rows: Int64s, right_count: int) -> dict[str, float]:
    """Return the evidence of how many terms have a partner, and of how many share one."""
    claims = np.bincount(right_rows.ravel(), probabilities.ravel(), right_count)
    strong_claims = np.bincount(right_rows.ravel(), probabilities.ravel() ** 4)
    return {
        "left count": np.log(len(probabilities)),
        "right count": np.log(right_count),
        "matched left fraction": probabilities.max(axis=1).mean(),
        "matched right fraction": np.minimum(claims, 1).mean(),
        "shared fraction": np.maximum(strong_claims - 1, 0).sum() / (strong_claims.sum() + 1),
    }


def _sum_others_in_row(values: Float64s) -> Float64s:
    return np.maximum(values.sum(axis=1, keepdims=True) - values, 0)


def _sum_others_in_column(values: Float64s, right_rows: Int64s) -> Float64s:
    return np.maximum(np.bincount(right_rows.ravel(), values.ravel())[right_rows] - values, 0)
