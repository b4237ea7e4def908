import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semeval.languages.literals import find_literals, normalise_code
from semeval.languages.profiles import get_lookup_key, get_profile


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("de", "Fußgänger", "FUSSGÄNGER"),
        ("de", "E-Mail", unicodedata.normalize("NFD", "Email")),
        ("tr", "İzmir", "izmir"),
        ("tr", "IŞIK", "ışık"),
        ("el", "ΟΔΟΣ", "οδός"),
        ("ru", "ёлка", "елка"),
        ("ru", "доро\u0301га", "дорога"),
        ("ro", "ştiinţă", "știință"),
        ("fa", "كتاب\u200cها", "کتاب ها"),
        ("ar", "كِتَاب", "کتاب"),
        ("zh", "學校", "学校"),
    ],
)
def test_variant_spellings_share_a_key(language, first, second):
    assert get_lookup_key(first, language) == get_lookup_key(second, language)


@pytest.mark.parametrize(("language", "first", "second"), [("ur", "لڑکے", "لڑکی"), ("ar", "على", "علي")])
def test_persian_rules_do_not_merge_words_of_other_languages(language, first, second):
    profile = get_profile(language)
    assert profile.normalise_term(first) != profile.normalise_term(second)


@given(st.text(max_size=12), st.sampled_from(["de", "tr", "fa", "ar", "ur", "he", "el", "zh"]))
def test_normalisation_is_idempotent(text, language):
    normalise = get_profile(language).normalise_term
    assert normalise(normalise(text)) == normalise(text)


@pytest.mark.parametrize(
    ("term", "head", "qualifier", "codes"),
    [
        ("ice cream", "ice cream", "", ()),
        ("bank (river)", "bank", "river", ()),
        ("(un)happy", "unhappy", "", ()),
        ("colo(u)r", "colour", "", ()),
        ("iron(III) oxide [pigment]", "iron III oxide", "pigment", ("iii",)),
        ("screw M8x20", "screw M8x20", "", ("m8x20",)),
        ("C++", "C++", "", ("c++",)),
        ("A-", "A-", "", ("a-",)),
        ("−5", "−5", "", ("-5",)),
        ("COVID-19", "COVID-19", "", ("19",)),
        ("vitamin D", "vitamin D", "", ("d",)),
        ("سال ۱۹۱۸", "سال 1918", "", ("1918",)),
        ("(alone)", "alone", "", ()),
        ("size (n.)", "size", "", ()),
        ("β-carotene", "beta-carotene", "", ("beta",)),
        ("5mg", "5 mg", "", ("5",)),
        ("1½", "1 1/2", "", ("1", "1/2")),
        *((term, term, "", ()) for term in ("x-ray", "T-shirt", "U.S.", "what I want", "Once A Year", "ο σκύλος")),
    ],
)
def test_literals_are_found(term, head, qualifier, codes):
    assert find_literals(term) == (head, qualifier, codes)


@pytest.mark.parametrize(
    ("code", "expected"),
    [("iv", "4"), ("xix", "19"), ("2,5", "2.5"), ("m8", "m8"), ("19th", "19"), ("1,000", "1000"), ("0,125", "0.125")],
)
def test_codes_are_normalised(code, expected):
    assert normalise_code(code) == expected
