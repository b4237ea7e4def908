"""The readers of users' tables: pairs, scores, dictionaries and lists of terms. docs/tables.md has the rules.

Every reader takes `columns`, the columns of the terms and then of the score, by 1-based number or by name, such as
``"2,3,5"``; and `header`, whether the table has a header row. Either is inferred if it is None, and where the evidence
is inconclusive, `InputError` names it.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from smt.corpus.column_order import Coverage, find_column_languages
from smt.corpus.normalise import normalise_and_lowercase
from smt.errors import InputError
from smt.io.cells import is_number, parse_number
from smt.io.columns import ColumnSelection
from smt.io.paths import AnyPath, strip_compression_suffix
from smt.io.table_reader import MAX_TERM_LENGTH as MAX_TERM_LENGTH
from smt.io.table_reader import Batch, Table, TableFormat, open_table

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PairFile:
    """Pairs of terms as written, their scores if the file has any, and the language of each column if it is known."""

    pairs: list[tuple[str, str]]
    scores: list[float] | None = None
    languages: tuple[str | None, ...] = (None, None)


class ScoreFile(NamedTuple):
    """The scores of a gold or output file, and what identifies each row: its terms, its id, or nothing."""

    name: str
    scores: list[float]
    pairs: list[tuple[str, ...]]

    def check_order(self, pairs: Sequence[tuple[str, ...]], source: str) -> None:
        """Raise `InputError` if `pairs`, the equally many rows of the file `source`, are these in another order.

        Letter case and the order within a pair are ignored. Other terms pass, since they may be translations.
        """
        keys, source_keys = ([_make_row_key(pair) for pair in rows] for rows in (self.pairs, pairs))
        mismatches = [index for index, (a, b) in enumerate(zip(keys, source_keys, strict=True)) if a != b]
        unmatched_keys = {source_keys[index] for index in mismatches}
        moved = [index for index in mismatches if keys[index] in unmatched_keys]
        if moved and 2 * len(moved) >= len(mismatches):
            raise InputError(
                f"{self.name} has the pairs of {source} in another order, from "
                f"{' and '.join(map(repr, self.pairs[moved[0]]))} on. Scores are matched by row, so sort both alike."
            )


def read_pairs(
    path: AnyPath,
    encoding: str = "utf-8",
    *,
    columns: ColumnSelection | None = None,
    header: bool | None = None,
    languages: tuple[str, str] | None = None,
    coverage: Coverage | None = None,
) -> PairFile:
    """Read pairs of terms, with or without scores. An invalid row is an error, since results must match the rows.

    Given `languages`, the result has them in the order of the columns. That is the order of `columns` if it is given,
    and is otherwise decided by the header, the terms' scripts and `coverage`.
    """
    table = open_table(path, encoding, TableFormat(2, True, columns, header, languages or ()))
    return next(_parse_pair_batches(table, columns, header, languages, coverage))


def iter_pair_batches(
    path: AnyPath,
    encoding: str = "utf-8",
    *,
    columns: ColumnSelection | None = None,
    header: bool | None = None,
    languages: tuple[str, str] | None = None,
    coverage: Coverage | None = None,
) -> Iterator[PairFile]:
    """Yield the result of `read_pairs` in batches: a file as one, standard input as its lines arrive."""
    table = open_table(path, encoding, TableFormat(2, True, columns, header, languages or ()), is_streamed=True)
    return _parse_pair_batches(table, columns, header, languages, coverage)


def read_scores(
    path: AnyPath, encoding: str = "utf-8", *, columns: ColumnSelection | None = None, header: bool | None = None
) -> ScoreFile:
    """Read a gold or output file: one number a line, or the score column of a table, which is the last of `columns`."""
    table = open_table(path, encoding, TableFormat(0, True, columns, header))
    if (score_column := table.score_column) is None:
        raise InputError(
            f"{table.name}, line {table.first_line}: found no column of scores. Give one number a line, or choose "
            "the column with `columns`."
        )
    key_columns = table.term_columns or ((0,) if score_column == 1 and table.width == 2 else ())
    rows = list(table.iter_rows(next(table.batches)))
    scores = [table.get_score(row, score_column) for row in rows]
    if key_columns and not table.term_columns and is_number(rows[0].cells[0]) and not is_number(rows[-1].cells[0]):
        raise table.make_error(rows[-1], f"{rows[-1].cells[0][:40]!r} is not an id. Remove any row of totals.")
    return ScoreFile(table.name, scores, [tuple(map(row.get_cell, key_columns)) for row in rows])


def read_dictionary(
    path: AnyPath,
    encoding: str = "utf-8",
    *,
    columns: ColumnSelection | None = None,
    header: bool | None = None,
    languages: tuple[str, str] | None = None,
    coverage: Coverage | None = None,
) -> list[tuple[str, str]]:
    """Read `(term, translation)` entries. As in a corpus, a row with an empty side is skipped and counted.

    Given `languages`, each entry is in their order, whichever order the columns have (see `read_pairs`). Without
    them, a header that contradicts a name such as ``terms.fr-en.tsv`` is an error.
    """
    table = open_table(path, encoding, TableFormat(2, False, columns, header, languages or ()))
    entries = _parse_entries(table)
    if languages is None:
        _check_header_against_name(table, path)
    elif columns is None and find_column_languages(table, entries, languages, coverage) != languages:
        return [(translation, term) for term, translation in entries]
    return entries


def read_weighted_dictionary(
    path: AnyPath, encoding: str = "utf-8", *, columns: ColumnSelection | None = None, header: bool | None = None
) -> list[tuple[str, str, float]]:
    """Read `(term, translation, weight)` entries. The weight is the first column of numbers, or 1 if there is none."""
    table = open_table(path, encoding, TableFormat(2, False, columns, header))
    _check_header_against_name(table, path)
    if table.score_column is None:
        return [(term, translation, 1.0) for term, translation in _parse_entries(table)]
    weights: list[float] = []
    return [(*entry, weight) for entry, weight in zip(_parse_entries(table, weights), weights, strict=True)]


def read_terms(
    path: AnyPath,
    encoding: str = "utf-8",
    *,
    columns: ColumnSelection | None = None,
    header: bool | None = None,
    language: str | None = None,
) -> list[str]:
    """Read one term a line, or the one column of a table that holds terms. Empty cells are skipped and counted.

    Of a multilingual table, that is the column whose header names `language`.
    """
    table = open_table(path, encoding, TableFormat(1, False, columns, header, (language,) if language else ()))
    return _parse_terms(table, next(table.batches))


def iter_term_batches(
    path: AnyPath,
    encoding: str = "utf-8",
    *,
    columns: ColumnSelection | None = None,
    header: bool | None = None,
    language: str | None = None,
) -> Iterator[list[str]]:
    """Yield the result of `read_terms` in batches: a file as one, standard input as its lines arrive."""
    table = open_table(
        path, encoding, TableFormat(1, False, columns, header, (language,) if language else ()), is_streamed=True
    )
    return filter(None, (_parse_terms(table, batch) for batch in table.batches))


def _parse_pair_batches(
    table: Table,
    columns: ColumnSelection | None,
    header: bool | None,
    languages: tuple[str, str] | None,
    coverage: Coverage | None,
) -> Iterator[PairFile]:
    # With no score to be displaced and no name for the further columns, a stray tab would go unnoticed.
    allows_extra_cells = table.score_column is not None or columns is not None
    header_cells = table.header_cells if header is None else None
    files = (_parse_pairs(table, batch, allows_extra_cells, header_cells) for batch in table.batches)
    files = (file for file in files if file.pairs)
    first_file = next(files)
    if languages and columns is None:
        may_have_header = header is None and not table.header_cells and table.score_column is None
        languages = find_column_languages(table, first_file.pairs, languages, coverage, may_have_header=may_have_header)
    elif languages and table.languages == languages[::-1]:
        languages = languages[::-1]
    return (replace(file, languages=languages or table.languages) for file in chain([first_file], files))


def _parse_pairs(table: Table, batch: Batch, allows_extra_cells: bool, header_cells: list[str] | None) -> PairFile:
    first, second = table.term_columns
    pairs, scores = [], []
    for row in table.iter_rows(batch):
        if row.cells == header_cells:
            raise table.make_error(row, "a copy of the header. Remove it, or set `header=True` to read it as a pair.")
        pairs.append((table.get_term(row, first), table.get_term(row, second)))
        if table.score_column is not None:
            scores.append(table.get_score(row, table.score_column))
        if not allows_extra_cells and any(row.cells[table.width :]):
            message = "more cells than the other rows have. Remove the stray tab, or choose the terms with `columns`."
            raise table.make_error(row, message)
    return PairFile(pairs, scores or None)


def _parse_entries(table: Table, weights: list[float] | None = None) -> list[tuple[str, str]]:
    """Return the entries that have both sides, and append the score of each to `weights` if that is given."""
    weight_column = None if weights is None else table.score_column
    is_plain = table.separator == "\t" and table.term_columns == (0, 1)
    entries, skipped_count = [], 0
    for line, text in next(table.batches):
        # Nearly every row of a large dictionary is `term<TAB>term`, and is read much faster without a Row.
        if is_plain and '"' not in text and "'" not in text and len(text) <= MAX_TERM_LENGTH:
            cells = text.split("\t")
            term, translation = cells[0].strip(), cells[1].strip() if len(cells) > 1 else ""
        else:
            cells = (row := table.parse_row(line, text)).cells
            term, translation = (table.get_term(row, column, is_required=False) for column in table.term_columns)
        if term and translation:
            entries.append((term, translation))
            if weights is not None and weight_column is not None:
                weight = parse_number(cells[weight_column]) if weight_column < len(cells) else None
                weights.append(
                    table.get_score(table.parse_row(line, text), weight_column) if weight is None else weight
                )
        elif term or translation:
            skipped_count += 1
    _report_skipped_rows(table, len(entries), skipped_count)
    return entries


def _parse_terms(table: Table, batch: Batch) -> list[str]:
    cells = [table.get_term(row, table.term_columns[0], is_required=False) for row in table.iter_rows(batch)]
    if skipped_count := cells.count(""):
        logger.warning("%s: skipped %d rows without a term.", table.name, skipped_count)
    return list(filter(None, cells))


def _report_skipped_rows(table: Table, entry_count: int, skipped_count: int) -> None:
    if not entry_count:
        raise InputError(f"{table.name} has no entry with both a term and a translation. Give the two on each line.")
    if skipped_count:
        logger.warning("%s: skipped %d rows with an empty side.", table.name, skipped_count)


def _check_header_against_name(table: Table, path: AnyPath) -> None:
    first, second = table.languages
    if first != second and f"{second}-{first}" in re.split("[._ ]", strip_compression_suffix(path).lower()):
        raise InputError(
            f"{table.name}: the header puts {first} first, and the name {second}. Put {first}-{second} in its name."
        )


def _make_row_key(cells: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(normalise_and_lowercase(cell).casefold() for cell in cells))
