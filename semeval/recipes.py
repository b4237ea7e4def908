"""Recipes: nested frozen settings that hold every constant of the pipeline."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from embeddings.train.settings import FrozenTransgramSettings, SkipgramSettings
from semeval.encoding.settings import EncoderSettings, PivotSettings
from semeval.encoding.subwords import SubwordSettings
from semeval.scoring.spelling import SpellingScorer
from semeval.steps import Step
from semeval.translation.settings import DecoderSettings, DictionarySettings, OovSettings, TranslationSettings
from smt.align import AlignSettings, Method
from smt.decode import DecodeSettings, Weights
from smt.errors import InputError
from smt.phrases import PhraseSettings, Smoothing
from smt.system import TrainSettings
from smt.tune import TuneSettings
from translit.settings import SearchSettings, TranslitSettings

TERM_DECODING = DecodeSettings(stack_size=10, pop_limit=30, distortion_limit=2, table_limit=10)
TERM_TRANSLATOR = TrainSettings(
    align=AlignSettings(method=Method.POSTERIOR, threshold=0.2),
    phrases=PhraseSettings(max_length=3, smoothing=Smoothing.KNESER_NEY, reordering=False, limit=20, whole_length=3),
    order=3,
    weights=Weights(language_model=0.1, words=0.0, phrases=-0.5, distortion=0.5, translation=(0.2, 0.2, 0.5, 0.3)),
    tune=TuneSettings(rounds=0),
    decode=TERM_DECODING,
)
"""Fixed weights that suit terms."""
SENTENCE_TRANSLATOR = TrainSettings(
    phrases=PhraseSettings(smoothing=Smoothing.GOOD_TURING, limit=20, whole_length=3), class_models=False
)
"""Weights that MERT tunes on held-out sentences."""


@dataclass(frozen=True)
class Recipe:
    """The steps of the pipeline and their settings. The defaults are those of `best`."""

    name: str
    steps: tuple[Step, ...] = tuple(Step)
    use_bundle: bool = True
    """Whether the bundle's vectors and dictionaries are used. If not, every vector is trained from the corpora."""
    use_monolingual_embeddings: bool = False
    """Whether two terms of one language are compared untranslated, in that language's own embeddings."""
    vectors: SkipgramSettings = SkipgramSettings(
        dimensions=500, window=5, negative=15, epochs=5, min_count=10, rate=0.05
    )
    """For the vectors that are trained from the corpora alone."""
    pivot: PivotSettings = PivotSettings()
    dictionary: DictionarySettings = DictionarySettings()
    max_sentence_length: int = 80
    """In tokens. Longer training pairs are skipped."""
    translator: TrainSettings = TERM_TRANSLATOR
    decoding: DecodeSettings = TERM_DECODING
    transliterator: TranslitSettings = TranslitSettings()
    transgram: FrozenTransgramSettings = FrozenTransgramSettings()
    translation: TranslationSettings = TranslationSettings()
    encoder: EncoderSettings = EncoderSettings()
    subwords: SubwordSettings | None = SubwordSettings()
    """For unknown English words."""
    spelling: SpellingScorer | None = SpellingScorer()

    def without(self, names: Iterable[str]) -> Recipe:
        """Return this recipe without the steps of these `names`."""
        dropped = {name.strip().lower() for name in names} - {""}
        if unknown := dropped - set(Step):
            raise InputError(f"There is no step {min(unknown)!r} to disable: choose from {', '.join(Step)}.")
        return replace(self, steps=tuple(step for step in self.steps if step not in dropped))


BEST = Recipe("best")
PAPER = Recipe(
    "paper",
    (Step.DECODER, Step.TRANSLIT, Step.TRANSGRAM),
    use_bundle=False,
    use_monolingual_embeddings=True,
    translator=SENTENCE_TRANSLATOR,
    translation=TranslationSettings(
        max_phrase_length=1,
        literals=None,
        oov=OovSettings(max_transliteration_count=1, transliteration_search=SearchSettings()),
        decoder=DecoderSettings(nbest_size=1),
    ),
    encoder=EncoderSettings(transgram_weight=0),
    subwords=None,
    spelling=None,
)
RECIPES = {recipe.name: recipe for recipe in (BEST, PAPER)}


def get_recipe(name: str) -> Recipe:
    """Return the recipe of this `name`, in any letter case."""
    if name.lower() not in RECIPES:
        raise InputError(f"There is no recipe {name!r}: choose from {', '.join(RECIPES)}.")
    return RECIPES[name.lower()]
