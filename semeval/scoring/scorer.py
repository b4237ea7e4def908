"""From the features of a pair to a score on the task's scale, 0 to 4."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from semeval.scoring.features import Feature, PairFeatures
from semeval.scoring.fitted import FittedScorer
from semeval.scoring.scores import MAX_SCORE, MIN_IDENTICAL_COSINE, PairScores
from semeval.steps import Step
from smt.common.store import Model


class PairScorer(Protocol):
    """Maps the features of pairs to scores, with each feature's contribution."""

    @property
    def neutral_score(self) -> float:
        """The expected score of a pair that is not covered."""

    def predict_scores(self, features: PairFeatures) -> PairScores:
        """Return a score from 0 to `MAX_SCORE` for each pair."""


@dataclass(frozen=True)
class CosineScorer:
    """A weighted sum of the cosine and the overlap, mapped to the scale by linear interpolation."""

    overlap_weight: float = 0.3
    knots: tuple[tuple[float, float], ...] = ((-0.1, 0.0), (0.0, 0.4), (0.2, 1.85), (0.3, 2.4), (0.5, 2.95), (1.0, 4.0))
    prior_similarity: float = 0.25
    """The raw similarity of a typical pair."""
    use_confidence: bool = True
    """Whether a score below the prior moves towards it by 1 - confidence: a wrong translation lowers a cosine."""

    @property
    def neutral_score(self) -> float:
        return float(np.interp(self.prior_similarity, *np.transpose(self.knots)))

    def predict_scores(self, features: PairFeatures) -> PairScores:
        overlaps, confidences = features.values[Feature.OVERLAP], features.values[Feature.CONFIDENCE]
        similarities = (1 - self.overlap_weight) * features.cosines + self.overlap_weight * overlaps
        if self.overlap_weight:
            similarities[features.cosines > MIN_IDENTICAL_COSINE] = 1
        scores = np.interp(similarities, *np.transpose(self.knots))
        shifts = self.use_confidence * (1 - confidences) * np.maximum(self.neutral_score - scores, 0)
        names = Feature.VECTORS.value, Feature.CONFIDENCE.value
        return PairScores(scores + shifts, np.column_stack([scores, shifts]), names)


@dataclass(frozen=True, eq=False)
class ScorerModel(Model):
    """The scorer as a system stores it."""

    KIND = "scorer"

    cosine: CosineScorer | None = None
    fitted: FittedScorer | None = None

    @property
    def scorer(self) -> PairScorer:
        """The fitted scorer if there is one, and otherwise the cosine scorer."""
        return self.fitted or self.cosine or CosineScorer()


def build_cosine_scorer(steps: Collection[Step]) -> ScorerModel:
    """Return the scorer of the recipe `paper`, and of systems stored in format version 1."""
    scorer = CosineScorer() if Step.OVERLAP in steps else CosineScorer(overlap_weight=0)
    if Step.CALIBRATION not in steps:
        scorer = replace(scorer, knots=((-1.0, 0.0), (1.0, MAX_SCORE)), use_confidence=False)
    return ScorerModel(scorer)
