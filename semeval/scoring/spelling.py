"""Corrects the score of a pair by the spelling of what its translations do not account for."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from anyascii import anyascii
from rapidfuzz import fuzz, process

from semeval.explanation import TermTranslation
from semeval.languages.keys import SENSE_MARK
from semeval.languages.literals import find_designators, find_literals, normalise_code
from semeval.languages.profiles import get_lookup_key, get_profile
from semeval.scoring.scores import MAX_SCORE

_NUMBER_SEPARATOR = re.compile(r"(?<=\d)\W+(?=\d)")
_SYMBOL_NAMES = {"%": "percent", "°": "degree", "$": "dollar", "€": "euro", "£": "pound", "+": "plus"}
_DIGIT = re.compile(r"\d")
_WORD_SEPARATOR = re.compile(r"(?<!\d)[ .]|[ .](?!\d)")


@dataclass(frozen=True)
class SpellingScorer:
    """The untranslated fraction of a pair scores 4 where it agrees, and at most `mismatch_score` elsewhere.

    Conflicting codes or units lower the score.
    """

    mismatch_score: float = 2.0
    min_word_ratio: float = 0.55
    """Two words with this normalised indel similarity, or a lower one, do not agree at all."""
    max_code_agreement: float = 0.3
    """Of two codes that differ."""
    min_conflict_weight: float = 0.3
    """The least untranslated fraction of a pair in which both terms have untranslated parts, and these differ."""
    min_variant_score: float = 3.7
    """Two terms with this score that differ only in case, spaces, hyphens and points are one term."""
    min_uncovered_agreement: float = 0.5
    """A pair with a term that has no vector gets a score only if its spellings agree this much."""
    translation_count: int = 5
    """The translations of the other term in which a part is searched for."""

    def correct_score(self, score: float, first: TermTranslation, second: TermTranslation) -> float:
        """Return `score`, which is NaN if a term has no vector, after comparing spellings."""
        if not score <= self.mismatch_score and _have_conflicting_designators(first, second):
            corrected = self._compare_untranslated_parts(score, first, second)
            limit = corrected if math.isnan(score) else score
            return min(corrected, limit - self.min_conflict_weight * (limit - self.mismatch_score))
        if first.language == second.language and _are_identical(first, second, score >= self.min_variant_score):
            return MAX_SCORE
        return self._compare_untranslated_parts(score, first, second)

    def _compare_untranslated_parts(self, score: float, first: TermTranslation, second: TermTranslation) -> float:
        if not (first.untranslated or second.untranslated):
            return score
        if first.term.casefold() == second.term.casefold():  # a name or a code, which no language translates
            return MAX_SCORE
        if math.isnan(score):
            sides = [(first, second), (second, first)]
            agreement = min(self._compute_agreement(_list_spellings(term), term, other) for term, other in sides)
            score_by_spelling = self.mismatch_score + agreement * (MAX_SCORE - self.mismatch_score)
            return score_by_spelling if agreement >= self.min_uncovered_agreement else math.nan
        weight = max(first.untranslated_weight, second.untranslated_weight)
        sides = [(term, other) for term, other in ((first, second), (second, first)) if term.untranslated]
        is_conflict = len(sides) == 2
        if not (weight or is_conflict) or (score <= self.mismatch_score and not weight):
            return score
        agreement = min(self._compute_agreement(term.untranslated, term, other) for term, other in sides)
        if is_conflict:
            weight = max(weight, self.min_conflict_weight * (1 - agreement))
        return (1 - weight) * score + weight * (
            agreement * MAX_SCORE + (1 - agreement) * min(score, self.mismatch_score)
        )

    def _compute_agreement(self, texts: Sequence[str], term: TermTranslation, other: TermTranslation) -> float:
        """Return the mean similarity, from 0 to 1, of each of the `texts` of `term` to its best match in `other`."""
        words = {_normalise_spelling(word) for word in self._list_words(other)}
        alternatives = {part.text: part.translations[: self.translation_count] for part in term.parts}
        similarities = [
            max(
                self._match_text(_normalise_spelling(text), words),
                any(_normalise_spelling(phrase.lower()) in words for phrase, _ in alternatives.get(text, ())),
                any(_normalise_spelling(token) in words for token in term.tokens if _is_compound_part(text, token)),
            )
            for text in texts
        ]
        return sum(similarities) / len(similarities) if similarities else 0.0

    def _match_text(self, text: str, words: set[str]) -> float:
        if text in words:
            return 1.0
        match = process.extractOne(text, words, scorer=fuzz.ratio, score_cutoff=100 * self.min_word_ratio)
        similarity = (match[1] / 100 - self.min_word_ratio) / (1 - self.min_word_ratio) if match else 0.0
        return similarity if text.isalpha() else self.max_code_agreement * similarity

    def _list_words(self, term: TermTranslation) -> Iterator[str]:
        """Yield the spellings by which `term` can be matched. The words of a code such as `-5` do not stand for `5`."""
        yield from term.untranslated
        yield from (part.text for part in term.parts)
        words = [word for phrase, _ in term.translations[: self.translation_count] for word in phrase.lower().split()]
        for word in (*term.tokens, *words):
            if not any(word in text for text in term.untranslated):
                yield word.partition(SENSE_MARK)[0]


def _list_spellings(term: TermTranslation) -> Sequence[str]:
    """Return what stands for `term` when the other term of its pair has no vector."""
    if term.untranslated_weight > 0.999:
        return term.untranslated
    return [max([*term.tokens, *term.untranslated], key=len, default="")] if len(term.tokens) < 2 else term.tokens


def _is_compound_part(text: str, token: str) -> bool:
    return len(text) > 2 and text.isalpha() and text in token


def _have_conflicting_designators(first: TermTranslation, second: TermTranslation) -> bool:
    """Whether each term has a code or unit that the other lacks; in one language, also another order or tag."""
    if first.term.isalpha() or second.term.isalpha():
        return False
    left, right = find_designators(first.term, first.language), find_designators(second.term, second.language)
    if left == right or first.term == second.term:
        return False
    if _differ_mutually(left.codes, right.codes) or _differ_mutually(left.units, right.units):
        return True
    if first.language != second.language:
        return False
    numbers = [[code for code in side.codes if code[0].isdecimal()] for side in (left, right)]
    is_reordered = numbers[0] != numbers[1] and sorted(numbers[0]) == sorted(numbers[1])
    return is_reordered or len({left.grammatical_tag, right.grammatical_tag} - {""}) == 2


def _differ_mutually(first: Sequence[str], second: Sequence[str]) -> bool:
    return not (set(first) <= set(second) or set(second) <= set(first))


def _are_identical(first: TermTranslation, second: TermTranslation, are_synonyms: bool) -> bool:
    """Whether two terms of one language spell one term. `Maße` and `Masse` do not, but `MASSE` spells either.

    Spaces, hyphens and points are ignored in acronyms and codes, and in terms that `are_synonyms` by their score.
    """
    if first.term == second.term:
        return bool(first.term.strip())
    (first_key, first_signs), (second_key, second_signs) = (
        _get_identity_key(term.term, term.language) for term in (first, second)
    )
    if first_signs != second_signs or not first.tokens:
        return False
    if are_synonyms or all(term.isupper() or _DIGIT.search(term) for term in (first.term, second.term)):
        return _WORD_SEPARATOR.sub("", first_key) == _WORD_SEPARATOR.sub("", second_key)
    has_one_meaning = first.translations[:1] == second.translations[:1] or first.term.isupper() or second.term.isupper()
    return first_key == second_key and (has_one_meaning or get_profile(first.language).has_spaces_inside_words)


@lru_cache(2**16)
def _get_identity_key(term: str, language: str) -> tuple[str, str]:
    """Unlike a look-up key, it keeps the signs and separators of numbers and codes."""
    if term.isalpha():
        return get_lookup_key(term, language), ""
    head, qualifier, codes = find_literals(term)
    signs = "".join(sign for code in codes for sign in code if not sign.isalnum())
    return get_lookup_key(_NUMBER_SEPARATOR.sub(".", f"{head} {qualifier}"), language), signs


@lru_cache(2**16)
def _normalise_spelling(text: str) -> str:
    return _SYMBOL_NAMES.get(text) or normalise_code(anyascii(text).lower() or text)
