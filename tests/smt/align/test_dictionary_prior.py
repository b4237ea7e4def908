import os
from collections import Counter
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align import Aligner, AlignSettings, DictionarySettings, align
from smt.align.inference import compute_lexical_scores, encode_vocabularies
from smt.corpus.coded import Bitext
from smt.errors import InputError

WORDS = st.text("ab", min_size=1, max_size=7)
SENTENCES = st.lists(WORDS, min_size=1, max_size=4)
TERMS = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)


def compute_match_weight(word, headword):
    shared_length = len(os.path.commonprefix([word, headword]))  # noqa: RUF071
    if word.endswith(headword):
        shared_length = len(headword)
    if word != headword and shared_length < max(3, len(headword) - 2):
        return 0
    return (shared_length**2 / len(word) / len(headword)) ** 3


def compute_reference_score(entries, source, target):
    counts, source_totals, target_totals = Counter(), Counter(), Counter()
    for term, translation, probability in entries:
        pairs = [(e, f) for e in term.split() for f in translation.split()]
        for e, f in pairs:
            for counter, key in ((counts, (e, f)), (source_totals, e), (target_totals, f)):
                counter[key] += probability / len(pairs)
    return max(
        compute_match_weight(source, e)
        * compute_match_weight(target, f)
        * count
        / sqrt(max(1, source_totals[e]) * max(1, target_totals[f]))
        for (e, f), count in counts.items()
    )


@given(st.lists(st.tuples(TERMS, TERMS, st.floats(0.1, 1)), min_size=1, max_size=6), SENTENCES, SENTENCES)
def test_dictionary_scores_match_reference_implementation(entries, source, target):
    bitext, settings = Bitext.of([(source, target)]), AlignSettings(dictionary=DictionarySettings(max_matches=12))
    parameters = Aligner.train(bitext, settings, dictionary=entries).parameters
    (shard,) = bitext.split_shards()
    scores = compute_lexical_scores(shard, encode_vocabularies(bitext, parameters), parameters).dictionary_scores
    expected = [[compute_reference_score(entries, e, f) for e in source] for f in target]
    np.testing.assert_allclose(scores.reshape(len(target) + 1, -1)[1:, 1:], expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("source", "target", "entries"),
    [
        ("hijos perros", "dogs children", [("Hijo", "child"), ("perro", "dog")]),
        ("الكتاب والقلم", "pen book", [("کتاب", "book"), ("قلم", "pen")]),
        ("sommerhaus gartentor", "gate house", [("Haus", "house", 0.8), ("Tor", "gate", 0.5)]),
    ],
)
def test_dictionary_links_inflections_clitics_and_compounds(source, target, entries):
    bitext = Bitext.of([(source.split(), target.split())])
    assert align(bitext, dictionary=entries).sentence(0) == [(0, 1), (1, 0)] != align(bitext).sentence(0)


@pytest.mark.parametrize(
    ("entries", "message"),
    [([], "None of the 0"), ([("a b c d e", "f")], "1 to 4 words"), ([("a", "b", -1.5)], "at least 0")],
)
def test_unusable_dictionary_is_rejected(toy, entries, message):
    with pytest.raises(InputError, match=message):
        Aligner.train(toy, dictionary=entries)
