"""Trans-gram (Coulmance et al. 2015): skip-gram in each language, and each word predicts its translated sentence."""

from collections.abc import Mapping, Sequence

import numpy as np

from embeddings.train.checkpoint import Checkpointer, TrainingRun
from embeddings.train.output_layer import EmbeddingWeights, compute_prior_log_odds, initialise_weights
from embeddings.train.sampling import NegativeSampler
from embeddings.train.schedule import TrainingJob, run_epochs, split_into_jobs
from embeddings.train.settings import Settings
from embeddings.train.skipgram_kernel import SkipgramExamples, train_skipgram_examples
from embeddings.train.skipgram_trainer import build_skipgram_jobs
from embeddings.train.vocabulary import TrainingVocabulary
from embeddings.train.windows import build_crosslingual_windows
from embeddings.vectors import Vectors
from smt.corpus.coded import Bitext, Corpus
from smt.errors import InputError
from smt.executor import SERIAL, Executor


def transgram(
    bitexts: Mapping[str, Bitext],
    monolingual: Mapping[str, Corpus],
    pivot: str = "en",
    settings: Settings = Settings(),
    executor: Executor = SERIAL,
    add_contexts: bool = True,
    checkpointer: Checkpointer | None = None,
) -> dict[str, Vectors]:
    """Return vectors in one space for `pivot` and each language of `bitexts`, whose target sides are in `pivot`.

    Skip-gram runs on all text of a language: its `monolingual` corpus, if any, and its sides of the bitexts.
    Training moves a word's input vector towards its translation's output vector. With `add_contexts`, a word gets the
    sum of its input and output vectors, which is close to its translation's sum.
    """
    bitexts = {language: bitext.select_usable(settings.max_sentence_length) for language, bitext in bitexts.items()}
    corpora = _group_corpora_by_language(bitexts, monolingual, pivot)
    vocabularies, row_count = {}, 0
    for language, language_corpora in corpora.items():
        vocabularies[language] = TrainingVocabulary.from_corpora(language_corpora, settings.min_count, row_count)
        row_count = vocabularies[language].end_row
    weights = initialise_weights(row_count, row_count, settings.dimensions, settings.seed)
    jobs, inputs = [], []
    for language, language_corpora in corpora.items():
        for corpus in language_corpora:
            jobs += build_skipgram_jobs(weights, vocabularies[language], corpus, settings)
            inputs.append(corpus)
    for language, bitext in bitexts.items():
        jobs += _build_crosslingual_jobs(weights, (vocabularies[language], vocabularies[pivot]), bitext, settings)
    run_epochs(TrainingRun("Trans-gram", settings, inputs, weights), jobs, executor, checkpointer)
    if add_contexts:
        weights.inputs[:] += weights.outputs
    return {
        language: vocabulary.extract_vectors(weights.inputs, settings.dimensions)
        for language, vocabulary in vocabularies.items()
    }


def _group_corpora_by_language(
    bitexts: Mapping[str, Bitext], monolingual: Mapping[str, Corpus], pivot: str
) -> dict[str, list[Corpus]]:
    if not bitexts or pivot in bitexts:
        raise InputError(f"Trans-gram needs parallel text between the pivot ({pivot}) and another language.")
    corpora = {pivot: [bitext.target for bitext in bitexts.values()]}
    corpora |= {language: [bitext.source] for language, bitext in bitexts.items()}
    for language, corpus in monolingual.items():
        if language not in corpora:
            raise InputError(f"{language} has monolingual text only. Add parallel text with the pivot ({pivot}).")
        corpora[language].append(corpus)
    return corpora


def _build_crosslingual_jobs(
    weights: EmbeddingWeights, vocabularies: Sequence[TrainingVocabulary], bitext: Bitext, settings: Settings
) -> list[TrainingJob]:
    """Return the jobs for equation 2 of HCCL, in both directions. `vocabularies` are the source's and the target's.

    A translated sentence of any length has the total weight of an average window. So the one word of a dictionary
    entry has a high weight, and each word of a long sentence a low one.
    """
    sides = zip(vocabularies, (bitext.source, bitext.target), strict=True)
    subsampled = [vocabulary.subsample_corpus(corpus, settings.sample) for vocabulary, corpus in sides]
    samplers = [
        NegativeSampler.from_counts(vocabulary.counts, settings.negative_exponent, vocabulary.first_row)
        for vocabulary in vocabularies
    ]

    def train_batch(sentences: range, rate_factor: float, rng: np.random.Generator) -> None:
        batches = [corpus.draw_batch(sentences, rng) for corpus in subsampled]
        for word_side, context_side in (0, 1), (1, 0):
            windows = build_crosslingual_windows(batches[word_side], batches[context_side])
            context_counts = np.maximum(windows.stops - windows.starts, 1)
            examples = SkipgramExamples(
                windows,
                context_weights=np.ones(len(windows.text), np.float32),
                learning_rates=settings.rate * rate_factor * (settings.window + 1) / context_counts,
                negatives=samplers[context_side].draw_negatives(len(windows.words), settings.negative, rng),
                bias=compute_prior_log_odds(settings.negative),
                max_negative_step=settings.max_negative_step,
            )
            train_skipgram_examples(weights, examples)

    return split_into_jobs(train_batch, bitext.source.offsets)
