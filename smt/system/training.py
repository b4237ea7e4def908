"""Training a whole system: word alignment, phrase table, language models, recaser and tuning."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from smt.align import AlignSettings, Method, align
from smt.common.arrays import Bools
from smt.common.cache import Cache
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.decode import ClassModels, ClassModelSettings, DecodeSettings, Weights
from smt.errors import InputError
from smt.executor import SERIAL, Executor
from smt.lm import LanguageModel
from smt.phrases import PhraseSettings, PhraseTable, Smoothing
from smt.system.language_checks import check_dev_direction, check_lm_language
from smt.system.recasing import Recaser, RecaserSettings, find_cased_sentences
from smt.system.stages import StageRunner
from smt.system.tokens import make_lookup_key
from smt.system.translator import Translator
from smt.tune import Bleu, TuneSettings, tune

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class HoldoutSettings:
    """The development set that is drawn from the training pairs if none is given."""

    percent: int = 1
    max_count: int = 1000
    min_count: int = 20
    """With fewer pairs the system is not tuned, since tuning would overfit."""


@dataclass(frozen=True)
class TrainSettings:
    """The settings of every stage."""

    align: AlignSettings = AlignSettings(method=Method.GROW_DIAG_FINAL_AND)
    phrases: PhraseSettings = PhraseSettings(smoothing=Smoothing.GOOD_TURING, limit=50)
    order: int = 5
    """Of the language model."""
    class_models: bool = True
    """Whether a system that is tuned gets `ClassModels`. They translate better, but Moses' files cannot hold them."""
    weights: Weights = Weights(
        0.45, class_model=0.15, bilingual_model=0.08, words=-0.7, translation=(0.25, 0.2, 0.35, 0.2)
    )
    """The initial weights of tuning, close to its typical result."""
    tune: TuneSettings = TuneSettings()
    decode: DecodeSettings = DecodeSettings()
    classes: ClassModelSettings = ClassModelSettings()
    recaser: RecaserSettings = RecaserSettings()
    holdout: HoldoutSettings = HoldoutSettings()
    max_length: int = 200
    """Sentence pairs with more tokens on a side are skipped."""


def train(
    bitext: Bitext,
    dev: Bitext | None = None,
    lm_text: Corpus | None = None,
    languages: tuple[str, str] | None = None,
    settings: TrainSettings = TrainSettings(),
    cache: Cache | None = None,
    executor: Executor = SERIAL,
    check_languages: bool = True,
) -> Translator:
    """Train a system on `bitext`, and tune it on `dev` or else on held-out pairs. `executor` changes no result.

    `lm_text` replaces the target side as the language model's text. With `languages` the system is for raw text, and
    the corpora must have been read with `build_tokenisers(languages)`. Stages that `cache` has are not run again.
    With `check_languages`, a `dev` that seems swapped or an `lm_text` in the source language raises `InputError`.
    """
    if lm_text is not None and not len(lm_text.tokens):
        raise InputError("The text for the language model is empty. Give another `lm_text`, or omit it.")
    bitext = bitext.select_usable(settings.max_length, "training pairs")
    if dev is not None:
        dev = dev.select_usable(settings.max_length, "development pairs")
    elif settings.tune.rounds and (is_held_out := _sample_holdout(len(bitext), settings)).any():
        bitext, dev = bitext.select(~is_held_out), bitext.select(is_held_out)
        lm_text = lm_text and _remove_sentences(lm_text, dev.target)

    cased_text = bitext.target
    if languages:
        bitext, dev = _map_to_lookup_keys(bitext, languages), dev and _map_to_lookup_keys(dev, languages)
        lm_text = lm_text and lm_text.map_tokens(partial(make_lookup_key, language=languages[1]))
    if check_languages and dev is not None:
        check_dev_direction(dev, bitext.source.vocabulary, bitext.target.vocabulary)
    if check_languages and lm_text is not None:
        check_lm_language(lm_text, bitext)

    recaser = classes = None
    with StageRunner(cache, executor) as runner:
        lm = runner.submit_stage(LanguageModel, "lm", LanguageModel.train, lm_text or bitext.target, settings.order)
        if languages and find_cased_sentences(cased_text).any():
            recaser = runner.submit_stage(Recaser, "recaser", Recaser.train, cased_text, languages[1], settings.recaser)
        links = runner.run_stage(Links, "links", align, bitext, settings.align).model
        if dev is not None and settings.tune.rounds and settings.class_models:
            arguments = bitext, links, settings.classes, settings.phrases.whole_length
            classes = runner.submit_stage(ClassModels, "classes", ClassModels.train, *arguments)
        table, table_checkpoint = runner.run_stage(
            PhraseTable, "phrases", PhraseTable.train, bitext, links, settings.phrases
        )
        optional_models = (recaser.result() if recaser else None), (classes.result() if classes else None)
        translator = Translator(table, lm.result(), settings.weights, settings.decode, languages, *optional_models)
        if dev is not None and settings.tune.rounds:
            translator = _tune_for_bleu(translator, dev, settings.tune, executor)
        return replace(translator, table=table_checkpoint.result())


def tune_translator(
    translator: Translator,
    dev: Bitext,
    settings: TuneSettings = TuneSettings(),
    executor: Executor = SERIAL,
    check_languages: bool = True,
) -> Translator:
    """Return `translator` with the weights that give the best BLEU on `dev`, read with `translator.tokenisers`.

    With `check_languages`, a `dev` that seems swapped raises `InputError`.
    """
    dev = dev.select_usable(TrainSettings.max_length, "development pairs")
    if translator.languages:
        dev = _map_to_lookup_keys(dev, translator.normaliser_languages)
    if check_languages:
        check_dev_direction(dev, translator.table.source_vocabulary, translator.table.target_vocabulary)
    return _tune_for_bleu(translator, dev, settings, executor)


def _tune_for_bleu(translator: Translator, dev: Bitext, settings: TuneSettings, executor: Executor) -> Translator:
    result = tune(translator.decoder, list(dev.source), Bleu(list(dev.target)), settings, executor=executor)
    logger.info("Tuning on %d pairs took BLEU from %.2f to %.2f.", len(dev), result.initial_score, result.score)
    return replace(translator, weights=result.weights)


def _map_to_lookup_keys(bitext: Bitext, languages: tuple[str | None, str | None]) -> Bitext:
    source, target = (partial(make_lookup_key, language=language) for language in languages)
    return Bitext(bitext.source.map_tokens(source), bitext.target.map_tokens(target))


def _sample_holdout(pair_count: int, settings: TrainSettings) -> Bools:
    is_held_out = np.zeros(pair_count, bool)
    count = min(pair_count * settings.holdout.percent // 100, settings.holdout.max_count)
    if count < settings.holdout.min_count:
        logger.info("Too few pairs to hold some out, so the weights are not tuned. To tune them, give `dev`.")
    else:
        is_held_out[np.random.default_rng(settings.tune.seed).choice(pair_count, count, replace=False)] = True
    return is_held_out


def _remove_sentences(corpus: Corpus, held_out: Corpus) -> Corpus:
    """Remove one copy of each `held_out` sentence. A language model that has seen them would get too much weight."""
    remaining = Counter(corpus.vocabulary.encode(sentence).tobytes() for sentence in held_out)
    is_kept = np.ones(len(corpus), bool)
    for row, (start, stop) in enumerate(zip(corpus.offsets[:-1].tolist(), corpus.offsets[1:].tolist(), strict=True)):
        if remaining.get(sentence := corpus.tokens[start:stop].tobytes()):
            remaining[sentence] -= 1
            is_kept[row] = False
    return corpus.select(is_kept) if corpus.lengths[is_kept].any() else corpus
