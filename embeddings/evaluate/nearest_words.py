"""The nearest neighbours of a term."""

from collections.abc import Sequence

import numpy as np

from embeddings.search import compute_hubness, find_top_indices
from embeddings.vectors import Vectors, check_same_dimension, l2_normalise
from smt.common.arrays import Float32s
from smt.errors import InputError

_BOUND_SAMPLE_SIZE = 64
_BOUND_TOLERANCE = 1e-5


def neighbours(
    vectors: Vectors, term: str, count: int = 10, among: Vectors | None = None, csls: bool = False
) -> list[tuple[str, float]]:
    """Return the `count` words nearest to `term`, nearest first, each with its cosine or, with `csls`, its CSLS.

    The candidates are the words of `among`, which is in the same space, or else the other words of `vectors`.
    """
    candidates = vectors if among is None else among
    check_same_dimension(vectors, candidates)
    (query,) = l2_normalise(embed_known_terms(vectors, [term]))
    term_row = vectors.find_row(term) if among is None else -1
    if csls:
        scores = _compute_top_csls(
            query, vectors.normalised_matrix, candidates.normalised_matrix, count + 1, is_monolingual=among is None
        )
        scores -= compute_hubness(query[None], candidates.normalised_matrix, exclude_nearest=term_row >= 0)
    else:
        scores = candidates.normalised_matrix @ query
    rows = [row for row in find_top_indices(scores, count + 1).tolist() if row != term_row]
    return [(candidates.vocabulary[row], float(scores[row])) for row in rows[:count]]


def embed_known_terms(vectors: Vectors, terms: Sequence[str]) -> Float32s:
    """Return `vectors.embed_terms(terms)`. Raise `InputError` if a term has no vector."""
    embeddings = vectors.embed_terms(terms)
    if unknown := [term for term, embedding in zip(terms, embeddings, strict=True) if not embedding.any()]:
        raise InputError(f"No vector for {', '.join(unknown)[:200]}. Check the spelling, or choose other words.")
    return embeddings


def _compute_top_csls(
    query: Float32s, words: Float32s, candidates: Float32s, count: int, is_monolingual: bool
) -> Float32s:
    """Return 2 cos(query, y) - r(y) for each candidate y that may be in the top `count`, and -inf for the others.

    r against all `words` would take quadratic time. r against a subset is a lower bound that prunes most candidates.
    """
    doubled_cosines = 2 * (candidates @ query)
    subset = words[find_top_indices(words @ query, _BOUND_SAMPLE_SIZE)]
    upper_bounds = doubled_cosines - compute_hubness(candidates, subset, is_monolingual)
    rows = find_top_indices(upper_bounds, count)
    threshold = (doubled_cosines[rows] - compute_hubness(candidates[rows], words, is_monolingual)).min()
    rows = np.flatnonzero(upper_bounds >= threshold - _BOUND_TOLERANCE)
    scores = np.full(len(candidates), -np.inf, np.float32)
    scores[rows] = doubled_cosines[rows] - compute_hubness(candidates[rows], words, is_monolingual)
    return scores
