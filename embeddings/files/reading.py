"""Format detection for vector files."""

import re
from pathlib import Path

import numpy as np

from embeddings.files.binary import read_binary_blocks
from embeddings.files.keys import KeyFilter
from smt.common.arrays import Float32s
from smt.errors import InputError
from smt.io.paths import get_display_name
from smt.io.streams import open_bytes

_SAMPLE_BYTES = 1 << 12
_HEADER_AND_KEY = re.compile(rb"\d{1,12} [1-9]\d{0,5}\r?\n[^ ]* ")
_TEXT_ROW = re.compile(rb"[^\x00-\x1f]*\d[ \t\r]*\n")
_NON_TEXT_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f\xf8-\xff]")
_UNSUPPORTED_FORMATS = {
    b"\xba\x16\x4f\x2f": "a fastText model. Use the .vec file that comes with it",
    b"\x80": "a pickled model. Export its vectors with gensim's save_word2vec_format",
    b"\x93NUMPY": "a NumPy array, which has no words. Use a file in word2vec's format",
}


def read_vectors(path: Path, encoding: str, limit: int | None, language: str) -> tuple[list[str], Float32s]:
    """Return the words that `KeyFilter` selects from `path`, and their matrix, shape (words, dimension)."""
    keys = KeyFilter(get_display_name(path), encoding, limit, language)
    if _is_binary(path):
        blocks = list(read_binary_blocks(path, keys))
    else:
        from embeddings.files.text import (
            read_text_blocks,
        )  # Numba takes longer to import than most binary files to read

        blocks = list(read_text_blocks(path, keys))
    return keys.report_selection(), _concatenate_blocks(blocks)


def _is_binary(path: Path) -> bool:
    """Detect the format by content, since ``.vec`` names both. A pipe can be read only once, and is taken as text."""
    if not path.is_file():
        return False
    with open_bytes(path) as stream:
        sample = stream.read(_SAMPLE_BYTES)
    for magic_bytes, description in _UNSUPPORTED_FORMATS.items():
        if sample.startswith(magic_bytes):
            raise InputError(f"{path} is {description}.")
    start = _HEADER_AND_KEY.match(sample)
    return bool(start and _NON_TEXT_BYTE.search(sample, start.end()) and not _TEXT_ROW.match(sample, start.end()))


def _concatenate_blocks(blocks: list[Float32s]) -> Float32s:
    """As `np.concatenate`, but empties `blocks` while copying, so that a large matrix is never in memory twice."""
    matrix = np.empty((sum(map(len, blocks)), blocks[0].shape[1]), np.float32)
    end = len(matrix)
    while blocks:
        block = blocks.pop()
        matrix[end - len(block) : end] = block
        end -= len(block)
    return matrix
