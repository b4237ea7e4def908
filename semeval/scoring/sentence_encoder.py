"""A sentence encoder of the user's choice, as further evidence for the score of a pair."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from typing import Self

import numpy as np

from embeddings.vectors import l2_normalise
from semeval.explanation import TermTranslation
from semeval.scoring.scores import MAX_SCORE
from smt.common.arrays import Float32s, Float64s, split_batches
from smt.common.cache import compute_digest
from smt.common.progress import track
from smt.errors import InputError

_TEXT_BATCH_SIZE = 128


@dataclass(frozen=True)
class SentenceEncoderSettings:
    """How the encoder's cosine becomes a score, and its weight in the blend."""

    weight: float = 0.1
    """Of the encoder's score, for a pair whose translations have confidence 1."""
    uncertain_weight: float = 0.5
    """The same at confidence 0."""
    knots: tuple[tuple[float, float], ...] = ((-0.1, 0.0), (0.05, 0.5), (0.33, 2.35), (0.7, 3.6), (1.0, 4.0))
    """From the centred cosine to the score, by linear interpolation. They match LaBSE's quantiles to the scorer's."""
    centring_term_count: int = 128
    centring_stride: int = 40
    """A language's mean embedding is that of every `centring_stride`th of its usual terms."""


@dataclass(frozen=True, eq=False)
class SentenceEncoder:
    """`encode` maps a list of texts to a matrix with a row for each. Each distinct text is encoded once."""

    name: str
    encode: Callable[[list[str]], Float32s]
    _embeddings: dict[str, Float32s] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def load(cls, name: str) -> Self:
        """Load a sentence-transformers model, by its name or its directory."""
        if not find_spec("sentence_transformers"):
            raise InputError(f"The model {name} needs sentence-transformers: pip install 'pivotsim[encoder]'.")
        from sentence_transformers import SentenceTransformer

        try:
            model = SentenceTransformer(name)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the sentence-transformers model {name!r}: {error}") from error
        return cls(name, lambda texts: model.encode(texts, batch_size=_TEXT_BATCH_SIZE))

    def embed_texts(self, texts: Sequence[str]) -> Float32s:
        """Return unit embeddings, shape (len(texts), dimension)."""
        missing = sorted({text for text in texts if text not in self._embeddings}, key=lambda text: (len(text), text))
        for batch in track(split_batches(missing, _TEXT_BATCH_SIZE), f"Encoding with {self.name}") if missing else ():
            embeddings = l2_normalise(np.asarray(self.encode(list(batch)), np.float32))
            self._embeddings.update(zip(batch, embeddings, strict=True))
        return np.array([self._embeddings[text] for text in texts], np.float32)


@dataclass(frozen=True)
class EncoderScorer:
    """Embeddings are centred for each language, so that cosines are comparable between languages and encoders."""

    encoder: SentenceEncoder
    get_usual_terms: Callable[[str], Sequence[str]]
    """Returns the terms of a language, the most frequent first."""
    settings: SentenceEncoderSettings = SentenceEncoderSettings()
    _means: dict[str, Float32s | float] = field(default_factory=dict, init=False, repr=False)

    @property
    def signature(self) -> dict[str, str]:
        """The entries that the encoder adds to a system's signature."""
        return {"encoder": self.encoder.name, "encoder_settings": compute_digest(asdict(self.settings))}

    def embed_terms(self, terms: Sequence[TermTranslation]) -> Float32s:
        """Return a centred unit vector for each of `terms`, which are of one language and at least one."""
        return l2_normalise(self.encoder.embed_texts([term.term for term in terms]) - self._get_mean(terms[0].language))

    def compute_cosines(self, first: Sequence[TermTranslation], second: Sequence[TermTranslation]) -> Float32s:
        """Return the centred cosine of `first[i]` and `second[i]` for each i."""
        return np.vecdot(self.embed_terms(first), self.embed_terms(second)) if first else np.empty(0, np.float32)

    def blend_scores(
        self, scores: Float64s, first: Sequence[TermTranslation], second: Sequence[TermTranslation]
    ) -> Float64s:
        """Return `scores` moved towards the encoder's.

        `MAX_SCORE`, which identical terms have, is kept. A NaN is replaced, unless a term of the pair has no letter.
        """
        settings, pairs = self.settings, list(zip(first, second, strict=True))
        encoder_scores = np.interp(self.compute_cosines(first, second), *np.transpose(settings.knots))
        confidences = [left.confidence * right.confidence for left, right in pairs]
        weights = np.interp(confidences, (0, 1), (settings.uncertain_weight, settings.weight))
        blended = scores + weights * (scores < MAX_SCORE) * (encoder_scores - scores)
        for row in np.flatnonzero(np.isnan(scores)).tolist():
            if all(any(map(str.isalpha, term.term)) for term in pairs[row]):
                blended[row] = encoder_scores[row]
        return blended

    def _get_mean(self, language: str) -> Float32s | float:
        if language not in self._means:
            count, stride = self.settings.centring_term_count, self.settings.centring_stride
            terms = self.get_usual_terms(language)
            sample = terms[:: max(1, min(stride, len(terms) // count))][:count]
            self._means[language] = self.encoder.embed_texts(sample).mean(axis=0) if len(sample) > 1 else 0.0
        return self._means[language]
