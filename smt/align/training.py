"""EM over shards. Workers compute expected counts, which are summed here in shard order for reproducibility."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.counts import CountEntries, PairCounter
from smt.align.dictionary_prior import DictionaryPrior
from smt.align.hmm import HmmTransitionModel
from smt.align.ibm import Ibm2PositionModel
from smt.align.inference import (
    DistortionModel,
    ExpectedCounts,
    Parameters,
    compute_expected_counts,
    encode_vocabularies,
    split_shards,
)
from smt.align.orthography import OrthographicFeatures
from smt.align.settings import AlignModel, AlignSettings
from smt.align.statistics import LinkStatistics
from smt.align.translation_table import BackoffLevel, HashedVocabulary, TranslationTable
from smt.common.progress import track
from smt.corpus.coded import Bitext, Corpus
from smt.executor import Executor


class TrainingResult(NamedTuple):
    """The result of `run_em`, from which a later call can continue."""

    parameters: Parameters
    statistics: LinkStatistics


def run_em(
    bitext: Bitext,
    settings: AlignSettings,
    dictionary: DictionaryPrior | None,
    executor: Executor,
    previous: TrainingResult | None = None,
) -> TrainingResult:
    """Run EM on `bitext`, in which no sentence is empty or longer than `settings.max_length`.

    With `previous`, EM starts from that model's tables and adds their counts in every M step. Otherwise the word level
    is first counted in the last IBM1 iteration. By then the stems have ruled out most links, so the table of all
    co-occurring words is never built.
    """
    # In the first iteration a link's posteriors multiply to about 1 / cell count, which must exceed the cut-off.
    mean_cell_count = float(np.mean(bitext.source.lengths * bitext.target.lengths))
    settings = replace(settings, min_posterior=min(settings.min_posterior, 0.1 / mean_cell_count))
    sides = (_build_vocabularies(corpus, settings.stem_length) for corpus in (bitext.source, bitext.target))
    levels = tuple(map(BackoffLevel, *sides, strict=True))
    base_counts: list[CountEntries] = []
    if previous:
        levels, base_counts = _merge_levels(levels, previous.parameters.levels)
    parameters = Parameters(levels, (), dictionary, settings)
    vocabularies, shards = encode_vocabularies(bitext, parameters), split_shards(bitext)
    statistics = LinkStatistics.allocate(levels[-1].source.id_count, levels[-1].target.id_count)
    parameters = parameters._replace(levels=levels if previous else levels[:1])
    iteration_count = settings.ibm1_iteration_count + settings.iteration_count
    for iteration in range(1, iteration_count + 1):
        if iteration == max(1, settings.ibm1_iteration_count):
            parameters = parameters._replace(levels=parameters.levels + levels[len(parameters.levels) :])
        if iteration == settings.ibm1_iteration_count + 1:
            parameters = parameters._replace(distortion_models=_initialise_distortion(bitext, settings, previous))
        results = executor.map(compute_expected_counts, shards, vocabularies, parameters, iteration == iteration_count)
        description = f"Aligning, iteration {iteration} of {iteration_count}"
        parameters = _run_m_step(parameters, track(results, description, len(shards)), base_counts, statistics)

    if previous:
        parameters = _merge_distortion(parameters, previous.parameters)
        statistics.add_previous(previous.statistics, previous.parameters.levels[-1], levels[-1])
    for word_statistics, vocabulary in zip((statistics.source, statistics.target), vocabularies, strict=True):
        word_statistics.affix_classes[:, vocabulary.level_ids[-1]] = vocabulary.shapes.affix_classes
    statistics.estimate_affix_associations(parameters.levels[-1], settings.features.smoothing)
    return TrainingResult(parameters, statistics)


def _build_vocabularies(corpus: Corpus, stem_length: int) -> list[HashedVocabulary]:
    """Return the vocabulary of each back-off level."""
    features, counts = OrthographicFeatures.compute(corpus.vocabulary, stem_length), corpus.count_tokens()
    level_hashes = [features.stem_hashes, features.word_hashes] if stem_length else [features.word_hashes]
    return [HashedVocabulary.build(hashes, counts) for hashes in level_hashes]


def _initialise_distortion(
    bitext: Bitext, settings: AlignSettings, previous: TrainingResult | None
) -> tuple[DistortionModel, ...]:
    if settings.model == AlignModel.IBM2:
        widths, heights = bitext.source.lengths + 1, bitext.target.lengths + 1
        directions = (heights, widths), (widths, heights)
        return tuple(Ibm2PositionModel.initialise(*shapes, settings.tension) for shapes in directions)
    if settings.model == AlignModel.HMM:
        initial = HmmTransitionModel.initialise(settings.null_probability, settings.uniform_link_probability)
        return previous.parameters.distortion_models if previous else (initial, initial)
    return ()


def _run_m_step(
    parameters: Parameters,
    results: Iterable[ExpectedCounts],
    base_counts: Sequence[CountEntries],
    statistics: LinkStatistics,
) -> Parameters:
    """Sum `base_counts` (one array per level, or none) and the shards' `results`, and estimate new parameters.

    Any token statistics in `results` are added to `statistics`.
    """
    levels, distortion_models, _, settings = parameters
    capacities = (len(level.table.counts) // 2 if level.table else 0 for level in levels)
    counters = [PairCounter(1 if settings.agreement else 2, settings.max_entries, size) for size in capacities]
    for counter, entries in zip(counters, base_counts, strict=False):
        counter.add_entries(entries)
    distortion_counts = [model.allocate_counts() for model in distortion_models]
    for result in results:
        for counter, entries in zip(counters, result.lexical, strict=True):
            counter.add_entries(entries)
        for totals, (indices, counts) in zip(distortion_counts, result.distortion, strict=True):
            np.add.at(totals, indices, counts)
        for word_statistics, tokens in zip(
            (statistics.source, statistics.target), result.token_statistics, strict=False
        ):
            word_statistics.add_tokens(tokens)
    min_count = settings.pruning_factor * settings.min_posterior
    return parameters._replace(
        levels=tuple(
            level._replace(table=TranslationTable.estimate(counter.table, level.source, level.target, min_count))
            for level, counter in zip(levels, counters, strict=True)
        ),
        distortion_models=tuple(
            model.estimate_weights(counts) for model, counts in zip(distortion_models, distortion_counts, strict=True)
        ),
    )


def _merge_levels(
    levels: Sequence[BackoffLevel], previous_levels: Sequence[BackoffLevel]
) -> tuple[tuple[BackoffLevel, ...], list[CountEntries]]:
    """Return levels with the united vocabularies and the tables of `previous_levels`, and those tables' entries."""
    merged_levels, base_counts = [], []
    for level, previous in zip(levels, previous_levels, strict=True):
        source, target = level.source.merge_previous(previous.source), level.target.merge_previous(previous.target)
        base_counts.append(previous.export_counts(source, target))
        merged_levels.append(
            BackoffLevel(source, target, TranslationTable.estimate(base_counts[-1], source, target, 0))
        )
    return tuple(merged_levels), base_counts


def _merge_distortion(parameters: Parameters, previous: Parameters) -> Parameters:
    """Return `parameters` with distortion models that also reflect the training text of `previous`."""
    fraction = previous.levels[0].source.token_count / parameters.levels[0].source.token_count
    models: list[DistortionModel] = []
    for pair in zip(parameters.distortion_models, previous.distortion_models, strict=True):
        match pair:
            case HmmTransitionModel() as model, HmmTransitionModel() as previous_model:
                models.append(model.merge_previous(previous_model, fraction))
            case Ibm2PositionModel() as positions, Ibm2PositionModel() as previous_positions:
                models.append(positions.merge_previous(previous_positions))
    return parameters._replace(distortion_models=tuple(models))
