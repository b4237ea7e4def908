"""What the candidate sources share: their result, their protocol, and their view of the pivot language."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple, Protocol

from semeval.explanation import TranslationMethod

type WeightedTranslations = Sequence[tuple[str, float]]

_get_weight = itemgetter(1)


class Candidate(NamedTuple):
    """One analysis of a term or token: known `tokens` of its language to replace it, or `translations` of its own."""

    method: TranslationMethod
    confidence: float
    tokens: tuple[str, ...] = ()
    translations: WeightedTranslations = ()


NO_CANDIDATE = Candidate(TranslationMethod.NONE, 0.0)


class CandidateSource(Protocol):
    """One method of translating tokens. `semeval.assembly` lists the sources in their back-off order."""

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        """Return the best candidate for each of the normalised `terms`, or `NO_CANDIDATE`."""


class PivotVocabulary(Protocol):
    """What translation needs to know about the pivot language."""

    def has_term(self, key: str) -> bool:
        """Whether the whole term `key` has a vector or paraphrases."""

    def compute_coverage(self, key: str) -> float:
        """Return the fraction of the phrase `key` that has a vector."""

    def estimate_self_information(self, key: str) -> float:
        """Return a value that grows with the rarity of `key`."""


def sum_weights(translations: WeightedTranslations) -> float:
    """Return the total weight of `translations`."""
    return sum(map(_get_weight, translations))


def compute_confidence(weight: float, half_confidence_weight: float) -> float:
    """Map the summed `weight` of some translations to [0, 1], with 0.5 at `half_confidence_weight`."""
    return weight / (weight + half_confidence_weight) if weight else 0.0


def normalise_weights(translations: WeightedTranslations, total: float) -> list[tuple[str, float]]:
    """Return `translations` with weights that sum to `total`."""
    factor = total / (sum_weights(translations) or 1)
    return [(phrase, weight * factor) for phrase, weight in translations]
