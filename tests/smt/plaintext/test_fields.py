import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.corpus.coded import Corpus
from smt.errors import InputError
from smt.executor import Executor
from smt.plaintext.fields import Fields

SPACES = [character for character in map(chr, range(sys.maxunicode)) if character.isspace() and character != "\n"]
LINES = st.lists(st.text(st.sampled_from([*"aabé\0\u200cگ😀", *SPACES[:3]]) | st.sampled_from(SPACES), max_size=12))


@given(st.lists(LINES, max_size=4))
def test_compiled_encoding_splits_at_ascii_white_space_only(blocks):
    actual, expected = (
        Corpus.from_lines(blocks, executor=Executor(2)),
        Corpus.of([token.decode() for token in line.encode().split()] for lines in blocks for line in lines),
    )
    assert actual.vocabulary.words == expected.vocabulary.words
    assert list(actual) == list(expected)


def test_token_ids_are_stable_while_the_hash_table_grows():
    blocks = [[" ".join(map(str, range(size)))] for size in (1, 10, 1000, 30_000)]
    assert Corpus.from_lines(blocks).tokens.tolist() == [
        number for size in (1, 10, 1000, 30_000) for number in range(size)
    ]


@given(st.lists(st.floats(allow_nan=False)), st.sampled_from(["{!r}", "{:g}", "{:.7f}", "{:+E}"]))
def test_number_parser_matches_float(values, template):
    texts = list(map(template.format, values))
    numbers = Fields(" ".join(texts) + "\n").parse_numbers(np.arange(len(texts)))
    assert numbers.tolist() == pytest.approx(list(map(float, texts)), rel=1e-14, abs=1e-80)


@pytest.mark.parametrize("field", ["0,5", "1e", "-", "nan", "1.2.3"])
def test_invalid_number_is_reported_with_its_line(field):
    with pytest.raises(InputError, match=f"table, line 12: expected a number, found '{field}'"):
        Fields.from_lines(["1", "", f"2 {field}"], "table", 10).parse_numbers(np.arange(3))


@pytest.mark.parametrize("field", ["1", "1-", "-1", "1p2", "1-2-3", "99999999999999999999-1"])
def test_invalid_link_is_rejected(field):
    assert np.array(Fields("12-3 0-0\n").parse_links(np.arange(2))).tolist() == [[12, 0], [3, 0]]
    with pytest.raises(InputError, match="expected links"):
        Fields(f"{field}\n").parse_links(np.arange(1))
