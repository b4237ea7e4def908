"""The reader of text vector files: a key and its numbers on each line, with or without a header line."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from embeddings.files.decimals import parse_rows
from embeddings.files.keys import KeyFilter
from smt.common.arrays import Float32s
from smt.errors import InputError
from smt.io.streams import read_blocks

logger = logging.getLogger(__name__)

_HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,6})\s*")
_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf)", re.ASCII | re.IGNORECASE)
_COORDINATE = re.compile(r"[-+]?\d*\.\d{3,}(?:e[-+]?\d+)?|-\d*\.\d+|0\.\d+", re.ASCII | re.IGNORECASE)
"""A number that must be part of a vector, unlike the last word of the keys ``windows 7`` and ``web 2.0``."""
_MAX_FLOAT32 = float(np.finfo(np.float32).max)
_SAMPLE_LINE_COUNT = 25
_FORMAT_HINT = "Each line must be a word and then its numbers, separated by spaces."

_NumberedLines = list[tuple[int, str]]


def read_text_blocks(path: Path, keys: KeyFilter) -> Iterator[Float32s]:
    """Yield the rows that `keys` selects, in blocks of shape (rows, dimension)."""
    blocks = _read_numbered_blocks(path, keys.encoding)
    first_block = next(blocks, [])
    if not first_block:
        return
    first_line_number, first_line = first_block[0]
    header = _HEADER.fullmatch(first_line)
    dimension = int(header[2]) if header else _infer_dimension(line for _, line in first_block[:_SAMPLE_LINE_COUNT])
    if not dimension:
        raise InputError(f"{keys.name}, line {first_line_number}: not a vector. {_FORMAT_HINT}")
    first_rows = first_block[1:] if header else first_block
    if first_rows:  # validates the header's dimension before memory is allocated for it
        _parse_line(keys.name, *first_rows[0], dimension)
    for block in chain([first_rows], blocks):
        yield _parse_block(block, dimension, keys)
        if keys.is_full:
            return
    if header and keys.row_count != int(header[1]):
        logger.warning("%s has %d rows, but its header says %s.", keys.name, keys.row_count, header[1])


def _count_trailing_numbers(line: str) -> int:
    """Return how many numbers end `line`. The first field counts as the key."""
    fields = line.replace("\t", " ").strip(" ").split(" ")[1:]
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, filter(None, reversed(fields))))


def _read_numbered_blocks(path: Path, encoding: str) -> Iterator[_NumberedLines]:
    """Yield blocks of non-blank lines with their line numbers. Undecodable bytes are left for `KeyFilter`."""
    start = 1
    for lines in read_blocks(path, encoding, bare_cr=True, errors="surrogateescape"):
        if block := [(number, line) for number, line in enumerate(lines, start) if line and not line.isspace()]:
            yield block
        start += len(lines)


def _infer_dimension(lines: Iterable[str]) -> int:
    """Take the most frequent count of numbers: a single line may be corrupt, or its key may end in a number."""
    return Counter(map(_count_trailing_numbers, lines)).most_common(1)[0][0]


def _parse_block(block: _NumberedLines, dimension: int, keys: KeyFilter) -> Float32s:
    """Parse lines of a key, a space and plain numbers in compiled code, and the few others with `_parse_line`."""
    split_lines = [line.replace("\t", " ").partition(" ") for _, line in block]
    matrix = parse_rows([numbers for _, _, numbers in split_lines], dimension)
    irregular_rows = set(np.flatnonzero(~np.isfinite(matrix).all(axis=1)).tolist())
    selected_rows = []
    for row, (key, _, _) in enumerate(split_lines):
        if keys.is_full:
            break
        line_number, line = block[row]
        if row in irregular_rows:
            key, matrix[row] = _parse_line(keys.name, line_number, line, dimension)
        if keys.select_row(key, line_number):
            selected_rows.append(row)
    return matrix[selected_rows]


def _parse_line(name: str, line_number: int, line: str, dimension: int) -> tuple[str, list[float]]:
    """Return the key and the numbers of `line`. Numbers are counted from the right, so the key may contain spaces."""
    location = f"{name}, line {line_number}"
    fields = [field for field in line.replace("\t", " ").split(" ") if field]
    key_words, numbers = fields[:-dimension], fields[-dimension:]
    number_count = _count_trailing_numbers(line)
    if number_count < dimension and len(fields) > dimension:
        raise InputError(f"{location}: {fields[-1 - number_count][:40]!r} is not a number. {_FORMAT_HINT}")
    if number_count < dimension or (len(key_words) > 1 and _COORDINATE.fullmatch(key_words[-1])):
        raise InputError(
            f"{location}: {number_count} numbers, not {dimension}. {_FORMAT_HINT} "
            "If the file is truncated, get it again."
        )
    values = [float(field) for field in numbers]
    if not all(abs(value) <= _MAX_FLOAT32 for value in values):
        raise InputError(f"{location}: the vector has NaN or infinity. Remove the line, or train the vectors again.")
    return " ".join(key_words), values
