"""The outputs of matching: the table, its summary, and the page on which a person reviews the doubtful rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from semeval.evaluation.results import SCORE_DECIMALS
from semeval.explanation import TermTranslation
from semeval.languages.keys import SENSE_MARK
from semeval.report.formatting import CONFIDENCE_DECIMALS
from semeval.report.templates import render_template
from semeval.retrieval.matching import Match, MatchRanking
from smt.common.cache import compute_digest
from smt.errors import InputError
from smt.io.paths import AnyPath
from smt.io.streams import open_output

CONFIDENT_PROBABILITY = 0.9
"""A less probable match is doubtful."""
DISPLAYED_CANDIDATE_COUNT = 4
MIN_DISPLAYED_PROBABILITY = 0.002
"""The first and the selected candidate are always displayed."""


def list_match_rows(matches: Sequence[Match]) -> Iterator[Sequence[str | float]]:
    """Yield the header and then each of `matches`, with empty cells where there is no match."""
    yield Match._fields
    for left, right, score, probability in matches:
        if right is None:
            yield left, "", "", ""
        else:
            yield left, right, round(score, SCORE_DECIMALS), round(probability, CONFIDENCE_DECIMALS)


def format_match_summary(best_matches: Sequence[Match]) -> str:
    """Return the counts of confident, doubtful and missing matches, given one row for each left term."""
    probabilities = np.round([match.probability for match in best_matches], CONFIDENCE_DECIMALS)
    return (
        f"{len(best_matches):,} terms: {(probabilities >= CONFIDENT_PROBABILITY).sum():,} matched with a probability "
        f"of {CONFIDENT_PROBABILITY} or more, {(probabilities < CONFIDENT_PROBABILITY).sum():,} doubtful, "
        f"{np.isnan(probabilities).sum():,} without a match."
    )


def write_review_page(
    path: AnyPath, ranking: MatchRanking, *, one_to_one: bool = False, min_probability: float = 0.0
) -> None:
    """Write a self-contained HTML page, with the matches that `System.match` gives for the same options preselected."""
    if not (ranking.left and ranking.right):
        raise InputError("One of the two lists of `ranking` is empty, so there is nothing to review.")
    selected_columns = ranking.select_columns(1, one_to_one, min_probability)[:, 0].tolist()
    data = {
        "languages": [ranking.left[0].language, ranking.right[0].language],
        "left": list(map(_serialise_term, ranking.left)),
        "right": list(map(_serialise_term, ranking.right)),
        "inputRows": ranking.input_rows.tolist(),
        "rows": [_serialise_candidates(ranking, row, column) for row, column in enumerate(selected_columns)],
        "confidentProbability": CONFIDENT_PROBABILITY,
    }
    storage_key = compute_digest([[term.term for term in side] for side in (ranking.left, ranking.right)])
    with open_output(path) as stream:
        stream.write(render_template("review.html", data=data | {"storageKey": f"pivotsim-review-{storage_key}"}))


def _serialise_term(term: TermTranslation) -> tuple[str, str]:
    """Return the term and its gloss: its two best translations, or the best of each part. The pivot needs none."""
    if term.parts:
        glosses = [part.translations[0][0] if part.translations else part.text for part in term.parts]
        gloss = " + ".join(key.partition(SENSE_MARK)[0] for key in glosses).lower()
    else:
        gloss = ", ".join(list(dict.fromkeys(key.lower() for key, _ in term.translations if SENSE_MARK not in key))[:2])
    return term.term, "" if gloss.replace(" + ", " ") == " ".join(term.tokens) else gloss


def _serialise_candidates(ranking: MatchRanking, row: int, selected_column: int) -> list[Any]:
    """Return the selected right term, or -1, and then (right term, score, probability) for each displayed candidate."""
    probabilities = ranking.probabilities[row]
    columns = [
        column
        for column in np.flatnonzero(probabilities).tolist()
        if column in (0, selected_column)
        or (column < DISPLAYED_CANDIDATE_COUNT and probabilities[column] >= MIN_DISPLAYED_PROBABILITY)
    ]
    candidates = [
        (
            ranking.right_rows.item(row, column),
            round(ranking.scores.item(row, column), SCORE_DECIMALS),
            round(probabilities.item(column), CONFIDENCE_DECIMALS),
        )
        for column in columns
    ]
    return [ranking.right_rows.item(row, selected_column) if selected_column >= 0 else -1, *candidates]
