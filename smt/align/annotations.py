"""Files of token annotations: CoNLL columns, CoNLL-U, or a line of tags per sentence."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import IO, NamedTuple

from smt.corpus.coded import Corpus
from smt.corpus.normalise import normalise_and_lowercase
from smt.corpus.tokenise import split_tokenised
from smt.errors import InputError
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_lines

_CONLLU_COLUMN_COUNT, _CONLLU_FORM_COLUMN, _CONLLU_UPOS_COLUMN = 10, 2, 4
_CONLLU_OTHER_ID = re.compile(r"\d+[-.]\d+")
"""The id of a multiword token or of an empty node."""


class AnnotationFormat(Enum):
    """The layout of an annotation file."""

    TAG_LINES = auto()
    CONLL = auto()
    CONLLU = auto()


class Annotations(NamedTuple):
    """The tags of a corpus, and the format in which they were read and are written."""

    tags: list[list[str]]
    """For each sentence, one tag per token."""
    format: AnnotationFormat
    conllu_column: int = _CONLLU_UPOS_COLUMN

    def write(self, corpus: Corpus, stream: IO[str]) -> None:
        """Write the tags of `corpus`. CoNLL gets two columns, and CoNLL-U the id, the form and `conllu_column`."""
        for tokens, tags in zip(corpus, self.tags, strict=True):
            if self.format == AnnotationFormat.TAG_LINES:
                stream.write(" ".join(tags) + "\n")
            elif tokens:
                rows = map(self._format_row, range(1, len(tokens) + 1), tokens, tags, strict=True)
                stream.write("\n".join(rows) + "\n\n")

    def _format_row(self, token_id: int, token: str, tag: str) -> str:
        if self.format == AnnotationFormat.CONLL:
            return f"{token}\t{tag}"
        fields = [str(token_id), token, *"_" * (_CONLLU_COLUMN_COUNT - 2)]
        fields[self.conllu_column - 1] = tag
        return "\t".join(fields)


class _Row(NamedTuple):
    line_number: int
    fields: list[str]


def read_annotations(path: AnyPath, corpus: Corpus, column: int | None = None, encoding: str = "utf-8") -> Annotations:
    """Read the tags of the tokens of `corpus`, and check that the file has exactly those tokens.

    `column` is the 1-based column of the tags. The default is the last one in CoNLL, and UPOS in CoNLL-U.
    """
    name, lines = get_display_name(path), list(read_lines(path, encoding, bare_cr=True))
    sentences, rows = list(corpus), list(map(split_tokenised, lines))
    first_row, first_sentence = next(filter(None, rows), []), next(filter(None, sentences), [])
    rows += [[]] * (len(sentences) - len(rows))
    if not any(rows[len(sentences) :]) and len(first_row) == len(first_sentence):
        for line_number, (tags, tokens) in enumerate(zip(rows, sentences, strict=False), 1):
            _check_length(len(tags), len(tokens), f"{name}, line {line_number}", line_number)
        return Annotations(rows[: len(sentences)], AnnotationFormat.TAG_LINES)

    blocks = list(_split_blocks(lines))
    if len(blocks) != (sentence_count := sum(map(bool, sentences))):
        raise InputError(
            f"{name} has {len(blocks):,} sentences in CoNLL columns, but the source has {sentence_count:,}. Give a "
            "token per line with an empty line after each sentence, or a line per sentence with one tag per token."
        )
    last_fields = blocks[0][-1].fields
    is_conllu = len(last_fields) == _CONLLU_COLUMN_COUNT and last_fields[0].replace(".", "").isdecimal()
    column = column or (_CONLLU_UPOS_COLUMN if is_conllu else None)
    remaining = iter(blocks)
    tag_rows = [
        _parse_block(next(remaining), tokens, column, is_conllu, name, sentence_number) if tokens else []
        for sentence_number, tokens in enumerate(sentences, 1)
    ]
    if is_conllu and column:
        return Annotations(tag_rows, AnnotationFormat.CONLLU, column)
    return Annotations(tag_rows, AnnotationFormat.CONLL)


def _split_blocks(lines: list[str]) -> Iterator[list[_Row]]:
    """Yield the rows of each sentence."""
    rows = (_Row(line_number, _split_fields(line.strip())) for line_number, line in enumerate(lines, 1))
    for has_data, block in groupby(rows, lambda row: bool(row.fields) and row.fields[0] != "-DOCSTART-"):
        if has_data:
            yield list(block)


def _split_fields(line: str) -> list[str]:
    return [field.strip() for field in line.split("\t")] if "\t" in line else split_tokenised(line)


def _parse_block(
    rows: list[_Row], tokens: Sequence[str], column: int | None, is_conllu: bool, name: str, sentence_number: int
) -> list[str]:
    location = f"{name}, line {rows[0].line_number}"
    if is_conllu:
        rows = [row for row in rows if not _CONLLU_OTHER_ID.fullmatch(row.fields[0])]
    while len(rows) > len(tokens) and rows[0].fields[0].startswith("#"):  # '#' may also be a token
        rows = rows[1:]
    _check_length(len(rows), len(tokens), location, sentence_number)
    tags = []
    for (line_number, fields), token in zip(rows, tokens, strict=True):
        index = (column or len(fields)) - 1
        if index >= len(fields) or len(fields) != len(rows[0].fields):
            raise InputError(
                f"{name}, line {line_number}: {len(fields)} columns, where {max(column or 0, len(rows[0].fields))} are "
                "expected. Give every token the same columns, and check `column`."
            )
        forms = fields[: min(index, _CONLLU_FORM_COLUMN)]  # the token is first, or follows an id
        if token in fields and not forms:
            raise InputError(f"{name}, line {line_number}: {token[:40]!r} has no tag. Add a column, or check `column`.")
        if forms and token not in forms and normalise_and_lowercase(token) not in map(normalise_and_lowercase, forms):
            raise InputError(
                f"{name}, line {line_number}: expected the token {token[:40]!r} of source sentence {sentence_number}. "
                "Annotate the source text, with the same tokens."
            )
        tags.append(fields[index])
    return tags


def _check_length(tag_count: int, token_count: int, location: str, sentence_number: int) -> None:
    if tag_count != token_count:
        raise InputError(
            f"{location}: {tag_count} tags for the {token_count} tokens of source sentence {sentence_number}. "
            "Annotate the source text, with the same tokens."
        )
