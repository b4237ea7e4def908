"""Ranks the translations of terms from one language into another, through the pivot."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semeval.comparison import EncodedTerms, TermPipeline
from semeval.explanation import TermTranslation, TranslationMethod
from semeval.languages.keys import replace_hyphens
from semeval.languages.literals import find_literals
from semeval.retrieval.ranker import compute_probabilities, load_rankers
from semeval.retrieval.settings import TranslationRankingSettings
from semeval.retrieval.term_index import PivotIndex, TermIndex
from semeval.retrieval.translation_features import (
    TranslationCandidates,
    find_dictionary_candidates,
    find_pivot_candidates,
)
from smt.common.arrays import split_batches
from smt.common.progress import track

TERM_BATCH_SIZE = 2000
"""It bounds the memory, and changes no result."""
_UNTRANSLATED_METHODS = (TranslationMethod.DIRECT, TranslationMethod.SPELLING)


class Translation(NamedTuple):
    """A translation of a term, spelt for users."""

    text: str
    probability: float
    """That a translator, given the term without context, would choose `text`."""


@dataclass(frozen=True)
class TranslationRanker:
    """Translates the terms of `source` into the language of `target`."""

    source: TermPipeline
    target: TermIndex
    settings: TranslationRankingSettings

    @property
    def ranker_name(self) -> str:
        """The key in `load_rankers()` of the ranker for `target`."""
        return "translation into pivot" if isinstance(self.target, PivotIndex) else "translation"

    def translate_terms(self, terms: Sequence[str]) -> list[list[Translation]]:
        """Return the translations of each of `terms`, best first. They do not depend on the other terms."""
        batches = track(split_batches(terms, TERM_BATCH_SIZE), "Ranking translations")
        return [translations for batch in batches for translations in self._translate_batch(batch)]

    def find_candidates(self, terms: EncodedTerms) -> TranslationCandidates:
        """Return the candidates for `terms` as wholes."""
        if isinstance(self.target, PivotIndex):
            return find_pivot_candidates(terms, self.target, self.settings)
        return find_dictionary_candidates(terms, self.target, self.settings)

    def rank_candidates(self, terms: EncodedTerms) -> list[list[Translation]]:
        """Return the translations of `terms` as wholes, best first."""
        queries, texts, features = self.find_candidates(terms)
        probabilities = compute_probabilities(load_rankers()[self.ranker_name].predict_logits(features), queries)
        results: list[list[Translation]] = [[] for _ in terms.translations]
        for query, text, probability in zip(queries.tolist(), texts, probabilities.tolist(), strict=True):
            results[query].append(Translation(text, probability))
        return list(map(self._merge_translations, results))

    def _translate_batch(self, terms: Sequence[str]) -> list[list[Translation]]:
        """A qualifier is not translated. A term of several parts is also translated part by part."""
        encoded = self.source.encode_terms([find_literals(term).head for term in terms])
        results = list(map(self._add_name, encoded.translations, self.rank_candidates(encoded), strict=True))
        pieces = [
            _split_term(term) if term.parts or _compute_remainder(result) > self.settings.min_split_remainder else []
            for term, result in zip(encoded.translations, results, strict=True)
        ]
        if not (distinct := list(dict.fromkeys(piece for row in pieces for piece in row))):
            return results
        piece_results = dict(zip(distinct, self._translate_batch(distinct), strict=True))
        return [
            self._add_word_by_word(result, [piece_results[piece] for piece in row])
            for result, row in zip(results, pieces, strict=True)
        ]

    def _add_name(self, term: TermTranslation, translations: list[Translation]) -> list[Translation]:
        """Add `term` itself if it is a code, or a name that the pivot knows and that the target's script can keep."""
        text = term.term
        is_code = find_literals(f"a {text}").codes == (text.lower(),)
        is_name = term.route in _UNTRANSLATED_METHODS and text[:1].isupper() and self.target.is_name_unchanged(text)
        if not (is_code or is_name):
            return translations
        unchanged = Translation(text, self.settings.name_probability * _compute_remainder(translations))
        return self._merge_translations([unchanged] if is_code and not text.isalpha() else [*translations, unchanged])

    def _add_word_by_word(self, translations: list[Translation], pieces: list[list[Translation]]) -> list[Translation]:
        """Add the best translations of the `pieces`, in their order, if each piece has one."""
        if not (pieces and all(pieces)):
            return translations
        texts, probabilities = zip(*(piece[0] for piece in pieces), strict=True)
        prior = self.settings.word_by_word_probability * _compute_remainder(translations)
        return self._merge_translations([*translations, Translation(" ".join(texts), prior * math.prod(probabilities))])

    def _merge_translations(self, translations: list[Translation]) -> list[Translation]:
        """Return the distinct `translations` that reach `min_probability`, best first."""
        probabilities: dict[str, float] = defaultdict(float)
        for text, probability in translations:
            probabilities[text] += probability
        ranked = sorted(probabilities.items(), key=lambda entry: -entry[1])
        return [Translation(*entry) for entry in ranked if entry[1] >= self.settings.min_probability]


def _compute_remainder(translations: list[Translation]) -> float:
    """Return the probability that none of `translations` is right."""
    return 1 - sum(translation.probability for translation in translations)


def _split_term(term: TermTranslation) -> list[str]:
    """Return the parts of `term`, or else its tokens, in the term's letter case. Each is shorter than the term."""
    words = {word.lower(): word for word in replace_hyphens(term.term).split()}
    pieces = [words.get(text, text) for text in [part.text for part in term.parts] or term.tokens]
    return pieces if len(pieces) > 1 and max(map(len, pieces)) < len(term.term) else []
