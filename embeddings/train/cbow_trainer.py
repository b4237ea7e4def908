"""CBOW (Mikolov et al. 2013), and the joint word2vec of Wolf et al., which is CBOW over two languages at once."""

from collections.abc import Callable

import numpy as np

from embeddings.train.cbow_kernel import CbowExamples, train_cbow_examples
from embeddings.train.checkpoint import Checkpointer, TrainingRun
from embeddings.train.huffman import build_huffman_codes, build_identity_codes
from embeddings.train.output_layer import EmbeddingWeights, initialise_weights
from embeddings.train.sampling import NegativeSampler
from embeddings.train.schedule import TrainingJob, run_epochs, split_into_jobs
from embeddings.train.settings import CbowSettings, JointSettings
from embeddings.train.vocabulary import TrainingVocabulary
from embeddings.train.windows import Windows, build_context_windows, build_joint_windows
from embeddings.vectors import Vectors
from smt.common.arrays import Int32s, Int64s
from smt.corpus.coded import Bitext, Corpus, Sentences, spool_integers
from smt.corpus.links import Links
from smt.executor import SERIAL, Executor


def cbow(
    corpus: Corpus,
    settings: CbowSettings = CbowSettings(),
    executor: Executor = SERIAL,
    checkpointer: Checkpointer | None = None,
) -> Vectors:
    """Train CBOW on `corpus`, and return the input vectors of its words, most frequent first."""
    vocabulary = TrainingVocabulary.from_corpora([corpus], settings.min_count)
    subsampled = vocabulary.subsample_corpus(corpus, settings.sample)
    weights = initialise_weights(len(vocabulary), len(vocabulary), settings.dimensions, settings.seed)

    def build_windows(sentences: range, rng: np.random.Generator) -> Windows:
        return build_context_windows(subsampled.draw_batch(sentences, rng), settings.window, rng)

    jobs = _build_jobs(weights, vocabulary.counts, corpus.offsets, build_windows, settings)
    run_epochs(TrainingRun("CBOW", settings, [corpus], weights), jobs, executor, checkpointer)
    return vocabulary.extract_vectors(weights.inputs, settings.dimensions)


def joint(
    bitext: Bitext,
    links: Links,
    settings: JointSettings = JointSettings(),
    executor: Executor = SERIAL,
    checkpointer: Checkpointer | None = None,
) -> tuple[Vectors, Vectors]:
    """Train joint word2vec on `bitext` and its word `links`. Return source and target vectors in one space.

    The source is the paper's baseline text. Target words are seen only through their links, so unlinked ones get no
    vector. Both languages share one input layer and one output layer.
    """
    links.check_bounds(bitext)
    linked_words = _collect_linked_words(bitext, links)
    source = TrainingVocabulary.from_corpora([bitext.source], settings.min_count)
    target = TrainingVocabulary.from_corpora([linked_words], settings.min_count, source.end_row)
    subsampled = source.subsample_corpus(bitext.source, settings.sample)
    target_rows = target.map_ids_to_rows(linked_words)
    weights = initialise_weights(target.end_row, target.end_row, settings.dimensions, settings.seed)

    def build_windows(sentences: range, rng: np.random.Generator) -> Windows:
        batch = subsampled.draw_batch(sentences, rng)
        bounds = sentences.start, sentences.stop
        linked_rows = target_rows[linked_words.slice(*bounds).tokens]
        aligned_rows = _draw_aligned_rows(bitext.source.slice(*bounds), links.slice(*bounds), linked_rows, rng)
        windows = build_context_windows(batch, settings.window, rng)
        return build_joint_windows(windows, aligned_rows[batch.token_indices])

    counts = np.concatenate([source.counts, target.counts])
    jobs = _build_jobs(weights, counts, bitext.source.offsets, build_windows, settings)
    run = TrainingRun("Joint word2vec", settings, [bitext.source, linked_words, links.source], weights)
    run_epochs(run, jobs, executor, checkpointer)
    return (
        source.extract_vectors(weights.inputs, settings.dimensions),
        target.extract_vectors(weights.inputs, settings.dimensions),
    )


def _collect_linked_words(bitext: Bitext, links: Links) -> Corpus:
    """Return a corpus that has the target word of each link."""
    shards = ((bitext.target.slice(*bounds), links.slice(*bounds)) for bounds in bitext.compute_shard_bounds())
    tokens = spool_integers(
        target.tokens[target.offsets[shard.get_pair_indices()] + shard.target] for target, shard in shards
    )
    return Corpus(bitext.target.vocabulary, tokens, links.offsets)


def _draw_aligned_rows(source: Sentences, links: Links, linked_rows: Int32s, rng: np.random.Generator) -> Int32s:
    """Return, for each source token, the element of `linked_rows` for one of its links, drawn at random, or -1."""
    order = rng.permutation(len(linked_rows))
    aligned_rows = np.full(len(source.tokens), -1, np.int32)
    aligned_rows[(source.offsets[links.get_pair_indices()] + links.source)[order]] = linked_rows[order]
    return aligned_rows


def _build_jobs(
    weights: EmbeddingWeights,
    counts: Int64s,
    offsets: Int64s,
    build_windows: Callable[[range, np.random.Generator], Windows],
    settings: CbowSettings,
) -> list[TrainingJob]:
    """Return the jobs that train `weights`, whose rows have `counts`, on the sentences with `offsets`."""
    codes = build_huffman_codes(counts) if settings.hierarchical else build_identity_codes(len(counts))
    negative_count = 0 if settings.hierarchical else settings.negative
    sampler = NegativeSampler.from_counts(counts, settings.negative_exponent)

    def train_batch(sentences: range, rate_factor: float, rng: np.random.Generator) -> None:
        windows = build_windows(sentences, rng)
        negatives = sampler.draw_negatives(len(windows.words), negative_count, rng)
        examples = CbowExamples(windows, codes, negatives, settings.rate * rate_factor)
        train_cbow_examples(weights, examples, settings.batch)

    return split_into_jobs(train_batch, offsets)
