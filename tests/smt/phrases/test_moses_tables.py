import gzip

import numpy as np
import pytest

from smt.corpus.coded import Bitext
from smt.corpus.escapes import unescape
from smt.corpus.links import Links
from smt.errors import InputError
from smt.phrases import LexicalTable, PhraseTable, Translation
from smt.plaintext import printing

EDGE_CASE_TOKENS = ["|||", "[X]", "<s>", "NULL", "&quot;", '"', "&#78;ULL", "پیاده‌رو", "x" * 40]
TABLE = """l&apos; eau ||| water ||| 0.5 1e-05 0.25 0 ||| 1-0 ||| 2 4 1 ||| |||
eau ||| water ||| 1 1 1 1
l&apos; eau ||| the water ||| 1 0.5 0.75 0.5 ||| 0-0 1-1 ||| 3 4 3 ||| ||| {{Tree x}}
"""


def assert_entries_equal(actual, expected, rtol=1e-5):
    actual, expected = sorted(actual), sorted(expected)
    assert [(e.source, e.target, e.counts, e.links) for e in actual] == [
        (e.source, e.target, e.counts, e.links) for e in expected
    ]
    numbers = ([[*entry.scores, *(entry.reordering or ())] for entry in table] for table in (actual, expected))
    np.testing.assert_allclose(*numbers, rtol=rtol, atol=1e-40)


def make_edge_case_bitext():
    links = [(0, 0), (1, 2), (2, 1), (3, 3), (4, 4), (4, 5), (6, 6), (8, 8)]
    return Bitext.of([(EDGE_CASE_TOKENS, EDGE_CASE_TOKENS[::-1]), (EDGE_CASE_TOKENS, EDGE_CASE_TOKENS)]), Links.of(
        [links, links[1:]]
    )


@pytest.fixture
def files(tmp_path):
    texts = {"de": "das haus\n\ndas buch\n", "en": "the house\nso\nthe book\n", "links": "0-0 1-1\n\n0-0 1-1\n"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    return [tmp_path / name for name in texts]


def test_tokens_round_trip_through_moses_files_and_store(tmp_path, monkeypatch):
    monkeypatch.setattr(printing, "BUFFER_BYTES", 4000)
    table = PhraseTable.train(*make_edge_case_bitext())
    table.write_moses(tmp_path / "phrases.gz", tmp_path / "reordering")
    assert_entries_equal(PhraseTable.read_moses(tmp_path / "phrases.gz", tmp_path / "reordering"), table)
    table.save(tmp_path / "table")
    assert list(PhraseTable.load(tmp_path / "table")) == list(table)
    assert PhraseTable.from_entries(table).translations(["|||"]) == table.translations(["|||"]) != []


def test_word_null_is_distinct_from_empty_word(tmp_path):
    table = LexicalTable.train(*make_edge_case_bitext())
    table.write_moses(tmp_path / "lex")
    reloaded = LexicalTable.read_moses(tmp_path / "lex")
    assert sorted(reloaded.source_vocabulary) == sorted(EDGE_CASE_TOKENS)
    for source in [*EDGE_CASE_TOKENS, None]:
        for target in [*EDGE_CASE_TOKENS, None]:
            assert reloaded.probabilities(source, target) == pytest.approx(
                table.probabilities(source, target), abs=1e-6
            )


@pytest.mark.parametrize(
    "text", [TABLE, TABLE.replace("\n", "\r"), "\ufeff\n" + TABLE.replace("\n", " \r\n\r\n").strip()]
)
def test_rows_may_be_unsorted_and_omit_later_columns(tmp_path, text):
    (tmp_path / "table").write_bytes(text.encode())
    (tmp_path / "reordering").write_text("vin ||| wine ||| 1 1 1 1 1 1\nl&apos; eau ||| water ||| .5 .25 .25 1 1 1\n")
    table = PhraseTable.read_moses(tmp_path / "table", tmp_path / "reordering")
    source, absent = ("l'", "eau"), (1,) * 6
    expected = [
        Translation(source, ("the", "water"), (1, 0.5, 0.75, 0.5), (3, 4, 3), absent, ((0, 0), (1, 1))),
        Translation(source, ("water",), (0.5, 1e-5, 0.25, 0), (2, 4, 1), (0.5, 0.25, 0.25, 1, 1, 1), ((1, 0),)),
        Translation(("eau",), ("water",), (1, 1, 1, 1), reordering=absent),
    ]
    assert_entries_equal(table, expected)
    assert [entry.target for entry in table.translations(source)] == [("the", "water"), ("water",)]
    assert table.max_length == 2


def test_numbers_are_written_with_six_digits(capsys):
    entry = Translation(("a",), ("x",), (1, 1 / 3, 2e-30, 2.718, 0.99999999), (12345678, 0.5, 0), links=((0, 0),))
    PhraseTable.from_entries([entry]).write_moses(None)
    assert capsys.readouterr().out == "a ||| x ||| 1 0.333333 2e-30 2.718 1 ||| 0-0 ||| 12345678 0.5 0\n"


def test_empty_table():
    table = PhraseTable.from_entries([])
    assert (len(table), table.max_length, table.translations(["a"]), table.get_word_pairs()) == (0, 0, [], [])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a x 0.5", "expected 'source"),
        ("||| x ||| 1 1 1 1", "expected 'source"),
        ("a ||| x ||| 1 1 1", "expected 4 scores"),
        ("a ||| x ||| 1 1 1 0,5", "expected a number"),
        ("a ||| x ||| -1 -2 -3 -4", "a number is outside"),
        ("a ||| x ||| 1 1 1 1 ||| 0-1", "a link lies outside"),
        ("a ||| x ||| 1 1 1 1 ||| (0)", "expected links"),
        ("a " * 256 + "||| x ||| 1 1 1 1", "a phrase has over 255"),
    ],
)
def test_invalid_row_is_reported_with_line_number(tmp_path, row, message):
    (tmp_path / "table").write_text(f"{TABLE}\n{row}\n")
    with pytest.raises(InputError, match=f"table, line 5: {message}"):
        PhraseTable.read_moses(tmp_path / "table")


def test_phrases_and_lookup_commands(cli, files, tmp_path):
    assert cli("smt", "phrases", *files, "-o", tmp_path / "table", "--phrase-table", tmp_path / "text").exit_code == 0
    assert "das haus ||| the house ||| 1 1 1 1 ||| 0-0 1-1 ||| 1 1 1\n" in (tmp_path / "text").read_text()
    for table in "table", "text":
        assert cli("smt", "lookup", tmp_path / table, "das").stdout == "the\t1\t1\t1\t1\t2\n"
    assert "lacks 'ein haus'" in cli("smt", "lookup", tmp_path / "table", "ein", "haus").stderr
    joined = "das haus ||| the house\n ||| so\ndas buch ||| the book\n"
    assert (
        cli("smt", "phrases", "-", files[2], "--phrase-table", "-", stdin=joined).stdout
        == (tmp_path / "text").read_text()
    )


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (("links", "0-0\n"), ["-o", "out"], "links: 1 lines for 3"),
        (("links", "1-1 2-2\n\n\n"), ["-o", "out"], "links, line 1: 2-2 is outside"),
        (("en", "one line\n"), ["-o", "out"], "has 3 lines but"),
        (None, ["-o", "out", "--min-count", "9"], "No phrase pair is left"),
        (None, ["-o", "t/directory", "--phrase-table", "t"], "overlap"),
        (None, [], "No output is specified"),
        (None, ["--phrase-table", "de"], "would be overwritten"),
        (None, ["-o", "."], "holds something other"),
        (None, ["--phrase-table", "t", "--reordering-table", "t"], "a name of its own"),
        (None, ["-o", "t", "--phrase-table", "t"], "a name of its own"),
    ],
)
def test_invalid_input_gives_error_and_no_output(cli, files, tmp_path, monkeypatch, change, options, message):
    monkeypatch.chdir(tmp_path)
    if change:
        (tmp_path / change[0]).write_text(change[1])
    result = cli("smt", "phrases", *files, *options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert set(tmp_path.iterdir()) == set(files)


def test_tables_match_moses(shared_data, cli, tmp_path):
    directory, names = shared_data / "moses-reference", ["phrase-table.gz", "reordering-table.gz"]
    outputs = [
        "--phrase-table",
        tmp_path / names[0],
        "--reordering-table",
        tmp_path / names[1],
        "--lex",
        tmp_path / "lex",
    ]
    cli("smt", "phrases", *(directory / f"corpus.{suffix}" for suffix in ("fr", "en", "links")), *outputs)

    def read_rows(path):
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()
        fields = sorted(unescape(line).removesuffix(" ||| |||").split(" ||| ") for line in lines)
        return [row[:2] + row[3:] for row in fields], np.array([row[2].split() for row in fields], float)

    for name in names:
        (actual_text, actual), (expected_text, expected) = read_rows(tmp_path / name), read_rows(directory / name)
        assert actual_text == expected_text
        np.testing.assert_allclose(actual[:, ::2], expected[:, ::2], rtol=2e-5)
        np.testing.assert_allclose(
            actual, expected, rtol=1e-3
        )  # Moses multiplies word scores rounded to seven decimal places
    for name in "lex.f2e", "lex.e2f":
        actual, expected = (
            sorted(map(str.split, unescape((parent / name).read_text()).splitlines()))
            for parent in (tmp_path, directory)
        )
        assert [row[:2] for row in actual] == [row[:2] for row in expected]
        np.testing.assert_allclose([float(row[2]) for row in actual], [float(row[2]) for row in expected], atol=1.5e-7)


def test_no_break_space_stays_inside_its_token(cli, tmp_path):
    (tmp_path / "text").write_text("kostet 10\u00a0000 euro ||| costs 10,000 euros\n", "utf-8")
    cli("smt", "phrases", tmp_path / "text", "-", "--phrase-table", tmp_path / "table", stdin="0-0 1-1 2-2\n")
    assert cli("smt", "lookup", tmp_path / "table", "10\u00a0000").stdout.startswith("10,000\t")
    assert cli("smt", "lookup", tmp_path / "table", "euro").stdout.startswith("euros\t")


def test_lookup_takes_encoding(cli, tmp_path):
    (tmp_path / "table").write_text("für ||| for ||| 1 1 1 1\n", "latin-1")
    assert "--encoding" in cli("smt", "lookup", tmp_path / "table", "für").stderr
    assert cli("smt", "lookup", tmp_path / "table", "für", "--encoding", "latin-1").stdout.startswith("for\t")
