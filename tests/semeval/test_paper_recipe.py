from dataclasses import replace

import pytest

import semeval
from embeddings.vectors import Vectors
from semeval import System, TranslationMethod
from semeval.recipes import PAPER
from smt.errors import InputError

SMALL = replace(PAPER, vectors=replace(PAPER.vectors, dimensions=32, min_count=1, sample=0))


@pytest.mark.parametrize(("pivot", "term", "translation"), [("en", "de:Hund", "dog"), ("de", "en:dog", "hund")])
def test_terms_are_translated_into_the_pivot(toy_corpora, pivot, term, translation):
    system = semeval.load(corpora=toy_corpora, recipe=SMALL, pivot=pivot)
    result = system.explain(term, f"{pivot}:{translation}")
    assert (result.first.route, result.first.translations) == (TranslationMethod.DECODER, ((translation, 1.0),))
    assert result.score == pytest.approx(4)


def test_one_language_is_compared_untranslated(gensim, toy_corpora, tmp_path):
    system = semeval.load(corpora=toy_corpora, recipe=SMALL)
    result = system.explain("de:Hund", "de:Katze")
    assert (result.first.route, result.first.translations) == (TranslationMethod.DIRECT, (("Hund", 1.0),))
    system.save(tmp_path / "system")
    assert System.load(tmp_path / "system").explain("de:Hund", "de:Katze") == result


def test_without_the_decoder_terms_fall_back_on_transgram(toy_corpora):
    system = semeval.load(corpora=toy_corpora, recipe=SMALL, without="decoder,translit")
    assert system.explain("de:Hund", "en:dog").first.route is TranslationMethod.TRANSGRAM
    assert system.similarity("de:Hund", "en:dog") > system.similarity("de:Hund", "en:letter")


def test_vector_file_replaces_trained_pivot_vectors(toy_corpora, tmp_path):
    Vectors.from_words(["dog", "cat", "book"], [[1, 0], [1, 1], [0, 1]]).write(tmp_path / "en.vec")
    system = semeval.load(corpora=toy_corpora, recipe=SMALL, vectors=tmp_path / "en.vec")
    assert system.scores([("Hund", "book"), ("Hund", "cat")], ("de", "en")) == pytest.approx([2, 2 + 2**0.5])


def test_changed_file_invalidates_the_cache(toy_corpora):
    (toy_corpora / "lexicons").mkdir()
    for translation in ("dog", "cat"):
        (toy_corpora / "lexicons" / "mine.de-en.tsv").write_text(f"Waldi\t{translation}\n")
        result = semeval.load(corpora=toy_corpora, recipe=SMALL).explain("de:Waldi", "en:dog").first
        assert result.translations == ((translation, 1.0),)


def test_sides_of_different_length_name_their_files(toy_corpora):
    (toy_corpora / "parallel" / "toy.de-en.de").write_text("ein Satz\n")
    with pytest.raises(InputError, match=r"toy.de-en.de has 1 lines but .*toy.de-en.en has 400"):
        semeval.load(corpora=toy_corpora, recipe=SMALL).similarity("de:Hund", "en:dog")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipe": "paper"}, "`corpora`"),
        ({"recipe": "worst"}, "best, paper"),
        ({"pivot": "de"}, "`recipe=paper`"),
        ({"without": ["magic"]}, "decoder"),
        ({"corpora": "no such directory"}, "holds no corpora"),
    ],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(InputError, match=message):
        semeval.load(**options)
