"""The part of a transliterator that searches a lexicon. It can be trained, compressed and stored on its own."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np

from smt.common.arrays import split_batches
from smt.common.store import Model
from smt.corpus.normalise import normalise_and_lowercase
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.io.paths import AnyPath
from smt.io.streams import open_output
from smt.lm import LanguageModel
from translit.candidates import Candidate, build_nbest_lists, check_request
from translit.characters import Alphabet
from translit.constants import DEFAULT_THRESHOLD, Languages, Pair
from translit.lexicon import Lexicon
from translit.search.calibration import compute_probabilities, fit_weights
from translit.search.compression import PackedLanguageModel, pack_model, prune_model, unpack_model
from translit.search.features import CandidateFeatures, ConfidenceWeights, SearchLanguageModels, extract_features
from translit.settings import CompressionSettings, SearchSettings, TranslitSettings
from translit.splits import mine_and_split
from translit.units import GAP, align_pairs

_BATCH_SIZE = 2000


@dataclass(frozen=True, eq=False)
class SearchModel(Model):
    """Finds transliterations in a lexicon. Without `language_models`, it returns no candidate for any word."""

    KIND = "transliteration search model"

    language_models: SearchLanguageModels | None = None
    weights: ConfidenceWeights = ConfidenceWeights()
    languages: Languages = (None, None)

    @classmethod
    def learn(
        cls,
        pairs: Sequence[Pair],
        lexicon: Lexicon,
        settings: TranslitSettings = TranslitSettings(),
        executor: Executor = SERIAL,
        *,
        compression: CompressionSettings | None = None,
        search: SearchSettings = SearchSettings(),
    ) -> Self:
        """Mine a sample of the unlabelled word `pairs`, train on its transliterations, and calibrate for `lexicon`.

        With `compression`, the language models are pruned and quantised before calibration. The probabilities are
        calibrated for searches with the settings `search`.
        """
        data = mine_and_split(pairs, settings, executor)
        if not data.pairs:
            return cls(languages=settings.languages)
        aligned = align_pairs(data.pairs, settings.mining, executor)
        models = SearchLanguageModels.train(aligned, data.source_words, settings, executor)
        if compression:
            models = SearchLanguageModels(
                prune_model(models.joint, compression.joint_ngrams),
                prune_model(models.target, compression.target_ngrams),
                prune_model(models.source, compression.source_ngrams),
            )
        return cls(models, languages=settings.languages).calibrate(data.calibration, lexicon, search)

    @classmethod
    def read(cls, path: AnyPath) -> Self:
        """Read a file made by `write`."""
        try:
            with Path(path).open("rb") as stream, np.load(stream) as arrays:
                if (version := int(arrays["version"])) != cls.VERSION:
                    raise ValueError(f"format version {version}, not {cls.VERSION}")
                return cls._from_arrays(arrays)
        except (ValueError, KeyError, TypeError, EOFError, BadZipFile, zlib.error) as error:
            raise InputError(f"{path} is not a readable {cls.KIND} ({error}). Copy or train it again.") from error

    def write(self, path: AnyPath) -> None:
        """Write one compressed NumPy `.npz` file. A model that was learned with `compression` is stored exactly."""
        arrays: dict[str, Any] = {
            "version": self.VERSION,
            "languages": [language or "" for language in self.languages],
            "feature_names": self.weights._fields,
            "weights": self.weights,
        }
        for name, model in (self.language_models._asdict() if self.language_models else {}).items():
            arrays |= {f"{name}.{field}": array for field, array in pack_model(model)._asdict().items()}
        with open_output(path, binary=True) as stream:
            np.savez_compressed(stream, allow_pickle=False, **arrays)

    @classmethod
    def _from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        def read_model(name: str) -> LanguageModel:
            return unpack_model(PackedLanguageModel(*(arrays[f"{name}.{key}"] for key in PackedLanguageModel._fields)))

        is_trained = "joint.vocabulary" in arrays
        models = SearchLanguageModels(*map(read_model, SearchLanguageModels._fields)) if is_trained else None
        weights = dict(zip(arrays["feature_names"].tolist(), arrays["weights"].tolist(), strict=True))
        source_language, target_language = arrays["languages"].tolist()
        return cls(models, ConfidenceWeights(**weights), (source_language or None, target_language or None))

    @cached_property
    def source_alphabet(self) -> Alphabet:
        units = self.language_models.joint.vocabulary.words if self.language_models else []
        return Alphabet({unit[0] for unit in units} - {GAP}, self.languages[0])

    @cached_property
    def target_alphabet(self) -> Alphabet:
        return Alphabet(self.language_models.target.vocabulary if self.language_models else (), self.languages[1])

    def calibrate(
        self, references: Mapping[str, Sequence[str]], lexicon: Lexicon, settings: SearchSettings = SearchSettings()
    ) -> Self:
        """Return this model with its weights fitted for searches in `lexicon` with `settings`.

        `references` maps held-out source words, transliterated or not, to their normalised correct translations.
        """
        if self.language_models is None or not references:
            return self
        rows, ranks, features = self._extract_features(list(references), lexicon, settings)
        expected = list(references.values())
        words = (normalise_and_lowercase(word, self.languages[1]) for word in lexicon.words.decode(ranks))
        is_correct = np.array([word in expected[row] for row, word in zip(rows.tolist(), words, strict=True)], np.bool_)
        weights = fit_weights(features, rows, is_correct, np.array(ConfidenceWeights()))
        return replace(self, weights=ConfidenceWeights(*weights.tolist()))

    def search(
        self,
        words: Sequence[str],
        lexicon: Lexicon,
        nbest: int = 5,
        threshold: float = DEFAULT_THRESHOLD,
        executor: Executor = SERIAL,
        settings: SearchSettings = SearchSettings(),
    ) -> list[list[Candidate]]:
        """Return the `nbest` words of `lexicon` for each of `words`, best first, with their probabilities.

        The list of a word is empty unless the probability of its best candidate is at least `threshold`.
        """
        check_request(words, nbest)
        if self.language_models is None:
            return [[] for _ in words]
        arguments = self, lexicon, nbest, threshold, settings
        batches = executor.map(_search_batch, split_batches(words, _BATCH_SIZE), *arguments)
        return [candidates for batch in batches for candidates in batch]

    def _extract_features(self, words: Sequence[str], lexicon: Lexicon, settings: SearchSettings) -> CandidateFeatures:
        assert self.language_models
        queries = list(map(self.source_alphabet.make_query, words))
        return extract_features(queries, self.language_models, lexicon, settings)


def _search_batch(
    words: Sequence[str], model: SearchModel, lexicon: Lexicon, nbest: int, threshold: float, settings: SearchSettings
) -> list[list[Candidate]]:
    rows, ranks, features = model._extract_features(words, lexicon, settings)
    probabilities = compute_probabilities(features, rows, np.array(model.weights))
    return build_nbest_lists(
        rows, probabilities, lambda indices: lexicon.words.decode(ranks[indices]), len(words), nbest, threshold
    )
