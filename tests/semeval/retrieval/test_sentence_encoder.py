import math
import sys
import zlib

import numpy as np
import pytest

import semeval
from smt.errors import InputError

SYNONYMS = {"Xqzwurz": "wombat"}


@pytest.fixture(scope="module")
def encoded_texts():
    return []


@pytest.fixture(scope="module")
def encoder_system(encoded_texts):
    """Its encoder gives each text a random vector near a common offset, and knows one synonym."""

    def encode(texts):
        encoded_texts.extend(texts)
        seeds = [zlib.crc32(SYNONYMS.get(text, text).encode()) for text in texts]
        return np.array([np.random.default_rng(seed).normal(3, 1, 256) for seed in seeds])

    return semeval.load(encoder=semeval.SentenceEncoder("random", encode))


def test_the_encoder_has_its_own_contribution(system, encoder_system):
    plain, blended = system.explain("de:Hund", "en:dog"), encoder_system.explain("de:Hund", "en:dog")
    contributions = dict(blended.contributions)
    assert contributions["sentence encoder"] == pytest.approx(blended.score - plain.score)
    assert contributions["sentence encoder"] < -0.2  # Without centring, the offset would make all cosines 0.9.
    assert sum(contributions.values()) == pytest.approx(blended.score)
    assert encoder_system.similarity("de:Hund", "de:Hund") == 4
    assert encoder_system.signature["encoder"] == "random"
    assert "encoder" not in system.signature


def test_the_encoder_covers_unknown_words_but_not_symbols(system, encoder_system):
    assert math.isnan(system.similarity("de:Xqzwurz", "en:wombat"))
    assert encoder_system.similarity("de:Xqzwurz", "en:wombat") > 3.5
    assert math.isnan(encoder_system.similarity("de:§§§", "en:wombat"))


def test_the_encoder_adds_matches_and_encodes_each_text_once(encoder_system, encoded_texts):
    matches = encoder_system.match(["Xqzwurz", "Hund"], ["table", "dog", "wombat"], "de-en")
    assert [match.right for match in matches] == ["wombat", "dog"]
    assert len(encoded_texts) == len(set(encoded_texts))


def test_a_missing_library_is_reported_before_any_work(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=r"pivotsim\[encoder\]"):
        semeval.load(encoder="sentence-transformers/LaBSE")
