"""Latent semantic analysis of a word-word matrix (Faruqui and Dyer, section 3)."""

import numpy as np
from scipy.sparse import csr_array

from embeddings.train.settings import LsaSettings
from embeddings.train.svd import compute_truncated_svd
from embeddings.train.vocabulary import TrainingVocabulary
from embeddings.vectors import Vectors
from smt.common.arrays import Int32s
from smt.common.progress import track
from smt.corpus.coded import Corpus, Sentences
from smt.errors import InputError
from smt.executor import SERIAL, Executor

SHARD_TOKENS = 1 << 21


def lsa(corpus: Corpus, settings: LsaSettings = LsaSettings(), executor: Executor = SERIAL) -> Vectors:
    """Return the rows of U_k Psi_k (equation 8), where U Psi V' is the word-context PMI matrix of `corpus`."""
    words = TrainingVocabulary.from_corpora([corpus], settings.min_count).words
    if len(words) - settings.stop_words < settings.dimensions:
        raise InputError(
            f"{len(words)} words occur at least {settings.min_count} times. Without {settings.stop_words} stop words, "
            f"that is too few for {settings.dimensions} dimensions. "
            "Give more text, or lower `dimensions` or `stop_words`."
        )
    counts = count_cooccurrences(corpus, corpus.vocabulary.map_ids_to(words), settings.window, executor)
    pmi = compute_pmi(counts[:, settings.stop_words :])
    del counts
    matrix = compute_truncated_svd(pmi, settings.dimensions, settings.power_iteration_count, settings.seed, executor)
    return Vectors(words, matrix)


def count_cooccurrences(corpus: Corpus, rows: Int32s, window: int, executor: Executor = SERIAL) -> csr_array:
    """Return F: how often two words occur within `window` tokens on a line. `rows` maps token ids to rows, or -1."""
    shards = corpus.split_shards(SHARD_TOKENS)
    triangles = track(executor.map(_count_upper_triangle, shards, rows, window), "Counting co-occurrences", len(shards))
    upper_triangle = sum(triangles, next(triangles)).astype(np.float32)
    return upper_triangle + upper_triangle.T


def compute_pmi(counts: csr_array) -> csr_array:
    """Return X: log p(w, c) / p(w) p(c) for each non-zero element of `counts`, and zero elsewhere."""
    word_totals, context_totals = (counts.sum(axis=axis, dtype=np.float64) for axis in (1, 0))
    ratios = counts.data / np.repeat(word_totals.astype(np.float32), np.diff(counts.indptr))
    ratios /= (context_totals / max(context_totals.sum(), 1)).astype(np.float32)[counts.indices]
    return csr_array((np.log(ratios, out=ratios), counts.indices, counts.indptr), counts.shape)


def _count_upper_triangle(shard: Sentences, rows: Int32s, window: int) -> csr_array:
    """F is symmetric, so each pair is counted once, in the row with the lower index."""
    size = int(rows.max()) + 1
    tokens = rows[shard.tokens].astype(np.int64)
    lines = np.repeat(np.arange(len(shard.offsets) - 1, dtype=np.int32), np.diff(shard.offsets))
    keys = []
    for distance in range(1, window + 1):
        left, right = tokens[:-distance], tokens[distance:]
        low, high = np.minimum(left, right), np.maximum(left, right)
        keys.append((low << 32 | high)[(low >= 0) & (lines[:-distance] == lines[distance:])])
    distinct_keys, counts = np.unique_counts(np.concatenate(keys))
    row_offsets = np.searchsorted(distinct_keys, np.arange(size + 1) << 32).astype(np.int32)
    return csr_array((counts, (distinct_keys & 0xFFFFFFFF).astype(np.int32), row_offsets), (size, size))
