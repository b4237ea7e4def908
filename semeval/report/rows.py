"""Rows of results as TSV or JSON, written batch by batch, so that another program gets each answer at once."""

import io
import math
import sys
from collections.abc import Iterable, Iterator, Sequence

from semeval.evaluation.results import SetResult
from semeval.report.formatting import CONFIDENCE_DECIMALS, format_json
from smt.io.tables import write_rows

Row = Sequence[str | float | None]
"""None is an empty cell in TSV, and null in JSON."""

PAIR_COLUMNS = ("first", "second", "score", "confidence")


def list_pair_rows(result: SetResult) -> Iterator[Row]:
    """Yield the `PAIR_COLUMNS` of each pair. An uncovered pair has no score; an unexplained one, no confidence."""
    for index, (pair, score) in enumerate(zip(result.dataset.pairs, result.scores, strict=True)):
        confidence = round(result.comparisons[index].confidence, CONFIDENCE_DECIMALS) if result.comparisons else None
        yield *pair, None if math.isnan(score) else score, confidence


def format_rows(rows: Iterable[Row]) -> str:
    """Return `rows` as TSV that is safe to open in a spreadsheet."""
    write_rows(stream := io.StringIO(), rows)  # type: ignore[arg-type]  # csv writes None as an empty cell
    return stream.getvalue()


def print_row_batches(columns: Sequence[str], batches: Iterable[Iterable[Row]], *, as_json: bool = False) -> None:
    """Print `batches` as TSV without a header, or as one JSON array with an object a line. Flush after each batch."""
    separator = "["
    for rows in batches:
        if not as_json:
            sys.stdout.write(format_rows(rows))
        elif objects := [format_json(dict(zip(columns, row, strict=True)), indent=None).rstrip() for row in rows]:
            print(separator + ",\n ".join(objects))
            separator = ","
        sys.stdout.flush()
    if as_json:
        print("[]" if separator == "[" else "]")
