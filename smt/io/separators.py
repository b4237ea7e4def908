"""Detection of a table's separator from its first lines. Where two readings fit equally, each function raises."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from smt.errors import InputError
from smt.io.cells import is_number, is_text, parse_number, split_cells
from smt.io.column_names import Role, parse_column_name

# In order of precedence: cells between tabs often contain commas, and cells between commas often contain spaces.
_SEPARATOR_GROUPS = ("\t", ";,:|", " ")
_DECIMAL_COMMA = re.compile(r"(?<![\w.])(\d++),(\d++)(?!\.|,\d)")
_MIN_CONSECUTIVE_IDS = 6
_MIN_UNORDERED_IDS = 20


def find_pair_separator(lines: Sequence[str], location: str) -> str:
    """Return the separator of `lines` that hold two terms each. `location` is the file and line, for errors."""
    for is_term in (is_text, bool):
        if separator := _select_separator(lines, location, _SEPARATOR_GROUPS, _require_cells(is_term, 2)):
            return separator
    raise InputError(f"{location}: expected two terms on each line. Separate them by a tab, comma or semicolon.")


def find_term_separator(lines: Sequence[str], location: str, is_table: bool) -> str | None:
    """Return the separator of `lines` that hold a term each; None if each line is one term.

    Unless `is_table` is set, a comma or semicolon before a space is punctuation, as in ``Washington, D.C.``.
    """
    candidates = "".join(mark for mark in ";," if is_table or not all(_is_spaced(line, mark) for line in lines))
    separator = _select_separator(lines, location, ["\t", candidates], lambda cells: len(cells) > 1)
    return separator or ("\t" if any("\t" in line.strip() for line in lines) else None)


def find_score_separator(lines: Sequence[str], location: str, column_count: int | None) -> str | None:
    """Return the separator of `lines` that hold a score each; None if each line is one number.

    ``1,4`` is a number with a decimal comma, or an id and a score. If the lines leave both open, `column_count`, the
    number of columns that the user's selection implies, decides.
    """
    cells = [split_cells(line, None)[0] for line in lines]
    numbers = [line for line, cell in zip(lines, cells, strict=True) if is_number(cell)]
    other_rows = [row for line in lines if line not in numbers and len(row := split_cells(line, ",")) == 2]
    if any(all(map(is_number, row)) for row in other_rows) or (numbers and any(map(_names_id_and_score, other_rows))):
        return ","
    if 2 * len(numbers) < len(lines):
        return _select_separator(lines, location, _SEPARATOR_GROUPS, _has_score_column)
    if any(line.count(",") != 1 or '"' in line or line.rstrip().endswith(",") for line in numbers):
        return None
    ids = [parse_number(line.partition(",")[0]) or 0 for line in numbers]
    is_increasing = len(ids) > 2 and all(left < right for left, right in pairwise(ids))
    is_consecutive = is_increasing and len(ids) >= _MIN_CONSECUTIVE_IDS and ids[-1] - ids[0] == len(ids) - 1
    if is_consecutive:
        return ","
    if not (other_rows or is_increasing or len(set(ids)) == len(ids) >= _MIN_UNORDERED_IDS):
        return None
    if column_count is None:
        raise InputError(
            f"{location}: {numbers[0][:40]!r} is either a number with a decimal comma, or an id and a score. "
            "Set `columns=1` for the first, or `columns=2` for the second."
        )
    return "," if column_count == 2 else None


def starts_with_prose(lines: Sequence[str], separator: str | None) -> bool:
    """Return whether only the first of `lines` reads as running text, as a title with a comma in it does."""
    if not separator or separator.isspace() or separator not in lines[0] or len(lines[0].split()) < 3:
        return False
    return _is_spaced(lines[0], separator) and not any(f"{separator} " in line for line in lines[1:])


def _select_separator(
    lines: Sequence[str], location: str, groups: Sequence[str], fits: Callable[[list[str]], bool]
) -> str | None:
    """Return the separator whose cells fit in the most `lines`, and at least half, from the first group that has one.

    Ties go to the separator that isolates more numbers, and then to the one that fewer lines follow by a space.
    """
    lines = [_DECIMAL_COMMA.sub(r"\1.\2", line) for line in lines]  # these commas are no evidence of a separator
    for group in groups:
        evidence = {}
        for separator in group:
            rows = [split_cells(line, separator) for line in lines]
            if 2 * (fit_count := sum(map(fits, rows))) >= len(lines):
                number_count = sum(any(map(is_number, cells)) for cells in rows)
                evidence[separator] = fit_count, number_count, -sum(_is_spaced(line, separator) for line in lines)
        best = [separator for separator in evidence if evidence[separator] == max(evidence.values())]
        if len(best) > 1:
            raise InputError(
                f"{location}: both {best[0]!r} and {best[1]!r} could be the separator. Separate the cells by tabs, "
                f"or name the separator in a first line such as 'sep={best[0]}'."
            )
        if best:
            return best[0]
    return None


def _require_cells(predicate: Callable[[str], bool], count: int) -> Callable[[list[str]], bool]:
    return lambda cells: sum(map(predicate, cells)) >= count


def _has_score_column(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(is_number, cells))


def _is_spaced(line: str, separator: str) -> bool:
    """Return whether a space follows each `separator` in `line`, as it follows punctuation in running text."""
    return line.count(separator) == line.count(f"{separator} ")


def _names_id_and_score(cells: list[str]) -> bool:
    roles = [parse_column_name(cell).role for cell in cells]
    return roles[0] is Role.ID or (roles[0] is not Role.SCORE and roles[1] is Role.SCORE)
