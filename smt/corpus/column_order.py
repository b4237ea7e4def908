"""Which of two columns is in which language, by the header, the terms' scripts and their coverage in each language."""

import logging
from collections.abc import Callable, Iterable, Sequence

from smt.errors import InputError
from smt.io.language_names import is_in_script
from smt.io.table_reader import Table

type Coverage = Callable[[Sequence[str], str], Iterable[float]]
"""Given terms and a language, returns how much of each term is known in that language, from 0 to 1."""

_SAMPLE_SIZE = 200
_MIN_SWAP_MARGIN = 2.0
_MIN_SWAP_MARGIN_PER_PAIR = 0.25
_MIN_SWAP_RATIO = 3.0
_MIN_DOUBT_PER_PAIR = 0.05
_MIN_DOUBT_RATIO = 2 / 3

logger = logging.getLogger(__name__)


def find_column_languages(
    table: Table,
    pairs: Sequence[tuple[str, str]],
    languages: tuple[str, str],
    coverage: Coverage | None,
    *,
    may_have_header: bool = False,
) -> tuple[str, str]:
    """Return `languages` in the order of the two columns of `pairs`, which were read from `table`.

    Raise `InputError` if the evidence is against the given order without being conclusive; or, with
    `may_have_header`, if only the first pair is not in these languages.
    """
    first, second = languages
    if other := next((code for code in table.languages if code and code not in languages), None):
        raise InputError(
            f"The header of {table.name} names the language {other}, but its terms are to be read as {first}-{second}. "
            "Give the right languages, or choose the columns with `columns`; if that row is data, set `header=False`."
        )
    if first == second:
        return languages
    if len(set(table.languages)) == 2:
        is_swapped = table.languages[0] == second or table.languages[1] == first
    else:
        sample = pairs[:: max(1, len(pairs) // _SAMPLE_SIZE)]
        left, right = (_compute_margins(terms, languages, coverage) for terms in zip(*sample, strict=True))
        is_swapped = _is_swapped(table, [a - b for a, b in zip(left, right, strict=True)], languages)
        if (
            may_have_header
            and sample[0][0] != sample[0][1]
            and (_starts_with_outlier(left) or _starts_with_outlier(right))
        ):
            raise InputError(
                f"{table.name}, line {table.first_line}: {' and '.join(map(repr, sample[0]))} are not in the languages "
                "of their columns, so they may be a header. Set `header=True` to skip them, or `header=False`."
            )
    if is_swapped:
        logger.warning("%s has %s in its first column and %s in its second; reading it so.", table.name, second, first)
    return (second, first) if is_swapped else languages


def _compute_margins(terms: Sequence[str], languages: tuple[str, str], coverage: Coverage | None) -> list[float]:
    """Return how much better each term fits the first of `languages` than the second, from -1 to 1."""
    first, second = languages
    margins = [float(is_in_script(term, first) - is_in_script(term, second)) for term in terms]
    if coverage is None or 2 * sum(map(abs, margins)) > len(margins):  # the scripts suffice
        return margins
    fractions = zip(margins, coverage(terms, first), coverage(terms, second), strict=True)
    return [margin or float(in_first) - float(in_second) for margin, in_first, in_second in fractions]


def _is_swapped(table: Table, votes: list[float], languages: tuple[str, str]) -> bool:
    """Count `votes`, one per pair: positive for the order of `languages`, and negative for the reverse."""
    forward, reverse = sum(max(vote, 0) for vote in votes), sum(max(-vote, 0) for vote in votes)
    min_margin = max(_MIN_SWAP_MARGIN, _MIN_SWAP_MARGIN_PER_PAIR * len(votes))
    if reverse - forward >= min_margin and reverse >= _MIN_SWAP_RATIO * forward:
        return True
    if reverse >= max(1, _MIN_DOUBT_PER_PAIR * len(votes), _MIN_DOUBT_RATIO * forward):
        first, second = (column + 1 for column in table.term_columns)
        raise InputError(
            f"{table.name}: cannot tell which column is in {languages[0]} and which in {languages[1]}: "
            f"{sum(vote < 0 for vote in votes)} of {len(votes)} pairs fit the reverse order better. Set "
            f"`columns={first},{second}` or `columns={second},{first}`, or name the two languages in a header row."
        )
    return False


def _starts_with_outlier(margins: list[float]) -> bool:
    """Return whether the first term clearly fits one language, and the terms below it fit the other."""
    return len(margins) > 2 and abs(margins[0]) >= 1 and margins[0] * sum(margins[1:]) <= -0.5 * (len(margins) - 1)
