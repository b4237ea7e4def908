"""A bilingual dictionary as a lexical prior.

Entries are split into words, the headwords. A corpus word matches a headword if it begins with the headword's stem or
ends with the whole headword, which covers inflections, clitics and compounds without knowledge of the language.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.matrices import AlignmentMatrices, get_cell_index
from smt.align.orthography import HASH_MULTIPLIER, encode_characters, find_word_spans, normalise_to_lines
from smt.align.settings import DictionarySettings
from smt.common.arrays import Float32s, Float64s, Int32s, Int64s, UInt64s, compute_offsets, concatenate_ranges
from smt.common.jit import jit_entry
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Corpus
from smt.errors import InputError

type DictionaryEntry = tuple[str, str] | tuple[str, str, float]
"""A source term, a target term, and optionally a probability; the default is 1."""


class _SubstringHasher:
    """Polynomial hashes of any substrings of the normalised words of a vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        characters, base = encode_characters(vocabulary), HASH_MULTIPLIER % 2**64
        self.starts, self.lengths = find_word_spans(characters)
        powers, self._inverse_powers = (
            np.full(len(characters), factor, np.uint64).cumprod() for factor in (base, pow(base, -1, 2**64))
        )
        self._prefix_sums = np.append(np.uint64(0), (characters * powers).cumsum())

    def hash_substrings(self, starts: Int64s, lengths: Int64s) -> UInt64s:
        return (self._prefix_sums[starts + lengths] - self._prefix_sums[starts]) * self._inverse_powers[starts]

    def list_affix_lengths(self, min_lengths: Int64s) -> tuple[Int64s, Int64s]:
        """Return word ids and lengths: each word with every length from its entry in `min_lengths` up to its own."""
        min_lengths = np.minimum(min_lengths, self.lengths)
        counts = self.lengths - min_lengths + 1
        return np.repeat(np.arange(len(counts)), counts), concatenate_ranges(min_lengths, counts)


class HeadwordMatches(NamedTuple):
    """The best headwords of each word, shape (words + 1, `max_matches`), padded with weight 0. The last row is NULL."""

    headword_ids: Int32s
    weights: Float32s

    def take_rows(self, word_ids: Int64s) -> HeadwordMatches:
        """Return the matches of `word_ids`, shape (len(word_ids), `max_matches`)."""
        return HeadwordMatches(self.headword_ids.take(word_ids, axis=0), self.weights.take(word_ids, axis=0))


class HeadwordIndex(NamedTuple):
    """The stems of one side's headwords, sorted by hash."""

    stem_hashes: UInt64s
    headword_ids: Int32s
    coverages: Float32s
    """The stem's length divided by the headword's."""

    @classmethod
    def build(cls, headwords: Vocabulary, settings: DictionarySettings) -> HeadwordIndex:
        """Index each of `headwords` under its prefixes that lack at most `settings.max_ending_length` characters."""
        hasher = _SubstringHasher(headwords)
        min_lengths = np.maximum(hasher.lengths - settings.max_ending_length, settings.min_match_length)
        ids, lengths = hasher.list_affix_lengths(min_lengths)
        hashes = hasher.hash_substrings(hasher.starts[ids], lengths)
        coverages = lengths / np.maximum(hasher.lengths[ids], 1)
        kept, _ = _select_top_k(hashes, coverages, settings.max_matches)
        return cls(hashes[kept], ids[kept].astype(np.int32), coverages[kept].astype(np.float32))

    def match_words(self, vocabulary: Vocabulary, settings: DictionarySettings) -> HeadwordMatches:
        """Return the headwords that the words of `vocabulary` match, weighted by the coverage of both."""
        hasher = _SubstringHasher(vocabulary)
        word_ids, lengths = hasher.list_affix_lengths(np.maximum(hasher.lengths // 3, settings.min_match_length))
        affix_starts = np.concatenate([hasher.starts[word_ids], (hasher.starts + hasher.lengths)[word_ids] - lengths])
        hashes = hasher.hash_substrings(affix_starts, np.tile(lengths, 2))
        first = self.stem_hashes.searchsorted(hashes)
        counts = self.stem_hashes.searchsorted(hashes, "right") - first
        is_suffix, affixes = np.divmod(np.repeat(np.arange(len(hashes)), counts), len(word_ids))
        stems, word_ids = concatenate_ranges(first, counts), word_ids[affixes]
        coverages = np.where(is_suffix, self.coverages[stems] == 1, self.coverages[stems])
        weights = (coverages * lengths[affixes] / np.maximum(hasher.lengths[word_ids], 1)) ** settings.match_exponent

        distinct, _ = _select_top_k(word_ids << 32 | self.headword_ids[stems], weights, 1)
        best, ranks = _select_top_k(word_ids[distinct], weights[distinct], settings.max_matches)
        kept, shape = distinct[best], (len(vocabulary) + 1, settings.max_matches)
        matches = HeadwordMatches(np.zeros(shape, np.int32), np.zeros(shape, np.float32))
        matches.headword_ids[word_ids[kept], ranks] = self.headword_ids[stems[kept]]
        matches.weights[word_ids[kept], ranks] = weights[kept]
        return matches


def _select_top_k(groups: NDArray[np.integer], values: Float64s, k: int) -> tuple[Int64s, Int64s]:
    """Return the indices of the `k` highest `values` of each group, sorted by group, and their ranks in the group."""
    order = np.lexsort((-values, groups))
    ranks = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return order[ranks < k], ranks[ranks < k]


class HeadwordPairs(NamedTuple):
    """A CSR matrix of association scores in (0, 1], with a row per source headword and a column per target headword."""

    offsets: Int64s
    target_ids: Int32s
    scores: Float32s
    column_count: int


class DictionaryPrior(NamedTuple):
    """A dictionary as the aligner uses it: each side's headwords, and the scores of their pairs."""

    source: HeadwordIndex
    target: HeadwordIndex
    pairs: HeadwordPairs

    @classmethod
    def build(cls, entries: Sequence[DictionaryEntry], settings: DictionarySettings) -> DictionaryPrior:
        """Return the prior of `entries`. A phrase entry divides its probability among all its word pairs."""
        probabilities = np.array([entry[2] if len(entry) == 3 else 1.0 for entry in entries])
        if len(invalid := np.flatnonzero(~(np.isfinite(probabilities) & (probabilities >= 0)))):
            raise InputError(f"The dictionary entry {entries[invalid[0]]} needs a finite probability of at least 0.")
        source = _split_terms([entry[0] for entry in entries])
        target = _split_terms([entry[1] for entry in entries])
        is_usable = (np.maximum(source.lengths, target.lengths) <= settings.max_term_length) & (probabilities > 0)
        pair_counts = source.lengths * target.lengths * is_usable
        if not pair_counts.any():
            raise InputError(
                f"None of the {len(entries):,} dictionary entries has 1 to {settings.max_term_length} words on both "
                "sides and a probability above 0. Give terms and their translations."
            )
        rows = np.repeat(np.arange(len(entries)), pair_counts)
        i, j = np.divmod(concatenate_ranges(np.zeros_like(pair_counts), pair_counts), target.lengths[rows])
        keys = source.tokens[source.offsets[rows] + i].astype(np.int64) << 32 | target.tokens[target.offsets[rows] + j]
        pairs = _score_pairs(keys, probabilities[rows] / pair_counts[rows], source, target, settings)
        source_index, target_index = (HeadwordIndex.build(side.vocabulary, settings) for side in (source, target))
        return cls(source_index, target_index, pairs)


def _split_terms(terms: list[str]) -> Corpus:
    """Return `terms` as sentences of normalised words."""
    return Corpus.from_lines([normalise_to_lines(terms).split("\n")[:-1]])


def _score_pairs(
    keys: Int64s, weights: Float64s, source: Corpus, target: Corpus, settings: DictionarySettings
) -> HeadwordPairs:
    """Sum `weights` by key, and score each pair by the geometric mean of p(target | source) and p(source | target)."""
    keys, indices = np.unique(keys, return_inverse=True)
    counts, source_ids, target_ids = np.bincount(indices, weights), keys >> 32, keys & 0xFFFFFFFF
    source_totals, target_totals = (np.bincount(ids, counts).clip(min=1)[ids] for ids in (source_ids, target_ids))
    scores = counts / np.sqrt(source_totals * target_totals)
    kept, _ = _select_top_k(source_ids, scores, settings.max_translations)
    offsets = compute_offsets(np.bincount(source_ids[kept], minlength=len(source.vocabulary)))
    return HeadwordPairs(
        offsets, target_ids[kept].astype(np.int32), scores[kept].astype(np.float32), len(target.vocabulary)
    )


def compute_dictionary_scores(
    forward: AlignmentMatrices, pairs: HeadwordPairs, source: HeadwordMatches, target: HeadwordMatches
) -> Float32s:
    """Return a score in [0, 1] for each cell of `forward`, given the matches of each of its columns and rows.

    It is the maximum, over the two words' headwords, of the product of both match weights and the association score.
    """
    scores = forward._replace(cells=np.empty_like(forward.cells))
    _fill_dictionary_scores(scores, pairs, source, target, np.zeros(pairs.column_count, np.float32))
    return scores.cells


@jit_entry
def _fill_dictionary_scores(
    out: AlignmentMatrices, pairs: HeadwordPairs, source: HeadwordMatches, target: HeadwordMatches, dense_row: Float32s
) -> None:
    """Scatter each source token's translations into `dense_row`, gather for each target token, and clear the row."""
    source_start = target_start = 0
    for pair in range(len(out.widths)):
        for i in range(out.widths[pair]):
            e = source_start + i
            for match in range(source.weights.shape[1]):
                headword, weight = source.headword_ids[e, match], source.weights[e, match]
                for entry in range(pairs.offsets[headword], pairs.offsets[headword + 1]):
                    column = np.uint64(pairs.target_ids[np.uint64(entry)])
                    dense_row[column] = max(dense_row[column], weight * pairs.scores[np.uint64(entry)])
            for j in range(out.heights[pair]):
                f, score = np.uint64(target_start + j), np.float32(0)
                for match in range(target.weights.shape[1]):
                    score = max(score, target.weights[f, match] * dense_row[np.uint64(target.headword_ids[f, match])])
                out.cells[get_cell_index(out, pair, j, i)] = score
            for headword in source.headword_ids[e]:
                for entry in range(pairs.offsets[headword], pairs.offsets[headword + 1]):
                    dense_row[np.uint64(pairs.target_ids[np.uint64(entry)])] = 0
        source_start, target_start = source_start + out.widths[pair], target_start + out.heights[pair]
