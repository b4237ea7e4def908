"""The aligner: trained on a bitext, stored, and applied to that text or any other."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from smt.align import decoding
from smt.align.classifier import LinkClassifier, load_bundled_classifier
from smt.align.dictionary_prior import DictionaryEntry, DictionaryPrior
from smt.align.hmm import HmmTransitionModel
from smt.align.ibm import Ibm2PositionModel
from smt.align.inference import Parameters, encode_vocabularies, split_shards
from smt.align.migration import migrate_from_version_1
from smt.align.settings import THRESHOLD_METHODS, AlignSettings, Method
from smt.align.statistics import LinkStatistics
from smt.align.training import TrainingResult, run_em
from smt.align.translation_table import BackoffLevel
from smt.align.validation import check_sides
from smt.common.arrays import compute_offsets
from smt.common.progress import track
from smt.common.store import Model
from smt.corpus.coded import Bitext
from smt.corpus.links import LinkPosteriors, Links
from smt.errors import InputError
from smt.executor import SERIAL, Executor

logger = logging.getLogger(__name__)

DEFAULT_SETTINGS = AlignSettings()
DEFAULT_MIN_POSTERIOR = 0.01


@dataclass(frozen=True, eq=False)
class Aligner(Model):
    """Both directions of an alignment model. A pair's links depend only on that pair and on the model."""

    KIND = "aligner"
    VERSION = 2

    settings: AlignSettings
    levels: tuple[BackoffLevel, ...]
    position_models: tuple[Ibm2PositionModel, ...]
    """Forward and reverse for IBM2, otherwise empty."""
    transition_models: tuple[HmmTransitionModel, ...]
    """Forward and reverse for the HMM, otherwise empty."""
    statistics: LinkStatistics
    classifier: LinkClassifier
    dictionary: DictionaryPrior | None = None
    languages: tuple[str, str] | None = None
    """The languages of the tokenisers, if `smt align --raw` trained the model."""

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return migrate_from_version_1(fields)

    @classmethod
    def train(
        cls,
        bitext: Bitext,
        settings: AlignSettings = DEFAULT_SETTINGS,
        executor: Executor = SERIAL,
        *,
        dictionary: Sequence[DictionaryEntry] | None = None,
    ) -> Self:
        """Train on the pairs of `bitext` that have 1 to `settings.max_length` tokens on each side.

        `dictionary` is a lexical prior: (source term, target term) entries, optionally with a probability.
        """
        prior = None if dictionary is None else DictionaryPrior.build(dictionary, settings.dictionary)
        return cls._from_result(run_em(bitext.select_usable(settings.max_length), settings, prior, executor), settings)

    def continue_training(
        self, bitext: Bitext, executor: Executor = SERIAL, *, dictionary: Sequence[DictionaryEntry] | None = None
    ) -> Self:
        """Return a model of this model's training text and `bitext` together. EM passes only over `bitext`.

        `dictionary`, if given, replaces this model's dictionary.
        """
        settings, previous = self.settings, TrainingResult(self.parameters, self.statistics)
        prior = self.dictionary if dictionary is None else DictionaryPrior.build(dictionary, settings.dictionary)
        result = run_em(bitext.select_usable(settings.max_length), settings, prior, executor, previous)
        return replace(self._from_result(result, settings), classifier=self.classifier, languages=self.languages)

    @classmethod
    def _from_result(cls, result: TrainingResult, settings: AlignSettings) -> Self:
        levels, models, dictionary, _ = result.parameters
        positions = tuple(model for model in models if isinstance(model, Ibm2PositionModel))
        transitions = tuple(model for model in models if isinstance(model, HmmTransitionModel))
        return cls(settings, levels, positions, transitions, result.statistics, load_bundled_classifier(), dictionary)

    @property
    def parameters(self) -> Parameters:
        return Parameters(self.levels, self.position_models or self.transition_models, self.dictionary, self.settings)

    def align(self, bitext: Bitext, executor: Executor = SERIAL) -> Links:
        """Return the sorted links of each pair. A pair with an empty or overlong side has none."""
        if self.settings.method in THRESHOLD_METHODS:
            links = Links.concatenate(
                part.links for part in self._score_links(bitext, executor, self.settings.threshold)
            )
        else:
            links = Links.concatenate(self._decode(decoding.decode_and_symmetrise, bitext, executor))
        return self._insert_skipped_pairs(links, bitext)

    def compute_posteriors(
        self, bitext: Bitext, executor: Executor = SERIAL, *, min_posterior: float = DEFAULT_MIN_POSTERIOR
    ) -> LinkPosteriors:
        """Return the links whose probability exceeds `min_posterior`, with those probabilities.

        They are the classifier's under the method `classifier`, and otherwise the geometric mean of the posteriors in
        the two directions.
        """
        if not 0 <= min_posterior < 1:
            raise InputError(f"`min_posterior` must be in [0, 1), got {min_posterior}.")
        posteriors = LinkPosteriors.concatenate(self._score_links(bitext, executor, min_posterior))
        return replace(posteriors, links=self._insert_skipped_pairs(posteriors.links, bitext))

    def linking(self, method: Method | None = None, threshold: float | None = None) -> Self:
        """Return the same model with another `method` or `threshold`."""
        method = method or self.settings.method
        threshold = self.settings.threshold if threshold is None else threshold
        return replace(self, settings=replace(self.settings, method=method, threshold=threshold))

    def check_sides(self, bitext: Bitext) -> None:
        """Raise `InputError` if the words of `bitext` show that its sides are swapped relative to the training text."""
        check_sides(bitext, self.levels[-1])

    def report_skipped_pairs(self, bitext: Bitext) -> None:
        """Log how many pairs of `bitext` get no links because of their lengths."""
        if skipped_count := np.count_nonzero(~bitext.get_length_mask(self.settings.max_length)):
            message = "Skipped %d of %d pairs, which have an empty side or more than %d tokens."
            logger.warning(message, skipped_count, len(bitext), self.settings.max_length)

    def _score_links(self, bitext: Bitext, executor: Executor, threshold: float) -> Iterable[LinkPosteriors]:
        if self.settings.method != Method.CLASSIFIER:
            return self._decode(decoding.decode_posteriors, bitext, executor, threshold)
        return self._decode(decoding.classify_candidates, bitext, executor, threshold, self.statistics, self.classifier)

    def _decode[Result](
        self, function: Callable[..., Result], bitext: Bitext, executor: Executor, *arguments: Any
    ) -> Iterable[Result]:
        """Map a function of `decoding` over the shards of the usable pairs."""
        is_usable = bitext.get_length_mask(self.settings.max_length)
        shards = split_shards(bitext if is_usable.all() else bitext.select(is_usable))
        vocabularies = encode_vocabularies(bitext, self.parameters)
        results = executor.map(function, shards, vocabularies, self.parameters, *arguments)
        return track(results, "Choosing links", len(shards))

    def _insert_skipped_pairs(self, links: Links, bitext: Bitext) -> Links:
        link_counts = np.zeros(len(bitext), np.int64)
        link_counts[bitext.get_length_mask(self.settings.max_length)] = np.diff(links.offsets)
        return replace(links, offsets=compute_offsets(link_counts))


def align(
    bitext: Bitext,
    settings: AlignSettings = DEFAULT_SETTINGS,
    executor: Executor = SERIAL,
    *,
    dictionary: Sequence[DictionaryEntry] | None = None,
) -> Links:
    """Train an `Aligner` on `bitext`, and return the links of `bitext`."""
    return Aligner.train(bitext, settings, executor, dictionary=dictionary).align(bitext, executor)
