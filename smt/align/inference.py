"""The E step for one shard: from token ids to lexical scores, link posteriors and expected counts."""

from typing import NamedTuple

import numpy as np

from smt.align.counts import EMPTY, CountEntries, allocate_entries, look_up_counts
from smt.align.dictionary_prior import DictionaryPrior, HeadwordIndex, HeadwordMatches, compute_dictionary_scores
from smt.align.hmm import HmmTransitionModel
from smt.align.ibm import Ibm2PositionModel, compute_ibm1_posteriors
from smt.align.matrices import AlignmentMatrices, get_cell_index
from smt.align.orthography import OrthographicFeatures, WordShapes, tabulate_cognate_prior
from smt.align.settings import AlignSettings
from smt.align.statistics import TokenStatistics, compute_information
from smt.align.translation_table import (
    NULL_ID,
    BackoffLevel,
    HashedVocabulary,
    SmoothingFactors,
    fill_cognate_prior,
    fill_pair_keys,
    smooth_scores,
)
from smt.common.arrays import Float32s, Float64s, Int32s, Int64s, compute_offsets, compute_row_bounds
from smt.common.jit import jit_entry
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext, Sentences

SHARD_CELLS = 2**19

Shard = tuple[Sentences, Sentences]
DistortionModel = Ibm2PositionModel | HmmTransitionModel


class Parameters(NamedTuple):
    levels: tuple[BackoffLevel, ...]
    """Each level backs off to the previous one, and the first to the priors."""
    distortion_models: tuple[DistortionModel, ...]
    """Forward and reverse; empty for IBM1."""
    dictionary: DictionaryPrior | None
    settings: AlignSettings


class EncodedVocabulary(NamedTuple):
    """A corpus vocabulary as a model sees it. Each array has a row per word, and a last row for NULL."""

    word_hashes: Int64s
    bigram_sets: Int64s
    level_ids: list[Int32s]
    shapes: WordShapes
    headwords: HeadwordMatches | None


EncodedVocabularies = tuple[EncodedVocabulary, EncodedVocabulary]


class ExpectedCounts(NamedTuple):
    lexical: list[CountEntries]
    """One array per back-off level."""
    distortion: list[tuple[Int64s, Float64s]]
    """Indices and counts for each distortion model."""
    token_statistics: list[TokenStatistics]
    """Source and target, or empty."""


class LexicalScores(NamedTuple):
    forward: AlignmentMatrices
    reverse: AlignmentMatrices
    keys: Int64s
    """The table key of each forward cell, shape (levels, cells)."""
    counts: list[Float32s]
    """For each level that has a table, the counts of those keys."""
    dictionary_scores: Float32s | None
    """One per forward cell."""


def split_shards(bitext: Bitext) -> list[Shard]:
    """Return consecutive shards of about `SHARD_CELLS` possible links each."""
    offsets = compute_offsets((bitext.source.lengths + 1) * (bitext.target.lengths + 1))
    bounds = compute_row_bounds(offsets, SHARD_CELLS)
    return [(bitext.source.slice(*rows), bitext.target.slice(*rows)) for rows in bounds]


def encode_vocabularies(bitext: Bitext, parameters: Parameters) -> EncodedVocabularies:
    """Return the source and target vocabularies of `bitext`, encoded for a model that may have other vocabularies."""
    levels, _, dictionary, settings = parameters
    source_index, target_index = (dictionary.source, dictionary.target) if dictionary else (None, None)
    return (
        _encode_vocabulary(bitext.source.vocabulary, [level.source for level in levels], source_index, settings),
        _encode_vocabulary(bitext.target.vocabulary, [level.target for level in levels], target_index, settings),
    )


def _encode_vocabulary(
    vocabulary: Vocabulary, levels: list[HashedVocabulary], index: HeadwordIndex | None, settings: AlignSettings
) -> EncodedVocabulary:
    features = OrthographicFeatures.compute(vocabulary, settings.stem_length)
    hashes = (features.stem_hashes, features.word_hashes)[-len(levels) :]
    level_ids = map(HashedVocabulary.encode_hashes, levels, hashes, strict=True)
    return EncodedVocabulary(
        np.append(features.word_hashes, 0),
        np.append(features.bigram_sets, 0),
        [np.append(ids, np.int32(NULL_ID)) for ids in level_ids],
        WordShapes.compute(vocabulary),
        index.match_words(vocabulary, settings.dictionary) if index else None,
    )


def prepend_null(sentences: Sentences) -> Int64s:
    """Return the tokens with -1, the row of NULL in an `EncodedVocabulary`, before each sentence."""
    return np.insert(sentences.tokens, sentences.offsets[:-1], -1).astype(np.int64)


def compute_expected_counts(
    shard: Shard, vocabularies: EncodedVocabularies, parameters: Parameters, with_statistics: bool
) -> ExpectedCounts:
    """Run the E step on `shard`. The last iteration also collects the link classifier's token statistics."""
    settings = parameters.settings
    forward, reverse, keys, *_ = compute_lexical_scores(shard, vocabularies, parameters)
    distortion_counts = compute_posteriors(forward, reverse, parameters)
    entries = allocate_entries(keys.shape, 1 if settings.agreement else 2)
    entry_count = _collect_entries(forward, reverse, keys, np.float32(settings.min_posterior), entries)
    statistics = []
    if with_statistics:
        word_level = parameters.levels[-1]
        sides = zip(shard, vocabularies, (word_level.source, word_level.target), (forward, reverse), strict=True)
        for sentences, vocabulary, model_vocabulary, posteriors in sides:
            tokens = prepend_null(sentences)
            ids, is_punctuation = vocabulary.level_ids[-1].take(tokens), vocabulary.shapes.is_punctuation.take(tokens)
            information = compute_information(ids, is_punctuation, model_vocabulary, settings.features)
            statistics.append(TokenStatistics.compute(ids, information, posteriors))
    return ExpectedCounts(list(entries[:, :entry_count]), distortion_counts, statistics)


@jit_entry
def _collect_entries(
    forward: AlignmentMatrices, reverse: AlignmentMatrices, keys: Int64s, min_posterior: np.float32, out: CountEntries
) -> int:
    """Write the links above `min_posterior` to each level's row of `out`, and return their number.

    If entries have one count, it is the product of the two posteriors (agreement, Liang et al. 2006).
    """
    entry_count = 0
    for pair in range(len(forward.widths)):
        for j in range(forward.heights[pair]):
            for i in range(forward.widths[pair]):
                index = get_cell_index(forward, pair, j, i)
                first, last = forward.cells[index], reverse.cells[get_cell_index(reverse, pair, i, j)]
                if len(out[0, 0]["counts"]) == 1:
                    first = last = first * last
                if max(first, last) > min_posterior and keys[0, index] != EMPTY:
                    for level in range(len(keys)):
                        entry = out[level, np.uint64(entry_count)]
                        entry["key"], entry["counts"][0], entry["counts"][-1] = keys[level, index], first, last
                    entry_count += 1
    return entry_count


def compute_posteriors(
    forward: AlignmentMatrices, reverse: AlignmentMatrices, parameters: Parameters
) -> list[tuple[Int64s, Float64s]]:
    """Replace the lexical scores of both directions by posteriors, and return the distortion models' counts."""
    if parameters.distortion_models:
        directions = zip(parameters.distortion_models, (forward, reverse), strict=True)
        return [model.compute_posteriors(matrices) for model, matrices in directions]
    compute_ibm1_posteriors(forward, float(parameters.settings.tension))
    compute_ibm1_posteriors(reverse, float(parameters.settings.tension))
    return []


def compute_lexical_scores(shard: Shard, vocabularies: EncodedVocabularies, parameters: Parameters) -> LexicalScores:
    """Return the scores of both directions: the cognate and dictionary priors, refined by each level in turn."""
    settings, (source, target) = parameters.settings, vocabularies
    source_tokens, target_tokens = map(prepend_null, shard)
    forward = AlignmentMatrices.allocate(np.diff(shard[1].offsets) + 1, np.diff(shard[0].offsets) + 1)
    cognate_prior = tabulate_cognate_prior(settings.cognate_prior_weight, settings.min_cognate_similarity)
    bigram_sets = source.bigram_sets.take(source_tokens), target.bigram_sets.take(target_tokens)
    fill_cognate_prior(forward, *bigram_sets, cognate_prior)
    dictionary_scores = None
    if parameters.dictionary and source.headwords and target.headwords:
        matches = source.headwords.take_rows(source_tokens), target.headwords.take_rows(target_tokens)
        dictionary_scores = compute_dictionary_scores(forward, parameters.dictionary.pairs, *matches)
        forward.cells[:] += np.float32(settings.dictionary.weight) * dictionary_scores

    reverse_cells, counts = forward.cells.copy(), []
    keys = np.empty((len(parameters.levels), len(reverse_cells)), np.int64)
    for depth, level in enumerate(parameters.levels):
        source_ids = source.level_ids[depth].take(source_tokens)
        target_ids = target.level_ids[depth].take(target_tokens)
        fill_pair_keys(forward, source_ids, target_ids, not settings.agreement, keys[depth])
        if table := level.table:
            source_factors = SmoothingFactors.compute(source_ids, level.source, table.source_totals, settings.smoothing)
            target_factors = SmoothingFactors.compute(target_ids, level.target, table.target_totals, settings.smoothing)
            counts.append(look_up_counts(table.counts, keys[depth]))
            smooth_scores(forward, reverse_cells, counts[-1], source_factors, target_factors)
    return LexicalScores(forward, forward._replace(cells=reverse_cells).transpose(), keys, counts, dictionary_scores)
