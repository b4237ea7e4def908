"""The constants of term translation. An entry of one reliable dictionary has a weight of about 1."""

from dataclasses import dataclass

from semeval.languages.segmentation import SegmentationSettings
from translit.constants import Integration
from translit.settings import FAST_SEARCH, SearchSettings


@dataclass(frozen=True)
class DictionarySettings:
    """How word lists are merged into one dictionary."""

    max_translation_count: int = 24
    qualifier_weight: float = 0.3
    """Factor on an entry such as `Mercury (planet)`, which is seldom the term's main sense."""
    other_case_weight: float = 0.2
    """Factor on an entry that is written in the other letter case."""
    fanout_exponent: float = 0.65
    """A list that gives a term n translations gives each the weight n ** -fanout_exponent."""
    reliability_prior_count: int = 1000
    """Pseudo-count of a list's entries, half of them confirmed, in the estimate of its reliability."""
    max_capitalised_fraction: float = 0.9
    """The letter case of a list with more capitalised terms than this carries no information."""
    probability_exponent: float = 1.5
    """An entry that the bundle gives the probability p has its weight multiplied by p ** probability_exponent."""
    fallback_language_weight: float = 0.4
    """Factor on the entries of a related language."""
    min_homograph_entry_count: int = 2
    max_homograph_cosine: float = 0.2
    """Variant spellings are two words if each has that many entries, and their translations have a lower cosine."""
    synset_lemma_count: int = 3
    """The English lemmas of a synset that translate the terms which a wordnet lists for it."""


@dataclass(frozen=True)
class CompoundSettings:
    """The cost of a split, and its confidence."""

    part_penalty: float = 0.2
    filler_penalty: float = 0.7
    """For each character between or after the parts."""
    short_part_penalty: float = 6.0
    """Divided by the part's length minus `length_offset`."""
    length_offset: float = 1.2
    frequency_weight: float = 0.6
    """Of the logarithm of the part's dictionary weight, which lowers the cost."""
    min_part_length: int = 2
    max_filler_length: int = 3
    max_word_length: int = 60
    max_confidence: float = 0.85
    cost_midpoint: float = 2.8
    """The cost of a split that has half of `max_confidence`."""
    min_known_part_length: int = 4
    min_known_part_weight: float = 0.5
    min_remainder_length: int = 4
    """These three limit the split of a word into one known part and an unknown remainder."""


@dataclass(frozen=True)
class StemSettings:
    """How an unknown word is matched with a dictionary word that differs only in its ending."""

    min_length: int = 5
    min_fraction: float = 0.65
    """Of the unknown word, in the common stem."""
    max_ending_length: int = 3
    """Of the dictionary word."""
    max_confidence: float = 0.8
    character_penalty: float = 0.06
    """Subtracted from the confidence for each character of the two endings."""
    search_limit: int = 30


@dataclass(frozen=True)
class OovSettings:
    """The confidence of each candidate source for a token, and the thresholds of the back-off."""

    half_confidence_weight: float = 0.07
    """The summed weight of translations that have the confidence 0.5."""
    lemma_confidence: float = 0.95
    spelling_confidence: float = 0.9
    transgram_confidence: float = 0.5
    min_confidence: float = 0.1
    """A candidate with a lower confidence is rejected."""
    accept_confidence: float = 0.8
    """With a candidate of this confidence, no further source is tried."""
    always_lemmatise: bool = True
    """Whether a lemma competes even with a confident candidate: German `rote` is also a rare noun, and English."""
    max_transliteration_count: int = 3
    min_transliteration_length_ratio: float = 0.7
    """A candidate that is shorter than this fraction of the token explains only a part of it."""
    max_transliterated_confidence: float = 0.5
    """Only tokens whose best candidate has a lower confidence are searched for, since the search is slow."""
    transliteration_search: SearchSettings = FAST_SEARCH
    compounds: CompoundSettings = CompoundSettings()
    stems: StemSettings | None = StemSettings()


@dataclass(frozen=True)
class LiteralSettings:
    """How much of a term its codes, qualifier and unknown words make up, as fractions of the whole."""

    code_fraction: float = 0.3
    qualifier_fraction: float = 0.25
    max_untranslated_confidence: float = 0.3
    """A token with a lower confidence is also compared by its spelling."""
    min_untranslated_length: int = 3
    """A shorter unknown token is taken for a function word."""
    confidence_penalty: float = 0.5
    """The confidence falls by this much times the fraction of codes and qualifier."""


@dataclass(frozen=True)
class DecoderSettings:
    """How the phrase table and the decoder are used for terms."""

    nbest_size: int = 10
    temperature: float = 1.0
    """Of the softmax over the scores of the n-best list."""
    max_token_count: int = 12
    """A longer term is translated only token by token."""
    integration: Integration = Integration.DECODE
    phrase_table_weight: float = 0.5
    """The summed weight of a frequent token's translations in the phrase table."""
    phrase_count_smoothing: float = 3
    """The count at which a token's translations get half of `phrase_table_weight`."""
    phrase_table_limit: int = 4


@dataclass(frozen=True)
class TranslationSettings:
    """How the candidates for a term are mixed."""

    decoder_weight: float = 0.4
    token_translation_weight: float = 0.7
    identical_spelling_weight: float = 0.5
    """Weight of the untranslated term as a candidate when it is in the pivot's vocabulary."""
    frequency_prior_exponent: float = 1.0
    """A translation's weight is divided by (1 + its self-information) ** frequency_prior_exponent."""
    weight_exponent: float = 0.85
    """Below 1, it moves weight from a term's strong translations to its weak ones."""
    multi_token_confidence: float = 0.85
    max_translation_count: int = 20
    max_phrase_length: int = 4
    """In tokens: the longest part of a term that is looked up as one phrase."""
    composed_term_weight: float = 1.0
    """Weight of the pivot's terms that consist of one translation of each part, such as `ice hockey`."""
    composed_translation_count: int = 4
    """The translations of each part that are tried for those."""
    segmentation: SegmentationSettings = SegmentationSettings()
    literals: LiteralSettings | None = LiteralSettings()
    """None drops codes, qualifiers and unknown words."""
    oov: OovSettings = OovSettings()
    decoder: DecoderSettings = DecoderSettings()
