"""The transliterator: trained on given or mined pairs, it generates target words or finds them in a lexicon."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from smt.common.arrays import split_batches
from smt.common.progress import track
from smt.common.store import Model, rename_keys
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from translit.candidates import Candidate, build_nbest_lists, check_request
from translit.characters import normalise_pairs
from translit.constants import DEFAULT_THRESHOLD, Pair
from translit.generation import GenerationModels, NbestCandidates, RankingWeights, generate_candidates, tune_weights
from translit.lexicon import Lexicon
from translit.search.features import SearchLanguageModels
from translit.search.model import SearchModel
from translit.settings import GenerationSettings, SearchSettings, TranslitSettings
from translit.splits import DataSplit, mine_and_split, split_data
from translit.units import align_pairs

_BATCH_SIZE = 500

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Transliterator(Model):
    """A model without `generation_models` had no transliteration to train on, and returns no candidates."""

    KIND = "transliterator"
    VERSION = 2

    generation_models: GenerationModels | None = None
    weights: RankingWeights = RankingWeights()
    search_model: SearchModel = SearchModel()
    held_out: dict[str, list[str]] = field(default_factory=dict)
    """Source words that were not trained on, and their references."""

    @classmethod
    def train(
        cls,
        pairs: Sequence[Pair],
        settings: TranslitSettings = TranslitSettings(),
        executor: Executor = SERIAL,
        *,
        dev: Sequence[Pair] | None = None,
        noise: Sequence[Pair] = (),
    ) -> Self:
        """Train on the transliterations `pairs`, and tune on `dev` or else on held-out pairs.

        `noise` holds pairs that are not transliterations. They are the negative examples for `search`.
        """
        languages = settings.languages
        dev = None if dev is None else normalise_pairs(dev, languages)
        data = split_data(normalise_pairs(pairs, languages), normalise_pairs(noise, languages), dev, settings)
        model = cls._train_models(data, settings, executor)
        if model.generation_models is None:
            return model
        if dev and not any(map(model.can_read, data.tuning)):
            raise InputError(
                f"No source word of the development pairs, such as {dev[0][0]!r}, is in the script of the training "
                "pairs. Check the order of the columns."
            )
        if len(data.tuning) < settings.min_tuning_words:
            message = "The default weights are kept: tuning needs %d words, and there are %d."
            logger.info(message, settings.min_tuning_words, len(data.tuning))
            return model
        batches = split_batches(list(data.tuning), _BATCH_SIZE)
        candidates = track(executor.map(_generate, batches, model, 1, GenerationSettings()), "Tuning", len(batches))
        return replace(model, weights=tune_weights(candidates, list(data.tuning.values()), settings, executor))

    @classmethod
    def learn(
        cls,
        pairs: Sequence[Pair],
        lexicon: Lexicon | None = None,
        settings: TranslitSettings = TranslitSettings(),
        executor: Executor = SERIAL,
    ) -> Self:
        """Mine a sample of the unlabelled word `pairs`, train without tuning, and calibrate for `lexicon` if given."""
        model = cls._train_models(mine_and_split(pairs, settings, executor), settings, executor)
        return model if lexicon is None else model.calibrated(lexicon)

    @classmethod
    def _train_models(cls, data: DataSplit, settings: TranslitSettings, executor: Executor) -> Self:
        if not data.pairs:
            return cls()
        aligned = align_pairs(data.pairs, settings.mining, executor)
        language_models = SearchLanguageModels.train(aligned, data.source_words, settings, executor)
        search_model = SearchModel(language_models, languages=settings.languages)
        return cls(
            GenerationModels.train(aligned, settings, executor), RankingWeights(), search_model, data.calibration
        )

    @classmethod
    def migrate_fields(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        """Version 1 had all six models in `components`, and other feature names."""
        ranking_names = {"p(e|f)": "phrase_probability", "lex(e|f)": "lexical_weight"}
        confidence_names = {
            "frequency": "log_prior",
            "frequency squared": "log_prior_squared",
            "source letters": "source_length",
            "target letters": "target_length",
        }
        generation_models = language_models = None
        if old := fields["components"]:
            generation_models = {
                "phrase_table": old["table"],
                "decoder_lm": old["joint"],
                "reverse_lm": old["backward"],
            }
            language_models = {"joint": old["forward"], "target": old["target"], "source": old["source"]}
        search = {"language_models": language_models, "weights": rename_keys(fields["calibration"], **confidence_names)}
        return {
            "generation_models": generation_models,
            "weights": rename_keys(fields["weights"], backward="reverse", letters="length", **ranking_names),
            "search_model": {"kind": SearchModel.KIND, "version": 1, "fields": search},
            "held_out": fields["held_out"],
        }

    def calibrated(self, lexicon: Lexicon) -> Self:
        """Return this model with the probabilities of `search` calibrated for `lexicon` on the held-out words."""
        return replace(self, search_model=self.search_model.calibrate(self.held_out, lexicon))

    def can_read(self, word: str) -> bool:
        """Return whether `word` is in the source script: it has letters, all of them known, and no digit."""
        return self.search_model.source_alphabet.covers_word(word)

    def can_write(self, word: str) -> bool:
        """Return whether `word` is in the target script."""
        return self.search_model.target_alphabet.covers_word(word)

    def transliterate(
        self,
        words: Sequence[str],
        nbest: int = 1,
        executor: Executor = SERIAL,
        settings: GenerationSettings = GenerationSettings(),
    ) -> list[list[Candidate]]:
        """Return the `nbest` transliterations of each of `words`, in lower case and best first.

        Scores are normalised over all generated candidates. An unseen character loses its accents, or else is copied.
        """
        check_request(words, nbest)
        if self.generation_models is None:
            return [[] for _ in words]
        batches = executor.map(_transliterate_batch, split_batches(words, _BATCH_SIZE), self, nbest, settings)
        return [candidates for batch in batches for candidates in batch]

    def search(
        self,
        words: Sequence[str],
        lexicon: Lexicon,
        nbest: int = 5,
        threshold: float = DEFAULT_THRESHOLD,
        executor: Executor = SERIAL,
        settings: SearchSettings = SearchSettings(),
    ) -> list[list[Candidate]]:
        """Return the `nbest` words of `lexicon` for each of `words`; see `SearchModel.search`."""
        return self.search_model.search(words, lexicon, nbest, threshold, executor, settings)


def _generate(words: Sequence[str], model: Transliterator, nbest: int, settings: GenerationSettings) -> NbestCandidates:
    language_models = model.search_model.language_models
    assert model.generation_models and language_models
    sources = list(map(model.search_model.source_alphabet.normalise_word, words))
    return generate_candidates(sources, model.generation_models, language_models.target, nbest, settings)


def _transliterate_batch(
    words: Sequence[str], model: Transliterator, nbest: int, settings: GenerationSettings
) -> list[list[Candidate]]:
    targets, features, offsets = _generate(words, model, nbest, settings)
    scores, rows = features @ np.array(model.weights), np.repeat(np.arange(len(words)), np.diff(offsets))
    probabilities = np.exp(scores - np.logaddexp.reduceat(scores, offsets[:-1])[rows])
    nbest_lists = build_nbest_lists(
        rows, probabilities, lambda indices: [targets[index] for index in indices.tolist()], len(words), nbest
    )
    return [
        candidates if candidates[0].word else [Candidate(word, 1.0)]
        for word, candidates in zip(words, nbest_lists, strict=True)
    ]
