"""The settings of phrase extraction and scoring."""

from dataclasses import dataclass
from enum import StrEnum

from smt.errors import InputError

MAX_PHRASE_LENGTH = 255  # lengths are stored in one byte


class Smoothing(StrEnum):
    """How the counts behind p(e|f) and p(f|e) are discounted (Foster et al. 2006)."""

    NONE = "none"
    GOOD_TURING = "good-turing"
    KNESER_NEY = "kneser-ney"


@dataclass(frozen=True)
class PhraseSettings:
    """Pruning (`limit`, `min_count`, `min_probability`) follows scoring, so it changes no remaining score."""

    max_length: int = 7
    """The maximum number of tokens on either side of a phrase pair."""
    smoothing: Smoothing = Smoothing.NONE
    reordering: bool = True
    """Whether to train the msd-bidirectional-fe reordering model too."""
    limit: int | None = None
    """Keep this many translations of a source phrase: the best by p(e|f), then by the product of all four scores."""
    min_count: float = 0
    min_probability: float = 0
    """The minimum p(e|f) of an entry."""
    whole_length: int = 0
    """A pair with no side longer than this is a dictionary entry: it is a phrase pair regardless of its links."""
    good_turing_limit: int = 10
    """Good-Turing smoothing discounts the counts below this."""
    reordering_smoothing: float = 0.5
    """Added to each orientation count."""

    def __post_init__(self) -> None:
        for name, minimum in ("max_length", 1), ("whole_length", 0):
            if not minimum <= (value := getattr(self, name)) <= MAX_PHRASE_LENGTH:
                raise InputError(f"`{name}` must be in [{minimum}, {MAX_PHRASE_LENGTH}], got {value}.")
        for name, minimum in ("limit", 1), ("good_turing_limit", 4):
            if (value := getattr(self, name)) is not None and value < minimum:
                raise InputError(f"`{name}` must be at least {minimum}, got {value}.")
        if not self.reordering_smoothing > 0:
            raise InputError(f"`reordering_smoothing` must be positive, got {self.reordering_smoothing}.")
        if self.smoothing not in list(Smoothing):
            raise InputError(f"`smoothing` must be one of {', '.join(Smoothing)}, got {self.smoothing!r}.")
