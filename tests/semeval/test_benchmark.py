"""The comparison of models. No test here needs torch or the network."""

import csv
import math
import shutil
import subprocess
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from semeval.evaluation.adapters import FunctionModel, load_model
from semeval.evaluation.comparison import compare_models
from semeval.evaluation.datasets import Dataset, read_sample
from semeval.evaluation.results import evaluate
from semeval.report.benchmark_table import format_benchmark
from smt.errors import InputError

PAIRS = [("dog", "cat"), ("dog", "car"), ("Big dog", "dog"), ("dog", "zebra")]
VECTORS = "4 2\ndog 1 0\ncat 3 4\ncar -1 0\nbig 0 1\n"
EXPECTED_COSINES = [0.6, -1, math.sqrt(0.5), math.nan]


@pytest.fixture(autouse=True)
def _write_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("mine.vec").write_text(VECTORS)
    Path("pairs.en.tsv").write_text(
        "".join(f"{a}\t{b}\t{gold}\n" for (a, b), gold in zip(PAIRS, [3, 0, 4, 2], strict=True))
    )


def build_noisy_model(dataset, noise_level, seed):
    scores = dataset.gold + np.random.default_rng(seed).normal(0, noise_level, len(dataset.gold))
    return FunctionModel(lambda pairs, languages: scores)


def test_a_vector_file_is_scored_alone():
    assert load_model("vectors:mine.vec").scores(PAIRS, ("en", "en")) == pytest.approx(EXPECTED_COSINES, nan_ok=True)


def test_encoding_applies_only_to_a_vector_file_that_is_not_utf8():
    for encoding in ("utf-8", "cp1252"):
        Path("mine.vec").write_text("été 1 0\nsummer 1 0\n", encoding)
        assert load_model("vectors:mine.vec", encoding="cp1252").scores([("été", "summer")], ("fr", "en")) == [1]


def test_multilingual_vectors_by_key_prefix_and_by_file_name():
    Path("both.txt").write_text("/c/de/gift 1 0\n/c/en/gift 0 1\n/c/en/poison 1 0\n")
    Path("de.vec").write_text("gift 1 0\n")
    Path("en.vec").write_text("gift 0 1\npoison 1 0\n")
    Path("exported.vec").write_text("de:Gift 1 0\nen:gift 0 1\nen:poison 1 0\n")
    for path in ("both.txt", "exported.vec", "{language}.vec"):
        assert load_model(f"vectors:{path}").scores([("Gift", "gift"), ("Gift", "poison")], ("de", "en")) == [0, 1]


def test_a_sentence_encoder_encodes_each_term_once_and_can_be_centred(monkeypatch):
    embeddings, encoded_terms = {"a": [1, 0], "b": [0, 2], "c": [3, 4]}, []

    def encode(terms, **_):
        encoded_terms.extend(terms)
        return np.array([embeddings[term] for term in terms], np.float32)

    library = SimpleNamespace(
        SentenceTransformer=lambda name: SimpleNamespace(encode=encode), __spec__=ModuleSpec("", None)
    )
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    model = load_model("sentence-transformers:org/name", centre=True)
    a, b, _ = (unit := np.array([[1, 0], [0, 1], [0.6, 0.8]])) - unit.mean(axis=0)
    for _ in range(2):
        actual = model.scores([("a", "b"), ("c", "c")], ("en", "en"))
        assert actual == pytest.approx([a @ b / np.linalg.norm(a) / np.linalg.norm(b), 1])
    assert sorted(encoded_terms) == ["a", "b", "c"]


def test_evaluate_gives_an_uncovered_pair_the_models_mean_score():
    result = evaluate(load_model("vectors:mine.vec"), [Dataset(("en", "en"), PAIRS, [3, 0, 4, 2])]).sets["en"]
    expected_output = [*EXPECTED_COSINES[:3], np.mean(EXPECTED_COSINES[:3])]
    assert (result.coverage, result.oovs) == (0.75, None)
    assert result.score.pearson == pytest.approx(stats.pearsonr([3, 0, 4, 2], expected_output)[0])


def test_the_paired_interval_agrees_with_scipy():
    (dataset,) = read_sample("en")
    models = {"good": build_noisy_model(dataset, 0.5, 1), "bad": build_noisy_model(dataset, 1, 2)}
    reference, row = compare_models(models, [dataset], "spearman").rows

    def compute_difference(gold, good, bad):
        return stats.spearmanr(gold, bad)[0] - stats.spearmanr(gold, good)[0]

    samples = dataset.gold, *(model.scores([], ("en", "en")) for model in models.values())
    expected = stats.bootstrap(samples, compute_difference, paired=True, n_resamples=300, method="percentile", rng=0)
    assert reference.difference is None
    assert row.difference.difference == pytest.approx(compute_difference(*samples))
    assert row.difference.interval == pytest.approx(tuple(expected.confidence_interval), abs=0.02)
    assert row.difference.p_value < 0.01


def test_mean_and_global_rows():
    datasets = read_sample("en,de,es,it,fa")
    noise_levels = {"en": 0.2, "de": 0.4, "es": 0.6, "it": 0.8, "fa": 3}
    model = FunctionModel(lambda _, codes: build_noisy_model(datasets[0], noise_levels[codes[0]], 0).scores([], codes))
    *set_rows, mean_row, global_row = compare_models({"model": model}, datasets).rows
    scores = [row.score.official for row in set_rows]
    assert (mean_row.score.official, global_row.score.official) == pytest.approx((np.mean(scores), np.mean(scores[:4])))
    assert global_row.interval.low < global_row.score.official < global_row.interval.high


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda pairs, languages: [1], "got 1"),
        (lambda pairs, languages: [math.inf] * 4, "4 infinite"),
        (lambda pairs, languages: ["high"] * 4, "could not convert"),
        (lambda first, second: float(first == second), r"called as function\(pairs, languages\)"),
    ],
)
def test_a_function_that_breaks_the_contract(function, message):
    with pytest.raises(InputError, match=message):
        evaluate(FunctionModel(function), [Dataset(("en", "en"), PAIRS)])


def test_latex_and_markdown_keep_names_as_text():
    (dataset,) = read_sample("en")
    models = {"a_b & 100% {#}~^\\": build_noisy_model(dataset, 1, 0), "[سگ|*]": build_noisy_model(dataset, 2, 0)}
    benchmark = compare_models(models, {"[set]": dataset})
    assert r"\[سگ\|\*\]" in format_benchmark(benchmark, "markdown")
    table = format_benchmark(benchmark, "latex")
    assert r"a\_b \& 100\% \{\#\}\textasciitilde{}\textasciicircum{}\textbackslash{} &" in table
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    Path("paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}", "ascii")
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], check=True, stdin=subprocess.DEVNULL)


def test_the_command_with_three_model_types(cli, system):
    Path("own_scorer.py").write_text("def score(pairs, languages):\n    return [3, 0, 4, 2]\n")
    Path("old").mkdir()
    Path("old/en.output.txt").write_text("1\n4\n0\n2\n")
    models = ("vectors:mine.vec", "oracle=python:own_scorer:score", "outputs:old")
    result = cli("semeval.benchmark", "--input", "pairs.en.tsv", "--against", *models, "--out", "out")
    rows = {row["model"]: row for row in csv.DictReader(result.stdout.splitlines(), delimiter="\t")}
    assert list(rows) == ["pivotsim", "mine.vec", "oracle", "old"]
    assert (rows["mine.vec"]["coverage"], rows["oracle"]["official"], rows["old"]["official"]) == ("0.75", "1.0", "0.0")
    expected = stats.pearsonr([3, 0, 4, 2], system.scores(PAIRS, ("en", "en")))[0]
    assert float(rows["pivotsim"]["pearson"]) == pytest.approx(expected, abs=1e-3)
    assert Path("out/benchmark.tsv").read_text() == result.stdout
    assert "oracle" in Path("out/report.html").read_text("utf-8")
    assert (
        "is an input"
        in cli("semeval.benchmark", "--input=pairs.en.tsv", "--against", "outputs:out", "-o", "out").stderr
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mine.vec", "vectors:FILE, sentence-transformers:NAME"),
        ("vectors:missing.vec", "missing.vec does not exist"),
        ("python:missing:score", "No module named 'missing'"),
        ("outputs:.", "named like en.output.txt, but has 0"),
        ("sentence-transformers:name", "pivotsim[encoder]"),
        ("a=vectors:mine.vec a=outputs:.", "Two models are called 'a'"),
        ("vectors:mine.vec --columns 1,2", "no gold scores"),
    ],
)
def test_an_invalid_model_is_rejected_before_any_training(cli, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    result = cli("semeval.benchmark", "--input", "pairs.en.tsv", "--cache", "cache", "--against", *arguments.split())
    assert message in result.stderr
    assert not Path("cache").exists()
