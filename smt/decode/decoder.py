"""The decoder: from tokenised sentences to their n-best translations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from smt.common.arrays import Float64s, Int64s, compute_offsets, compute_row_bounds, concatenate_ranges
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry
from smt.decode.class_models import ClassModels
from smt.decode.coverage import MAX_DISTORTION_LIMIT
from smt.decode.features import UNKNOWN, Weights
from smt.decode.nbest import Frontier, NbestBuffers, allocate_buffers, allocate_frontier, find_best_paths
from smt.decode.options import LanguageModels, Models, Options, collect_options, match_spans
from smt.decode.search import Lattice, SearchParameters, allocate_lattice, fill_stacks
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.lm import LanguageModel
from smt.phrases import PhraseTable

MAX_SENTENCE_LENGTH = 1000
MAX_NBEST_SIZE = 10_000
MAX_BEAM_SIZE = 1_000_000
MIN_SHARD_TOKENS, MAX_SHARD_TOKENS = 500, 2000
SHARDS_PER_THREAD = 4

Tokens = Sequence[str]


@dataclass(frozen=True)
class DecodeSettings:
    """The pruning of the search. Time grows in proportion to `stack_size` and `pop_limit`."""

    stack_size: int = 50
    """The beam size: partial translations kept for each number of covered source words."""
    pop_limit: int = 200
    """Extensions scored in full for each stack."""
    distortion_limit: int = 6
    """The longest jump in the source; 0 makes the decoder monotone."""
    table_limit: int = 20
    """Translations tried for each source phrase."""

    def __post_init__(self) -> None:
        for name in "stack_size", "pop_limit", "table_limit":
            if not 1 <= (value := getattr(self, name)) <= MAX_BEAM_SIZE:
                raise InputError(f"`{name}` must be in [1, {MAX_BEAM_SIZE}], got {value}.")
        if not 0 <= self.distortion_limit <= MAX_DISTORTION_LIMIT:
            raise InputError(f"`distortion_limit` must be in [0, {MAX_DISTORTION_LIMIT}], got {self.distortion_limit}.")


class Hypothesis(NamedTuple):
    """One translation of a sentence."""

    tokens: tuple[str, ...]
    score: float
    features: Float64s
    """In the order of `Weights.to_vector`; the dot product of the two is `score`."""
    unknown: tuple[tuple[int, int], ...] = ()
    """For each word that the main table lacks: its index in the source, and the index of its output in `tokens`."""


@dataclass(frozen=True, eq=False)
class Decoder:
    """Phrase-based translation of token lists. A decoder is stateless, so constructing one costs nothing."""

    table: PhraseTable
    lm: LanguageModel
    weights: Weights = Weights()
    settings: DecodeSettings = DecodeSettings()
    classes: ClassModels | None = None

    def translate(
        self, sentences: Sequence[Tokens], nbest: int = 1, extra: PhraseTable | None = None, executor: Executor = SERIAL
    ) -> list[list[Hypothesis]]:
        """Return from 1 to `nbest` distinct translations of each of `sentences`, best first.

        A word that the table lacks is copied, or translated by the table `extra` under `weights.extra`. A sentence's
        result depends neither on the other sentences nor on `executor`.
        """
        return list(self.iter_translations(sentences, nbest, extra, executor))

    def iter_translations(
        self, sentences: Sequence[Tokens], nbest: int = 1, extra: PhraseTable | None = None, executor: Executor = SERIAL
    ) -> Iterator[list[Hypothesis]]:
        """Yield the lists of `translate` one by one, while `executor` decodes the following sentences."""
        self._validate_arguments(sentences, nbest, extra)
        offsets = compute_offsets([len(sentence) + 1 for sentence in sentences])
        shard_tokens = MAX_SHARD_TOKENS
        if executor.threads > 1:
            balanced_tokens = int(offsets[-1]) // (SHARDS_PER_THREAD * executor.threads) + 1
            shard_tokens = min(max(balanced_tokens, MIN_SHARD_TOKENS), MAX_SHARD_TOKENS)
        shards = [sentences[start:stop] for start, stop in compute_row_bounds(offsets, shard_tokens)]
        models = Models(self.table, extra, self.lm, self.classes, self.weights)
        return chain.from_iterable(executor.map(_translate_shard, shards, models, self.settings, nbest))

    def unknown_words(self, sentences: Sequence[Tokens]) -> list[str]:
        """Return the distinct words of `sentences` that have no one-word entry: those that `extra` can translate."""
        words = list(dict.fromkeys(chain.from_iterable(sentences)))
        _, counts = match_spans(self.table, words, np.arange(len(words) + 1), 1)
        return [word for word, count in zip(words, counts[:, 0].tolist(), strict=True) if not count]

    def _validate_arguments(self, sentences: Sequence[Tokens], nbest: int, extra: PhraseTable | None) -> None:
        if not 1 <= nbest <= MAX_NBEST_SIZE:
            raise InputError(f"`nbest` must be in [1, {MAX_NBEST_SIZE}], got {nbest}.")
        if (length := max(map(len, sentences), default=0)) > MAX_SENTENCE_LENGTH:
            raise InputError(f"A sentence has {length:,} tokens, and the limit is {MAX_SENTENCE_LENGTH:,}. Split it.")
        if not np.isfinite(self.weights.to_vector()).all():
            raise InputError(f"Every weight must be a finite number, got {self.weights}.")
        tables = {"translation": self.table} | ({} if extra is None else {"extra": extra})
        score_counts = {"reordering": 6} | {name: table.arrays.scores.shape[1] for name, table in tables.items()}
        for name, score_count in score_counts.items():
            if (weight_count := len(getattr(self.weights, name))) != score_count:
                raise InputError(
                    f"`weights.{name}` must have {score_count} values, one per score of the table, got {weight_count}."
                )


@jit_entry
def _decode_sentences(
    parameters: SearchParameters,
    options: Options,
    offsets: Int64s,
    language_models: LanguageModels,
    lattice: Lattice,
    nbest: int,
    frontier: Frontier,
    output: NbestBuffers,
) -> None:
    row = int64(0)
    for sentence in range(len(offsets) - 1):
        spans, first_row = options.spans[offsets[sentence] : offsets[sentence + 1]], row
        if len(spans):
            final_node = int64(fill_stacks(parameters, options, spans, language_models, lattice))
            row = find_best_paths(options, lattice.nodes, final_node, len(spans), nbest, frontier, output, row)
        else:
            output.scores[row], output.phrase_offsets[row + 1] = 0.0, output.phrase_offsets[row]
            row += 1
        output.counts[sentence] = row - first_row


def _translate_shard(
    sentences: Sequence[Tokens], models: Models, settings: DecodeSettings, nbest: int
) -> list[list[Hypothesis]]:
    lengths = np.array([len(sentence) for sentence in sentences], np.int64)
    offsets, max_length = compute_offsets(lengths), int(lengths.max())
    options, words = collect_options(sentences, offsets, models, settings.table_limit)
    has_reordering = models.table.has_reordering or (models.extra is not None and models.extra.has_reordering)
    limits = settings.stack_size, settings.pop_limit, settings.distortion_limit
    parameters = SearchParameters(*limits, float(models.weights.distortion), has_reordering)
    lattice = allocate_lattice(parameters, max_length, options.spans.shape[1])
    frontier, output = allocate_frontier(max_length, nbest), allocate_buffers(lengths, nbest, options.features.shape[1])
    _decode_sentences(parameters, options, offsets, models.get_language_models(), lattice, nbest, frontier, output)
    hypotheses = _build_hypotheses(output, options, words)
    return [hypotheses[start:stop] for start, stop in pairwise(compute_offsets(output.counts).tolist())]


def _build_hypotheses(output: NbestBuffers, options: Options, words: list[str]) -> list[Hypothesis]:
    count = output.counts.sum()
    phrase_offsets = output.phrase_offsets[: count + 1]
    phrases = output.options[: phrase_offsets[-1]]
    lengths = options.records["length"][phrases]
    token_ids = options.tokens[concatenate_ranges(options.records["start"][phrases], lengths)]
    tokens, token_offsets = tuple(np.array(words, object)[token_ids].tolist()), compute_offsets(lengths)

    unknown_phrases = np.flatnonzero(options.features[phrases, UNKNOWN])
    rows = np.searchsorted(phrase_offsets, unknown_phrases, "right") - 1
    source_indices = output.source_starts[unknown_phrases]
    target_indices = token_offsets[unknown_phrases] - token_offsets[phrase_offsets[rows]]
    unknown: list[tuple[tuple[int, int], ...]] = [()] * count
    for row, source, target in zip(rows.tolist(), source_indices.tolist(), target_indices.tolist(), strict=True):
        unknown[row] += ((source, target),)

    texts = [tokens[start:stop] for start, stop in pairwise(token_offsets[phrase_offsets].tolist())]
    scores, features = output.scores[:count].tolist(), output.features[:count].copy()
    return list(map(Hypothesis, texts, scores, features, unknown, strict=True))
