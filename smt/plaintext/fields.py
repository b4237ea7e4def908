"""Compiled reading of space-separated fields, in blocks of lines, without a Python object per field."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np

from smt.common.arrays import Bools, Bytes, Float64s, Int32s, Int64s, UInt64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.common.vocabulary import Vocabulary
from smt.errors import InputError
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_blocks
from smt.plaintext.decimals import MINUS, SPACE, parse_digits, parse_number

NEWLINE, TAB, RETURN = b"\n\t\r"


class Fields:
    """The fields of a block of lines, indexed consecutively. Line `i` has the fields `offsets[i]:offsets[i + 1]`."""

    def __init__(self, text: str, path: AnyPath = "", first_line: int = 1) -> None:
        """`text` ends in a line feed. `path` and `first_line` locate it in error messages."""
        self._path, self._first_line = path, first_line
        self.text = np.frombuffer(text.encode(), np.uint8)
        edges = np.empty(len(self.text) + 1, np.int32)
        self.offsets = np.zeros(np.count_nonzero(self.text == NEWLINE) + 1, np.int64)
        _split_fields(self.text, edges, self.offsets)
        self.starts, self.ends = edges[: 2 * self.offsets[-1]].reshape(-1, 2).T.copy()

    @classmethod
    def from_lines(cls, lines: list[str], path: AnyPath, first_line: int) -> Self:
        """Split `lines`, which have no line ends."""
        return cls("\n".join([*lines, ""]), path, first_line)

    def get_strings(self, indices: Int64s) -> list[str]:
        """Return the text of the fields `indices`."""
        text, spans = self.text.data, zip(self.starts[indices].tolist(), self.ends[indices].tolist(), strict=True)
        return [str(text[start:end], "utf-8") for start, end in spans]

    def compute_hashes(self, indices: Int64s | slice) -> UInt64s:
        """Return the 64-bit hash of each of the fields `indices`."""
        starts, ends = self.starts[indices], self.ends[indices]
        keys = np.empty(len(starts), np.uint64)
        _hash_words(self.text, starts, ends, keys)
        return keys

    def find_equal(self, word: bytes) -> Int64s:
        """Return the indices of the fields that equal `word`."""
        indices = np.flatnonzero(self.text[self.starts] == word[0])
        indices = indices[self.ends[indices] - self.starts[indices] == len(word)]
        for offset, byte in enumerate(word[1:], 1):
            indices = indices[self.text[self.starts[indices] + offset] == byte]
        return indices

    def parse_numbers(self, indices: Int64s) -> Float64s:
        """Parse the fields `indices` as numbers, shape `indices.shape`. Raise `InputError` for any other field."""
        flat_indices = indices.ravel()
        values = np.empty(len(flat_indices))
        _parse_numbers(self.text, self.starts[flat_indices], values)
        unparsed = np.flatnonzero(np.isnan(values))  # such as -inf, or twenty digits
        values[unparsed] = [_parse_float_or_nan(field) for field in self.get_strings(flat_indices[unparsed])]
        self._reject_fields(flat_indices[np.isnan(values)], "a number")
        return values.reshape(indices.shape)

    def parse_links(self, indices: Int64s) -> tuple[Int32s, Int32s]:
        """Parse the fields `indices` as links such as ``3-4``. Return the source positions and the target positions."""
        pairs = np.empty((2, len(indices)), np.int32)
        _parse_links(self.text, self.starts[indices], pairs)
        self._reject_fields(indices[pairs[0] < 0], "links such as '0-0 1-2', 0-based")
        return pairs[0], pairs[1]

    def find_lines(self, indices: Int64s) -> Int64s:
        """Return the line of each of the fields `indices`, counted from the start of the block."""
        return self.offsets.searchsorted(indices, "right") - 1

    def reject_lines(self, lines: Int64s | Bools, problem: str) -> None:
        """Raise `InputError` with `problem` for the first of `lines` (indices or a mask), if there is one."""
        for line in np.arange(len(self.offsets) - 1)[lines][:1]:
            raise InputError(f"{get_display_name(self._path)}, line {self._first_line + line}: {problem}")

    def _reject_fields(self, indices: Int64s, expected: str) -> None:
        for field in self.get_strings(indices[:1]):
            self.reject_lines(self.find_lines(indices[:1]), f"expected {expected}, found {field[:40]!r}. Fix the line.")


def read_fields(path: AnyPath, encoding: str = "utf-8") -> Iterator[Fields]:
    """Yield the fields of each block of lines of the file `path`."""
    first_line = 1
    for lines in read_blocks(path, encoding, bare_cr=True):
        yield Fields.from_lines(lines, path, first_line)
        first_line += len(lines)


class _HashTable(NamedTuple):
    """An open-addressing hash table, at most half full."""

    keys: UInt64s  # zero in an empty slot
    ids: Int32s


class TokenEncoder:
    """Assigns ids to tokens in order of first occurrence. Tokens are identified by their 64-bit hashes."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._table = _HashTable(np.zeros(1, np.uint64), np.zeros(1, np.int32))

    def encode_fields(self, fields: Fields, indices: Int64s) -> Int32s:
        """Return the ids of the fields `indices`."""
        return self.encode_hashes(fields.compute_hashes(indices), lambda new: fields.get_strings(indices[new]))

    def encode_hashes(self, keys: UInt64s, get_tokens: Callable[[Int64s], list[str]]) -> Int32s:
        """Return the ids of the hashes `keys`. `get_tokens` gives the text of the new ones, by index into `keys`."""
        self._reserve_capacity(len(keys))
        ids, new_indices = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
        count = _assign_ids(self._table, len(self.words), keys, ids, new_indices)
        self.words += get_tokens(new_indices[:count])
        return ids

    def build_vocabulary(self, unescape: Callable[[str], str]) -> tuple[Vocabulary, Int32s]:
        """Return the vocabulary of `unescape(token)`, and each token's id in it. Two tokens may share an id."""
        tokens = list(map(unescape, self.words))
        vocabulary = Vocabulary(dict.fromkeys(tokens))
        return vocabulary, vocabulary.encode(tokens)

    def _reserve_capacity(self, extra_count: int) -> None:
        token_count, (keys, ids) = len(self.words), self._table
        if 2 * (token_count + extra_count) > len(keys):
            size = 2 << (token_count + extra_count).bit_length()
            self._table = _HashTable(np.zeros(size, np.uint64), np.zeros(size, np.int32))
            keys_by_id = keys[keys != 0][np.argsort(ids[keys != 0])]
            _assign_ids(self._table, 0, keys_by_id, np.empty(token_count, np.int32), np.empty(token_count, np.int64))


def _parse_float_or_nan(field: str) -> float:
    try:
        return float(field)
    except ValueError:
        return np.nan


@jit_entry
def _split_fields(text: Bytes, edges: Int32s, offsets: Int64s) -> None:
    """Store each field's start and end in `edges`, and each line's first field in `offsets`, without branching."""
    count = line = 0
    was_space = True
    for position in range(len(text)):
        byte = text[position]
        is_space = (byte == SPACE) | (byte == NEWLINE) | (byte == TAB) | (byte == RETURN)
        edges[np.uint64(count)] = position
        count += is_space != was_space
        was_space = is_space
        if byte == NEWLINE:
            line += 1
            offsets[line] = count // 2


@jit_entry
def _parse_numbers(text: Bytes, starts: Int32s, values: Float64s) -> None:
    for field in range(len(starts)):
        values[field] = parse_number(text, int64(starts[field]))[0]


@jit_entry
def _parse_links(text: Bytes, starts: Int32s, pairs: Int32s) -> None:
    for field in range(len(starts)):
        start = int64(starts[field])
        source, dash = parse_digits(text, start, int64(0))
        target, end = parse_digits(text, dash + (text[dash] == MINUS), int64(0))
        is_link = 0 < dash - start <= 9 and 0 < end - dash - 1 <= 9 and text[end] <= SPACE
        pairs[0, field], pairs[1, field] = source if is_link else -1, target


@jit_entry
def _hash_words(text: Bytes, starts: Int32s, ends: Int32s, keys: UInt64s) -> None:
    for field in range(len(starts)):
        key = np.uint64(0x9E3779B97F4A7C15)
        for position in range(starts[field], ends[field]):
            key = (key ^ text[np.uint64(position)]) * np.uint64(0xBF58476D1CE4E5B9)
            key ^= key >> np.uint64(29)
        keys[field] = key


@jit_internal
def _find_slot(table: _HashTable, key: np.uint64) -> np.uint64:
    mask = np.uint64(len(table.keys) - 1)
    slot = key & mask
    while table.keys[slot] != key and table.keys[slot] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@jit_entry
def _assign_ids(table: _HashTable, token_count: int, keys: UInt64s, ids: Int32s, new_indices: Int64s) -> int:
    """Store each key's id in `ids` and the indices of the new keys in `new_indices`. Return the count of new keys."""
    count = 0
    for field in range(len(keys)):
        slot = _find_slot(table, keys[field])
        if table.keys[slot] == 0:
            table.keys[slot], table.ids[slot], new_indices[count] = keys[field], token_count + count, field
            count += 1
        ids[field] = table.ids[slot]
    return count
