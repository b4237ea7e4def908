"""Tables as users save them, through the commands: every row of data is answered, or the cause is named."""

import pytest


def read_rows(result):
    assert result.exit_code == 0, result.stderr
    return [line.split("\t") for line in result.stdout.splitlines()]


@pytest.fixture
def write_file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "options", "text", "first_terms"),
    [
        ("mri.csv", ["--pair", "en"], "dog,cat\nT1,T2\nbread,butter\n", ["dog", "T1", "bread"]),
        ("first.csv", ["--pair", "en"], "French,Spanish\ndog,cat\n", ["French", "dog"]),
        ("first.de-en.tsv", [], "Englisch\tEnglish\nHund\tdog\nKatze\tcat\n", ["Englisch", "Hund", "Katze"]),
        ("my.pairs.csv", [], "de,en\nHund,dog\nKatze,cat\n", ["Hund", "Katze"]),
        ("synonyms.de-en.csv", [], "Hund,dog; hound\nKatze,cat; puss\n", ["Hund", "Katze"]),
        ("verbs.en.txt", [], "run\twalk\tV\t6.5\tCOHYPONYMS\nsit\teat\tV\t0.9\tNONE\n", ["run", "sit"]),
        ("study.de-en.csv", [], "Studie 2024\nReiz;Antwort;RT\nHund;dog;3,5\nBrot;cat;0\n", ["Hund", "Brot"]),
    ],
)
def test_similarity_scores_every_row_of_data(cli, write_file, name, options, text, first_terms):
    rows = read_rows(cli("semeval.similarity", "--input", write_file(name, text), *options))
    assert [row[0] for row in rows] == first_terms
    assert all(0 <= float(row[2]) <= 4 for row in rows)


def test_swapped_columns_are_scored_in_their_own_languages(cli, write_file):
    path = write_file("pairs.de-en.tsv", "dog\tHund\nbread\tBrot\ntree\tBaum\nwater\tWasser\n")
    result = cli("semeval.similarity", "--input", path)
    assert [float(row[2]) > 3.5 for row in read_rows(result)] == [True] * 4
    assert "en in its first column" in result.stderr


@pytest.mark.parametrize(
    "text", ["Hund,dog,x\nBrot,bread,4\nAuto,bus,2\n", "Word pairs, autumn term\nGerman,English\nHund,dog\n"]
)
def test_ambiguous_first_row_names_the_options(cli, write_file, text):
    result = cli("semeval.similarity", "--input", write_file("pairs.de-en.csv", text))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--header" in result.stderr and "--no-header" in result.stderr


def test_ids_with_a_gap_are_not_read_as_decimals(cli, write_file):
    gold = write_file("gold.csv", "id,score\n1,4\n2,0\n3,2\n5,3\n")
    output = write_file("output.csv", "id,score\n1,0\n2,4\n3,2\n5,1\n")
    assert "Pearson: -100.000" in cli("semeval.score", gold, output).stdout


def test_score_rejects_pairs_in_another_order_and_case(cli, write_file):
    gold = write_file("gold.csv", "dog,cat,3\ncar,bus,2\nsun,pen,0\n")
    result = cli("semeval.score", gold, write_file("output.csv", "CAR,BUS,2\nDog,Cat,3\nSun,Pen,0\n"))
    assert result.exit_code == 1
    assert "in another order" in result.stderr
