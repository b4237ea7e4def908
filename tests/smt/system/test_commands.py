"""`smt train` and the commands around it, on the toy corpus."""

import gzip
import re
import resource
from dataclasses import replace
from pathlib import Path

import pytest

from smt.common.cache import Cache
from smt.corpus.coded import Bitext, Corpus
from smt.corpus.nbest import NbestEntry
from smt.system import TrainSettings, Translator, train, training
from smt.tune import TuneSettings


def read_model_files(model):
    """A model's files, without the random name of its directory of arrays."""
    (arrays,) = model.glob("arrays-*")
    manifest = (model / "model.json").read_text().replace(arrays.name, "")
    return manifest, {path.name: path.read_bytes() for path in arrays.iterdir()}


@pytest.fixture
def train_command(examples, tmp_path, monkeypatch):
    """train.de and train.en, with dev.* and test.* split off, in the current directory."""
    monkeypatch.chdir(tmp_path)
    for language in "de", "en":
        lines = (examples / f"toy.{language}").read_text("utf-8").splitlines(keepends=True)
        for name, part in ("train", lines[:340]), ("dev", lines[340:370]), ("test", lines[370:]):
            Path(f"{name}.{language}").write_text("".join(part), "utf-8")
    return "smt", "train", "train.de", "train.en", "--dev", "dev.de", "dev.en", "--rounds", 2


def compute_accuracy(output):
    references = Path("test.en").read_text("utf-8").splitlines()
    return sum(actual == expected for actual, expected in zip(output.splitlines(), references, strict=True)) / len(
        references
    )


def test_train_translate_export_import_tune(cli, train_command):
    trained = cli(*train_command, "--tokenized", "--plain", "-o", "model")
    assert (trained.exit_code, trained.stdout) == (0, "")
    output = cli("smt", "translate", "model", stdin=Path("test.de").read_bytes()).stdout
    assert compute_accuracy(output) > 0.7

    assert cli("smt", "export-moses", "model", "-o", "moses").exit_code == 0
    assert cli("smt", "translate", "moses/moses.ini", "test.de").stdout == output
    assert cli("smt", "import-moses", "moses/moses.ini", "-o", "imported").exit_code == 0
    assert cli("smt", "tune", "imported", "test.de", "test.en", "-o", "tuned", "--rounds", 1).exit_code == 0
    assert compute_accuracy(cli("smt", "translate", "tuned", "test.de").stdout) > 0.7

    entries = [*map(NbestEntry.parse, cli("smt", "translate", "model", "test.de", "--nbest", 3).stdout.splitlines())]
    assert [entry.text for entry in entries[::3]] == output.splitlines()
    assert [entry.sentence for entry in entries[::3]] == list(range(30))


def test_moses_directory_is_a_model_and_is_not_overwritten(cli, train_command):
    cli("smt", "train", "train.de", "train.en", "--tokenized", "--order", 16, "-o", "model")
    cli("smt", "export-moses", "model", "-o", "moses")
    assert "is an input" in cli("smt", "translate", "moses/moses.ini", "test.de", "-o", "moses/lm.arpa.gz").stderr
    assert compute_accuracy(cli("smt", "translate", "moses", "test.de").stdout) > 0.7
    assert cli("smt", "import-moses", "moses", "-o", "imported").exit_code == 0
    tune_command = "smt", "tune", "imported", "dev.en", "dev.de", "-o", "tuned", "--rounds", 1
    assert "--no-check-languages" in cli(*tune_command).stderr
    assert cli(*tune_command, "--no-check-languages").exit_code == 0


def test_lm_text_may_resemble_source_within_one_language():
    bitext = Bitext.of([(["the", "old", "man", "sleeps"], ["man"])])
    assert train(bitext, lm_text=Corpus.of([["the", "man", "sleeps"]])).translate(["man"])


def test_raw_text(cli, train_command):
    for path in [*Path().glob("*.de"), *Path().glob("*.en")]:
        lines = path.read_text("utf-8").replace(" .", ".").splitlines()
        path.write_text("".join(f"{line.capitalize()}\r\n" for line in lines), "utf-8-sig")
    Path("lm.gz").write_bytes(gzip.compress(Path("train.en").read_bytes()))
    assert cli(*train_command, "--lm-text", "lm.gz", "-o", "model").exit_code == 0
    output = cli(
        "smt", "translate", "model", stdin="Der Mann sieht\u2028das Buch.\n\nDer Mann sieht das McGuffin."
    ).stdout
    assert output == "The man sees the book.\n\nThe man sees the McGuffin.\n"
    assert "ClassLM0= -" in cli("smt", "translate", "model", "--nbest", 1, stdin="Der Mann").stdout
    assert "class models, which are omitted" in cli("smt", "export-moses", "model", "-o", "moses").stderr


def test_interrupted_run_resumes_to_the_same_model_on_other_thread_count(cli, train_command, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    assert cli(*train_command, "-o", "uninterrupted", "--threads", 1).exit_code == 0
    with monkeypatch.context() as patch:
        patch.setattr(training, "tune", interrupt)
        assert cli(*train_command, "-o", "resumed", "--threads", 3).exit_code != 0
    assert "no finished model" in cli("smt", "translate", "resumed").stderr
    monkeypatch.setattr(training, "align", interrupt)
    for model_class in training.LanguageModel, training.PhraseTable, training.ClassModels:
        monkeypatch.setattr(model_class, "train", interrupt)
    assert cli(*train_command, "-o", "resumed", "--threads", 3).exit_code == 0
    assert read_model_files(Path("resumed")) == read_model_files(Path("uninterrupted"))
    assert not Path("resumed/unfinished").exists()


def test_cluster_gives_the_local_model_and_translations(cli, train_command):
    distributed = pytest.importorskip("distributed")
    assert cli(*train_command, "-o", "local").exit_code == 0
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = "--scheduler", cluster.scheduler_address
        assert cli(*train_command, "-o", "remote", *remote).exit_code == 0
        assert (
            cli("smt", "translate", "remote", "test.de", *remote).stdout
            == cli("smt", "translate", "local", "test.de").stdout
        )
    assert read_model_files(Path("remote")) == read_model_files(Path("local"))


def test_one_percent_is_held_out_of_table_and_language_model(caplog):
    bitext = Bitext.of((["das", f"f{index}"], ["the", f"e{index}"]) for index in range(2500))
    settings = TrainSettings(tune=TuneSettings(rounds=1))
    with caplog.at_level("INFO"):
        system = train(bitext, lm_text=Corpus.of([*bitext.target, ["more"]]), settings=settings)
    held_out = [source[1] for source in bitext.source if not system.table.translations(source)]
    assert len(held_out) == 25
    assert "on 25 pairs" in caplog.text
    assert system.lm.log_probability(["the", f"e{held_out[0][1:]}"]) == pytest.approx(
        system.lm.log_probability(["the", "unseen"])
    )


def test_tiny_corpus_with_unusable_pairs(cli, train_command):
    Path("a.de").write_text(f"das haus\n\ndas buch\n{'x ' * 300}\nein buch\n")
    Path("a.en").write_text("the house\nlost\nthe book\ny\na book\n")
    assert "Skipped 2 of 5" in cli("smt", "train", "a.de", "a.en", "-o", "model").stderr
    assert Translator.load("model").translate(["das Buch"]) == ["the book"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train train.de dev.en -o new", "340 lines but dev.en has 30"),
        ("train train.de train.en --dev dev.de train.en -o new", "30 lines but train.en has 340"),
        ("train empty empty --tokenized -o new", "No usable pair.*training"),
        ("train train.de train.en --dev empty empty -o new", "No usable pair.*development"),
        ("train train.de train.en --lm-text empty -o new", "language model is empty"),
        ("train train.de train.en --dev dev.en dev.de -o new", "appear to be swapped.*--no-check-languages"),
        (
            "train train.de train.en --lm-text dev.de -o new",
            "--lm-text appears to be in the source language.*--no-check-languages",
        ),
        ("train train.de train.en --langs en-de -o new", "reverse of the names"),
        ("train page.de page.de -o new", "HTML page"),
        ("train latin.de latin.de -o new", "latin.de, line 2.*--encoding"),
        ("train empty empty -o new", "--langs fr-en"),
        ("train train.de train.en --langs french -o new", "--langs fr-en"),
        ("train train.de train.en -o train.en", "holds something other"),
        ("train train.de train.en -o .", "holds something other"),
        ("translate new", "does not exist"),
        ("translate new test.de -o test.de", "is an input"),
        ("translate test.de", "not a moses.ini"),
        ("tune new dev.de dev.en -o new", "is an input"),
    ],
)
def test_invalid_input_gives_error_and_no_output(cli, train_command, arguments, message):
    Path("empty").write_text("\n \n")
    Path("page.de").write_text("<!DOCTYPE html>\n<html>")
    Path("latin.de").write_bytes("gut\nschön\n".encode("latin-1"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli("smt", *arguments.split())
    assert result.exit_code == 1
    assert re.search(message, result.stderr)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_language_checks_can_be_disabled(cli, train_command):
    arguments = "train train.de train.en --dev dev.en dev.de --lm-text dev.de --rounds 0 -o model --no-check-languages"
    assert cli("smt", *arguments.split()).exit_code == 0


@pytest.mark.parametrize(
    ("source_language", "target_language", "pairs"),
    [
        ("en", "fa", {"Where are the books?": "کتاب\u200cها کجا هستند؟", "He went, and left.": "او رفت، و برنگشت."}),
        ("ur", "en", {"لڑکے": "boys", "لڑکی": "girl"}),
        ("ar", "en", {"على": "on", "علي": "ali"}),
        ("en", "ar", {"on": "على", "ali": "علي"}),
        ("en", "tr", {"Good": "İyi", "Very good": "Çok iyi", "Light": "Işık", "Very light": "Çok ışık"}),
    ],
)
def test_language_specific_spelling_is_kept(cli, tmp_path, source_language, target_language, pairs):
    paths = tmp_path / f"text.{source_language}", tmp_path / f"text.{target_language}"
    for path, lines in zip(paths, (pairs, pairs.values()), strict=True):
        path.write_text("".join(f"{line}\n" for line in lines) * 5, "utf-8")
    assert cli("smt", "train", *paths, "-o", tmp_path / "model").exit_code == 0
    assert cli("smt", "translate", tmp_path / "model", stdin="\n".join(pairs)).stdout.splitlines() == [*pairs.values()]


@pytest.mark.parametrize("threads", [1, 2])
def test_write_failure_names_path_and_cause(cli, train_command, threads):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert cli(*train_command, "-o", "compiled").exit_code == 0  # so that the limit does not hit Numba's cache
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        result = cli(*train_command, "-o", "model", "--threads", threads)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.exit_code == 1
    assert re.search(r"model/unfinished/\S+: File too large", result.stderr)
    assert "no finished model" in cli("smt", "translate", "model").stderr


def test_stage_is_rebuilt_exactly_if_its_settings_or_inputs_change(examples, tmp_path):
    bitext = Bitext.read(examples / "toy.de", examples / "toy.en").select(range(60))
    bitext = Bitext(bitext.source, bitext.target.map_tokens(str.capitalize))
    base = TrainSettings(tune=TuneSettings(rounds=1, restarts=0))

    def list_built_stages(bitext=bitext, lm_text=None, **changes):
        before = set(tmp_path.iterdir())
        train(bitext, bitext.select(range(3)), lm_text, ("de", "en"), replace(base, **changes), Cache(tmp_path))
        return {path.name.split("-")[0] for path in set(tmp_path.iterdir()) - before if path.is_dir()}

    all_stages = {"lm", "recaser", "links", "phrases", "classes"}
    assert list_built_stages() == all_stages
    assert list_built_stages() == set()
    assert list_built_stages(order=3) == {"lm"}
    assert list_built_stages(lm_text=bitext.target.select(range(30))) == {"lm"}
    assert list_built_stages(recaser=replace(base.recaser, order=2)) == {"recaser"}
    assert list_built_stages(classes=replace(base.classes, class_count=8)) == {"classes"}
    assert list_built_stages(phrases=replace(base.phrases, reordering_smoothing=1)) == {"phrases"}
    assert list_built_stages(phrases=replace(base.phrases, whole_length=2)) == {"phrases", "classes"}
    assert list_built_stages(align=replace(base.align, max_length=6)) == {"links", "phrases", "classes"}
    assert list_built_stages(bitext.select(range(59))) == all_stages
