"""Opens a table as people type or export it: infers its layout from its first rows, and validates every row."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from smt.errors import InputError
from smt.io.cells import Row, join_multiline_cells, parse_number, split_cells
from smt.io.column_names import parse_column_name
from smt.io.columns import (
    Column,
    ColumnSelection,
    parse_selection,
    resolve_selection,
    select_score_column,
    select_term_columns,
)
from smt.io.header import HeaderDetector
from smt.io.paths import AnyPath, get_display_name, is_standard_stream, strip_compression_suffix
from smt.io.separators import find_pair_separator, find_score_separator, find_term_separator, starts_with_prose
from smt.io.streams import read_blocks

MAX_TERM_LENGTH = 1000
"""In characters."""
MAX_COLUMN_COUNT = 2000

_SAMPLE_ROW_COUNT = 200
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_EMPTY_ROW = re.compile(r'[\s;,"]*|\|[-:| ]*+')  # or the rule below the header of a Markdown table
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[;,\t]*')  # Excel's convention

type Batch = Iterable[tuple[int, str]]
"""Line numbers and lines."""

logger = logging.getLogger(__name__)


class TableFormat(NamedTuple):
    """What the caller expects of a table, and what the user has said about it."""

    term_count: int
    """The number of columns of terms: 2 for pairs, 1 for a list, 0 for scores."""
    has_strict_score: bool
    """Whether several columns that could be the score are an error."""
    columns: ColumnSelection | None = None
    header: bool | None = None
    languages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """An opened table. Columns are 0-based positions, and `batches` holds the lines from the first row of data on."""

    name: str
    separator: str | None
    width: int
    term_columns: tuple[int, ...]
    score_column: int | None
    languages: tuple[str | None, ...]
    """The language that the header names for each of `term_columns`."""
    header_cells: list[str] | None
    first_line: int
    batches: Iterator[Batch]

    def iter_rows(self, batch: Batch) -> Iterator[Row]:
        """Yield the non-empty rows of `batch`."""
        return (self.parse_row(line, text) for line, text in batch if not _EMPTY_ROW.fullmatch(text))

    def parse_row(self, line: int, text: str) -> Row:
        """Split `text`. Raise `InputError` if an unquoted separator may have displaced its cells."""
        row = Row(line, split_cells(text, self.separator))
        if any(row.cells[self.width :]) and self.separator != "\t":
            raise self.make_error(
                row,
                f"{len(row.cells)} cells in a table of {self.width} columns. Quote any term that contains "
                f"'{self.separator}' and any number with a decimal comma, or separate the cells by tabs.",
            )
        return row

    def get_term(self, row: Row, column: int, *, is_required: bool = True) -> str:
        """Return the term in `column`. Raise `InputError` if it is too long, has a line break or is missing."""
        if len(cell := row.get_cell(column)) > MAX_TERM_LENGTH:
            message = f"a term of {len(cell):,} characters; the limit is {MAX_TERM_LENGTH:,}. Shorten it."
        elif "\n" in cell:
            message = f"a line break inside the quoted term in column {column + 1}. Remove it, or close the quote."
        elif is_required and not cell:
            message = f"no term in column {column + 1}. Give two terms on each line, or remove the line."
        else:
            return cell
        raise self.make_error(row, message)

    def get_score(self, row: Row, column: int) -> float:
        """Return the number in `column`. Raise `InputError` if there is none."""
        if (value := parse_number(cell := row.get_cell(column))) is None:
            problem = f"{cell[:40]!r} is not a number" if cell else "the score is missing"
            raise self.make_error(row, f"{problem} in column {column + 1}. Give a finite number, or remove the line.")
        return value

    def make_error(self, row: Row, message: str) -> InputError:
        """Return an error with `message` that names the file and the line of `row`."""
        return InputError(f"{self.name}, line {row.line}: {message}")


class _NoDataError(InputError):
    """The lines that have been read hold no row of data."""


def open_table(path: AnyPath, encoding: str, table_format: TableFormat, *, is_streamed: bool = False) -> Table:
    """Open the table `path`, reading it once, so that it may be a pipe.

    If `is_streamed` is set and `path` is standard input, the layout is inferred from the first lines that arrive,
    and each batch holds the lines that have arrived since. Otherwise the whole file is one batch.
    """
    name = get_display_name(path)
    if strip_compression_suffix(path).lower().endswith(_WORKBOOK_SUFFIXES):
        raise InputError(f"{name} is a workbook, not text. Export its sheet as CSV in UTF-8, and give that file.")
    blocks = read_blocks(path, encoding, bare_cr=True)
    lines = next(blocks, []) if is_streamed and is_standard_stream(path) else list(chain.from_iterable(blocks))
    while True:
        try:
            return _infer_table(name, lines, blocks, table_format)
        except _NoDataError:
            if not (block := next(blocks, None)):
                raise
            lines += block


def _infer_table(name: str, lines: list[str], blocks: Iterator[list[str]], table_format: TableFormat) -> Table:
    """Return the table that begins with `lines` and continues with `blocks`."""
    join_multiline_cells(lines)
    selection = parse_selection(table_format.columns)
    separator, rows = _split_sample(name, lines, table_format, selection)
    has_prose = starts_with_prose([lines[row.line - 1] for row in rows], separator)
    detector = HeaderDetector(rows, name, table_format.term_count, table_format.languages, has_prose)
    if detector.width == 1 and table_format.term_count == 0:  # a selection may be meant for a command's other table
        selection = []
    has_names = any(isinstance(item, str) for item in selection)
    header, body = detector.split_rows(True if has_names and table_format.header is None else table_format.header)
    if not body:
        raise _NoDataError(
            f"{name} has a header and no data. Add rows below line {rows[-1].line}, or set `header=False`."
        )
    location, width = f"{name}, line {body[0].line}", len(header.cells) if header else detector.width
    if header and any(body[0].cells[width:]):
        raise InputError(f"{location}: more cells than the header has. Name every column, and quote any decimal comma.")
    columns = _build_columns(header, body, table_format.languages)
    terms, score = _select_columns(columns, selection, table_format, location)
    if skipped_rows := [row for row in rows if row.line < body[0].line and row is not header]:
        logger.info("%s: skipped the title on line %d.", name, skipped_rows[0].line)
    return Table(
        name,
        separator,
        width,
        tuple(column.position for column in terms),
        score.position if score else None,
        tuple(column.name.language for column in terms),
        header.cells if header else None,
        body[0].line,
        _iter_batches(lines, blocks, body[0].line),
    )


def _split_sample(
    name: str, lines: list[str], table_format: TableFormat, selection: list[int | str]
) -> tuple[str | None, list[Row]]:
    """Return the separator, and the first non-empty rows."""
    numbered_lines = ((line, text) for line, text in enumerate(lines, 1) if not _EMPTY_ROW.fullmatch(text))
    sample = list(islice(numbered_lines, _SAMPLE_ROW_COUNT))
    if declaration := sample and _SEPARATOR_LINE.fullmatch(sample[0][1]):
        del sample[0]
    if not sample:
        raise _NoDataError(f"{name} is empty. Give one {('number', 'term', 'pair')[table_format.term_count]} a line.")
    texts, location = [text for _, text in sample], f"{name}, line {sample[0][0]}"
    separator: str | None
    if declaration:
        separator = declaration[1]
    elif table_format.term_count == 2:
        separator = find_pair_separator(texts, location)
    elif table_format.term_count == 1:
        separator = find_term_separator(texts, location, bool(selection) or ".csv" in name.lower())
    else:
        separator = find_score_separator(texts, location, (1 if selection == [1] else 2) if selection else None)
    rows = [Row(line, split_cells(text, separator)) for line, text in sample]
    if (width := max(len(row.cells) for row in rows)) > MAX_COLUMN_COUNT:
        raise InputError(f"{name} has {width:,} columns; the limit is {MAX_COLUMN_COUNT:,}. Give one row a line.")
    return separator, rows


def _build_columns(header: Row | None, body: Sequence[Row], languages: tuple[str, ...]) -> list[Column]:
    labels = header.cells if header else [""] * max(len(row.cells) for row in body)
    return [
        Column(position, label, parse_column_name(label, languages), [row.get_cell(position) for row in body])
        for position, label in enumerate(labels)
    ]


def _select_columns(
    columns: list[Column], selection: list[int | str], table_format: TableFormat, location: str
) -> tuple[list[Column], Column | None]:
    """Return the columns of terms and the column of scores. In a table of scores, any text columns count as terms."""
    count = table_format.term_count
    text_columns = [column for column in columns if column.is_textual and not column.is_annotation][:2]
    if selection:
        selected = resolve_selection(columns, selection, location)
        if count == 0:
            return selected[:-1] or text_columns, selected[-1]
        if not count <= len(selected) <= 2 * count - 1:
            expected = "two columns of terms and optionally a score" if count == 2 else "one column"
            raise InputError(f"{location}: `columns` must name {expected}, got {len(selected)}.")
        return selected[:count], selected[count] if len(selected) > count else None
    terms = select_term_columns(columns, count, table_format.languages, location) if count else text_columns
    return terms, select_score_column(columns, terms, location, table_format.has_strict_score)


def _iter_batches(lines: list[str], blocks: Iterator[list[str]], first_line: int) -> Iterator[Batch]:
    yield enumerate(islice(lines, first_line - 1, None), first_line)
    line_count = len(lines)
    for block in blocks:
        join_multiline_cells(block)
        yield enumerate(block, line_count + 1)
        line_count += len(block)
