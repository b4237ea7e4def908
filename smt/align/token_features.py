"""What the link classifier knows about the tokens on one side of a shard."""

from typing import NamedTuple

import numpy as np

from smt.align.inference import EncodedVocabulary, Parameters, prepend_null
from smt.align.statistics import WordStatistics, compute_information
from smt.common.arrays import Bools, Bytes, Float32s, Int64s
from smt.corpus.coded import Sentences


class TokenFeatures(NamedTuple):
    """Each array has a column per token. A NULL precedes each sentence, and also stands for its two boundaries."""

    sentence_starts: Int64s
    """The column of each sentence's first word."""
    information: Float32s
    counts: Float32s
    """The word's frequency in the training text."""
    stem_link_counts: Float32s
    word_link_counts: Float32s
    fertilities: Float32s
    attachments: Float32s
    relative_lengths: Float32s
    """The logarithm of the length in characters over the sentence's mean."""
    is_punctuation: Bools
    is_repeated: Bools
    """Whether the word occurs again in the sentence."""
    headword_weights: Float32s
    """The weight of the best match in the dictionary, or 0."""
    content_distances: tuple[Int64s, Int64s]
    """The signed distances to the previous and to the next content word or boundary."""
    bigram_sets: Int64s
    affix_classes: Bytes


def compute_token_features(
    sentences: Sentences, vocabulary: EncodedVocabulary, parameters: Parameters, statistics: WordStatistics, side: int
) -> TokenFeatures:
    """Return the features of `sentences`, which are the source if `side` is 0 and the target if it is 1."""
    settings, tokens = parameters.settings.features, prepend_null(sentences)
    level_ids = [ids.take(tokens) for ids in vocabulary.level_ids]
    ids, words = level_ids[-1], (parameters.levels[-1].source, parameters.levels[-1].target)[side]
    link_counts = [
        (level.table.source_totals, level.table.target_totals)[side].take(each)
        for level, each in zip(parameters.levels, level_ids, strict=True)
        if level.table
    ]
    sizes = np.diff(sentences.offsets) + 1
    null_indices = sentences.offsets[:-1] + np.arange(len(sizes))
    is_punctuation, lengths = vocabulary.shapes.is_punctuation.take(tokens), vocabulary.shapes.lengths.take(tokens)
    information = compute_information(ids, is_punctuation, words, settings)
    is_null = tokens < 0
    denominators = statistics.token_counts.take(ids) + settings.smoothing
    return TokenFeatures(
        sentence_starts=null_indices + 1,
        information=information,
        counts=words.token_count / words.inverse_frequencies.take(ids),
        stem_link_counts=link_counts[0],
        word_link_counts=link_counts[-1],
        fertilities=((statistics.fertility_sums.take(ids) + settings.smoothing) / denominators).astype(np.float32),
        attachments=(statistics.attachment_sums.take(ids) / denominators * ~is_null).astype(np.float32),
        relative_lengths=np.log(lengths * np.repeat(sizes / np.add.reduceat(lengths, null_indices), sizes), dtype="f4"),
        is_punctuation=is_punctuation,
        is_repeated=_find_repeats(vocabulary.word_hashes.take(tokens) + np.repeat(null_indices, sizes)),
        headword_weights=vocabulary.headwords.weights[tokens, 0] if vocabulary.headwords else np.zeros_like(lengths),
        content_distances=_compute_distances(is_null | (information > np.log(settings.content_word_inverse_frequency))),
        bigram_sets=vocabulary.bigram_sets.take(tokens),
        affix_classes=vocabulary.shapes.affix_classes.take(tokens, axis=1),
    )


def _find_repeats(keys: Int64s) -> Bools:
    _, indices, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts.take(indices) > 1


def _compute_distances(is_marked: Bools) -> tuple[Int64s, Int64s]:
    """Return each index's signed distance to the nearest marked index before it, and to that after it or the end."""
    marked, indices = np.append(np.flatnonzero(is_marked), len(is_marked)), np.arange(len(is_marked))
    ranks = is_marked.cumsum()
    return marked.take(ranks - is_marked - 1) - indices, marked.take(ranks) - indices
