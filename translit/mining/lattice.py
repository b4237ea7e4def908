"""The character alignments of two words: forward-backward and Viterbi over their edit lattice.

A unit is a pair of characters, an insertion or a deletion. `units[f, e]` is its probability, and the last row and
column are for `EPSILON`. Cell (i, j) of a lattice has consumed i source characters and j target characters.
"""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int32s, Int64s
from smt.common.jit import jit_entry, jit_internal
from smt.corpus.coded import Sentences
from translit.constants import MAX_WORD_LENGTH

EPSILON = -1
"""The empty side of an insertion or a deletion."""
MIN_PROBABILITY = 1e-300
"""Added to the probability of a pair, so that its logarithm is finite."""

_MIN_POSTERIOR = 1e-6  # below this, the backward pass is skipped
_COST_SCALE = 1000
_LATTICE_SHAPE = (MAX_WORD_LENGTH + 1, MAX_WORD_LENGTH + 1)


class Alignments(NamedTuple):
    """The units of many word pairs. Those of pair k are at offsets[k] to offsets[k + 1]."""

    source: Int32s
    target: Int32s
    offsets: Int64s


class Expectation(NamedTuple):
    """The expected count of each unit in transliterations, and p_tr of each pair."""

    counts: Float64s
    probabilities: Float64s


def compute_expectation(source: Sentences, target: Sentences, units: Float64s, noise: Float64s) -> Expectation:
    """Run the E-step. Pair k is weighted by its posterior p_tr / (p_tr + noise[k])."""
    expectation = Expectation(np.zeros_like(units), np.empty(len(noise)))
    _run_forward_backward(source, target, units, noise, np.empty((2, *_LATTICE_SHAPE)), expectation)
    return expectation


def compute_viterbi_alignments(source: Sentences, target: Sentences, units: Float64s) -> Alignments:
    """Return the most probable sequence of units for each pair of `source` and `target` words."""
    capacity = len(source.tokens) + len(target.tokens)
    output = Alignments(np.empty(capacity, np.int32), np.empty(capacity, np.int32), np.zeros_like(source.offsets))
    # Integer sums do not depend on the order of addition, so ties such as "ll" are broken alike in every word.
    costs = np.rint(-_COST_SCALE * np.log(units)).astype(np.int64)
    _run_viterbi(source, target, costs, np.empty(_LATTICE_SHAPE, np.int64), output)
    return Alignments(output.source[: output.offsets[-1]], output.target[: output.offsets[-1]], output.offsets)


@jit_internal
def _run_forward(f: Int32s, e: Int32s, units: Float64s, forward: Float64s) -> float:
    """Fill `forward` and return p_tr(e, f): the sum over alignments of the product of their units (equation 3)."""
    forward[0, 0] = 1.0
    for j in range(len(e)):
        forward[0, j + 1] = forward[0, j] * units[EPSILON, e[j]]
    for i in range(len(f)):
        deletion = units[f[i], EPSILON]
        total = forward[i + 1, 0] = forward[i, 0] * deletion
        for j in range(len(e)):
            total = total * units[EPSILON, e[j]] + (forward[i, j] * units[f[i], e[j]] + forward[i, j + 1] * deletion)
            forward[i + 1, j + 1] = total
    return float(forward[len(f), len(e)])


@jit_internal
def _run_backward(f: Int32s, e: Int32s, units: Float64s, lattices: Float64s, scale: float, counts: Float64s) -> None:
    """Add to `counts` the probability of all paths through each edge, times `scale`."""
    forward, backward = lattices[0], lattices[1]
    for i in range(len(f), -1, -1):
        for j in range(len(e), -1, -1):
            total = scale if i == len(f) and j == len(e) else 0.0
            if i < len(f) and j < len(e):
                suffix = units[f[i], e[j]] * backward[i + 1, j + 1]
                counts[f[i], e[j]] += forward[i, j] * suffix
                total += suffix
            if i < len(f):
                suffix = units[f[i], EPSILON] * backward[i + 1, j]
                counts[f[i], EPSILON] += forward[i, j] * suffix
                total += suffix
            if j < len(e):
                suffix = units[EPSILON, e[j]] * backward[i, j + 1]
                counts[EPSILON, e[j]] += forward[i, j] * suffix
                total += suffix
            backward[i, j] = total


@jit_entry
def _run_forward_backward(
    source: Sentences, target: Sentences, units: Float64s, noise: Float64s, lattices: Float64s, output: Expectation
) -> None:
    for pair in range(len(noise)):
        f = source.tokens[source.offsets[pair] : source.offsets[pair + 1]]
        e = target.tokens[target.offsets[pair] : target.offsets[pair + 1]]
        probability = output.probabilities[pair] = _run_forward(f, e, units, lattices[0]) + MIN_PROBABILITY
        if probability > _MIN_POSTERIOR * noise[pair]:
            _run_backward(f, e, units, lattices, 1 / (probability + noise[pair]), output.counts)


@jit_internal
def _compute_suffix_costs(f: Int32s, e: Int32s, costs: Int64s, suffix_costs: Int64s) -> None:
    """Fill `suffix_costs` with the minimum cost of a path from each cell to the last."""
    for i in range(len(f), -1, -1):
        for j in range(len(e), -1, -1):
            best = 0 if i == len(f) and j == len(e) else 1 << 60
            if i < len(f) and j < len(e):
                best = costs[f[i], e[j]] + suffix_costs[i + 1, j + 1]
            if i < len(f):
                best = min(best, costs[f[i], EPSILON] + suffix_costs[i + 1, j])
            if j < len(e):
                best = min(best, costs[EPSILON, e[j]] + suffix_costs[i, j + 1])
            suffix_costs[i, j] = best


@jit_entry
def _run_viterbi(source: Sentences, target: Sentences, costs: Int64s, suffix_costs: Int64s, output: Alignments) -> None:
    size = 0
    for pair in range(len(source.offsets) - 1):
        f = source.tokens[source.offsets[pair] : source.offsets[pair + 1]]
        e = target.tokens[target.offsets[pair] : target.offsets[pair + 1]]
        _compute_suffix_costs(f, e, costs, suffix_costs)
        i = j = 0
        while i < len(f) or j < len(e):
            cost = suffix_costs[i, j]
            substitution = i < len(f) and j < len(e) and cost == costs[f[i], e[j]] + suffix_costs[i + 1, j + 1]
            deletion = not substitution and i < len(f) and cost == costs[f[i], EPSILON] + suffix_costs[i + 1, j]
            output.source[size] = f[i] if substitution or deletion else EPSILON
            output.target[size] = EPSILON if deletion else e[j]
            i += substitution or deletion
            j += not deletion
            size += 1
        output.offsets[pair + 1] = size
