"""Exact nearest-neighbour search over unit vectors, by cosine or by CSLS.

CSLS(x, y) = 2 cos(x, y) - r(x) - r(y), where the hubness r is a word's mean cosine with its nearest neighbours in the
other language. It stops hubs, which are close to many words, from being everyone's neighbour (Conneau et al. 2018).
"""

from collections.abc import Iterator

import numpy as np

from smt.common.arrays import Float32s, Int64s

COSINE_BATCH_SIZE = 1 << 24
CSLS_NEIGHBOUR_COUNT = 10


def iter_cosine_blocks(queries: Float32s, candidates: Float32s) -> Iterator[Float32s]:
    """Yield `queries @ candidates.T` in blocks of consecutive queries, shape (block size, len(candidates))."""
    block_size = max(1, COSINE_BATCH_SIZE // len(candidates))
    for start in range(0, len(queries), block_size):
        yield queries[start : start + block_size] @ candidates.T


def iter_score_blocks(queries: Float32s, candidates: Float32s, csls: bool) -> Iterator[Float32s]:
    """Yield the blocks of `iter_cosine_blocks`; with `csls`, less half of each candidate's hubness.

    Each query's candidates then rank as by CSLS. `queries` must be the whole vocabulary.
    """
    penalties = compute_hubness(candidates, queries) / 2 if csls else 0
    for cosines in iter_cosine_blocks(queries, candidates):
        cosines -= penalties
        yield cosines


def compute_hubness(words: Float32s, others: Float32s, exclude_nearest: bool = False) -> Float32s:
    """Return the r of CSLS for each of `words`, against `others`. `exclude_nearest` is for words among `others`."""
    count = min(CSLS_NEIGHBOUR_COUNT + exclude_nearest, len(others))
    nearest_cosines = []
    for cosines in iter_cosine_blocks(words, others):
        cosines.partition(-count)
        nearest_cosines.append(np.sort(cosines[:, -count:]))
    return np.concatenate(nearest_cosines)[:, : max(count - exclude_nearest, 1)].mean(axis=1)


def find_top_indices(scores: Float32s, count: int) -> Int64s:
    """Return the indices of the `count` highest `scores` along the last axis, highest first."""
    count = min(count, scores.shape[-1])
    if count == 1:
        return scores.argmax(axis=-1, keepdims=True)
    indices = np.sort(np.argpartition(scores, -count)[..., -count:])
    return np.take_along_axis(indices, np.argsort(-np.take_along_axis(scores, indices, -1), kind="stable"), -1)
