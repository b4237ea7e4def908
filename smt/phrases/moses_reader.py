"""Reading Moses' phrase and reordering tables, whose rows are columns of fields separated by `|||`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Bools, Float32s, Float64s, Int32s, Int64s, UInt64s, compute_offsets, concatenate_ranges
from smt.common.progress import track
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Sentences
from smt.corpus.escapes import unescape
from smt.corpus.links import Links
from smt.errors import InputError
from smt.io.encodings import select_encoding
from smt.io.paths import AnyPath, get_display_name
from smt.phrases.entries import Entries
from smt.phrases.pair_list import PhrasePairList, build_entries, compute_log_scores, compute_phrase_keys
from smt.phrases.settings import MAX_PHRASE_LENGTH
from smt.plaintext.fields import Fields, TokenEncoder, read_fields

SOURCE, TARGET, SCORES, LINKS, COUNTS = range(5)
MAX_VALUE = 1e15


class _Phrases(NamedTuple):
    words: Int32s
    lengths: Int64s


class _RowBlock:
    """The non-empty lines of a block: the first field of each column, and its field count (0 if it is absent)."""

    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        separators = fields.find_equal(b"|||")
        self.lines = np.flatnonzero(np.diff(fields.offsets))
        starts, ends = fields.offsets[self.lines], fields.offsets[self.lines + 1]
        next_separators = separators.searchsorted(starts) + np.c_[:5]  # (columns, rows)
        stops = np.minimum(np.append(separators, fields.offsets[-1]).take(next_separators, mode="clip"), ends)
        self.starts = np.vstack([starts, stops[:-1] + 1])
        self.sizes = np.maximum(stops - self.starts, 0)
        self._reject((self.sizes[SOURCE] == 0) | (self.sizes[SCORES] == 0), "expected 'source ||| target ||| scores'")
        is_too_long = self.sizes[:SCORES].max(axis=0) > MAX_PHRASE_LENGTH
        self._reject(is_too_long, f"a phrase has over {MAX_PHRASE_LENGTH} tokens")

    def encode_phrases(self, encoders: tuple[TokenEncoder, TokenEncoder]) -> list[_Phrases]:
        """Return the source phrases and the target phrases, as ids of the respective encoder."""
        return [
            _Phrases(
                encoders[column].encode_fields(self.fields, self._get_field_indices(column)), self.sizes[column].copy()
            )
            for column in (SOURCE, TARGET)
        ]

    def parse_scores(self, score_count: int) -> Float32s:
        """Return the log scores, shape (rows, `score_count`)."""
        self._reject(self.sizes[SCORES] != score_count, f"expected {score_count} scores")
        return compute_log_scores(self._parse_values(self.starts[SCORES, :, None] + np.arange(score_count)))

    def parse_links(self) -> Links:
        """Return the links within each phrase pair."""
        source, target = self.fields.parse_links(self._get_field_indices(LINKS))
        rows = np.repeat(np.arange(len(self.lines)), self.sizes[LINKS])
        is_outside = (source >= self.sizes[SOURCE, rows]) | (target >= self.sizes[TARGET, rows])
        self._reject(rows[is_outside], "a link lies outside the phrase pair")
        return Links(source, target, compute_offsets(self.sizes[LINKS]))

    def parse_counts(self) -> Float32s:
        """Return the counts, shape (rows, 3), with 0 for those that a row omits."""
        counts = np.zeros((len(self.lines), 3), np.float32)
        is_present = np.arange(3) < self.sizes[COUNTS, :, None]
        counts[is_present] = self._parse_values((self.starts[COUNTS, :, None] + np.arange(3))[is_present])
        return counts

    def _get_field_indices(self, column: int) -> Int64s:
        return concatenate_ranges(self.starts[column], self.sizes[column])

    def _parse_values(self, field_indices: Int64s) -> Float64s:
        values = self.fields.parse_numbers(field_indices)
        lines = self.fields.find_lines(field_indices[(values < 0) | (values > MAX_VALUE)])
        self.fields.reject_lines(
            lines, f"a number is outside [0, {MAX_VALUE:g}]. Expected probabilities, not logarithms."
        )
        return values

    def _reject(self, rows: Bools | Int64s, problem: str) -> None:
        self.fields.reject_lines(self.lines[rows], f"{problem}. Fix or remove the line.")


def read_moses(
    phrase_path: AnyPath, reordering_path: AnyPath | None, encoding: str
) -> tuple[Vocabulary, Vocabulary, Entries]:
    """Return the source and target vocabularies and the entries of a phrase table and its reordering table."""
    encoders = TokenEncoder(), TokenEncoder()
    blocks, score_count = [], 0
    for rows in _read_row_blocks(phrase_path, encoding):
        score_count = score_count or int(rows.sizes[SCORES, 0])
        phrases = rows.encode_phrases(encoders)
        blocks.append((*phrases, rows.parse_links(), rows.parse_scores(score_count), rows.parse_counts()))
    sources, targets, links, scores, counts = zip(*blocks, strict=True)
    reordering_blocks = [
        (*rows.encode_phrases(encoders), rows.parse_scores(6))
        for rows in (_read_row_blocks(reordering_path, encoding) if reordering_path else ())
    ]
    source_vocabulary, source_ids = encoders[SOURCE].build_vocabulary(unescape)
    target_vocabulary, target_ids = encoders[TARGET].build_vocabulary(unescape)
    source, target = _concatenate_phrases(sources, source_ids), _concatenate_phrases(targets, target_ids)

    reordering = np.empty((0, 6), np.float32)
    if reordering_blocks:
        sources, targets, values = zip(*reordering_blocks, strict=True)
        keys = _hash_pairs(_concatenate_phrases(sources, source_ids), _concatenate_phrases(targets, target_ids))
        reordering = _look_up_rows(_hash_pairs(source, target), keys, np.concatenate(values))
        if not reordering.any():
            raise InputError(f"{reordering_path} has no pair of {phrase_path}. Use tables from the same training run.")
    pairs = PhrasePairList(
        source, target, Links.concatenate(links), np.concatenate(scores), np.concatenate(counts), reordering
    )
    del blocks, sources, targets, links, scores, counts, reordering_blocks
    return source_vocabulary, target_vocabulary, build_entries(pairs)


def _read_row_blocks(path: AnyPath, encoding: str) -> Iterator[_RowBlock]:
    name, is_empty = get_display_name(path), True
    for fields in track(read_fields(path, select_encoding(path, encoding)), f"Reading {name}"):
        if fields.offsets[-1]:
            is_empty = False
            yield _RowBlock(fields)
    if is_empty:
        raise InputError(f"{name} is empty: expected rows of 'source ||| target ||| scores'.")


def _concatenate_phrases(blocks: tuple[_Phrases, ...], id_map: Int32s) -> Sentences:
    words, lengths = map(np.concatenate, zip(*blocks, strict=True))
    return Sentences(id_map[words], compute_offsets(lengths))


def _hash_pairs(source: Sentences, target: Sentences) -> UInt64s:
    return compute_phrase_keys(source) * np.uint64(0x9E3779B97F4A7C15) + compute_phrase_keys(target)


def _look_up_rows(query_keys: UInt64s, keys: UInt64s, values: Float32s) -> Float32s:
    """Return the row of `values` for each of `query_keys`, and zeros for a key that is not in `keys`."""
    if np.array_equal(query_keys, keys):
        return values
    _, query_rows, value_rows = np.intersect1d(query_keys, keys, return_indices=True)
    result = np.zeros((len(query_keys), values.shape[1]), np.float32)
    result[query_rows] = values[value_rows]
    return result
