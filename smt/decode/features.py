"""The log-linear model: the features of a translation, and their weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from smt.common.arrays import Float64s

# Columns of a feature vector. The main table's scores start at TRANSLATION, and the second table's follow them.
LANGUAGE_MODEL, CLASS_MODEL, BILINGUAL_MODEL = range(3)
LM_UNKNOWN, WORD_PENALTY, PHRASE_PENALTY, DISTORTION, UNKNOWN, EXTRA_PHRASES, REORDERING = range(3, 10)
TRANSLATION = REORDERING + 6

UNKNOWN_WORD_PENALTY = -100.0  # as in Moses


@dataclass(frozen=True)
class Weights:
    """One weight per feature, in the order of a feature vector. Where Moses has the feature, this is its default."""

    language_model: float = 0.5
    """Feature: the natural log probability of the output."""
    class_model: float = 0.0
    """Feature: the log probability of the output's word classes, if the decoder has `ClassModels`."""
    bilingual_model: float = 0.0
    """Feature: the log probability of its pairs of source and target classes."""
    lm_unknown: float = 0.0
    """Feature: the number of output words that the language model lacks."""
    words: float = -1.0
    """Feature: minus the number of output words, so a negative weight favours long output."""
    phrases: float = 0.2
    """Feature: the number of phrases."""
    distortion: float = 0.3
    """Feature: minus the total distance of the jumps in the source."""
    unknown: float = 1.0
    """Feature: -100 for each source word that the main table does not translate."""
    extra_phrases: float = 0.0
    """Feature: the number of unknown words that the second table translates."""
    reordering: tuple[float, ...] = (0.3,) * 6
    """Features: the log probabilities of monotone, swap and discontinuous, to the previous phrase and to the next."""
    translation: tuple[float, ...] = (0.2,) * 4
    """Features: the main table's log scores."""
    extra: tuple[float, ...] = ()
    """Features: the second table's log scores."""

    def to_vector(self) -> Float64s:
        """Return the weights in the order of `Hypothesis.features`."""
        return np.hstack(list(vars(self).values()), dtype=np.float64)

    def with_vector(self, vector: Float64s) -> Self:
        """Return weights for the same features with the values of `vector`: the inverse of `to_vector`."""
        values = vector.tolist()
        extra_start = TRANSLATION + len(self.translation)
        groups = values[REORDERING:TRANSLATION], values[TRANSLATION:extra_start], values[extra_start:]
        return type(self)(*values[:REORDERING], *map(tuple, groups))
