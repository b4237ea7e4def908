"""Determines the parts of a term that its translations do not account for."""

from collections.abc import Sequence
from typing import NamedTuple

from semeval.explanation import TermPart
from semeval.languages.keys import SENSE_MARK
from semeval.languages.tokenisation import TokenisedTerm
from semeval.translation.candidates import PivotVocabulary
from semeval.translation.settings import LiteralSettings


class Untranslated(NamedTuple):
    """The parts of a term that are compared by their spelling."""

    texts: tuple[str, ...] = ()
    weight: float = 0.0
    """Their fraction of the term."""

    def extend(self, other: Untranslated) -> Untranslated:
        """Return the union, in which `other` takes its fraction of what this leaves."""
        texts = tuple(dict.fromkeys(self.texts + other.texts))
        return Untranslated(texts, self.weight + (1 - self.weight) * other.weight)


NOTHING_UNTRANSLATED = Untranslated()


def find_untranslated_literals(term: TokenisedTerm, is_found_whole: bool, settings: LiteralSettings) -> Untranslated:
    """Return the codes and the qualifier of `term`. A code has no weight if a dictionary entry includes it."""
    is_explained = is_found_whole and all(code in term.text for code in term.codes)
    codes = Untranslated(tuple(term.codes), 0.0 if is_explained or not term.codes else settings.code_fraction)
    if not term.qualifier_tokens:
        return codes
    return codes.extend(Untranslated(tuple(term.qualifier_tokens), settings.qualifier_fraction))


def find_unknown_parts(parts: Sequence[tuple[TermPart, float]], settings: LiteralSettings) -> Untranslated:
    """Return those of the (part, confidence) pairs that have no translation, or only a doubtful one."""
    unknown = [
        (part.text, part.weight * (1 - confidence))
        for part, confidence in parts
        if confidence < settings.max_untranslated_confidence
        and (len(part.text) >= settings.min_untranslated_length or len(parts) == 1 or _is_ideographic(part.text))
    ]
    if not unknown:
        return NOTHING_UNTRANSLATED
    texts, weights = zip(*unknown, strict=True)
    return Untranslated(texts, sum(weights) / sum(part.weight for part, _ in parts))


def find_words_without_vector(translation: str, pivot: PivotVocabulary) -> Untranslated:
    """Return the words of a term's best `translation` that the pivot lacks."""
    if SENSE_MARK in translation or (coverage := pivot.compute_coverage(translation)) > 0.999:
        return NOTHING_UNTRANSLATED
    return Untranslated(tuple(word for word in translation.lower().split() if not pivot.has_term(word)), 1 - coverage)


def _is_ideographic(text: str) -> bool:
    return "\u3400" <= text[0] <= "\u9fff"
