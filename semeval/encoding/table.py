"""The embedding table of the pivot language: a vector for each word, and for WordNet's terms and senses."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from embeddings.vectors import Vectors, l2_normalise
from semeval.encoding.relations import LexicalRelations
from semeval.languages.keys import normalise_term
from semeval.sparse import CsrArrays, build_csr_from_rows, migrate_csr_fields
from smt.common.arrays import Bools, Float32s, Int32s
from smt.common.store import Model, rename_keys
from smt.common.vocabulary import Vocabulary

QUANTISED_NORM = 360
_MAX_TERM_WORDS = 4
_COSINE_BATCH_SIZE = 32
"""Pairs whose vectors fit in the processor's cache."""
_PUNCTUATION = ".,;:!?\"'()[]«»“”"


@dataclass(frozen=True, eq=False)
class EmbeddingTable(Model):
    """One row of `matrix` for each of `terms`."""

    KIND = "space"
    VERSION = 2

    terms: Vocabulary
    """Words, the most frequent first; then any other terms; then any senses."""
    matrix: NDArray[np.int8 | np.float16]
    """Integer rows are unit vectors times `QUANTISED_NORM`."""
    senses: CsrArrays
    """p(sense | term), shape (terms, terms). A sense's only sense is itself."""
    use_frequency_weights: bool
    """Whether the words of a phrase are weighted by self-information. If not, their vectors are summed."""
    gloss_dimension: int = 0
    """So many of the last columns embed the glosses of a row's senses."""
    relations: LexicalRelations | None = None
    unlisted_phrase_weight: float = 1.0
    """Of the row of a phrase, if it has no senses: `red car` finds `redcar`. The phrase's words have the rest."""

    @classmethod
    def from_vectors(cls, vectors: Vectors, use_frequency_weights: bool) -> Self:
        """Return a table without senses. Of words that share a key, the first is kept."""
        rows: dict[str, int] = {}
        for row, word in enumerate(vectors.vocabulary):
            rows.setdefault(normalise_term(word), row)
        rows.pop("", None)
        matrix = vectors.matrix[list(rows.values())].astype(np.float16)
        return cls.without_senses(Vocabulary(rows), matrix, use_frequency_weights)

    @classmethod
    def without_senses(
        cls, terms: Vocabulary, matrix: NDArray[np.int8 | np.float16], use_frequency_weights: bool
    ) -> Self:
        """Return a table of `terms` and their rows in `matrix`, in which no term has a sense."""
        return cls(terms, matrix, CsrArrays.from_matrix(csr_array((len(terms), len(terms)))), use_frequency_weights)

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return rename_keys(fields, weighted="use_frequency_weights") | {"senses": migrate_csr_fields(fields["senses"])}

    @cached_property
    def in_wordnet(self) -> Bools:
        """Whether each row has a sense."""
        return np.diff(self.senses.indptr) > 0

    def find_row(self, key: str) -> int:
        """Return the row of a whole term, or -1. `key` is in lower case, but for a meaningful first capital."""
        index = self.terms.index
        row = index.get(key, -1)
        if row < 0:
            row = index.get(key := key.lower(), -1)
        return row if row >= 0 or " " not in key else index.get(key.replace(" ", ""), -1)

    def get_word_vectors(self, words: Sequence[str]) -> Vectors:
        """Return the vectors of those `words` that the table has."""
        known_words = [word for word in words if word in self.terms]
        return Vectors.from_words(known_words, self.get_row_vectors(self.terms.encode(known_words)))

    def get_row_vectors(self, rows: Int32s | slice) -> Float32s:
        """Return the vectors of `rows`, with any quantisation undone."""
        return self.matrix[rows] * np.float32(1 / QUANTISED_NORM if self.matrix.dtype == np.int8 else 1)

    def compute_cosines(self, first_rows: Int32s, second_rows: Int32s) -> Float32s:
        """Return all cosines between `first_rows[i]` and `second_rows[i]`, shape (n, k, k), in a quantised table."""
        cosines = np.empty((*first_rows.shape, second_rows.shape[1]), np.float32)
        for start in range(0, len(cosines), _COSINE_BATCH_SIZE):
            batch = slice(start, start + _COSINE_BATCH_SIZE)
            first, second = (self.matrix[rows[batch]].astype(np.float32) for rows in (first_rows, second_rows))
            cosines[batch] = np.vecdot(first[:, :, None], second[:, None])
        cosines /= QUANTISED_NORM**2
        return cosines

    @cached_property
    def segment_phrase(self) -> Callable[[str], list[tuple[int, float]]]:
        """A cached function from a key to the (row, weight) of each term in it. The weights sum to at most 1."""
        return lru_cache(2**18)(self._segment_phrase)

    def _segment_phrase(self, key: str) -> list[tuple[int, float]]:
        """Return the rows of the terms in `key`, with weights that sum to at most 1."""
        if (row := self.find_row(key)) < 0:
            return self._segment_by_maximum_matching(key, _MAX_TERM_WORDS)
        if self.unlisted_phrase_weight == 1 or " " not in key or self.in_wordnet[row]:
            return [(row, 1.0)]
        words = [
            (word, (1 - self.unlisted_phrase_weight) * weight)
            for word, weight in self._segment_by_maximum_matching(key, 1)
        ]
        return [(row, 1 - sum(weight for _, weight in words)), *words]

    def _segment_by_maximum_matching(self, key: str, max_length: int) -> list[tuple[int, float]]:
        """Backward maximum matching, with terms of up to `max_length` words."""
        words = [bare for word in key.lower().split() if (bare := word.removesuffix("'s").strip(_PUNCTUATION))]
        segments = []
        while words:
            for length in range(min(len(words), max_length), 0, -1):
                if (row := self.terms.get_id(" ".join(words[-length:]))) >= 0:
                    break
            segments.append((row, self.estimate_self_information(row) * length))
            del words[-length:]
        total = sum(weight for _, weight in segments)
        return [(row, weight / total) for row, weight in segments if row >= 0]

    def build_composition_matrix(self, phrases: Sequence[str]) -> csr_array:
        """Return the segments of each phrase, shape (phrases, terms)."""
        return build_csr_from_rows(map(self.segment_phrase, phrases), len(self.terms))

    def estimate_self_information(self, row: int) -> float:
        """Return the logarithm of the rank of `row`, by Zipf's law. Row -1 counts as a rare word."""
        return math.log(1 + (row + 1 if 0 <= row < 20_000 else 20_000) / 10) if self.use_frequency_weights else 1.0


def compose_phrase_vectors(phrases: Sequence[str], words: Sequence[str], vectors: Float32s) -> Float32s:
    """Return a unit vector for each of `phrases`, from the `vectors` of its `words`, which are sorted by frequency."""
    table = EmbeddingTable.without_senses(Vocabulary(words), np.empty((len(words), 0), np.int8), True)
    return l2_normalise(table.build_composition_matrix(phrases) @ vectors)


def quantise_rows(matrix: Float32s) -> NDArray[np.int8]:
    """Return the rows of `matrix` scaled to `QUANTISED_NORM`, and rounded."""
    return np.rint(QUANTISED_NORM * l2_normalise(matrix)).clip(-127, 127).astype(np.int8)
