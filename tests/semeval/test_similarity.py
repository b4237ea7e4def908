import json
import sys
from types import SimpleNamespace

import pytest

from semeval.similarity import app


def test_one_pair_is_scored_and_explained(cli, system):
    score, *explanation = cli("semeval.similarity", "de:Hund", "fa:سگ").stdout.splitlines()
    assert float(score) == pytest.approx(system.similarity("de:Hund", "fa:سگ"), abs=1e-3)
    first_words = [line.split()[0] for line in explanation]
    assert first_words[:7] == ["de:Hund", "dictionary:", "dog", "fa:سگ", "dictionary:", "dog", "contributions"]
    actual = json.loads(cli("semeval.similarity", "de:Hund", "fa:سگ", "--json").stdout)
    assert (actual["second"]["term"], actual["second"]["translations"][0][0]) == ("سگ", "dog")
    assert sum(actual["contributions"].values()) == pytest.approx(actual["score"], abs=1e-4)


def test_an_uncovered_pair_has_no_score_in_any_format(cli):
    assert cli("semeval.similarity", "en:§§§", "en:dog").stdout.startswith("no score\n")
    assert json.loads(cli("semeval.similarity", "en:§§§", "en:dog", "--json").stdout)["score"] is None
    arguments = ("semeval.similarity", "--input", "-", "--pair", "en")
    assert cli(*arguments, stdin="§§§\tdog\n").stdout == "§§§\tdog\t\t0.0\n"
    rows = json.loads(cli(*arguments, "--json", stdin="§§§\tdog\ndog\tdog\n").stdout)
    assert [row["score"] for row in rows] == [None, 4]


@pytest.mark.parametrize("as_json", [False, True])
def test_standard_input_is_answered_before_the_next_line_is_read(as_json, capsys, monkeypatch):
    lines, outputs = [b"dog\tcat\n", b"car\ttruck\n", b""], []

    def read_line(_):
        outputs.append(capsys.readouterr().out)
        return lines.pop(0)

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=SimpleNamespace(read1=read_line)))
    app(["--input", "-", "--pair", "en", *["--json"] * as_json], standalone_mode=False)
    assert [output.count("\n") for output in outputs] == [0, 1, 1]
    assert "truck" in outputs[2]
    assert not as_json or len(json.loads("".join(outputs) + capsys.readouterr().out)) == 2


@pytest.mark.parametrize("corpus_encoding", ["utf-8", "cp1252"])
def test_encoding_applies_to_the_input_and_to_corpora_that_are_not_utf8(cli, tmp_path, corpus_encoding):
    (tmp_path / "lexicons").mkdir()
    (tmp_path / "lexicons/mine.br-en.tsv").write_text("tête\thead\nété\tsummer\n", corpus_encoding)
    options = ("--pair", "br-en", "--corpora", tmp_path, "--encoding", "cp1252", "--columns", "1,2")
    result = cli("semeval.similarity", "--input", "-", *options, stdin="été,summer\n".encode("cp1252"))
    term, _, score, _ = result.stdout.split("\t")
    assert (term, float(score) > 3.5) == ("été", True)


def test_a_count_above_the_limit_is_rejected(cli):
    result = cli("semeval.similarity", "en:dog", "--neighbours", "en", "--count", 1_000_000_000)
    assert result.exit_code == 2
    assert "1000" in result.stderr


def test_a_file_of_pairs_keeps_its_terms_as_text(cli, system):
    result = cli("semeval.similarity", "--input", "-", "--pair", "de-en", stdin="HUND,dog\n=1+1,cat\n")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert [row[:2] for row in rows] == [["HUND", "dog"], ["'=1+1", "cat"]]
    assert float(rows[0][2]) == pytest.approx(system.similarity("de:HUND", "en:dog"), abs=1e-4)


def test_neighbours(cli, system):
    actual = json.loads(cli("semeval.similarity", "de:Hund", "--neighbours", "FA", "--count", 3, "--json").stdout)
    assert [row["term"] for row in actual] == [term for term, _ in system.neighbours("de:Hund", "fa", 3)]
    assert len(actual) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["en:ice", "cream", "de:Eis"], "in quotes"),
        (["Hund", "de:Katze"], "de:Hund"),
        (["de: ", "de:Katze"], "no term after"),
        (["de:Fu\udcdf", "de:Katze"], "not UTF-8"),
        (["de:§§", "--neighbours", "fa"], "not covered"),
        (["de:Hund", "de:Katze", "--pair", "de-fa"], "go with --input"),
        (["de:Hund", "de:Katze", "--count", "3"], "--count with --neighbours"),
        (["xx:a", "de:Katze"], "--corpora"),
        (["de:" + "a" * 10_000, "de:Katze"], "limit is 1,000"),
    ],
)
def test_invalid_arguments(cli, arguments, message):
    result = cli("semeval.similarity", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
