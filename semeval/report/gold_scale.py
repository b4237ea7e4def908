"""The scale of a set's gold scores, which the report needs to compute errors."""

import math

from semeval.evaluation.datasets import Dataset, Origin
from semeval.scoring.scores import MAX_SCORE
from smt.errors import InputError

Scale = tuple[float, float]
"""The lowest and the highest possible score."""

CONVENTIONAL_SCALES: tuple[Scale, ...] = ((0, 1), (-1, 1), (0, 4), (0, 5), (0, 6), (0, 7), (0, 10), (0, 50), (0, 100))


def select_gold_scale(dataset: Dataset, stated_scale: Scale | None = None) -> Scale | None:
    """Return `stated_scale`, or else the narrowest conventional scale that contains the gold; None without gold."""
    if not dataset.gold:
        return None
    low, high = min(dataset.gold), max(dataset.gold)
    if stated_scale:
        if not (
            stated_scale[0] <= low and high <= stated_scale[1] and 0 < stated_scale[1] - stated_scale[0] < math.inf
        ):
            raise InputError(
                f"`gold_scale` must be a lowest and a highest score that contain the gold of {dataset.name}, "
                f"{low:g} to {high:g}; got {stated_scale[0]:g} to {stated_scale[1]:g}."
            )
        return stated_scale
    if dataset.origin is not Origin.INPUT:
        return 0, MAX_SCORE
    containing_scales = (scale for scale in CONVENTIONAL_SCALES if scale[0] <= low and high <= scale[1])
    return next(containing_scales, (min(0, math.floor(low)), max(0, math.ceil(high))))
