import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from smt.tune import Bleu, ExactMatch

SENTENCE = st.lists(st.sampled_from("abc"), max_size=12)


@given(st.lists(st.tuples(SENTENCE, SENTENCE), min_size=1, max_size=5))
def test_bleu_matches_sacrebleu(pairs):
    translations, references = zip(*pairs, strict=True)
    metric = Bleu(references)
    totals = sum(metric.statistics(row, [["a", "b"], tokens])[1] for row, tokens in enumerate(translations))
    expected = sacrebleu.corpus_bleu([*map(" ".join, translations)], [[*map(" ".join, references)]], tokenize="none")
    if any(expected.counts):
        assert totals.tolist() == [*expected.counts, *expected.totals, expected.ref_len]
    if all(expected.counts):
        assert metric.score(totals) == pytest.approx(expected.score)


def test_exact_match_accepts_any_reference():
    metric = ExactMatch([["ali", "aly"]])
    statistics = metric.statistics(0, [tuple("aly"), tuple("al"), list("ali"), ()])
    assert metric.score(statistics).tolist() == [1, 0, 1, 0]
    assert metric.score(statistics.sum(axis=0)) == 0.5
