"""Selection of the columns that hold a table's terms and its score. In doubt, `InputError` is raised."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from smt.errors import InputError
from smt.io.cells import is_number, is_text, parse_number
from smt.io.column_names import TERM_ROLES, ColumnName, Role, split_name

ColumnSelection = str | int | Sequence[str | int]
"""Columns by 1-based number or by name: ``"2,3,5"``, ``"de,en"`` or ``[2, 3]``."""

_TAG = re.compile(
    r"(?i)[(\[{<]?(?:[nvarsjmfc]|[mfn][/,. ]*[mfn]|[ns][. ]*[mf]|[mfn][. ]*pl|pl|sg|masc|fem|neut|nt|masculine|feminine"
    r"|neuter|v[ti]|(?:nn|vb|jj|rb)\w?|adj(?:ective)?|adv(?:erb)?|noun|verb|propn|pron|prep|adp|det|num|conj|subst"
    r"|der|die|das|le|la|el|il)\.?[)\]}>]?|[-–=→]>?"
)
_PREFIXED_ID = re.compile(r"\D{0,12}+\d++")
_MIN_TAG_FRACTION = 0.9
_MIN_GLOSS_WORDS = 3
_MIN_RATER_COUNT = 3


class Column(NamedTuple):
    """A column's 0-based position, its header cell and that cell's meaning, and its first cells of data."""

    position: int
    label: str
    name: ColumnName
    cells: list[str]

    def compute_fraction(self, predicate: Callable[[str], object]) -> float:
        """Return the fraction of the non-empty cells for which `predicate` is true."""
        cells = list(filter(None, self.cells))
        return sum(bool(predicate(cell)) for cell in cells) / max(1, len(cells))

    @property
    def is_numeric(self) -> bool:
        """Whether most of the non-empty cells are numbers."""
        return self.compute_fraction(is_number) > 0.5

    @property
    def is_textual(self) -> bool:
        """Whether at least half of the cells are text."""
        return 2 * sum(map(is_text, self.cells)) >= len(self.cells)

    @property
    def is_annotation(self) -> bool:
        """Whether the column holds grammatical tags or ids such as ``pair7``, or is named as something but terms."""
        is_tagged = self.compute_fraction(_TAG.fullmatch) >= _MIN_TAG_FRACTION
        is_id = self.position == 0 and self.compute_fraction(_PREFIXED_ID.fullmatch) >= _MIN_TAG_FRACTION
        return self.name.role not in (None, *TERM_ROLES) or (self.name.role is None and (is_tagged or is_id))

    @property
    def is_row_id(self) -> bool:
        """Whether the column is named as ids, or is an unnamed first column of distinct integers."""
        if self.name.role is not None or self.position > 0:
            return self.name.role is Role.ID
        return all(map(str.isdecimal, self.cells)) and len(set(self.cells)) == len(self.cells)


def parse_selection(selection: ColumnSelection | None) -> list[int | str]:
    """Return the 1-based numbers and the names in `selection`; nothing for None."""
    if selection is None:
        return []
    items = str(selection).split(",") if isinstance(selection, str | int) else selection
    return [int(text) if re.fullmatch(r"[0-9]{1,9}", text := str(item).strip()) else text for item in items]


def resolve_selection(columns: list[Column], selection: list[int | str], location: str) -> list[Column]:
    """Return the `columns` that the items of `selection` number or name. `location` is for error messages."""
    selected = []
    for item in selection:
        if isinstance(item, int):
            matches = columns[item - 1 : item] if item else []
        else:
            matches = [column for column in columns if column.label and split_name(column.label) == split_name(item)]
        if len(matches) != 1 or matches[0] in selected:
            raise InputError(
                f"{location}: {item!r} in `columns` must name exactly one column, once. "
                f"The table has {_describe_columns(columns)}."
            )
        selected += matches
    return selected


def select_term_columns(columns: list[Column], count: int, languages: Sequence[str], location: str) -> list[Column]:
    """Return the `count` columns of terms: those that the header names, or the only ones that can hold terms.

    Of a multilingual table, these are the columns of `languages`.
    """
    in_languages = [column for column in columns if column.name.language in languages]
    if len(in_languages) == count and {column.name.language for column in in_languages} == set(languages):
        return in_languages
    named = [[column for column in columns if column.name.role is role] for role in (Role.FIRST_TERM, Role.SECOND_TERM)]
    if count == 2 and all(len(matches) == 1 for matches in named) and not _has_two_languages(columns):
        return [matches[0] for matches in named]
    candidates = [column for column in columns if column.is_textual or len(columns) == 1]
    for narrow in (_keep_languages, _keep_named_terms, _drop_annotations, _drop_trailing_notes):
        if len(candidates) > count and len(narrowed := narrow(candidates, columns)) >= count:
            candidates = narrowed
    if len(candidates) != count or _is_displaced_by_tags(candidates[-1], columns):
        example = ",".join(
            str(column.position + 1) for column in (candidates if len(candidates) > count else columns)[:count]
        )
        remedy = "word1 and word2" if count == 2 else "term. If each line is one term, put it in quotes"
        raise InputError(
            f"{location}: cannot tell which {'two columns hold' if count == 2 else 'column holds'} the terms, of "
            f"{_describe_columns(columns)}. Choose by number or name, as in `columns={example}`, or add a header row "
            f"with {remedy}."
        )
    return candidates


def select_score_column(columns: list[Column], terms: list[Column], location: str, is_strict: bool) -> Column | None:
    """Return the column of scores, if there is one besides `terms`. Unless `is_strict`, the first of several wins."""
    others = [column for column in columns if column not in terms and column.name.role not in (Role.ID, Role.NOTE)]
    named = [column for column in others if column.name.role is Role.SCORE and any(column.cells)]
    named = [column for column in named if split_name(column.label) == ["score"]] or named
    candidates = [column for column in named or others if column.is_numeric] or named[:1]
    candidates = [column for column in candidates if 2 * column.cells.count("") <= len(column.cells)] or candidates
    if not candidates and is_strict:  # `note` is also the French and German for a score
        candidates = [column for column in columns if column.is_numeric and split_name(column.label) == ["note"]]
    if candidates and candidates[0].is_row_id and (terms or len(candidates) > 1):
        candidates = candidates[1:]
    if is_strict and len(candidates) > 1 and not _is_mean_of_raters(candidates):
        first, second = (column.position + 1 for column in candidates[:2])
        example = ",".join(str(column.position + 1) for column in (*terms, candidates[0]))
        raise InputError(
            f"{location}: columns {first} and {second} both hold numbers. Choose the score, as in `columns={example}`, "
            "or name it score in a header row. If they are one number with a decimal comma, put it in quotes."
        )
    return candidates[0] if candidates else None


def _has_two_languages(columns: list[Column]) -> bool:
    """Return whether two plain language names head columns, beside which ``source`` means a term's provenance."""
    return sum(bool(column.name.language) and column.name.role is Role.TERM for column in columns) >= 2


def _keep_languages(candidates: list[Column], _: list[Column]) -> list[Column]:
    return [column for column in candidates if column.name.language]


def _keep_named_terms(candidates: list[Column], _: list[Column]) -> list[Column]:
    return [column for column in candidates if column.name.role in TERM_ROLES]


def _drop_annotations(candidates: list[Column], columns: list[Column]) -> list[Column]:
    if len(columns) == 2 and not columns[0].label:  # `N,N-dimethylamine` is no tag and term
        return [candidates[0], *(column for column in candidates[1:] if not column.is_annotation)]
    return [column for column in candidates if not column.is_annotation]


def _drop_trailing_notes(candidates: list[Column], columns: list[Column]) -> list[Column]:
    """Drop the columns after the second that follow a score, or whose cells are glosses or a few repeated labels."""
    leading = candidates[:2]
    distinct_counts = [len(set(column.cells)) for column in leading]
    is_varied = 2 * min(distinct_counts) > max(distinct_counts)
    has_short_terms = is_varied and all(column.compute_fraction(_is_gloss) < 0.5 for column in leading)
    max_label_count = min(distinct_counts) // 2 if min(distinct_counts) > 2 else 0

    def is_note(column: Column) -> bool:
        follows_score = any(other.is_numeric for other in columns[leading[-1].position : column.position])
        is_gloss = has_short_terms and column.compute_fraction(_is_gloss) > 0.5
        return follows_score or is_gloss or len(set(column.cells)) <= max_label_count

    return [*leading, *(column for column in candidates[2:] if not is_note(column))]


def _is_gloss(cell: str) -> bool:
    return len(cell.split()) >= _MIN_GLOSS_WORDS


def _is_displaced_by_tags(column: Column, columns: list[Column]) -> bool:
    """Return whether the rows that have a cell too many have a tag in `column`, where the others have a term."""
    if column.label or column is columns[-1]:
        return False
    next_cells = columns[column.position + 1].cells
    cells = [cell for cell, next_cell in zip(column.cells, next_cells, strict=True) if is_text(next_cell)]
    return 2 * sum(bool(_TAG.fullmatch(cell)) for cell in cells) > len(cells)


def _is_mean_of_raters(columns: list[Column]) -> bool:
    """Return whether the first of `columns` has fractions, and all the others have several raters' integers."""
    is_integer = [column.compute_fraction(lambda cell: (parse_number(cell) or 0) % 1) == 0 for column in columns]
    return len(columns) > _MIN_RATER_COUNT and not is_integer[0] and all(is_integer[1:])


def _describe_columns(columns: list[Column]) -> str:
    return ", ".join(f"{column.position + 1} ({(column.label or column.cells[0])[:20]!r})" for column in columns[:12])
