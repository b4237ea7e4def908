import numpy as np
import pytest

from smt.corpus.coded import Corpus
from smt.decode import Decoder, DecodeSettings
from smt.errors import InputError
from smt.lm import LanguageModel
from smt.phrases import PhraseTable, Translation
from smt.tune import ExactMatch, loop, tune

WORDS = ["ab", "ba", "aab", "bb"]
METRIC = ExactMatch([[word.upper()] for word in WORDS])


@pytest.fixture(scope="module")
def decoder():
    """Only the first of the four scores favours the correct letters."""
    entries = [Translation((letter,), (letter.upper(),), (0.9, 0.1, 0.1, 0.1)) for letter in "ab"]
    entries += [Translation((letter,), ("x",), (0.1, 0.9, 0.9, 0.9)) for letter in "ab"]
    lm = LanguageModel.train(Corpus.of(["AxB", "xx"]), 2)
    return Decoder(PhraseTable.from_entries(entries), lm, settings=DecodeSettings(distortion_limit=0))


def test_tuning_finds_the_informative_feature(decoder):
    result = tune(decoder, WORDS, METRIC)
    assert (result.initial_score, result.score, result.weights.unknown) == (0, 1, 1)
    tuned = Decoder(decoder.table, decoder.lm, result.weights, decoder.settings)
    assert ["".join(best.tokens) for (best,) in tuned.translate(WORDS)] == ["AB", "BA", "AAB", "BB"]


@pytest.mark.parametrize("degrade", [np.negative, np.zeros_like])
def test_best_weights_are_kept_if_optimisation_degrades(decoder, monkeypatch, degrade):
    best_weights = tune(decoder, WORDS, METRIC).weights
    monkeypatch.setattr(loop, "optimise_weights", lambda pool, metric, initial, *_: degrade(initial))
    assert (
        tune(Decoder(decoder.table, decoder.lm, best_weights, decoder.settings), WORDS, METRIC).weights == best_weights
    )


def test_uninformative_or_empty_development_set(decoder):
    assert tune(decoder, ["", "q"], ExactMatch([["A"], ["B"]])).weights == decoder.weights
    with pytest.raises(InputError, match="is empty"):
        tune(decoder, [], METRIC)
