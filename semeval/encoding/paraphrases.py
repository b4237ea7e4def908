"""Paraphrases by bilingual pivoting: two terms of the pivot are similar if other languages translate them alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from semeval.encoding.settings import ParaphraseSettings
from semeval.encoding.table import EmbeddingTable
from semeval.sparse import (
    CsrArrays,
    build_csr_from_coo,
    filter_entries,
    get_row_indices,
    keep_top_k,
    migrate_csr_fields,
    normalise_rows,
)
from semeval.translation.dictionary import Dictionary
from smt.common.store import Model
from smt.common.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Paraphrases(Model):
    """p(e' | e), the sum over foreign terms f of p(f | e) p(e' | f) (Bannard and Callison-Burch, 2005)."""

    KIND = "paraphrases"
    VERSION = 2

    oov_terms: Vocabulary
    """Terms that have paraphrases in the embedding table, but are not in it."""
    entries: CsrArrays
    """A row for each term of the table, and then for each of `oov_terms`."""

    @classmethod
    def from_dictionaries(
        cls, dictionaries: Sequence[Dictionary], table: EmbeddingTable, settings: ParaphraseSettings
    ) -> Self:
        """Pivot through the foreign terms of all `dictionaries`. Only the terms of `table` become paraphrases."""
        term_count = len(table.terms)
        oov_terms: dict[str, int] = {}
        blocks = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))]
        row_count = 0
        for dictionary in dictionaries:
            entries = dictionary.entries.to_matrix()
            columns = np.array([table.find_row(key) for key in dictionary.translations], np.int32)
            entries = entries[entries @ (columns >= 0) > 0]
            for column in np.unique(entries.indices[columns[entries.indices] < 0]).tolist():
                key = dictionary.translations[column].lower()
                columns[column] = term_count + oov_terms.setdefault(key, len(oov_terms))
            blocks.append((row_count + get_row_indices(entries), columns[entries.indices], entries.data))
            row_count += entries.shape[0]
        rows, columns, data = map(np.concatenate, zip(*blocks, strict=True))
        weights = build_csr_from_coo(rows, columns, data, (row_count, term_count + len(oov_terms)))
        return cls(Vocabulary(oov_terms), CsrArrays.from_matrix(compute_round_trip(weights, term_count, settings)))

    @classmethod
    def from_precomputed(
        cls, phrases: Vocabulary, entries: csr_array, terms: Vocabulary, table: EmbeddingTable
    ) -> Self:
        """Renumber `entries`, whose rows are `terms` and `phrases` and whose columns are `terms`, for `table`."""
        row_count, cells = len(table.terms), entries.tocoo()
        mapping = np.concatenate([terms.map_ids_to(table.terms), row_count + np.arange(len(phrases))])
        rows, columns = mapping[cells.row], mapping[cells.col]
        kept, shape = (rows >= 0) & (columns >= 0), (row_count + len(phrases), row_count)
        return cls(
            phrases, CsrArrays.from_matrix(build_csr_from_coo(rows[kept], columns[kept], cells.data[kept], shape))
        )

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return {"oov_terms": fields["others"], "entries": migrate_csr_fields(fields["entries"])}

    @cached_property
    def _matrix(self) -> csr_array:
        return self.entries.to_matrix()

    def expand_phrases(self, phrases: Sequence[str], segments: csr_array) -> csr_array:
        """Return each phrase's paraphrases, shape (phrases, terms): those of its `segments`, and any of its own."""
        rows = self.oov_terms.encode(phrase.lower() for phrase in phrases)
        known = np.flatnonzero(rows >= 0)
        whole = build_csr_from_coo(known, segments.shape[1] + rows[known], 1, (len(phrases), self._matrix.shape[0]))
        return (whole + csr_array((segments.data, segments.indices, segments.indptr), shape=whole.shape)) @ self._matrix


def compute_round_trip(weights: csr_array, term_count: int, settings: ParaphraseSettings) -> csr_array:
    """Return p(e' | e) for the first `term_count` terms e', from the `weights` of entries, shape (foreign, pivot)."""
    round_trip = normalise_rows(weights.T.tocsr(), settings.smoothing) @ normalise_rows(weights)[:, :term_count]
    return keep_top_k(
        filter_entries(round_trip, round_trip.data > settings.min_probability), settings.max_paraphrase_count
    )
