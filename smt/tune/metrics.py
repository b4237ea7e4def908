"""The objectives of tuning. A metric is a function of sufficient statistics that are additive over sentences."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from smt.common.arrays import Float64s, Int32s, Int64s, compute_offsets
from smt.common.jit import jit_entry
from smt.decode.decoder import Tokens

BLEU_ORDER = 4


class Metric(Protocol):
    """Any object with these two methods can be tuned for."""

    def statistics(self, sentence: int, translations: Sequence[Tokens]) -> Float64s:
        """Return one row for each of `translations` of the development sentence with the index `sentence`."""

    def score(self, totals: Float64s) -> Float64s:
        """Return the corpus score, where higher is better, for each row of summed statistics in `totals`."""


@dataclass(frozen=True)
class ExactMatch:
    """The fraction of sentences whose translation equals one of their `references`."""

    references: Sequence[Collection[Tokens]]

    def statistics(self, sentence: int, translations: Sequence[Tokens]) -> Float64s:
        """Return the columns: 1 for a match and otherwise 0; 1."""
        references = set(map(tuple, self.references[sentence]))
        return np.array([(tuple(tokens) in references, 1) for tokens in translations], np.float64)

    def score(self, totals: Float64s) -> Float64s:
        """Return the accuracy, in [0, 1]."""
        return totals[..., 0] / totals[..., 1]


@dataclass(frozen=True)
class Bleu:
    """BLEU (Papineni et al. 2002) on tokens, with one reference per sentence.

    It equals sacreBLEU's with `-tok none`, which is too slow for the million translations that tuning scores.
    """

    references: Sequence[Tokens]

    def statistics(self, sentence: int, translations: Sequence[Tokens]) -> Float64s:
        """Return the columns: matched 1- to 4-grams; all 1- to 4-grams; the reference's length."""
        reference = self.references[sentence]
        ids = {word: index for index, word in enumerate(reference)}
        words = np.array([ids.get(word, -1) for tokens in translations for word in tokens], np.int32)
        offsets = compute_offsets(list(map(len, translations)))
        rows = np.zeros((len(translations), 2 * BLEU_ORDER + 1))
        reference_words = np.array([ids[word] for word in reference], np.int32)
        _count_matches(words, offsets, reference_words, np.full((len(reference), BLEU_ORDER), -1), rows)
        rows[:, BLEU_ORDER:-1] = np.maximum(np.diff(offsets)[:, None] - np.arange(BLEU_ORDER), 0)
        rows[:, -1] = len(reference)
        return rows

    def score(self, totals: Float64s) -> Float64s:
        """Return BLEU, in [0, 100]. An order without a match counts 0.001 matches, so that the score is not flat."""
        precisions = np.maximum(totals[..., :BLEU_ORDER], 1e-3) / np.maximum(totals[..., BLEU_ORDER:-1], 1)
        log_brevity_penalty = np.minimum(1 - totals[..., -1] / np.maximum(totals[..., BLEU_ORDER], 1), 0)
        return 100 * np.exp(np.log(precisions).mean(axis=-1) + log_brevity_penalty)


@jit_entry
def _count_matches(words: Int32s, offsets: Int64s, reference: Int32s, matched_by: Int64s, rows: Float64s) -> None:
    """Count clipped matches: each n-gram of a translation consumes the first equal, unmatched reference n-gram.

    `matched_by[position, n - 1]` is the last translation that matched the reference n-gram at `position`.
    """
    for row in range(len(rows)):
        for start in range(offsets[row], offsets[row + 1]):
            matched_orders = 0  # a bit mask
            for position in range(len(reference)):
                order, max_order = 0, min(BLEU_ORDER, offsets[row + 1] - start, len(reference) - position)
                while order < max_order and words[start + order] == reference[position + order]:
                    if not matched_orders >> order & 1 and matched_by[position, order] != row:
                        matched_by[position, order] = row
                        matched_orders |= 1 << order
                        rows[row, order] += 1
                    order += 1
