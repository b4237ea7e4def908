"""The explanation of one pair, as text and as JSON."""

from collections.abc import Iterable, Mapping
from typing import Any

from semeval.explanation import Comparison, TermTranslation
from semeval.report.formatting import round_or_none

MAX_DISPLAYED_TRANSLATIONS = 6
MIN_DISPLAYED_POINTS = 0.005


def collect_spellings(terms: Iterable[str]) -> dict[str, str]:
    """Map the pivot key of each of `terms` that has inner capitals, such as `New york`, to the term as written."""
    return {
        key: term for term in terms if term[:1].isupper() and not term.isupper() and (key := term.capitalize()) != term
    }


def list_displayed_translations(term: TermTranslation, spellings: Mapping[str, str]) -> list[tuple[str, int]]:
    """Return the best translations of `term`, spelt as in `spellings`, with their weights in percent."""
    best = term.translations[:MAX_DISPLAYED_TRANSLATIONS]
    return [(spellings.get(word, word), round(100 * weight)) for word, weight in best]


def format_comparison(comparison: Comparison) -> str:
    """Return the score on the first line, then each term's translation, and each feature's contribution."""
    lines = [f"{comparison.score:.3f}" if comparison.covered else "no score"]
    spellings = collect_spellings([comparison.first.term, comparison.second.term])
    lines += [*_format_term(comparison.first, spellings), *_format_term(comparison.second, spellings)]
    if comparison.contributions:
        lines.append(f"contributions to the score (confidence {comparison.confidence:.2f})")
        for name, points in sorted(comparison.contributions, key=lambda contribution: -abs(contribution[1])):
            if abs(points) >= MIN_DISPLAYED_POINTS:
                lines.append(f"    {points:+.2f}  {name}")
    return "\n".join(lines) + "\n"


def serialise_comparison(comparison: Comparison) -> dict[str, Any]:
    """Return `comparison` as JSON data. The score of an uncovered pair is None."""
    return {
        "score": round_or_none(comparison.score, 6),
        "confidence": comparison.confidence,
        "first": comparison.first._asdict(),
        "second": comparison.second._asdict(),
        "contributions": dict(comparison.contributions),
    }


def _format_term(term: TermTranslation, spellings: Mapping[str, str]) -> list[str]:
    lines = [
        f"{term.language}:{term.term}",
        f"    {term.route}: {term.route.description} (confidence {term.confidence:.2f})",
    ]
    if translations := list_displayed_translations(term, spellings):
        lines.append("    " + ", ".join(f"{word} {percent / 100:.2f}" for word, percent in translations))
    if term.untranslated:
        lines.append(f"    untranslated, compared by spelling: {', '.join(term.untranslated)}")
    return lines
