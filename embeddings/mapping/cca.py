"""Canonical correlation analysis (Faruqui and Dyer, section 2)."""

from typing import NamedTuple

import numpy as np

from embeddings.mapping.linear import Projection
from smt.common.arrays import Float32s, Float64s
from smt.errors import InputError

_MIN_RELATIVE_VARIANCE = 1e-10


class CcaModel(NamedTuple):
    """The paper's V and W (equation 4), with their columns in descending order of correlation."""

    source: Projection
    target: Projection
    correlations: Float64s

    def select_top(self, keep: float) -> CcaModel:
        """Return the model with the `keep` percent most correlated dimensions (equation 6), and at least one."""
        if not 1 <= keep <= 100:
            raise InputError(f"`keep` must be a percentage from 1 to 100, got {keep:g}.")
        count = max(1, round(len(self.correlations) * keep / 100))
        source, target = (Projection(side.origin, side.matrix[:, :count]) for side in (self.source, self.target))
        return CcaModel(source, target, self.correlations[:count])


def fit_cca(source: Float32s, target: Float32s) -> CcaModel:
    """Return the directions in which the paired rows of `source` and `target` correlate most (equation 3).

    After whitening, correlation is covariance, which the SVD of the cross-covariance maximises.
    """
    first, second = fit_whitening(source), fit_whitening(target)
    covariance = (source - first.origin).T @ (target - second.origin) / (len(source) - 1)
    left, correlations, right = np.linalg.svd(first.matrix.T @ covariance @ second.matrix, full_matrices=False)
    return CcaModel(
        Projection(first.origin, first.matrix @ left), Projection(second.origin, second.matrix @ right.T), correlations
    )


def fit_whitening(rows: Float32s) -> Projection:
    """Return the projection that gives `rows` mean 0 and covariance I. It drops directions without variance."""
    mean = rows.mean(axis=0, dtype=np.float64)
    centred = rows - mean
    variances, directions = np.linalg.eigh(centred.T @ centred / max(len(rows) - 1, 1))
    has_variance = variances > _MIN_RELATIVE_VARIANCE * variances[-1]
    if not has_variance.any():
        raise InputError("CCA needs a dictionary of several words whose vectors differ. Give a larger dictionary.")
    return Projection(mean, directions[:, has_variance] / np.sqrt(variances[has_variance]))
