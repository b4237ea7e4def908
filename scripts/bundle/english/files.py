"""Writes the records that `semeval.encoding.precomputed` reads."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from semeval.encoding.precomputed import RECORD_FILES


def write_record(record: Any, directory: Path) -> None:
    """Write one of `RECORD_FILES`, the same bytes for the same arrays.

    Quantised vectors have no repeats to find, so plain Huffman coding is smaller than deflate, and quicker than xz.
    """
    buffer, path = io.BytesIO(), directory / RECORD_FILES[type(record)]
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in _flatten_record(record, ""):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as stream:
                np.save(stream, array)
    if path.suffix == ".gz":
        gzip = zlib.compressobj(wbits=16 + zlib.MAX_WBITS, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
        path.write_bytes(gzip.compress(buffer.getvalue()) + gzip.flush())
    else:
        filters = [{"id": lzma.FILTER_LZMA2, "preset": 2, "lc": 2, "lp": 2, "pb": 2}]  # most items have four bytes
        path.write_bytes(lzma.compress(buffer.getvalue(), filters=filters))


def _flatten_record(record: Any, prefix: str) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in record._asdict().items():
        yield from _flatten_record(value, f"{prefix}{name}.") if isinstance(value, tuple) else [(prefix + name, value)]
