"""Compiled mapping of tokenised text to token ids. Tokens are separated by ASCII white space."""

from collections.abc import Iterable, Iterator

import numpy as np

from smt.common.arrays import Int32s, Int64s, UInt64s
from smt.executor import Executor
from smt.plaintext.fields import Fields, TokenEncoder


def encode_lines(
    blocks: Iterable[list[str]], encoder: TokenEncoder, executor: Executor
) -> Iterator[tuple[Int32s, Int64s]]:
    """Yield, for each block of lines, its token ids and the token count of each line."""
    for fields, keys in executor.local.map(_hash_tokens, blocks):
        yield encoder.encode_hashes(keys, fields.get_strings), np.diff(fields.offsets)


def _hash_tokens(lines: list[str]) -> tuple[Fields, UInt64s]:
    fields = Fields("\n".join([*lines, ""]).replace("\v", " ").replace("\f", " "))
    return fields, fields.compute_hashes(slice(None))
