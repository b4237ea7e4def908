"""The three sharded passes that build a phrase table: extraction, merging and scoring."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Int32s, Int64s, UInt64s
from smt.common.counting import Counts, ExternalCounter, pack_leading_columns, reduce_by_key
from smt.common.progress import track
from smt.common.spool import Spool
from smt.executor import Executor
from smt.lm.kneser_ney import compute_counts_of_counts
from smt.phrases.aligned import AlignedText, AlignedTokens
from smt.phrases.entries import Entries
from smt.phrases.extraction import SOURCE_START, TARGET_START, extract_phrases
from smt.phrases.lexical import estimate_word_pairs
from smt.phrases.merging import MergedPairs, merge_pairs
from smt.phrases.scoring import ScoredBlock, TableStatistics, compute_bucket_starts, score_pairs
from smt.phrases.settings import PhraseSettings, Smoothing


class _TokenBlock(NamedTuple):
    """One shard's part of an `AlignedTokens`."""

    lexical_weights: Float32s
    link_ends: Int32s
    links: Int32s


class _TargetCounts(NamedTuple):
    keys: UInt64s
    counts: Float32s


def train_entries(text: AlignedText, settings: PhraseSettings, executor: Executor) -> Entries:
    """Return the scored and pruned phrase pairs of `text`. The result does not depend on `executor`."""
    counter, source, target = _extract_shards(text, settings, executor)
    pairs, statistics = _merge_blocks(counter, source, target, settings, executor)
    del counter
    spool = Spool[ScoredBlock](executor.memory // 4)
    blocks = track(pairs.iter_batches(), "Scoring phrases", len(pairs.bounds) - 1)
    for block in executor.map(score_pairs, blocks, statistics, settings):
        spool.append(block)
    del pairs, statistics
    scored = spool.concatenate()
    offsets = np.zeros(len(scored.keys) + 1, np.int64)
    np.cumsum(scored.entry_counts, out=offsets[1:])  # in place, because there may be a hundred million
    return Entries(source.words, target.words, target.link_starts, target.links, scored.keys, offsets, *scored[2:])


class _AlignedTokensBuilder:
    """Concatenates the `AlignedTokens` of consecutive shards, whose positions each start at zero."""

    def __init__(self, memory: int) -> None:
        self.token_count = self._link_count = 0
        self._spool = Spool[_TokenBlock](memory)
        self._spool.append(_TokenBlock(np.empty(0, np.float32), np.zeros(1, np.int32), np.empty(0, np.int32)))

    def append(self, tokens: AlignedTokens, link_offset: int) -> None:
        link_ends = tokens.link_starts[1:] + self._link_count
        self._spool.append(_TokenBlock(tokens.lexical_weights, link_ends, tokens.links + link_offset))
        self.token_count += len(tokens.words)
        self._link_count += len(tokens.links)

    def build(self, words: Int32s) -> AlignedTokens:
        lexical_weights, link_starts, links = self._spool.concatenate()
        return AlignedTokens(words, link_starts, links, lexical_weights)


def _extract_shards(
    text: AlignedText, settings: PhraseSettings, executor: Executor
) -> tuple[ExternalCounter, AlignedTokens, AlignedTokens]:
    word_pairs = estimate_word_pairs(text, executor)
    counter = ExternalCounter(executor.memory // 4)
    source, target = _AlignedTokensBuilder(executor.memory // 16), _AlignedTokensBuilder(executor.memory // 16)
    results = executor.map(extract_phrases, track(text, "Extracting phrases"), word_pairs, settings.max_length)
    for run, shard_source, shard_target in results:
        source_offset, target_offset = source.token_count, target.token_count
        rows = np.require(run.rows, requirements="W")  # an array from a cluster may be read-only
        rows[:, SOURCE_START] += source_offset
        rows[:, TARGET_START] += target_offset
        counter.add(Counts(rows, run.totals))
        source.append(shard_source, target_offset)
        target.append(shard_target, source_offset)
    return counter, source.build(text.bitext.source.tokens), target.build(text.bitext.target.tokens)


def _merge_blocks(
    counter: ExternalCounter, source: AlignedTokens, target: AlignedTokens, settings: PhraseSettings, executor: Executor
) -> tuple[Spool[MergedPairs], TableStatistics]:
    pairs = Spool[MergedPairs](executor.memory // 4)
    target_counters = ExternalCounter(executor.memory // 16), ExternalCounter(executor.memory // 16)
    counts_of_counts = np.zeros(settings.good_turing_limit + 1, np.int64)
    blocks = track(counter.iter_blocks(), "Merging phrases", len(counter.compute_block_boundaries()) - 1)
    for block, runs, block_counts_of_counts in executor.map(_merge_block, blocks, source, target, settings):
        pairs.append(block)
        counts_of_counts += block_counts_of_counts
        for target_counter, run in zip(target_counters, runs, strict=False):
            target_counter.add(run)
    keys, target_counts = _sum_target_counts(target_counters[0], executor)
    continuation_counts = np.empty(0, np.float32)
    if len(target_counters[1]):
        continuation_counts = _sum_target_counts(target_counters[1], executor).counts
    return pairs, TableStatistics(
        keys, compute_bucket_starts(keys), target_counts, continuation_counts, counts_of_counts, pairs.bounds[-1]
    )


def _merge_block(
    block: Counts, source: AlignedTokens, target: AlignedTokens, settings: PhraseSettings
) -> tuple[MergedPairs, list[Counts], Int64s]:
    """Return a block's pairs, their partial sums of c(e) and, for Kneser-Ney, N1+(., e), and the counts of counts."""
    pairs = merge_pairs(block, source, target)
    targets = np.stack([pairs.target_keys >> np.uint64(32), pairs.target_keys], axis=1).astype(np.uint32)
    runs = [reduce_by_key(Counts(targets, pairs.counts), 2)]
    if settings.smoothing == Smoothing.KNESER_NEY:
        runs.append(reduce_by_key(Counts(targets, np.ones_like(pairs.counts)), 2))
    return pairs, runs, compute_counts_of_counts(pairs.counts, settings.good_turing_limit)


def _sum_target_counts(counter: ExternalCounter, executor: Executor) -> _TargetCounts:
    spool = Spool[_TargetCounts](executor.memory // 8)
    for rows, counts in executor.map(reduce_by_key, counter.iter_blocks(), 2):
        spool.append(_TargetCounts(pack_leading_columns(rows), counts))
    return spool.concatenate()
