"""The constants of retrieval. After a change, refit the rankers with scripts/evaluate_retrieval.py."""

from dataclasses import dataclass


@dataclass(frozen=True)
class IndexSettings:
    """The terms of a language that `neighbours` searches and `export` writes."""

    term_count: int = 40_000
    translation_count: int = 4
    """The best translations of a term that its approximate vector is built from."""
    pivot_word_count: int = 60_000
    """A WordNet word of the pivot is indexed if its frequency rank is below this."""
    unlisted_pivot_word_count: int = 20_000
    """The same, for a word that WordNet lacks (rarer ones include misspellings), and for each word of a phrase."""
    max_article_length: int = 3
    min_misspelling_length: int = 5
    """A rare term is dropped if it is a better candidate after such a word, or is this long and one edit from it."""


@dataclass(frozen=True)
class NeighbourSettings:
    """How the candidates for a term's neighbours are selected and ordered."""

    extra_candidate_count: int = 6
    """The candidates that are scored beyond the requested count."""
    rarity_penalty: float = 0.015
    """Subtracted from a candidate's cosine for each unit of its log frequency rank."""
    min_translation_probability: float = 0.05
    """A translation with this probability is a candidate, whatever its approximate cosine."""
    dominant_translation_probability: float = 0.5
    """A translation that is this probable comes first."""


@dataclass(frozen=True)
class TranslationRankingSettings:
    """How the candidates for a term's translation are selected, and the priors of those without a dictionary entry."""

    candidate_count: int = 24
    related_key_count: int = 24
    """The paraphrases and senses of a term that are looked up beside its translations."""
    related_weight: float = 0.3
    """Their weight when candidates are selected."""
    other_case_weight: float = 0.3
    """The weight of a pivot key in the other letter case."""
    homograph_weight: float = 0.03
    """The same for a capitalised key that is another word than the lower-case one, as Turkey is."""
    min_probability: float = 0.005
    name_probability: float = 0.7
    """That a name or a code which the dictionary lacks is its own translation."""
    min_split_remainder: float = 0.7
    """A phrase is also translated word by word if its translations as a whole are this likely to be all wrong."""
    word_by_word_probability: float = 0.4
    """That a term which the dictionary lacks is rightly translated by joining the right translations of its parts."""


@dataclass(frozen=True)
class AlignmentSettings:
    """The ranges over which the similarity of two segments rises from 0 to 1."""

    cosine_range: tuple[float, float] = (0.15, 0.85)
    spelling_range: tuple[float, float] = (0.5, 0.9)
    skeleton_range: tuple[float, float] = (0.6, 1.1)
    max_segment_count: int = 12
    """Of each segmentation of a term. The lightest segments of a longer term are dropped."""
    translation_count: int = 8


@dataclass(frozen=True)
class MatchSettings:
    """How two lists are matched: candidate retrieval, features and belief propagation."""

    candidate_count: int = 20
    """The right terms that are reranked for each left term."""
    stem_weight: float = 0.3
    ngram_weight: float = 0.6
    gloss_ngram_weight: float = 0.3
    encoder_weight: float = 1.0
    """The four weights are those of the retrieval similarity, in which the cosine of the term vectors has weight 1."""
    max_posting_count: int = 3000
    """Retrieval ignores a stem or n-gram that more terms have, which bounds the cost of the sparse products."""
    hub_neighbour_count: int = 10
    """The k of CSLS."""
    hub_sample_size: int = 4096
    """The left terms against which the hubness of a right term is measured."""
    stem_length: int = 5
    min_gloss_word_weight: float = 0.1
    """A less probable word of the translations adds no n-grams."""
    propagation_iteration_count: int = 30
    partner_log_odds: float = 3.0
    """Added to every logit in the second belief propagation, which assumes that nearly every term has a partner."""
    sharing_probability: float = 0.002
    """That a right term is available although another left term matches it."""
    alignment: AlignmentSettings = AlignmentSettings()


@dataclass(frozen=True)
class ExportSettings:
    """The limits on each term's entries in an exported dictionary."""

    translation_count: int = 10
    min_probability: float = 0.01


@dataclass(frozen=True)
class RetrievalSettings:
    """The settings of all retrieval tasks."""

    index: IndexSettings = IndexSettings()
    neighbours: NeighbourSettings = NeighbourSettings()
    translation: TranslationRankingSettings = TranslationRankingSettings()
    matching: MatchSettings = MatchSettings()
    export: ExportSettings = ExportSettings()
