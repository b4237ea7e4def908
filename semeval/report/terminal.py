"""The table that a run prints: plain text, so that it looks the same in a log."""

from semeval.evaluation.datasets import Origin
from semeval.evaluation.results import Evaluation
from semeval.report.formatting import format_correlation
from semeval.report.summary import SummaryRow, build_summary_rows, list_run_notes

_PUBLISHED_SYSTEMS = ("HCCL", "Luminoso")
_COLUMNS = ("set", "pairs", "official", "95% interval", "Pearson", "Spearman", "OOV terms", *_PUBLISHED_SYSTEMS)
_LEGEND = "OOV (out-of-vocabulary) terms: before transliteration > after it > left without a vector"


def format_score_table(evaluation: Evaluation) -> str:
    """Return a row for each set and global score. Published scores appear only for the official test data."""
    rows = [
        _format_cells(row, show_published=evaluation.origin is Origin.TEST) for row in build_summary_rows(evaluation)
    ]
    widths = {
        column: max(len(column), *(len(row.get(column, "")) for row in rows))
        for column in _COLUMNS
        if any(row.get(column) for row in rows)
    }
    table = [
        "  ".join(f"{row.get(column, ''):{'<' if column == 'set' else '>'}{width}}" for column, width in widths.items())
        for row in [{column: column for column in widths}, *rows]
    ]
    lines = [evaluation.origin.description, *table, _LEGEND, *list_run_notes(evaluation)]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _format_cells(row: SummaryRow, *, show_published: bool) -> dict[str, str]:
    cells = {"set": row.name if row.result else f"global, {row.name}", "official": format_correlation(row.official)}
    if result := row.result:
        cells |= {"pairs": str(len(result.scores)), "OOV terms": " > ".join(map(str, result.oovs or ()))}
        if result.score and result.interval:
            cells["95% interval"] = " to ".join(map(format_correlation, result.interval))
            cells["Pearson"] = format_correlation(result.score.pearson)
            cells["Spearman"] = format_correlation(result.score.spearman)
    if show_published:
        cells |= {system: format_correlation(row.published.get(system)) for system in _PUBLISHED_SYSTEMS}
    return cells
