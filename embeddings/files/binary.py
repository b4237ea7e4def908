"""The reader of word2vec's binary format: a header line, then for each word its key, a space and its floats."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from embeddings.files.keys import KeyFilter
from smt.common.arrays import Float32s
from smt.errors import InputError
from smt.io.streams import open_bytes

FLOAT_TYPE = np.dtype("<f4")
_BLOCK_BYTES = 1 << 20
_MAX_KEY_BYTES = 10_000


def read_binary_blocks(path: Path, keys: KeyFilter) -> Iterator[Float32s]:
    """Yield the rows that `keys` selects, in blocks of shape (rows, dimension)."""
    with open_bytes(path) as stream:
        row_count, dimension = map(int, stream.readline().split())
        row_bytes, buffer = dimension * FLOAT_TYPE.itemsize, b""
        while keys.row_count < row_count and not keys.is_full:
            data = stream.read(_BLOCK_BYTES)
            if not data or len(buffer) > _MAX_KEY_BYTES + row_bytes:
                raise InputError(
                    f"{path} is truncated or corrupt at row {keys.row_count + 1} of {row_count}. Get it again."
                )
            buffer += data
            position, rows = 0, []
            while not keys.is_full and 0 <= (key_end := buffer.find(b" ", position)) < len(buffer) - row_bytes:
                key, position = buffer[position:key_end].lstrip(b"\n"), key_end + 1 + row_bytes
                if keys.select_row(_decode_key(key, keys.encoding)):
                    rows.append(buffer[position - row_bytes : position])
            buffer = buffer[position:]
            block = np.frombuffer(b"".join(rows), FLOAT_TYPE).reshape(-1, dimension)
            if not np.isfinite(block).all():
                raise InputError(f"{path} has NaN or infinity in its first {keys.row_count} rows. Get it again.")
            yield block


def _decode_key(key: bytes, encoding: str) -> str:
    try:
        return key.decode(encoding, "surrogateescape")
    except UnicodeDecodeError, LookupError:
        raise InputError(f"Cannot decode a binary file's words with `encoding={encoding}`. Try utf-8.") from None
