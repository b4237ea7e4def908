"""Bilingual lexicon induction: a word's translations are its nearest neighbours in the other language."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from embeddings.lookup import make_lookup_key
from embeddings.mapping.coverage import Dictionary, find_covered_pairs
from embeddings.search import compute_hubness, find_top_indices, iter_cosine_blocks, iter_score_blocks
from embeddings.vectors import Vectors, check_same_dimension
from smt.common.arrays import Float32s
from smt.common.progress import track


class InductionResult(NamedTuple):
    """The precision at 1, 5 and 10, over the `covered` of a dictionary's `total` source words that have vectors."""

    precision_at_1: float
    precision_at_5: float
    precision_at_10: float
    covered: int
    total: int


def induce_lexicon(
    source: Vectors, target: Vectors, count: int = 1, csls: bool = False
) -> Iterator[tuple[str, str, float]]:
    """Yield `(word, translation, score)` for the `count` nearest `target` words of every `source` word, best first.

    The score is the cosine or, with `csls`, the CSLS.
    """
    check_same_dimension(source, target)
    source_hubness = (
        compute_hubness(source.normalised_matrix, target.normalised_matrix) if csls else np.zeros(len(source))
    )
    score_rows = chain.from_iterable(iter_score_blocks(source.normalised_matrix, target.normalised_matrix, csls))
    for row, scores in enumerate(track(score_rows, "Inducing the lexicon", len(source))):
        for target_row in find_top_indices(scores, count).tolist():
            score = 2 * scores[target_row] - source_hubness[row] if csls else scores[target_row]
            yield source.vocabulary[row], target.vocabulary[target_row], float(score)


def evaluate_induction(
    source: Vectors, target: Vectors, dictionary: Dictionary, csls: bool = False, check_languages: bool = True
) -> InductionResult:
    """Rank all `target` words for each source word of `dictionary`, by cosine or by `csls`, and score the rankings.

    `check_languages` is as in `find_covered_pairs`.
    """
    check_same_dimension(source, target)
    gold_rows: dict[int, list[int]] = {}
    for source_row, target_row in zip(*find_covered_pairs(source, target, dictionary, check_languages), strict=True):
        gold_rows.setdefault(source_row, []).append(target_row)
    penalties = compute_hubness(target.normalised_matrix, source.normalised_matrix) / 2 if csls else 0
    cosine_rows = chain.from_iterable(
        iter_cosine_blocks(source.normalised_matrix[list(gold_rows)], target.normalised_matrix)
    )
    pairs = zip(cosine_rows, gold_rows.values(), strict=True)
    ranks = np.array([_compute_best_rank(cosines - penalties, rows) for cosines, rows in pairs])
    at_1, at_5, at_10 = (float(np.mean(ranks <= cutoff)) for cutoff in (1, 5, 10))
    uncovered = {make_lookup_key(word) for word, _ in dictionary if source.find_row(word) not in gold_rows}
    return InductionResult(at_1, at_5, at_10, len(ranks), len(ranks) + len(uncovered))


def _compute_best_rank(scores: Float32s, gold_rows: list[int]) -> int:
    """Return the best 1-based rank of `gold_rows`. An incorrect word with an equal score ranks first."""
    best_score = scores[gold_rows].max()
    return int(1 + np.count_nonzero(scores >= best_score) - np.count_nonzero(scores[gold_rows] == best_score))
