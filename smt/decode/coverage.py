"""The coverage of a partial translation, and the future cost of the source words that it has not covered.

Every word before the first `gap` is covered, and the distortion limit keeps all other covered words near the gap.
So the gap and a bit `mask` of the words from there on describe the coverage of a sentence of any length.
"""

import numpy as np

from smt.common.arrays import Float64s, Int32s
from smt.common.jit import jit_internal
from smt.decode.containers import Records
from smt.phrases.entries import DISCONTINUOUS, MONOTONE, SWAP

MAX_DISTORTION_LIMIT = 60  # the mask has 64 bits


@jit_internal
def cover_span(gap: int, mask: int, start: int, end: int) -> tuple[int, int]:
    """Return the `gap` and the `mask` after the words from `start` to `end` are covered too."""
    mask |= ((1 << (end - start)) - 1) << (start - gap)
    while mask & 1:
        gap += 1
        mask >>= 1
    return gap, mask


@jit_internal
def classify_orientation(previous_start: int, previous_end: int, start: int, end: int) -> int:
    """Return the orientation of a source span with respect to the span that was translated before it."""
    if start == previous_end:
        return MONOTONE
    return SWAP if end == previous_start else DISCONTINUOUS


@jit_internal
def compute_future_costs(spans: Int32s, options: Records, future_costs: Float64s) -> None:
    """Fill in Koehn's future costs: the best context-free score of each span, over all its segmentations.

    `future_costs[start, width]` is for a span within the distortion limit; width 0 is for the rest of the sentence.
    """
    word_count = len(spans)
    future_costs[word_count, 0] = 0.0
    for start in range(word_count - 1, -1, -1):
        for width in range(min(future_costs.shape[1], word_count - start + 1)):
            best = -np.inf
            span_length = width if width else word_count - start
            for length in range(1, min(spans.shape[1], span_length) + 1):
                option = spans[start, length - 1]
                if option >= 0:
                    remainder = future_costs[start + length, max(width - length, 0)] if length < span_length else 0.0
                    best = max(best, options[option].estimate + remainder)
            future_costs[start, width] = best


@jit_internal
def sum_future_costs(future_costs: Float64s, gap: int, mask: int) -> float:
    """Return the estimated score of all words that are not covered."""
    total, span_start, position = 0.0, gap, gap
    while mask:
        if mask & 1:
            if position > span_start:
                total += future_costs[span_start, position - span_start]
            span_start = position + 1
        position += 1
        mask >>= 1
    return total + future_costs[span_start, 0]
