"""The tables that commands print."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from smt.io.tables import write_table

if TYPE_CHECKING:
    from smt.common.arrays import Float64s

_DECIMAL_PLACES = 4


def round_scores(row: Iterable[str | float]) -> list[str | float]:
    """Return `row` with its floats rounded for output."""
    return [round(cell, _DECIMAL_PLACES) if isinstance(cell, float) else cell for cell in row]


def print_table(header: Sequence[str], rows: Iterable[Iterable[str | float]]) -> None:
    """Print `header` and `rows`, tab-separated, with rounded scores."""
    write_table(None, [header, *map(round_scores, rows)])


def print_distances(benchmarks: Mapping[str, Float64s]) -> None:
    """Print the summary of each named benchmark's values."""
    from embeddings.evaluate.distances import Summary

    rows = [(name, *Summary.from_values(values)) for name, values in benchmarks.items()]
    print_table(["benchmark", "mean", "standard error", "items"], rows)
