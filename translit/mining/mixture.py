"""The mixture of transliterations and noise (Sajjad et al. 2012; HCCL's equations 3 to 5), fitted by EM."""

from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s
from smt.corpus.coded import Bitext, Corpus, Sentences
from smt.executor import SERIAL, Executor
from translit.mining.lattice import EPSILON, MIN_PROBABILITY, Expectation, compute_expectation
from translit.settings import MiningSettings


class Mixture(NamedTuple):
    """The parameters and statistics of a fitted mixture."""

    units: Float64s  # indexed by source and target character
    source_unigrams: Float64s
    target_unigrams: Float64s
    noise_prior: float  # λ
    log_likelihood: float
    iterations: int
    active_unit_count: int  # of units with an expected count above one half

    def compute_log_odds(self, pairs: Bitext, executor: Executor = SERIAL) -> Float64s:
        """Return the posterior log odds that each of `pairs` is a transliteration."""
        transliteration = _run_e_step(pairs, self.units, np.full(len(pairs), np.inf), executor).probabilities
        noise = compute_noise_probability(pairs, self.source_unigrams, self.target_unigrams)
        return np.log(transliteration) - np.log(noise) + np.log(1 / self.noise_prior - 1)


def compute_noise_probability(pairs: Bitext, source_unigrams: Float64s, target_unigrams: Float64s) -> Float64s:
    """Return p_ntr(e, f) of each pair: the product of the unigram probabilities of its characters (equation 4)."""
    source = np.multiply.reduceat(source_unigrams[pairs.source.tokens], pairs.source.offsets[:-1])
    target = np.multiply.reduceat(target_unigrams[pairs.target.tokens], pairs.target.offsets[:-1])
    return np.asarray(source * target + MIN_PROBABILITY)


def fit_mixture(
    pairs: Bitext,
    fixed_prior: float | None = None,
    settings: MiningSettings = MiningSettings(),
    executor: Executor = SERIAL,
) -> Mixture:
    """Run EM on `pairs` of character sequences, from uniform units. λ is `fixed_prior`, or else starts at one half."""
    source_unigrams = _estimate_unigrams(pairs.source, settings.pseudo_count)
    target_unigrams = _estimate_unigrams(pairs.target, settings.pseudo_count)
    noise = compute_noise_probability(pairs, source_unigrams, target_unigrams)
    prior = 0.5 if fixed_prior is None else fixed_prior
    counts = np.zeros((len(pairs.source.vocabulary) + 1, len(pairs.target.vocabulary) + 1))
    previous_likelihood, iterations = -np.inf, 0
    while True:
        units = _run_m_step(counts + settings.pseudo_count)
        counts, transliteration = _run_e_step(pairs, units, noise * prior / (1 - prior), executor)
        total = (1 - prior) * transliteration + prior * noise  # equation 5
        likelihood, iterations = float(np.log(total).sum()), iterations + 1
        if likelihood - previous_likelihood < settings.tolerance * len(noise) or iterations >= settings.max_iterations:
            active_unit_count = int((counts > 0.5).sum())
            return Mixture(units, source_unigrams, target_unigrams, prior, likelihood, iterations, active_unit_count)
        previous_likelihood = likelihood
        if fixed_prior is None:
            prior = float(np.mean(prior * noise / total).clip(1e-9, 1 - 1e-9))


def compute_likelihood_gain(mixture: Mixture, pairs: Bitext, executor: Executor = SERIAL) -> float:
    """Return the log likelihood that `mixture` gains on its training `pairs` over a baseline, per active unit.

    The baseline is the noise model or, if it is better, the mixture on the same words mismatched: units can also fit
    what all words of two languages have in common, such as alternating vowels and consonants.
    """
    noise = np.log(compute_noise_probability(pairs, mixture.source_unigrams, mixture.target_unigrams)).sum()
    mismatched = Bitext(pairs.source, pairs.target.select(np.roll(np.arange(len(pairs)), len(pairs) // 2)))
    log_odds = mixture.compute_log_odds(mismatched, executor)
    mismatched_gain = (np.log(mixture.noise_prior) + np.logaddexp(0, log_odds)).sum()
    return float(mixture.log_likelihood - noise - max(mismatched_gain, 0)) / max(mixture.active_unit_count, 1)


def _estimate_unigrams(words: Corpus, pseudo_count: float) -> Float64s:
    counts = words.count_tokens() + pseudo_count
    return np.asarray(counts / counts.sum())


def _run_e_step(pairs: Bitext, units: Float64s, noise: Float64s, executor: Executor) -> Expectation:
    shards = [
        (*shard, noise[start:stop])
        for shard, (start, stop) in zip(pairs.split_shards(), pairs.compute_shard_bounds(), strict=True)
    ]
    counts, probabilities = zip(*executor.map(_compute_shard_expectation, shards, units), strict=True)
    return Expectation(np.sum(counts, axis=0), np.concatenate(probabilities))


def _compute_shard_expectation(shard: tuple[Sentences, Sentences, Float64s], units: Float64s) -> Expectation:
    source, target, noise = shard
    return compute_expectation(source, target, units, noise)


def _run_m_step(counts: Float64s) -> Float64s:
    return np.asarray(counts / (counts.sum() - counts[EPSILON, EPSILON]))
