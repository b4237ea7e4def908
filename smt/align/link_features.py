"""Candidate links and their features, for the link classifier.

No feature depends on the language. A link's strength is the geometric mean of its two posteriors.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.inference import (
    EncodedVocabularies,
    LexicalScores,
    Parameters,
    Shard,
    compute_lexical_scores,
    compute_posteriors,
)
from smt.align.matrices import AlignmentMatrices, extract_links
from smt.align.orthography import AFFIX_CLASS_COUNT
from smt.align.settings import FeatureSettings
from smt.align.statistics import LinkStatistics
from smt.align.token_features import TokenFeatures, compute_token_features
from smt.common.arrays import Bools, Float32s, Int64s, compute_offsets
from smt.corpus.links import Links

_GRID_MARGIN = 2

type Feature = NDArray[np.floating] | Bools
"""One value per candidate."""


class LinkFeatures(NamedTuple):
    """Swapping the sides of the bitext swaps `source` and `target`, and leaves `symmetric` unchanged."""

    candidates: Links
    source: list[Feature]
    target: list[Feature]
    symmetric: list[Feature]


class _Side(NamedTuple):
    """The candidates, seen from their source tokens or from their target tokens."""

    tokens: TokenFeatures
    token_indices: Int64s
    posteriors: Float32s
    """Of the direction in which this side generates the other."""
    lexical_scores: Float32s
    stride: Int64s | int
    """The distance in a `_NeighbourGrid` from a link to that of this side's next token."""


class _NeighbourGrid:
    """Source-major matrices with a margin of zeros, in which a neighbouring link is at a fixed distance."""

    def __init__(self, shard: Shard, candidates: Links, pairs: Int64s, strengths: Float32s) -> None:
        source_lengths, target_lengths = (np.diff(side.offsets) for side in shard)
        widths = target_lengths + 2 * _GRID_MARGIN
        offsets = compute_offsets((source_lengths + 2 * _GRID_MARGIN) * widths)
        origins = offsets[:-1] + _GRID_MARGIN * (widths + 1)
        self.source_stride, self.strengths, self._size = widths.take(pairs), strengths, offsets[-1]
        self.indices = origins.take(pairs) + candidates.source * self.source_stride + candidates.target
        self._strength_cells = self.scatter_values(strengths)
        # The starts of the two sentences count as linked, and so do their ends.
        self._strength_cells[origins - widths - 1] = 1
        self._strength_cells[origins + source_lengths * widths + target_lengths] = 1

    def scatter_values(self, values: Float32s) -> Float32s:
        """Return the cells of matrices that hold `values` at the candidates and 0 elsewhere."""
        cells = np.zeros(self._size, np.float32)
        cells[self.indices] = values
        return cells

    def get_strengths(self, distance: Int64s | int) -> Float32s:
        """Return the strength of the link at `distance` from each candidate."""
        return self._strength_cells.take(self.indices + distance)


def compute_link_features(
    shard: Shard, vocabularies: EncodedVocabularies, parameters: Parameters, statistics: LinkStatistics
) -> LinkFeatures:
    """Return the sorted candidate links of `shard` and their features."""
    settings, scores = parameters.settings.features, compute_lexical_scores(shard, vocabularies, parameters)
    forward, reverse = (matrices._replace(cells=matrices.cells.copy()) for matrices in (scores.forward, scores.reverse))
    compute_posteriors(forward, reverse, parameters)
    reverse = reverse.transpose()
    candidates = _select_candidates(forward, reverse, settings)
    pairs = candidates.get_pair_indices()
    cells = _get_cell_indices(forward, pairs, candidates)
    forward_posteriors, reverse_posteriors = forward.cells.take(cells), reverse.cells.take(cells)
    grid = _NeighbourGrid(shard, candidates, pairs, np.sqrt(forward_posteriors * reverse_posteriors))

    tokens = compute_token_features(shard[0], vocabularies[0], parameters, statistics.source, 0)
    indices = tokens.sentence_starts.take(pairs) + candidates.source
    source = _Side(tokens, indices, forward_posteriors, scores.forward.cells.take(cells), grid.source_stride)
    tokens = compute_token_features(shard[1], vocabularies[1], parameters, statistics.target, 1)
    indices = tokens.sentence_starts.take(pairs) + candidates.target
    reverse_scores = scores.reverse.cells.take(_get_cell_indices(scores.reverse, pairs, candidates.swap_sides()))
    target = _Side(tokens, indices, reverse_posteriors, reverse_scores, 1)

    word_counts = scores.counts[-1][0].take(cells)
    return LinkFeatures(
        candidates,
        list(_iter_side_features(source, target, grid, word_counts, settings)),
        list(_iter_side_features(target, source, grid, word_counts, settings)),
        [
            *_iter_context_features(source, target, grid),
            *_iter_count_features(source, target, scores, cells, settings),
            *_iter_spelling_features(source, target, statistics),
        ],
    )


def _get_cell_indices(matrices: AlignmentMatrices, pairs: Int64s, links: Links) -> Int64s:
    row_starts: Int64s = matrices.offsets.take(pairs) + matrices.widths.take(pairs) * (links.target + 1)
    return np.add(row_starts, links.source + 1)


def _select_candidates(forward: AlignmentMatrices, reverse: AlignmentMatrices, settings: FeatureSettings) -> Links:
    """Return the links that either direction supports, and those that extend an anchor to an adjacent unlinked word.

    Both matrices hold posteriors in the forward layout.
    """
    anchors, _ = extract_links(forward._replace(cells=forward.cells * reverse.cells), settings.anchor_threshold**2)
    pairs = anchors.get_pair_indices()
    cells, priorities = _get_cell_indices(forward, pairs, anchors), np.maximum(forward.cells, reverse.cells)
    for sizes, positions, strides in (
        (forward.widths, anchors.source, 1),
        (forward.heights, anchors.target, forward.widths.take(pairs)),
    ):
        null_indices = compute_offsets(sizes)
        token_indices = null_indices.take(pairs) + positions + 1
        is_unlinked = np.ones(null_indices[-1] + 1, bool)
        is_unlinked[null_indices] = is_unlinked[token_indices] = False
        for step in (-1, 1):
            priorities[(cells + step * strides)[is_unlinked.take(token_indices + step)]] = 1
    return extract_links(forward._replace(cells=priorities), settings.candidate_threshold)[0]


def _iter_side_features(
    side: _Side, other: _Side, grid: _NeighbourGrid, word_counts: Float32s, settings: FeatureSettings
) -> Iterator[Feature]:
    """Yield the features of each candidate's token on `side`, of its competing links and of its neighbours."""
    tokens, indices = side.tokens, side.token_indices
    yield side.posteriors
    yield np.log(side.posteriors + np.float32(1e-4))
    yield np.log(np.minimum(side.lexical_scores, settings.max_count) + np.float32(0.1))
    yield np.sqrt(word_counts / (tokens.counts.take(indices) + 1))

    def sum_by_token(values: Float32s) -> Float32s:
        return np.bincount(indices, values, len(tokens.counts)).astype(np.float32)

    strength_sums = sum_by_token(grid.strengths)
    yield strength_sums.take(indices) - grid.strengths
    for posteriors in (side.posteriors, other.posteriors):
        yield sum_by_token(posteriors).take(indices) - posteriors

    for values in (
        tokens.information,
        1 / np.sqrt(tokens.counts),
        tokens.word_link_counts / (tokens.counts + 1),
        tokens.fertilities,
        tokens.attachments,
        tokens.relative_lengths,
        tokens.headword_weights,
    ):
        yield values.take(indices)
    yield tokens.is_punctuation.take(indices)
    yield tokens.is_repeated.take(indices)

    strength_sums[tokens.sentence_starts - 1] = 1
    other_posteriors = grid.scatter_values(other.posteriors)
    for step in (-1, 1):
        yield grid.get_strengths(step * side.stride)
        yield other_posteriors.take(grid.indices + step * side.stride)
        neighbour_indices = indices + step
        for values in (strength_sums, tokens.information, tokens.attachments):
            yield values.take(neighbour_indices, mode="wrap")
    swap_distance = side.stride - other.stride
    yield grid.get_strengths(swap_distance)
    yield grid.get_strengths(swap_distance + side.stride) + grid.get_strengths(swap_distance - other.stride)


def _iter_context_features(source: _Side, target: _Side, grid: _NeighbourGrid) -> Iterator[Feature]:
    """Yield the link's strength, and those of the links that continue it monotonically on either side."""
    yield grid.strengths
    for step, source_distances, target_distances in zip(
        (-1, 1), source.tokens.content_distances, target.tokens.content_distances, strict=True
    ):
        stride = step * grid.source_stride
        diagonal = stride + step
        yield grid.get_strengths(diagonal)
        gapped = grid.get_strengths(diagonal + stride) + grid.get_strengths(diagonal + step)
        yield gapped + grid.get_strengths(2 * diagonal)
        row_distances = source_distances.take(source.token_indices) * grid.source_stride
        yield grid.get_strengths(row_distances + target_distances.take(target.token_indices))


def _iter_count_features(
    source: _Side, target: _Side, scores: LexicalScores, cells: Int64s, settings: FeatureSettings
) -> Iterator[Feature]:
    """Yield the pair's counts, its association without this occurrence (leave-one-out), and its dictionary score."""
    link_counts = source.posteriors * target.posteriors
    for table_counts, source_totals, target_totals in (
        (scores.counts[0], source.tokens.stem_link_counts, target.tokens.stem_link_counts),
        (scores.counts[-1], source.tokens.word_link_counts, target.tokens.word_link_counts),
    ):
        counts = table_counts[0].take(cells)
        yield np.log(np.minimum(counts, settings.max_count) + 1)
        totals = (source_totals.take(source.token_indices) + 1) * (target_totals.take(target.token_indices) + 1)
        yield np.sqrt(np.sqrt(np.maximum(counts - link_counts, 0) / np.sqrt(totals)))
    dictionary_scores = scores.dictionary_scores
    yield np.zeros_like(link_counts) if dictionary_scores is None else np.sqrt(np.sqrt(dictionary_scores.take(cells)))


def _iter_spelling_features(source: _Side, target: _Side, statistics: LinkStatistics) -> Iterator[Feature]:
    """Yield the squared Dice coefficient of the two words' bigrams, and the associations of their affixes."""
    first, second = (side.tokens.bigram_sets.take(side.token_indices).view(np.uint64) for side in (source, target))
    total_counts = np.bitwise_count(first) + np.bitwise_count(second) + np.float32(2)
    yield np.square(2 * np.bitwise_count(first & second) / total_counts)
    for associations, source_classes, target_classes in zip(
        statistics.affix_associations, source.tokens.affix_classes, target.tokens.affix_classes, strict=True
    ):
        rows = source_classes.take(source.token_indices).astype(np.int64)
        yield associations.take(rows * AFFIX_CLASS_COUNT + target_classes.take(target.token_indices))
