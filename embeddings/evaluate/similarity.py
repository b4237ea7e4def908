"""Word similarity: the correlation of cosines with human ratings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from embeddings.evaluate.correlation import (
    Interval,
    compute_interval,
    compute_pearson,
    compute_spearman,
    compute_weighted_spearman,
    run_bootstrap,
)
from embeddings.vectors import Vectors, check_same_dimension, l2_normalise
from smt.corpus.pairs import read_pairs
from smt.errors import InputError
from smt.io.columns import ColumnSelection
from smt.io.paths import AnyPath


class Benchmark(NamedTuple):
    """Pairs of terms, and a rating for each."""

    pairs: Sequence[tuple[str, str]]
    ratings: ArrayLike


class SimilarityResult(NamedTuple):
    """Correlations over the `covered` of `total` pairs that have both vectors. `interval` is Spearman's, at 95%."""

    spearman: float
    pearson: float
    interval: Interval
    covered: int
    total: int

    def check_coverage(self, benchmark_name: str) -> None:
        """Raise `InputError` if fewer than two pairs are covered, so that the correlations are undefined."""
        if self.covered < 2:
            raise InputError(
                f"{benchmark_name}: {self.covered} of {self.total} pairs have both vectors; a correlation needs 2. "
                "Check that the vectors are in the language of its terms."
            )


def read_benchmark(
    path: AnyPath, encoding: str = "utf-8", *, columns: ColumnSelection | None = None, header: bool | None = None
) -> Benchmark:
    """Read a table of rated pairs. `columns` and `header` are as in `smt.corpus.pairs.read_pairs`."""
    pair_file = read_pairs(path, encoding, columns=columns, header=header)
    if pair_file.scores is None:
        raise InputError(f"{path} has pairs but no ratings. Add a third column with each pair's rating.")
    return Benchmark(pair_file.pairs, pair_file.scores)


def word_similarity(vectors: Vectors, benchmark: Benchmark, second: Vectors | None = None) -> SimilarityResult:
    """Correlate the cosines of `vectors` with the ratings of `benchmark`. Undefined correlations are 0.

    For a cross-lingual benchmark, `second` has the vectors of each pair's second term.
    """
    second = vectors if second is None else second
    check_same_dimension(vectors, second)
    left = l2_normalise(vectors.embed_terms([term for term, _ in benchmark.pairs]))
    right = l2_normalise(second.embed_terms([term for _, term in benchmark.pairs]))
    is_covered = left.any(axis=1) & right.any(axis=1)
    cosines, ratings = np.einsum("pd,pd->p", left, right)[is_covered], np.asarray(benchmark.ratings)[is_covered]
    resampled = run_bootstrap(lambda weights: compute_weighted_spearman(ratings, cosines, weights), len(cosines))
    return SimilarityResult(
        compute_spearman(ratings, cosines),
        compute_pearson(ratings, cosines),
        compute_interval(resampled),
        covered=len(cosines),
        total=len(benchmark.pairs),
    )
