"""Restores letter case and zero-width joiners as Moses' recaser does: by monotone translation into surface forms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from smt.common.arrays import Bools
from smt.common.store import Model, rename_keys
from smt.corpus.coded import Corpus
from smt.decode import Decoder, DecodeSettings
from smt.executor import SERIAL, Executor
from smt.lm import LanguageModel
from smt.phrases import PhraseTable, Translation
from smt.system.tokens import make_lookup_key

SENTENCE_TERMINATORS = frozenset(".!?")
DOTTED_CAPITAL_I_LANGUAGES = "tr", "az"


@dataclass(frozen=True)
class RecaserSettings:
    """The order of the recaser's language model, and the pruning of its search."""

    order: int = 3
    decode: DecodeSettings = DecodeSettings(stack_size=4, pop_limit=12, distortion_limit=0, table_limit=4)


@dataclass(frozen=True, eq=False)
class Recaser(Model):
    """A language model of cased text chooses among the surface forms that `table` has for each look-up key."""

    KIND = "recaser"
    VERSION = 2

    table: PhraseTable
    lm: LanguageModel
    settings: DecodeSettings = RecaserSettings.decode

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return rename_keys(fields, spellings="table") | {"settings": DecodeSettings(4, 12, 0, 4)}

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        language: str | None = None,
        settings: RecaserSettings = RecaserSettings(),
        executor: Executor = SERIAL,
    ) -> Self:
        """Train on the cased sentences of `corpus`, since corpora often mix cased and lower-cased sources."""
        keys = [make_lookup_key(word, language) for word in corpus.vocabulary]
        cased = _truecase_first_words(corpus.select(find_cased_sentences(corpus)), keys)
        surface_forms: dict[str, list[str]] = {}
        for word_id in np.flatnonzero(cased.count_tokens()).tolist():
            surface_forms.setdefault(keys[word_id], []).append(cased.vocabulary[word_id])
        entries = (
            Translation((key,), (form,), (1.0, 1.0, 1.0, 1.0))
            for key, forms in surface_forms.items()
            for form in forms
            if forms != [key]
        )
        lm = LanguageModel.train(cased, settings.order, executor)
        return cls(PhraseTable.from_entries(entries), lm, settings.decode)

    def recase(self, sentences: Sequence[Sequence[str]], executor: Executor = SERIAL) -> list[list[str]]:
        """Return `sentences` of look-up keys with each token as it is written in mid-sentence."""
        decoder = Decoder(self.table, self.lm, settings=self.settings)
        return [list(best.tokens) for (best,) in decoder.translate(sentences, executor=executor)]


def find_cased_sentences(corpus: Corpus) -> Bools:
    """Return a mask of the sentences that have something to restore: a capital, or a zero-width (non-)joiner."""
    is_cased = [word != word.lower() or "\u200c" in word or "\u200d" in word for word in corpus.vocabulary]
    return np.diff(np.searchsorted(np.flatnonzero(np.array(is_cased, bool)[corpus.tokens]), corpus.offsets)) > 0


def _truecase_first_words(corpus: Corpus, keys: list[str]) -> Corpus:
    """Replace each sentence-initial word by the most frequent non-initial word with the same entry of `keys`."""
    tokens, is_initial = np.array(corpus.tokens), np.zeros(len(corpus.tokens), bool)
    is_initial[1:] = np.array([word in SENTENCE_TERMINATORS for word in corpus.vocabulary])[tokens[:-1]]
    is_initial[corpus.offsets[:-1]] = True
    counts = corpus.count_tokens() - np.bincount(tokens[is_initial], minlength=len(corpus.vocabulary))
    best_ids = {keys[word_id]: word_id for word_id in np.argsort(counts, kind="stable").tolist() if counts[word_id]}
    tokens[is_initial] = np.array([best_ids.get(key, word_id) for word_id, key in enumerate(keys)])[tokens[is_initial]]
    return Corpus(corpus.vocabulary, tokens, corpus.offsets)


def capitalise_sentences(tokens: list[str], include_first: bool, language: str | None) -> None:
    """Capitalise in place the first word after each sentence terminator, and if `include_first` the first of all."""
    needs_capital = include_first
    for index, token in enumerate(tokens):
        if needs_capital and token[0].isalnum():
            capital = "İ" if token[0] == "i" and language in DOTTED_CAPITAL_I_LANGUAGES else token[0].upper()
            tokens[index], needs_capital = capital + token[1:], False
        needs_capital |= token in SENTENCE_TERMINATORS
