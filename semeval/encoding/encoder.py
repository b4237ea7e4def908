"""Encodes translated terms as dense and sparse vectors over the pivot's embedding table."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from embeddings.vectors import Vectors, l2_normalise
from semeval.encoding.pivot import PivotModel
from semeval.encoding.settings import EncoderSettings
from semeval.explanation import TermTranslation, TranslationMethod
from semeval.sparse import (
    CsrArrays,
    build_csr_from_coo,
    filter_entries,
    multiply_sparse_dense,
    normalise_rows,
    replace_data,
)
from semeval.steps import Step
from smt.common.arrays import Float32s, Int32s, Int64s, compute_offsets
from smt.common.vocabulary import Vocabulary


class TermEncodings(NamedTuple):
    """A row for each term of a batch."""

    vectors: Float32s
    """Unit vectors; zeros for a term that is not covered."""
    sparse_vectors: csr_array
    """Square roots of a distribution over the table's terms and senses."""
    confidences: Float32s
    term_weights: csr_array
    """The distribution over the table's rows before any expansion: the term's own words or translations."""
    composed_fractions: Float32s
    """How far the rows of `term_weights` are parts of the term, and not alternative translations of all of it."""

    @classmethod
    def concatenate(cls, batches: Iterable[TermEncodings]) -> TermEncodings:
        """Return the rows of all `batches`, of which there is at least one."""
        fields = zip(*batches, strict=True)
        return cls(*(vstack(field, format="csr") if issparse(field[0]) else np.concatenate(field) for field in fields))

    def select_rows(self, rows: Int32s | Int64s) -> TermEncodings:
        """Return the encodings at the indices `rows`, which may repeat."""
        return TermEncodings(*(field[rows] for field in self))


class PivotEncoder(Protocol):
    """Maps translated terms to vectors in the pivot's space."""

    def encode_terms(self, translations: Sequence[TermTranslation]) -> TermEncodings:
        """Return a row for each of `translations`."""


def build_encoder(
    pivot: PivotModel, transgram: Vectors | None, settings: EncoderSettings, steps: Collection[Step]
) -> PivotEncoder:
    """Return the encoder for one language, whose trans-gram vectors are `transgram`."""
    return StaticEncoder(
        pivot, transgram, settings if Step.NEIGHBOURS in steps else replace(settings, neighbour_weight=0)
    )


@dataclass(frozen=True)
class StaticEncoder:
    """A term's vector is the weighted sum of the table's rows for its translations and their paraphrases."""

    pivot: PivotModel
    transgram: Vectors | None
    settings: EncoderSettings

    def encode_terms(self, translations: Sequence[TermTranslation]) -> TermEncodings:
        phrases, phrase_weights = _index_phrases(translations)
        segments = self.pivot.table.build_composition_matrix(phrases)
        term_weights = phrase_weights @ segments
        expanded_weights = self._expand_weights(term_weights, phrase_weights, phrases, segments)
        vectors = self._compute_vectors(expanded_weights)
        if self.transgram:
            vectors = l2_normalise(vectors + self._compute_transgram_vectors(translations, self.transgram))
        has_parts = np.array([len(term.parts) > 1 for term in translations], np.float32)
        return TermEncodings(
            vectors,
            self._compute_sparse_vectors(expanded_weights),
            np.array([term.confidence for term in translations], np.float32),
            normalise_rows(term_weights),
            np.maximum(phrase_weights @ (np.diff(segments.indptr) > 1), has_parts),
        )

    def _expand_weights(
        self, weights: csr_array, phrase_weights: csr_array, phrases: list[str], segments: csr_array
    ) -> csr_array:
        """Return `weights`, which is `phrase_weights @ segments`, with paraphrases and neighbours, L1-normalised."""
        paraphrases, settings = self.pivot.paraphrases, self.settings
        if paraphrases:
            expansions = settings.paraphrase_weight * phrase_weights @ paraphrases.expand_phrases(phrases, segments)
            weights = weights + filter_entries(expansions, expansions.data > settings.min_expansion_weight)
        weights = normalise_rows(weights)
        if not settings.neighbour_weight:
            return weights
        is_outside_wordnet = (np.diff(segments.indptr) > 1) | (segments @ self.pivot.table.in_wordnet < 1)
        return normalise_rows(weights + self._expand_neighbours(weights, phrase_weights @ is_outside_wordnet))

    def _compute_vectors(self, term_weights: csr_array) -> Float32s:
        return l2_normalise(multiply_sparse_dense(term_weights, self.pivot.table.matrix))

    def _compute_sparse_vectors(self, term_weights: csr_array) -> csr_array:
        """The dot product of two rows is the Bhattacharyya coefficient of their terms and senses."""
        senses = self.settings.sense_weight * term_weights @ self.pivot.table.senses.to_matrix()
        distribution = normalise_rows(term_weights + senses)
        return replace_data(distribution, np.sqrt(distribution.data))

    def _expand_neighbours(self, term_weights: csr_array, non_wordnet_mass: Float32s) -> csr_array:
        """Return a softmax over the nearest WordNet term of each bucket, for rows that lie mostly outside WordNet."""
        settings, bucket_count = self.settings, self.settings.neighbour_bucket_count
        rows = np.flatnonzero(non_wordnet_mass > settings.min_non_wordnet_mass)
        if not len(rows) or not self._neighbour_candidates[0].size:
            return csr_array(term_weights.shape, dtype=np.float32)
        candidates, vectors = self._neighbour_candidates
        cosines = (self._compute_vectors(term_weights[rows]) @ vectors.T).reshape(len(rows), bucket_count, -1)
        nearest = cosines.argmax(axis=2)[..., None]
        odds = np.exp(settings.inverse_temperature * np.take_along_axis(cosines, nearest, axis=2)[..., 0])
        weights = settings.neighbour_weight * non_wordnet_mass[rows, None] * odds / odds.sum(axis=1, keepdims=True)
        columns = candidates[np.arange(bucket_count), nearest[..., 0]]
        return build_csr_from_coo(rows.repeat(bucket_count), columns.ravel(), weights.ravel(), term_weights.shape)

    @cached_property
    def _neighbour_candidates(self) -> tuple[Int64s, Float32s]:
        """The rows of the most frequent WordNet terms, shape (buckets, bucket size), and their vectors."""
        table, bucket_count = self.pivot.table, self.settings.neighbour_bucket_count
        rows = np.flatnonzero(table.in_wordnet)[: self.settings.neighbour_candidate_count]
        rows = rows[: len(rows) - len(rows) % bucket_count].reshape(-1, bucket_count).T
        return rows, table.matrix[rows.ravel()].astype(np.float32)

    def _compute_transgram_vectors(self, translations: Sequence[TermTranslation], transgram: Vectors) -> Float32s:
        """Return the sum of each term's trans-gram vectors, scaled for adding to the vector of its translations."""
        vectors = np.zeros((len(translations), transgram.dimension), np.float32)
        is_untranslated = np.array([term.route is TranslationMethod.TRANSGRAM for term in translations], bool)
        for vector, term, accepts_partial_sum in zip(vectors, translations, is_untranslated, strict=True):
            rows = transgram.vocabulary.encode(term.tokens).tolist()
            if accepts_partial_sum or -1 not in rows:
                vector += sum(transgram.matrix[row] for row in rows if row >= 0)
        weights = np.where(is_untranslated, 1, self.settings.transgram_weight).astype(np.float32)
        return l2_normalise(vectors) * weights[:, None]


def _index_phrases(translations: Sequence[TermTranslation]) -> tuple[list[str], csr_array]:
    """Return the distinct translations, and their weights for each term, shape (terms, phrases)."""
    texts = [phrase for term in translations for phrase, _ in term.translations]
    weights = np.array([weight for term in translations for _, weight in term.translations], np.float32)
    offsets = compute_offsets([len(term.translations) for term in translations]).astype(np.int32)
    phrases = Vocabulary(dict.fromkeys(texts))
    return phrases.words, CsrArrays(weights, phrases.encode(texts), offsets, len(phrases)).to_matrix()
