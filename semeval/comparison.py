"""The data flow from terms to scores: translate, encode, extract features, predict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

import numpy as np

from semeval.encoding.encoder import PivotEncoder, TermEncodings
from semeval.encoding.pivot import PivotModel
from semeval.explanation import Comparison, TermTranslation
from semeval.scoring.features import extract_features
from semeval.scoring.scorer import PairScorer
from semeval.scoring.scores import PairScores
from semeval.scoring.sentence_encoder import EncoderScorer
from semeval.scoring.spelling import SpellingScorer
from semeval.translation.translator import TermTranslator
from smt.common.arrays import Float64s, Int32s, Int64s, split_batches
from smt.common.progress import track
from smt.common.vocabulary import Vocabulary
from smt.executor import Executor

PAIR_BATCH_SIZE, TRANSLATION_BATCH_SIZE, VECTOR_BATCH_SIZE = 100_000, 25_000, 2000
"""These bound the memory, and change no result."""


class EncodedTerms(NamedTuple):
    """A row for each term of a list."""

    translations: list[TermTranslation]
    encodings: TermEncodings

    def select_rows(self, rows: Int32s | Int64s) -> EncodedTerms:
        """Return the terms at the indices `rows`, which may repeat."""
        return EncodedTerms([self.translations[row] for row in rows.tolist()], self.encodings.select_rows(rows))


@dataclass(frozen=True)
class TermPipeline:
    """The translator and the encoder of one language."""

    translator: TermTranslator
    encoder: PivotEncoder
    executor: Executor

    def encode_terms(self, terms: Sequence[str]) -> EncodedTerms:
        """Translate and encode `terms`, in batches."""
        language = self.translator.language
        term_batches = track(split_batches(terms, TRANSLATION_BATCH_SIZE), f"Translating {language} terms")
        translations = [term for batch in term_batches for term in self.translator.translate_terms(batch)]
        batches = split_batches(translations, VECTOR_BATCH_SIZE) or [[]]
        encodings = self.executor.local.map(self.encoder.encode_terms, batches)
        return EncodedTerms(
            translations, TermEncodings.concatenate(track(encodings, f"Encoding {language} terms", len(batches)))
        )


@dataclass(frozen=True)
class PairPipeline:
    """Everything that scores pairs whose first and second terms are in two given languages."""

    first: TermPipeline
    second: TermPipeline
    pivot: PivotModel
    scorer: PairScorer
    spelling_scorer: SpellingScorer | None
    encoder_scorer: EncoderScorer | None = None

    def score_pairs(self, first: EncodedTerms, second: EncodedTerms) -> PairScores:
        """Score row i of `first` with row i of `second`. A pair that is not covered gets NaN."""
        features = extract_features(first.encodings, second.encodings, self.pivot)
        scores, contributions, names = self.scorer.predict_scores(features)
        is_covered = first.encodings.confidences * second.encodings.confidences > 0
        result = PairScores(np.where(is_covered, scores, np.nan), contributions * is_covered[:, None], names)
        if self.spelling_scorer:
            pairs = zip(result.scores.tolist(), first.translations, second.translations, strict=True)
            corrected = np.fromiter(starmap(self.spelling_scorer.correct_score, pairs), np.float64, len(scores))
            result = _add_contribution(result, "spelling", corrected)
        if self.encoder_scorer:
            blended = self.encoder_scorer.blend_scores(result.scores, first.translations, second.translations)
            result = _add_contribution(result, "sentence encoder", blended)
        return result

    def compare_pairs(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Comparison]:
        """Score and explain each pair. Each distinct term of a batch is encoded once."""
        for batch in split_batches(pairs, PAIR_BATCH_SIZE):
            first, first_rows = encode_distinct_terms(self.first, [pair[0] for pair in batch])
            second, second_rows = encode_distinct_terms(self.second, [pair[1] for pair in batch])
            for start in range(0, len(batch), VECTOR_BATCH_SIZE):
                rows = slice(start, start + VECTOR_BATCH_SIZE)
                yield from self._explain_pairs(
                    first.select_rows(first_rows[rows]), second.select_rows(second_rows[rows])
                )

    def _explain_pairs(self, first: EncodedTerms, second: EncodedTerms) -> Iterator[Comparison]:
        scores, contributions, names = self.score_pairs(first, second)
        rows = zip(scores.tolist(), first.translations, second.translations, contributions.tolist(), strict=True)
        for score, left, right, points in rows:
            yield Comparison(score, left, right, names, points)


def encode_distinct_terms(pipeline: TermPipeline, terms: Sequence[str]) -> tuple[EncodedTerms, Int32s]:
    """Return the encodings of the distinct terms, and the row of each of `terms` in them."""
    vocabulary = Vocabulary(dict.fromkeys(terms))
    return pipeline.encode_terms(vocabulary.words), vocabulary.encode(terms)


def _add_contribution(result: PairScores, name: str, new_scores: Float64s) -> PairScores:
    """Return `new_scores`, with their difference from those of `result` as the contribution `name`."""
    points = np.nan_to_num(new_scores) - np.nan_to_num(result.scores)
    return PairScores(new_scores, np.column_stack([result.contributions, points]), (*result.feature_names, name))
