import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from smt.corpus.coded import Sentences
from translit.mining.lattice import EPSILON, compute_expectation, compute_viterbi_alignments

words = st.lists(st.integers(0, 2), min_size=1, max_size=4)
tables = st.integers(0, 1000).map(lambda seed: np.random.default_rng(seed).dirichlet(np.ones(16)).reshape(4, 4))


def enumerate_alignments(f, e):
    """Yield every sequence of units that generates both words."""
    if not f and not e:
        yield []
    if f and e:
        yield from ([(f[0], e[0]), *rest] for rest in enumerate_alignments(f[1:], e[1:]))
    if f:
        yield from ([(f[0], EPSILON), *rest] for rest in enumerate_alignments(f[1:], e))
    if e:
        yield from ([(EPSILON, e[0]), *rest] for rest in enumerate_alignments(f, e[1:]))


def compute_probability(alignment, units):
    return math.prod(units[unit] for unit in alignment)


def encode_word(word):
    return Sentences(np.array(word, np.int32), np.array([0, len(word)]))


@given(words, words, tables, st.sampled_from([0.0, 0.3, 5.0]))
def test_forward_backward_matches_enumeration(f, e, units, odds):
    total = sum(compute_probability(alignment, units) for alignment in enumerate_alignments(f, e))
    expected = np.zeros_like(units)
    for alignment in enumerate_alignments(f, e):
        for unit in alignment:
            expected[unit] += compute_probability(alignment, units) / (total + odds * total)
    counts, probabilities = compute_expectation(encode_word(f), encode_word(e), units, np.array([odds * total]))
    np.testing.assert_allclose(probabilities, [total])
    np.testing.assert_allclose(counts, expected)


@given(words, words, tables)
def test_viterbi_alignment_has_the_maximum_probability(f, e, units):
    actual = compute_viterbi_alignments(encode_word(f), encode_word(e), units)
    alignment = list(zip(actual.source.tolist(), actual.target.tolist(), strict=True))
    assert alignment in enumerate_alignments(f, e)
    assert compute_probability(alignment, units) >= 0.99 * max(
        compute_probability(other, units) for other in enumerate_alignments(f, e)
    )
