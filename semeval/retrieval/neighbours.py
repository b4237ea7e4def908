"""Finds the usual terms of a language that are most similar to a term."""

import math
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from semeval.comparison import EncodedTerms, PairPipeline
from semeval.languages.profiles import get_lookup_key
from semeval.retrieval.search import select_top_columns
from semeval.retrieval.settings import NeighbourSettings
from semeval.retrieval.term_index import TermIndex
from semeval.retrieval.translation import TranslationRanker
from semeval.retrieval.variants import find_variants
from smt.common.arrays import Float32s
from smt.common.jit import jit_entry

_MAX_LEVEL = 127


class NeighbourIndex:
    """The approximate vectors of a language's usual terms in int8, which is scanned four times as fast as float32."""

    def __init__(self, index: TermIndex, settings: NeighbourSettings) -> None:
        self._index, self._terms, self.settings = index, index.usual_terms, settings
        self._levels, self._steps = _quantise_rows(index.embed_usual_terms())
        self._penalties = settings.rarity_penalty * np.log(np.arange(len(self._terms), dtype=np.float32) + 1000)

    def find_candidates(self, vector: Float32s, count: int) -> list[str]:
        """Return the `count` terms with the highest cosine to the unit `vector`, less a penalty for rarity."""
        if not self._terms:
            return []
        (levels,), (step,) = _quantise_rows(vector[None])
        products = np.empty(len(self._terms), np.float32)
        _multiply_levels(self._levels, levels, products)
        (rows,) = select_top_columns((products * self._steps * step - self._penalties)[None], 2 * count)
        terms = [self._terms[row] for row in rows.tolist()]
        is_variant = find_variants(terms, rows < self._index.frequent_term_count, self._index.settings)
        return list(compress(terms, ~is_variant))[:count]


def find_neighbours(
    query: EncodedTerms, index: NeighbourIndex, ranker: TranslationRanker | None, pipeline: PairPipeline, count: int
) -> list[tuple[str, float]]:
    """Return the `count` best of the translations of the one term of `query` and of its nearest terms in `index`.

    A rare word with one sense often outscores the usual translation, which has several. So a dominant translation
    comes first, and its score is the upper limit of the others.
    """
    (term,), (vector,), settings = query.translations, query.encodings.vectors, index.settings
    language, ranked = pipeline.second.translator.language, ranker.rank_candidates(query)[0] if ranker else []
    translations = [text for text, probability in ranked if probability >= settings.min_translation_probability]
    distinct: dict[str, str] = {}
    for candidate in (*translations, *index.find_candidates(vector, count + settings.extra_candidate_count)):
        distinct.setdefault(get_lookup_key(candidate, language), candidate)
    if term.language == language:
        distinct.pop(get_lookup_key(term.term, language), None)
        query = pipeline.first.encode_terms([term.term])  # The pair may have an embedding space of its own.
    candidates = list(distinct.values())
    repeated_query = query.select_rows(np.zeros(len(candidates), np.int64))
    scores = pipeline.score_pairs(repeated_query, pipeline.second.encode_terms(candidates)).scores.tolist()
    covered = [(candidate, score) for candidate, score in zip(candidates, scores, strict=True) if not math.isnan(score)]
    is_dominant = ranked and ranked[0].probability >= settings.dominant_translation_probability
    if not (is_dominant and covered and covered[0][0] == ranked[0].text):
        return sorted(covered, key=lambda entry: -entry[1])[:count]
    (translation, max_score), others = covered[0], sorted(covered[1:], key=lambda entry: -entry[1])
    return [(translation, max_score), *((candidate, min(score, max_score)) for candidate, score in others)][:count]


def _quantise_rows(matrix: Float32s) -> tuple[NDArray[np.int8], Float32s]:
    """Return the levels, and the step of each row."""
    steps = np.abs(matrix).max(axis=1, initial=1e-9) / _MAX_LEVEL
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps


@jit_entry
def _multiply_levels(matrix: NDArray[np.int8], vector: NDArray[np.int8], products: Float32s) -> None:
    for row in range(len(matrix)):
        total = np.int32(0)
        for column in range(len(vector)):
            total = np.int32(total + np.int16(matrix[row, column]) * np.int16(vector[column]))
        products[row] = total
