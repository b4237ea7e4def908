"""Och's (2003) exact line search.

As one weight moves, each hypothesis's score is a linear function of the step, and a sentence's best hypothesis changes
only at the breakpoints of the upper envelope of its lines. The metric is constant between breakpoints, so its maximum
can be found exactly.
"""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int32s, Int64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.tune.metrics import Metric

MIN_INTERVAL_WIDTH = 1e-7
"""A narrower interval between breakpoints is rounding error: no weights can select its hypotheses reliably."""


class Lines(NamedTuple):
    """The score of each hypothesis as a function of the step along one feature."""

    offsets: Int64s  # the hypotheses of sentence i are offsets[i] to offsets[i + 1]
    intercepts: Float64s
    slopes: Float64s
    slope_order: Int32s  # each sentence's hypotheses by ascending slope
    statistics: Float64s  # (hypotheses, the metric's columns)


class _Envelopes(NamedTuple):
    """The upper envelopes of all sentences, concatenated, each from its steepest line to its line at step 0."""

    lines: Int32s
    breakpoints: Float64s  # lines[i] is best from this step on
    crossed: Int32s  # the indices of the breakpoints that are within the maximum step


def search_line(lines: Lines, metric: Metric, step_limits: list[float]) -> tuple[float, float]:
    """Return the best value of `metric` for a step from 0 to any of the signed `step_limits`, and that step."""
    count = len(lines.slopes)
    envelopes = _Envelopes(np.empty(count, np.int32), np.empty(count), np.empty(count, np.int32))
    totals, steps = zip(*(_list_intervals(lines, envelopes, limit) for limit in step_limits), strict=True)
    values, results = metric.score(np.concatenate(totals)), []
    for midpoints in steps:
        best = values[: len(midpoints)].argmax()
        results.append((float(values[best]), float(midpoints[best])))
        values = values[len(midpoints) :]
    return max(results)


def _list_intervals(lines: Lines, envelopes: _Envelopes, step_limit: float) -> tuple[Float64s, Float64s]:
    """Return the corpus statistics and the midpoint of each interval between step 0 and `step_limit`."""
    totals = np.zeros(lines.statistics.shape[1])
    crossed = envelopes.crossed[: _compute_envelopes(lines, step_limit, envelopes, totals)]
    envelopes = envelopes._replace(crossed=crossed[envelopes.breakpoints[crossed].argsort()])
    interval_totals, midpoints = np.empty((len(crossed) + 1, len(totals))), np.empty(len(crossed) + 1)
    interval_count = _sweep_breakpoints(lines.statistics, envelopes, step_limit, totals, interval_totals, midpoints)
    return interval_totals[:interval_count], midpoints[:interval_count]


@jit_entry
def _compute_envelopes(lines: Lines, step_limit: float, envelopes: _Envelopes, totals: Float64s) -> int:
    """Fill in `envelopes`, add the statistics at step 0 to `totals`, and return the size of `envelopes.crossed`."""
    size = crossed_count = 0
    for sentence in range(len(lines.offsets) - 1):
        start, size = size, _append_envelope(lines, sentence, step_limit > 0, envelopes, int64(size))
        for index in range(start, size):
            if envelopes.breakpoints[index] == 0:
                for column in range(len(totals)):
                    totals[column] += lines.statistics[envelopes.lines[index], column]
            elif envelopes.breakpoints[index] < abs(step_limit):
                envelopes.crossed[crossed_count] = index
                crossed_count += 1
    return crossed_count


@jit_internal
def _append_envelope(lines: Lines, sentence: int, is_positive: bool, envelopes: _Envelopes, size: int) -> int:
    """Append the envelope of `sentence` for positive or negative steps, and return the new size of `envelopes`.

    In descending order of slope, only a line with a higher intercept than all before it can be on the envelope.
    """
    stack, breakpoints, bottom, max_intercept = envelopes.lines, envelopes.breakpoints, size, -np.inf
    start, stop, sign = lines.offsets[sentence], lines.offsets[sentence + 1], 1 if is_positive else -1
    for rank in range(stop - start):
        line = lines.slope_order[stop - 1 - rank if is_positive else start + rank]
        if lines.intercepts[line] <= max_intercept:
            continue
        max_intercept = lines.intercepts[line]
        while size > bottom:
            slope_difference = sign * (lines.slopes[stack[size - 1]] - lines.slopes[line])
            if slope_difference > 0:
                breakpoints[size - 1] = (max_intercept - lines.intercepts[stack[size - 1]]) / slope_difference
                if size == bottom + 1 or breakpoints[size - 1] < breakpoints[size - 2]:
                    break
            size -= 1
        stack[size], breakpoints[size] = line, 0.0
        size += 1
    return size


@jit_entry
def _sweep_breakpoints(
    statistics: Float64s,
    envelopes: _Envelopes,
    step_limit: float,
    totals: Float64s,
    interval_totals: Float64s,
    midpoints: Float64s,
) -> int:
    """Update `totals` at each of the sorted `envelopes.crossed`, and write out each interval. Return their number.

    Intervals under `MIN_INTERVAL_WIDTH` are skipped, but if all are, the first is kept.
    """
    count, low, sign = 0, 0.0, 1.0 if step_limit > 0 else -1.0
    for rank in range(len(envelopes.crossed) + 1):
        is_last = rank == len(envelopes.crossed)
        high = abs(step_limit) if is_last else envelopes.breakpoints[envelopes.crossed[rank]]
        is_wide = high - low > MIN_INTERVAL_WIDTH
        if is_wide or rank == 0:
            for column in range(len(totals)):
                interval_totals[count, column] = totals[column]
            midpoints[count] = sign * (low + high) / 2
            count += is_wide
        if not is_last:
            new_best, old_best = envelopes.lines[envelopes.crossed[rank]], envelopes.lines[envelopes.crossed[rank] + 1]
            for column in range(len(totals)):
                totals[column] += statistics[new_best, column] - statistics[old_best, column]
        low = high
    return max(count, 1)
