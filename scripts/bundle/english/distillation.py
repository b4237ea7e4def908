"""Distils sentence encoders into static vectors for terms and glosses.

The static vectors and two teachers' embeddings of a term are concatenated, and projected by linear discriminant
analysis onto the directions in which WordNet's synonyms agree most and its antonyms least.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.sparse import triu

from embeddings.vectors import l2_normalise
from scripts.bundle.vectors import compute_principal_axes
from semeval.bundle import Synset
from semeval.encoding.blending import solve_ridge
from semeval.encoding.distilled import decode_term_vectors
from semeval.encoding.precomputed import SenseInventory, TermCodes
from semeval.encoding.table import compose_phrase_vectors
from semeval.sparse import build_csr_from_coo
from smt.common.arrays import Bools, Float32s, Int32s


@dataclass(frozen=True)
class DistillationSettings:
    dimension: int = 288
    teacher_dimension: int = 300
    whitening_exponent: float = 0.2
    """Each principal axis of a teacher is scaled by its variance to minus this power."""
    teacher_weights: tuple[float, ...] = (0.85, 0.9)
    """The static vector has the weight 1."""
    shrinkage: float = 3.0
    """Added to the diagonal of the synonyms' scatter matrix, in units of the mean variance."""
    antonym_weight: float = 0.2
    frequent_count: int = 30_000
    """So many of the encoded terms choose the axes, and are quantised finely."""
    fine_step: float = 0.4
    coarse_step: float = 0.55
    """Steps are in standard deviations of a coordinate."""
    gloss_dimension: int = 112
    gloss_whitening_exponent: float = 0.3
    gloss_step: float = 0.8


class TeacherEmbeddings(NamedTuple):
    """Row i of `matrix` embeds the term `rows[i]`. `rows` ascend."""

    rows: Int32s
    matrix: Float32s


def get_gloss_text(synset: Synset) -> str:
    """Return the text that stands for `synset`: its first four lemmas and the first 30 words of its gloss."""
    return ", ".join(lemma.name for lemma in synset.lemmas[:4]) + ": " + " ".join(synset.gloss.split()[:30])


def quantise_glosses(embeddings: Float32s, settings: DistillationSettings) -> NDArray[np.int8]:
    """Return the whitened principal components of the glosses' `embeddings`, as small integers."""
    vectors = _whiten(embeddings, embeddings, settings.gloss_dimension, settings.gloss_whitening_exponent)
    return np.rint(vectors * (settings.gloss_dimension**0.5 / settings.gloss_step)).astype(np.int8)


def distil_terms(
    terms: Sequence[str],
    static: Float32s,
    is_word_kept: Bools,
    teachers: Sequence[TeacherEmbeddings],
    inventory: SenseInventory,
    settings: DistillationSettings,
) -> TermCodes:
    """Return the codes of the terms that `teachers[0]` embeds. The other teachers may lack some of them."""
    rows, words = teachers[0].rows, static[is_word_kept]
    word_count = np.count_nonzero(rows < len(words))
    phrases = compose_phrase_vectors([terms[row] for row in rows[word_count:]], terms[: len(words)], words)
    inputs = _concatenate_teachers(np.vstack([words[rows[:word_count]], phrases]), teachers, settings)
    targets = l2_normalise(inputs @ _fit_discriminant(inputs, rows, len(terms), inventory, settings))

    steps = np.zeros(len(terms), np.float32)
    steps[rows] = np.where(np.arange(len(rows)) < settings.frequent_count, settings.fine_step, settings.coarse_step)
    steps /= settings.dimension**0.5
    projection = solve_ridge(words[rows[:word_count]], targets[:word_count], 1.0)
    codes = TermCodes(is_word_kept, projection, steps, np.zeros(targets.shape, np.int8))

    def quantise(part: slice, predictions: Float32s) -> None:
        codes.residuals[part] = np.rint((targets[part] - predictions) / steps[rows[part], None])

    quantise(slice(word_count), words[rows[:word_count]] @ projection)
    quantise(
        slice(word_count, None), decode_term_vectors(terms, static, codes, inventory.inflections)[rows[word_count:]]
    )
    return codes


def _concatenate_teachers(
    inputs: Float32s, teachers: Sequence[TeacherEmbeddings], settings: DistillationSettings
) -> Float32s:
    """Append each teacher's whitened embeddings to `inputs`. Missing ones are regressed from earlier columns."""
    for (rows, matrix), weight in zip(teachers, settings.teacher_weights, strict=True):
        is_known, is_used = np.isin(teachers[0].rows, rows), np.isin(rows, teachers[0].rows)
        sample = matrix[: settings.frequent_count]
        known = _whiten(matrix[is_used], sample, settings.teacher_dimension, settings.whitening_exponent)
        columns = inputs @ solve_ridge(inputs[is_known], known, 1.0)
        columns[is_known] = known
        inputs = np.hstack([inputs, weight * columns])
    return inputs


def _fit_discriminant(
    inputs: Float32s, rows: Int32s, term_count: int, inventory: SenseInventory, settings: DistillationSettings
) -> Float32s:
    """Return the projection of `inputs`, whose rows are the terms `rows`. Its first columns best separate antonyms."""
    synsets = np.repeat(np.arange(inventory.synset_count), inventory.link_counts)
    weights = (inventory.link_semcor_counts + 1) ** 0.25 / inventory.link_sense_numbers * ~inventory.link_has_other_case
    weights /= inventory.link_counts[synsets].astype(float) ** 0.25
    shape, sample = (term_count, inventory.synset_count), rows[: settings.frequent_count]
    links = build_csr_from_coo(inventory.link_rows, synsets, weights, shape)[sample]
    direct = build_csr_from_coo(inventory.antonyms[0], inventory.antonyms[1], 1, (term_count, term_count))[sample][
        :, sample
    ]

    def compute_scatter(pairs: object) -> Float32s:
        edges = triu(pairs, 1)
        differences = (inputs[edges.row] - inputs[edges.col]) * np.sqrt(edges.data / edges.sum() / 2)[:, None]
        return differences.T @ differences

    synonyms = compute_scatter(links @ links.T)
    antonyms = compute_scatter(direct + links @ inventory.build_relation_matrix("antonym") @ links.T)
    total = inputs[: len(sample)].T @ inputs[: len(sample)] / len(sample)
    ridge = settings.shrinkage * np.trace(total) / len(total) * np.eye(len(total), dtype=np.float32)
    axes = eigh(total + settings.antonym_weight * antonyms, synonyms + ridge)[1][:, -settings.dimension :]
    rotation = np.linalg.eigh(axes.T @ (antonyms - synonyms) @ axes)[1][:, ::-1]
    return (axes @ rotation).astype(np.float32)


def _whiten(matrix: Float32s, sample: Float32s, dimension: int, exponent: float) -> Float32s:
    variances, axes = compute_principal_axes(sample)
    return l2_normalise((matrix - sample.mean(axis=0)) @ (axes[:, :dimension] * variances[:dimension] ** -exponent))
