import json
import sys
import zipfile
from pathlib import Path

import pytest

from semeval.options import SystemOptions
from semeval.resources.cache import TASK_ZIP, get_download_directory
from smt.corpus.pairs import read_pairs, read_scores


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: cli("semeval.run", *arguments)


@pytest.fixture
def pairs_path(examples):
    return examples / "pairs.de-fa.csv"


def write_task(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("Task/data/en-de.test.data.txt", "dog\tHund\ndog\tKatze\ndog\tBrief")
        archive.writestr("Task/keys/en-de.test.gold.txt", "4\n2.5\n0")


def test_without_data_it_runs_the_sample_and_says_so_first(run):
    result = run("--pair", "FA_de")
    assert "not the official" in result.stderr.splitlines()[0]
    assert result.stdout.splitlines()[2].split()[:2] == ["de-fa", "353"]
    names = {path.name for path in Path("out/sample").iterdir()}
    assert names == {
        "de-fa.output.txt",
        "de-fa.pairs.tsv",
        "de-fa.oov.tsv",
        "submission.zip",
        "scores.json",
        "report.html",
    }


def test_own_pairs_get_the_scores_of_the_api_and_of_the_scorer(run, cli, system, pairs_path):
    summary = json.loads(run("--input", pairs_path, "--json").stdout)
    expected = system.scores(read_pairs(pairs_path).pairs, ("de", "fa"))
    assert read_scores("out/de-fa.output.txt").scores == pytest.approx(expected, abs=1e-4)
    scored = json.loads(cli("semeval.score", pairs_path, "out/de-fa.output.txt", "--json").stdout)
    assert scored.items() <= summary["sets"]["de-fa"].items()
    assert summary["signature"].keys() > system.signature.keys()


def test_an_uncovered_pair_is_submitted_with_the_neutral_score_and_flagged(run, system):
    Path("pairs.csv").write_bytes("Fuß;Bein\r\n§§§;Bein\r\n".encode("cp1252"))
    assert run("--input", "pairs.csv", "--pair", "de", "--encoding", "cp1252").exit_code == 0
    assert read_scores("out/de.output.txt").scores[1] == pytest.approx(system.neutral_score, abs=1e-4)
    assert "§§§\tBein\t\t0.0\n" in Path("out/de.pairs.tsv").read_text("utf-8")
    assert "de\t§§§\tnone\t" in Path("out/de.oov.tsv").read_text("utf-8")


def test_pair_may_be_repeated(run):
    assert list(json.loads(run("--pair", "en", "--pair", "de", "--json").stdout)["sets"]) == ["en", "de"]


def test_low_coverage_and_constant_gold_are_reported(run):
    Path("pairs.csv").write_text("Hund,سگ,4\nKatze,گربه,4\n", "utf-8")
    messages = run("--input", "pairs.csv", "--pair", "en").stderr
    assert "2 of the 2 en pairs are uncovered. Check --pair" in messages
    assert "all scores are the same" in messages


def test_several_inputs_with_selected_columns(run):
    for name in ("nouns.csv", "verbs.csv"):
        Path(name).write_text("note,a,b,x,y\nold,dog,cat,9,3\nnew,car,sun,8,0\n")
    result = run("--input", "nouns.csv", "verbs.csv", "--pair", "en", "--columns", "a,b,y", "--header", "--json")
    assert list(json.loads(result.stdout)["sets"]) == ["nouns", "verbs"]
    assert Path("out/verbs.pairs.tsv").read_text().splitlines()[1].startswith("dog\tcat\t")


def test_blended_vectors_are_announced(tmp_path, caplog):
    (tmp_path / "mine.vec").write_text("dog 1 0\n")
    SystemOptions(vectors=tmp_path / "mine.vec").load_system()
    assert "blended with the bundled vectors" in caplog.text


def test_a_missing_library_is_reported_before_any_training(run, toy_corpora, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    result = run("--pair", "en-de,en", "--recipe", "paper", "--corpora", toy_corpora, "--cache", "cache")
    assert "needs gensim" in result.stderr
    assert not Path("cache").exists()


def test_the_official_zip_and_a_saved_system(run, tmp_path):
    write_task(tmp_path / "task.zip")
    first = run("--pair", "de-en", "--task", "task.zip", "--save", "system")
    assert first.stdout.splitlines()[2].split()[-2:] == [".484", ".763"]
    write_task(get_download_directory("cache") / TASK_ZIP)
    assert run("--pair", "en-de", "--model", "system", "--cache", "cache", "--out", "again").stdout == first.stdout
    assert Path("again/submission.zip").read_bytes() == Path("out/submission.zip").read_bytes()
    assert not Path("cache/stages").exists()


def test_the_options_that_describe_a_system_reach_it(run, toy_corpora):
    Path("pairs.tsv").write_text("Hund\tdog\n")
    system = ("--recipe", "paper", "--corpora", toy_corpora, "--pivot", "de", "--seed", 3, "--threads", 1)
    result = run("--input", "pairs.tsv", "--pair", "de-en", *system, "--without", "translit, transgram", "--json")
    expected = {"recipe": "paper", "pivot": "de", "seed": 3, "steps": ["decoder"]}
    assert expected.items() <= json.loads(result.stdout)["signature"].items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--pair de-xx", "en, de, es, it, fa"),
        ("--input pairs.tsv --pair de-xx", "--corpora"),
        ("--input missing.tsv --pair de", "missing.tsv"),
        ("--input pairs.tsv --task task.zip", "Give one kind"),
        ("--gold pairs.tsv", "with --input"),
        ("--split trial", "needs the official data"),
        ("--split dev", "--split test or --split trial"),
        ("--model system --recipe paper", "--recipe has no effect"),
        ("--model nowhere", "does not exist"),
        ("--without magic", "no step 'magic'"),
        ("--save notes", "notes"),
        ("--columns 1,2", "with --input"),
        ("--gold-scale 0,3", "--gold-scale must be a lowest and a highest"),
        ("--gold-scale ten", "two numbers"),
        ("--out -", "must name directories"),
        ("--save out", "its own directory"),
        ("--input pairs.tsv --pair de --out notes", "holds mine.txt"),
        ("--input pairs.tsv --pair de --out pairs.tsv", "is a file"),
    ],
)
def test_an_invalid_option_gives_a_message_and_writes_nothing(run, tmp_path, arguments, message):
    Path("pairs.tsv").write_text("Hund\tKatze\n")
    Path("notes").mkdir()
    Path("notes/mine.txt").touch()
    before = set(tmp_path.rglob("*"))
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr.splitlines()[-1]
    assert set(tmp_path.rglob("*")) == before
