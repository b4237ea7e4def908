"""The evaluation of a similarity model: its scores on each set, their agreement with the gold, and OOV counts."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from embeddings.evaluate.correlation import Interval
from semeval.evaluation.datasets import Dataset, Origin
from semeval.evaluation.metrics import (
    Score,
    compute_global_scores,
    compute_score_interval,
    official_score,
    warn_if_constant,
)
from semeval.explanation import Comparison, TermTranslation, TranslationMethod
from smt.common.cache import compute_digest
from smt.errors import InputError

SCORE_DECIMALS = 4
"""A system's scores are rounded to this precision before evaluation, so that the official scorer agrees."""
MIN_EXPECTED_COVERAGE = 0.5

Datasets = Sequence[Dataset] | Mapping[str, Dataset]
"""Sets named by their languages, or by the keys of a mapping if several have the same languages."""

logger = logging.getLogger(__name__)


class SimilarityModel(Protocol):
    """Anything that scores pairs of terms."""

    def scores(self, pairs: list[tuple[str, str]], languages: tuple[str, str], /) -> Iterable[float | None]:
        """Return one score for each pair, on any scale, higher for more similar; NaN or None if it has none."""


@runtime_checkable
class ExplainableModel(Protocol):
    """A model that also explains its scores. `System` documents these members."""

    @property
    def signature(self) -> dict[str, Any]: ...

    @property
    def neutral_score(self) -> float: ...

    def check_libraries(self, language_pairs: Iterable[tuple[str, str]], /) -> None: ...

    def check_languages(self, languages: Iterable[str], /) -> object: ...

    def compare(self, pairs: list[tuple[str, str]], languages: tuple[str, str], /) -> list[Comparison]: ...


class OovCounts(NamedTuple):
    """The HCCL paper's Table 3, in distinct terms: OOV before transliteration, after it, and without any vector."""

    before: int
    after: int
    final: int


@dataclass(frozen=True)
class SetResult:
    """A model's result on one set."""

    dataset: Dataset
    scores: list[float]
    """One for each pair; NaN for an uncovered pair."""
    neutral_score: float
    """Stands for an uncovered pair in `output`."""
    comparisons: list[Comparison] | None = None
    """None if the model does not explain its scores."""
    seed: int = 0

    @classmethod
    def from_comparisons(
        cls, dataset: Dataset, comparisons: list[Comparison], neutral_score: float, seed: int = 0
    ) -> SetResult:
        """Return the result of `comparisons`, one for each pair of `dataset`, rounded to `SCORE_DECIMALS`."""
        scores = [round(comparison.score, SCORE_DECIMALS) for comparison in comparisons]
        return cls(dataset, scores, round(neutral_score, SCORE_DECIMALS), comparisons, seed)

    @cached_property
    def output(self) -> list[float]:
        """The submitted number for each pair, from which `score` is computed."""
        return [self.neutral_score if math.isnan(score) else score for score in self.scores]

    @cached_property
    def score(self) -> Score | None:
        """None without gold scores."""
        return official_score(self.dataset.gold, self.output) if self.dataset.gold else None

    @cached_property
    def interval(self) -> Interval | None:
        """The 95% interval of the official score; None without gold scores."""
        return compute_score_interval(self.dataset.gold, self.output, self.seed) if self.dataset.gold else None

    @cached_property
    def uncovered_count(self) -> int:
        """The number of pairs without a score."""
        return sum(map(math.isnan, self.scores))

    @property
    def coverage(self) -> float:
        """The fraction of pairs that have a score."""
        return 1 - self.uncovered_count / len(self.scores)

    @cached_property
    def terms(self) -> dict[tuple[str, str], TermTranslation | None]:
        """The translation of each distinct (language, term), in order of appearance; None without `comparisons`."""
        first_language, second_language = self.dataset.languages
        terms: dict[tuple[str, str], TermTranslation | None] = {}
        for index, (first, second) in enumerate(self.dataset.pairs):
            comparison = self.comparisons[index] if self.comparisons else None
            terms[first_language, first] = comparison.first if comparison else None
            terms[second_language, second] = comparison.second if comparison else None
        return terms

    @cached_property
    def routes(self) -> dict[TranslationMethod, int]:
        """The number of distinct terms by translation method, for the methods that occur."""
        counts = Counter(translation.route for translation in self.terms.values() if translation)
        return {method: counts[method] for method in TranslationMethod if counts[method]}

    @cached_property
    def oovs(self) -> OovCounts | None:
        """None without `comparisons`."""
        if not (translations := list(filter(None, self.terms.values()))):
            return None
        return OovCounts(
            sum(translation.oov_before for translation in translations),
            sum(translation.oov_after for translation in translations),
            self.routes.get(TranslationMethod.NONE, 0),
        )

    def build_summary(self) -> dict[str, Any]:
        """Return this set's entry in scores.json."""
        return {
            **(asdict(self.score) if self.score else dict.fromkeys(("official", "pearson", "spearman"))),
            "interval": self.interval and list(self.interval),
            "pairs": len(self.scores),
            "coverage": self.coverage,
            "neutral_score": self.neutral_score,
            "terms": len(self.terms),
            "oov": self.oovs and self.oovs._asdict(),
            "routes": self.routes,
        }


@dataclass(frozen=True)
class Evaluation:
    """Results by set name, and the signature of the version, settings and data that produced them."""

    sets: dict[str, SetResult]
    signature: dict[str, Any]

    @property
    def origin(self) -> Origin:
        """The origin of the first set."""
        return next(iter(self.sets.values())).dataset.origin

    @property
    def global_scores(self) -> dict[str, float]:
        """By subtask, where enough of its sets were scored."""
        return compute_global_scores(
            {name: result.score.official for name, result in self.sets.items() if result.score}
        )

    def build_summary(self) -> dict[str, Any]:
        """Return the content of scores.json."""
        return {
            "data": self.origin,
            "sets": {name: result.build_summary() for name, result in self.sets.items()},
            "global": self.global_scores,
            "signature": self.signature,
        }


def evaluate(system: SimilarityModel, datasets: Datasets, seed: int = 0) -> Evaluation:
    """Score the pairs of each set with `system`: a `System`, or any other `SimilarityModel`.

    For the correlations, an uncovered pair gets the `System`'s neutral score, or another model's mean score on the set.
    `seed` determines the bootstrap resamples.
    """
    named_datasets = name_datasets(datasets)
    validate_model(system, named_datasets.values())
    results = {name: _evaluate_set(system, dataset, seed) for name, dataset in named_datasets.items()}
    for name, result in results.items():
        if result.dataset.gold:
            warn_if_constant(result.dataset.gold, f"The gold of {name}")
        warn_if_uncovered(result, name)
    signature = system.signature if isinstance(system, ExplainableModel) else {"model": type(system).__name__}
    digest = compute_digest([(name, dataset.pairs, dataset.gold) for name, dataset in named_datasets.items()])
    return Evaluation(results, {**signature, "pairs": digest})


def name_datasets(datasets: Datasets) -> dict[str, Dataset]:
    """Return `datasets` by name. Raise InputError if there is none, one is empty, or two have the same name."""
    named = dict(datasets) if isinstance(datasets, Mapping) else {dataset.name: dataset for dataset in datasets}
    if not named or not all(dataset.pairs for dataset in named.values()):
        raise InputError("`datasets` must have at least one set, and each set at least one pair.")
    if len(named) < len(datasets):
        raise InputError("Two of `datasets` have the same languages. Pass a dict that gives each a name.")
    return named


def validate_model(model: SimilarityModel, datasets: Iterable[Dataset]) -> None:
    """Raise InputError, before any training, if `model` is a system that lacks a language or library for `datasets`."""
    if isinstance(model, ExplainableModel):
        language_pairs = [dataset.languages for dataset in datasets]
        model.check_languages([language for languages in language_pairs for language in languages])
        model.check_libraries(language_pairs)


def warn_if_uncovered(result: SetResult, name: str) -> None:
    """Log a warning if a system covers less than `MIN_EXPECTED_COVERAGE` of the set `name`."""
    if result.comparisons and result.coverage < MIN_EXPECTED_COVERAGE:
        message = "%d of the %d %s pairs are uncovered. Check `pair`, or add a dictionary with `corpora`."
        logger.warning(message, result.uncovered_count, len(result.scores), name)


def _evaluate_set(model: SimilarityModel, dataset: Dataset, seed: int) -> SetResult:
    if isinstance(model, ExplainableModel):
        comparisons = model.compare(dataset.pairs, dataset.languages)
        return SetResult.from_comparisons(dataset, comparisons, model.neutral_score, seed)
    scores = _validate_scores(model.scores(list(dataset.pairs), dataset.languages), dataset)
    covered_scores = [score for score in scores if not math.isnan(score)]
    return SetResult(dataset, scores, fmean(covered_scores or [0.0]), seed=seed)


def _validate_scores(scores: Iterable[float | None], dataset: Dataset) -> list[float]:
    requirement = f"A model must return one finite number, NaN or None for each of the {len(dataset.pairs)} pairs"
    try:
        values = [math.nan if score is None else float(score) for score in scores]
    except (TypeError, ValueError) as error:
        raise InputError(f"{requirement} of {dataset.name}: {error}.") from error
    if len(values) != len(dataset.pairs) or np.isinf(values).any():
        raise InputError(
            f"{requirement} of {dataset.name}, got {len(values)}, of which {np.isinf(values).sum()} infinite."
        )
    return values
