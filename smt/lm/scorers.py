"""Scoring text with a language model in any of its formats: perplexity, and rescoring of n-best lists."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from smt.common.arrays import Bools, Float64s
from smt.corpus.coded import Corpus
from smt.corpus.nbest import NbestEntry
from smt.corpus.tokenise import split_tokenised
from smt.errors import InputError, require_library
from smt.io.paths import AnyPath
from smt.io.streams import open_bytes
from smt.lm.arpa import LN_10, MIN_LOG10_PROBABILITY, escape_token
from smt.lm.model import LanguageModel
from smt.lm.trie import END, UNKNOWN

KENLM_MAGIC = b"mmap lm "


class WordScores(NamedTuple):
    """One value for each word of a batch of sentences, and after each sentence one for </s>."""

    log_probabilities: Float64s
    is_unknown: Bools


Scorer = Callable[[list[list[str]]], WordScores]


def open_scorer(model: LanguageModel | AnyPath, escaped: bool = False, encoding: str = "utf-8") -> Scorer:
    """Return a scorer for `model`: a `LanguageModel`, its directory, an ARPA file or a KenLM binary.

    `escaped` and `encoding` are as for `LanguageModel.read_arpa`, which reads an ARPA file if kenlm is not installed
    or cannot load it: for an order outside 2 to 6, another encoding than UTF-8, or an error to report.
    """
    if isinstance(model, LanguageModel):
        return partial(_score_with_trie, model)
    if Path(model).is_dir():
        return open_scorer(LanguageModel.load(model))
    is_binary = False
    try:
        if Path(model).is_file():  # a pipe can be read only once
            with open_bytes(model) as stream:
                is_binary = stream.read(len(KENLM_MAGIC)) == KENLM_MAGIC
            return partial(_score_with_kenlm, _load_kenlm(model, is_binary), escaped)
    except (ImportError, OSError, UnicodeError) as error:
        if is_binary:
            require_library("kenlm", f"{model} is a KenLM binary, not an ARPA file, and so")
            raise InputError(f"kenlm cannot load {model}: build it again from its ARPA file. {error}") from None
    return open_scorer(LanguageModel.read_arpa(model, escaped, encoding))


def _load_kenlm(path: AnyPath, is_binary: bool) -> Any:
    """Return a `kenlm.Model`. Raise UnicodeError for unigrams that are not UTF-8, which no query would match."""
    import kenlm

    if not is_binary:
        with open_bytes(path) as stream:
            for line in takewhile(lambda line: not line.startswith(b"\\2-grams:"), stream):
                line.decode()
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    return kenlm.Model(os.fspath(path), config)


def _score_with_kenlm(model: Any, escaped: bool, sentences: list[list[str]]) -> WordScores:
    lines = (" ".join(escape_token(word, escaped) for word in sentence) for sentence in sentences)
    rows = np.array([row for line in lines for row in model.full_scores(line.replace("\0", "\ufffd"))]).reshape(-1, 3)
    return WordScores(np.nan_to_num(rows[:, 0], neginf=MIN_LOG10_PROBABILITY) * LN_10, rows[:, 2] > 0)


def _score_with_trie(model: LanguageModel, sentences: list[list[str]]) -> WordScores:
    encoded = Corpus.of(sentences, model.vocabulary).slice()
    return WordScores(model.score_words(encoded), np.insert(encoded.tokens, encoded.offsets[1:], END) == UNKNOWN)


@dataclass(frozen=True)
class Perplexity:
    """Perplexity with and without unknown words. As in KenLM's `query`, each </s> counts as a token."""

    with_unknown: float
    without_unknown: float
    token_count: int
    unknown_count: int

    def __str__(self) -> str:
        return (
            f"Perplexity {self.with_unknown:.2f} on {self.token_count:,} tokens; "
            f"{self.without_unknown:.2f} without the {self.unknown_count:,} unknown"
        )


def perplexity(scorer: Scorer, batches: Iterable[list[list[str]]]) -> Perplexity:
    """Return the perplexity under `scorer` of `batches`, each a list of tokenised sentences."""
    log_probability = known_log_probability = 0.0
    token_count = unknown_count = 0
    for scores in map(scorer, batches):
        log_probability += scores.log_probabilities.sum()
        known_log_probability += scores.log_probabilities[~scores.is_unknown].sum()
        token_count += len(scores.is_unknown)
        unknown_count += int(scores.is_unknown.sum())
    if not token_count:
        raise InputError("The text is empty, so it has no perplexity. Expected one sentence per line.")
    with np.errstate(over="ignore"):
        values = np.exp([-log_probability / token_count, -known_log_probability / (token_count - unknown_count)])
    return Perplexity(float(values[0]), float(values[1]), token_count, unknown_count)


def rescore(
    scorer: Scorer, entries: Iterable[NbestEntry], weight: float, name: str = "LM1"
) -> Iterator[list[NbestEntry]]:
    """Yield each sentence's `entries`, best first, with ln p under `scorer` as a feature `name` of this `weight`."""
    if not math.isfinite(weight):
        raise InputError(f"`weight` must be a finite number, got {weight}.")
    if not re.fullmatch(r"[^\s|=]+", name):
        raise InputError(f"`name` must be one word without | or =, such as LM1, got {name!r}.")
    for _, group in groupby(entries, lambda entry: entry.sentence):
        nbest = list(group)
        if name in nbest[0].features:
            raise InputError(f"The n-best list already has a feature {name}. Choose another `name`.")
        sentences = [split_tokenised(entry.text) for entry in nbest]
        starts = np.cumsum([0, *(len(sentence) + 1 for sentence in sentences[:-1])])
        scores = np.add.reduceat(scorer(sentences).log_probabilities, starts).tolist()
        rescored = [
            entry._replace(features={**entry.features, name: [score]}, score=entry.score + weight * score)
            for entry, score in zip(nbest, scores, strict=True)
        ]
        yield sorted(rescored, key=lambda entry: -entry.score)
