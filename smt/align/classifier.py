"""The link classifier: a perceptron with one hidden layer, fitted on human alignments.

`python -m scripts.fit_link_classifier` writes the bundled weights.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from smt.align.link_features import LinkFeatures
from smt.common.arrays import Float32s
from smt.common.jit import jit_entry

BUNDLED_CLASSIFIER_PATH = Path(__file__).with_name("link_classifier.json")

_BLOCK_SIZE = 512
_UNROLL_FACTOR = 4
"""It must divide the number of a side's features, and that of the symmetric ones."""


class LinkClassifier(NamedTuple):
    """A network over the concatenated source, target and symmetric features of a candidate."""

    hidden_weights: Float32s
    """Shape (hidden units, features)."""
    hidden_biases: Float32s
    output_weights: Float32s
    output_bias: float

    def predict_probabilities(self, features: LinkFeatures) -> Float32s:
        """Return each candidate's probability.

        The logit is the mean over both orders of the sides, so swapping the sides of a bitext only swaps its links.
        The two orders' activations are `even ± odd`, computed from the sums and differences of the sides' features.
        """
        side_size = len(features.source)
        source_weights, target_weights, other_weights = np.split(self.hidden_weights, [side_size, 2 * side_size], 1)
        sums = np.empty((side_size + len(features.symmetric), len(features.candidates.source)), np.float32)
        differences, sums[side_size:] = np.empty_like(sums[:side_size]), features.symmetric
        for row, sides in enumerate(zip(features.source, features.target, strict=True)):
            np.add(*sides, out=sums[row], dtype=np.float32)
            np.subtract(*sides, out=differences[row], dtype=np.float32)
        even, odd = np.zeros((2, len(self.hidden_biases), sums.shape[1]), np.float32)
        even += self.hidden_biases[:, None]
        _add_product(np.hstack([(source_weights + target_weights) / 2, other_weights]), sums, even)
        _add_product((source_weights - target_weights) / 2, differences, odd)
        logits = np.full(sums.shape[1], self.output_bias, np.float32)
        for weight, even_row, odd_row in zip(self.output_weights / 2, even, odd, strict=True):
            logits += weight * (np.maximum(even_row + odd_row, 0) + np.maximum(even_row - odd_row, 0))
        return (1 + np.tanh(logits / 2)) / 2


@cache
def load_bundled_classifier() -> LinkClassifier:
    """Return the classifier that new aligners get. A stored aligner keeps its own copy."""
    *arrays, output_bias = map(json.loads(BUNDLED_CLASSIFIER_PATH.read_bytes()).get, LinkClassifier._fields)
    hidden_weights, hidden_biases, output_weights = (np.array(values, np.float32) for values in arrays)
    return LinkClassifier(hidden_weights, hidden_biases, output_weights, output_bias)


@jit_entry(fastmath={"contract"})
def _add_product(weights: Float32s, features: Float32s, out: Float32s) -> None:
    """Add `weights @ features` to `out`. Unlike with BLAS, a column's rounding is independent of the other columns."""
    for start in range(0, out.shape[1], _BLOCK_SIZE):
        size = min(_BLOCK_SIZE, out.shape[1] - start)
        for first in range(0, len(features), _UNROLL_FACTOR):
            for unit in range(len(out)):
                for index in range(size):
                    column = np.uint64(start + index)
                    total = out[unit, column]
                    for offset in range(_UNROLL_FACTOR):
                        total += weights[unit, np.uint64(first + offset)] * features[np.uint64(first + offset), column]
                    out[unit, column] = total
