"""A benchmark as TSV for programs, and as Markdown or LaTeX for papers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import astuple
from typing import NamedTuple

from anyascii import anyascii

from semeval.evaluation.comparison import Benchmark, BenchmarkRow
from semeval.evaluation.constants import Metric, TableFormat
from semeval.report.formatting import format_correlation, format_percentage
from semeval.report.rows import Row, format_rows
from smt.errors import InputError

TSV_DECIMALS = 4
TEXT_COLUMN_COUNT = 2
DISPLAY_HEADER = ("Set", "Model", "Covered", "Pearson", "Spearman", "Official", "95% interval", "Diff.", "p")
TSV_HEADER = (
    *("set", "model", "pairs", "coverage", "official", "pearson", "spearman"),
    *("metric", "low", "high", "difference", "difference_low", "difference_high", "p_value"),
)
_METRIC_COLUMNS = {Metric.PEARSON: 3, Metric.SPEARMAN: 4, Metric.OFFICIAL: 5}
_METRIC_NAMES = {
    Metric.PEARSON: "Pearson's correlation",
    Metric.SPEARMAN: "Spearman's correlation",
    Metric.OFFICIAL: "the official score, the harmonic mean of the two correlations",
}
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


class DisplayRow(NamedTuple):
    """One model on one set, formatted."""

    cells: list[str]
    """Plain text, in the order of `DISPLAY_HEADER`."""
    best_column: int | None
    """The metric's column, if no model has a higher value on this set."""
    starts_set: bool


def format_benchmark(benchmark: Benchmark, table_format: str = TableFormat.TSV) -> str:
    """Return the rows of `benchmark` as a "tsv", "markdown" or "latex" table."""
    if table_format not in TableFormat:
        raise InputError(f"`table_format` must be one of {', '.join(TableFormat)}, got {table_format!r}.")
    formatters = {
        TableFormat.TSV: _format_tsv,
        TableFormat.MARKDOWN: _format_markdown,
        TableFormat.LATEX: _format_latex,
    }
    return formatters[TableFormat(table_format)](benchmark)


def build_display_rows(benchmark: Benchmark) -> Iterator[DisplayRow]:
    """Yield the rows as Markdown, LaTeX and the report show them."""
    metric = benchmark.metric
    for row in benchmark.rows:
        best = max(other.score.get_metric(metric) for other in benchmark.rows if other.set_name == row.set_name)
        correlations = map(format_correlation, (row.score.pearson, row.score.spearman, row.score.official))
        cells = [row.set_name, row.model_name, format_percentage(row.coverage), *correlations]
        cells += [" to ".join(map(format_correlation, row.interval)), "", ""]
        if test := row.difference:
            cells[-2:] = f"{test.difference:+z.3f}".replace("0.", "."), format_correlation(test.p_value)
        yield DisplayRow(cells, _METRIC_COLUMNS[metric] if row.score.get_metric(metric) == best else None, not test)


def describe_benchmark(benchmark: Benchmark) -> str:
    """Return the table's caption."""
    data = benchmark.evaluations[benchmark.reference_name].origin.description.replace("Your own pairs", "Rated pairs")
    return (
        f"{data}. Bootstrap intervals, differences from {benchmark.reference_name} and their two-sided paired p-values "
        f"are for {_METRIC_NAMES[benchmark.metric]}. An uncovered pair gets the model's neutral score."
    )


def _format_tsv(benchmark: Benchmark) -> str:
    return format_rows([TSV_HEADER, *(_list_tsv_cells(row, benchmark.metric) for row in benchmark.rows)])


def _list_tsv_cells(row: BenchmarkRow, metric: Metric) -> Row:
    test = row.difference
    cells = [row.set_name, row.model_name, row.pair_count, row.coverage, *astuple(row.score), metric, *row.interval]
    cells += (test.difference, *test.interval, test.p_value) if test else [None] * 4
    return [round(cell, TSV_DECIMALS) if isinstance(cell, float) else cell for cell in cells]


def _format_cells(row: DisplayRow, escape: Callable[[str], str], bold_format: str) -> list[str]:
    return [bold_format % escape(cell) if i == row.best_column else escape(cell) for i, cell in enumerate(row.cells)]


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", text)


def _format_markdown(benchmark: Benchmark) -> str:
    rows = [DISPLAY_HEADER, *(_format_cells(row, _escape_markdown, "**%s**") for row in build_display_rows(benchmark))]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * (width - 1) + ("-" if i < TEXT_COLUMN_COUNT else ":") for i, width in enumerate(widths)]
    lines = [
        " | ".join(f"{cell:{'<' if i < TEXT_COLUMN_COUNT else '>'}{widths[i]}}" for i, cell in enumerate(row))
        for row in (rows[0], rule, *rows[1:])
    ]
    return "".join(f"| {line} |\n" for line in lines) + f"\n{_escape_markdown(describe_benchmark(benchmark))}\n"


def _escape_latex(text: str) -> str:
    """Return `text` in ASCII, which pdfLaTeX compiles without packages, with a true minus sign before numbers."""
    return re.sub(r"(?<!\S)-(?=\d?\.\d)", "$-$", anyascii(text).translate(_LATEX_ESCAPES))


def _format_latex(benchmark: Benchmark) -> str:
    """Return a table environment that needs no package."""
    alignments = "l" * TEXT_COLUMN_COUNT + "r" * (len(DISPLAY_HEADER) - TEXT_COLUMN_COUNT)
    lines = [r"\begin{table}", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}"]
    lines += [rf"\begin{{tabular}}{{{alignments}}}", r"\hline"]
    lines.append(" & ".join(map(_escape_latex, DISPLAY_HEADER[:-1])) + r" & $p$ \\")
    for row in build_display_rows(benchmark):
        lines += [r"\hline"] * row.starts_set + [" & ".join(_format_cells(row, _escape_latex, r"\textbf{%s}")) + r" \\"]
    lines += [
        r"\hline",
        r"\end{tabular}",
        rf"\caption{{{_escape_latex(describe_benchmark(benchmark))}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
