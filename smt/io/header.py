"""Detection of a table's titles and header. A row is skipped only on evidence; in doubt, `InputError` is raised."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from smt.errors import InputError
from smt.io.cells import Row, is_number, is_text
from smt.io.column_names import TERM_ROLES, TRANSLATION, ColumnName, Role, parse_column_name, split_name

_MAX_ROWS_ABOVE_HEADER = 3  # besides titles, in a table without numbers
_MIN_HEADER_EVIDENCE = 3
_INVALID_SCORE = re.compile(
    r"(?i)\W*|#\S+[!?]|[+-]?(?:nan|inf|infinity)|#?n/?a|null|none|not? .+"
    r"|.*\d[.,]\d+\W*|(?-i:[^A-Z])\S* \d+(?: \S+)?|\d\S*(?: \S+)?"
)
_PLACEHOLDER = re.compile(r"(?i)\W*(?:.|x+|todo|tb[acd]|missing|unknown|unsure|skip|yes|no|high|medium|low)\W*")
_TITLE = re.compile(
    r"(?i)^#|:$|\b(?:pairs|words|terms|\w*liste?|data|table|tabelle|sheet|export|dictionary|gloss?a[ri]\w*|vo[ck]ab\w+)\b"
    r"|(?:\S++ ){4}"
)
_SCORED_PAIR = re.compile(r"[^\s,;][\s,;]+[^\s,;]+[\s,;]+-?\d{1,3}(?:[.,]\d+)?$")
_SOURCE_AND_TARGET = ({"source", "target"}, {"src", "tgt"}, {"src", "trg"}, {"ausgangssprache", "zielsprache"})
_AMBIGUOUS_HEADER = re.compile(
    "a,b|x,y|from,to|front,back|question,answer|input,output|original,translation|prime,probe|anchor,candidate"
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class HeaderDetector:
    """Examines `rows`, the first non-empty rows of the file `source`.

    The table has `term_count` columns of terms, in `languages` if those are known. `starts_with_prose` says that the
    first row's separators look like punctuation, and those of the other rows do not.
    """

    rows: Sequence[Row]
    source: str
    term_count: int
    languages: tuple[str, ...]
    starts_with_prose: bool

    def split_rows(self, header: bool | None) -> tuple[Row | None, Sequence[Row]]:
        """Return the header row, if any, and the rows of data. `header` says whether there is one; None detects it."""
        index = None if header is False else self._find_header_index()
        if index is not None:
            if header is None:
                self._check_titles(index)
            return self.rows[index], self.rows[index + 1 :]
        body = self.rows[self._first_index :]
        if header:
            return body[0], body[1:]
        if header is None and self._has_unknown_header(body):
            logger.info("%s: skipped line %d, %s, as a header.", self.source, body[0].line, _format_row(body[0]))
            return body[0], body[1:]
        if header is None and self.term_count == 2:
            self._check_lone_cells()
        if header is None and self._may_be_header(body):
            remedy = "; or begin the file with the header word1, word2" if self.term_count == 2 else ""
            raise InputError(
                f"{self.source}, line {body[0].line}: {_format_row(body[0])} may be a header or a row of data. "
                f"Set `header=True` to skip it, or `header=False` to read it{remedy}."
            )
        return None, body

    @cached_property
    def width(self) -> int:
        """The most frequent number of cells in a row."""
        counts = Counter(len(row.cells) for row in self.rows)
        return max(counts, key=lambda width: (counts[width], width))

    @cached_property
    def _numeric_columns(self) -> list[int]:
        rows = self.rows[self._first_index :]
        return [i for i in range(self.width) if 2 * sum(is_number(row.get_cell(i)) for row in rows) >= len(rows)]

    @cached_property
    def _first_index(self) -> int:
        """The index of the first row that is no title."""
        return next(dropwhile(self._is_title, range(len(self.rows) - 1)), len(self.rows) - 1)

    def _is_title(self, index: int) -> bool:
        """Return whether the row is a comment, or a lone text of several words or above an empty line."""
        row = self.rows[index]
        filled_count, text = sum(map(bool, row.cells)), row.cells[0]
        if filled_count > 1 or not is_text(text) or (self.term_count == 0 and _INVALID_SCORE.fullmatch(text[:100])):
            return False
        is_detached = self.rows[index + 1].line > row.line + 1
        reads_as_title = bool(_TITLE.search(text[:200]))
        if self.term_count == 1:  # a term may read as a title, so the only empty line must follow it as well
            is_only_gap = is_detached and self.rows[-1].line - self.rows[index + 1].line == len(self.rows) - index - 2
            is_marked = text.startswith("# ") or (text.endswith(":") and not self.rows[-1].cells[0].endswith(":"))
            return is_marked or (is_only_gap and reads_as_title) or (self.width > 1 and is_detached and " " in text)
        lacks_separators = len(row.cells) == 1 and (self.width > 2 or reads_as_title)
        return text.startswith("#") or " " in text or (self.width > 1 and (is_detached or lacks_separators))

    def _find_header_index(self) -> int | None:
        """Return the index of the last row above the data that is certainly a header."""
        header_index = None
        stop = len(self.rows) if self._numeric_columns else self._first_index + _MAX_ROWS_ABOVE_HEADER + 1
        for index, row in enumerate(self.rows[:stop]):
            if self._is_column_numbering(row) and index == 0:
                return index
            if self._has_numbers(row):
                break
            if self._count_evidence(row) >= _MIN_HEADER_EVIDENCE and not _continues_numbering(self.rows[index:]):
                header_index = index
            elif header_index is not None:
                break
        return header_index

    def _check_titles(self, header_index: int) -> None:
        """Raise if a row above the header may be data, as it is after sorting a sheet with its header."""
        header = self.rows[header_index]
        if header_index and self.rows[header_index - 1].line + 1 < header.line:
            return
        min_data_cells = sum(map(bool, header.cells)) if self._numeric_columns else 2
        for row in self.rows[:header_index]:
            if sum(map(bool, row.cells)) >= max(2, min_data_cells) and not row.cells[0].startswith("# "):
                raise InputError(
                    f"{self.source}, line {header.line}: {_format_row(header)} looks like a header, but line "
                    f"{row.line} above it may be data. Set `header=True` to skip both, or `header=False` to read both."
                )

    def _check_lone_cells(self) -> None:
        """Raise if the text directly above a table without a header may be a pair that lacks its separator."""
        row, first_row = self.rows[max(0, self._first_index - 1)], self.rows[self._first_index]
        text, has_scores = row.cells[0][-200:], any(column > 1 for column in self._numeric_columns)
        if row.line + 1 == first_row.line and (_SCORED_PAIR.search(text) if has_scores else not _TITLE.search(text)):
            raise InputError(
                f"{self.source}, line {row.line}: {_format_row(row)} may be a title, or a pair with a wrong separator. "
                "Separate its terms like the others, or set `header=False` to skip it as a title."
            )

    def _has_unknown_header(self, body: Sequence[Row]) -> bool:
        """Return whether the first row alone has labels above numbers, and is written unlike the rows of data."""
        row, labels = body[0], self._get_labels(body[0])
        if not labels or len(body) < 3 or not all(map(self._has_numbers, body[1:])):
            return False
        if "".join(row.cells).lower() in ("abc", "xyz") or _has_only_identifiers(body):
            return True
        return not any(map(_PLACEHOLDER.fullmatch, labels)) and _is_capitalised_unlike_data(body)

    def _may_be_header(self, body: Sequence[Row]) -> bool:
        row = body[0]
        if self._has_numbers(row) or len(body) == 1 or _continues_numbering(body):
            return False
        names = [name for cell in row.cells if (name := parse_column_name(cell, self.languages)).role in TERM_ROLES]
        has_term_names = len(names) >= self.term_count > 0 and not self._is_pair_of_language_names(row, names)
        has_term_names |= bool(_AMBIGUOUS_HEADER.fullmatch(",".join(row.cells).lower())) or _has_only_identifiers(body)
        return bool(self._get_labels(row)) or has_term_names or _is_numbered(row) or self.starts_with_prose

    def _has_numbers(self, row: Row) -> bool:
        """Return whether `row` has a number in a numeric column, and a label in none."""
        return not self._get_labels(row) and any(is_number(row.get_cell(i)) for i in self._numeric_columns)

    def _is_column_numbering(self, row: Row) -> bool:
        """Return whether `row` is ``0,1,2``, the header that pandas writes by default."""
        cells = row.cells[1:] if row.cells[0] == "" else row.cells
        return len(self._numeric_columns) + 2 <= self.width and cells == list(map(str, range(max(2, len(cells)))))

    def _get_labels(self, row: Row) -> list[str]:
        """Return the texts that `row` has in numeric columns, without invalid scores such as ``n/a``."""
        cells = [cell[:100] for i in self._numeric_columns if is_text(cell := row.get_cell(i))]
        if len(row.cells) > self.width and is_number(row.cells[-1]):  # a stray separator has displaced the score
            return []
        return [cell for cell in cells if not _INVALID_SCORE.fullmatch(cell) or _is_score_name(cell)]

    def _count_evidence(self, row: Row) -> int:
        """Return a point per known name, label above numbers and conventional pair, and two per label of a score."""
        labels = self._get_labels(row)
        if labels and len(self._numeric_columns) == self.width:  # no row of data has text
            return _MIN_HEADER_EVIDENCE
        names = [name for cell in row.cells if (name := parse_column_name(cell, self.languages)).role]
        if not labels and self._is_pair_of_language_names(row, names):
            return 0
        if self.width == 1 and names and "_" in row.cells[0]:  # source_term
            return _MIN_HEADER_EVIDENCE
        name_count = sum(name.role is not Role.SCORE for name in names)
        score_name_count = sum(parse_column_name(label).role is Role.SCORE for label in labels)
        return name_count + len(labels) + 2 * score_name_count + self._is_conventional(row, names)

    def _is_pair_of_language_names(self, row: Row, names: list[ColumnName]) -> bool:
        """Return whether the names are terms: two languages in a monolingual table, or one and its translation."""
        if len(names) != 2 or not all(name.language and name.role is Role.TERM for name in names):
            return False
        if names[0].language == names[1].language:
            return set(self.languages) != {names[0].language} and all(len(split_name(cell)) < 2 for cell in row.cells)
        return self._is_monolingual and all(name.is_ordinary_word for name in names)

    def _is_conventional(self, row: Row, names: list[ColumnName]) -> bool:
        """Return whether two of `names` are a pair that people use for columns, and hardly ever as terms."""
        words = {" ".join(split_name(cell)) for cell in row.cells}
        has_translation = any(map(TRANSLATION.fullmatch, words)) and Role.TERM in (name.role for name in names)
        return (
            sum(not name.is_ordinary_word for name in names) >= 2
            or len({name.language for name in names} - {None}) >= 2
            or any(pair <= words for pair in _SOURCE_AND_TARGET)
            or (has_translation and not self._is_monolingual)
        )

    @property
    def _is_monolingual(self) -> bool:
        return len(self.languages) == 2 and len(set(self.languages)) == 1


def _is_numbered(row: Row) -> bool:
    """Return whether two cells differ only in ending with 1 and 2, or A and B."""
    names = {" ".join(words) for cell in row.cells if len(words := split_name(cell)) > 1}
    return any(
        name.endswith(first) and name[:-2] + second in names
        for name in names
        for first, second in ((" 1", " 2"), (" a", " b"))
    )


def _has_only_identifiers(rows: Sequence[Row]) -> bool:
    """Return whether each of several cells of the first row has an underscore, and no cell of the other `rows`."""
    is_identifier = ["_" in cell for cell in rows[0].cells]
    return len(is_identifier) > 1 and all(is_identifier) and not any("_" in "".join(row.cells) for row in rows[1:])


def _is_capitalised_unlike_data(rows: Sequence[Row]) -> bool:
    """Return whether every cell of the first row is capitalised, and most terms of some column below it are not."""
    columns = ([row.get_cell(column) for row in rows[1:]] for column in range(len(rows[0].cells)))
    return all(cell[0].isupper() for cell in rows[0].cells if cell) and any(
        2 * sum(cell[:1].isalpha() and not cell[0].isupper() for cell in cells) > len(cells) for cells in columns
    )


def _continues_numbering(rows: Sequence[Row]) -> bool:
    """Return whether the first two `rows` are alike but for their numbers, as ``word1,word2`` and ``word3,word4``."""
    return len(rows) > 1 and len({re.sub(r"\d+", "0", "\t".join(row.cells)) for row in rows[:2]}) == 1


def _is_score_name(cell: str) -> bool:
    return parse_column_name(cell).role is Role.SCORE and not cell.lower().startswith("no")


def _format_row(row: Row) -> str:
    return repr(" | ".join(row.cells)[:80])
