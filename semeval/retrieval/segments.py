"""Splits the terms of two lists into segments, and aligns the segments of a pair of terms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from semeval.encoding.table import EmbeddingTable
from semeval.explanation import TermPart, TermTranslation
from semeval.languages.keys import SENSE_MARK
from semeval.retrieval import bags
from semeval.retrieval.search import compute_dot_products, compute_sparse_dot_products
from semeval.retrieval.settings import AlignmentSettings
from semeval.retrieval.term_index import embed_keys
from semeval.translation.translator import TermTranslator
from smt.common.arrays import Float32s, Int64s, compute_offsets, concatenate_ranges

MEASURES = ("cosine", "stems", "spelling", "any")


class SegmentedTerm(NamedTuple):
    """Two segmentations of one term."""

    source_parts: Sequence[TermPart]
    """Its words, or the parts of its compound."""
    pivot_parts: Sequence[TermPart]
    """The words of its best translation, if it was found as a whole."""


def segment_terms(
    terms: Sequence[TermTranslation], translator: TermTranslator, table: EmbeddingTable
) -> list[SegmentedTerm]:
    """Return the segments of each of `terms`. The words of a term that was found as a whole are translated singly."""

    def make_part(text: str, translations: tuple[tuple[str, float], ...]) -> TermPart:
        row = table.find_row(translations[0][0]) if translations else -1
        return TermPart(text, table.estimate_self_information(row), translations)

    def list_pivot_parts(term: TermTranslation) -> list[TermPart]:
        best = next((key for key, _ in term.translations if SENSE_MARK not in key), "")
        return [make_part(word, ((word, 1.0),)) for word in best.lower().split()]

    words = list({word: 0 for term in terms if not term.parts and len(term.tokens) > 1 for word in term.tokens})
    word_parts = {word.term: make_part(word.term, word.translations) for word in translator.translate_terms(words)}
    segmented = []
    for term in terms:
        if term.parts:
            segmented.append(SegmentedTerm(term.parts, ()))
        elif len(term.tokens) > 1:
            segmented.append(SegmentedTerm([word_parts[word] for word in term.tokens], list_pivot_parts(term)))
        else:
            pivot_parts = list_pivot_parts(term)
            whole = make_part("".join(term.tokens) or term.term, term.translations)
            segmented.append(SegmentedTerm([whole], pivot_parts if len(pivot_parts) > 1 else ()))
    return segmented


@dataclass(frozen=True)
class SegmentTable:
    """The distinct segments of some terms. Those of term i are `segments[offsets[i] : offsets[i + 1]]`."""

    offsets: Int64s
    segments: Int64s
    weights: Float32s
    """Shape (len(segments), 2): the fraction of the term in each of its two segmentations."""
    vectors: Float32s
    stems: csr_array
    spellings: np.ndarray
    skeletons: np.ndarray
    """These four have a row for each distinct segment."""
    settings: AlignmentSettings

    @classmethod
    def build(
        cls, terms: Sequence[SegmentedTerm], table: EmbeddingTable, stem_length: int, settings: AlignmentSettings
    ) -> Self:
        """Index the segments of `terms`. A segment's weight is multiplied by its inverse document frequency."""
        ids: dict[tuple[str, tuple[tuple[str, float], ...]], int] = defaultdict(count().__next__)
        rows = [
            [
                (ids[part.text, part.translations[: settings.translation_count]], segmentation, part.weight)
                for segmentation, parts in enumerate(term)
                for part in sorted(parts, key=lambda part: -part.weight)[: settings.max_segment_count]
            ]
            for term in terms
        ]
        segments, segmentations, weights = map(np.array, zip(*(entry for row in rows for entry in row), strict=True))
        offsets = compute_offsets([len(row) for row in rows])
        weights = weights * np.log1p(len(terms) / np.bincount(segments))[segments]
        weights = np.where(segmentations[:, None] == [0, 1], weights[:, None], 0)
        weights /= np.repeat(np.add.reduceat(weights, offsets[:-1]), np.diff(offsets), axis=0) + 1e-9
        word_counts, words = bags.count_tokens(bags.list_words(translations) for _, translations in ids)
        spellings = [bags.romanise_text(text).replace(" ", "") or text for text, _ in ids]
        return cls(
            offsets,
            segments,
            weights.astype(np.float32),
            embed_keys(*bags.count_tokens(translations for _, translations in ids), table),
            bags.weigh_counts(bags.count_stems(word_counts, words, stem_length), use_idf=False),
            np.array(spellings, object),
            np.array(list(map(bags.remove_vowels, spellings)), object),
            settings,
        )

    def align_terms(self, first: Int64s, second: Int64s) -> Iterator[dict[str, Float32s]]:
        """Align each segment of a term with its most similar one in the other term of the pair.

        Yields features of the `first` terms and then of the `second`: for each of `MEASURES`, the weighted mean
        similarity in the term's better segmentation; and the weight of its worst-aligned segment.
        """
        first_cells, second_cells = self._list_cells(first, second), self._list_cells(second, first)
        segment_count = len(self.vectors)
        keys = first_cells.row_segments * segment_count + first_cells.column_segments
        distinct, cells = np.unique(keys, return_inverse=True)
        similarities = self._compare_segments(*np.divmod(distinct, segment_count))
        yield self._pool_cells(first_cells, similarities[cells])
        cells = np.searchsorted(distinct, second_cells.column_segments * segment_count + second_cells.row_segments)
        yield self._pool_cells(second_cells, similarities[cells])

    def _list_cells(self, terms: Int64s, other_terms: Int64s) -> _Cells:
        lengths, other_lengths = (self.offsets[rows + 1] - self.offsets[rows] for rows in (terms, other_terms))
        positions = concatenate_ranges(self.offsets[terms], lengths)
        row_lengths = np.repeat(other_lengths, lengths)
        other_positions = concatenate_ranges(np.repeat(self.offsets[other_terms], lengths), row_lengths)
        row_segments = np.repeat(self.segments[positions], row_lengths)
        row_starts, pair_starts = compute_offsets(row_lengths)[:-1], compute_offsets(lengths)[:-1]
        return _Cells(row_segments, self.segments[other_positions], positions, row_starts, pair_starts)

    def _compare_segments(self, first: Int64s, second: Int64s) -> Float32s:
        """Return shape (pairs, len(MEASURES))."""
        cosines = compute_dot_products(self.vectors, first, self.vectors, second)
        stems = compute_sparse_dot_products(self.stems, first, self.stems, second)
        spellings = bags.compare_spellings(self.spellings[first], self.spellings[second])
        skeletons = bags.compare_spellings(self.skeletons[first], self.skeletons[second])
        settings = self.settings
        spellings = np.maximum(
            np.interp(spellings, settings.spelling_range, (0, 1)), np.interp(skeletons, settings.skeleton_range, (0, 1))
        )
        combined = np.max([np.interp(cosines, settings.cosine_range, (0, 1)), np.sqrt(stems), spellings], axis=0)
        return np.column_stack([cosines, stems, spellings, combined]).astype(np.float32)

    def _pool_cells(self, cells: _Cells, similarities: Float32s) -> dict[str, Float32s]:
        best, weights = np.maximum.reduceat(similarities, cells.row_starts), self.weights[cells.positions]
        coverage = np.add.reduceat(best[:, :, None] * weights[:, None, :], cells.pair_starts).max(axis=2)
        losses = np.maximum.reduceat((1 - best[:, -1]) * weights[:, 0], cells.pair_starts)
        features = {f"aligned {measure}": values for measure, values in zip(MEASURES, coverage.T, strict=True)}
        return features | {"worst segment": losses, "best segment": np.maximum.reduceat(best[:, -1], cells.pair_starts)}


class _Cells(NamedTuple):
    """The alignment matrices of some pairs, flattened. A row is a segment of the pair's one term."""

    row_segments: Int64s
    column_segments: Int64s
    """The two segments of each cell."""
    positions: Int64s
    """Of each row, in `SegmentTable.segments`."""
    row_starts: Int64s
    pair_starts: Int64s
    """The first cell of each row, and the first row of each pair."""
