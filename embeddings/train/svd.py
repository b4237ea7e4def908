"""The truncated singular value decomposition of a large sparse matrix."""

import numpy as np
import scipy.linalg
from scipy.sparse import csr_array

from smt.common.arrays import Float32s, Int32s, Int64s
from smt.common.jit import jit_entry
from smt.common.progress import track
from smt.executor import Executor

_PANEL_WIDTH = 64
"""The number of dense columns multiplied at a time: few enough for the panel's frequent rows to stay in the cache."""


def compute_truncated_svd(
    matrix: csr_array, rank: int, power_iteration_count: int, seed: int, executor: Executor
) -> Float32s:
    """Return U_k Psi_k, shape (matrix rows, rank), by randomised subspace iteration (Halko et al. 2011).

    The result does not depend on the number of threads.
    """
    transposed = matrix.T.tocsr()
    oversampled_rank = min(rank + rank // 8 + _PANEL_WIDTH // 2, *matrix.shape)
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], oversampled_rank), np.float32)
    for _ in track(range(power_iteration_count), "Singular vectors"):
        product = _multiply_sparse_dense(transposed, _multiply_sparse_dense(matrix, basis, executor), executor)
        basis, _ = scipy.linalg.qr(product, mode="economic", overwrite_a=True, check_finite=False)
    # The basis now spans the top right singular vectors V, and XV = U Psi, so only a rotation remains.
    projected = _multiply_sparse_dense(matrix, basis, executor)
    _, rotation = np.linalg.eigh((projected.T @ projected).astype(np.float64))
    return projected @ rotation[:, ::-1][:, :rank].astype(np.float32)


def _multiply_sparse_dense(sparse: csr_array, dense: Float32s, executor: Executor) -> Float32s:
    panels = (dense[:, start : start + _PANEL_WIDTH] for start in range(0, dense.shape[1], _PANEL_WIDTH))
    return np.hstack(list(executor.local.map(_multiply_panel, panels, sparse)))


def _multiply_panel(panel: Float32s, sparse: csr_array) -> Float32s:
    padded = np.zeros((len(panel), _PANEL_WIDTH), np.float32)
    padded[:, : panel.shape[1]] = panel
    product = np.zeros((sparse.shape[0], _PANEL_WIDTH), np.float32)
    indices = sparse.indices.astype(np.int32, copy=False)
    _accumulate_product(sparse.indptr.astype(np.int64), indices, sparse.data, padded, product)
    return product[:, : panel.shape[1]]


@jit_entry(fastmath=True)
def _accumulate_product(indptr: Int64s, indices: Int32s, data: Float32s, panel: Float32s, product: Float32s) -> None:
    for row in range(len(product)):
        for entry in range(indptr[row], indptr[row + 1]):
            panel_row, value = indices[entry], data[entry]
            for column in range(_PANEL_WIDTH):
                product[row, column] += value * panel[panel_row, column]
