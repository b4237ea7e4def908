"""The distortion models of IBM Models 1 and 2 (Brown et al. 1993), in which links are independent of each other."""

from typing import NamedTuple

import numpy as np

from smt.align.matrices import NULL_POSITION, AlignmentMatrices, get_cell_index
from smt.common.arrays import Float32s, Float64s, Int64s, concatenate_ranges
from smt.common.jit import jit_entry

_WIDTH_BITS = 16
_MIN_POSITION_WEIGHT = 1e-9


@jit_entry(fastmath=True)
def compute_ibm1_posteriors(matrices: AlignmentMatrices, tension: float) -> None:
    """Normalise each row in place, weighting a link at distance `d` from the diagonal by 1 / (1 + (tension * d)²)."""
    for pair in range(len(matrices.widths)):
        height, width = matrices.heights[pair], matrices.widths[pair]
        step = np.float32(tension / (width - 1))
        for column in range(width):
            matrices.cells[get_cell_index(matrices, pair, NULL_POSITION, column)] = 0
        for row in range(1, height):
            diagonal = np.float32(0.5 + (row - 0.5) * (width - 1) / (height - 1))
            total = matrices.cells[get_cell_index(matrices, pair, row, NULL_POSITION)]
            for column in range(1, width):
                index, distance = get_cell_index(matrices, pair, row, column), step * (np.float32(column) - diagonal)
                matrices.cells[index] /= np.float32(1) + distance * distance
                total += matrices.cells[index]
            for column in range(width):
                matrices.cells[get_cell_index(matrices, pair, row, column)] /= total


class Ibm2PositionModel(NamedTuple):
    """IBM2's a(i | j, l, m): one matrix for each pair of sentence lengths in the training text."""

    shapes: Int64s
    """`height << 16 | width`, ascending."""
    offsets: Int64s
    weights: Float32s
    """Unnormalised expected counts. The last value is the weight of every cell of an unseen shape."""

    @classmethod
    def initialise(cls, heights: Int64s, widths: Int64s, tension: float) -> Ibm2PositionModel:
        """Return IBM1's position distribution for matrices of the given shapes."""
        shapes = np.unique(heights << _WIDTH_BITS | widths)
        matrices = _allocate_matrices(shapes)
        matrices.cells[:] = 1
        compute_ibm1_posteriors(matrices, float(tension))
        return cls(shapes, matrices.offsets, np.append(matrices.cells, np.float32(1)))

    def compute_posteriors(self, matrices: AlignmentMatrices) -> tuple[Int64s, Float64s]:
        """Replace the scores in `matrices` by posteriors. Return indices into `allocate_counts()` and their counts."""
        shapes = matrices.heights << _WIDTH_BITS | matrices.widths
        shape_ids = self.shapes.searchsorted(shapes)
        shape_ids[self.shapes.take(shape_ids, mode="clip") != shapes] = len(self.shapes)
        indices = concatenate_ranges(self.offsets[shape_ids], np.diff(matrices.offsets))
        matrices.cells[:] *= self.weights.take(indices, mode="clip")
        compute_ibm1_posteriors(matrices, 0.0)
        return indices, matrices.cells.astype(np.float64)

    def allocate_counts(self) -> Float64s:
        """Return a zero for each weight."""
        return np.zeros(len(self.weights))

    def estimate_weights(self, counts: Float64s) -> Ibm2PositionModel:
        """Return the model after the M step on the summed `counts`."""
        return self._replace(weights=np.maximum(counts, _MIN_POSITION_WEIGHT).astype(np.float32))

    def merge_previous(self, previous: Ibm2PositionModel) -> Ibm2PositionModel:
        """Return a model of the shapes of both models, with their counts added."""
        shapes = np.union1d(self.shapes, previous.shapes)
        offsets = _allocate_matrices(shapes).offsets
        counts = np.zeros(offsets[-1] + 1)
        for model in (self, previous):
            indices = concatenate_ranges(offsets[shapes.searchsorted(model.shapes)], np.diff(model.offsets))
            counts[indices] += model.weights[:-1]
        return self._replace(shapes=shapes, offsets=offsets).estimate_weights(counts)


def _allocate_matrices(shapes: Int64s) -> AlignmentMatrices:
    return AlignmentMatrices.allocate(shapes >> _WIDTH_BITS, shapes % 2**_WIDTH_BITS)
