"""Finds the candidate translations of encoded terms, and their features."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import eye_array

from semeval.comparison import EncodedTerms
from semeval.encoding.table import EmbeddingTable
from semeval.explanation import TermTranslation
from semeval.languages.keys import (
    SENSE_MARK,
    capitalise_key,
    is_capitalised,
    normalise_term,
    normalise_term_keeping_case,
)
from semeval.retrieval.bags import compare_spellings, romanise_text
from semeval.retrieval.search import compute_dot_products
from semeval.retrieval.settings import TranslationRankingSettings
from semeval.retrieval.term_index import DictionaryIndex, PivotIndex, embed_keys
from semeval.retrieval.variants import find_variants
from semeval.translation.candidates import WeightedTranslations
from smt.common.arrays import Float32s, Int64s, concatenate_ranges

_LOG_OFFSET = 1e-3


class TranslationCandidates(NamedTuple):
    """Flat arrays over the candidates of some terms."""

    queries: Int64s
    """The index of the term that each candidate translates."""
    texts: list[str]
    features: dict[str, np.ndarray]


def find_dictionary_candidates(
    terms: EncodedTerms, index: DictionaryIndex, settings: TranslationRankingSettings
) -> TranslationCandidates:
    """Return the terms of `index` that share a pivot translation, a paraphrase or a sense with each of `terms`."""
    lookups = [
        _look_up_keys(
            _list_whole_translations(term), _list_related_keys(terms, row, index.table, settings), index, settings
        )
        for row, term in enumerate(terms.translations)
    ]
    queries = np.repeat(np.arange(len(lookups)), [len(rows) for rows, _ in lookups])
    rows, sums = (np.concatenate(arrays, axis=-1) for arrays in zip(*lookups, strict=True))
    total_weights, texts = index.dictionary.total_weights[rows], index.get_terms(rows)
    features = {"total weight": np.log(total_weights + _LOG_OFFSET), "rank": np.log(10 + index.ranks[rows])}
    features["is frequent"] = index.ranks[rows] < index.frequent_term_count
    for key_type, (weights, probabilities) in zip(("direct", "related"), sums, strict=True):
        features[f"{key_type} weight"] = np.log(weights + _LOG_OFFSET)
        features[f"{key_type} probability"] = np.log(probabilities + _LOG_OFFSET)
        features[f"{key_type} reverse probability"] = np.log(weights / total_weights + _LOG_OFFSET)
    return _add_shared_features(TranslationCandidates(queries, texts, features), terms, index.embed_rows(rows))


def find_pivot_candidates(
    terms: EncodedTerms, index: PivotIndex, settings: TranslationRankingSettings
) -> TranslationCandidates:
    """Return the pivot translations of `terms`, spelt for users. Keys that are spelt alike are merged."""
    queries, texts, keys, weights, related_weights = [], [], [], [], []
    for row, term in enumerate(terms.translations):
        related = dict(_list_related_keys(terms, row, index.table, settings))
        merged: dict[str, float] = defaultdict(float)
        for key, weight in _list_whole_translations(term):
            if SENSE_MARK not in key:
                merged[_spell_translation(key, term, index)] += weight
        for text, weight in merged.items():
            key = normalise_term_keeping_case(text)
            queries.append(row)
            texts.append(text)
            keys.append(key)
            weights.append(weight)
            related_weights.append(related.get(key) or related.get(key.lower(), 0))
    rows = np.array(list(map(index.table.find_row, keys)))
    features = {
        "direct weight": np.log(np.add(weights, _LOG_OFFSET)),
        "related weight": np.log(np.add(related_weights, _LOG_OFFSET)),
        "rank": np.log(10 + np.where(rows < 0, len(index.table.terms), rows)),
        "is lemma": np.array([index.speller.has_lemma(key.lower()) for key in keys]),
    }
    vectors = embed_keys(eye_array(len(keys), dtype=np.float32, format="csr"), keys, index.table)
    return _add_shared_features(TranslationCandidates(np.array(queries, np.int64), texts, features), terms, vectors)


def _list_whole_translations(term: TermTranslation) -> WeightedTranslations:
    """Return the translations of `term` as a whole, without those of its parts."""
    if not term.parts:
        return term.translations
    part_keys = {key for part in term.parts for key, _ in part.translations}
    return [(key, weight) for key, weight in term.translations if key not in part_keys]


def _spell_translation(key: str, term: TermTranslation, index: PivotIndex) -> str:
    """A term that is its own translation, such as a name, keeps its spelling if WordNet has none."""
    is_own_key = key.lower() == normalise_term(term.term)
    return term.term if is_own_key and not index.speller.has_lemma(key.lower()) else index.speller.spell_key(key)


def _list_related_keys(
    terms: EncodedTerms, row: int, table: EmbeddingTable, settings: TranslationRankingSettings
) -> list[tuple[str, float]]:
    """Return the most probable paraphrases and senses of a term; none if it is translated part by part."""
    if terms.translations[row].parts:
        return []
    vectors = terms.encodings.sparse_vectors
    entries = slice(*vectors.indptr[row : row + 2])
    columns, weights = vectors.indices[entries], vectors.data[entries]
    best = np.lexsort((columns, -weights))[: settings.related_key_count]
    return list(zip(table.terms.decode(columns[best]), (weights[best] ** 2).tolist(), strict=True))


def _look_up_keys(
    direct: WeightedTranslations,
    related: WeightedTranslations,
    index: DictionaryIndex,
    settings: TranslationRankingSettings,
) -> tuple[Int64s, Float32s]:
    """Return the best rows f for the weighted pivot keys e, and their evidence, shape (2, 2, rows).

    For `direct` and for `related`, that is the sum over e of p(e) w(f, e), and the sum of p(e) p(f | e).
    """
    postings, key_ids = index.postings, index.dictionary.translations.index
    matches = [
        (key_type, key_ids[variant], weight * factor)
        for key_type, keys in enumerate((direct, related))
        for key, weight in keys
        for variant, factor in _list_case_variants(key, index.table, settings)
        if variant in key_ids
    ]
    key_types, columns, key_weights = np.reshape(matches, (-1, 3)).T
    starts, stops = postings.indptr[columns.astype(int)], postings.indptr[columns.astype(int) + 1]
    positions, match_indices = concatenate_ranges(starts, stops - starts), np.arange(len(starts)).repeat(stops - starts)
    entry_weights = postings.data[positions]
    weights = entry_weights * key_weights[match_indices]
    probabilities = weights / np.bincount(match_indices, entry_weights)[match_indices]
    rows, cells = np.unique(postings.indices[positions], return_inverse=True)
    cells = cells + len(rows) * key_types[match_indices].astype(int)
    sums = np.stack(
        [np.bincount(cells, values, 2 * len(rows)).reshape(2, -1) for values in (weights, probabilities)], 1
    )
    priorities = (sums[0, 0] + settings.related_weight * sums[1, 0]) / np.log(10 + index.ranks[rows])
    best = np.argsort(-priorities, kind="stable")[: settings.candidate_count]
    is_frequent = index.ranks[rows[best]] < index.frequent_term_count
    best = best[~find_variants(index.get_terms(rows[best]), is_frequent, index.settings)]
    return rows[best], sums[:, :, best]


def _list_case_variants(
    key: str, table: EmbeddingTable, settings: TranslationRankingSettings
) -> Iterable[tuple[str, float]]:
    """Return `key` and its form in the other letter case, with their weights."""
    other = key.lower() if key != key.lower() else capitalise_key(key)
    is_homograph = key.islower() and other in table.terms
    return {other: settings.homograph_weight if is_homograph else settings.other_case_weight, key: 1.0}.items()


def _add_shared_features(
    candidates: TranslationCandidates, terms: EncodedTerms, vectors: Float32s
) -> TranslationCandidates:
    """Add the features that compare each candidate, with its row of `vectors`, to its term and the other candidates."""
    queries, texts, features = candidates
    sources = [terms.translations[query] for query in queries.tolist()]
    pairs = list(zip(texts, sources, strict=True))
    word_counts = np.array([len(text.split()) for text in texts])
    features |= {
        "cosine": compute_dot_products(terms.encodings.vectors, queries, vectors, np.arange(len(texts))),
        "spelling": compare_spellings([romanise_text(term.term) for term in sources], list(map(romanise_text, texts))),
        "extra words": np.clip(word_counts - [len(term.term.split()) for term in sources], -2, 2),
        "is needlessly capitalised": np.array([is_capitalised(text) and term.term.islower() for text, term in pairs]),
        "words": np.minimum(word_counts, 4),
        "is same text": np.array([text.lower() == term.term.lower() for text, term in pairs]),
        "confidence": terms.encodings.confidences[queries],
    }
    for name in ("rank", "direct weight", "related weight", "cosine", "is needlessly capitalised"):
        values, maxima = features[name].astype(np.float32), np.full(len(terms.translations), -np.inf)
        np.maximum.at(maxima, queries, values)
        features[f"{name} margin"] = values - maxima[queries]
    return candidates
