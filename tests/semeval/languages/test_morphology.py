import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semeval.languages.morphology import Lemmatiser
from semeval.languages.profiles import get_profile
from semeval.languages.segmentation import SegmentationSettings, segment_text


@pytest.mark.parametrize(
    ("language", "word", "lemma"),
    [
        ("fa", "کوههای", "کوه"),
        ("fa", "رفتم", "رفتن"),
        ("fa", "میروم", "رفتن"),
        ("ar", "والمدرسات", "مدرسة"),
        ("he", "והמלכים", "מלך"),
        ("ko", "학교에서", "학교"),
        ("es", "perros", "perro"),
    ],
)
def test_inflected_words_reach_known_lemmas(language, word, lemma):
    assert Lemmatiser(get_profile(language), {lemma}.__contains__).lemmatise_word(word) == lemma


def test_unknown_characters_stay_together():
    weights = {"医院": 1.0, "大": 1.0}
    tokens = segment_text("鑫淼大医院dna", lambda word: weights.get(word, 0), SegmentationSettings())
    assert tokens == ["鑫淼", "大", "医院", "dna"]


@given(
    st.text("天地人", min_size=1, max_size=7),
    st.dictionaries(st.text("天地人", min_size=2, max_size=3), st.floats(0.1, 3)),
)
def test_segmentation_matches_brute_force(text, weights):
    weights, settings = weights | dict.fromkeys("天地人", 0.5), SegmentationSettings()

    def compute_cost(words):
        return sum(
            1 - settings.weight_bonus * math.log(weights[word]) if word in weights else math.inf for word in words
        )

    segmentations = (
        "".join(character + space for character, space in zip(text, spaces, strict=True)).split()
        for spaces in product(["", " "], repeat=len(text))
    )
    actual = segment_text(text, lambda word: weights.get(word, 0), settings)
    assert compute_cost(actual) == pytest.approx(min(map(compute_cost, segmentations)))
