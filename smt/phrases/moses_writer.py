"""Writing Moses' phrase and reordering tables."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Bytes, Float64s, Int32s, Int64s
from smt.common.intrinsics import PREFETCH_DISTANCE, int64, prefetch
from smt.common.jit import jit_entry, jit_internal
from smt.common.progress import track_task
from smt.common.vocabulary import Vocabulary
from smt.corpus.escapes import escape
from smt.executor import Executor
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import open_output
from smt.phrases.entries import Entries
from smt.plaintext.decimals import MAX_EXPONENT, MINUS, POWERS_OF_TEN, SPACE, write_decimal, write_integer
from smt.plaintext.fields import NEWLINE
from smt.plaintext.printing import TokenBytes, iter_line_batches, write_token

BAR = ord("|")
SIGNIFICANT_DIGITS = 6
MAX_NUMBER_BYTES = 24
MAX_LINK_BYTES = len("254-254 ")


class _Decimals(NamedTuple):
    """Numbers as digits / 10^decimal_places."""

    digits: Int64s
    decimal_places: Int64s


def write_moses(
    path: AnyPath | None, vocabularies: list[Vocabulary], entries: Entries, is_reordering: bool, executor: Executor
) -> None:
    """Write the phrase table of `entries`, or if `is_reordering` its reordering table. None is standard output."""
    source, target = (TokenBytes.from_tokens(list(map(escape, vocabulary))) for vocabulary in vocabularies)
    source_length, target_length = (int(n.max(initial=0)) for n in (entries.source_lengths, entries.target_lengths))
    max_line_bytes = (
        source_length * source.get_max_length()
        + target_length * target.get_max_length()
        + target_length * int(np.diff(entries.link_starts).max(initial=0)) * MAX_LINK_BYTES
        + (entries.scores.shape[1] + 7) * MAX_NUMBER_BYTES
    )
    tasks = iter_line_batches(0, len(entries.scores), max_line_bytes)
    with (
        open_output(path, binary=True) as stream,
        track_task(f"Writing {get_display_name(path or '-')}", len(entries.scores)) as advance,
    ):
        for line_count, text in executor.local.map(_format_rows, tasks, entries, (source, target), is_reordering):
            stream.write(text.data)
            advance(line_count)


def _format_rows(
    task: tuple[int, int, int], entries: Entries, token_bytes: tuple[TokenBytes, TokenBytes], is_reordering: bool
) -> tuple[int, Bytes]:
    start, stop, capacity = task
    scores = np.exp((entries.reordering if is_reordering else entries.scores)[start:stop], dtype=np.float64)
    values = _round_to_decimals(scores if is_reordering else np.hstack([scores, entries.counts[start:stop]]))
    text = np.empty(capacity, np.uint8)
    return stop - start, text[: _write_rows(entries, token_bytes, start, values, not is_reordering, text)]


def _round_to_decimals(values: Float64s) -> _Decimals:
    """Round to `SIGNIFICANT_DIGITS`, but keep every digit of the integer part."""
    exponents = np.floor(np.log10(np.where(values > 0, values, 1))).astype(np.int64)
    decimal_places = np.maximum(SIGNIFICANT_DIGITS - 1 - exponents, 0) * (values != np.floor(values))
    return _Decimals(np.rint(values * POWERS_OF_TEN[decimal_places + MAX_EXPONENT]).astype(np.int64), decimal_places)


@jit_entry
def _write_rows(
    entries: Entries,
    token_bytes: tuple[TokenBytes, TokenBytes],
    first_entry: int,
    values: _Decimals,
    with_links: bool,
    text: Bytes,
) -> int:
    """Write `source ||| target ||| scores`, and if `with_links` also `||| links ||| counts`. Return the byte count."""
    offset = int64(0)
    for row in range(len(values.digits)):
        entry = first_entry + row
        _prefetch_phrases(entries, entry)
        start, length = entries.source_starts[entry], entries.source_lengths[entry]
        offset = _write_phrase(token_bytes[0], entries.source_words, start, length, text, offset)
        start, length = entries.target_starts[entry], entries.target_lengths[entry]
        offset = _write_phrase(token_bytes[1], entries.target_words, start, length, text, offset)
        for column in range(values.digits.shape[1]):
            if with_links and column == entries.scores.shape[1]:
                offset = _write_separator(text, _write_links(entries, entry, text, _write_separator(text, offset)))
            offset = write_decimal(values.digits[row, column], values.decimal_places[row, column], text, offset)
            text[offset] = SPACE
            offset += 1
        text[offset - 1] = NEWLINE
    return offset


@jit_internal
def _prefetch_phrases(entries: Entries, entry: int) -> None:
    last = len(entries.scores) - 1
    near_entry, far_entry = min(entry + PREFETCH_DISTANCE // 2, last), min(entry + PREFETCH_DISTANCE, last)
    prefetch(entries.source_words, entries.source_starts[far_entry])
    prefetch(entries.target_words, entries.target_starts[far_entry])
    prefetch(entries.link_starts, entries.target_starts[far_entry])
    prefetch(entries.link_sources, entries.link_starts[entries.target_starts[near_entry]])


@jit_internal
def _write_separator(text: Bytes, offset: int) -> int:
    text[offset], text[offset + 1], text[offset + 2], text[offset + 3] = BAR, BAR, BAR, SPACE
    return offset + 4


@jit_internal
def _write_phrase(token_bytes: TokenBytes, words: Int32s, start: int, length: int, text: Bytes, offset: int) -> int:
    for position in range(start, start + length):
        offset = write_token(token_bytes, int64(words[position]), text, offset)
    return _write_separator(text, offset)


@jit_internal
def _write_links(entries: Entries, entry: int, text: Bytes, offset: int) -> int:
    for target_index in range(int64(entries.target_lengths[entry])):
        position = entries.target_starts[entry] + target_index
        for link in range(entries.link_starts[position], entries.link_starts[position + 1]):
            offset = write_integer(int64(entries.link_sources[link] - entries.source_starts[entry]), text, offset)
            text[offset] = MINUS
            offset = write_integer(target_index, text, offset + 1)
            text[offset] = SPACE
            offset += 1
    return offset
