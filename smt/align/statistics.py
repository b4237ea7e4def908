"""Corpus statistics that the link classifier uses beside the translation tables."""

from typing import NamedTuple

import numpy as np

from smt.align.counts import filter_entries
from smt.align.matrices import AlignmentMatrices
from smt.align.orthography import AFFIX_CLASS_COUNT, AFFIX_TYPE_COUNT
from smt.align.settings import FeatureSettings
from smt.align.translation_table import BackoffLevel, HashedVocabulary
from smt.common.arrays import Bools, Bytes, Float32s, Float64s, Int32s, compute_offsets


def compute_information(
    ids: Int32s, is_punctuation: Bools, vocabulary: HashedVocabulary, settings: FeatureSettings
) -> Float32s:
    """Return the capped -log p(word) of each token in `ids`, or 0 for punctuation and NULL."""
    return (
        np.log(np.minimum(vocabulary.inverse_frequencies.take(ids), settings.max_inverse_frequency)) * ~is_punctuation
    )


class TokenStatistics(NamedTuple):
    """Each array has a value per token on one side of a shard, including each sentence's NULL."""

    ids: Int32s
    fertilities: Float32s
    """The expected number of words that the token generates."""
    attachments: Float32s
    """The information content of the next token minus that of the previous one.

    On average it is positive for words that precede their head, such as articles, and negative for postpositions.
    """

    @classmethod
    def compute(cls, ids: Int32s, information: Float32s, posteriors: AlignmentMatrices) -> TokenStatistics:
        """Return the statistics of the tokens `ids`, which are the columns of `posteriors`."""
        row_offsets = compute_offsets(np.repeat(posteriors.heights, posteriors.widths))
        fertilities = np.add.reduceat(posteriors.transpose().cells, row_offsets[:-1])
        return cls(ids, fertilities, np.roll(information, -1) - np.roll(information, 1))


class WordStatistics(NamedTuple):
    """Sums of `TokenStatistics` and the affix classes, by word id."""

    token_counts: Float64s
    fertility_sums: Float64s
    attachment_sums: Float64s
    affix_classes: Bytes
    """Shape (affix types, ids)."""

    @classmethod
    def allocate(cls, id_count: int) -> WordStatistics:
        """Return zeros for `id_count` word ids."""
        token_counts, fertility_sums, attachment_sums = np.zeros((3, id_count))
        return cls(token_counts, fertility_sums, attachment_sums, np.zeros((AFFIX_TYPE_COUNT, id_count), np.uint8))

    def add_tokens(self, tokens: TokenStatistics) -> None:
        """Add each of `tokens` to the count and the sums of its word, in place."""
        np.add.at(self.token_counts, tokens.ids, 1.0)
        np.add.at(self.fertility_sums, tokens.ids, tokens.fertilities.astype(np.float64))
        np.add.at(self.attachment_sums, tokens.ids, tokens.attachments.astype(np.float64))


class LinkStatistics(NamedTuple):
    """The statistics of a training text that are stored with an aligner, for its link classifier."""

    source: WordStatistics
    target: WordStatistics
    affix_associations: Float32s
    """The smoothed PMI of two affix classes among linked word types, shape (affix types, classes, classes).

    Affixes act as word classes: the table learns that plurals, participles or adverbs translate as such.
    """

    @classmethod
    def allocate(cls, source_id_count: int, target_id_count: int) -> LinkStatistics:
        """Return the statistics of an empty text."""
        return cls(
            WordStatistics.allocate(source_id_count),
            WordStatistics.allocate(target_id_count),
            np.zeros((AFFIX_TYPE_COUNT, AFFIX_CLASS_COUNT, AFFIX_CLASS_COUNT), np.float32),
        )

    def add_previous(self, previous: LinkStatistics, previous_level: BackoffLevel, level: BackoffLevel) -> None:
        """Add the word statistics of `previous`, mapping the ids of `previous_level` to those of `level`."""
        for words, previous_words, ids in (
            (self.source, previous.source, previous_level.source.map_ids_to(level.source)),
            (self.target, previous.target, previous_level.target.map_ids_to(level.target)),
        ):
            words.token_counts[ids] += previous_words.token_counts
            words.fertility_sums[ids] += previous_words.fertility_sums
            words.attachment_sums[ids] += previous_words.attachment_sums
            words.affix_classes[:, ids] = previous_words.affix_classes

    def estimate_affix_associations(self, word_level: BackoffLevel, smoothing: float) -> None:
        """Fill `affix_associations` from the table of `word_level`, counting each word pair at most once."""
        assert word_level.table is not None
        entries = filter_entries(word_level.table.counts, 0.0)
        source_ids, target_ids, weights = entries["key"] >> 32, entries["key"] & 0xFFFFFFFF, entries["counts"][:, 0]
        for associations, source_classes, target_classes in zip(
            self.affix_associations, self.source.affix_classes, self.target.affix_classes, strict=True
        ):
            cells = source_classes[source_ids].astype(np.int64) * AFFIX_CLASS_COUNT + target_classes[target_ids]
            counts = np.bincount(cells, np.minimum(weights, 1), associations.size).reshape(associations.shape)
            expected_counts = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
            associations[:] = np.log((counts + smoothing) / (expected_counts + smoothing))
