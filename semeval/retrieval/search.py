"""Top-k search by blocks of matrix products, in memory that does not grow with the product of the lists' sizes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from smt.common.arrays import Float32s, Int64s
from smt.common.progress import track

BLOCK_CELL_COUNT = 2**24
ROW_BATCH_SIZE = 512
"""These bound the memory, and change no result."""


class HybridVectors(NamedTuple):
    """A row for each term. The similarity of two terms is the sum of the dense and the sparse dot product."""

    dense: Float32s
    sparse: csr_array

    def select_rows(self, rows: slice | Int64s) -> HybridVectors:
        """Return the vectors at the indices `rows`."""
        return HybridVectors(self.dense[rows], self.sparse[rows])


class Candidates(NamedTuple):
    """The best right terms for each left term, in descending order of CSLS."""

    right_rows: Int64s
    similarities: Float32s
    """Both have shape (left terms, candidates)."""
    left_hubness: Float32s
    right_hubness: Float32s
    """Each term's mean similarity to its nearest terms of the other list."""


def retrieve_candidates(
    left: HybridVectors, right: HybridVectors, count: int, neighbour_count: int, sample_size: int
) -> Candidates:
    """Return the `count` best right terms by CSLS (Conneau et al., 2018) with k = `neighbour_count`.

    The hubness of the right terms is measured against at most `sample_size` evenly spaced left terms.
    """
    sample = left.select_rows(slice(None, None, -(-len(left.dense) // sample_size)))
    blocks = _iter_similarity_blocks(right, sample, "Measuring hubness")
    right_hubness = np.concatenate([_average_largest(block, neighbour_count) for block in blocks])
    row_blocks, similarity_blocks = [], []
    for block in _iter_similarity_blocks(left, right, "Retrieving candidates"):
        block -= right_hubness / 2
        rows = select_top_columns(block, count)
        row_blocks.append(rows)
        similarity_blocks.append(np.take_along_axis(block, rows, axis=1) + right_hubness[rows] / 2)
    similarities = np.concatenate(similarity_blocks)
    left_hubness = _average_largest(similarities, neighbour_count)
    return Candidates(np.concatenate(row_blocks), similarities, left_hubness, right_hubness)


def select_top_columns(scores: Float32s, count: int) -> Int64s:
    """Return the columns of the `count` largest `scores` in each row, or of all if there are fewer, best first."""
    count = min(count, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -count, axis=1)[:, -count:], axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)


def compute_dot_products(first: Float32s, first_rows: Int64s, second: Float32s, second_rows: Int64s) -> Float32s:
    """Return the dot product of `first[first_rows[i]]` and `second[second_rows[i]]` for each i."""
    products = np.empty(len(first_rows), np.float32)
    for start in range(0, len(products), ROW_BATCH_SIZE):
        batch = slice(start, start + ROW_BATCH_SIZE)
        products[batch] = np.vecdot(first[first_rows[batch]], second[second_rows[batch]])
    return products


def compute_sparse_dot_products(
    first: csr_array, first_rows: Int64s, second: csr_array, second_rows: Int64s
) -> Float32s:
    """`compute_dot_products` for sparse matrices."""
    return (first[first_rows] * second[second_rows]).sum(axis=1)


def _iter_similarity_blocks(queries: HybridVectors, keys: HybridVectors, task_name: str) -> Iterator[Float32s]:
    postings, block_size = keys.sparse.T.tocsr(), max(1, BLOCK_CELL_COUNT // len(keys.dense))
    for start in track(range(0, len(queries.dense), block_size), task_name):
        block = queries.select_rows(slice(start, start + block_size))
        similarities = (block.sparse @ postings).toarray()
        similarities += block.dense @ keys.dense.T
        yield similarities


def _average_largest(scores: Float32s, count: int) -> Float32s:
    count = min(count, scores.shape[1])
    return np.partition(scores, -count, axis=1)[:, -count:].mean(axis=1)
