import pickle
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from smt.corpus.escapes import escape, unescape
from smt.corpus.normalise import normalise, normalise_and_lowercase
from smt.corpus.tokenise import Tokeniser, split_tokenised

UNUSUAL_TEXT = st.text("aeİßﬁ\u0301\u0654\u200c\u0640\u064eيکاوە´ﷺ \u00a0\t.'’-") | st.text()


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        (unicodedata.normalize("NFD", "Fußgänger"), "Fußgänger"),
        ("كيك", "کیک"),
        ("کِتـــاب", "کتاب"),
        ("پیاده\u200cرو", "پیادهرو"),
        ("\ufeffﬁsh\u00a0 \u200eｃａｋｅ\u00ad ", "fish cake"),
        ("۱۲٣", "123"),
        ("שָׁלוֹם", "שלום"),
    ],
)
def test_variant_spellings_are_one_entry(typed, standard):
    assert normalise(typed) == standard


@given(UNUSUAL_TEXT)
@settings(max_examples=400)
def test_normalising_is_idempotent(text):
    assert normalise(normalise(text)) == normalise(text)
    assert (
        normalise_and_lowercase(normalise_and_lowercase(text))
        == normalise_and_lowercase(text)
        == normalise_and_lowercase(normalise(text))
    )


@given(st.text("&amp;|<>'\"[]#124 quot"))
def test_escapes_round_trip(text):
    assert unescape(escape(text)) == text


@pytest.mark.parametrize("language", ["en", "de", "fr"])
@pytest.mark.parametrize(
    "line",
    [
        "Mr. Smith didn't pay $5,300.50 (or 3%), etc. for No. 5... Did he?",
        'He said: "It\'s well-known in the U.S. Really." And left, e.g. at 5 p.m.',
        "L'homme, qu'il a vu [hier], est/était là; z.B. am 3. Mai.",
    ],
)
def test_tokens_equal_those_of_sacremoses(language, line):
    assert Tokeniser(language).tokenise(line) == MosesTokenizer(language).tokenize(line, escape=False)


def test_markup_and_marked_words_stay_whole():
    line = "<s> &quot; ||| <unk> NULL پیاده\u200cرو/कितना cafe\u0301."
    tokeniser = pickle.loads(pickle.dumps(Tokeniser("fa")))
    assert tokeniser.split(line) == [*line.split()[:5], "پیاده\u200cرو", "/", "कितना", "cafe\u0301", "."]


@given(UNUSUAL_TEXT)
def test_surface_and_normalised_tokens_correspond(line):
    tokeniser = Tokeniser()
    tokens = tokeniser.tokenise(line)
    assert len(tokens) == len(tokeniser.split(line))
    assert all(token.split() == [token] for token in tokens)


@pytest.mark.parametrize(
    "token",
    ["https://example.org/a_b?x=1&y=2#z", "www.example.org", "http://w.org/A_(b)", "a.b+c@example.co.uk", "C++", "C#"],
)
def test_urls_addresses_and_language_names_round_trip(token):
    tokeniser, line = Tokeniser("en"), f"See {token}, or ({token}) or {token}."
    assert tokeniser.tokenise(line) == ["See", token, ",", "or", "(", token, ")", "or", token, "."]
    assert tokeniser.detokenise(tokeniser.tokenise(line)) == line
    assert Tokeniser("en", version=1).tokenise(line) == MosesTokenizer("en").tokenize(line, escape=False)


def test_normalisation_depends_on_language_and_version():
    words = "لڑکے لڑکی"
    assert len(set(Tokeniser("ur").tokenise(words))) == 2
    assert len(set(pickle.loads(pickle.dumps(Tokeniser("ur", version=1))).tokenise(words))) == 1
    assert Tokeniser("tr").lowercase("İZMİR") == "izmir"


def test_persian_round_trips_with_joiners_and_punctuation():
    line, tokeniser = "کتاب\u200cها، «کجا» هستند؟", Tokeniser("fa", keep_joiners=True)
    assert tokeniser.detokenise(tokeniser.tokenise(line)) == line
    assert list(map(tokeniser.lowercase, tokeniser.tokenise(line))) == Tokeniser("fa").tokenise(line)


@given(
    st.lists(UNUSUAL_TEXT | st.sampled_from(["http://a.b/", "www.", "a@b.c", "C++", "#", "(", ")", "..."])).map("".join)
)
@settings(max_examples=200)
def test_spans_locate_the_surface_tokens(line):
    tokeniser = Tokeniser("en")
    actual = [line[start:end].replace("’", "'") for start, end in tokeniser.find_spans(line)]
    assert actual == [token.replace("’", "'") for token in tokeniser.split(line)]


@given(st.text("ab \t\r\v\f\x1c\x85\xa0\u2003"))
def test_tokenised_text_splits_at_ascii_white_space_only(line):
    assert split_tokenised(line) == [token.decode() for token in line.encode().split()]
