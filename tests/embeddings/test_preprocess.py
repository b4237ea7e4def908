import numpy as np
import pytest

from embeddings.preprocess import clean_monolingual, clean_parallel, join_phrases, read_raw_text
from smt.corpus.coded import Bitext, Corpus


def make_corpus(*lines):
    return Corpus.of(line.split() for line in lines)


def test_cleaning_removes_markup_stop_words_numbers_and_empty_lines(tmp_path):
    path = tmp_path / "wiki.en"
    path.write_text('<doc id="1">\nThe <b>Tiger</b>&nbsp;ate 1,200.5 MP3 songs, if x < y.\n\nof the\n</doc>\n')
    assert list(clean_monolingual(read_raw_text([path], "en"), "en")) == [
        ["tiger", "ate", "mp3", "songs", ",", "<", "."]
    ]


def test_persian_letter_forms_digits_and_stop_words(tmp_path):
    path = tmp_path / "news.fa"
    path.write_text("كتاب که در ۱۳۹۶ پیاده‌رو\n", encoding="utf-8")
    assert list(clean_monolingual(read_raw_text([path], "fa"), "fa")) == [["کتاب", "پیادهرو"]]


@pytest.mark.parametrize(
    ("language", "text", "expected"), [("tr", "İzmir IRMAK", ["izmir", "ırmak"]), ("ar", "على علي", ["على", "علي"])]
)
def test_raw_text_is_normalised_by_the_rules_of_its_language(tmp_path, language, text, expected):
    (tmp_path / "text").write_text(text, encoding="utf-8")
    assert list(read_raw_text([tmp_path / "text"], language)) == [expected]


def test_parallel_text_keeps_its_numbers_and_its_rows():
    cleaned = clean_parallel(
        Bitext(make_corpus("der hund", "und", "3 katzen"), make_corpus("the dog", "", "3 cats")), "de", "en"
    )
    assert (list(cleaned.source), list(cleaned.target)) == (
        [["hund"], [], ["3", "katzen"]],
        [["dog"], [], ["3", "cats"]],
    )


def test_infrequent_word_on_the_stop_list_is_kept():
    frequent_words = " ".join(f"word{index}" for index in range(100))
    assert list(clean_monolingual(make_corpus(frequent_words, frequent_words, "the the the computer"), "en"))[-1] == [
        "computer"
    ]


def test_language_without_a_stop_list_keeps_its_words(caplog):
    assert list(clean_monolingual(make_corpus("the dog"), "xx")) == [["the", "dog"]]
    assert "no list of stop words" in caplog.text


@pytest.mark.parametrize(
    ("threshold", "expected"), [(399, ["new_york", "old_town"]), (401, ["new", "york", "old_town"])]
)
def test_phrase_threshold_has_the_scale_of_word2phrase(gensim, threshold, expected):
    """(10 - 5) / 10 / 10 * 8000 tokens is 400."""
    filler = np.random.default_rng(0).choice(list("abc"), 7979)
    corpus = Corpus.of([["new", "york", "old_town"], *[["new", "york"]] * 9, filler.tolist()])
    assert join_phrases(corpus, threshold).get_sentence(0) == expected


def test_empty_corpus_stays_empty(gensim):
    assert len(join_phrases(clean_monolingual(make_corpus(), "en"))) == 0
