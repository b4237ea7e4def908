"""The outer loop of tuning: decode, merge the n-best lists with those of earlier rounds, optimise, and repeat."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s
from smt.common.progress import track
from smt.decode import Decoder, Hypothesis, Weights
from smt.decode.decoder import Tokens
from smt.decode.features import UNKNOWN
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.phrases import PhraseTable
from smt.tune.filtering import filter_table
from smt.tune.mert import HypothesisPool, MertSettings, optimise_weights
from smt.tune.metrics import Metric

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TuneSettings:
    """The settings of minimum error rate training."""

    rounds: int = 6
    """The maximum number of optimisations. The development set is decoded once more than that."""
    nbest: int = 100
    restarts: int = 20
    seed: int = 0
    mert: MertSettings = MertSettings()


class TuneResult(NamedTuple):
    """The best weights that were tried, with the metric's value for them and for the initial weights."""

    weights: Weights
    score: float
    initial_score: float


class _MergedLists:
    """The hypotheses of all rounds. Of those with equal features only the first is kept, since no other can win."""

    def __init__(self, metric: Metric, sentence_count: int) -> None:
        self._metric = metric
        self._keys: list[set[int]] = [set() for _ in range(sentence_count)]
        self._features: list[list[Float64s]] = [[] for _ in range(sentence_count)]
        self._statistics: list[list[Float64s]] = [[] for _ in range(sentence_count)]

    def add_hypotheses(self, sentence: int, hypotheses: list[Hypothesis]) -> None:
        by_key = {hash(hypothesis.features.tobytes()): hypothesis for hypothesis in reversed(hypotheses)}
        if new := [hypothesis for key, hypothesis in by_key.items() if key not in self._keys[sentence]][::-1]:
            self._keys[sentence].update(by_key)
            self._features[sentence].append(np.array([hypothesis.features for hypothesis in new]))
            tokens = [hypothesis.tokens for hypothesis in new]
            self._statistics[sentence].append(self._metric.statistics(sentence, tokens))

    def build_pool(self) -> HypothesisPool:
        features, statistics = (list(map(np.concatenate, arrays)) for arrays in (self._features, self._statistics))
        return HypothesisPool.from_lists(features, statistics)


def tune(
    decoder: Decoder,
    sentences: Sequence[Tokens],
    metric: Metric,
    settings: TuneSettings = TuneSettings(),
    extra: PhraseTable | None = None,
    executor: Executor = SERIAL,
) -> TuneResult:
    """Tune `decoder.weights` for `metric` on the tokenised source `sentences`, with `extra` as the second table.

    The result is never worse on `sentences` than the initial weights. As in Moses, `weights.unknown` is not tuned.
    """
    if not sentences:
        raise InputError("`sentences` is empty: tuning needs a development set.")
    decoder = replace(decoder, table=filter_table(decoder.table, sentences))
    lists, rng = _MergedLists(metric, len(sentences)), np.random.default_rng(settings.seed)
    trials: list[tuple[float, Weights]] = []
    for round_index in track(range(settings.rounds + 1), "Tuning", settings.rounds + 1):
        is_last = round_index == settings.rounds
        best_statistics = []
        translations = decoder.iter_translations(sentences, 1 if is_last else settings.nbest, extra, executor)
        for sentence, hypotheses in enumerate(translations):
            best_statistics.append(metric.statistics(sentence, [hypotheses[0].tokens])[0])
            lists.add_hypotheses(sentence, hypotheses)
        trials.append((float(metric.score(np.sum(best_statistics, axis=0))), decoder.weights))
        logger.debug("Tuning, round %d: %.4g with %s", round_index, *trials[-1])
        if is_last:
            break
        pool, initial = lists.build_pool(), decoder.weights.to_vector()
        if not len(features := np.setdiff1d(pool.find_varying_features(), [UNKNOWN])):
            break
        optimised = optimise_weights(pool, metric, initial, features, settings.restarts, rng, executor, settings.mert)
        if optimised is initial:
            break
        decoder = replace(decoder, weights=decoder.weights.with_vector(optimised))
    score, weights = max(trials, key=lambda trial: trial[0])
    return TuneResult(weights, score, trials[0][0])
