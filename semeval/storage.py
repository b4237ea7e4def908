"""A system as one stored model, which needs neither the cache nor the corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from embeddings.train.settings import SkipgramSettings
from semeval.encoding.pivot import PivotModel
from semeval.encoding.settings import VERSION_1_ENCODER
from semeval.languages.profiles import LanguageProfile
from semeval.recipes import Recipe
from semeval.scoring.scorer import ScorerModel, build_cosine_scorer
from semeval.steps import Step
from semeval.translation.dictionary import Dictionary
from semeval.translation.model import LanguageComponents
from semeval.translation.settings import CompoundSettings, DecoderSettings, OovSettings, TranslationSettings
from smt.common.store import Model, rename_keys
from translit.constants import Integration
from translit.settings import SearchSettings


@dataclass(frozen=True, eq=False)
class SystemModel(Model):
    """The trained models of a system. `semeval.training.trainer.Trainer` has the same interface, and documents it."""

    KIND = "similarity system"
    VERSION = 2

    recipe: Recipe
    signature: dict[str, Any]
    pivot_code: str
    pivot: PivotModel
    scorer: ScorerModel
    languages: dict[str, LanguageComponents]
    monolingual_models: dict[str, PivotModel]

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        recipe = _migrate_recipe(fields["recipe"])
        fields = rename_keys(fields, own_pivots="monolingual_models")
        return fields | {"recipe": recipe, "scorer": build_cosine_scorer(recipe.steps)}

    @property
    def language_codes(self) -> tuple[str, ...]:
        return tuple(self.languages)

    def get_languages(self, codes: Sequence[str]) -> list[LanguageComponents]:
        return [self.languages[code] for code in codes]

    def get_profile(self, code: str) -> LanguageProfile:
        return self.languages[code].profile

    def get_dictionary(self, code: str) -> Dictionary | None:
        return self.languages[code].dictionary

    def get_monolingual_model(self, code: str) -> PivotModel:
        return self.monolingual_models[code]


def _migrate_recipe(fields: dict[str, Any]) -> Recipe:
    """Return a recipe that scores as the flat recipe of format version 1 did."""
    nbest_size = fields["translations"]
    return Recipe(
        fields["name"],
        tuple(map(Step, fields["steps"])),
        use_bundle=fields["bundled"],
        use_monolingual_embeddings=fields["own_spaces"],
        vectors=SkipgramSettings(**fields["vectors"]),
        subwords=None,
        spelling=None,
        translation=TranslationSettings(
            weight_exponent=1,
            max_phrase_length=1,
            composed_term_weight=0,
            literals=None,
            oov=OovSettings(
                max_transliteration_count=min(nbest_size, 3),
                min_transliteration_length_ratio=0,
                max_transliterated_confidence=0.8,
                transliteration_search=SearchSettings(),
                compounds=CompoundSettings(cost_midpoint=3.2),
                always_lemmatise=False,
                stems=None,
            ),
            decoder=DecoderSettings(nbest_size=nbest_size, integration=Integration(fields["integration"])),
        ),
        encoder=replace(VERSION_1_ENCODER, transgram_weight=fields["own_vector"]),
    )
