"""Phrase-based translation of terms."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semeval.languages.tokenisation import is_word
from semeval.translation.candidates import WeightedTranslations
from semeval.translation.settings import DecoderSettings
from smt.executor import Executor
from smt.system import Translator
from translit.integration import integrate


class DecodedTerm(NamedTuple):
    """A term's n-best list, and whether the best hypothesis copies an unknown token."""

    translations: WeightedTranslations
    has_unknown_token: bool


@dataclass(frozen=True)
class TermDecoder:
    """Translates tokenised terms with the phrase table and the decoder of `translator`."""

    translator: Translator
    settings: DecoderSettings
    executor: Executor

    def look_up(self, token: str) -> WeightedTranslations:
        """Return the phrase table's translations of `token`, weighted by their smoothed relative frequency."""
        table, settings = self.translator.table, self.settings
        if token not in table.source_vocabulary:
            return []
        return [
            (" ".join(entry.target), settings.phrase_table_weight * joint / (source + settings.phrase_count_smoothing))
            for entry in table.translations([token], limit=settings.phrase_table_limit)
            for _, source, joint in [entry.counts]
        ]

    def decode_terms(
        self, terms: Sequence[Sequence[str]], oov_translations: Mapping[str, WeightedTranslations]
    ) -> list[DecodedTerm]:
        """Return the n-best list of each tokenised term. `oov_translations` serves as a second phrase table."""
        settings = self.settings
        nbest_lists = integrate(
            self.translator.decoder, terms, oov_translations, settings.integration, settings.nbest_size, self.executor
        )
        return [
            DecodedTerm(
                [
                    (
                        " ".join(filter(is_word, entry.tokens)),
                        math.exp((entry.score - nbest[0].score) / settings.temperature),
                    )
                    for entry in nbest
                ],
                bool(nbest[0].unknown),
            )
            for nbest in nbest_lists
        ]
