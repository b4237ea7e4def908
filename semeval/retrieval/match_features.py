"""The features of a pair of terms from two lists. None depends on which of the two lists is the left one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from semeval.comparison import EncodedTerms, PairPipeline
from semeval.explanation import TermTranslation, TranslationMethod
from semeval.languages.keys import SENSE_MARK
from semeval.languages.literals import find_literals, normalise_code
from semeval.retrieval import bags
from semeval.retrieval.search import Candidates, HybridVectors, compute_sparse_dot_products
from semeval.retrieval.segments import SegmentedTerm, SegmentTable, segment_terms
from semeval.retrieval.settings import MatchSettings
from semeval.sparse import filter_entries
from smt.common.arrays import Float32s, Float64s, Int64s
from smt.common.progress import track

PAIR_BATCH_SIZE = 10_000
"""It bounds the memory, and changes no result."""
_PLURAL_ENDING = re.compile(r"[^\Wisu]s\b")
_LATIN_LETTER = re.compile("[A-Za-z]")


class FeatureBatch(NamedTuple):
    """The candidates of consecutive left terms, flattened."""

    features: dict[str, np.ndarray]
    scores: Float64s
    """The similarity of each pair, from 0 to 4; NaN if it is not covered."""


class ListPair:
    """Two lists of terms, prepared for comparison. Arrays over both hold the left terms and then the right ones."""

    def __init__(
        self, left: EncodedTerms, right: EncodedTerms, pipeline: PairPipeline, settings: MatchSettings
    ) -> None:
        self.left, self.right, self._pipeline, self._settings = left, right, pipeline, settings
        terms, table = left.translations + right.translations, pipeline.pivot.table
        segmented = [
            *segment_terms(left.translations, pipeline.first.translator, table),
            *segment_terms(right.translations, pipeline.second.translator, table),
        ]
        spellings = [bags.romanise_text(term.term) for term in terms]
        glosses = list(map(_make_gloss, terms))
        self._segments = SegmentTable.build(segmented, table, settings.stem_length, settings.alignment)
        self._texts = {
            "text": np.array([term.term for term in terms], object),
            "spelling": np.array(spellings, object),
            "sorted spelling": np.array([" ".join(sorted(spelling.split())) for spelling in spellings], object),
            "skeleton": np.array(list(map(bags.remove_vowels, spellings)), object),
            "gloss": np.array(glosses, object),
        }
        self._bags = _build_bags(terms, segmented, spellings, settings)
        self._codes = bags.count_tokens([(code, 1) for code in _list_codes(term.term)] for term in terms)[0]
        self._term_features = _describe_terms(terms, segmented, glosses, self._codes)

    def build_search_vectors(self) -> tuple[HybridVectors, HybridVectors]:
        """Return the vectors of the left and the right terms whose dot product is the retrieval similarity."""
        settings, left_count = self._settings, len(self.left.translations)
        weights = {
            "stems": settings.stem_weight,
            "trigrams": settings.ngram_weight / 2,
            "skeleton trigrams": settings.ngram_weight / 2,
            "gloss trigrams": settings.gloss_ngram_weight,
        }
        sparse = hstack([self._bags[name] * weight**0.5 for name, weight in weights.items()], format="csr")
        sparse = filter_entries(sparse, np.bincount(sparse.indices)[sparse.indices] <= settings.max_posting_count)
        dense = [self.left.encodings.vectors, self.right.encodings.vectors]
        if encoder := self._pipeline.encoder_scorer:
            dense = [
                np.hstack([vectors, encoder.embed_terms(side.translations) * settings.encoder_weight**0.5])
                for vectors, side in zip(dense, (self.left, self.right), strict=True)
            ]
        return HybridVectors(dense[0], sparse[:left_count]), HybridVectors(dense[1], sparse[left_count:])

    def iter_feature_batches(self, candidates: Candidates) -> Iterator[FeatureBatch]:
        """Yield the features of all `candidates`, in row-major order."""
        left_count, candidate_count = candidates.right_rows.shape
        batch_size = max(1, PAIR_BATCH_SIZE // candidate_count)
        for start in track(range(0, left_count, batch_size), "Reranking candidates"):
            batch = np.arange(start, min(start + batch_size, left_count))
            left_rows, right_rows = batch.repeat(candidate_count), candidates.right_rows[batch].ravel()
            features, scores = self._extract_features(left_rows, right_rows)
            similarities = candidates.similarities[batch].ravel()
            hubness = candidates.left_hubness[left_rows] + candidates.right_hubness[right_rows]
            features |= {"similarity": similarities, "csls": 2 * similarities - hubness}
            yield FeatureBatch(features, scores)

    def _extract_features(self, left_rows: Int64s, right_rows: Int64s) -> FeatureBatch:
        first, second = left_rows, right_rows + len(self.left.translations)
        left, right = self.left.select_rows(left_rows), self.right.select_rows(right_rows)
        scores = self._pipeline.score_pairs(left, right).scores
        features = {
            "score": np.nan_to_num(scores),
            "has score": ~np.isnan(scores),
            "cosine": np.vecdot(left.encodings.vectors, right.encodings.vectors),
            **{name: compute_sparse_dot_products(bag, first, bag, second) for name, bag in self._bags.items()},
            **{name: bags.compare_spellings(texts[first], texts[second]) for name, texts in self._texts.items()},
        }
        if encoder := self._pipeline.encoder_scorer:
            features["encoder cosine"] = encoder.compute_cosines(left.translations, right.translations)
        features["is identical"] = features["text"] == 1
        shared_code_counts = compute_sparse_dot_products(self._codes, first, self._codes, second)
        features["shared codes"] = np.minimum(shared_code_counts, 2)
        for_first, for_second = self._segments.align_terms(first, second)
        for side, rows in ((for_first, first), (for_second, second)):
            side |= {name: values[rows] for name, values in self._term_features.items()}
            side["unshared codes"] = np.minimum(side.pop("codes") - shared_code_counts, 2)
        for name in for_first:
            features[f"min {name}"] = np.minimum(for_first[name], for_second[name])
            features[f"max {name}"] = np.maximum(for_first[name], for_second[name])
        return FeatureBatch(features, scores)


def _build_bags(
    terms: Sequence[TermTranslation], segmented: Sequence[SegmentedTerm], spellings: list[str], settings: MatchSettings
) -> dict[str, csr_array]:
    """Return TF-IDF vectors, a row for each term."""
    word_counts, words = bags.count_tokens(map(_list_pivot_words, terms, segmented, strict=True))
    key_counts, _ = bags.count_tokens([(key.lower(), weight) for key, weight in term.translations] for term in terms)
    frequent_words = filter_entries(word_counts, word_counts.data > settings.min_gloss_word_weight)
    counts = {
        "words": word_counts,
        "stems": bags.count_stems(word_counts, words, settings.stem_length),
        "trigrams": bags.count_trigrams(spellings),
        "skeleton trigrams": bags.count_trigrams(list(map(bags.remove_vowels, spellings))),
        "gloss trigrams": frequent_words @ bags.count_trigrams(list(map(bags.romanise_text, words))),
    }
    weighted = {name: bags.weigh_counts(matrix) for name, matrix in counts.items()}
    return weighted | {"translations": bags.weigh_counts(key_counts, use_idf=False)}


def _list_pivot_words(term: TermTranslation, segmented: SegmentedTerm) -> list[tuple[str, float]]:
    """Return the words that a translation of `term` may hold, each with about its probability."""
    words = [
        entry for part in segmented.source_parts for entry in bags.list_words(part.translations or [(part.text, 1)])
    ]
    if term.parts or len(term.tokens) < 2:
        return words
    return [(word, weight / 2) for word, weight in words + bags.list_words(term.translations)]


def _make_gloss(term: TermTranslation) -> str:
    """Return the words of the best translation of `term` or of each of its parts, romanised and sorted."""
    pieces = [(part.text, part.translations) for part in term.parts] or [(term.term, term.translations)]
    best = [translations[0][0].partition(SENSE_MARK)[0] if translations else text for text, translations in pieces]
    return " ".join(sorted(bags.romanise_text(" ".join(best)).split()))


def _list_codes(term: str) -> list[str]:
    return sorted(set(map(normalise_code, find_literals(term).codes)))


def _describe_terms(
    terms: Sequence[TermTranslation], segmented: Sequence[SegmentedTerm], glosses: Sequence[str], codes: csr_array
) -> dict[str, Float32s]:
    """Return the features of each term alone."""
    features = {
        "confidence": [term.confidence for term in terms],
        "untranslated": [term.untranslated_weight for term in terms],
        "is whole": [not term.parts and bool(term.translations) for term in terms],
        "is guessed": [term.oov_before for term in terms],
        "is lemmatised": [term.route is TranslationMethod.LEMMA for term in terms],
        "is plural": [bool(_PLURAL_ENDING.search(gloss)) for gloss in glosses],
        "is latin": [bool(_LATIN_LETTER.search(term.term)) for term in terms],
        "segments": np.log([len(term.source_parts) for term in segmented]),
        "length": np.log1p([len(bags.romanise_text(term.term)) for term in terms]),
        "codes": np.diff(codes.indptr),
    }
    return {name: np.array(values, np.float32) for name, values in features.items()}
