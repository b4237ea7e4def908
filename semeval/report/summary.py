"""What the terminal table and the page share: a row for each set and global score, and notes on the run."""

from typing import NamedTuple

from semeval.evaluation import published
from semeval.evaluation.datasets import Origin
from semeval.evaluation.metrics import compute_global_scores
from semeval.evaluation.results import Evaluation, SetResult


class SummaryRow(NamedTuple):
    """One set or one global score, with the published scores beside it."""

    name: str
    official: float | None
    """None without gold scores."""
    published: dict[str, float]
    """Published official scores by system; empty for the user's own pairs and for a set without gold."""
    result: SetResult | None = None
    """None for a global score."""


def build_summary_rows(evaluation: Evaluation) -> list[SummaryRow]:
    """Return the sets in the order in which they were run, followed by the global scores."""
    published_scores = {system: scores | compute_global_scores(scores) for system, scores in published.SCORES.items()}

    def build_row(name: str, official: float | None, result: SetResult | None = None) -> SummaryRow:
        if official is None or evaluation.origin is Origin.INPUT:
            return SummaryRow(name, official, {}, result)
        by_system = {system: scores[name] for system, scores in published_scores.items() if name in scores}
        return SummaryRow(name, official, by_system, result)

    return [
        *(
            build_row(name, result.score.official if result.score else None, result)
            for name, result in evaluation.sets.items()
        ),
        *(build_row(name, score) for name, score in evaluation.global_scores.items()),
    ]


def list_run_notes(evaluation: Evaluation) -> list[str]:
    """Return the sentences that a reader needs to interpret the scores of `evaluation`."""
    results, notes = evaluation.sets.values(), []
    if evaluation.signature.get("blended_vectors"):
        notes.append("The given vectors are blended with the bundled ones; semeval.benchmark scores them alone.")
    if not (has_gold := any(result.score for result in results)):
        notes.append("No gold scores were found, so there are no correlations.")
    if uncovered_count := sum(result.uncovered_count for result in results):
        subject = "1 pair has" if uncovered_count == 1 else f"{uncovered_count:,} pairs have"
        clause = "The submission and the correlations use" if has_gold else "The submission uses"
        notes.append(f"{subject} no score. {clause} a neutral number instead.")
    return notes
