"""Writes tab-separated tables whose text stays text in a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from typing import IO

from smt.io.paths import AnyPath
from smt.io.streams import open_output

_FORMULA = re.compile(r"'*\s*[=+@-]")


def write_table(path: AnyPath | None, rows: Iterable[Iterable[str | float]]) -> None:
    """Write `rows` to `path` atomically, as `write_rows` does. None is standard output."""
    with open_output(path) as stream:
        write_rows(stream, rows)


def write_rows(stream: IO[str], rows: Iterable[Iterable[str | float]]) -> None:
    """Write tab-separated `rows`. A text that a spreadsheet would evaluate as a formula gets a leading apostrophe."""
    is_formula = _FORMULA.match
    escaped = ([f"'{cell}" if isinstance(cell, str) and is_formula(cell) else cell for cell in row] for row in rows)
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(escaped)


def unescape_formula(cell: str) -> str:
    """Return `cell` without the apostrophe that `write_rows` puts before a formula."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
