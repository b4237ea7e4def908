import json

import pytest

LINE = "Official score: 86.366 (Pearson: 79.263, Spearman: 94.868)"


@pytest.fixture
def write_files(tmp_path):
    def write(*texts):
        for index, text in enumerate(texts):
            (tmp_path / f"{index}.txt").write_bytes(text.encode())
        return [tmp_path / f"{index}.txt" for index in range(len(texts))]

    return write


@pytest.mark.parametrize("gold", ["1\n2\n3\n4\n5", "\ufeffgold\r\n1,0\r\n\r\n2,0\r\n3\r\n4\r\n5\r\n"])
def test_prints_the_line_of_the_official_scorer(cli, write_files, gold):
    assert cli("semeval.score", *write_files(gold, "1\n1\n2\n2\n9\n")) == (0, LINE + "\n", "")


def test_compares_two_submissions(cli, write_files):
    paths = write_files("1\n2\n3\n4\n5", "1\n2\n3\n4\n5", "1\n1\n2\n2\n9")
    lines = cli("semeval.score", *paths).stdout.splitlines()
    assert lines[1].startswith(LINE)
    assert lines[2].startswith("Difference: +13.634 (95% interval: ")
    assert json.loads(cli("semeval.score", *paths, "--json").stdout)["difference"] == pytest.approx(0.13634, abs=1e-5)


@pytest.mark.parametrize(("output", "message"), [("1\n2", "1.txt has 2 numbers"), ("1\nNaN\n3", "1.txt, line 2")])
def test_an_invalid_output_is_rejected(cli, write_files, output, message):
    result = cli("semeval.score", *write_files("1\n2\n3", output))
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_the_same_pairs_in_another_order_are_rejected(cli, write_files):
    result = cli("semeval.score", *write_files("dog,cat,3\ncar,sun,0", "Car,SUN,1\nDog,cat,2"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "another order" in result.stderr


def test_ids_with_gaps_are_not_decimal_commas(cli, write_files):
    result = cli("semeval.score", *write_files("id,score\n1,4\n2,3\n5,2\n9,1", "id,score\n1,1\n2,2\n5,3\n9,4"))
    assert result.stdout == "Official score: 0.000 (Pearson: -100.000, Spearman: -100.000)\n"


def test_columns_select_the_scores_of_each_file(cli, write_files):
    (path,) = write_files("gold,system\n1,1\n2,1\n3,2\n4,2\n5,9")
    assert cli("semeval.score", path, path, "--columns", "gold", "--columns", 2, "--header").stdout == LINE + "\n"


def test_a_utf16_gold_file_beside_a_utf8_output(cli, write_files):
    gold_path, output_path = write_files("", "1\n1\n2\n2\n9\n")
    gold_path.write_text("1\n2\n3\n4\n5", "utf-16")
    assert cli("semeval.score", gold_path, output_path, "--encoding", "utf-16").stdout == LINE + "\n"


def test_an_undefined_correlation_is_explained(cli, write_files):
    result = cli("semeval.score", *write_files("1\n2\n3", "2\n2\n2"))
    assert result.stdout.startswith("Official score: 0.000")
    assert "1.txt: all scores are the same" in result.stderr


def test_agrees_with_the_official_scorer_on_the_trial_data(cli, shared_data):
    trial = shared_data / "SemEval17-Task2" / "trial"
    rows = [line.split("\t") for line in (shared_data / "official-scorer-on-trial.tsv").read_text().splitlines()[1:]]
    assert len(rows) == 15
    for name, official, pearson, spearman in rows:
        (gold,), (output,) = trial.rglob(name.replace("sample.output", "gold")), trial.rglob(name)
        expected = f"Official score: {official} (Pearson: {pearson}, Spearman: {spearman})\n"
        assert cli("semeval.score", gold, output).stdout == expected
