"""What the fitted scorer needs of WordNet's graph, as matrices over the rows of the embedding table."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array, eye_array

from semeval.encoding.precomputed import SenseInventory
from semeval.sparse import CsrArrays, build_csr_from_coo, normalise_rows, replace_data

ATTRIBUTE_SCALE = 127
_PHYSICAL_ENTITY = 1
"""The index of the synset under which WordNet's concrete nouns stand."""
_RANK_RANGE = 50, 200_000
"""Rarity is the logarithm of a word's rank, scaled so that this range gives 0 to 1."""


class Attribute(IntEnum):
    """The columns of `LexicalRelations.attributes`. All but `RARITY` are probabilities over a row's senses."""

    IN_WORDNET = 0
    NOUN = 1
    VERB = 2
    NAME = 3
    CONCRETE = 4
    RARITY = 5


class LexicalRelations(NamedTuple):
    """WordNet's relations and attributes, with a row for each row of the embedding table."""

    antonyms: CsrArrays
    """The symmetric adjacency matrix of opposite terms and of opposite senses, shape (rows, rows)."""
    hypernyms: CsrArrays
    """For each sense, the information content of itself and of each of its ancestors, shape (rows, rows)."""
    attributes: NDArray[np.int8]
    """From 0 to `ATTRIBUTE_SCALE`, shape (rows, attributes)."""


def build_relations(inventory: SenseInventory, sense_probabilities: csr_array) -> LexicalRelations:
    """Return the relations of `inventory`. `sense_probabilities` has shape (terms + synsets, synsets)."""
    term_count = sense_probabilities.shape[0] - inventory.synset_count
    term_antonyms = build_csr_from_coo(inventory.antonyms[0], inventory.antonyms[1], 1, (term_count, term_count))
    antonyms = block_diag([term_antonyms + term_antonyms.T, inventory.build_relation_matrix("antonym")], format="csr")
    ancestors = _compute_closure(inventory.build_relation_matrix("hypernym", "instance_hypernym"))
    information = 1 - np.log(ancestors.sum(axis=0)) / np.log(inventory.synset_count)  # Seco et al. (2004)
    weighted = replace_data(ancestors, information[ancestors.indices])
    hypernyms = block_diag([csr_array((term_count, term_count), dtype=np.float32), weighted], format="csr")
    attributes = _compute_attributes(inventory, sense_probabilities, ancestors)
    return LexicalRelations(CsrArrays.from_matrix(antonyms), CsrArrays.from_matrix(hypernyms), attributes)


def _compute_closure(adjacency: csr_array) -> csr_array:
    """Return the reflexive transitive closure, by repeated squaring."""
    closure, entry_count = adjacency + eye_array(adjacency.shape[0], dtype=np.float32), -1
    while closure.nnz > entry_count:
        entry_count, closure = closure.nnz, closure @ closure
        closure.data[:] = 1
    return closure


def _compute_attributes(inventory: SenseInventory, probabilities: csr_array, ancestors: csr_array) -> NDArray[np.int8]:
    """A term without senses counts as a noun. A sense's rarity is the mean of its terms'."""
    is_name = np.diff(inventory.build_relation_matrix("instance_hypernym").indptr) > 0
    parts_of_speech, is_concrete = inventory.parts_of_speech, ancestors[:, [_PHYSICAL_ENTITY]].toarray()[:, 0]
    columns = [np.ones(len(is_name)), parts_of_speech == "n", parts_of_speech == "v", is_name, is_concrete]
    attributes = probabilities @ np.array([*columns, np.zeros(len(is_name))], np.float32).T
    attributes[:, Attribute.NOUN] += 1 - attributes[:, Attribute.IN_WORDNET]
    term_count = len(attributes) - inventory.synset_count
    rarities = np.interp(np.log(np.arange(term_count) + _RANK_RANGE[0]), np.log(_RANK_RANGE), (0, 1))
    sense_rarities = normalise_rows(probabilities[:term_count].T.tocsr()) @ rarities
    attributes[:, Attribute.RARITY] = np.concatenate([rarities, sense_rarities])
    return np.rint(ATTRIBUTE_SCALE * attributes).astype(np.int8)
