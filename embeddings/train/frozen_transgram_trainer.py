"""Trans-gram with frozen pivot vectors: only the source language's vectors are trained."""

import logging
from functools import partial

import numpy as np

from embeddings.train.checkpoint import Checkpointer, TrainingRun
from embeddings.train.output_layer import EmbeddingWeights
from embeddings.train.row_algebra import allocate_matrix
from embeddings.train.sampling import NegativeSampler
from embeddings.train.schedule import run_epochs, split_into_jobs
from embeddings.train.settings import FrozenTransgramSettings
from embeddings.train.skipgram_kernel import SkipgramExamples, train_skipgram_examples
from embeddings.train.vocabulary import TrainingVocabulary
from embeddings.train.windows import Windows, build_crosslingual_windows
from embeddings.vectors import Vectors, l2_normalise
from smt.common.arrays import Float32s, Float64s
from smt.common.vocabulary import Vocabulary
from smt.corpus.coded import Bitext, Corpus
from smt.errors import InputError
from smt.executor import SERIAL, Executor

logger = logging.getLogger(__name__)

_SWAPPED_COVERAGE_MARGIN = 0.1


def transgram_against(
    bitext: Bitext,
    pivot: Vectors,
    settings: FrozenTransgramSettings = FrozenTransgramSettings(),
    executor: Executor = SERIAL,
    checkpointer: Checkpointer | None = None,
) -> Vectors:
    """Return vectors in the space of `pivot` for the source words whose target sentences have a word of `pivot`.

    The normalised pivot vectors are the output vectors, so a word ends close to its translations. The result does not
    depend on the number of threads: no update reads another word's vector, and each word belongs to one thread.
    """
    bitext = bitext.select_usable(settings.max_sentence_length)
    source = TrainingVocabulary.from_corpora([bitext.source], settings.min_count)
    target = _build_pivot_vocabulary(bitext.target, pivot)
    weights = EmbeddingWeights(*(allocate_matrix(len(side), pivot.dimension) for side in (source, target)))
    weights.outputs[:, : pivot.dimension] = l2_normalise(pivot.matrix[target.words.map_ids_to(pivot.vocabulary)])
    sides = source.subsample_corpus(bitext.source, threshold=0), target.subsample_corpus(bitext.target, threshold=0)
    sampler = NegativeSampler.from_counts(target.counts, settings.negative_exponent)
    target_weights = target.compute_keep_probabilities(settings.sample)
    source_rates = settings.rate / np.sqrt(source.counts)
    is_trained = np.zeros(len(source), np.bool_)

    def train_batch(sentences: range, rate_factor: float, rng: np.random.Generator) -> None:
        windows = build_crosslingual_windows(*(side.draw_batch(sentences, rng) for side in sides))
        negatives = sampler.draw_negatives(len(windows.words), settings.negative, rng)
        context_weights = target_weights[windows.text]
        rates = rate_factor * source_rates[windows.words] * _compute_sentence_factors(windows, context_weights)
        examples = SkipgramExamples(
            windows, context_weights, rates, negatives, settings.score_bias, settings.max_negative_step
        )
        _train_partitioned_by_word(weights, examples, executor)
        is_trained[windows.words[rates > 0]] = True

    inputs = bitext.source, bitext.target, target.words.packed, weights.outputs
    run = TrainingRun("Trans-gram", settings, inputs, [weights.inputs, is_trained])
    run_epochs(run, split_into_jobs(train_batch, bitext.source.offsets), SERIAL, checkpointer)
    rows = np.flatnonzero(is_trained)
    return Vectors(Vocabulary(source.words.decode(rows)), weights.inputs[rows, : pivot.dimension])


def match_pivot_spelling(bitext: Bitext, pivot: Vectors, check_languages: bool = True) -> Bitext:
    """Return `bitext` with its target words spelt as in `pivot`, as `transgram_against` requires.

    With `check_languages`, raise `InputError` if `pivot` covers clearly more of the source than of the target.
    """
    source_coverage, target_coverage = (_compute_token_coverage(side, pivot) for side in (bitext.source, bitext.target))
    if check_languages and source_coverage > target_coverage + _SWAPPED_COVERAGE_MARGIN:
        raise InputError(
            f"The vectors cover {source_coverage:.0%} of the first text, and only {target_coverage:.0%} of the second. "
            "They must be in the language of the second: swap the two texts, or give `check_languages=False`."
        )
    logger.info("The vectors cover %.0f%% of the second text.", 100 * target_coverage)

    def find_pivot_spelling(word: str) -> str:
        return pivot.vocabulary[row] if (row := pivot.find_row(word)) >= 0 else word

    return Bitext(bitext.source, bitext.target.map_tokens(find_pivot_spelling))


def _train_partitioned_by_word(weights: EmbeddingWeights, examples: SkipgramExamples, executor: Executor) -> None:
    """Train the input vectors on `examples`, with all windows of one word on the same thread."""
    threads = examples.windows.words % executor.threads
    partitions = (
        examples._replace(learning_rates=examples.learning_rates * (threads == thread))
        for thread in range(executor.threads)
    )
    list(executor.local.map(partial(train_skipgram_examples, weights, freeze_outputs=True), partitions))


def _compute_token_coverage(corpus: Corpus, pivot: Vectors) -> float:
    return float(corpus.count_tokens()[pivot.find_rows(corpus.vocabulary) >= 0].sum() / max(len(corpus.tokens), 1))


def _build_pivot_vocabulary(corpus: Corpus, pivot: Vectors) -> TrainingVocabulary:
    counts = corpus.count_tokens()
    ids = np.flatnonzero((corpus.vocabulary.map_ids_to(pivot.vocabulary) >= 0) & (counts > 0))
    if not len(ids):
        raise InputError("No word of the parallel text has a pivot vector. Check its language and letter case.")
    return TrainingVocabulary(Vocabulary(corpus.vocabulary.decode(ids)), counts[ids])


def _compute_sentence_factors(windows: Windows, context_weights: Float32s) -> Float64s:
    """Return, for each window of n words, the factor that scales its `context_weights` to a sum of 1 / n.

    A short pair, such as a dictionary entry, is the best evidence of a word's translation.
    """
    cumulative = np.append(0, np.cumsum(context_weights, dtype=np.float64))
    divisors = (cumulative[windows.stops] - cumulative[windows.starts]) * (windows.stops - windows.starts)
    return np.divide(1, divisors, out=np.zeros_like(divisors), where=divisors > 0)
