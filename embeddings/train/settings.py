"""Training hyperparameters. The defaults are word2vec's, except where a model's paper gives its own."""

from dataclasses import dataclass

from smt.errors import InputError

DEFAULT_CHECKPOINT_INTERVAL = 10.0
"""In seconds."""

_VALID_RANGES = {
    "dimensions": (1, 4096),
    "window": (1, 100),
    "negative": (1, 1000),
    "epochs": (1, 10_000),
    "min_count": (1, 10**9),
    "sample": (0, 1),
    "rate": (1e-6, 1),
    "seed": (0, 2**63),
    "batch": (1, 1000),
    "unroll": (1, 1000),
    "stop_words": (0, 10**9),
}


class _ValidatedSettings:
    """Settings that raise `InputError` for a value outside its range."""

    def __post_init__(self) -> None:
        for name, (minimum, maximum) in _VALID_RANGES.items():
            if not minimum <= (value := getattr(self, name, minimum)) <= maximum:
                raise InputError(f"`{name}` must be from {minimum} to {maximum}, got {value}.")


@dataclass(frozen=True, kw_only=True)
class SgdSettings(_ValidatedSettings):
    """The hyperparameters of every model that is trained by stochastic gradient descent."""

    epochs: int = 5
    min_count: int = 5
    """Words that occur less often get no vector."""
    rate: float = 0.025
    """The initial learning rate, which decays linearly to zero."""
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class NegativeSamplingSettings(SgdSettings):
    """The hyperparameters of every model with word2vec's subsampling and negative sampling."""

    negative: int = 15
    """The number of negative samples for each positive example."""
    sample: float = 1e-4
    """The subsampling threshold: words with a higher relative frequency are dropped at random. 0 keeps all."""
    negative_exponent: float = 0.75
    """Negative samples are drawn in proportion to their count to this power."""
    max_negative_step: float = 0.05
    """The limit on a shared negative sample's update coefficient, in skip-gram and trans-gram."""
    max_sentence_length: int = 250
    """Trans-gram skips sentence pairs with a longer side: a pair costs the product of its lengths."""


@dataclass(frozen=True, kw_only=True)
class Settings(NegativeSamplingSettings):
    """The hyperparameters of trans-gram, which skip-gram and CBOW share."""

    dimensions: int = 300
    window: int = 5
    """The maximum distance of a context word. Each word's own window size is drawn from 1 to this."""


@dataclass(frozen=True, kw_only=True)
class SkipgramSettings(Settings):
    """The hyperparameters of skip-gram."""

    positional: bool = False
    """Give a context word a separate output vector for each signed distance."""


@dataclass(frozen=True, kw_only=True)
class CbowSettings(Settings):
    """The hyperparameters of CBOW."""

    rate: float = 0.05
    hierarchical: bool = True
    """Use the hierarchical softmax, not negative sampling."""
    batch: int = 1
    """The number of predictions whose gradients are summed before an update."""


@dataclass(frozen=True, kw_only=True)
class JointSettings(CbowSettings):
    """Joint word2vec, with the `dimensions` and `min_count` of Wolf et al."""

    dimensions: int = 200
    min_count: int = 3
    sample: float = 1e-3
    batch: int = 8


@dataclass(frozen=True, kw_only=True)
class RnnSettings(SgdSettings):
    """The recurrent language model, with the `dimensions` of Faruqui and Dyer."""

    dimensions: int = 80
    unroll: int = 8
    """The number of time steps of truncated backpropagation through time."""
    rate: float = 0.1
    initial_weight_range: float = 0.01


@dataclass(frozen=True, kw_only=True)
class FrozenTransgramSettings(NegativeSamplingSettings):
    """Trans-gram with frozen pivot vectors, which determine the dimension."""

    negative: int = 5
    epochs: int = 2
    min_count: int = 1
    sample: float = 3e-6
    """Pivot words are weighted, as contexts, by word2vec's keep probability for this threshold."""
    rate: float = 1.0
    """Divided, for each word, by the square root of its count."""
    score_bias: float = -5.0
    """Added to every score. It is so low that only negatives near a word update it, which protects rare words."""


@dataclass(frozen=True, kw_only=True)
class LsaSettings(_ValidatedSettings):
    """LSA, with the hyperparameters of Faruqui and Dyer, who do not state their `window`."""

    dimensions: int = 640
    window: int = 5
    min_count: int = 11
    stop_words: int = 100
    """The number of most frequent words that get vectors, but are not contexts."""
    power_iteration_count: int = 4
    seed: int = 0
