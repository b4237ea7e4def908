"""The constants of the pivot language's embedding table and of the encoder."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SenseSettings:
    """How WordNet's senses get vectors. The vector of a sense's lemmas has the weight 1."""

    gloss_weight: float = 0.6
    """Of the words of a sense's gloss."""
    gloss_word_half_weight_rank: int = 100
    """More frequent words count for less than half in a gloss."""
    hypernym_weight: float = 0.5
    hyponym_weight: float = 0.6
    other_relation_weight: float = 0.8
    retrofitting_iteration_count: int = 2
    semcor_count_exponent: float = 0.4
    sense_number_exponent: float = 0.3
    noun_prior: float = 2.0
    """Factor on the probability of a noun sense."""
    other_case_prior: float = 0.3
    """Factor on the probability of a sense that WordNet writes in the other letter case."""
    max_sense_count: int = 12
    sense_vector_weight: float = 0.7
    """Of a term's senses, where its own vector has the weight 1."""
    gloss_block_weight: float = 0.5
    """The norm of a row's gloss block, where its term block has the norm 1."""
    gloss_retrofitting_weight: float = 0.5
    predicted_gloss_weight: float = 0.8
    """Of the gloss embedding that is regressed from a term's own vector. A term without senses has no other."""
    gloss_regression_term_count: int = 40_000
    unlisted_phrase_weight: float = 0.3
    """Of the own row of a phrase that WordNet lacks, whose vector is often noisy. Its words have the rest."""


@dataclass(frozen=True)
class ParaphraseSettings:
    """How paraphrases are extracted from dictionaries."""

    max_paraphrase_count: int = 32
    min_probability: float = 0.003
    smoothing: float = 1.0
    """The dictionary weight at which a term's paraphrases get half of their full weight."""


@dataclass(frozen=True)
class FeatureSettings:
    """How the fitted scorer's features are computed. After a change, fit the scorer again."""

    polarity_dimension: int = 16
    """The leading columns of the table, which best separate antonyms from synonyms."""
    aligned_term_count: int = 4
    compared_sense_count: int = 6
    min_sense_probability: float = 0.01
    sense_inverse_temperature: float = 15.0
    """Of the soft maximum over the cosines of two terms' senses."""


@dataclass(frozen=True)
class PivotSettings:
    """How the pivot model is built."""

    senses: SenseSettings = SenseSettings()
    paraphrases: ParaphraseSettings = ParaphraseSettings()
    features: FeatureSettings = FeatureSettings()
    precomputed_neighbour_weight: float = 0.15
    """The probability that a word outside WordNet gives to its nearest WordNet terms, as if they were paraphrases."""
    blending_ridge_penalty: float = 0.5
    transliteration_lexicon_size: int = 200_000


@dataclass(frozen=True)
class EncoderSettings:
    """How weighted translations become vectors. A term's own translations have the weight 1."""

    paraphrase_weight: float = 3.0
    sense_weight: float = 0.5
    """Weight of the senses in a term's sparse vector."""
    min_expansion_weight: float = 0.005
    """Paraphrases with less of a term's weight are dropped, which bounds the time for each term."""
    neighbour_weight: float = 0.0
    """Of the neighbours that are searched for while encoding. The bundle's table has precomputed ones."""
    min_non_wordnet_mass: float = 0.4
    """A term is expanded with neighbours if more of its translation weight than this lies outside WordNet."""
    neighbour_candidate_count: int = 24_000
    neighbour_bucket_count: int = 24
    """The nearest candidate of each bucket is a neighbour, which approximates top-k without a sort."""
    inverse_temperature: float = 12.0
    """Of the softmax over the neighbours' cosines."""
    transgram_weight: float = 0.4
    """Weight of a translated term's trans-gram vector."""


VERSION_1_ENCODER = EncoderSettings(
    paraphrase_weight=3.0, sense_weight=0.5, min_expansion_weight=0, neighbour_weight=0.7
)
"""The settings of systems that are stored in format version 1."""
