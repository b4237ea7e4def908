"""The HMM distortion model (Vogel et al. 1996), in which a link depends on the jump from the previous link.

Position 0 precedes the first word and position `width` follows the last; every path runs from one to the other. A word
that NULL generates is a self-transition (Och and Ney 2003). So is a uniform link, whose position is drawn as in IBM1:
a verb that moves far then costs one improbable event instead of three improbable jumps.

All jumps longer than `MAX_JUMP` share one weight, so a forward-backward step is a short convolution plus a sum, and a
pair takes time proportional to its cell count. `LANE_COUNT` pairs of similar size are processed together, one per SIMD
lane. Lanes are independent.
"""

from typing import NamedTuple

import numpy as np

from smt.align.matrices import NULL_POSITION, AlignmentMatrices, get_cell_index
from smt.common.arrays import Float32s, Float64s, Int64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal

MAX_JUMP = 7
FAR_BUCKET = 2 * MAX_JUMP + 1
"""A jump by `d` is in bucket `MAX_JUMP + d`, or in this one if `abs(d) > MAX_JUMP`."""

LANE_COUNT = 32

_NUMERATOR, _DENOMINATOR = 0, 1


class HmmTransitionModel(NamedTuple):
    """p(i | k) is the weight of the jump from k to i, normalised over all jumps from k that stay in the sentence."""

    weights: Float32s
    """One per bucket."""
    null_probability: float
    uniform_link_probability: float

    @classmethod
    def initialise(cls, null_probability: float, uniform_link_probability: float) -> HmmTransitionModel:
        """Return a model whose weights decay geometrically with the distance from a jump of +1."""
        near_weights = 0.6 ** np.abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1)
        return cls(np.append(near_weights + 0.02, 0.03).astype(np.float32), null_probability, uniform_link_probability)

    def compute_posteriors(self, matrices: AlignmentMatrices) -> tuple[Int64s, Float64s]:
        """Replace the scores in `matrices` by posteriors. Return indices into `allocate_counts()` and their counts."""
        excess = self.weights[:FAR_BUCKET] - self.weights[FAR_BUCKET]
        self_transitions = np.array([self.null_probability, self.uniform_link_probability], np.float32)
        odds = self_transitions / (1 - self_transitions.sum())
        weights = _JumpWeights(self.weights, excess, excess[::-1].copy(), np.append(0, excess).cumsum(), *odds)
        order = np.lexsort((matrices.heights.astype(np.uint16), matrices.widths.astype(np.uint16)))
        counts = self.allocate_counts()
        _run_forward_backward(matrices, order, weights, _Trellis.allocate(matrices), counts.reshape(2, -1))
        return np.arange(len(counts)), counts

    def allocate_counts(self) -> Float64s:
        """Return zeros for the numerator and the denominator of each weight."""
        return np.zeros(2 * len(self.weights))

    def estimate_weights(self, counts: Float64s) -> HmmTransitionModel:
        """Return the model after one minorise-maximise step on the summed `counts`."""
        numerators, denominators = counts.reshape(2, -1)
        weights = (np.maximum(numerators, 0) + self.weights) / (denominators + 1)
        return self._replace(weights=(weights / weights.sum()).astype(np.float32))

    def merge_previous(self, previous: HmmTransitionModel, fraction: float) -> HmmTransitionModel:
        """Return the interpolation with `previous`, which was trained on `fraction` of all tokens."""
        return self._replace(weights=self.weights + np.float32(fraction) * (previous.weights - self.weights))


class _JumpWeights(NamedTuple):
    buckets: Float32s
    excess: Float32s
    """The weights of the near buckets minus that of `FAR_BUCKET`."""
    reversed_excess: Float32s
    cumulative_excess: Float64s
    null_odds: np.float32
    uniform_link_odds: np.float32


class _Trellis(NamedTuple):
    """The workspace for one batch. Within a row, position `k` of a lane has the index `k * LANE_COUNT + lane`.

    A shorter pair is padded with leading rows that self-transition with probability 1, and a narrower one with zeros.
    """

    scores: Float32s
    """Lexical scores, divided by their position's transition normaliser. The backward pass writes posteriors here."""
    alpha: Float32s
    scale: Float32s
    """The factor that normalised each row of `alpha`."""
    beta: Float32s
    visits: Float32s
    """The expected number of jumps to each position."""
    padded: Float32s
    """The input of the convolution, with `MAX_JUMP` positions of zeros on either side."""
    convolved: Float32s
    total: Float32s

    @classmethod
    def allocate(cls, matrices: AlignmentMatrices) -> _Trellis:
        height, row_size = matrices.heights.max(), (matrices.widths.max() + 2 * MAX_JUMP) * LANE_COUNT
        scores, alpha = np.empty((2, height, row_size), np.float32)
        scale, total = np.empty((height, LANE_COUNT), np.float32), np.empty(LANE_COUNT, np.float32)
        beta, visits, padded, convolved = np.zeros((4, row_size), np.float32)
        return cls(scores, alpha, scale, beta, visits, padded, convolved, total)


@jit_entry
def _run_forward_backward(
    matrices: AlignmentMatrices, order: Int64s, weights: _JumpWeights, trellis: _Trellis, counts: Float64s
) -> None:
    """Process the pairs in `order`, which sorts them by width."""
    for start in range(0, len(order), LANE_COUNT):
        batch = order[start : start + LANE_COUNT]
        height, width = int64(0), matrices.widths[batch[-1]]
        for pair in batch:
            height = max(height, matrices.heights[pair])
        _reset_trellis(trellis, height, width)
        _load_scores(trellis, weights, height, matrices, batch)
        for row in range(1, height):
            _step_forward(trellis, weights, row, width)
        _initialise_backward(trellis, weights, height, matrices, batch, counts)
        for row in range(height - 1, 0, -1):
            _step_backward(trellis, weights, row, width)
            _count_near_jumps(trellis, weights, row, width, counts)
        _store_posteriors(trellis, weights, height, matrices, batch)
        _accumulate_denominators(trellis, weights, matrices, batch, counts)


@jit_internal
def _get_lane_index(position: int, lane: int) -> np.uint64:
    return np.uint64(position * LANE_COUNT + lane)


@jit_internal
def _get_near_buckets(k: int, width: int) -> tuple[int, int]:
    """Return the half-open range of near buckets whose jumps from `k` reach a word or the end."""
    return MAX_JUMP + max(1 - k, -MAX_JUMP), MAX_JUMP + min(width - k, MAX_JUMP) + 1


@jit_internal
def _compute_normaliser(weights: _JumpWeights, k: int, width: int) -> np.float32:
    """Return the total weight of the jumps from `k` that reach a word or the end."""
    start, stop = _get_near_buckets(k, width)
    far_total = width * weights.buckets[FAR_BUCKET]
    return np.float32(far_total + weights.cumulative_excess[stop] - weights.cumulative_excess[start])


@jit_internal(fastmath={"reassoc"})
def _compute_self_transition_score(
    weights: _JumpWeights, matrices: AlignmentMatrices, pair: int, row: int
) -> np.float32:
    """Return the score of generating `row` without a jump: by NULL, or by a uniform link."""
    total = np.float32(0)
    for k in range(1, matrices.widths[pair]):
        total += matrices.cells[get_cell_index(matrices, pair, row, k)]
    mean = total / np.float32(matrices.widths[pair] - 1)
    null_score = matrices.cells[get_cell_index(matrices, pair, row, NULL_POSITION)]
    return weights.null_odds * null_score + weights.uniform_link_odds * mean


@jit_internal
def _reset_trellis(trellis: _Trellis, height: int, width: int) -> None:
    for row in range(1, height):
        for index in range(width * LANE_COUNT):
            trellis.scores[row, index] = index < LANE_COUNT
    for index in range((width + 2 * MAX_JUMP) * LANE_COUNT):
        trellis.alpha[0, index] = trellis.visits[index] = index < LANE_COUNT
        trellis.beta[index] = trellis.padded[index] = 0


@jit_internal
def _load_scores(
    trellis: _Trellis, weights: _JumpWeights, height: int, matrices: AlignmentMatrices, batch: Int64s
) -> None:
    for lane, pair in enumerate(batch):
        width, padding = matrices.widths[pair], height - matrices.heights[pair]
        for row in range(1, matrices.heights[pair]):
            trellis.scores[padding + row, lane] = _compute_self_transition_score(weights, matrices, pair, row)
        for k in range(1, width):
            factor = np.float32(1) / _compute_normaliser(weights, k, width)
            for row in range(1, matrices.heights[pair]):
                score = matrices.cells[get_cell_index(matrices, pair, row, k)]
                trellis.scores[np.uint64(padding + row), _get_lane_index(k, lane)] = factor * score


@jit_internal(fastmath={"contract"})
def _convolve(trellis: _Trellis, taps: Float32s, width: int) -> None:
    for index in range(width * LANE_COUNT):
        total = np.float32(0)
        for tap in range(FAR_BUCKET):
            total += taps[tap] * trellis.padded[_get_lane_index(tap, index)]
        trellis.convolved[index] = total


@jit_internal
def _step_forward(trellis: _Trellis, weights: _JumpWeights, row: int, width: int) -> None:
    """alpha(i) = score(i) * sum over k of previous(k) * weight(i - k), plus previous(i) * self-transition score."""
    scores, previous, alpha, total = trellis.scores[row], trellis.alpha[row - 1], trellis.alpha[row], trellis.total
    far_weight = weights.buckets[FAR_BUCKET]
    lane_count = len(total)  # with a constant, LLVM would unroll the loops instead of vectorising them
    for index in range(width * LANE_COUNT):
        trellis.padded[_get_lane_index(int64(MAX_JUMP), index)] = previous[index]
    _convolve(trellis, weights.reversed_excess, width)
    for lane in range(lane_count):
        total[lane] = alpha[lane] = previous[lane] * scores[lane]
    for i in range(1, width):
        for lane in range(lane_count):
            state = _get_lane_index(i, lane)
            alpha[state] = scores[state] * (trellis.convolved[state] + far_weight) + previous[state] * scores[lane]
            total[lane] += alpha[state]
    for lane in range(lane_count):
        trellis.scale[row, lane] = np.float32(1) / total[lane]
    for i in range(width):
        for lane in range(lane_count):
            alpha[_get_lane_index(i, lane)] *= trellis.scale[row, lane]


@jit_internal
def _initialise_backward(
    trellis: _Trellis, weights: _JumpWeights, height: int, matrices: AlignmentMatrices, batch: Int64s, counts: Float64s
) -> None:
    """Set beta from the final jump to the end of the sentence, and count that jump."""
    alpha = trellis.alpha[height - 1]
    for lane, pair in enumerate(batch):
        width, total = matrices.widths[pair], np.float32(0)
        for k in range(width):
            total += alpha[_get_lane_index(k, lane)] * weights.buckets[min(MAX_JUMP + width - k, FAR_BUCKET)]
        for k in range(width):
            bucket = min(MAX_JUMP + width - k, FAR_BUCKET)
            trellis.beta[_get_lane_index(k, lane)] = beta = weights.buckets[bucket] / total
            counts[_NUMERATOR, bucket] += alpha[_get_lane_index(k, lane)] * beta
        counts[_NUMERATOR, FAR_BUCKET] -= 1


@jit_internal
def _step_backward(trellis: _Trellis, weights: _JumpWeights, row: int, width: int) -> None:
    """previous beta(k) = sum over i of weight(i - k) * score(i) * beta(i), plus beta(k) * self-transition score."""
    scores, scale, beta, total = trellis.scores[row], trellis.scale[row], trellis.beta, trellis.total
    far_weight, lane_count = weights.buckets[FAR_BUCKET], len(total)
    for lane in range(lane_count):
        total[lane] = trellis.padded[_get_lane_index(int64(MAX_JUMP), lane)] = 0
        scores[lane] *= scale[lane]
    for i in range(1, width):
        for lane in range(lane_count):
            state = _get_lane_index(i, lane)
            trellis.padded[_get_lane_index(MAX_JUMP + i, lane)] = message = scores[state] * beta[state] * scale[lane]
            total[lane] += message
        for lane in range(lane_count):
            state = _get_lane_index(i, lane)
            jump_alpha = trellis.alpha[row, state] - trellis.alpha[row - 1, state] * scores[lane]
            scores[state] = abs(jump_alpha * beta[state])  # rounding can make the difference slightly negative
    for index in range(LANE_COUNT, width * LANE_COUNT):
        trellis.visits[np.uint64(index)] += scores[np.uint64(index)]
    _convolve(trellis, weights.excess, width)
    for k in range(width):
        for lane in range(lane_count):
            state = _get_lane_index(k, lane)
            beta[state] = trellis.convolved[state] + far_weight * total[lane] + beta[state] * scores[lane]


@jit_internal(fastmath=True)
def _count_near_jumps(trellis: _Trellis, weights: _JumpWeights, row: int, width: int, counts: Float64s) -> None:
    """Add the near jumps to their numerators, and subtract them from the far bucket, which counts all jumps."""
    for bucket in range(max(MAX_JUMP + 2 - width, 0), min(MAX_JUMP + width, FAR_BUCKET)):
        total = np.float32(0)
        for index in range(width * LANE_COUNT):
            total += trellis.alpha[row - 1, index] * trellis.padded[_get_lane_index(bucket, index)]
        counts[_NUMERATOR, bucket] += weights.buckets[bucket] * total
        counts[_NUMERATOR, FAR_BUCKET] -= weights.buckets[bucket] * total


@jit_internal
def _store_posteriors(
    trellis: _Trellis, weights: _JumpWeights, height: int, matrices: AlignmentMatrices, batch: Int64s
) -> None:
    """Write the posteriors to `matrices`. NULL and the uniform links divide the self-transition mass by score."""
    for lane, pair in enumerate(batch):
        width, padding = matrices.widths[pair], height - matrices.heights[pair]
        for k in range(width):
            matrices.cells[get_cell_index(matrices, pair, NULL_POSITION, k)] = 0
        for row in range(1, matrices.heights[pair]):
            posteriors, remainder = trellis.scores[padding + row], np.float32(1)
            for k in range(1, width):
                remainder -= posteriors[_get_lane_index(k, lane)]
            factor = max(remainder, np.float32(0)) / _compute_self_transition_score(weights, matrices, pair, row)
            uniform_factor = factor * weights.uniform_link_odds / np.float32(width - 1)
            matrices.cells[get_cell_index(matrices, pair, row, NULL_POSITION)] *= factor * weights.null_odds
            for k in range(1, width):
                index = get_cell_index(matrices, pair, row, k)
                matrices.cells[index] = posteriors[_get_lane_index(k, lane)] + uniform_factor * matrices.cells[index]


@jit_internal
def _accumulate_denominators(
    trellis: _Trellis, weights: _JumpWeights, matrices: AlignmentMatrices, batch: Int64s, counts: Float64s
) -> None:
    """For each position, add its expected visits over its normaliser to the denominator of every jump from it.

    Also add the visits to the far bucket's numerator.
    """
    for lane, pair in enumerate(batch):
        width = matrices.widths[pair]
        for k in range(width):
            (start, stop), visits = _get_near_buckets(k, width), trellis.visits[_get_lane_index(k, lane)]
            normalised_visits = visits / _compute_normaliser(weights, k, width)
            counts[_NUMERATOR, FAR_BUCKET] += visits
            counts[_DENOMINATOR, FAR_BUCKET] += normalised_visits * (width - (stop - start))
            for bucket in range(start, stop):
                counts[_DENOMINATOR, bucket] += normalised_visits
