"""Validates the terms that callers of the Python API pass, in lists, NumPy arrays or pandas columns."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

from smt.corpus.pairs import MAX_TERM_LENGTH
from smt.errors import InputError


def validate_term(term: object) -> str:
    """Return `term` as a plain string, if it is text of at most `MAX_TERM_LENGTH` characters."""
    term = _validate_text(term)
    if len(term) > MAX_TERM_LENGTH:
        raise InputError(f"The term {term[:20]!r}... has {len(term):,} characters; the limit is {MAX_TERM_LENGTH:,}.")
    return term


def validate_terms(terms: Iterable[str]) -> list[str]:
    """Return `terms` as a list of valid terms."""
    if isinstance(terms, str):
        raise InputError(f"Give a list of terms, as in [{terms[:50]!r}].")
    if getattr(terms, "ndim", 1) != 1:  # Iterating over a data frame would yield the names of its columns.
        raise InputError(f"Give one column of terms, not a table of shape {getattr(terms, 'shape', None)}.")
    return list(map(validate_term, terms))


def validate_pairs(pairs: Iterable[Any]) -> list[tuple[str, str]]:
    """Return `pairs`, which may be an array or a data frame of two columns, as a list of pairs of valid terms."""
    rows = pairs.itertuples(index=False) if hasattr(pairs, "itertuples") else pairs
    return list(map(_validate_pair, rows))


def validate_count(count: object, minimum: int = 1) -> int:
    """Return `count`, a number of results, if it is an integer of at least `minimum`, which is 0 or 1."""
    if not isinstance(count, Integral) or int(count) < minimum:
        raise InputError(f"`count` must be a {'positive' if minimum else 'non-negative'} integer, got {count!r:.50}.")
    return int(count)


def split_tagged_term(text: str) -> tuple[str, str]:
    """Return the language and the term of `de:Hund`."""
    language, colon, term = _validate_text(text).partition(":")
    if not (colon and language.strip()):
        raise InputError(f"{text[:50]!r} lacks its language: write a term as in de:Hund.")
    return language, validate_term(term.strip())


def _validate_text(term: object) -> str:
    if not isinstance(term, str):
        raise InputError(
            f"A term must be text, not {term!r:.50}. Drop the empty cells of a column first, as with dropna()."
        )
    return str(term)


def _validate_pair(pair: Any) -> tuple[str, str]:
    if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
        raise InputError(f"Give a list of pairs of terms, as in [('Hund', 'dog')]; {pair!r:.50} is no pair.")
    return validate_term(pair[0]), validate_term(pair[1])
