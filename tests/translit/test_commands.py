import gzip
import itertools
import json
import shutil

import pytest

from smt.common import store
from translit.files import read_vocabulary


def write_table(path, rows, separator="\t"):
    path.write_text("".join(separator.join(row) + "\n" for row in rows), "utf-8")
    return path


def parse_rows(text):
    return [line.split("\t") for line in text.splitlines()]


def read_model_files(directory):
    """Return the arrays and manifest of a model, without the random name of its array directory."""
    manifest = json.loads((directory / store.MANIFEST).read_text())
    return {path.name: path.read_bytes() for path in (directory / manifest.pop("arrays")).iterdir()}, manifest


@pytest.fixture
def pairs(generator):
    return [("Καλιμα", "Kalima"), *generator.make_names(200), *generator.make_translations(400)]


def test_mine_train_apply(cli, pairs, tmp_path):
    mined = cli("translit", "mine", write_table(tmp_path / "pairs.tsv", pairs), "-o", tmp_path / "mined.tsv")
    assert "λ = 0.6" in mined.stderr and "log likelihood" in mined.stderr and "κ\tk 1.00" in mined.stderr
    rows = parse_rows((tmp_path / "mined.tsv").read_text("utf-8"))
    assert [tuple(row[:2]) for row in rows] == pairs
    assert float(rows[0][2]) > 0.9 > 0.1 > float(rows[-1][2])
    assert cli("translit", "train", tmp_path / "mined.tsv", "-o", tmp_path / "model").exit_code == 0
    rows = parse_rows(cli("translit", "apply", tmp_path / "model", "--nbest", 2, stdin="Θαλι\n").stdout)
    assert [row[0] for row in rows] == ["Θαλι", "Θαλι"]
    assert rows[0][1] == "thali" and float(rows[0][2]) > float(rows[1][2])


def test_mine_reads_a_spreadsheet_as_the_clean_file(cli, pairs, tmp_path):
    exported = "\ufeffsource;target\r\n" + "\r\n\r\n".join(f'"{f}"; {e}' for f, e in pairs)
    (tmp_path / "pairs.csv.gz").write_bytes(gzip.compress(exported.encode()))
    clean = cli("translit", "mine", write_table(tmp_path / "pairs.tsv", pairs))
    assert cli("translit", "mine", tmp_path / "pairs.csv.gz").stdout == clean.stdout


def test_mine_ignores_labels_and_takes_lambda_and_min_probability(cli, pairs, tmp_path):
    labelled = write_table(tmp_path / "pairs.tsv", [(*pair, "0") for pair in pairs])
    result = cli("translit", "mine", labelled, "--lambda", 0.8, "--min-probability", 0.5)
    assert "λ = 0.8000" in result.stderr
    assert 195 < len(parse_rows(result.stdout)) < 210


@pytest.mark.parametrize("has_links", [True, False])
def test_mine_takes_a_corpus_with_or_without_links(cli, pairs, generator, tmp_path, has_links):
    sentences = [generator.random.sample(pairs, 3) for _ in range(1500)]
    sides = [write_table(tmp_path / str(k), ([pair[k] for pair in line] for line in sentences), " ") for k in (0, 1)]
    links = ["--links", write_table(tmp_path / "links", [["0-0 1-1 2-2"]] * 1500)] if has_links else []
    rows = parse_rows(cli("translit", "mine", *sides, *links, "--min-probability", 0.5).stdout)
    assert len({tuple(row[:2]) for row in rows} & set(pairs[:201])) > 0.95 * max(len(rows), 201)


def test_apply_within_a_vocabulary_writes_an_empty_row_for_a_rejected_word(cli, model_directory, lexicon, tmp_path):
    words = write_table(tmp_path / "words", [["Kalima 17"], *([word] for word in lexicon.words)])
    rows = parse_rows(cli("translit", "apply", model_directory, "--vocabulary", words, stdin="καλιμα\nσκυλος\n").stdout)
    assert rows[0][:2] == ["καλιμα", "Kalima"] and float(rows[0][2]) > 0.5
    assert rows[1] == ["σκυλος", "", "0"]


@pytest.mark.parametrize(
    "text",
    [
        "Kalima Bay,20\nKalima,17\n",
        '"Kalima Bay";20\n"Kalima";17\n',
        "Kalima Bay\tnoun\nKalima\tnoun\n",
        "Kalima Bay 20\n, 19\nKalima 17\n",
        "2 2\n, 0.5 1e-3\nKalima -0.25 .5 \n",
        "rank,word\n1,Milan\n2,Kalima\n",
    ],
)
def test_a_vocabulary_may_have_further_columns(cli, model_directory, tmp_path, text):
    (words := tmp_path / "words").write_text(text)
    output = cli("translit", "apply", model_directory, "--vocabulary", words, "--threshold", 0, stdin="καλιμα").stdout
    assert parse_rows(output)[0][1] == "Kalima"


def test_a_name_of_two_words_is_one_entry_of_a_vocabulary(tmp_path):
    assert list(read_vocabulary(write_table(tmp_path / "words", [["New York 20"]]), "utf-8")) == ["New York"]


def test_a_number_inside_a_table_cell_is_part_of_the_entry(tmp_path):
    path = write_table(tmp_path / "words.csv", [["rank", "word"], ["1", "Apollo 11"], ["2", "Milan"]], ",")
    assert list(read_vocabulary(path, "utf-8")) == ["Apollo 11", "Milan"]


def test_apply_reads_the_selected_columns_of_tables(cli, model_directory, tmp_path):
    words = write_table(tmp_path / "words.csv", [["name", "city"], ["θαλι", "καλιμα"], ["μαλι", "λιμα"]], ",")
    vocabulary = write_table(tmp_path / "cities.csv", [["Mali", "Lima"], ["Thali", "Kalima"]], ",")
    command = "translit", "apply", model_directory, words
    assert "--header" in cli(*command).stderr
    assert [row[1] for row in parse_rows(cli(*command, "--header").stdout)] == ["thali", "mali"]
    assert [row[:2] for row in parse_rows(cli(*command, "--columns", "city").stdout)] == [
        ["καλιμα", "kalima"],
        ["λιμα", "lima"],
    ]
    command += "--columns", 2, "--header", "--threshold", 0, "--vocabulary", vocabulary
    assert "--vocabulary-column" in cli(*command).stderr
    assert [row[1] for row in parse_rows(cli(*command, "--vocabulary-column", 2).stdout)] == ["Kalima", "Lima"]


def test_options_override_the_rejections_of_mine(cli, generator, tmp_path):
    phrases = [tuple(" ".join(word) for word in pair) for pair in generator.make_names(100)]
    command = "translit", "mine", write_table(tmp_path / "pairs.tsv", phrases), "--min-probability", 0.5
    assert "--allow-phrases" in cli(*command).stderr
    assert len(parse_rows(cli(*command, "--allow-phrases").stdout)) > 90
    result = cli(*command, "--allow-phrases", "--min-gain", 1000)
    assert "--min-gain 1000" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    ("name", "header", "options"),
    [("x.ur-en.tsv", [], []), ("x.tsv", [("Urdu", "English")], []), ("x.tsv", [], ["--langs", "ur-en"])],
)
def test_train_normalises_by_the_language_of_the_name_header_or_option(cli, tmp_path, name, header, options):
    pairs = write_table(tmp_path / name, [*header, ("بے", "be"), ("بی", "bi"), ("نے", "ne"), ("نی", "ni")])
    assert cli("translit", "train", pairs, "-o", tmp_path / "model", *options).exit_code == 0
    rows = parse_rows(cli("translit", "apply", tmp_path / "model", stdin="بے\nبی\n").stdout)
    assert [row[1] for row in rows] == ["be", "bi"]


def test_apply_warns_of_words_in_the_wrong_script(cli, model_directory):
    assert "opposite direction" in cli("translit", "apply", model_directory, stdin="kalima\n").stderr
    assert not cli("translit", "apply", model_directory, stdin="kalima\nκαλι\n").stderr


def test_train_reports_unusable_development_pairs(cli, generator, tmp_path):
    names = write_table(tmp_path / "names.tsv", pairs := generator.make_names(50))
    swapped = write_table(tmp_path / "swapped.tsv", [pair[::-1] for pair in pairs])
    assert "order of the columns" in cli("translit", "train", names, "--dev", swapped, "-o", tmp_path / "m").stderr
    assert "default weights are kept" in cli("translit", "train", names, "--dev", names, "-o", tmp_path / "m").stderr


def test_apply_reads_irregular_lists_and_writes_no_formula(cli, model_directory):
    rows = parse_rows(cli("translit", "apply", model_directory, stdin='\ufeff καλι \r\n\r\n"μαλι"\r=1+1').stdout)
    assert [row[:2] for row in rows] == [["καλι", "kali"], ["μαλι", "mali"], ["'=1+1", "'=1+1"]]


def test_an_interrupted_training_leaves_no_model_and_the_next_gives_the_same(cli, generator, tmp_path, monkeypatch):
    names = write_table(tmp_path / "names.tsv", generator.make_names(3500))
    assert cli("translit", "train", names, "-o", tmp_path / "complete", "--threads", 1).exit_code == 0
    save_array, call_counter = store.save_array, itertools.count()

    def save_or_interrupt(stream, array):
        if next(call_counter) == 10:
            raise KeyboardInterrupt
        save_array(stream, array)

    with monkeypatch.context() as patch:
        patch.setattr(store, "save_array", save_or_interrupt)
        assert cli("translit", "train", names, "-o", tmp_path / "interrupted").exit_code != 0
    assert "no finished model" in cli("translit", "apply", tmp_path / "interrupted", stdin="καλι").stderr
    assert cli("translit", "train", names, "-o", tmp_path / "interrupted", "--threads", 3).exit_code == 0
    assert read_model_files(tmp_path / "interrupted") == read_model_files(tmp_path / "complete")


def test_a_truncated_model_does_not_load(cli, model_directory, tmp_path):
    copy = shutil.copytree(model_directory, tmp_path / "model")
    largest = max(copy.rglob("*.npy"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-8])
    result = cli("translit", "apply", copy, stdin="καλι")
    assert result.exit_code == 1 and "damaged or truncated" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ("mine FILE -o FILE", "αβγ\tabg\n", "is an input"),
        ("mine FILE --lambda 1", "αβγ\tabg\n", "between 0 and 1"),
        ("mine FILE --langs urdu", "αβγ\tabg\n", "two language codes"),
        ("mine FILE", "", "is empty"),
        ("mine FILE", "<!DOCTYPE html>\n<html>", "HTML page"),
        ("mine FILE", "é\tb\n".encode("latin-1"), "--encoding"),
        ("mine FILE FILE --links LINKS", "a b\n", "outside the sentence"),
        ("train FILE -o DIRECTORY", "αβγ\tabg\n", "something other than"),
        ("train FILE -o NEW", "αβγ\tabg\t0.1\nβγα\tbga\t0.2\n", "above 0.5"),
        ("train FILE -o NEW", "αβγ\tabg\t17\nβγα\tbga\t4\n", "not probabilities"),
        ("train FILE -o NEW", "αβ" * 30 + "\tab\n", "no usable pair"),
        ("apply MODEL FILE", "καλι\n" + "α" * 10_000, "line 2: a term of 10,000 characters"),
        ("apply MODEL FILE -o FILE", "καλι\n", "is an input"),
        ("apply MODEL --vocabulary FILE", "\n", "is empty"),
        ("apply MODEL --vocabulary FILE", "καλι\n", "has no words in the model"),
        ("apply MODEL --vocabulary -", "", "both be standard input"),
        ("apply MODEL FILE --threshold 0.9", "καλι\n", "require --vocabulary"),
        ("mine FILE", "α β γ δ ε ||| a b c d e\n" * 3, "holds sentences"),
        ("apply NEW", "", "does not exist"),
        ("translate MODEL MODEL", "", "'translator' is needed"),
    ],
)
def test_invalid_input_gives_an_error_and_changes_no_file(cli, model_directory, tmp_path, arguments, text, message):
    data = text if isinstance(text, bytes) else text.encode()
    (tmp_path / "file").write_bytes(data)
    links = write_table(tmp_path / "links", [["0-5"]])
    paths = {
        "FILE": tmp_path / "file",
        "DIRECTORY": tmp_path,
        "NEW": tmp_path / "new",
        "MODEL": model_directory,
        "LINKS": links,
    }
    result = cli("translit", *(paths.get(argument, argument) for argument in arguments.split()))
    assert result.exit_code == 1 and message in result.stderr
    assert (tmp_path / "file").read_bytes() == data and not (tmp_path / "new").exists()
