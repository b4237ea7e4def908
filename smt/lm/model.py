"""The language model's public interface: training, scoring and ARPA files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from smt.common.arrays import Float64s
from smt.common.intrinsics import int64
from smt.common.jit import jit_entry
from smt.common.store import Model
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Corpus, Sentences
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.io.paths import AnyPath
from smt.lm.arpa import write_arpa
from smt.lm.arpa_reader import read_arpa
from smt.lm.kneser_ney import estimate_model
from smt.lm.trie import BEGIN, END, UNIGRAM_OFFSET, UNKNOWN, Trie, compute_level_offsets, score

MAX_ORDER = 16


@dataclass(frozen=True, eq=False)
class LanguageModel(Model):
    """A back-off n-gram model. Its scores are natural logarithms; compiled code calls `smt.lm.trie.score`."""

    KIND = "language model"

    vocabulary: Vocabulary
    arrays: Trie

    @classmethod
    def train(cls, corpus: Corpus, order: int = 5, executor: Executor = SERIAL) -> Self:
        """Estimate an interpolated modified Kneser-Ney model of `corpus`, with n-grams up to length `order`."""
        if not 1 <= order <= MAX_ORDER:
            raise InputError(f"`order` must be in [1, {MAX_ORDER}], got {order}.")
        if not len(corpus.tokens):
            raise InputError("The text for the language model has no words. Expected one sentence per line.")
        return cls(corpus.vocabulary, estimate_model(corpus, order, executor))

    @classmethod
    def read_arpa(cls, path: AnyPath, escaped: bool = False, encoding: str = "utf-8") -> Self:
        """Read the ARPA file at `path`.

        `escaped` says that its words have Moses' escapes, such as &apos;. `encoding` applies if it is not UTF-8.
        """
        return cls(*read_arpa(path, escaped, encoding))

    def write_arpa(self, path: AnyPath | None, escaped: bool = False, executor: Executor = SERIAL) -> None:
        """Write a UTF-8 ARPA file to `path` (None is standard output), with Moses' escapes if `escaped`."""
        write_arpa(path, self.vocabulary, self.arrays, escaped, executor)

    @property
    def order(self) -> int:
        """The length of the longest n-gram."""
        return len(compute_level_offsets(self.arrays)) - 2

    @property
    def start(self) -> int:
        """The state before a sentence's first word."""
        return BEGIN + UNIGRAM_OFFSET

    def log_probability(self, tokens: Sequence[str]) -> float:
        """Return ln p of the sentence `tokens`, including </s>."""
        return float(self.score_words(Sentences(self.vocabulary.encode(tokens), np.array([0, len(tokens)]))).sum())

    def score_words(self, sentences: Sentences) -> Float64s:
        """Return ln p of each word and each sentence's </s>, shape (tokens + sentences,).

        The tokens of `sentences` are ids in `self.vocabulary`, or -1 for unknown words.
        """
        scores = np.empty(len(sentences.tokens) + len(sentences.offsets) - 1)
        _score_words(self.arrays, self.start, sentences, scores)
        return scores

    def score_sentences(self, corpus: Corpus) -> Float64s:
        """Return the `log_probability` of each sentence of `corpus`, which may have any vocabulary."""
        ids = np.append(corpus.vocabulary.map_ids_to(self.vocabulary), np.int32(UNKNOWN))
        scores = self.score_words(Sentences(ids[corpus.tokens], corpus.offsets))
        return np.add.reduceat(scores, corpus.offsets[:-1] + np.arange(len(corpus)))


@jit_entry
def _score_words(trie: Trie, start_state: int, sentences: Sentences, scores: Float64s) -> None:
    for sentence in range(len(sentences.offsets) - 1):
        state, end = start_state, sentences.offsets[sentence + 1]
        for position in range(sentences.offsets[sentence], end + 1):
            word = int64(sentences.tokens[position] if position < end else END)
            scores[position + sentence], state = score(trie, state, word)
