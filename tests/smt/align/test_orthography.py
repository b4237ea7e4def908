import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from smt.align.orthography import WordShapes, normalise_to_lines
from smt.common.vocabulary import Vocabulary
from smt.corpus.normalise import normalise_and_lowercase


@given(st.lists(st.text("aΣİé\u0301\u200c\u00a0\u00a8 \nيﬁ") | st.text()))
def test_joint_normalisation_matches_that_of_each_text(texts):
    texts = [text.replace("\ufdd0", "") for text in texts]
    expected = [unicodedata.normalize("NFD", normalise_and_lowercase(text)) for text in texts]
    assert normalise_to_lines(texts).split("\n")[:-1] == expected


def test_word_shapes():
    shapes = WordShapes.compute(Vocabulary(["dogs", "bags", "...", "l'", "\u200c", "की"]))
    assert shapes.lengths.tolist() == [4, 4, 3, 2, 1, 2, 1]
    assert shapes.is_punctuation.tolist() == [False, False, True, False, True, False, True]
    assert (shapes.affix_classes[:, 0] == shapes.affix_classes[:, 1]).tolist() == [False, True, True]
