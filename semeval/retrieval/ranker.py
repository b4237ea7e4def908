"""A listwise ranker: a perceptron with one hidden layer scores candidates, and a softmax includes "none of them"."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smt.common.arrays import Float32s, Float64s, Int64s

COEFFICIENTS_PATH = Path(__file__).with_name("coefficients.json")
"""Written by scripts/evaluate_retrieval.py."""

type Features = Mapping[str, ArrayLike]
"""For each feature's name, its value for each candidate."""


class Ranker(NamedTuple):
    """The fitted coefficients of one perceptron."""

    feature_names: list[str]
    minima: Float32s
    maxima: Float32s
    """Features are clipped to the range that they had in training, so that nothing is extrapolated."""
    hidden_weights: Float32s
    """Shape (features, hidden units)."""
    hidden_biases: Float32s
    output_weights: Float32s
    """Of the hidden units, then of the features, then the bias."""

    def predict_logits(self, features: Features) -> Float32s:
        """Return each candidate's log odds against "none of them"."""
        inputs = stack_features(features, self.feature_names).clip(self.minima, self.maxima)
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_biases, 0)
        hidden_count, weights = hidden.shape[1], self.output_weights
        return hidden @ weights[:hidden_count] + inputs @ weights[hidden_count:-1] + weights[-1]


def stack_features(features: Features, names: list[str]) -> Float32s:
    """Return the `features` of these `names` as columns, shape (candidates, len(names))."""
    return np.array([np.ravel(features[name]) for name in names], np.float32).T


def compute_probabilities(logits: Float32s, queries: Int64s) -> Float64s:
    """Return the softmax of `logits` among the candidates of each query and an alternative with logit 0."""
    odds = np.exp(logits, dtype=np.float64)
    return odds / (1 + np.bincount(queries, odds)[queries])


@cache
def load_rankers() -> dict[str, Ranker]:
    """Return the fitted rankers by name."""
    return {
        name: Ranker(fields[0], *(np.array(field, np.float32) for field in fields[1:]))
        for name, fields in json.loads(COEFFICIENTS_PATH.read_text("utf-8")).items()
    }
