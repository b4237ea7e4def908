"""The model of the pivot language, in which the terms of all languages are compared."""

from dataclasses import dataclass
from typing import Any

from semeval.encoding.paraphrases import Paraphrases
from semeval.encoding.settings import FeatureSettings
from semeval.encoding.table import EmbeddingTable
from smt.common.store import Model, rename_keys
from translit.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class PivotModel(Model):
    """Its methods implement `semeval.translation.candidates.PivotVocabulary`."""

    KIND = "pivot"
    VERSION = 2

    table: EmbeddingTable
    paraphrases: Paraphrases | None = None
    transliteration_lexicon: Lexicon | None = None
    feature_settings: FeatureSettings | None = None
    """None if the scorer needs only the cosine and the overlap."""

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        return rename_keys(fields, space="table", spellings="transliteration_lexicon")

    def has_term(self, key: str) -> bool:
        """Whether the whole term `key` has a vector or paraphrases."""
        return self.table.find_row(key) >= 0 or bool(self.paraphrases and key.lower() in self.paraphrases.oov_terms)

    def compute_coverage(self, key: str) -> float:
        """Return the fraction of the phrase `key` that has a vector."""
        return 1.0 if self.has_term(key) else sum(weight for _, weight in self.table.segment_phrase(key))

    def estimate_self_information(self, key: str) -> float:
        """Return a value that grows with the rarity of `key`, up to that of an unknown term."""
        return self.table.estimate_self_information(self.table.find_row(key))
