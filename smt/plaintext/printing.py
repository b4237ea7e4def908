"""Compiled writing of tokens into a byte buffer."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from smt.common.arrays import Bytes, Int32s, UInt64s, compute_offsets, concatenate_ranges
from smt.common.jit import jit_internal
from smt.errors import InputError
from smt.plaintext.decimals import SPACE, write_eight_bytes

BUFFER_BYTES = 1 << 23
STRIDE = 16  # words are copied in steps of this many bytes, so that nearly all take one step


class TokenBytes(NamedTuple):
    """The UTF-8 bytes of a vocabulary's tokens, each followed by a space and padded to a multiple of `STRIDE`."""

    chunks: UInt64s  # eight bytes each, little-endian
    starts: Int32s  # in chunks
    lengths: Int32s  # in bytes

    @classmethod
    def from_tokens(cls, words: list[str]) -> Self:
        """Encode `words`. Raise `InputError` if one is empty or contains ASCII white space."""
        joined = " ".join([*words, ""]).encode()
        if len(joined.split()) != len(words) or joined.count(SPACE) != len(words):
            word = next(word for word in words if word.encode().split() != [word.encode()])
            raise InputError(f"The token {word!r} cannot be written to a file of space-separated tokens. Replace it.")
        text = np.frombuffer(joined, np.uint8)
        lengths = np.diff(np.flatnonzero(text == SPACE), prepend=-1)
        starts = compute_offsets(-(-lengths // STRIDE) * STRIDE)
        padded = np.zeros(starts[-1], np.uint8)
        padded[concatenate_ranges(starts[:-1], lengths)] = text
        return cls(padded.view("<u8"), (starts // 8).astype(np.int32), lengths.astype(np.int32))

    def get_max_length(self) -> int:
        """Return the maximum length of a token in bytes, with its space."""
        return int(self.lengths.max(initial=0))


def iter_line_batches(first: int, stop: int, max_line_bytes: int) -> Iterator[tuple[int, int, int]]:
    """Yield `(start, stop, buffer_size)` for each batch of the lines `first` to `stop`."""
    step = max(1, BUFFER_BYTES // max_line_bytes)
    for start in range(first, stop, step):
        end = min(start + step, stop)
        yield start, end, (end - start) * max_line_bytes + STRIDE


@jit_internal
def write_token(token_bytes: TokenBytes, token_id: int, text: Bytes, position: int) -> int:
    """Write `token_id`'s bytes and return the position after them. Up to `STRIDE` further bytes are overwritten."""
    chunk, end = np.uint64(token_bytes.starts[np.uint64(token_id)]), position + token_bytes.lengths[np.uint64(token_id)]
    while True:
        write_eight_bytes(token_bytes.chunks[chunk], text, position)
        write_eight_bytes(token_bytes.chunks[chunk + np.uint64(1)], text, position + 8)
        chunk, position = chunk + np.uint64(2), position + STRIDE
        if position >= end:
            return end
