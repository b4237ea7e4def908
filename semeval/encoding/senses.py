"""Adds WordNet to the term vectors.

A sense gets a vector from its lemmas and the words of its gloss, and is then retrofitted to related senses. Each term's
vector is averaged with those of its senses. A second block of columns holds the embeddings of the senses' glosses.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from embeddings.vectors import Vectors, l2_normalise
from semeval.bundle import Synset
from semeval.encoding.blending import solve_ridge
from semeval.encoding.precomputed import SenseInventory
from semeval.encoding.relations import build_relations
from semeval.encoding.settings import SenseSettings
from semeval.encoding.table import EmbeddingTable, quantise_rows
from semeval.languages.keys import SENSE_MARK
from semeval.sparse import CsrArrays, build_csr_from_coo, keep_top_k, normalise_rows, shift_columns
from smt.common.arrays import Float32s
from smt.common.vocabulary import Vocabulary

_IGNORED_RELATIONS = ("antonym", "usage", "region", "topic_member")
_BATCH_SIZE = 1024
"""Rows whose intermediate results fit in the processor's cache."""


def get_sense_name(synset: Synset) -> str:
    """Return the synset's key in the embedding table, such as `bank#n2`."""
    name, sense_number, _ = synset.lemmas[0]
    return f"{name.lower()}{SENSE_MARK}{synset.id[-1]}{sense_number}"


def add_senses(
    terms: Vectors, sense_keys: Sequence[str], inventory: SenseInventory, glosses: Float32s, settings: SenseSettings
) -> EmbeddingTable:
    """Return a table with a row for each of `terms`, and then for each of `sense_keys`.

    `terms` and `glosses` have unit rows. `sense_keys` and `glosses` have an item for each synset of `inventory`.
    """
    probabilities = _compute_sense_probabilities(inventory, len(terms), settings)
    relation_weights = _compute_relation_weights(inventory, settings)
    sense_vectors = _compute_sense_vectors(terms.matrix, probabilities, relation_weights, inventory, settings)
    glosses = _centre_and_normalise(glosses + settings.gloss_retrofitting_weight * relation_weights @ glosses)

    probabilities = keep_top_k(probabilities, settings.max_sense_count)[inventory.get_lemma_rows(len(terms))]
    sample = np.flatnonzero(np.diff(probabilities.indptr))[: settings.gloss_regression_term_count]
    regression = solve_ridge(terms.matrix[sample], l2_normalise(probabilities[sample] @ glosses), 1.0)
    regression *= settings.predicted_gloss_weight

    matrix = np.empty((len(terms) + len(sense_keys), terms.dimension + glosses.shape[1]), np.int8)
    term_rows, sense_rows = np.vsplit(matrix, [len(terms)])
    for rows in (slice(start, start + _BATCH_SIZE) for start in range(0, len(terms), _BATCH_SIZE)):
        term_vectors, weights = terms.matrix[rows], probabilities[rows]
        vectors = term_vectors + settings.sense_vector_weight * l2_normalise(weights @ sense_vectors)
        term_rows[rows] = _join_blocks(vectors, weights @ glosses + term_vectors @ regression, settings)
    for rows in (slice(start, start + _BATCH_SIZE) for start in range(0, len(sense_keys), _BATCH_SIZE)):
        sense_rows[rows] = _join_blocks(sense_vectors[rows], glosses[rows], settings)

    links = vstack([probabilities, eye_array(len(sense_keys), dtype=np.float32)], format="csr")
    senses, relations = CsrArrays.from_matrix(shift_columns(links, len(terms))), build_relations(inventory, links)
    keys = Vocabulary([*terms.vocabulary, *sense_keys])
    return EmbeddingTable(keys, matrix, senses, True, glosses.shape[1], relations, settings.unlisted_phrase_weight)


def _compute_sense_probabilities(inventory: SenseInventory, term_count: int, settings: SenseSettings) -> csr_array:
    """Return p(synset | term), shape (terms, synsets)."""
    synsets = np.repeat(np.arange(inventory.synset_count), inventory.link_counts)
    weights = (inventory.link_semcor_counts + 1.0) ** settings.semcor_count_exponent
    weights /= inventory.link_sense_numbers.astype(float) ** settings.sense_number_exponent
    weights[(inventory.parts_of_speech == "n")[synsets]] *= settings.noun_prior
    weights[inventory.link_has_other_case] *= settings.other_case_prior
    shape = term_count, inventory.synset_count
    return normalise_rows(build_csr_from_coo(inventory.link_rows, synsets, weights, shape))


def _compute_relation_weights(inventory: SenseInventory, settings: SenseSettings) -> csr_array:
    """Return retrofitting weights, shape (synsets, synsets). Each relation group has a fixed total in each row."""
    names = inventory.relation_names.tolist()
    others = [
        name for name in names if not (name.startswith(_IGNORED_RELATIONS) or name.endswith(("hypernym", "hyponym")))
    ]
    groups = [
        (settings.hypernym_weight, ["hypernym", "instance_hypernym"]),
        (settings.hyponym_weight, ["hyponym", "instance_hyponym"]),
        (settings.other_relation_weight, others),
    ]
    return sum(total * normalise_rows(inventory.build_relation_matrix(*group)) for total, group in groups)


def _compute_sense_vectors(
    term_vectors: Float32s,
    probabilities: csr_array,
    relation_weights: csr_array,
    inventory: SenseInventory,
    settings: SenseSettings,
) -> Float32s:
    gloss_words = inventory.gloss_words.to_matrix(len(term_vectors))
    gloss_words.data *= (gloss_words.indices + 1) / (gloss_words.indices + 1 + settings.gloss_word_half_weight_rank)
    initial_vectors = _centre_and_normalise(l2_normalise(gloss_words @ term_vectors))
    initial_vectors *= settings.gloss_weight
    initial_vectors += l2_normalise(probabilities.T.tocsr() @ term_vectors)
    vectors = _centre_and_normalise(initial_vectors)
    for _ in range(settings.retrofitting_iteration_count):
        vectors = relation_weights @ vectors
        vectors += initial_vectors
        _centre_and_normalise(vectors)
    return vectors


def _centre_and_normalise(matrix: Float32s) -> Float32s:
    """Subtract the mean, towards which averaging moves all rows, and normalise the rows. `matrix` is overwritten."""
    matrix -= matrix.mean(axis=0)
    matrix /= np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None] + 1e-12
    return matrix


def _join_blocks(vectors: Float32s, glosses: Float32s, settings: SenseSettings) -> np.ndarray:
    return quantise_rows(np.hstack([l2_normalise(vectors), settings.gloss_block_weight * l2_normalise(glosses)]))
