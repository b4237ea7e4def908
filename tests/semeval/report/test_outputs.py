import csv
import json
import math
import zipfile
from types import SimpleNamespace

import pytest

from semeval.evaluation.datasets import Dataset, Origin
from semeval.evaluation.language_pairs import parse_language_pairs
from semeval.evaluation.metrics import official_score
from semeval.evaluation.results import Evaluation, SetResult, evaluate
from semeval.explanation import Comparison, TermTranslation, TranslationMethod
from semeval.report.explanations import format_comparison
from semeval.report.formatting import format_percentage
from semeval.report.gold_scale import select_gold_scale
from semeval.report.outputs import validate_output_directory, write_outputs
from semeval.report.terminal import format_score_table
from smt.corpus.pairs import read_scores
from smt.errors import InputError

DOG = TermTranslation(
    "Hund X7", "de", TranslationMethod.DICTIONARY, (("dog", 0.8), ("hound", 0.2)), 0.9, untranslated=("x7",)
)
FORMULA = TermTranslation("=1+1", "de", TranslationMethod.NONE, (), 0.0, True, True)
NAME = TermTranslation("برلین", "fa", TranslationMethod.TRANSLIT, (("Berlin", 1.0),), 0.5, True, False)
RARE = TermTranslation("گاوزبان", "fa", TranslationMethod.TRANSGRAM, (), 0.25, True, True)
COMPARISONS = [Comparison(0.123456, DOG, NAME), Comparison(math.nan, FORMULA, NAME), Comparison(1.0, DOG, RARE)]
PAIRS = [(comparison.first.term, comparison.second.term) for comparison in COMPARISONS]


def build_evaluation(sets="de-fa", gold=(0, 4, 1), origin=Origin.TEST):
    datasets = [Dataset(languages, PAIRS, gold, origin) for languages in parse_language_pairs(sets)]
    results = {dataset.name: SetResult.from_comparisons(dataset, COMPARISONS, 2.0) for dataset in datasets}
    return Evaluation(results, {"version": "1"})


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t"))[1:]


def test_only_the_submission_has_the_neutral_score(tmp_path):
    write_outputs(build_evaluation("de-fa,fa"), tmp_path)
    assert (tmp_path / "de-fa.output.txt").read_bytes() == b"0.1235\n2.0000\n1.0000\n"
    with zipfile.ZipFile(tmp_path / "submission.zip") as submission:
        assert submission.namelist() == ["de-fa.output.txt", "fa.output.txt"]
        assert submission.read("de-fa.output.txt") == b"0.1235\n2.0000\n1.0000\n"
    rows = read_rows(tmp_path / "de-fa.pairs.tsv")
    assert [row[2:] for row in rows] == [["0.1235", "0.45"], ["", "0.0"], ["1.0", "0.225"]]


def test_the_oov_report_has_each_term_once_and_sums_to_the_counts(tmp_path):
    write_outputs(build_evaluation(), tmp_path)
    assert read_rows(tmp_path / "de-fa.oov.tsv") == [
        ["de", "Hund X7", "dictionary", "dog", "0.9", "0", "0", "0", "x7"],
        ["fa", "برلین", "translit", "Berlin", "0.5", "1", "0", "0", ""],
        ["de", "'=1+1", "none", "", "0.0", "1", "1", "1", ""],
        ["fa", "گاوزبان", "transgram", "", "0.25", "1", "1", "0", ""],
    ]
    summary = json.loads((tmp_path / "scores.json").read_bytes())["sets"]["de-fa"]
    assert summary["oov"] == {"before": 3, "after": 2, "final": 1}
    assert (summary["coverage"], summary["spearman"]) == pytest.approx((2 / 3, 1))


def test_another_models_small_scores_are_submitted_unrounded(tmp_path):
    model = SimpleNamespace(scores=lambda pairs, languages: [1e-7, None, 3e-7])
    evaluation = evaluate(model, [Dataset(("de", "fa"), PAIRS, [0, 1, 4])])
    write_outputs(evaluation, tmp_path)
    submitted = read_scores(tmp_path / "de-fa.output.txt").scores
    assert submitted == pytest.approx([1e-7, 2e-7, 3e-7])
    assert official_score([0, 1, 4], submitted) == evaluation.sets["de-fa"].score


def test_a_second_run_replaces_all_files_of_the_first_and_no_others(tmp_path):
    write_outputs(build_evaluation("de-fa"), tmp_path / "fresh")
    write_outputs(build_evaluation("fa,de-fa", origin=Origin.TRIAL), directory := tmp_path / "reused")
    (directory / "notes.txt").write_text("mine")
    validate_output_directory(directory, ["de-fa"])
    write_outputs(build_evaluation("de-fa"), directory)
    assert read_files(directory) == read_files(tmp_path / "fresh") | {"notes.txt": b"mine"}


def test_a_listed_file_outside_the_directory_is_not_deleted(tmp_path):
    (directory := tmp_path / "out").mkdir()
    (tmp_path / "notes.txt").write_text("mine")
    (directory / "scores.json").write_text(json.dumps({"signature": {}, "files": ["scores.json", "../notes.txt"]}))
    write_outputs(build_evaluation(), directory)
    assert (tmp_path / "notes.txt").exists()


@pytest.mark.parametrize("name", ["notes.txt", "report.html", "scores.json", "de-fa.output.txt"])
def test_a_directory_with_other_files_is_rejected(tmp_path, name):
    (tmp_path / name).write_text("[1]")
    with pytest.raises(InputError, match=f"holds {name}"):
        validate_output_directory(tmp_path, ["de-fa"])


def test_an_unlisted_file_among_earlier_results_is_not_overwritten(tmp_path):
    write_outputs(build_evaluation("fa"), tmp_path)
    (tmp_path / "de-fa.output.txt").write_text("mine")
    expected = read_files(tmp_path)
    with pytest.raises(InputError, match="which no run wrote"):
        write_outputs(build_evaluation("de-fa"), tmp_path)
    assert read_files(tmp_path) == expected


def test_inputs_may_be_in_the_directory_but_are_never_replaced_or_deleted(tmp_path):
    (tmp_path / "pairs.csv").touch()
    validate_output_directory(tmp_path, ["de-fa"], [tmp_path / "pairs.csv"])
    write_outputs(build_evaluation(), tmp_path)
    for set_name in ("de-fa", "en"):
        with pytest.raises(InputError, match="is an input"):
            validate_output_directory(tmp_path, [set_name], [tmp_path / "de-fa.output.txt"])
    with pytest.raises(InputError, match="is a file"):
        write_outputs(build_evaluation(), tmp_path / "pairs.csv")


def test_the_terminal_shows_published_scores_only_for_the_test_data():
    lines = format_score_table(build_evaluation("all")).splitlines()
    assert max(map(len, lines)) <= 100
    assert next(line for line in lines if line.startswith("de-fa")).split()[-2:] == [".361", ".598"]
    assert next(line for line in lines if "cross-lingual" in line).split()[-2:] == [".464", ".754"]
    assert "HCCL" not in format_score_table(build_evaluation(origin=Origin.SAMPLE))
    assert format_score_table(build_evaluation(gold=None)).splitlines()[1:] == [
        "set    pairs  OOV terms",
        "de-fa      3  3 > 2 > 1",
        lines[-2],
        "No gold scores were found, so there are no correlations.",
        "1 pair has no score. The submission uses a neutral number instead.",
    ]


def test_the_terminal_notes_blended_vectors():
    assert "blended" in format_score_table(Evaluation(build_evaluation().sets, {"blended_vectors": True}))


def test_the_explanation_lists_untranslated_parts_and_contributions_by_size():
    comparison = Comparison(1.5, DOG, NAME, ("spelling", "antonymy", "cosine"), (0.001, -0.5, 1.999))
    lines = format_comparison(comparison).splitlines()
    assert "    untranslated, compared by spelling: x7" in lines
    assert lines[-3:] == ["contributions to the score (confidence 0.45)", "    +2.00  cosine", "    -0.50  antonymy"]


def test_percentages_never_round_to_all_or_nothing():
    assert list(map(format_percentage, [1, 1 - 1 / 19_700, 1 / 19_700, 0])) == ["100.0%", "99.9%", "0.1%", "0.0%"]


@pytest.mark.parametrize(
    ("gold", "expected"), [([5, 9, 7], (0, 10)), ([10, 10, 10], (0, 10)), ([0.2, 0.9, 1], (0, 1)), ([1, 3, 4], (0, 4))]
)
def test_the_assumed_gold_scale_is_a_conventional_one(gold, expected):
    assert select_gold_scale(Dataset(("de", "fa"), PAIRS, gold)) == expected
