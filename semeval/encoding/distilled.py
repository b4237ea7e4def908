"""Decodes the distilled term vectors from the static word vectors and the teacher's residuals."""

from collections.abc import Sequence

import numpy as np

from embeddings.vectors import l2_normalise
from semeval.encoding.precomputed import TermCodes
from semeval.encoding.table import compose_phrase_vectors
from smt.common.arrays import Float32s, Int32s


def decode_term_vectors(terms: Sequence[str], static: Float32s, codes: TermCodes, inflections: Int32s) -> Float32s:
    """Return a unit vector for each of `terms`: its prediction, plus its residual or else that of its lemma.

    A word is predicted from its row of `static`, the matrix of `bundle.english_vectors()`, and any other term from its
    words. `inflections` is as in `SenseInventory`.
    """
    rows, word_count = np.flatnonzero(codes.steps), int(codes.is_word_kept.sum())
    vectors = np.zeros((len(terms), codes.projection.shape[1]), np.float32)
    vectors[rows] = codes.residuals * codes.steps[rows, None]
    inflected, lemmas = inflections[:, (codes.steps[inflections[0]] == 0) & (inflections[1] < word_count)]
    vectors[inflected] = vectors[lemmas]
    words = vectors[:word_count]
    words += (static @ codes.projection)[codes.is_word_kept]
    words[:] = l2_normalise(words)
    predicted = compose_phrase_vectors(terms[word_count:], terms[:word_count], words)
    vectors[word_count:] = l2_normalise(vectors[word_count:] + predicted)
    return vectors
