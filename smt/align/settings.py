"""The settings of an aligner."""

from dataclasses import dataclass
from enum import StrEnum

from smt.errors import InputError

MAX_SENTENCE_LENGTH = 1000
"""The upper limit of `max_length`. A pair's time and memory grow with the product of its lengths."""
MAX_STEM_LENGTH = 100


class AlignModel(StrEnum):
    """The distortion model: none, absolute positions, or jumps between consecutive links."""

    IBM1 = "ibm1"
    IBM2 = "ibm2"
    HMM = "hmm"


class Method(StrEnum):
    """How the posteriors of the two directions become one set of links."""

    CLASSIFIER = "classifier"
    POSTERIOR = "posterior"
    FORWARD = "forward"
    REVERSE = "reverse"
    INTERSECTION = "intersection"
    UNION = "union"
    GROW = "grow"
    GROW_DIAG = "grow-diag"
    GROW_DIAG_FINAL = "grow-diag-final"
    GROW_DIAG_FINAL_AND = "grow-diag-final-and"


THRESHOLD_METHODS = (Method.CLASSIFIER, Method.POSTERIOR)
"""The methods that compare a link's probability with `threshold`, and therefore need a model."""
SYMMETRISATION_METHODS = tuple(method for method in Method if method not in THRESHOLD_METHODS)


def _require(is_valid: bool, name: str, requirement: str, value: object) -> None:
    if not is_valid:
        raise InputError(f"`{name}` must be {requirement}, got {value}.")


@dataclass(frozen=True)
class DictionarySettings:
    """How a dictionary becomes a lexical prior."""

    weight: float = 1000.0
    """The prior score of a pair whose dictionary score is 1. Unrelated words have the prior score 1."""
    max_term_length: int = 4
    """Entries with more words on either side are ignored."""
    max_translations: int = 50
    """Per source headword."""
    max_ending_length: int = 2
    """A headword's stems lack up to this many of its final characters."""
    min_match_length: int = 3
    """A word matches another headword than itself only if they share this many characters."""
    max_matches: int = 6
    """Headwords per corpus word."""
    match_exponent: float = 3.0
    """A match's weight is the product of the shared fractions of word and headword, to this power."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            minimum = 0 if name in ("weight", "max_ending_length") else 1
            _require(value >= minimum, name, f"at least {minimum}", value)


@dataclass(frozen=True)
class FeatureSettings:
    """The candidates and features of the link classifier. The bundled classifier was fitted with the defaults."""

    candidate_threshold: float = 0.03
    """A link is a candidate if its posterior in either direction exceeds this."""
    anchor_threshold: float = 0.5
    """A link whose two posteriors have a higher geometric mean makes adjacent unlinked words candidates."""
    max_inverse_frequency: float = 2000.0
    """The cap on 1 / p(word) in a word's information content."""
    content_word_inverse_frequency: float = 300.0
    """A word with a higher 1 / p(word) counts as a content word."""
    max_count: float = 100_000.0
    """The cap on counts and lexical scores, which keeps the features of a large corpus within the fitted range."""
    smoothing: float = 3.0
    """The pseudo-count of word statistics and affix associations."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            _require(value > 0, name, "above 0", value)


@dataclass(frozen=True)
class AlignSettings:
    """The model, its EM training and the choice of links. An invalid value raises `InputError`."""

    model: AlignModel = AlignModel.HMM
    ibm1_iteration_count: int = 3
    iteration_count: int = 2
    """EM iterations of `model`, after those of IBM1."""
    agreement: bool = True
    """Count a link as the product of its posteriors in the two directions."""
    stem_length: int = 4
    """A word backs off to its prefix of this many characters; 0 disables stems."""
    cognate_prior_weight: float = 100.0
    """The prior score of words with the same spelling. Unrelated words have the prior score 1."""
    smoothing: float = 5.0
    """The weight of the back-off, in occurrences of a word."""
    tension: float = 3.0
    """How strongly IBM1 prefers links near the diagonal."""
    null_probability: float = 0.1
    """The HMM's fixed probability that NULL generates a word."""
    uniform_link_probability: float = 0.03
    """The HMM's fixed probability of a link to any position, which leaves the state unchanged."""
    min_posterior: float = 1e-4
    """Links with a lower posterior are not counted."""
    max_entries: int = 2**23
    """The maximum number of pairs in a table, rounded up to a power of two. Beyond it, rare pairs are pruned."""
    max_length: int = 250
    """Pairs with more tokens on either side are skipped."""
    method: Method = Method.CLASSIFIER
    threshold: float = 0.5
    """The probability that a link must exceed, for the methods `classifier` and `posterior`."""
    min_cognate_similarity: float = 0.4
    """The Dice coefficient of character bigrams up to which two words count as unrelated."""
    pruning_factor: float = 10.0
    """A table keeps the pairs whose count exceeds this multiple of `min_posterior`."""
    dictionary: DictionarySettings = DictionarySettings()
    features: FeatureSettings = FeatureSettings()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            _require(
                isinstance(value, str | DictionarySettings | FeatureSettings) or value >= 0, name, "at least 0", value
            )
        for name, is_valid, requirement in (
            ("model", self.model in list(AlignModel), f"one of {', '.join(AlignModel)}"),
            ("method", self.method in list(Method), f"one of {', '.join(Method)}"),
            ("iteration_count", self.ibm1_iteration_count + self.iteration_count >= 1, "at least 1 without IBM1"),
            ("max_entries", self.max_entries >= 1, "at least 1"),
            ("max_length", 1 <= self.max_length <= MAX_SENTENCE_LENGTH, f"in [1, {MAX_SENTENCE_LENGTH}]"),
            ("stem_length", self.stem_length <= MAX_STEM_LENGTH, f"at most {MAX_STEM_LENGTH}"),
            (
                "null_probability",
                0 < self.null_probability < 1 - self.uniform_link_probability,
                "in (0, 1 - uniform_link_probability)",
            ),
            ("threshold", 0 < self.threshold < 1, "in (0, 1)"),
            ("min_cognate_similarity", self.min_cognate_similarity < 1, "in [0, 1)"),
        ):
            _require(is_valid, name, requirement, getattr(self, name))

    @classmethod
    def make_textbook(
        cls, model: AlignModel = AlignModel.HMM, ibm1_iteration_count: int = 5, iteration_count: int = 5
    ) -> AlignSettings:
        """Return the settings of the published models: independent directions, maximum likelihood, whole words."""
        return cls(
            model,
            ibm1_iteration_count,
            iteration_count,
            agreement=False,
            stem_length=0,
            cognate_prior_weight=0.0,
            smoothing=0.0,
            tension=0.0,
            uniform_link_probability=0.0,
            min_posterior=0.0,
            method=Method.INTERSECTION,
        )
