"""Reading an ARPA file of any toolkit, pruned or not, into a trie.

KenLM defines what a file means and which values are invalid. Only the layout is freer here: fields may be separated by
spaces, and any comment may precede the header.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Int32s, Int64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry
from smt.common.progress import track
from smt.common.vocabulary import Vocabulary
from smt.errors import InputError
from smt.executor import SERIAL
from smt.io.encodings import select_encoding
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_blocks
from smt.lm.arpa import LN_10, MIN_LOG10_PROBABILITY, SPECIAL_TOKENS, unescape_token
from smt.lm.kneser_ney import link_suffixes
from smt.lm.trie import BEGIN, ROOT, UNIGRAM_OFFSET, UNKNOWN, Trie, find_child
from smt.plaintext.fields import Fields, TokenEncoder

_UNKNOWN_TOKENS = frozenset(token for token, word in SPECIAL_TOKENS.items() if word == UNKNOWN)
_COUNT_LINE = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")
_IRSTLM_HEADER = re.compile(r"(iARPA|qARPA)(\s+\d+)*")


class _Ngrams(NamedTuple):
    """Lines of one section, with natural logarithms."""

    words: Int32s  # (n-grams, n)
    probabilities: Float32s
    backoffs: Float32s


@dataclass
class _Parser:
    """Collects the n-grams of each length. Their words are ids of `encoder`, which has the file's tokens."""

    path: AnyPath
    encoding: str
    encoder: TokenEncoder = field(default_factory=TokenEncoder)
    declared_counts: list[int] = field(default_factory=list)
    sections: list[list[_Ngrams]] = field(default_factory=list)

    def parse(self) -> list[_Ngrams]:
        """Return the n-grams of each section."""
        segments = _read_segments(self.path, self.encoding)
        for line_number, lines in segments:
            heading = lines[0].strip()
            if heading == "\\end\\":
                self._check_no_trailing_text(segments)
                return self._concatenate_sections()
            if heading == f"\\{len(self.sections) + 1}-grams:":
                self.sections.append([self._parse_ngrams([], line_number, len(self.sections) + 1)])
            elif self.sections:
                self.sections[-1].append(self._parse_ngrams(lines, line_number, len(self.sections)))
            else:
                self._parse_header(lines, line_number)
        problem = (
            "is truncated: it lacks \\end\\" if self.sections else "is not an ARPA file: it has no 1-grams section"
        )
        raise InputError(f"{get_display_name(self.path)} {problem}. Expected a complete model in the ARPA text format.")

    def _parse_header(self, lines: list[str], first_line_number: int) -> None:
        for line_number, line in enumerate(map(str.strip, lines), first_line_number):
            if match := _IRSTLM_HEADER.fullmatch(line):
                problem = f"IRSTLM's {match[1]} format is not ARPA. Convert it with compile-lm --text yes."
                raise self._make_error(line_number, problem)
            if match := _COUNT_LINE.fullmatch(line):
                if int(match[1]) != (length := len(self.declared_counts) + 1):
                    raise self._make_error(line_number, f"expected the count of {length}-grams, got {line!r}.")
                self.declared_counts.append(int(match[2]))

    def _parse_ngrams(self, lines: list[str], first_line_number: int, length: int) -> _Ngrams:
        fields = Fields.from_lines(lines, self.path, first_line_number)
        sizes = np.diff(fields.offsets)
        fields.reject_lines(
            ~np.isin(sizes, (0, length + 1, length + 2)),
            f"expected a log probability, {length} word(s) and an optional back-off weight. Fix the line.",
        )
        rows = np.flatnonzero(sizes)
        starts, has_backoff = fields.offsets[rows], sizes[rows] == length + 2
        words = self._encode_words(fields, (starts[:, None] + np.arange(1, length + 1)).ravel(), length)
        probabilities, backoffs = fields.parse_numbers(starts), np.zeros(len(starts))
        backoffs[has_backoff] = fields.parse_numbers(starts[has_backoff] + length + 1)
        fields.reject_lines(
            rows[probabilities > 0], "the log probability is positive. Fix it, or train the model again."
        )
        fields.reject_lines(
            rows[np.isinf(backoffs)], "the back-off weight is infinite. Fix it, or train the model again."
        )
        if length == len(self.declared_counts):
            fields.reject_lines(rows[backoffs != 0], "an n-gram of the highest order has a back-off weight. Remove it.")
        probabilities[np.isinf(probabilities)] = MIN_LOG10_PROBABILITY  # the decoder needs finite scores
        return _Ngrams(
            words.reshape(-1, length), *((log * LN_10).astype(np.float32) for log in (probabilities, backoffs))
        )

    def _encode_words(self, fields: Fields, field_indices: Int64s, length: int) -> Int32s:
        known_count = len(self.encoder.words)
        words = self.encoder.encode_fields(fields, field_indices)
        if length > 1:
            for word, token in enumerate(self.encoder.words[known_count:], known_count):
                if token not in _UNKNOWN_TOKENS or _UNKNOWN_TOKENS.isdisjoint(self.encoder.words[:known_count]):
                    lines = fields.find_lines(field_indices[words == word])
                    fields.reject_lines(lines, f"the word {token!r} is not among the 1-grams. Add it there.")
        return words

    def _check_no_trailing_text(self, segments: Iterator[tuple[int, list[str]]]) -> None:
        for first_line_number, lines in segments:
            for line_number, line in enumerate(lines, first_line_number):
                if line.strip():
                    raise self._make_error(line_number, f"{line[:40]!r} follows \\end\\. Keep one model per file.")

    def _concatenate_sections(self) -> list[_Ngrams]:
        name, sections = get_display_name(self.path), []
        while self.sections:
            sections.append(_Ngrams(*map(np.concatenate, zip(*self.sections.pop(0), strict=True))))
        counts = [len(section.words) for section in sections]
        if not counts or counts != self.declared_counts:
            raise InputError(
                f"{name} declares {self.declared_counts} n-grams of each length, but has {counts}. "
                "Train or copy the model again."
            )
        for token in "<s>", "</s>":
            if token not in self.encoder.words:
                raise InputError(f"{name} has no 1-gram {token}. Train the model with sentence boundary tokens.")
        return sections

    def _make_error(self, line_number: int, problem: str) -> InputError:
        return InputError(f"{get_display_name(self.path)}, line {line_number}: {problem}")


def _read_segments(path: AnyPath, encoding: str) -> Iterator[tuple[int, list[str]]]:
    """Yield lists of consecutive lines, each with its first line number. A heading is a segment of its own."""
    line_number = 1
    for lines in track(read_blocks(path, encoding, bare_cr=True), f"Reading {get_display_name(path)}"):
        headings = [index for index, line in enumerate(lines) if "\\" in line and line.lstrip().startswith("\\")]
        for start, stop in pairwise(sorted({0, len(lines), *headings, *(index + 1 for index in headings)})):
            yield line_number + start, lines[start:stop]
        line_number += len(lines)


def read_arpa(path: AnyPath, escaped: bool, encoding: str) -> tuple[Vocabulary, Trie]:
    """Return the vocabulary and the trie of the ARPA file at `path`. See `LanguageModel.read_arpa`."""
    parser = _Parser(path, select_encoding(path, encoding))
    sections = parser.parse()
    tokens = parser.encoder.words
    words = {token: unescape_token(token, escaped) for token in tokens if token not in SPECIAL_TOKENS}
    vocabulary = Vocabulary(dict.fromkeys(words.values()))
    ids = np.array([SPECIAL_TOKENS.get(token) or vocabulary.get_id(words[token]) for token in tokens], np.int32)

    offsets = np.cumsum([0, 1, len(vocabulary) - BEGIN, *(len(section.words) for section in sections[1:])]).tolist()
    trie = _allocate_trie(offsets)
    _set_unigrams(trie, sections[0]._replace(words=ids[sections[0].words]))
    for length, section in enumerate(sections[1:], 2):
        ngrams = section._replace(words=ids[section.words])
        contexts = np.empty(len(ngrams.words), np.int64)
        _find_contexts(trie, ngrams.words, contexts)
        if (contexts == ROOT).any():
            ngram = " ".join(tokens[word] for word in section.words[contexts.argmin()])
            raise InputError(
                f"{get_display_name(path)} has {ngram!r} but not its context. Prune so that contexts are kept."
            )
        _set_level(trie, offsets[length - 1 : length + 2], contexts, ngrams)
    link_suffixes(trie, offsets, SERIAL)
    return vocabulary, trie


def _allocate_trie(level_offsets: list[int]) -> Trie:
    size = level_offsets[-1]
    trie = Trie(
        words=np.zeros(size, np.int32),
        children=np.full(size + 1, size, np.int32),
        suffixes=np.zeros(size, np.int32),
        probabilities=np.full(size, MIN_LOG10_PROBABILITY * LN_10, np.float32),
        backoffs=np.zeros(size, np.float32),
    )
    trie.children[ROOT] = 1
    trie.words[1 : level_offsets[2]] = np.arange(1, level_offsets[2]) - UNIGRAM_OFFSET
    return trie


def _set_unigrams(trie: Trie, unigrams: _Ngrams) -> None:
    """As in KenLM, the first line of a repeated word counts, but the last line of the unknown word."""
    words, rows = np.unique(unigrams.words[:, 0], return_index=True)
    rows[words == UNKNOWN] = np.flatnonzero(unigrams.words == UNKNOWN)[-1:]
    trie.probabilities[words + UNIGRAM_OFFSET] = unigrams.probabilities[rows]
    trie.backoffs[words + UNIGRAM_OFFSET] = unigrams.backoffs[rows]


def _set_level(trie: Trie, level_offsets: list[int], contexts: Int64s, ngrams: _Ngrams) -> None:
    """Fill in the nodes of `ngrams`, and the child ranges of their `contexts`."""
    context_start, start, stop = level_offsets
    keys = contexts << 32 | ngrams.words[:, -1] - BEGIN
    order = np.argsort(keys)
    if not np.diff(keys[order]).all():  # `find_child` returns the last of equal nodes; KenLM uses the first line
        order = np.lexsort((-np.arange(len(keys)), keys))
    trie.words[start:stop] = ngrams.words[order, -1]
    trie.probabilities[start:stop] = ngrams.probabilities[order]
    trie.backoffs[start:stop] = ngrams.backoffs[order]
    child_counts = np.bincount(contexts - context_start, minlength=start - context_start)
    trie.children[context_start:start] = start + np.cumsum(child_counts) - child_counts
    trie.children[start] = stop


@jit_entry
def _find_contexts(trie: Trie, words: Int32s, contexts: Int64s) -> None:
    """Find the node of each row of `words` without its last word, or ROOT. Column order overlaps the cache misses."""
    for column in range(words.shape[1] - 1):
        for row in range(len(words)):
            if column == 0 or contexts[row] != ROOT:
                contexts[row] = find_child(trie, contexts[row] if column else int64(ROOT), int64(words[row, column]))
