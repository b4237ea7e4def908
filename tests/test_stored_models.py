"""Models that a release stored must open, whole, in every later one. scripts/store_models.py makes the archives."""

import tarfile
from pathlib import Path

import pytest

from embeddings.vectors import Vectors
from semeval import System
from smt import Aligner, Bitext, LanguageModel, Links, PhraseTable, Translator
from smt.phrases import LexicalTable
from translit import Lexicon, Transliterator


@pytest.fixture(
    scope="module", params=sorted(Path(__file__).parent.glob("stored/*.tar.xz")), ids=lambda path: path.name
)
def stored(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("stored")
    with tarfile.open(request.param) as archive:
        archive.extractall(directory, filter="data")
    return directory


def test_alignment(stored):
    pair = Bitext.of([(["der", "mann", "hat", "das", "buch", "gesehen"], ["the", "man", "has", "seen", "the", "book"])])
    assert Aligner.load(stored / "aligner").align(pair).sentence(0) == [(0, 0), (1, 1), (2, 2), (3, 4), (4, 5), (5, 3)]
    assert len(Links.load(stored / "links")) == 100


def test_tables(stored):
    assert LexicalTable.load(stored / "lexical-table").probabilities("hund", "dog") == pytest.approx((1, 1))
    best = PhraseTable.load(stored / "phrase-table").translations(["der", "hund"])[0]
    assert (best.target, best.links, len(best.reordering)) == (("the", "dog"), ((0, 0), (1, 1)), 6)


def test_language_model(stored):
    model, sentence = LanguageModel.load(stored / "language-model"), ["the", "dog", "sees", "the", "ball", "."]
    assert 0 > model.log_probability(sentence) > model.log_probability(sentence[::-1]) + 10


def test_translator(stored):
    translator = Translator.load(stored / "translator")
    assert translator.classes
    assert translator.translate(["der könig sieht den ball."]) == ["the King sees the ball."]


def test_transliterator(stored):
    model = Transliterator.load(stored / "transliterator")
    assert model.transliterate(["Антонина"])[0][0].word == "antonina"
    assert model.search(["Анна"], Lexicon.load(stored / "lexicon"), threshold=0)[0][0].word == "Anna"


def test_vectors(stored):
    vectors = Vectors.load(stored / "vectors")
    assert (vectors.vocabulary[0], vectors.dimension) == ("the", 8)


def test_similarity_system(stored):
    system = System.load(stored / "system")
    result = system.explain("de:Hund", "ru:Анна")
    assert (result.first.translations[0][0], result.second.translations[0][0].lower()) == ("dog", "anna")
    assert system.similarity("de:Hund", "en:dog") == pytest.approx(4)
    assert system.explain("de:Hund", "de:Katze").covered
