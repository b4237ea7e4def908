"""Turns a system's languages into files for other tools: word vectors, and dictionaries with probabilities."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from embeddings.vectors import Vectors
from semeval.comparison import TermPipeline
from semeval.languages.keys import SENSE_MARK
from semeval.retrieval.bags import count_tokens
from semeval.retrieval.settings import ExportSettings
from semeval.retrieval.term_index import DictionaryIndex, PivotIndex, TermIndex
from semeval.sparse import filter_entries, get_row_indices, keep_top_k, normalise_rows
from smt.common.vocabulary import Vocabulary


def build_vectors(term_lists: Sequence[tuple[TermPipeline, Sequence[str]]]) -> Vectors:
    """Return the vectors of the covered terms of each (pipeline, terms), under keys such as `de:Hund`."""
    keys, matrices = [], []
    for pipeline, terms in term_lists:
        vectors = pipeline.encode_terms(terms).encodings.vectors
        is_covered = vectors.any(axis=1)
        keys += [f"{pipeline.translator.language}:{term}" for term in compress(terms, is_covered)]
        matrices.append(vectors[is_covered])
    return Vectors.from_words(keys, np.concatenate(matrices))


def iter_dictionary_entries(
    source: TermIndex,
    target: TermIndex,
    pivot: PivotIndex,
    settings: ExportSettings,
) -> Iterator[tuple[str, str, float]]:
    """Yield (term, translation, p(translation | term)), each term's best translation first.

    Two languages other than the pivot are triangulated: p(g | f) is the sum over pivot terms e of p(e | f) p(g | e).
    """
    if isinstance(source, DictionaryIndex):
        terms, pivot_terms, weights = _spell_entries(source, pivot)
        translations: Sequence[str] = pivot_terms.words
    if isinstance(target, DictionaryIndex):
        translations, target_pivot_terms, target_weights = _spell_entries(target, pivot)
        reverse = normalise_rows(target_weights.T.tocsr())
        if isinstance(source, DictionaryIndex):
            rows = pivot_terms.map_ids_to(target_pivot_terms)
            weights = weights[:, rows >= 0] @ _prune_rows(reverse, settings)[rows[rows >= 0]]
        else:
            terms, weights = target_pivot_terms.words, reverse
    best = _prune_rows(normalise_rows(weights), settings)
    for row, column, probability in zip(
        get_row_indices(best).tolist(), best.indices.tolist(), best.data.tolist(), strict=True
    ):
        yield terms[row], translations[column], round(probability, 4)


def _spell_entries(index: DictionaryIndex, pivot: PivotIndex) -> tuple[list[str], Vocabulary, csr_array]:
    """Return the terms by frequency, the pivot's terms as users spell them, and the weights. Senses are left out."""
    keys = index.dictionary.translations.words
    merging, pivot_terms = count_tokens(
        [] if SENSE_MARK in key else [(pivot.speller.spell_key(key), 1)] for key in keys
    )
    terms = index.get_terms(index.ranked_rows)
    return terms, Vocabulary(pivot_terms), index.entries[index.ranked_rows] @ merging


def _prune_rows(probabilities: csr_array, settings: ExportSettings) -> csr_array:
    best = keep_top_k(probabilities, settings.translation_count)
    return filter_entries(best, best.data >= settings.min_probability)
