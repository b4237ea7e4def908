"""Cross-lingual mapping: from two sets of vectors and a dictionary to two sets of vectors in one space."""

import logging

import numpy as np

from embeddings.mapping.cca import fit_cca
from embeddings.mapping.coverage import Dictionary, find_covered_pairs
from embeddings.mapping.linear import fit_least_squares, fit_procrustes
from embeddings.mapping.self_learning import expand_seed_pairs
from embeddings.mapping.settings import DEFAULT_CCA_PERCENTAGE, Method, SelfLearningSettings
from embeddings.vectors import Vectors
from smt.common.arrays import Int64s
from smt.errors import InputError

logger = logging.getLogger(__name__)


def map_spaces(
    source: Vectors,
    target: Vectors,
    dictionary: Dictionary | None = None,
    method: Method = Method.CCA,
    keep: float = DEFAULT_CCA_PERCENTAGE,
    *,
    self_learning: bool | None = None,
    settings: SelfLearningSettings = SelfLearningSettings(),
    check_languages: bool = True,
) -> tuple[Vectors, Vectors]:
    """Fit `method` on `dictionary`, and return all of `source` and `target` in one space. CCA keeps `keep` percent.

    Without a `dictionary`, the words that both vocabularies have are paired. `self_learning` first expands the pairs,
    with `settings`; by default it does so for identical words and for a small dictionary. `check_languages` is as in
    `find_covered_pairs`. Rows are normalised first, so that all pairs have equal weight.
    """
    source, target = source.normalise_rows(), target.normalise_rows()
    if dictionary is None:
        pairs = _find_identical_pairs(source, target)
    else:
        pairs = find_covered_pairs(source, target, dictionary, check_languages)
        logger.info("%d of the dictionary's %d pairs have both vectors.", pairs.shape[1], len(dictionary))
    if self_learning is None:
        max_seed_size = min(settings.max_default_seed_size, len(source) // 2, len(target) // 2)
        self_learning = dictionary is None or settings.min_seed_size <= pairs.shape[1] <= max_seed_size
    if self_learning:
        pairs = expand_seed_pairs(source, target, pairs, settings)
    elif pairs.shape[1] <= max(source.dimension, target.dimension):
        logger.warning("There are no more pairs than dimensions, so the mapping will overfit.")
    paired_rows = source.matrix[pairs[0]], target.matrix[pairs[1]]
    if Method(method) is Method.CCA:
        cca = fit_cca(*paired_rows).select_top(keep)
        message = "Kept %d dimensions, with correlations from %.3f to %.3f."
        logger.info(message, len(cca.correlations), cca.correlations[0], cca.correlations[-1])
        return cca.source.project_vectors(source), cca.target.project_vectors(target)
    fit_projection = fit_procrustes if method == Method.PROCRUSTES else fit_least_squares
    return fit_projection(*paired_rows).project_vectors(source), target


def _find_identical_pairs(source: Vectors, target: Vectors) -> Int64s:
    """Return the source and target rows of the words that both vocabularies have, shape (2, pairs)."""
    target_rows = source.vocabulary.map_ids_to(target.vocabulary)
    source_rows = np.flatnonzero(target_rows >= 0)
    if not len(source_rows):
        raise InputError("The two vocabularies have no word in common. Give a seed dictionary.")
    logger.info("%d words are identical in both vocabularies.", len(source_rows))
    return np.stack([source_rows, target_rows[source_rows]])
