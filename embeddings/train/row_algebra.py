"""The linear algebra of the SGD kernels: one dense vector with a few rows of a matrix."""

from typing import NamedTuple

import numpy as np

from embeddings.train.simd import (
    QUARTER_WIDTH,
    VECTOR_WIDTH,
    broadcast_scalar,
    load_vector,
    multiply_add,
    prefetch_vector,
    store_vector,
    sum_lanes,
)
from smt.common.arrays import Float32s, Int32s
from smt.common.jit import jit_internal

_CACHE_LINE_BYTES = 64
_UNROLLED_ROW_COUNT = 4

jit_inline = jit_internal(forceinline=True)
"""For small functions, whose tuples of arrays would take longer to pass than to use."""


class SparseVector(NamedTuple):
    """A buffer of matrix rows, each with a value. Functions take the range of `entries` that is in use."""

    rows: Int32s
    values: Float32s


def allocate_sparse_vector(capacity: int) -> SparseVector:
    """Return a buffer for `capacity` entries, with the padding that `compute_unrolled_dot_products` needs."""
    size = capacity + _UNROLLED_ROW_COUNT
    return SparseVector(np.zeros(size, np.int32), np.zeros(size, np.float32))


def allocate_matrix(row_count: int, dimensions: int) -> Float32s:
    """Return zeros whose rows start on cache lines and are padded to a multiple of `VECTOR_WIDTH` columns."""
    width = -(-dimensions // VECTOR_WIDTH) * VECTOR_WIDTH
    buffer = np.zeros(row_count * width + _CACHE_LINE_BYTES, np.float32)
    start = -buffer.ctypes.data % _CACHE_LINE_BYTES // buffer.itemsize
    return buffer[start : start + row_count * width].reshape(row_count, width)


def draw_uniform_matrix(row_count: int, dimensions: int, max_value: float, rng: np.random.Generator) -> Float32s:
    """Return `allocate_matrix(row_count, dimensions)` filled uniformly within ±`max_value`. The padding is zero."""
    matrix = allocate_matrix(row_count, dimensions)
    rng.random(dtype=np.float32, out=matrix)
    matrix -= 0.5
    matrix *= 2 * max_value
    matrix[:, dimensions:] = 0
    return matrix


@jit_inline
def compute_dot_products(vectors: Float32s, index: int, matrix: Float32s, sparse: SparseVector, entries: range) -> None:
    """Set `sparse.values[entries] = matrix[sparse.rows[entries]] @ vectors[index]`."""
    for entry in entries:
        row = sparse.rows[entry]
        products = broadcast_scalar(0.0, VECTOR_WIDTH)
        for column in range(0, matrix.shape[1], VECTOR_WIDTH):
            vector = load_vector(vectors, index, column, VECTOR_WIDTH)
            products = multiply_add(vector, load_vector(matrix, row, column, VECTOR_WIDTH), products)
        sparse.values[entry] = sum_lanes(products)


@jit_inline
def compute_unrolled_dot_products(vectors: Float32s, matrix: Float32s, sparse: SparseVector, count: int) -> None:
    """As `compute_dot_products` for `vectors[0]` and the first `count` entries. Overwrites up to 3 further values.

    Four rows share each load of the vector.
    """
    rows, values = sparse
    for entry in range(0, count, _UNROLLED_ROW_COUNT):
        row0, row1, row2, row3 = rows[entry], rows[entry + 1], rows[entry + 2], rows[entry + 3]
        sum0 = sum1 = sum2 = sum3 = broadcast_scalar(0.0, QUARTER_WIDTH)
        for column in range(0, matrix.shape[1], QUARTER_WIDTH):
            vector = load_vector(vectors, 0, column, QUARTER_WIDTH)
            sum0 = multiply_add(vector, load_vector(matrix, row0, column, QUARTER_WIDTH), sum0)
            sum1 = multiply_add(vector, load_vector(matrix, row1, column, QUARTER_WIDTH), sum1)
            sum2 = multiply_add(vector, load_vector(matrix, row2, column, QUARTER_WIDTH), sum2)
            sum3 = multiply_add(vector, load_vector(matrix, row3, column, QUARTER_WIDTH), sum3)
        values[entry], values[entry + 1] = sum_lanes(sum0), sum_lanes(sum1)
        values[entry + 2], values[entry + 3] = sum_lanes(sum2), sum_lanes(sum3)


@jit_inline
def sum_weighted_rows(vectors: Float32s, index: int, matrix: Float32s, sparse: SparseVector, entries: range) -> None:
    """Set `vectors[index] = sparse.values[entries] @ matrix[sparse.rows[entries]]`."""
    for column in range(0, matrix.shape[1], VECTOR_WIDTH):
        total = broadcast_scalar(0.0, VECTOR_WIDTH)
        for entry in entries:
            weight = broadcast_scalar(sparse.values[entry], VECTOR_WIDTH)
            total = multiply_add(weight, load_vector(matrix, sparse.rows[entry], column, VECTOR_WIDTH), total)
        store_vector(vectors, index, column, total)


@jit_inline
def add_to_row(vectors: Float32s, index: int, matrix: Float32s, row: int, factor: float) -> None:
    """Add `factor * vectors[index]` to `matrix[row]`."""
    factors = broadcast_scalar(factor, VECTOR_WIDTH)
    for column in range(0, matrix.shape[1], VECTOR_WIDTH):
        vector = load_vector(vectors, index, column, VECTOR_WIDTH)
        store_vector(matrix, row, column, multiply_add(factors, vector, load_vector(matrix, row, column, VECTOR_WIDTH)))


@jit_inline
def add_outer_product(vectors: Float32s, index: int, matrix: Float32s, sparse: SparseVector, entries: range) -> None:
    """Add `outer(sparse.values[entries], vectors[index])` to `matrix[sparse.rows[entries]]`."""
    for entry in entries:
        add_to_row(vectors, index, matrix, sparse.rows[entry], sparse.values[entry])


@jit_inline
def prefetch_row(matrix: Float32s, row: int) -> None:
    """Start loading `matrix[row]` into the cache: a cache miss takes longer than the row's arithmetic."""
    for column in range(0, matrix.shape[1], VECTOR_WIDTH):
        prefetch_vector(matrix, row, column, VECTOR_WIDTH)
