"""The settings of a mapping. This module imports no NumPy, so that the command line's help is fast."""

from dataclasses import dataclass
from enum import StrEnum

DEFAULT_CCA_PERCENTAGE = 80.0
"""The percentage of CCA's dimensions that Faruqui and Dyer keep."""


class Method(StrEnum):
    """CCA projects both spaces into a third. The other two project the source into the target's space."""

    CCA = "cca"
    LEAST_SQUARES = "least-squares"
    PROCRUSTES = "procrustes"


@dataclass(frozen=True, kw_only=True)
class SelfLearningSettings:
    """The hyperparameters of self-learning."""

    min_seed_size: int = 10
    """The minimum number of seed pairs that have vectors."""
    max_default_seed_size: int = 2000
    """With more seed pairs than this, self-learning runs only on request."""
    initial_vocabulary_size: int = 1000
    """The number of frequent words of each language that the first stage matches. Each later stage doubles it."""
    max_vocabulary_size: int = 4000
    max_initial_iterations: int = 100
    refinement_iterations: int = 3
    """The number of iterations of each later stage."""
    min_changed_fraction: float = 0.002
    """A stage has converged when an iteration changes a smaller fraction of the induced pairs."""
    initial_reweighting_exponent: float = 0.5
    """The first stage scales each mapped dimension by its singular value to this power."""
    refinement_reweighting_exponent: float = 0.25
    """Lower, so that the weak dimensions separate the words of a larger vocabulary."""
