"""Two sets of English vectors, compressed together to about a hundred bytes a word.

Each set is centred and partly whitened; the two are put side by side and reduced to their principal components;
those are rounded to small integers, which a Huffman code stores in about three bits each.
"""

import re
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .spacy_vectors import VectorSet
from .tables import write_table

Matrix = NDArray[np.float32]

DIMENSIONS = 300
WHITENING = 1 / 3  # each axis is scaled by its variance to minus this power: 0 is none, 1/2 is full
EXPLOSION_WEIGHT = 0.65  # beside 1 for the stronger GloVe set
FREQUENT_WORD_COUNT = 30_000  # these words choose the axes and are rounded finely
FINE_STEP, COARSE_STEP = 0.3, 0.6  # in standard deviations of a coordinate
WORD_COUNT = 200_000
WORD = re.compile(r"[a-z0-9À-ɏ]+(?:[-'.&][a-z0-9À-ɏ]+)*\.?")


def select_words(glove: VectorSet, explosion: VectorSet, terms: set[str]) -> list[str]:
    """Return the words of the bundle's English terms, however rare, and frequent words up to the size limit.

    A hyphenated spelling gives a multiword term a vector of its own, so `ice-cream` is selected for `ice cream`.
    Only Explosion's set is sorted by frequency; that GloVe's has a word too is evidence that it is a real word.
    """
    ranked = [word for word in dict.fromkeys([*explosion.rows, *sorted(glove.rows)]) if WORD.fullmatch(word)]
    required = {word for term in terms for word in (*re.split("[ -]", term), term.replace(" ", "-"))}
    selected = set(ranked[:FREQUENT_WORD_COUNT]) | required.intersection(ranked)

    def get_rarity(word: str) -> int:
        return explosion.rows[word] * (1 if word in glove.rows else 3)

    others = sorted((word for word in ranked if word.isalpha() and word in explosion.rows), key=get_rarity)
    selected.update([word for word in others if word not in selected][: WORD_COUNT - len(selected)])
    return [word for word in ranked if word in selected]


def merge_vector_sets(words: list[str], glove: VectorSet, explosion: VectorSet) -> Matrix:
    """Return the principal components of both sets; for a word that one lacks, their estimate from the other."""
    shared = [word for word in words if word in glove.rows and word in explosion.rows]
    halves = [whiten_rows(vectors(shared), vectors(shared[:FREQUENT_WORD_COUNT])) for vectors in (glove, explosion)]
    joined = np.hstack([halves[0], EXPLOSION_WEIGHT * halves[1]])
    components = joined @ compute_principal_axes(joined[: 2 * FREQUENT_WORD_COUNT])[1][:, :DIMENSIONS]

    row_of_word = {word: row for row, word in enumerate(words)}
    merged = np.empty((len(words), DIMENSIONS), np.float32)
    merged[[row_of_word[word] for word in shared]] = components
    for vectors, other, half in ((glove, explosion, halves[0]), (explosion, glove, halves[1])):
        unshared = [word for word in words if word not in other.rows]
        regression = np.linalg.solve(half.T @ half, half.T @ components)
        merged[[row_of_word[word] for word in unshared]] = (
            whiten_rows(vectors(unshared), vectors(shared[:FREQUENT_WORD_COUNT])) @ regression
        )
    return normalise_rows(merged)


def fit_inverse_whitening(words: list[str], merged: Matrix, published: VectorSet) -> Matrix:
    """Return the least-squares affine map from the merged vectors to a published set."""
    rows = [row for row, word in enumerate(words[: 2 * FREQUENT_WORD_COUNT]) if word in published.rows]
    inputs = np.pad(merged[rows], ((0, 0), (0, 1)), constant_values=1)
    return np.linalg.solve(inputs.T @ inputs, inputs.T @ normalise_rows(published([words[row] for row in rows])))


def whiten_rows(matrix: Matrix, sample: Matrix) -> Matrix:
    """Remove the sample's mean and damp its dominant directions, which tell more of frequency than of meaning."""
    sample = normalise_rows(sample)
    variances, axes = compute_principal_axes(sample)
    return normalise_rows((normalise_rows(matrix) - sample.mean(axis=0)) @ (axes * variances**-WHITENING))


def compute_principal_axes(sample: Matrix) -> tuple[Matrix, Matrix]:
    """Return the variances, the largest first, and their axes as columns."""
    variances, axes = np.linalg.eigh(np.cov(sample.T))
    return variances[::-1].astype(np.float32), axes[:, ::-1].astype(np.float32)


def normalise_rows(matrix: Matrix) -> Matrix:
    return np.asarray(matrix / np.linalg.norm(matrix, axis=1, keepdims=True), np.float32)


def write_vectors(directory: Path, words: list[str], matrix: Matrix) -> None:
    """Rounded noise has no repeats to find, so plain Huffman coding is smaller than deflate, and quicker than xz."""
    steps = np.where(np.arange(len(words)) < FREQUENT_WORD_COUNT, FINE_STEP, COARSE_STEP) / np.sqrt(DIMENSIONS)
    levels = np.rint(matrix / steps[:, None]).astype(np.int8)
    gzip = zlib.compressobj(wbits=16 + zlib.MAX_WBITS, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    (directory / "english-vectors.int8.gz").write_bytes(gzip.compress(levels.tobytes()) + gzip.flush())
    write_table(directory / "english-words.txt.xz", ([word] for word in words))
