"""Fits a `Ranker` by Adam on the log probability of the right candidates, or of "none" where there is none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semeval.retrieval.ranker import Features, Ranker, compute_probabilities, stack_features
from smt.common.arrays import Bools, Float32s, Int64s, compute_offsets, concatenate_ranges


@dataclass(frozen=True)
class FitSettings:
    hidden_count: int = 24
    step_count: int = 1500
    batch_size: int = 128
    learning_rate: float = 0.01
    weight_decay: float = 1e-3
    seed: int = 0


class Examples(NamedTuple):
    """Flat arrays over the candidates of some queries, in the order of the queries."""

    features: Features
    queries: Int64s
    labels: Bools
    weight: float = 1.0
    """Of each query."""


def fit_ranker(example_sets: Sequence[Examples], settings: FitSettings) -> Ranker:
    names = list(example_sets[0].features)
    inputs = np.concatenate([stack_features(examples.features, names) for examples in example_sets])
    labels = np.concatenate([examples.labels for examples in example_sets])
    lengths = [np.unique(examples.queries, return_counts=True)[1] for examples in example_sets]
    weights = np.repeat([examples.weight for examples in example_sets], list(map(len, lengths)))
    offsets = compute_offsets(np.concatenate(lengths))
    minima, maxima, means, deviations = inputs.min(axis=0), inputs.max(axis=0), inputs.mean(axis=0), inputs.std(axis=0)
    scales = 1 / (deviations + 0.02)
    inputs = np.ascontiguousarray((inputs - means) * scales)
    hidden, biases, outputs, direct, bias = _optimise_parameters(inputs, labels, offsets, weights, settings)
    hidden, direct = hidden * scales[:, None], direct * scales
    output_weights = np.concatenate([outputs, direct, bias - means @ direct])
    return Ranker(names, minima, maxima, hidden, biases - means @ hidden, output_weights)


def _optimise_parameters(
    inputs: Float32s, labels: Bools, offsets: Int64s, weights: np.ndarray, settings: FitSettings
) -> list[Float32s]:
    random, feature_count, hidden_count = np.random.default_rng(settings.seed), inputs.shape[1], settings.hidden_count
    shapes = (feature_count, hidden_count), hidden_count, hidden_count, feature_count, 1
    parameters = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    moments = [[np.zeros_like(parameter), np.zeros_like(parameter)] for parameter in parameters]
    batches = random.choice(len(weights), (settings.step_count, settings.batch_size), p=weights / weights.sum())
    for step, batch in enumerate(batches, 1):
        lengths = offsets[batch + 1] - offsets[batch]
        rows = concatenate_ranges(offsets[batch], lengths)
        gradients = _compute_gradients(parameters, inputs[rows], labels[rows], np.arange(len(batch)).repeat(lengths))
        rate = settings.learning_rate * (1 - (step - 1) / settings.step_count)
        for parameter, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
            gradient = gradient + settings.weight_decay * parameter * (parameter.size > 1)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return parameters


def _compute_gradients(parameters: list[Float32s], inputs: Float32s, labels: Bools, queries: Int64s) -> list[Float32s]:
    hidden_weights, hidden_biases, output_weights, direct_weights, bias = parameters
    hidden = np.maximum(inputs @ hidden_weights + hidden_biases, 0)
    probabilities = compute_probabilities(hidden @ output_weights + inputs @ direct_weights + bias, queries)
    targets = probabilities * labels / (np.bincount(queries, probabilities * labels)[queries] + 1e-300)
    errors = ((probabilities - targets) / (queries[-1] + 1)).astype(np.float32)
    hidden_errors = np.outer(errors, output_weights) * (hidden > 0)
    return [inputs.T @ hidden_errors, hidden_errors.sum(axis=0), errors @ hidden, errors @ inputs, errors.sum()]
