"""The features of a pair of encoded terms. Each is symmetric in the two terms."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from semeval.encoding.encoder import TermEncodings
from semeval.encoding.pivot import PivotModel
from semeval.encoding.relations import ATTRIBUTE_SCALE, Attribute, LexicalRelations
from semeval.encoding.settings import FeatureSettings
from semeval.encoding.table import EmbeddingTable
from semeval.languages.keys import SENSE_MARK
from semeval.sparse import filter_entries, multiply_sparse_dense, normalise_rows, pad_top_k, replace_data
from smt.common.arrays import Float32s, Float64s, Int32s


class Feature(StrEnum):
    """The values are the names that explanations show. docs/scorer.md defines each feature."""

    VECTORS = "vector similarity"
    DEFINITIONS = "definition similarity"
    POLARITY = "polarity"
    OVERLAP = "shared paraphrases"
    CLOSEST_SENSES = "closest senses"
    MUTUAL_ALIGNMENT = "mutual alignment"
    PARTIAL_ALIGNMENT = "partial alignment"
    MISSING_PART = "missing part"
    ANTONYMY = "antonymy"
    COMMON_HYPERNYMS = "common hypernyms"
    HYPONYMY = "hyponymy"
    SPELLING = "similar English spelling"
    NOUNS = "nouns"
    VERBS = "verbs"
    NAMES = "names"
    CONCRETENESS = "concreteness"
    MIN_RARITY = "rarity of the commoner term"
    MAX_RARITY = "rarity of the rarer term"
    IN_WORDNET = "WordNet coverage"
    CONFIDENCE = "uncertainty"


class PairFeatures(NamedTuple):
    """A value for each pair of a batch."""

    cosines: Float64s
    """Of the whole vectors."""
    values: dict[Feature, Float32s]
    """`OVERLAP` and `CONFIDENCE` are always present. The others need a table with the bundle's vectors or senses."""


class _WeightedRows(NamedTuple):
    """Up to k rows of the table for each term, shape (terms, k). Unused entries have the weight 0."""

    rows: Int32s
    weights: Float32s


def extract_features(first: TermEncodings, second: TermEncodings, pivot: PivotModel) -> PairFeatures:
    """Return the features of row i of `first` with row i of `second`."""
    table, settings = pivot.table, pivot.feature_settings
    values = {
        Feature.OVERLAP: np.sqrt(_compute_dot_products(first.sparse_vectors, second.sparse_vectors)),
        Feature.CONFIDENCE: first.confidences * second.confidences,
    }
    if settings:
        values |= _compare_vectors(first.vectors, second.vectors, table.gloss_dimension, settings)
        values |= _align_terms(first, second, table, settings)
    if settings and table.relations:
        values |= _compare_senses(first, second, table, table.relations, settings)
        values |= _compare_attributes(first.term_weights, second.term_weights, table.relations)
    return PairFeatures(np.einsum("ij,ij->i", first.vectors, second.vectors, dtype=np.float64), values)


def _compare_vectors(
    first: Float32s, second: Float32s, gloss_dimension: int, settings: FeatureSettings
) -> dict[Feature, Float32s]:
    """Return the cosines of the term block and of the gloss block, and the polarity axes' part of the former."""
    boundary = first.shape[1] - gloss_dimension
    term_block, gloss_block = slice(boundary), slice(boundary, None)

    def compute_cosines(columns: slice, block: slice) -> Float32s:
        norms = np.vecdot(first[:, block], first[:, block]) * np.vecdot(second[:, block], second[:, block])
        return np.vecdot(first[:, columns], second[:, columns]) / np.sqrt(norms + 1e-12)

    values = {
        Feature.VECTORS: compute_cosines(term_block, term_block),
        Feature.POLARITY: compute_cosines(slice(settings.polarity_dimension), term_block),
    }
    return values | ({Feature.DEFINITIONS: compute_cosines(gloss_block, gloss_block)} if gloss_dimension else {})


def _align_terms(
    first: TermEncodings, second: TermEncodings, table: EmbeddingTable, settings: FeatureSettings
) -> dict[Feature, Float32s]:
    """Align each main word or translation of a term with the closest one of the other term, in both directions.

    If a term has only a trans-gram vector, the cosine stands for both alignments.
    """
    left, right = (
        _WeightedRows(*pad_top_k(side.term_weights, settings.aligned_term_count)) for side in (first, second)
    )
    cosines, weights = _compute_cosine_grid(left, right, table)
    cosines[weights == 0] = 0
    has_rows = weights[:, 0, 0] > 0
    directions = np.vecdot(cosines.max(axis=2), left.weights), np.vecdot(cosines.max(axis=1), right.weights)
    alignments = np.where(has_rows, directions, np.vecdot(first.vectors, second.vectors))
    composed = np.array([first.composed_fractions, second.composed_fractions])
    keys = (
        [key.partition(SENSE_MARK)[0].lower() for key in table.terms.decode(side.rows[:, 0])] for side in (left, right)
    )
    return {
        Feature.MUTUAL_ALIGNMENT: alignments.min(axis=0),
        Feature.PARTIAL_ALIGNMENT: alignments.max(axis=0),
        Feature.MISSING_PART: (composed * (alignments.max(axis=0) - alignments)).max(axis=0),
        Feature.SPELLING: has_rows * cpdist(*keys, scorer=Indel.normalized_similarity, dtype=np.float32),
    }


def _compare_senses(
    first: TermEncodings,
    second: TermEncodings,
    table: EmbeddingTable,
    relations: LexicalRelations,
    settings: FeatureSettings,
) -> dict[Feature, Float32s]:
    senses = [side.term_weights @ table.senses.to_matrix() for side in (first, second)]
    senses = [filter_entries(side, side.data > settings.min_sense_probability) for side in senses]
    left, right = (_WeightedRows(*pad_top_k(side, settings.compared_sense_count)) for side in senses)
    cosines, weights = _compute_cosine_grid(left, right, table)
    sums = (weights * np.exp(settings.sense_inverse_temperature * cosines)).sum(axis=(1, 2))
    soft_maxima = np.log(sums + (sums == 0)) / settings.sense_inverse_temperature

    ancestors = [_compute_square_roots(normalise_rows(side @ relations.hypernyms.to_matrix())) for side in senses]
    roots = list(map(_compute_square_roots, senses))
    hyponymy = _compute_dot_products(ancestors[0], roots[1]) + _compute_dot_products(ancestors[1], roots[0])
    antonyms = first.sparse_vectors @ relations.antonyms.to_matrix()
    return {
        Feature.CLOSEST_SENSES: np.where(sums > 0, soft_maxima, np.vecdot(first.vectors, second.vectors)),
        Feature.ANTONYMY: np.sqrt(_compute_dot_products(antonyms, second.sparse_vectors)),
        Feature.COMMON_HYPERNYMS: _compute_dot_products(*ancestors),
        Feature.HYPONYMY: np.sqrt(hyponymy),
    }


def _compare_attributes(first: csr_array, second: csr_array, relations: LexicalRelations) -> dict[Feature, Float32s]:
    """A term without rows, which has only a trans-gram vector, counts as a rare noun."""
    attributes = np.array([multiply_sparse_dense(side, relations.attributes).T for side in (first, second)])
    attributes /= ATTRIBUTE_SCALE
    has_no_rows = np.array([np.diff(side.indptr) == 0 for side in (first, second)])
    attributes[:, [Attribute.NOUN, Attribute.RARITY]] += has_no_rows[:, None]
    minima, maxima, means = attributes.min(axis=0), attributes.max(axis=0), attributes.mean(axis=0)
    return {
        Feature.NOUNS: means[Attribute.NOUN],
        Feature.VERBS: minima[Attribute.VERB],
        Feature.NAMES: minima[Attribute.NAME],
        Feature.CONCRETENESS: means[Attribute.CONCRETE],
        Feature.MIN_RARITY: minima[Attribute.RARITY],
        Feature.MAX_RARITY: maxima[Attribute.RARITY],
        Feature.IN_WORDNET: minima[Attribute.IN_WORDNET],
    }


def _compute_cosine_grid(
    first: _WeightedRows, second: _WeightedRows, table: EmbeddingTable
) -> tuple[Float32s, Float32s]:
    """Return the cosines of all combinations of rows, and the products of their weights, shape (pairs, k, k)."""
    return table.compute_cosines(first.rows, second.rows), first.weights[:, :, None] * second.weights[:, None, :]


def _compute_dot_products(first: csr_array, second: csr_array) -> Float32s:
    """Return the dot product of each row of `first` with the same row of `second`."""
    return first.multiply(second).sum(axis=1)


def _compute_square_roots(matrix: csr_array) -> csr_array:
    return replace_data(matrix, np.sqrt(matrix.data))
