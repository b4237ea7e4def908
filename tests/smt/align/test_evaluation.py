import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate import Alignment, alignment_error_rate

from smt.align import Gold
from smt.corpus.links import Links
from smt.errors import InputError

LINKS = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1)


@given(LINKS, LINKS, LINKS)
def test_aer_matches_nltk(predicted, sure, others):
    expected = alignment_error_rate(Alignment(sure), Alignment(predicted), Alignment(sure | others))
    assert Gold(Links.of([sure]), Links.of([sure | others])).score(Links.of([predicted])).aer == pytest.approx(expected)


def test_counts_are_pooled_over_pairs_and_a_repeated_link_counts_once():
    gold = Gold(Links.of([[(0, 0)], [(1, 1)]]), Links.of([[(0, 0), (0, 1)], [(1, 1)]]))
    assert gold.score(Links.of([[(0, 0), (0, 0), (0, 1)], [(0, 0)]])) == pytest.approx((1 - 3 / 5, 2 / 3, 1 / 2))


@pytest.mark.parametrize(
    ("text", "one_based"),
    [
        ("0-0 1p2\n\n3-1\n", False),
        ("0-0 1p2\n\n3-1\n\n \n", False),
        ("\ufeff1-1  2?3 \r\n\r\n4-2", True),
        ("0-0\t1p2\t\r\r3-1\r", False),
        ("0001 1 1 S\n0001 2 3 P\n0003 4 2 S\n", False),
        ("\ufeff\r\n103\t4\t2\r\n101 1 1 S 0.9\r\n101 2 3 p 1\r\n\r\n102 0 5 S", True),
        ("a b\tc d e\t0-0 1p2\nf\tg\t\n2-1 won\tgewann 2-1\t3-1\n", False),
    ],
)
def test_gold_formats(tmp_path, text, one_based):
    (tmp_path / "gold").write_bytes(text.encode())
    gold = Gold.read(tmp_path / "gold", one_based)
    assert list(gold.sure) == [[(0, 0)], [], [(3, 1)]]
    assert list(gold.possible) == [[(0, 0), (1, 2)], [], [(3, 1)]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1-1\n1:2\n", "line 2: '1:2' is not a link"),
        ("1-0\n", "not 1-based"),
        ("\n", "no sure"),
        ("1 1 1 S\n1 2 X\n", "line 2: '1 2 X' is not a NAACL link"),
        ("1 1 1\n999999999 1 1\n", "limit is 1,000,000"),
    ],
)
def test_invalid_gold_is_rejected(tmp_path, text, message):
    (tmp_path / "gold").write_text(text)
    with pytest.raises(InputError, match=message):
        Gold.read(tmp_path / "gold", one_based=True)
