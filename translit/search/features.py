"""The candidates of a lexicon search, and the features from which their probabilities are computed."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from smt.common.arrays import Bools, Float64s, Int32s, Int64s, take_rows
from smt.corpus.coded import Corpus, Sentences
from smt.executor import SERIAL, Executor
from smt.lm import LanguageModel
from translit.lexicon import Lexicon, compute_log_prior
from translit.search.beam import Matches, find_matches
from translit.settings import SearchSettings, TranslitSettings
from translit.units import AlignedPairs


class SearchLanguageModels(NamedTuple):
    """The n-gram models that a lexicon search uses."""

    joint: LanguageModel  # p(f, e), over units
    target: LanguageModel  # p(e), over the characters of the transliterations
    source: LanguageModel  # p(f), over the characters of all source words, transliterated or not

    @classmethod
    def train(
        cls, aligned: AlignedPairs, source_words: Sequence[str], settings: TranslitSettings, executor: Executor = SERIAL
    ) -> Self:
        """Estimate the models from `aligned` transliterations and the distinct normalised `source_words`."""
        return cls(
            LanguageModel.train(aligned.units, settings.joint_order, executor),
            LanguageModel.train(aligned.characters.target, settings.target_order, executor),
            LanguageModel.train(Corpus.of(source_words), settings.source_order, executor),
        )


class ConfidenceWeights(NamedTuple):
    """One weight for each feature, in the order of the columns of `CandidateFeatures.features`.

    The defaults were fitted for Persian. Their signs are those of p(f, e) / (p(e) p(f)) times the prior of e.
    """

    bias: float = -3.0
    joint: float = 0.75
    target: float = -0.4
    source: float = -0.45
    log_prior: float = 0.55
    log_prior_squared: float = 0.0
    source_length: float = 0.5
    target_length: float = 0.5
    identical: float = 0.0


class CandidateFeatures(NamedTuple):
    """For each candidate: the row of its source word (ascending), its rank in the lexicon, and its features."""

    rows: Int64s
    ranks: Int32s
    features: Float64s


def extract_features(
    queries: Sequence[str], models: SearchLanguageModels, lexicon: Lexicon, settings: SearchSettings
) -> CandidateFeatures:
    """Search `lexicon` for the normalised `queries`, and return the candidates. An empty query has none."""
    sources = Corpus.of(queries)
    source_ids = sources.vocabulary.map_ids_to(models.source.vocabulary)[sources.tokens]
    character_scores = models.source.score_words(Sentences(source_ids, sources.offsets))
    starts = sources.offsets[:-1] + np.arange(len(sources))  # each word has one more score, for its end
    min_priorities = _compute_min_priorities(character_scores, starts, sources.lengths, settings)
    matches = find_matches(sources, min_priorities, models.joint, lexicon, settings)
    rows, nodes, joint_scores = _filter_matches(matches, len(sources), lexicon, settings.candidate_width)
    ranks, targets = lexicon.trie.word_ranks[nodes], lexicon.get_prefixes(nodes)
    log_priors = compute_log_prior(ranks)
    columns = {
        "bias": np.ones(len(rows)),
        "joint": joint_scores,
        "target": models.target.score_sentences(targets),
        "source": np.add.reduceat(character_scores, starts)[rows],
        "log_prior": log_priors,
        "log_prior_squared": log_priors**2,
        "source_length": sources.lengths[rows],
        "target_length": targets.lengths,
        "identical": _compare_words(sources, rows, targets),
    }
    return CandidateFeatures(rows, ranks, np.column_stack([columns[name] for name in ConfidenceWeights._fields]))


def _compute_min_priorities(
    character_scores: Float64s, starts: Int64s, lengths: Int64s, settings: SearchSettings
) -> Float64s:
    """Return the pruning threshold of each prefix of each word; see `SearchSettings.max_cost`."""
    steps = character_scores - settings.max_cost_per_character
    prefix_sums = np.cumsum(steps) - steps
    thresholds = prefix_sums - np.repeat(prefix_sums[starts], lengths + 1)
    thresholds -= np.inf if settings.max_cost is None else settings.max_cost
    thresholds[starts[lengths == 0]] = np.inf
    return thresholds


def _filter_matches(matches: Matches, row_count: int, lexicon: Lexicon, width: float) -> Matches:
    """Return the `matches` whose log probability plus log prior is within `width` of the best in their row."""
    scores = matches.log_probabilities + compute_log_prior(lexicon.trie.word_ranks[matches.nodes])
    best_scores = np.full(row_count, -np.inf)
    np.maximum.at(best_scores, matches.rows, scores)
    is_kept = scores >= best_scores[matches.rows] - width
    return Matches(matches.rows[is_kept], matches.nodes[is_kept], matches.log_probabilities[is_kept])


def _compare_words(sources: Corpus, rows: Int64s, targets: Corpus) -> Bools:
    """Return whether each of `targets` has the same characters as the word of `sources` at its entry of `rows`."""
    is_identical = sources.lengths[rows] == targets.lengths
    source_positions, offsets = take_rows(sources.offsets, rows[is_identical])
    target_positions, _ = take_rows(targets.offsets, is_identical)
    source_ids = sources.vocabulary.map_ids_to(targets.vocabulary)[sources.tokens[source_positions]]
    is_identical[is_identical] = np.logical_and.reduceat(source_ids == targets.tokens[target_positions], offsets[:-1])
    return is_identical
