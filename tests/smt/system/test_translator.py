from dataclasses import replace

import pytest

from smt.corpus.coded import Corpus
from smt.errors import InputError
from smt.lm import LanguageModel
from smt.phrases import PhraseTable, Translation
from smt.system import Translator
from smt.system.recasing import Recaser

ENGLISH = ["The new dog sees New York .", "A dog sees the new York dog , I see .", "I see New York , the new dog ."]
WORDS = {"der": "the", "neue": "new", "hund": "dog", "sieht": "sees", "york": "york", ".": ".", ",": ",", "کی": "i"}


@pytest.fixture(scope="module")
def translator():
    cased = Corpus.of(line.split() for line in ENGLISH)
    table = PhraseTable.from_entries(Translation((f,), (e,), (1, 1, 1, 1)) for f, e in WORDS.items())
    system = Translator(table, LanguageModel.train(cased.map_tokens(str.lower), 2), languages=("de", "en"))
    return replace(system, recaser=Recaser.train(cased), settings=replace(system.settings, distortion_limit=0))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Der neue Hund sieht Neue York.", "The new dog sees New York."),
        ("der HUND, der\u00a0Hu\u200bnd", "the dog, the dog"),
        ("Hund https://example.org/A?b=1, a_B@example.org C++", "Dog https://example.org/A?b=1, a_B@example.org C++"),
        ("Der McDonald sieht Cafe\u0301 عَلي.", "The McDonald sees Cafe\u0301 عَلي."),
        ("Der Hund. Der Hund.", "The dog. The dog."),
        ("iPhone sieht", "iPhone sees"),
        ('"Der Hund"', '"The dog"'),
        ("der <s> ||| &amp; NULL <unk>", "the <s> ||| &amp; NULL <unk>"),
        ("", ""),
        (" \u200b ", ""),
    ],
)
def test_raw_text(translator, line, expected):
    assert translator.translate([line]) == [expected]


def test_name_keeps_its_capital_unless_all_nouns_are_capitalised(translator):
    table = PhraseTable.from_entries(Translation((word,), (word,), (1, 1, 1, 1)) for word in ("john", "hand"))
    system = replace(translator, table=table)
    assert replace(system, languages=("es", "en")).translate(["John Hand"]) == ["John Hand"]
    assert system.translate(["John Hand"]) == ["John hand"]


def test_tokenised_text_is_not_normalised(translator):
    assert replace(translator, languages=None).translate(["der Hund hund. ."]) == ["the Hund hund. ."]
    assert replace(translator, languages=None).translate(["der\u00a0hund\tder"]) == ["der\u00a0hund the"]


def test_overlong_line_gives_empty_line(translator, caplog):
    assert translator.translate(["hund", "hund " * 1001, "der"]) == ["dog", "", "the"]
    assert "limit of 1000" in caplog.text


def test_second_table_translates_unknown_words(translator):
    extra = PhraseTable.from_entries([Translation(("yorck",), ("york",), (1, 1, 1, 1))])
    system = replace(translator, weights=replace(translator.weights, extra=(0.2,) * 4, lm_unknown=-3))
    assert system.translate(["Der Hund sieht Yorck, Rex."], extra) == ["The dog sees York, Rex."]


def test_single_string_is_rejected(translator):
    with pytest.raises(InputError, match="list of lines"):
        translator.translate("Der Hund")


@pytest.mark.parametrize(("language", "version", "expected"), [("fa", 2, "I"), ("ar", 2, "كي"), ("ar", 1, "I")])
def test_normalisation_depends_on_language_since_tokeniser_version_2(translator, language, version, expected):
    system = replace(translator, languages=(language, "en"), tokeniser_version=version)
    assert system.translate(["كي"]) == [expected]  # Arabic kaf and yeh; the table has the Persian letters


def test_tokeniser_version_1_keeps_its_output(translator):
    system = replace(translator, tokeniser_version=1)
    assert system.translate(["der C++"]) == ["the C + +"]
    assert replace(system, languages=None).translate(["der\u00a0hund"]) == ["the dog"]


def test_url_in_the_phrase_table_keeps_its_case(translator):
    table = PhraseTable.from_entries(Translation((word,), (word,), (1, 1, 1, 1)) for word in ("www.a.org/ab", "c#"))
    assert replace(translator, table=table).translate(["www.a.org/aB C#"]) == ["www.a.org/aB C#"]
