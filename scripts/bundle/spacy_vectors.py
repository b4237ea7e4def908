"""Reading the vectors of a spaCy model without spaCy."""

import json
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np
from numpy.typing import NDArray

MULTIPLIER = 0xC6A4A7935BD1E995
MASK = 2**64 - 1


class VectorSet(NamedTuple):
    """A matrix, and the row of each lower-cased word."""

    rows: dict[str, int]
    matrix: NDArray[np.float32]

    def __call__(self, words: list[str]) -> NDArray[np.float32]:
        return self.matrix[[self.rows[word] for word in words]]


def read_vectors(package: Path) -> VectorSet:
    """Of a word's capitalisations the first in the matrix is kept, which in a sorted set is the most frequent."""
    directory = next(package.glob("**/vocab"))
    row_of_key = msgpack.unpackb((directory / "key2row").read_bytes(), strict_map_key=False)
    keys = ((compute_murmur_hash(word), word) for word in json.loads((directory / "strings.json").read_text()))
    rows: dict[str, int] = {}
    for row, word in sorted((row_of_key[key], word) for key, word in keys if key in row_of_key):
        rows.setdefault(word.lower(), row)
    return VectorSet(rows, np.load(directory / "vectors", mmap_mode="r"))


def compute_murmur_hash(word: str) -> int:
    """Return MurmurHash64A with seed 1: the key under which spaCy stores a string."""
    data = word.encode()
    state = 1 ^ (len(data) * MULTIPLIER & MASK)
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * MULTIPLIER & MASK
            block = (block ^ block >> 47) * MULTIPLIER & MASK
        state = (state ^ block) * MULTIPLIER & MASK
    state = (state ^ state >> 47) * MULTIPLIER & MASK
    return state ^ state >> 47
