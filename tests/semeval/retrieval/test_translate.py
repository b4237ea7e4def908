import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import semeval
from embeddings.vectors import Vectors
from semeval.recipes import PAPER
from semeval.retrieval.english_spelling import load_english_speller
from semeval.translate import app
from smt.corpus.pairs import read_weighted_dictionary


@pytest.mark.parametrize(
    ("term", "language", "expected"),
    [
        ("en:dog", "de", "Hund"),
        ("en:car", "de", "Auto"),
        ("en:Munich", "de", "München"),
        ("de:Hund", "fa", "سگ"),
        ("de:Montag", "en", "Monday"),
        ("de:Vereinigte Staaten", "en", "United States"),
        ("de:Kreditkartengebühr", "en", "credit card fee"),
        ("de:Hund (Tier)", "en", "dog"),
        ("en:Obama", "de", "Obama"),
        ("en:X200", "fa", "X200"),
    ],
)
def test_the_best_translation(system, term, language, expected):
    translations = system.translate(term, language, count=50)
    probabilities = [translation.probability for translation in translations]
    assert translations[0].text == expected
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < sum(probabilities) <= 1
    assert not any("#" in text for text, _ in translations)


@pytest.mark.parametrize(
    "expected",
    ["New York", "DNA", "T-shirt", "well-known", "Berlin", "Turkey", "turkey", "banks", "who", "Bank of Zork"],
)
def test_english_keys_are_spelt_for_users(expected):
    key = expected.lower() if expected.isupper() or not expected[0].isupper() else expected.capitalize()
    assert load_english_speller().spell_key(key.replace("-", " ")) == expected


def test_a_term_is_translated_alike_alone_and_in_a_column(system):
    terms = ["bank", "???", "red wine glass", "bank", "", "xqzzy"]
    results = system.translate_terms(pd.Series(terms), ("en", "de"))
    assert [bool(result) for result in results] == [True, False, True, True, False, False]
    for term, result in zip(terms, results, strict=True):
        assert dict(system.translate_terms(np.array([term]), "en-de")[0]) == pytest.approx(dict(result), abs=1e-5)


def test_the_command_prints_a_row_for_a_term_without_a_translation(cli):
    arguments = ("semeval.translate", "--input", "-", "--pair", "en-de", "--count", 1)
    rows = [line.split("\t") for line in cli(*arguments, stdin="dog\nxqzzy\n").stdout.splitlines()]
    assert (rows[0][:2], rows[1:]) == (["dog", "Hund"], [["xqzzy", "", ""]])
    assert json.loads(cli("semeval.translate", "en:dog", "--to", "German", "--json").stdout)[0]["translation"] == "Hund"


def test_standard_input_is_answered_before_the_next_line_is_read(capsys, monkeypatch):
    lines, outputs = [b"dog\n", b"cat\n", b""], []

    def read_line(_):
        outputs.append(capsys.readouterr().out)
        return lines.pop(0)

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=SimpleNamespace(read1=read_line)))
    app(["--input", "-", "--pair", "en-de", "--count", "1"], standalone_mode=False)
    assert [output.split("\t")[:2] for output in outputs] == [[""], ["dog", "Hund"], ["cat", "Katze"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["translate", "en:dog"], "--to"),
        (["translate", "en:ice", "cream", "--to", "de"], "in quotes"),
        (["translate", "dog", "--to", "de"], "lacks its language"),
        (["translate", "en:dog", "--to", "en"], "two different languages"),
        (["export", "--languages", "de,fa,en", "--dictionary", "-o", "-"], "two languages"),
        (["export", "--languages", ",", "-o", "-"], "at least one"),
    ],
)
def test_invalid_arguments(cli, arguments, message):
    result = cli(f"semeval.{arguments[0]}", *arguments[1:])
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_neighbours_are_usual_terms_with_the_translation_first(system):
    terms, scores = zip(*system.neighbours("en:dog", "de"), strict=True)
    assert (terms[0], len(set(terms)), list(scores)) == ("Hund", 10, sorted(scores, reverse=True))
    similarities = system.scores([("dog", term) for term in terms], "en-de")
    assert scores == pytest.approx(np.minimum(similarities, similarities[0]), abs=1e-4)
    assert system.neighbours("en:fish", "de")[0][0] == "Fisch"
    assert "Fißch" not in dict(system.neighbours("en:fish", "de", 100))
    assert "sofa" in dict(system.neighbours("en:couch", "en", 3))
    assert "Hund" not in dict(system.neighbours("de:Hund", "de"))
    assert system.neighbours("de:???", "fa") == []


def test_an_added_language_works_in_a_saved_system(tmp_path):
    (tmp_path / "corpora/lexicons").mkdir(parents=True)
    (tmp_path / "corpora/lexicons/mine.br-en.tsv").write_text("ki\tdog\nkazh\tcat\nBreizh\tBrittany\n", "utf-8")
    semeval.load(corpora=tmp_path / "corpora").save(tmp_path / "system", ["br"])
    system = semeval.System.load(tmp_path / "system")
    assert system.translate("en:Brittany", "br")[0].text == "Breizh"
    assert [term for term, _ in system.neighbours("en:puppy", "br")] == ["ki", "kazh", "Breizh"]
    assert system.match(["kazh"], ["dog", "cat"], "br-en")[0].right == "cat"


def test_a_system_without_dictionaries_uses_its_phrase_table(toy_corpora):
    recipe = replace(PAPER, vectors=replace(PAPER.vectors, dimensions=32, min_count=1, sample=0))
    system = semeval.load(corpora=toy_corpora, recipe=recipe)
    assert system.translate("en:dog", "de")[0].text == system.neighbours("en:dog", "de")[0][0] == "hund"
    assert system.translate("de:Hund", "en")[0].text == "dog"
    assert [match.right for match in system.match(["Katze", "Hund"], ["dog", "cat"], "de-en")] == ["cat", "dog"]


@pytest.mark.parametrize("name", ["vectors.vec", "vectors.bin"])
def test_exported_vectors_are_those_of_the_system(cli, system, tmp_path, name):
    assert cli("semeval.export", "--languages", "de,en", "--count", 2000, "-o", tmp_path / name).exit_code == 0
    vectors = Vectors.read(tmp_path / name)
    assert 3900 < len(vectors) <= 4000
    for code, term in (("de", "Hund"), ("en", "dog")):
        actual = vectors.matrix[vectors.vocabulary.index[f"{code}:{term}"]]
        assert actual == pytest.approx(system.vectors([term], code)[0], abs=1e-4)


@pytest.mark.parametrize(
    ("languages", "term", "expected"), [("fa", "سگ", "dog"), ("en,fa", "dog", "سگ"), ("fa,ur", "سگ", "کتا")]
)
def test_an_exported_dictionary_has_conditional_probabilities(cli, tmp_path, languages, term, expected):
    assert cli("semeval.export", "--languages", languages, "--dictionary", "-o", tmp_path / "out.tsv").exit_code == 0
    entries = pd.DataFrame(read_weighted_dictionary(tmp_path / "out.tsv"), columns=["term", "translation", "weight"])
    assert entries[entries.term == term].translation.iloc[0] == expected
    assert entries.groupby("term").weight.sum().max() < 1.001
    assert not entries.translation.str.contains(r"#[nvar]\d").any()
