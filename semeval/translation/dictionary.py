"""A bilingual dictionary of weighted translations into the pivot language."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from semeval.languages.keys import capitalise_key, is_capitalised
from semeval.languages.profiles import LanguageProfile, get_version_1_profile
from semeval.sparse import CsrArrays, migrate_csr_fields
from semeval.translation.candidates import WeightedTranslations
from smt.common.arrays import Float32s
from smt.common.store import Model, rename_keys
from smt.common.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Dictionary(Model):
    """Row i of `entries` translates `lookup_keys[i]`; its columns are `translations`."""

    KIND = "dictionary"
    VERSION = 2

    profile: LanguageProfile
    lookup_keys: Vocabulary
    """Keys with their variants folded. A term has a further key where its case or its variant changes its meaning."""
    surface_forms: Vocabulary
    """Each term as the word lists spell it."""
    translations: Vocabulary
    entries: CsrArrays
    """Weights in descending order: about 1 for each reliable word list that has the entry."""

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        fields = rename_keys(fields, terms="lookup_keys", spellings="surface_forms")
        return fields | {"entries": migrate_csr_fields(fields["entries"]), "profile": get_version_1_profile("und")}

    def look_up(self, term: str) -> WeightedTranslations:
        """Return the translations of `term` as a user wrote it, best first; none if it is unknown."""
        return self.get_translations(self.find_row(self.profile.normalise_term(term), is_capitalised(term)))

    def find_row(self, text: str, is_capitalised: bool = False) -> int:
        """Return the row of the normalised `text`, or -1."""
        key, index = self.profile.make_lookup_key(text), self.lookup_keys.index
        row = index.get(key, -1)
        if row < 0 and self.profile.variant_replacements:
            row = index.get(key := self.profile.fold_variants(key), -1)
        return index.get(capitalise_key(key), row) if is_capitalised else row

    def get_translations(self, row: int) -> WeightedTranslations:
        """Return the translations in `row`, best first; none for row -1."""
        if row < 0:
            return []
        weights, columns, offsets = self._entry_views
        start, stop = offsets[row], offsets[row + 1]
        return list(
            zip(map(self.translations.words.__getitem__, columns[start:stop]), weights[start:stop], strict=True)
        )

    def find_keys_with_prefix(self, prefix: str, limit: int) -> list[str]:
        """Return the first `limit` keys, in alphabetical order, that start with `prefix`."""
        start = bisect_left(self._sorted_keys, prefix)
        return [key for key in self._sorted_keys[start : start + limit] if key.startswith(prefix)]

    @cached_property
    def total_weights(self) -> Float32s:
        """The sum of each row."""
        return self.entries.to_matrix().sum(axis=1)

    @cached_property
    def _entry_views(self) -> tuple[Any, Any, Any]:
        """Memory views, which give Python numbers several times as fast as NumPy arrays do."""
        return self.entries.data.data, self.entries.indices.data, self.entries.indptr.data

    @cached_property
    def _sorted_keys(self) -> list[str]:
        return sorted(self.lookup_keys)
