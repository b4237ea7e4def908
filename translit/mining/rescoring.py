"""Rescoring of mined pairs with n-gram features, which the mixture's unigram models ignore.

A pair gains if its unit bigrams are typical of transliterations, and loses if its character n-grams are more typical
of the whole list than those of transliterations are. Counts are leave-one-out, so a chance match cannot support itself.
"""

import numpy as np

from smt.common.arrays import Float64s, Int64s
from smt.corpus.coded import Bitext, Corpus
from translit.mining.lattice import EPSILON, Alignments, compute_viterbi_alignments
from translit.settings import MiningSettings


def compute_sigmoid(log_odds: Float64s) -> Float64s:
    """Return the probability for each of `log_odds`, without overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def rescore_log_odds(pairs: Bitext, log_odds: Float64s, units: Float64s, settings: MiningSettings) -> Float64s:
    """Return the `log_odds` of `pairs`, adjusted by the n-gram features. `units` holds the mixture's probabilities."""
    rows = np.flatnonzero(log_odds > settings.min_log_odds)
    if not len(rows):
        return log_odds
    shortlist = pairs.select(rows)
    alignments = compute_viterbi_alignments(shortlist.source.slice(), shortlist.target.slice(), units)
    weights = compute_sigmoid(log_odds[rows])
    unit_gain = _compute_unit_gain(alignments, weights, settings.unit_smoothing)
    character_gain = _compute_character_gain(pairs.source, settings) + _compute_character_gain(pairs.target, settings)
    adjustment = settings.unit_weight * unit_gain - settings.character_weight * character_gain[rows]
    rescored = log_odds.copy()
    rescored[rows] += adjustment - np.average(adjustment, weights=weights) + settings.log_odds_bias
    return rescored


def compute_context_gain(
    events: Int64s, contexts: list[Int64s], offsets: Int64s, weights: Float64s, smoothing: float
) -> Float64s:
    """Return the sum of log p(event | contexts) / p(event) over each row.

    `events` and each of `contexts` have one entry for each item of the rows at `offsets`, and one more for each row's
    end. Each context is interpolated with the preceding one. An event counts with its row's entry of `weights`, except
    in its own estimate.
    """
    event_weights = np.repeat(weights, np.diff(offsets) + 1)

    def count_others(keys: Int64s) -> Float64s:
        return np.asarray(np.bincount(keys, event_weights)[keys] - event_weights)

    type_count = events.max() + 1
    unigram = (count_others(events) + smoothing / type_count) / (event_weights.sum() - event_weights + smoothing)
    probability = unigram
    for context in contexts:
        counts = count_others(_compact_keys(context * type_count + events))
        probability = (counts + smoothing * probability) / (count_others(context) + smoothing)
    return np.add.reduceat(np.log(probability / unigram), offsets[:-1] + np.arange(len(weights)))


def _compute_unit_gain(alignments: Alignments, weights: Float64s, smoothing: float) -> Float64s:
    """Return each alignment's gain from conditioning a unit on the preceding edit operation and unit."""
    source, target, offsets = alignments
    units = _add_boundaries(_compact_keys(source.astype(np.int64) << 32 | target + 1), offsets)
    operations = _add_boundaries((source == EPSILON) + 2 * (target == EPSILON), offsets)
    return compute_context_gain(units, [np.roll(operations, 1), np.roll(units, 1)], offsets, weights, smoothing)


def _compute_character_gain(words: Corpus, settings: MiningSettings) -> Float64s:
    """Return each word's gain from a character n-gram model of `words` over their unigram model."""
    characters = _add_boundaries(words.tokens.astype(np.int64), words.offsets)
    contexts = [np.roll(characters, 1)]
    while len(contexts) < settings.character_order - 1:
        extended = np.roll(contexts[-1], 1) * (len(words.vocabulary) + 1) + contexts[0]
        contexts.append(_compact_keys(np.where(contexts[0] == 0, 0, extended)))  # a history ends at the word's start
    return compute_context_gain(characters, contexts, words.offsets, np.ones(len(words)), settings.character_smoothing)


def _add_boundaries(values: Int64s, offsets: Int64s) -> Int64s:
    """Return `values` + 1, with a 0 after each row."""
    return np.insert(values + 1, offsets[1:], 0)


def _compact_keys(keys: Int64s) -> Int64s:
    """Return small integers with the same order and equalities as `keys`."""
    if keys.max() < 4 * len(keys):
        return keys
    return np.unique_inverse(keys).inverse_indices
