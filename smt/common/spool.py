"""Arrays that grow in memory up to a budget, and beyond it in temporary files."""

import mmap
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from smt.io.streams import name_path_in_errors

CHUNK_BYTES = 1 << 26


class Spool[Batch: tuple[Any, ...]]:
    """A named tuple of arrays to which batches of the same type are appended. It spills to disk beyond `memory` bytes.

    The files are anonymous, so a killed process leaves none behind. They are read by copying, not by mapping, so
    what has been read does not stay resident.
    """

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._byte_count = 0
        self._files: list[SpooledTemporaryFile[bytes]] = []
        self.bounds = [0]  # batch i is rows bounds[i] to bounds[i + 1] of the first array

    @property
    def spilled(self) -> bool:
        """Whether the arrays are on disk."""
        return self._byte_count > self._memory

    def append(self, batch: Batch) -> None:
        """Append each array of `batch` along its first axis."""
        if not self._files:
            self._batch_class: Any = type(batch)
            self._row_types = [np.dtype((array.dtype, array.shape[1:])) for array in batch]
            self._files = [SpooledTemporaryFile() for _ in batch]  # noqa: SIM115  (closed with this object)
            weakref.finalize(self, _close_files, self._files)
        self._byte_count += sum(array.nbytes for array in batch)
        for file, array in zip(self._files, batch, strict=True):
            if self.spilled:
                with name_path_in_errors(gettempdir()):
                    file.rollover()
                    _append_array(file, array)
            else:
                _append_array(file, array)
        self.bounds.append(self.bounds[-1] + len(batch[0]))

    def read(self, spans: Sequence[tuple[int, int]]) -> Batch:
        """Return the concatenation of the `(start, stop)` row ranges `spans`, for every array."""
        fields = zip(self._files, self._row_types, strict=True)
        return self._batch_class(*(_read_rows(file, row_type, spans) for file, row_type in fields))

    def iter_batches(self) -> Iterator[Batch]:
        """Yield the batches as they were appended."""
        return (self.read([span]) for span in pairwise(self.bounds))

    def concatenate(self) -> Batch:
        """Return the concatenation of all batches, memory-mapped if they have spilled."""
        arrays = []
        for file, row_type in zip(self._files, self._row_types, strict=True):
            row_count = file.seek(0, 2) // row_type.itemsize
            if self.spilled and row_count:
                arrays.append(np.asarray(np.memmap(file, row_type.base, "r+", shape=(row_count, *row_type.shape))))
            else:
                arrays.append(_read_rows(file, row_type, [(0, row_count)]))
        return self._batch_class(*arrays)


def release_pages(array: NDArray[Any]) -> None:
    """Release the resident pages of `array`, if it is memory-mapped.

    A copy-on-write array must not have been modified, since the changes would be discarded.
    """
    owner: Any = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def save_array(stream: IO[bytes], array: NDArray[Any]) -> None:
    """Write `array` to `stream` in the ``.npy`` format.

    Unlike `np.save`, this keeps a large memory-mapped array from becoming resident, and reports why a write failed.
    """
    if not (array.flags.c_contiguous or array.flags.f_contiguous):
        array = np.ascontiguousarray(array)
    np.lib.format.write_array_header_1_0(stream, np.lib.format.header_data_from_array_1_0(array))
    data = _view_bytes(array if array.flags.c_contiguous else array.T)
    for start in range(0, array.nbytes, CHUNK_BYTES):
        stream.write(data[start : start + CHUNK_BYTES])
        if array.nbytes > CHUNK_BYTES:
            release_pages(array)


def _view_bytes(array: NDArray[Any]) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _append_array(file: SpooledTemporaryFile[bytes], array: NDArray[Any]) -> None:
    file.seek(0, 2)
    file.write(_view_bytes(np.ascontiguousarray(array)))
    file.flush()


def _read_rows(
    file: SpooledTemporaryFile[bytes], row_type: np.dtype[Any], spans: Sequence[tuple[int, int]]
) -> NDArray[Any]:
    array = np.empty(sum(stop - start for start, stop in spans), row_type)
    buffer, row_bytes = _view_bytes(array), row_type.itemsize
    for start, stop in spans:
        file.seek(start * row_bytes)
        buffer = buffer[file.readinto(buffer[: (stop - start) * row_bytes]) :]
    return array


def _close_files(files: list[SpooledTemporaryFile[bytes]]) -> None:
    for file in files:
        with suppress(OSError):  # closing repeats a write that has already failed and been reported
            file.close()
