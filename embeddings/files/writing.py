"""The writer of word2vec's text and binary formats. gensim and `Vectors.read` can read all its output."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from embeddings.files.binary import FLOAT_TYPE
from smt.common.arrays import Float32s
from smt.errors import InputError
from smt.io.streams import open_output

logger = logging.getLogger(__name__)

_SEPARATOR = re.compile(r"[\x00-\x20]")
_VALUE_BATCH_SIZE = 1 << 18


def write_vectors(path: Path | None, words: Sequence[str], matrix: Float32s) -> None:
    """Write `words` and their `matrix` atomically: as binary if `path` has the suffix ``.bin``, else as text."""
    if not matrix.size:
        raise InputError("There are no vectors to write. Give more text, or lower `min_count`.")
    rows_by_key = _escape_keys(words)
    rows, keys = list(rows_by_key.values()), [key.encode() for key in rows_by_key]
    is_binary = path is not None and ".bin" in map(str.lower, path.suffixes)
    encode_rows = _encode_binary_rows if is_binary else _encode_text_rows
    batch_size = max(1, _VALUE_BATCH_SIZE // matrix.shape[1])
    with open_output(path, binary=True) as stream:
        stream.write(f"{len(rows)} {matrix.shape[1]}\n".encode())
        for start in range(0, len(rows), batch_size):
            block = matrix[rows[start : start + batch_size]]
            if not np.isfinite(block).all():
                raise InputError("Some vectors have NaN or infinity, so none were written. Lower the learning rate.")
            lines = zip(keys[start : start + batch_size], encode_rows(block), strict=True)
            stream.write(b"".join(part for line in lines for part in line))


def _escape_keys(words: Sequence[str]) -> dict[str, int]:
    """Return the row of each key. Both formats end a key at a space, so spaces become underscores."""
    rows_by_key: dict[str, int] = {}
    for row, word in enumerate(words):
        rows_by_key.setdefault(_SEPARATOR.sub("_", word) or "_", row)
    if skipped_count := len(words) - len(rows_by_key):
        logger.warning("Skipped %d words that repeat an earlier one when spaces become underscores.", skipped_count)
    return rows_by_key


def _encode_binary_rows(block: Float32s) -> Sequence[bytes | memoryview]:
    return [b" " + row.tobytes() + b"\n" for row in block.astype(FLOAT_TYPE, copy=False)]


def _encode_text_rows(block: Float32s) -> Sequence[bytes | memoryview]:
    from embeddings.files.decimals import format_rows  # deferred: Numba is slow to import

    return format_rows(block)
