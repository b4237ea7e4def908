"""Finds the transliterations in a list of unlabelled word pairs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s
from smt.corpus.coded import Bitext
from smt.corpus.links import Links, count_links
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from translit.constants import DEFAULT_THRESHOLD, MAX_WORD_LENGTH, Languages, Pair
from translit.mining.filtering import remove_rare_characters, simplify_words
from translit.mining.mixture import Mixture, compute_likelihood_gain, fit_mixture
from translit.mining.rescoring import compute_sigmoid, rescore_log_odds
from translit.settings import MiningSettings

_MIN_REPORTED_PROBABILITY = 1e-4

logger = logging.getLogger(__name__)


class Correspondence(NamedTuple):
    """A unit and its probability. An empty side marks an insertion or a deletion."""

    source: str
    target: str
    probability: float


@dataclass(frozen=True)
class MiningResult:
    """The probability that each pair is a transliteration, and the fitted mixture. `noise_share` is the paper's λ."""

    pairs: Sequence[Pair]
    probabilities: Float64s
    noise_share: float = 1.0
    log_likelihood: float = 0.0
    iterations: int = 0
    correspondences: tuple[Correspondence, ...] = ()

    def transliterations(self, threshold: float = DEFAULT_THRESHOLD) -> list[Pair]:
        """Return the pairs with a probability above `threshold`, as they were given."""
        return list(compress(self.pairs, self.probabilities > threshold))


def mine(
    pairs: Sequence[Pair],
    noise_share: float | None = None,
    executor: Executor = SERIAL,
    *,
    languages: Languages = (None, None),
    settings: MiningSettings = MiningSettings(),
) -> MiningResult:
    """Fit the mixture to `pairs`, and score each of them. EM estimates λ unless `noise_share` fixes it.

    EM trains on the distinct pairs whose sides differ and have `settings.min_length` or more characters, none of them
    rare. The other pairs are scored too, except that those with a digit or two rare characters get probability 0.
    """
    check_noise_share(noise_share)
    sources, targets = (simplify_words((pair[side] for pair in pairs), languages[side]) for side in (0, 1))
    simplified = list(zip(sources, targets, strict=True))
    distinct = [pair for pair in dict.fromkeys(simplified) if all(pair)]
    is_different = np.array([source != target for source, target in distinct], np.bool_)
    characters, rare_counts = remove_rare_characters(distinct, is_different, settings)
    is_scorable = characters.get_length_mask(MAX_WORD_LENGTH) & (rare_counts <= settings.max_rare_characters)
    is_long = np.minimum(characters.source.lengths, characters.target.lengths) >= settings.min_length
    is_training_pair = is_scorable & is_long & (rare_counts == 0) & is_different
    if not is_training_pair.any():
        return MiningResult(pairs, np.zeros(len(pairs)))
    training_pairs = characters.select(is_training_pair)
    mixture = fit_mixture(training_pairs, noise_share, settings, executor)
    if (gain := compute_likelihood_gain(mixture, training_pairs, executor)) < settings.min_gain:
        message = "No transliteration is accepted: the gain over mismatched pairs is %.2f, below `min_gain=%g`."
        logger.info(message, gain, settings.min_gain)
        return MiningResult(pairs, np.zeros(len(pairs)), 1.0, mixture.log_likelihood, mixture.iterations)
    scorable = characters.select(is_scorable)
    log_odds = rescore_log_odds(scorable, mixture.compute_log_odds(scorable, executor), mixture.units, settings)
    probabilities = dict(zip(compress(distinct, is_scorable), compute_sigmoid(log_odds).tolist(), strict=True))
    return MiningResult(
        pairs,
        np.array([probabilities.get(pair, 0.0) for pair in simplified]),
        mixture.noise_prior,
        mixture.log_likelihood,
        mixture.iterations,
        _list_correspondences(mixture, scorable),
    )


def check_noise_share(noise_share: float | None) -> None:
    """Raise `InputError` unless `noise_share` is None or strictly between 0 and 1."""
    if noise_share is not None and not 0 < noise_share < 1:
        raise InputError(f"`noise_share` is a prior probability, and must be between 0 and 1, not {noise_share}.")


def extract_linked_pairs(bitext: Bitext, links: Links) -> list[Pair]:
    """Return the distinct word pairs that `links` joins one to one in `bitext`."""
    source, target, _ = count_links(bitext, links, one_to_one=True)
    return list(zip(bitext.source.vocabulary.decode(source), bitext.target.vocabulary.decode(target), strict=True))


def _list_correspondences(mixture: Mixture, characters: Bitext) -> tuple[Correspondence, ...]:
    """Return the units of `mixture` that are not negligible, the most probable first."""
    source, target = [*characters.source.vocabulary, ""], [*characters.target.vocabulary, ""]
    cells = np.argwhere(mixture.units > _MIN_REPORTED_PROBABILITY)
    units = [Correspondence(source[f], target[e], float(mixture.units[f, e])) for f, e in cells]
    return tuple(sorted((unit for unit in units if unit.source or unit.target), key=lambda unit: -unit.probability))
