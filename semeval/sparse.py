"""Operations on CSR matrices of weights, such as terms by translations."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from smt.common.arrays import Float32s, Int16s, Int32s, compute_offsets
from smt.common.jit import jit_entry
from smt.common.store import rename_keys


class CsrArrays(NamedTuple):
    """A CSR matrix as plain arrays, which a model can store and a kernel can take."""

    data: Float32s
    indices: Int32s
    indptr: Int32s
    column_count: int

    @classmethod
    def from_matrix(cls, matrix: csr_array) -> CsrArrays:
        indices, indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        return cls(matrix.data.astype(np.float32), indices, indptr, matrix.shape[1])

    def to_matrix(self) -> csr_array:
        return csr_array((self.data, self.indices, self.indptr), shape=(len(self.indptr) - 1, self.column_count))

    def get_row(self, row: int) -> list[tuple[int, float]]:
        """Return the (column, weight) entries of `row`."""
        start, stop = self.indptr[row : row + 2].tolist()
        return list(zip(self.indices[start:stop].tolist(), self.data[start:stop].tolist(), strict=True))


def migrate_csr_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the stored fields of a `CsrArrays` that is part of a version 1 model, under their current names."""
    return rename_keys(fields, weights="data", columns="indices", offsets="indptr", width="column_count")


def build_csr_from_coo(rows: ArrayLike, columns: ArrayLike, weights: ArrayLike, shape: tuple[int, int]) -> csr_array:
    """Return a float32 matrix. Duplicate coordinates are summed, and `weights` may be a scalar."""
    coordinates = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.broadcast_to(np.asarray(weights, np.float32), len(coordinates[0])).copy()
    return csr_array((data, coordinates), shape=shape)


def build_csr_from_rows(rows: Iterable[Iterable[tuple[int, float]]], column_count: int) -> csr_array:
    """Return a float32 matrix from the (column, weight) entries of each row."""
    indices, data, indptr = [], [], [0]
    for row in rows:
        for column, weight in row:
            indices.append(column)
            data.append(weight)
        indptr.append(len(indices))
    arrays = np.array(data, np.float32), np.array(indices, np.int32), np.array(indptr, np.int32)
    return CsrArrays(*arrays, column_count).to_matrix()


def get_row_indices(matrix: csr_array) -> Int32s:
    """Return the row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def replace_data(matrix: csr_array, data: ArrayLike) -> csr_array:
    """Return a matrix with the sparsity pattern of `matrix` and the values `data`."""
    return csr_array((np.asarray(data, np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    """Return `matrix` with row i multiplied by `factors[i]`."""
    return replace_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def normalise_rows(matrix: csr_array, smoothing: float = 1e-9) -> csr_array:
    """Return `matrix` with each row divided by its sum plus `smoothing`."""
    return scale_rows(matrix, 1 / (matrix.sum(axis=1) + smoothing))


def filter_entries(matrix: csr_array, mask: np.ndarray) -> csr_array:
    """Return the stored entries for which `mask` is true."""
    indptr = compute_offsets(mask)[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[mask], matrix.indices[mask], indptr), shape=matrix.shape)


def keep_top_k(matrix: csr_array, count: int) -> csr_array:
    """Return the `count` largest entries of each row, in descending order. All entries must be positive."""
    rows = get_row_indices(matrix)
    # Positive floats are ordered as their bits are, so one integer sort orders by row and then by weight.
    order = np.argsort((rows.astype(np.int64) << 32) - matrix.data.astype(np.float32).view(np.int32), kind="stable")
    ordered = csr_array((matrix.data[order], matrix.indices[order], matrix.indptr), shape=matrix.shape)
    return filter_entries(ordered, np.arange(len(rows)) - matrix.indptr[rows] < count)


def pad_top_k(matrix: csr_array, count: int) -> tuple[Int32s, Float32s]:
    """Return the columns and the L1-normalised values of `keep_top_k`, padded with zeros to shape (rows, count)."""
    top = normalise_rows(keep_top_k(matrix, count))
    is_used = np.arange(count) < np.diff(top.indptr)[:, None]
    columns, values = np.zeros(is_used.shape, np.int32), np.zeros(is_used.shape, np.float32)
    columns[is_used], values[is_used] = top.indices, top.data
    return columns, values


def shift_columns(matrix: csr_array, count: int) -> csr_array:
    """Return `matrix` with `count` empty columns in front."""
    shape = matrix.shape[0], count + matrix.shape[1]
    return csr_array((matrix.data, matrix.indices + count, matrix.indptr), shape=shape)


def multiply_sparse_dense(weights: csr_array, vectors: NDArray[np.int8 | np.float16]) -> Float32s:
    """Return `weights @ vectors`. Converting `vectors` to float32 first would take twice as long as the product."""
    product = np.zeros((weights.shape[0], vectors.shape[1]), np.float32)
    if vectors.dtype == np.int8:
        _accumulate_int8_product(CsrArrays.from_matrix(weights), vectors.view(np.int8), product)
    else:
        _accumulate_float16_product(CsrArrays.from_matrix(weights), np.asarray(vectors).view(np.int16), product)
    return product


@jit_entry
def _accumulate_int8_product(weights: CsrArrays, vectors: NDArray[np.int8], product: Float32s) -> None:
    for row in range(len(product)):
        for entry in range(weights.indptr[row], weights.indptr[row + 1]):
            factor, index = weights.data[entry], weights.indices[entry]
            for column in range(product.shape[1]):
                product[row, column] += factor * np.float32(vectors[index, column])


@jit_entry
def _accumulate_float16_product(weights: CsrArrays, bits: Int16s, product: Float32s) -> None:
    """Numba has no float16. Shifted to their positions in a float32, its bits give its value divided by 2 ** 112."""
    for row, total in enumerate(product):
        for entry in range(weights.indptr[row], weights.indptr[row + 1]):
            factor, vector = weights.data[entry] * np.float32(2.0**112), bits[weights.indices[entry]]
            for column in range(len(total)):
                total[column] += factor * np.int32(np.int32(vector[column]) << 13 & ~0x70000000).view(np.float32)
