"""Renders report.html. The template lays out the scores, and the scripts draw the pairs from embedded JSON."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from semeval.evaluation import published
from semeval.evaluation.comparison import Benchmark
from semeval.evaluation.datasets import Origin
from semeval.evaluation.results import Evaluation, SetResult
from semeval.explanation import Comparison, TranslationMethod
from semeval.report import benchmark_table
from semeval.report.explanations import collect_spellings, list_displayed_translations
from semeval.report.formatting import round_or_none
from semeval.report.gold_scale import Scale, select_gold_scale
from semeval.report.search import build_character_map
from semeval.report.summary import build_summary_rows, list_run_notes
from semeval.report.templates import render_template
from semeval.scoring.scores import MAX_SCORE


def render_page(evaluation: Evaluation, benchmark: Benchmark | None = None, gold_scale: Scale | None = None) -> str:
    """Return the report of `evaluation` as one self-contained HTML document, with the table of `benchmark` if given."""
    rows = build_summary_rows(evaluation)
    other_evaluations = dict(list(benchmark.evaluations.items())[1:]) if benchmark else {}
    sets = [
        _serialise_set(name, result, gold_scale)
        | {"otherModels": [(model, _round_scores(other.sets[name])) for model, other in other_evaluations.items()]}
        for name, result in evaluation.sets.items()
    ]
    return render_template(
        "page.html",
        evaluation=evaluation,
        is_test_data=evaluation.origin is Origin.TEST,
        rows=rows,
        notes=list_run_notes(evaluation),
        published_systems=[system for system in published.SCORES if any(system in row.published for row in rows)],
        hccl_oovs=published.HCCL_OOVS,
        benchmark=benchmark,
        benchmark_table=benchmark_table,
        data={"routes": {method: method.description for method in TranslationMethod}, "sets": sets},
    )


def _serialise_set(name: str, result: SetResult, gold_scale: Scale | None) -> dict[str, Any]:
    """Terms are listed once, and pairs refer to them by index. Fractions are in whole percent."""
    dataset, comparisons = result.dataset, result.comparisons
    first_language, second_language = dataset.languages
    term_indices = {key: index for index, key in enumerate(result.terms)}
    feature_names = next((comparison.feature_names for comparison in comparisons or () if comparison.feature_names), ())
    return {
        "name": name,
        "languages": dataset.languages,
        "terms": _serialise_terms(result),
        "pairs": [(term_indices[first_language, a], term_indices[second_language, b]) for a, b in dataset.pairs],
        "scores": _round_scores(result),
        "scoreScale": (0, MAX_SCORE)
        if comparisons
        else (math.floor(min(result.output)), math.ceil(max(result.output))),
        "confidences": comparisons and [round(100 * comparison.confidence) for comparison in comparisons],
        "contributions": _serialise_contributions(comparisons or (), len(feature_names)),
        "features": feature_names,
        "gold": dataset.gold,
        "goldScale": select_gold_scale(dataset, gold_scale),
        "isGoldScaleAssumed": gold_scale is None and dataset.origin is Origin.INPUT,
        "characterMaps": {
            language: build_character_map((term for code, term in result.terms if code == language), language)
            for language in dict.fromkeys(dataset.languages)
        },
    }


def _round_scores(result: SetResult) -> list[float | None]:
    return [round_or_none(score, 4) for score in result.scores]


def _serialise_terms(result: SetResult) -> list[tuple[Any, ...]]:
    """Return (language, term), followed by route, confidence, translations and untranslated parts if they are known."""
    spellings = collect_spellings(term for _, term in result.terms)
    return [
        (
            *key,
            term.route,
            round(100 * term.confidence),
            list_displayed_translations(term, spellings),
            term.untranslated,
        )
        if term
        else key
        for key, term in result.terms.items()
    ]


def _serialise_contributions(comparisons: Sequence[Comparison], feature_count: int) -> list[list[int]]:
    """Return each feature's contribution in hundredths of a point; zeros for a pair that has no contributions."""
    points = np.array([comparison.feature_points or [0] * feature_count for comparison in comparisons], float)
    return np.rint(100 * points).astype(int).tolist()
