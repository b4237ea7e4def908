import shutil

import numpy as np
import pytest

from semeval.evaluation.datasets import Dataset, Origin, iter_input, read_input, read_sample, read_task
from semeval.evaluation.language_pairs import OFFICIAL, parse_language_pairs
from smt.errors import InputError

PAIRS = [("Hund", "سگ"), ("Haus", "گربه")]


@pytest.fixture
def task(tmp_path):
    directory = tmp_path / "Task" / "trial" / "subtask2-crosslingual"
    for name, text in (("data/de-fa.trial.data.txt", "Hund\tسگ\nHaus\tگربه"), ("keys/de-fa.trial.gold.txt", "4\n0.5")):
        (directory / name).parent.mkdir(parents=True)
        (directory / name).write_text(text, "utf-8")
    return tmp_path / "Task"


def test_zip_and_directory_hold_the_same_sets(task, tmp_path):
    archive = shutil.make_archive(tmp_path / "task", "zip", tmp_path, "Task")
    expected = [Dataset(("de", "fa"), PAIRS, [4, 0.5], Origin.TRIAL)]
    for path in (task, task / "trial", archive):
        assert (
            read_task(path, parse_language_pairs("fa-de,de-fa"), "trial")
            == read_task(path, "de-fa", "trial")
            == expected
        )


def test_set_without_a_gold_file_has_no_gold(task):
    next(task.rglob("*.gold.txt")).unlink()
    assert read_task(task, [("de", "fa")], "trial")[0].gold is None


def test_invalid_task_data_is_rejected(task, tmp_path):
    (tmp_path / "page.zip").write_text("<html>Not found</html>")
    for path, pair, split, message in [
        (tmp_path / "nowhere", "de-fa", "trial", "does not exist.*semeval.fetch"),
        (tmp_path / "page.zip", "de-fa", "trial", "not a complete zip"),
        (task, "de-fa", "test", "no file named like de-fa.test.data.txt"),
        (task, "fr-fa", "trial", "no pairs for fr-fa; it has de-fa.*`corpora`"),
    ]:
        with pytest.raises(InputError, match=message):
            read_task(path, parse_language_pairs(pair), split)


def test_the_sample_has_all_fifteen_sets_on_the_scale_of_the_task():
    sets = {dataset.name: dataset for dataset in read_sample(parse_language_pairs("all"))}
    assert tuple(sets) == OFFICIAL
    assert sets["de-fa"].pairs == [(de[0], fa[1]) for de, fa in zip(sets["de"].pairs, sets["fa"].pairs, strict=True)]
    assert sets["en"].gold[sets["en"].pairs.index(("tiger", "tiger"))] == 4
    with pytest.raises(InputError, match=r"no pairs for xx; it has en, de, es, it, fa.*`corpora`"):
        read_sample([("de", "xx")])


@pytest.mark.parametrize(
    ("name", "text", "pair", "languages"),
    [
        ("pairs.csv", "Hund,سگ", "de-fa", ("de", "fa")),
        ("pairs.csv", "سگ,Hund", "fa-de", ("fa", "de")),
        ("pairs.csv", "Hund,سگ", "fa-de", ("de", "fa")),
        ("pairs.csv", "Hund,dog", "de-en", ("de", "en")),
        ("pairs.csv", "de,en\nHund,dog", "en-de", ("de", "en")),
        ("pairs.csv", "German word,English word\nHund,dog", "en-de", ("de", "en")),
        ("pairs.csv", "Begriff,Englisch,score\nHund,dog,4", "en-de", ("de", "en")),
        ("pairs.csv", "fi,en\nkoira,dog", "en-fi", ("fi", "en")),
        ("pairs.csv", "Français;Persan;Note\nchien;سگ;4,0", None, ("fr", "fa")),
        ("nouns.FR-FA.csv", "chien,سگ", None, ("fr", "fa")),
        ("my.pairs.csv", "de,en\nHund,dog", None, ("de", "en")),
        ("my.nouns.de-en.csv", "Hund,dog", None, ("de", "en")),
        ("pairs.csv", "Norwegian,English\nhund,dog", "en-nb", ("nb", "en")),
        ("pairs.csv", "id,en\nanjing,dog", "en-id", ("id", "en")),
        ("pairs.csv", "French,Spanish", "en", ("en", "en")),
        ("dev.yue.tsv", "狗\t貓", None, ("yue", "yue")),
        ("new.fr.tsv", "chien\tchat", None, ("fr", "fr")),
        ("de.trial.data.txt", "Hund\tHaus", None, ("de", "de")),
    ],
)
def test_the_language_of_each_column(tmp_path, name, text, pair, languages):
    (tmp_path / name).write_text(text, "utf-8")
    dataset = read_input(tmp_path / name, pair)
    assert (dataset.languages, len(dataset.pairs)) == (languages, 1)
    assert list(iter_input(tmp_path / name, pair)) == [dataset]


def compute_coverage(terms, language):
    return [term in {"en": "dog bread tree house", "de": "Hund Brot Baum Haus"}[language].split() for term in terms]


@pytest.mark.parametrize("options", [{}, {"coverage": compute_coverage}])
def test_swapped_columns_are_detected_by_coverage(tmp_path, caplog, options):
    (path := tmp_path / "swapped.de-en.tsv").write_text("dog\tHund\nbread\tBrot\ntree\tBaum\n")
    assert read_input(path, **options).languages == ("en", "de")
    assert "has en in its first column" in caplog.text
    assert read_input(path, columns="1,2", **options).languages == ("de", "en")


@pytest.mark.parametrize(
    ("text", "message", "remedy", "pair_count"),
    [
        ("dog,Hund\nBrot,bread\n", "`columns=1,2` or `columns=2,1`", {"columns": "1,2"}, 2),
        ("Haus,Baum\nHund,dog\nBrot,bread\n", "line 1: .*may be a header", {"header": True}, 2),
    ],
)
def test_inconclusive_coverage_names_a_parameter(tmp_path, text, message, remedy, pair_count):
    (path := tmp_path / "pairs.de-en.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_input(path, coverage=compute_coverage)
    assert len(read_input(path, coverage=compute_coverage, **remedy).pairs) == pair_count


def test_third_column_selects_the_score_of_the_gold_file(tmp_path):
    (pairs := tmp_path / "pairs.tsv").write_text("Hund\tKatze\nHaus\tBaum\n")
    (gold := tmp_path / "gold.tsv").write_text("0.5\t3\n0.2\t1\n")
    assert read_input(pairs, "de", gold, columns="1,2,2").gold == [3, 1]


def test_header_of_other_languages_is_rejected(tmp_path):
    (tmp_path / "pairs.csv").write_text("French,English\nchien,dog")
    with pytest.raises(InputError, match=r"names the language fr, but .* de-en"):
        read_input(tmp_path / "pairs.csv", "de-en")


def test_gold_for_the_same_pairs_must_be_in_their_order(tmp_path):
    pairs, gold = tmp_path / "pairs.tsv", tmp_path / "gold.tsv"
    pairs.write_text("Hund\tKatze\nHaus\tBaum\n")
    gold.write_text("dog\tcat\t3\nhouse\ttree\t1\n")
    assert read_input(pairs, "de", gold).gold == [3, 1]
    gold.write_text("Haus\tBaum\t1\nHund\tKatze\t3\n")
    with pytest.raises(InputError, match="another order, from 'Haus' and 'Baum' on"):
        read_input(pairs, "de", gold)


def test_gold_from_python_is_a_finite_number_for_each_pair():
    assert Dataset(("de", "fa"), PAIRS, np.array([4, 0.5])).gold == [4, 0.5]
    for gold in ([4], [4, np.nan]):
        with pytest.raises(InputError, match="2 finite numbers"):
            Dataset(("de", "fa"), PAIRS, gold)


def test_input_needs_one_set_and_a_gold_score_per_pair(tmp_path):
    pairs, gold = tmp_path / "pairs.tsv", tmp_path / "gold.txt"
    pairs.write_text("Hund\tKatze\t1\nHaus\tBaum\t2\n")
    gold.write_text("3,5\n0\n")
    assert read_input(pairs, "de", gold).gold == [3.5, 0]
    gold.write_text("1\n2\n3\n")
    for arguments, message in [(("de", gold), "3 scores.*2 pairs"), (("all",), "names 15"), ((), "`pair=")]:
        with pytest.raises(InputError, match=message):
            read_input(pairs, *arguments)


def test_official_trial_data(shared_data):
    for dataset in read_task(shared_data / "SemEval17-Task2" / "trial", parse_language_pairs("all"), "trial"):
        (path,) = (shared_data / "SemEval17-Task2" / "trial").rglob(f"{dataset.name}.trial.data.txt")
        lines = path.read_text("utf-8").splitlines()
        assert dataset.pairs == [tuple(map(str.strip, line.split("\t"))) for line in lines]
