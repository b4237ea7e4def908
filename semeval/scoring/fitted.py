"""The fitted scorer: a generalised additive model with a logistic link."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from semeval.scoring.features import Feature, PairFeatures
from semeval.scoring.scores import MAX_SCORE, MIN_IDENTICAL_COSINE, PairScores
from smt.common.arrays import Float32s, Float64s


class FeatureCurve(NamedTuple):
    """One feature's term in the logit: piecewise linear, constant beyond its knots, and 0 on average."""

    feature: Feature
    points: Float64s
    """Shape (3, knots): the knots, the values at them for nouns, and the values for other parts of speech."""

    def compute_logits(self, values: Float32s, noun_probabilities: Float32s | float) -> Float64s:
        """Return the curve at `values`, interpolated between its two variants by `noun_probabilities`."""
        knots, noun_logits, other_logits = self.points
        other = np.interp(values, knots, other_logits)
        return other + noun_probabilities * (np.interp(values, knots, noun_logits) - other)


@dataclass(frozen=True, eq=False)
class FittedScorer:
    """score = `MAX_SCORE` * sigmoid(`intercept` + the sum of the `curves`). A missing feature adds 0."""

    intercept: float
    curves: tuple[FeatureCurve, ...]
    neutral_score: float
    full_confidence: float = 0.7
    """Below this confidence, a score under `neutral_score` moves towards it: a wrong translation lowers a score."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read the JSON file that `write` wrote to `path`."""
        fields = json.loads(path.read_text("utf-8"))
        curves = tuple(FeatureCurve(Feature(name), np.array(points)) for name, points in fields["curves"].items())
        return cls(fields["intercept"], curves, fields["neutral_score"])

    def write(self, path: Path) -> None:
        """Write JSON with a line for each curve."""
        curves = ",\n".join(f'  "{feature}": {points.round(4).tolist()}' for feature, points in self.curves)
        numbers = f'"intercept": {self.intercept:.4f}, "neutral_score": {self.neutral_score:.2f}'
        path.write_text(f'{{{numbers}, "curves": {{\n{curves}\n}}}}\n', "utf-8")

    def drop_features(self, features: Collection[Feature]) -> Self:
        """Return this scorer without the curves of `features`. The others are not refitted."""
        return replace(self, curves=tuple(curve for curve in self.curves if curve.feature not in features))

    def predict_scores(self, features: PairFeatures) -> PairScores:
        """The first contribution is the baseline. The features share the rest in proportion to their logits."""
        values = features.values
        curves = [curve for curve in self.curves if curve.feature in values]
        nouns = values.get(Feature.NOUNS, 1.0)
        logits = np.column_stack([curve.compute_logits(values[curve.feature], nouns) for curve in curves])
        totals, baseline = logits.sum(axis=1), MAX_SCORE * expit(self.intercept)
        scores = MAX_SCORE * expit(self.intercept + totals)
        scores[features.cosines > MIN_IDENTICAL_COSINE] = MAX_SCORE
        slopes = np.divide(scores - baseline, totals, out=np.zeros_like(totals), where=totals != 0)
        uncertainties = np.maximum(1 - values[Feature.CONFIDENCE] / self.full_confidence, 0)
        shifts = uncertainties * np.maximum(self.neutral_score - scores, 0)
        contributions = np.column_stack([np.full(len(scores), baseline), slopes[:, None] * logits, shifts])
        names = ("baseline", *(curve.feature.value for curve in curves), Feature.CONFIDENCE.value)
        return PairScores(scores + shifts, contributions, names)
