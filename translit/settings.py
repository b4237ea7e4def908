"""The settings of mining, training, generation, lexicon search and integration."""

from dataclasses import dataclass

from smt.errors import InputError
from translit.constants import Languages


@dataclass(frozen=True)
class MiningSettings:
    """EM and rescoring. The rescoring values were chosen on development names among mismatched dictionary entries."""

    min_length: int = 3
    """EM trains only on pairs with at least this many characters on each side."""
    min_character_count: int = 3
    """A character that occurs less often is rare."""
    min_character_ratio: float = 0.01
    """So is one whose count is below this fraction of the count of a typical character."""
    min_script_overlap: float = 0.5
    """The two sides are in different scripts if their character distributions overlap by less than this."""
    max_rare_characters: int = 1
    """A pair with more gets probability 0."""
    max_iterations: int = 200
    tolerance: float = 1e-5
    """EM stops when an iteration raises the mean log likelihood of a pair by less than this."""
    pseudo_count: float = 1e-3
    """Added to the count of each unit and character."""
    min_gain: float = 3.0
    """Below this `compute_likelihood_gain`, every pair gets probability 0. Lists of mismatched words gain 1 to 3."""
    min_log_odds: float = -12.0
    """Pairs with lower log odds are not rescored."""
    unit_weight: float = 0.8
    unit_smoothing: float = 80.0
    """The weight of the unit bigram feature, and the count at which a context weighs as much as its back-off."""
    character_weight: float = 0.45
    character_smoothing: float = 10.0
    character_order: int = 4
    """The same for the character n-gram feature, and its order."""
    log_odds_bias: float = 3.2
    """Added to each rescored pair, because the unigram noise model overrates short and irregular names."""


@dataclass(frozen=True)
class TranslitSettings:
    """How a transliterator is mined, trained and calibrated."""

    noise_share: float | None = None
    """The paper's λ: the prior probability that a pair is not a transliteration. With None, EM estimates it."""
    mined_pairs: int = 100_000
    """The approximate maximum size of the sample that `learn` mines."""
    held_out_words: int = 2000
    """The number of source words held out for tuning and calibration."""
    seed: int = 0
    languages: Languages = (None, None)
    mining: MiningSettings = MiningSettings()
    max_held_out_fraction: float = 0.1
    min_words_to_split: int = 200
    """With fewer source words, none is held out."""
    min_tuning_words: int = 300
    """With fewer development words, the default ranking weights are kept."""
    max_tuning_words: int = 10_000
    mert_restarts: int = 12
    max_phrase_length: int = 4
    decoder_order: int = 3
    """Of the decoder's joint model. Higher orders fill the n-best list with the names of the training set."""
    joint_order: int = 6
    reverse_order: int = 5
    target_order: int = 6
    source_order: int = 3


@dataclass(frozen=True)
class GenerationSettings:
    """How the decoder generates the candidates that are then ranked."""

    min_candidates: int = 70
    """The size of the decoder's n-best list and stacks, unless twice `nbest` is greater."""
    min_table_limit: int = 20
    word_weight: float = -0.5
    translation_weight: float = 0.25
    """The weights of the word penalty and of p(e|f), where the joint model has weight 1."""


@dataclass(frozen=True)
class SearchSettings:
    """The pruning of the lexicon search. Widths, gains and costs are in natural log probability; None is no limit."""

    beam_size: int = 50
    """The maximum number of hypotheses expanded at each source position."""
    beam_width: float = 10.0
    """A hypothesis is pruned if it is this far below the best at its position."""
    candidate_width: float = 8.0
    """A match this far below the best of its source word is dropped before feature extraction."""
    max_context_gain: float | None = None
    """A unit is not scored if it would be pruned even at this much above its unigram log probability."""
    max_cost: float | None = None
    max_cost_per_character: float = 0.0
    """A hypothesis for k source characters is pruned if it is `max_cost + k * max_cost_per_character` below their
    log probability under the source model. This ends the search early for words that have no plausible match."""

    def __post_init__(self) -> None:
        if self.beam_size < 1:
            raise InputError(f"`beam_size` must be at least 1, got {self.beam_size}.")
        for name, value in vars(self).items():
            if value is not None and not value >= 0:
                raise InputError(f"`{name}` must be at least 0, got {value}.")


FAST_SEARCH = SearchSettings(
    beam_size=16, beam_width=7.0, candidate_width=6.0, max_context_gain=2.5, max_cost=9.0, max_cost_per_character=1.0
)
"""Several times as fast as the default settings, at nearly their accuracy."""


@dataclass(frozen=True)
class CompressionSettings:
    """How many n-grams each language model of a compact `SearchModel` keeps. Unigrams are always kept."""

    joint_ngrams: int = 39_000
    target_ngrams: int = 13_000
    source_ngrams: int = 8_000


@dataclass(frozen=True)
class IntegrationSettings:
    """Weights are multiples of the language model's weight, and were chosen on the FLORES development set."""

    candidate_count: int = 100
    transliteration_weight: float = 6.0
    lm_oov_penalty: float = 2.0
    """For a candidate that the language model lacks."""
    copy_penalty: float = 100.0
    """For copying a word that has candidates. Where the copy may be correct, it is one of the candidates."""
    min_stack_size: int = 20
    """Of the second decoding pass of `Integration.CHOOSE`."""
