"""Linear maps from one space into another. Row i of `source` and row i of `target` are a translation pair."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from embeddings.vectors import Vectors
from smt.common.arrays import Float32s, Float64s

ROW_BATCH_SIZE = 8192


class Projection(NamedTuple):
    """The affine map x -> (x - origin) @ matrix."""

    origin: Float64s
    matrix: Float64s

    def project_vectors(self, vectors: Vectors) -> Vectors:
        """Return the projection of every word of `vectors`. Rows are processed in batches, to save memory."""
        origin, matrix = self.origin.astype(np.float32), self.matrix.astype(np.float32)
        projected = np.empty((len(vectors), matrix.shape[1]), np.float32)
        for start in range(0, len(vectors), ROW_BATCH_SIZE):
            batch = slice(start, start + ROW_BATCH_SIZE)
            projected[batch] = (vectors.matrix[batch] - origin) @ matrix
        return replace(vectors, matrix=projected)


def fit_least_squares(source: Float32s, target: Float32s) -> Projection:
    """Return the T that minimises |source T - target| (Mikolov et al. 2013; Wolf et al., section 3.2)."""
    matrix, *_ = np.linalg.lstsq(source.astype(np.float64), target, rcond=float(np.finfo(np.float32).eps))
    return Projection(np.zeros(source.shape[1]), matrix.astype(np.float64))


def fit_procrustes(source: Float32s, target: Float32s) -> Projection:
    """Return the orthogonal T that minimises |source T - target|: T = UV', where source' target = USV'."""
    left, _, right = np.linalg.svd(source.T.astype(np.float64) @ target, full_matrices=False)
    return Projection(np.zeros(source.shape[1]), left @ right)
