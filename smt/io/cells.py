"""The cells of a line of a table: splitting, quotes and numbers. Every function is linear in the line's length."""

import math
import re
from functools import cache
from typing import NamedTuple

from smt.io.tables import unescape_formula

_MAX_LINES_PER_CELL = 50
_QUOTED = r'"(?:[^"]|"")*+"'
_QUOTED_CELL = re.compile(_QUOTED)
_CELL_TEXT = r'(?:[^"\t]|"")*+'
_OPEN_CELL = re.compile(rf'(?:^|[\t,;])"{_CELL_TEXT}$')
_CONTINUED_CELL = re.compile(rf'{_CELL_TEXT}(?:$|(")(?:[\t,;]|$))')
_NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
# Right-to-left spreadsheets have a decimal mark of their own, and wrap numbers in direction marks.
_NUMBER_CHARACTERS = str.maketrans(",\u066b\uff0e\u2212", "...-", "\u200e\u200f\u061c")


class Row(NamedTuple):
    """The number of a line in its file, and its cells."""

    line: int
    cells: list[str]

    def get_cell(self, column: int) -> str:
        """Return the cell of the 0-based `column`, or an empty string if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""


def parse_number(cell: str) -> float | None:
    """Return the finite number in `cell`, with a decimal point or comma and any script's digits; otherwise None."""
    text = cell.replace(",", ".") if cell.isascii() else cell.translate(_NUMBER_CHARACTERS)
    return value if _NUMBER.fullmatch(text) and math.isfinite(value := float(text)) else None


def is_number(cell: str) -> bool:
    """Return whether `cell` holds a finite number."""
    return parse_number(cell) is not None


def is_text(cell: str) -> bool:
    """Return whether `cell` is neither empty nor a number."""
    return bool(cell) and not is_number(cell)


def split_cells(line: str, separator: str | None) -> list[str]:
    """Return the cells of `line`, without surrounding spaces or quotes. With no `separator` the line is one cell.

    Quotes count only where they enclose a whole cell, and never span the line's only tab. The csv module would let
    one unbalanced quote, of which real dictionaries have many, consume the rows after it.
    """
    if separator is None:
        cells = [line.strip().rstrip(";,")]
    elif '"' not in line or (separator == "\t" and line.count("\t") == 1):
        cells = line.split(None if separator == " " else separator)
    else:
        cells = _compile_cell_pattern(separator).findall(line + separator)
        cells = [cell for cell in cells if cell or separator != " "]
    if '"' not in line and "'" not in line:
        return list(map(str.strip, cells))
    return [unescape_formula(strip_quotes(cell.strip())) for cell in cells]


def strip_quotes(cell: str) -> str:
    """Return `cell` without the quotes that enclose it, if any do."""
    return cell[1:-1].replace('""', '"').strip() if cell[:1] == '"' and _QUOTED_CELL.fullmatch(cell) else cell


def join_multiline_cells(lines: list[str]) -> None:
    """Append to each of `lines` the lines that continue its last, quoted cell. Those become empty, in place."""
    for index in [index for index, line in enumerate(lines) if '"' in line]:
        parts, stop = [lines[index]], index + 1
        while parts[0] and _OPEN_CELL.search(parts[-1]) and (end := _find_cell_end(lines, stop)):
            parts, stop = [*parts, *lines[stop:end]], end
        lines[index:stop] = ["\n".join(parts), *[""] * (len(parts) - 1)]


def _find_cell_end(lines: list[str], start: int) -> int | None:
    """Return the index after the line that closes a quoted cell which is open before `start`; None if none does."""
    for index in range(start, min(start + _MAX_LINES_PER_CELL, len(lines))):
        if not (match := _CONTINUED_CELL.match(lines[index])):
            break
        if match[1]:
            return index + 1
    return None


@cache
def _compile_cell_pattern(separator: str) -> re.Pattern[str]:
    escaped, padding = re.escape(separator), "" if separator == " " else " *+"
    return re.compile(rf"({padding}{_QUOTED}{padding}|[^{escaped}]*+){escaped}")
