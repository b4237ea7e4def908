"""Blends the user's word vectors with the bundle's, over the terms of both."""

import numpy as np

from embeddings.vectors import Vectors, l2_normalise
from semeval.encoding.table import EmbeddingTable
from smt.common.arrays import Float32s
from smt.errors import InputError


def blend_vectors(first: Vectors, second: Vectors, ridge_penalty: float) -> Vectors:
    """Concatenate each term's two vectors. A missing one is predicted from the other by ridge regression.

    `first` has normalised keys and unit rows. The result has its terms in their order, and then the others of `second`.
    """
    right = EmbeddingTable.from_vectors(second, use_frequency_weights=False)
    left_rows = right.terms.map_ids_to(first.vocabulary)
    shared, new = np.flatnonzero(left_rows >= 0), np.flatnonzero(left_rows < 0)
    if not len(shared):
        raise InputError("`vectors` shares no word with the bundled English vectors. Give vectors of English words.")
    right_matrix = l2_normalise(right.matrix.astype(np.float32))
    right_matrix = l2_normalise(right_matrix - right_matrix.mean(axis=0))
    shared_left, shared_right = first.matrix[left_rows[shared]], right_matrix[shared]
    matrix = np.empty((len(first) + len(new), first.dimension + second.dimension), np.float32)
    left_half, right_half = np.hsplit(matrix, [first.dimension])
    left_half[: len(first)] = first.matrix
    left_half[len(first) :] = right_matrix[new] @ solve_ridge(shared_right, shared_left, ridge_penalty)
    right_half[: len(first)] = first.matrix @ solve_ridge(shared_left, shared_right, ridge_penalty)
    right_half[left_rows[shared]] = shared_right
    right_half[len(first) :] = right_matrix[new]
    return Vectors.from_words([*first.vocabulary, *right.terms.decode(new)], l2_normalise(matrix))


def solve_ridge(inputs: Float32s, targets: Float32s, penalty: float) -> Float32s:
    """Return the matrix M that minimises |inputs @ M - targets|² + penalty |M|²."""
    gram = inputs.T @ inputs + penalty * np.eye(inputs.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)
