"""Matches two lists of terms: retrieve candidates, rerank them, calibrate in context, and assign."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from semeval.comparison import PairPipeline, encode_distinct_terms
from semeval.explanation import TermTranslation
from semeval.retrieval.competition import extract_context_features
from semeval.retrieval.match_features import ListPair
from semeval.retrieval.ranker import compute_probabilities, load_rankers
from semeval.retrieval.search import Candidates, retrieve_candidates
from semeval.retrieval.settings import MatchSettings
from smt.common.arrays import Float64s, Int32s, Int64s
from smt.errors import InputError


class Match(NamedTuple):
    """One row of the result. Without a match, `right` is None and the two numbers are NaN."""

    left: str
    right: str | None = None
    score: float = math.nan
    """The similarity of the two terms, from 0 to 4."""
    probability: float = math.nan
    """That `right` is the partner of `left`."""


@dataclass(frozen=True)
class MatchRanking:
    """The candidates of each distinct left term, most probable first. The matrices have a row for each."""

    left: list[TermTranslation]
    right: list[TermTranslation]
    input_rows: Int32s
    """The row of each term of the left list as it was given, duplicates included."""
    right_rows: Int64s
    scores: Float64s
    probabilities: Float64s
    """0 for a pair that is not covered. What a row lacks to 1 is the probability that no candidate is the partner."""

    def select_matches(self, count: int = 1, one_to_one: bool = False, min_probability: float = 0.0) -> list[Match]:
        """Return `count` rows for each term of the left list. See `System.match`."""
        columns = self.select_columns(count, one_to_one, min_probability).tolist()
        return [self._get_match(row, column) for row in self.input_rows.tolist() for column in columns[row]]

    def select_columns(self, count: int, one_to_one: bool, min_probability: float) -> Int64s:
        """Return the columns of the matches, shape (distinct left terms, `count`), with -1 for no match."""
        validate_selection(count, one_to_one, min_probability)
        is_allowed = (self.probabilities >= min_probability) & (self.probabilities > 0)
        if one_to_one and is_allowed.any():
            return assign_one_to_one(self.probabilities * is_allowed, self.right_rows)[:, None]
        return np.where(np.arange(count) < is_allowed.sum(axis=1, keepdims=True), np.arange(count), -1)

    def _get_match(self, row: int, column: int) -> Match:
        if column < 0:
            return Match(self.left[row].term)
        right = self.right[self.right_rows.item(row, column)].term
        return Match(self.left[row].term, right, self.scores.item(row, column), self.probabilities.item(row, column))


def validate_selection(count: int, one_to_one: bool, min_probability: float) -> None:
    """Raise InputError if the arguments of `MatchRanking.select_matches` are out of range or contradictory."""
    if not 0 <= min_probability <= 1:
        raise InputError(f"`min_probability` must be from 0 to 1, got {min_probability}.")
    if one_to_one and count != 1:
        raise InputError(f"`one_to_one` gives each term one match, but `count` is {count}. Remove one of the two.")


def rank_matches(
    left_terms: Sequence[str], right_terms: Sequence[str], pipeline: PairPipeline, count: int, settings: MatchSettings
) -> MatchRanking:
    """Return at least `count` candidates for each left term, or all `right_terms` if there are fewer."""
    left, input_rows = encode_distinct_terms(pipeline.first, left_terms)
    right, _ = encode_distinct_terms(pipeline.second, right_terms)
    if not (left_terms and right_terms):
        empty = np.empty((len(left.translations), 0))
        return MatchRanking(left.translations, right.translations, input_rows, empty.astype(np.int64), empty, empty)
    lists, rankers = ListPair(left, right, pipeline, settings), load_rankers()
    candidates = find_candidates(lists, max(count, settings.candidate_count), settings)
    pair_ranker, shape = rankers[get_pair_ranker_name(pipeline)], candidates.right_rows.shape
    batches = [
        (pair_ranker.predict_logits(features), scores) for features, scores in lists.iter_feature_batches(candidates)
    ]
    logits, scores = (np.concatenate(arrays).reshape(shape) for arrays in zip(*batches, strict=True))
    context = extract_context_features(logits, candidates.right_rows, len(right.translations), settings)
    queries = np.arange(shape[0]).repeat(shape[1])
    probabilities = compute_probabilities(rankers["match context"].predict_logits(context), queries).reshape(shape)
    probabilities[np.isnan(scores)] = 0
    order = np.argsort(-probabilities, axis=1, kind="stable")
    ordered = np.arange(shape[0])[:, None], order
    right_rows, scores, probabilities = candidates.right_rows[ordered], scores[ordered], probabilities[ordered]
    return MatchRanking(left.translations, right.translations, input_rows, right_rows, scores, probabilities)


def get_pair_ranker_name(pipeline: PairPipeline) -> str:
    """Return the key in `load_rankers()` of the ranker that was fitted for the features of `pipeline`."""
    return "match pair with encoder" if pipeline.encoder_scorer else "match pair"


def find_candidates(lists: ListPair, count: int, settings: MatchSettings) -> Candidates:
    """Return the `count` right terms that are reranked for each left term."""
    vectors = lists.build_search_vectors()
    return retrieve_candidates(*vectors, count, settings.hub_neighbour_count, settings.hub_sample_size)


def assign_one_to_one(probabilities: Float64s, right_rows: Int64s) -> Int64s:
    """Return each row's column, or -1, such that no right term is used twice and the summed probability is maximal."""
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = np.nonzero(probabilities)
    # Every row is assigned, if only to a column of its own, so adding 1 to all weights keeps the optimum.
    shape = len(probabilities), right_rows.max() + 1
    edges = csr_array((1 + probabilities[rows, columns], (rows, right_rows[rows, columns])), shape=shape)
    _, assigned = min_weight_full_bipartite_matching(hstack([edges, eye_array(shape[0])], format="csr"), maximize=True)
    return np.where(assigned < shape[1], (right_rows == assigned[:, None]).argmax(axis=1), -1)
