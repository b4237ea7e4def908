"""The trained models of one language."""

from dataclasses import dataclass
from typing import Any

from embeddings.vectors import Vectors
from semeval.languages.profiles import LanguageProfile, get_version_1_profile
from semeval.translation.dictionary import Dictionary
from smt.common.store import Model
from smt.system import Translator
from translit import SearchModel


@dataclass(frozen=True, eq=False)
class LanguageComponents(Model):
    """A component is None if the recipe or the language does not use it."""

    KIND = "language"
    VERSION = 2

    profile: LanguageProfile
    dictionary: Dictionary | None = None
    translator: Translator | None = None
    transliterator: SearchModel | None = None
    transgram: Vectors | None = None

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        from translit import Transliterator

        profile = get_version_1_profile(fields.pop("code"))
        if transliterator := fields["transliterator"]:
            fields["transliterator"] = Transliterator.migrate_fields(transliterator["fields"], 1)["search_model"]
        return fields | {"profile": profile}
