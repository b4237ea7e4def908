"""Translation options: the target phrases for each span of a batch of sentences, with their context-free scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float32s, Float64s, Int32s, Int64s, concatenate_ranges
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry, jit_internal
from smt.decode import features as columns
from smt.decode.class_models import ClassModels
from smt.decode.containers import Records
from smt.decode.coverage import MAX_DISTORTION_LIMIT
from smt.decode.features import UNKNOWN_WORD_PENALTY, Weights
from smt.lm import LanguageModel, trie
from smt.phrases import PhraseTable
from smt.phrases.entries import Entries, find

OPTION = np.dtype(
    [
        ("score", "f8"),  # the weighted sum of the features that do not depend on other phrases
        ("estimate", "f8"),  # the same plus the language models' scores without context
        ("start", "i4"),  # of its target words in `Options.tokens`
        ("length", "i4"),
        ("is_last", "i8"),  # among the options of its source phrase
    ]
)


class Options(NamedTuple):
    """The options of a batch, grouped by source phrase, in descending order of their estimate."""

    spans: Int32s  # (source tokens, max phrase length): the first option of the span at [start, length - 1], or -1
    records: Records  # of OPTION
    reordering: Float64s  # (options, 6) weighted
    features: Float32s  # (options, features) unweighted, with all six orientations filled in
    tokens: Int32s  # indices into the word list that `collect_options` returns
    lm_tokens: Int32s  # (active language models, tokens): the same tokens as ids of each model


class LanguageModels(NamedTuple):
    """The word model and the two class models. Without those the word model is repeated, so that the type is one."""

    tries: tuple[trie.Trie, trie.Trie, trie.Trie]
    weights: Float64s  # of the active models
    start_state: int


class Models(NamedTuple):
    """Everything that scores a translation."""

    table: PhraseTable
    extra: PhraseTable | None
    lm: LanguageModel
    classes: ClassModels | None
    weights: Weights

    def get_language_models(self) -> LanguageModels:
        """Return the language models in the form that kernels take."""
        class_model, bilingual_model = self.classes.language_models if self.classes else (self.lm, self.lm)
        weights = self.weights.to_vector()[: 3 if self.classes else 1]
        return LanguageModels((self.lm.arrays, class_model.arrays, bilingual_model.arrays), weights, self.lm.start)


@dataclass(frozen=True)
class _Candidates:
    """Options before the table limit is applied."""

    phrase_ids: Int64s  # of the source phrases
    lengths: Int64s
    tokens: Int64s  # indices into `words`
    words: list[str]
    table_positions: Int64s  # of the tokens in the main table's `target_words`; -1 for other tokens
    features: Float32s

    def __add__(self, other: _Candidates) -> _Candidates:
        ids = {word: index for index, word in enumerate(dict.fromkeys(self.words + other.words))}
        other_tokens = np.array([ids[word] for word in other.words], np.int64)[other.tokens]
        return _Candidates(
            np.concatenate([self.phrase_ids, other.phrase_ids]),
            np.concatenate([self.lengths, other.lengths]),
            np.concatenate([self.tokens, other_tokens]),
            list(ids),
            np.concatenate([self.table_positions, np.full_like(other.tokens, -1)]),
            np.concatenate([self.features, other.features]),
        )


@jit_entry
def _find_spans(entries: Entries, words: Int32s, offsets: Int64s, ranges: Int64s) -> None:
    for sentence in range(len(offsets) - 1):
        for start in range(offsets[sentence], offsets[sentence + 1]):
            for length in range(1, min(ranges.shape[1], offsets[sentence + 1] - start) + 1):
                if words[start + length - 1] < 0:
                    break
                ranges[start, length - 1, 0], ranges[start, length - 1, 1] = find(entries, words, start, start + length)


def match_spans(table: PhraseTable, words: Sequence[str], offsets: Int64s, max_length: int) -> tuple[Int64s, Int64s]:
    """Return the first entry and the entry count of every span, each of shape (len(`words`), `max_length`).

    `words` are concatenated sentences, which start at `offsets`.
    """
    ranges = np.zeros((len(words), max_length, 2), np.int64)
    _find_spans(table.arrays, table.source_vocabulary.encode(words), offsets, ranges)
    return ranges[..., 0], ranges[..., 1] - ranges[..., 0]


def _read_candidates(
    table: PhraseTable, rows: Int64s, phrase_ids: Int64s, score_column: int, feature_count: int
) -> _Candidates:
    entries = table.arrays
    lengths = entries.target_lengths[rows].astype(np.int64)
    positions = concatenate_ranges(entries.target_starts[rows], lengths)
    word_ids, tokens = np.unique(entries.target_words[positions], return_inverse=True)
    features = np.zeros((len(rows), feature_count), np.float32)
    features[:, score_column : score_column + entries.scores.shape[1]] = entries.scores[rows]
    if table.has_reordering:
        features[:, columns.REORDERING : columns.TRANSLATION] = entries.reordering[rows]
    return _Candidates(phrase_ids, lengths, tokens, table.target_vocabulary.decode(word_ids), positions, features)


def _build_unknown_candidates(words: list[str], phrase_ids: Int64s, models: Models) -> _Candidates:
    """Return a copy of each unknown word, and its entries in the second table."""
    feature_count, ones = len(models.weights.to_vector()), np.ones(len(words), np.int64)
    features = np.zeros((len(words), feature_count), np.float32)
    candidates = _Candidates(phrase_ids, ones, np.arange(len(words)), words, -ones, features)
    if models.extra is not None:
        starts, counts = (array[:, 0] for array in match_spans(models.extra, words, np.arange(len(words) + 1), 1))
        rows, score_column = concatenate_ranges(starts, counts), feature_count - len(models.weights.extra)
        candidates += _read_candidates(models.extra, rows, phrase_ids.repeat(counts), score_column, feature_count)
        candidates.features[len(words) :, columns.EXTRA_PHRASES] = 1
    candidates.features[:, columns.UNKNOWN] = UNKNOWN_WORD_PENALTY
    return candidates


@jit_internal
def score_phrase(
    lm: trie.Trie, state: int, tokens: Int32s, option: Records, is_final: bool | np.bool_
) -> tuple[float, int]:
    """Return ln p of the words of `option` after `state`, with </s> if `is_final`, and the next state."""
    log_probability, stop = 0.0, option.start + option.length
    for position in range(option.start, stop + is_final):
        word_score, state = trie.score(lm, state, int64(tokens[position] if position < stop else trie.END))
        log_probability += word_score
    return log_probability, state


@jit_entry
def _score_options(
    records: Records, features: Float32s, lm_tokens: Int32s, language_models: LanguageModels, weights: Float64s
) -> None:
    for row in range(len(records)):
        option = records[row]
        for position in range(option.start, option.start + option.length):
            features[row, columns.LM_UNKNOWN] += lm_tokens[0, position] == trie.UNKNOWN
        features[row, columns.WORD_PENALTY] = -option.length
        features[row, columns.PHRASE_PENALTY] = 1
        for feature in range(len(weights)):
            if not columns.REORDERING <= feature < columns.TRANSLATION:
                option.score += weights[feature] * features[row, feature]
        option.estimate = option.score
        for model in range(len(language_models.weights)):
            lm = language_models.tries[model]
            log_probability, _ = score_phrase(lm, int64(trie.ROOT), lm_tokens[model], option, np.bool_(False))
            option.estimate += language_models.weights[model] * log_probability


def _apply_table_limit(span_phrase_ids: Int64s, candidates: _Candidates, models: Models, table_limit: int) -> Options:
    """Keep the best options of each source phrase, as Moses does, by their weighted scores with the language model."""
    records, weights = np.zeros(len(candidates.lengths), OPTION), models.weights.to_vector()
    records["length"] = candidates.lengths
    records["start"] = candidates.lengths.cumsum() - candidates.lengths
    class_tokens = models.classes.token_ids[:, candidates.table_positions] if models.classes else ()
    lm_tokens = np.array([models.lm.vocabulary.encode(candidates.words)[candidates.tokens], *class_tokens], np.int32)
    _score_options(records, candidates.features, lm_tokens, models.get_language_models(), weights)

    counts = np.bincount(candidates.phrase_ids)
    kept_counts = np.minimum(counts, table_limit)
    order = np.lexsort((-records["estimate"], candidates.phrase_ids))
    rows = order[concatenate_ranges(counts.cumsum() - counts, kept_counts)]
    records, features = records[rows], candidates.features[rows]
    records["is_last"][kept_counts.cumsum() - 1] = True
    spans = np.append(kept_counts.cumsum() - kept_counts, -1).astype(np.int32)[span_phrase_ids]
    orientations = slice(columns.REORDERING, columns.TRANSLATION)
    reordering = features[:, orientations] * weights[orientations]
    return Options(spans, records, reordering, features, candidates.tokens.astype(np.int32), lm_tokens)


def collect_options(
    sentences: Sequence[Sequence[str]], offsets: Int64s, models: Models, table_limit: int
) -> tuple[Options, list[str]]:
    """Return the options for `sentences`, whose token `offsets` are given, and the list of their target words.

    A source phrase that occurs several times is scored once.
    """
    table, words = models.table, list(chain.from_iterable(sentences))
    max_length = max(1, min(table.max_length, MAX_DISTORTION_LIMIT, max(map(len, sentences))))
    starts, counts = match_spans(table, words, offsets, max_length)

    is_known = counts > 0
    span_phrase_ids = np.full(is_known.shape, -1)
    starts, first_spans, span_phrase_ids[is_known] = np.unique(starts[is_known], return_index=True, return_inverse=True)
    counts = counts[is_known][first_spans]
    rows, phrase_ids = concatenate_ranges(starts, counts), np.arange(len(starts)).repeat(counts)
    candidates = _read_candidates(table, rows, phrase_ids, columns.TRANSLATION, len(models.weights.to_vector()))

    if positions := np.flatnonzero(~is_known[:, 0]).tolist():
        ids: dict[str, int] = {}
        span_phrase_ids[positions, 0] = [ids.setdefault(words[index], len(starts) + len(ids)) for index in positions]
        candidates += _build_unknown_candidates(list(ids), np.array(list(ids.values())), models)
    return _apply_table_limit(span_phrase_ids, candidates, models, table_limit), candidates.words
