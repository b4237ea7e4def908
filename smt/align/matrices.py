"""A value for every possible link of a shard: its lexical score, later overwritten by its posterior."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Int32s, Int64s, compute_offsets
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.corpus.links import Links

NULL_POSITION = int64(0)
"""Not a Python integer, for which Numba would compile each callee a second time."""


class AlignmentMatrices(NamedTuple):
    """One direction's matrices, one per sentence pair, concatenated in row-major order.

    Rows are generated words and columns are generating words; row 0 and column 0 stand for NULL. In the forward
    direction the source generates the target, and the reverse matrices have the transposed shapes.
    """

    cells: Float32s
    offsets: Int64s
    """The index of each matrix's first cell, followed by the cell count."""
    heights: Int64s
    widths: Int64s

    @classmethod
    def allocate(cls, heights: Int64s, widths: Int64s) -> AlignmentMatrices:
        """Return uninitialised matrices of the given shapes."""
        offsets = compute_offsets(heights * widths)
        return cls(np.empty(offsets[-1], np.float32), offsets, heights, widths)

    def transpose(self) -> AlignmentMatrices:
        """Return a copy with every matrix transposed."""
        result = AlignmentMatrices(np.empty_like(self.cells), self.offsets, self.widths, self.heights)
        _transpose(self, result)
        return result


@jit_internal
def get_cell_index(matrices: AlignmentMatrices, pair: int, row: int, column: int) -> np.uint64:
    """Return an index into `matrices.cells`. It is unsigned, so Numba omits the wraparound test and vectorises."""
    return np.uint64(matrices.offsets[pair] + row * matrices.widths[pair] + column)


@jit_entry
def _transpose(matrices: AlignmentMatrices, out: AlignmentMatrices) -> None:
    for pair in range(len(matrices.widths)):
        for row in range(matrices.heights[pair]):
            for column in range(matrices.widths[pair]):
                value = matrices.cells[get_cell_index(matrices, pair, row, column)]
                out.cells[get_cell_index(out, pair, column, row)] = value


@jit_entry
def keep_row_maxima(matrices: AlignmentMatrices) -> None:
    """Set the maximum of each word's row to 1 and its other cells to 0, in place."""
    for pair in range(len(matrices.widths)):
        for row in range(1, matrices.heights[pair]):
            best_column, maximum = NULL_POSITION, np.float32(0)
            for column in range(matrices.widths[pair]):
                index = get_cell_index(matrices, pair, row, column)
                if matrices.cells[index] > maximum:
                    best_column, maximum = column, matrices.cells[index]
                matrices.cells[index] = 0
            matrices.cells[get_cell_index(matrices, pair, row, best_column)] = 1


def extract_links(matrices: AlignmentMatrices, threshold: float) -> tuple[Links, Float32s]:
    """Return the sorted links whose cells exceed `threshold`, with the column as source, and those cells' values."""
    capacity = np.count_nonzero(matrices.cells > np.float32(threshold))
    (sources, targets), values = np.empty((2, capacity), np.int32), np.empty(capacity, np.float32)
    offsets = np.zeros_like(matrices.offsets)
    _extract_links(matrices, np.float32(threshold), (sources, targets, offsets), values)
    return Links(sources[: offsets[-1]], targets[: offsets[-1]], offsets), values[: offsets[-1]]


@jit_entry
def _extract_links(
    matrices: AlignmentMatrices, threshold: np.float32, links: tuple[Int32s, Int32s, Int64s], values: Float32s
) -> None:
    (sources, targets, offsets), link_count = links, 0
    for pair in range(len(matrices.widths)):
        for column in range(1, matrices.widths[pair]):
            for row in range(1, matrices.heights[pair]):
                value = matrices.cells[get_cell_index(matrices, pair, row, column)]
                if value > threshold:
                    sources[link_count], targets[link_count], values[link_count] = column - 1, row - 1, value
                    link_count += 1
        offsets[pair + 1] = link_count
