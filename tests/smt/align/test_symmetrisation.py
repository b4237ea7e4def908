import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align import symmetrise
from smt.align.settings import SYMMETRISATION_METHODS
from smt.align.symmetrisation import is_transposed
from smt.corpus.links import Links
from smt.errors import InputError

LINKS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=9)


def symmetrise_reference(forward, reverse, method):
    plain = {"forward": forward, "reverse": reverse, "intersection": forward & reverse, "union": forward | reverse}
    if method in plain:
        return plain[method]
    links, before = forward & reverse, None
    steps = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if "diag" in method or not (i and j)]

    def are_unlinked(i, j):
        return all(i != source for source, _ in links), all(j != target for _, target in links)

    while links != before:
        before = set(links)
        for i, j in sorted(forward | reverse):
            if any(are_unlinked(i, j)) and any((i + down, j + across) in links for down, across in steps):
                links.add((i, j))
    if "final" in method:
        for link in sorted(forward) + sorted(reverse):
            if (all if method.endswith("and") else any)(are_unlinked(*link)):
                links.add(link)
    return links


@given(st.lists(st.tuples(LINKS, LINKS), max_size=4))
def test_symmetrise_matches_reference_implementation(pairs):
    forward, reverse = (Links.of(pair[side] for pair in pairs) for side in (0, 1))
    for method in SYMMETRISATION_METHODS:
        expected = [sorted(symmetrise_reference(set(one), set(other), method)) for one, other in pairs]
        assert list(symmetrise(forward, reverse, method)) == expected


@pytest.mark.parametrize(
    ("method", "added"),
    [
        ("intersection", []),
        ("grow", [(0, 1)]),
        ("grow-diag", [(0, 1), (1, 2)]),
        ("grow-diag-final-and", [(0, 1), (1, 2), (5, 5)]),
        ("grow-diag-final", [(0, 1), (1, 2), (3, 0), (5, 5)]),
    ],
)
def test_each_method_adds_its_links_to_the_intersection(method, added):
    forward, reverse = Links.of([[(0, 0), (0, 1), (5, 5)]]), Links.of([[(0, 0), (1, 2), (3, 0)]])
    assert symmetrise(forward, reverse, method).sentence(0) == [(0, 0), *added]


@pytest.mark.parametrize(
    ("reverse", "method", "message"),
    [([[], []], "union", "1 lines.* 2"), ([[(70000, 0)]], "union", "limit is 65,535"), ([[]], "posterior", "model")],
)
def test_invalid_arguments_are_rejected(reverse, method, message):
    with pytest.raises(InputError, match=message):
        symmetrise(Links.of([[(0, 0)]]), Links.of(reverse), method)


def test_transposed_links_are_detected_by_agreement():
    forward = Links.of([[(0, 0), (1, 2), (2, 3), (3, 1)], [(0, 1), (1, 2)]])
    symmetric = Links.of([[(0, 0), (1, 2), (2, 1)]] * 2)
    assert is_transposed(forward, forward.swap_sides())
    assert not is_transposed(forward, forward)
    assert not is_transposed(symmetric, symmetric.swap_sides())
