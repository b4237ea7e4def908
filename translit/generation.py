"""Open-vocabulary transliteration: the decoder generates candidates, and a log-linear model ranks them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np

from smt.common.arrays import Float64s, Int64s, compute_offsets
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.decode import Decoder, DecodeSettings, Hypothesis, Weights
from smt.decode.features import LANGUAGE_MODEL, TRANSLATION
from smt.executor import SERIAL, Executor
from smt.lm import LanguageModel
from smt.phrases import PhraseSettings, PhraseTable
from smt.tune import ExactMatch
from smt.tune.mert import HypothesisPool, optimise_weights
from translit.mining.lattice import EPSILON, Alignments
from translit.settings import GenerationSettings, TranslitSettings
from translit.units import AlignedPairs, join_target_characters


class GenerationModels(NamedTuple):
    """The table translates source characters into units, so the decoder's language model is a joint n-gram model."""

    phrase_table: PhraseTable
    decoder_lm: LanguageModel
    reverse_lm: LanguageModel  # over units, from right to left

    @classmethod
    def train(cls, aligned: AlignedPairs, settings: TranslitSettings, executor: Executor = SERIAL) -> Self:
        """Estimate the models from `aligned` transliterations."""
        bitext = Bitext(aligned.characters.source, aligned.units)
        phrase_settings = PhraseSettings(max_length=settings.max_phrase_length, reordering=False)
        return cls(
            PhraseTable.train(bitext, _link_units(aligned.alignments), phrase_settings, executor),
            LanguageModel.train(aligned.units, settings.decoder_order, executor),
            LanguageModel.train(_reverse_sentences(aligned.units), settings.reverse_order, executor),
        )


class RankingWeights(NamedTuple):
    """One weight for each feature, in the order of the columns of `NbestCandidates.features`.

    The defaults were fitted to Arabic names, and scaled so that a softmax of the scores is calibrated.
    """

    joint: float = 0.29
    phrase_probability: float = 0.13  # p(e|f)
    lexical_weight: float = 0.08  # lex(e|f)
    reverse: float = 0.29
    target: float = 0.18
    length: float = 0.41


class NbestCandidates(NamedTuple):
    """Distinct target words and their features. Those of source word k are at offsets[k] to offsets[k + 1]."""

    words: list[str]
    features: Float64s
    offsets: Int64s


def generate_candidates(
    words: Sequence[str], models: GenerationModels, target_lm: LanguageModel, nbest: int, settings: GenerationSettings
) -> NbestCandidates:
    """Return at least one candidate for each of the normalised `words`, and nearly always `nbest` or more."""
    size, table_limit = max(settings.min_candidates, 2 * nbest), max(settings.min_table_limit, nbest)
    search = DecodeSettings(stack_size=size, pop_limit=2 * size, distortion_limit=0, table_limit=table_limit)
    translation_weights = (0.0, 0.0, settings.translation_weight, 0.0)
    weights = Weights(language_model=1.0, words=settings.word_weight, phrases=0.0, translation=translation_weights)
    decoder = Decoder(models.phrase_table, models.decoder_lm, weights, search)
    nbest_lists = list(map(_select_best_derivations, decoder.translate(words, size)))
    candidates = list(chain.from_iterable(nbest_lists))
    derivations = [derivation for nbest_list in nbest_lists for derivation in nbest_list.values()]
    targets, units = Corpus.of(candidates), Corpus.of(derivation.tokens for derivation in derivations)
    decoder_features = np.array([derivation.features for derivation in derivations])
    columns = {
        "joint": decoder_features[:, LANGUAGE_MODEL],
        "phrase_probability": decoder_features[:, TRANSLATION + 2],
        "lexical_weight": decoder_features[:, TRANSLATION + 3],
        "reverse": models.reverse_lm.score_sentences(_reverse_sentences(units)),
        "target": target_lm.score_sentences(targets),
        "length": targets.lengths.astype(np.float64),
    }
    features = np.column_stack([columns[name] for name in RankingWeights._fields])
    return NbestCandidates(candidates, features, compute_offsets(list(map(len, nbest_lists))))


def tune_weights(
    batches: Iterable[NbestCandidates],
    references: Sequence[Collection[str]],
    settings: TranslitSettings,
    executor: Executor = SERIAL,
) -> RankingWeights:
    """Return the weights that maximise top-1 accuracy, by MERT. `references` has one entry a word of `batches`."""
    metric = ExactMatch(references)
    features: list[Float64s] = []
    statistics: list[Float64s] = []
    for batch in batches:
        for start, stop in pairwise(batch.offsets.tolist()):
            features.append(batch.features[start:stop])
            statistics.append(metric.statistics(len(statistics), batch.words[start:stop]))
    pool = HypothesisPool.from_lists(features, statistics)
    initial_weights, rng = np.array(RankingWeights()), np.random.default_rng(settings.seed)
    weights = optimise_weights(
        pool, metric, initial_weights, pool.find_varying_features(), settings.mert_restarts, rng, executor
    )
    return RankingWeights(*weights.tolist())


def _select_best_derivations(hypotheses: list[Hypothesis]) -> dict[str, Hypothesis]:
    """Return the best derivation of each target word. The empty word is kept only if it is the only one."""
    derivations: dict[str, Hypothesis] = {}
    for hypothesis in hypotheses:
        derivations.setdefault(join_target_characters(hypothesis.tokens), hypothesis)
    if len(derivations) > 1:
        derivations.pop("", None)
    return derivations


def _link_units(alignments: Alignments) -> Links:
    """Link each unit to its source character, and each insertion to the preceding source character."""
    starts = np.repeat(alignments.offsets[:-1], np.diff(alignments.offsets))
    consumed = compute_offsets(alignments.source != EPSILON)
    source = np.maximum(consumed[1:] - consumed[starts] - 1, 0)
    return Links(source.astype(np.int32), (np.arange(len(starts)) - starts).astype(np.int32), alignments.offsets)


def _reverse_sentences(corpus: Corpus) -> Corpus:
    position_sums = np.repeat(corpus.offsets[:-1] + corpus.offsets[1:] - 1, corpus.lengths)
    return Corpus(corpus.vocabulary, corpus.tokens[position_sums - np.arange(len(position_sums))], corpus.offsets)
