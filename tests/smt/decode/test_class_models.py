import random
from dataclasses import replace

import numpy as np
import pytest

from smt.corpus.coded import Bitext, Corpus
from smt.corpus.links import Links
from smt.decode import ClassModels, Decoder, DecodeSettings, Weights, features
from smt.decode.word_classes import induce_word_classes
from smt.lm import LanguageModel
from smt.phrases import PhraseSettings, PhraseTable


def test_word_classes_recover_parts_of_speech():
    rng = random.Random(0)
    corpus = Corpus.of([f"{part}{rng.randrange(8)}" for part in "dnv"] for _ in range(500))
    assignments = {
        (word[0], class_id)
        for word, class_id in zip(corpus.vocabulary, induce_word_classes(corpus, 3, 2000, 5), strict=True)
    }
    assert len(assignments) == len({class_id for _, class_id in assignments}) == 3


@pytest.fixture(scope="module")
def decoder():
    """Source letters become capitals, and "c" is ambiguous: so each output word determines its class pair."""
    rng = random.Random(1)
    sources = [rng.choices("abc", k=rng.randint(1, 5)) for _ in range(60)]
    bitext = Bitext.of((words, [rng.choice("CD") if w == "c" else w.upper() for w in words]) for words in sources)
    positions = np.concatenate([np.arange(len(words), dtype=np.int32) for words in sources])
    links = Links(positions, positions, bitext.source.offsets)
    table = PhraseTable.train(bitext, links, PhraseSettings(max_length=2))
    weights = Weights(class_model=0.4, bilingual_model=0.7)
    lm, classes = LanguageModel.train(bitext.target, 1), ClassModels.train(bitext, links)
    return Decoder(table, lm, weights, DecodeSettings(10_000, 100_000), classes)


def compute_class_scores(decoder, tokens):
    words = decoder.table.target_vocabulary.decode(decoder.table.arrays.target_words)
    token_ids = decoder.classes.token_ids[:, [words.index(token) if token in words else -1 for token in tokens]]
    return [
        lm.log_probability([*map(str, row)]) for lm, row in zip(decoder.classes.language_models, token_ids, strict=True)
    ]


@pytest.mark.parametrize("sentence", ["abc", "ccab", "cxa"])
def test_search_with_class_models_matches_exhaustive_rescoring(decoder, sentence):
    (all_hypotheses,) = replace(decoder, classes=None).translate([sentence], 10_000)
    rescored = [
        hypothesis.score + np.dot(compute_class_scores(decoder, hypothesis.tokens), [0.4, 0.7])
        for hypothesis in all_hypotheses
    ]
    (hypotheses,) = decoder.translate([sentence], 10)
    assert [hypothesis.score for hypothesis in hypotheses] == pytest.approx(
        sorted(rescored, reverse=True)[:10], abs=1e-3
    )
    for hypothesis in hypotheses:
        values = hypothesis.features[[features.CLASS_MODEL, features.BILINGUAL_MODEL]]
        assert values == pytest.approx(compute_class_scores(decoder, hypothesis.tokens), abs=1e-3)
