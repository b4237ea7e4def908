"""The normal forms under which terms are indexed. The pivot's vocabulary uses them without a language."""

import re

from smt.corpus.normalise import normalise_and_lowercase

SENSE_MARK = "#"
"""Separates a lemma from its sense in the pivot's vocabulary: `bank#n2` is WordNet's second sense of the noun."""

_QUALIFIER = re.compile(r"\([^()]*\)")


def normalise_term(term: str, language: str | None = None) -> str:
    """Return `term` normalised and in lower case, with a single space for each hyphen or underscore."""
    return " ".join(replace_hyphens(normalise_and_lowercase(term, language)).split())


def normalise_term_keeping_case(term: str) -> str:
    """Like `normalise_term`, but a capitalised term keeps its first capital."""
    key = normalise_term(term)
    return capitalise_key(key) if is_capitalised(term.lstrip()) else key


def is_capitalised(term: str) -> bool:
    """True for `Turkey`, and False for `TURKEY`, whose case carries no information."""
    return term[:1].isupper() and not term.isupper()


def capitalise_key(key: str) -> str:
    """Return the key of the separate entry that a capitalised term has where case distinguishes two words."""
    return key[:1].upper() + key[1:]


def replace_hyphens(text: str) -> str:
    """Return `text` with a space for each hyphen, en dash and underscore."""
    return text.replace("-", " ").replace("_", " ").replace("–", " ")


def strip_qualifiers(term: str) -> str:
    """Return `Mercury` for `Mercury (planet)`."""
    return (_QUALIFIER.sub(" ", term).strip() or term) if "(" in term else term
