"""The reader of tables with several terms in a row: analogy questions and synonym sets."""

import re
from collections.abc import Iterator

from smt.io.cells import Row, split_cells
from smt.io.column_names import Role, parse_column_name
from smt.io.columns import Column, ColumnSelection, parse_selection, resolve_selection
from smt.io.paths import AnyPath, get_display_name
from smt.io.streams import read_lines
from smt.io.table_reader import MAX_COLUMN_COUNT

SECTION_PREFIX = ":"
_SEPARATOR = re.compile(r";|(?<!\d),|,(?!\d)")  # the comma of 1,000 is no separator


def read_term_rows(path: AnyPath, encoding: str, columns: ColumnSelection | None, header: bool | None) -> Iterator[Row]:
    """Yield the non-empty cells of each non-empty row, split at tabs, semicolons or commas, or else at spaces.

    `columns` selects cells by 1-based number or by name. If `header` is None, the first row is a header if `columns`
    has names or if it begins with a numbered column name, such as ``word1``. Rows that begin with a colon are section
    titles, to which neither applies.
    """
    selection = parse_selection(columns)
    if header is None and any(isinstance(item, str) for item in selection):
        header = True
    rows = (
        Row(line_number, _split_line(line))
        for line_number, line in enumerate(read_lines(path, encoding, bare_cr=True), 1)
    )
    positions: list[int] | None = None
    for row in (row for row in rows if any(row.cells)):
        if not row.cells[0].startswith(SECTION_PREFIX):
            if positions is None:
                positions = _resolve_positions(row, selection, f"{get_display_name(path)}, line {row.line}")
                if header or (header is None and _is_first_column_name(row.cells[0])):
                    continue
            if positions:
                row = Row(row.line, list(map(row.get_cell, positions)))
        yield Row(row.line, list(filter(None, row.cells)))


def _split_line(line: str) -> list[str]:
    line = line.rstrip().rstrip(";,")
    separator = _SEPARATOR.search(line)
    return split_cells(line, "\t" if "\t" in line else separator[0] if separator else " ")


def _is_first_column_name(cell: str) -> bool:
    return cell.endswith("1") and parse_column_name(cell).role is Role.FIRST_TERM


def _resolve_positions(first_row: Row, selection: list[int | str], location: str) -> list[int]:
    """Return the 0-based positions of the columns in `selection`. Later rows may be wider than `first_row`."""
    column_numbers = [item for item in selection if isinstance(item, int) and item <= MAX_COLUMN_COUNT]
    width = max([len(first_row.cells), *column_numbers])
    labels = map(first_row.get_cell, range(width))
    columns = [Column(position, label, parse_column_name(label), []) for position, label in enumerate(labels)]
    return [column.position for column in resolve_selection(columns, selection, location)]
