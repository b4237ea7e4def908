"""Skip-gram with negative sampling (Mikolov et al. 2013), optionally with positional contexts."""

import numpy as np

from embeddings.train.checkpoint import Checkpointer, TrainingRun
from embeddings.train.output_layer import EmbeddingWeights, compute_prior_log_odds, initialise_weights
from embeddings.train.sampling import NegativeSampler
from embeddings.train.schedule import TrainingJob, run_epochs, split_into_jobs
from embeddings.train.settings import Settings, SkipgramSettings
from embeddings.train.skipgram_kernel import SkipgramExamples, draw_positional_negatives, train_skipgram_examples
from embeddings.train.vocabulary import TrainingVocabulary
from embeddings.train.windows import build_context_windows
from embeddings.vectors import Vectors
from smt.corpus.coded import Corpus
from smt.executor import SERIAL, Executor


def skipgram(
    corpus: Corpus,
    settings: SkipgramSettings = SkipgramSettings(),
    executor: Executor = SERIAL,
    checkpointer: Checkpointer | None = None,
) -> Vectors:
    """Train skip-gram on `corpus`, and return the input vectors of its words, most frequent first."""
    vocabulary = TrainingVocabulary.from_corpora([corpus], settings.min_count)
    output_count = len(vocabulary) * (2 * settings.window if settings.positional else 1)
    weights = initialise_weights(len(vocabulary), output_count, settings.dimensions, settings.seed)
    jobs = build_skipgram_jobs(weights, vocabulary, corpus, settings, settings.positional)
    run_epochs(TrainingRun("Skip-gram", settings, [corpus], weights), jobs, executor, checkpointer)
    return vocabulary.extract_vectors(weights.inputs, settings.dimensions)


def build_skipgram_jobs(
    weights: EmbeddingWeights,
    vocabulary: TrainingVocabulary,
    corpus: Corpus,
    settings: Settings,
    positional: bool = False,
) -> list[TrainingJob]:
    """Return the jobs that train the rows of `vocabulary` in `weights` on `corpus` (equation 1 of HCCL)."""
    subsampled = vocabulary.subsample_corpus(corpus, settings.sample)
    sampler = NegativeSampler.from_counts(vocabulary.counts, settings.negative_exponent, vocabulary.first_row)

    def train_batch(sentences: range, rate_factor: float, rng: np.random.Generator) -> None:
        windows = build_context_windows(subsampled.draw_batch(sentences, rng), settings.window, rng)
        negatives = sampler.draw_negatives(len(windows.words), settings.negative, rng)
        examples = SkipgramExamples(
            windows,
            context_weights=np.ones(len(windows.text), np.float32),
            learning_rates=np.full(len(windows.words), settings.rate * rate_factor),
            negatives=draw_positional_negatives(negatives, settings.window, rng) if positional else negatives,
            bias=compute_prior_log_odds(settings.negative),
            max_negative_step=settings.max_negative_step,
            positional_window_size=settings.window if positional else 0,
        )
        train_skipgram_examples(weights, examples)

    return split_into_jobs(train_batch, corpus.offsets)
