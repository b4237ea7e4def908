import csv
import math

import numpy as np
import pandas as pd
import pytest

from semeval.retrieval import match_features
from smt.errors import InputError

PAIRS = {
    "Hund": "dog",
    "Kühlschranktür": "refrigerator door",
    "rote Äpfel": "red apples",
    "grüne Äpfel": "green apples",
    "Schraube M6": "M6 screw",
    "Schraube M8": "M8 screw",
    "Aluminiumsulfat": "aluminium sulfate",
    "Aluminium": "aluminium",
    "Wrzesniewski-Verfahren": "Wrzesniewski method",
    "Kowalczykow-Verfahren": "Kowalczykow method",
}
LEFT, RIGHT = list(PAIRS), sorted(PAIRS.values())


def write_lines(path, lines, encoding="utf-8"):
    path.write_text("".join(f"{line}\n" for line in lines), encoding)
    return path


def read_rows(text):
    return list(csv.reader(text.splitlines(), delimiter="\t"))


def test_terms_are_matched_by_meaning_parts_codes_and_spelling(system):
    matches = system.match(LEFT, RIGHT, "de-en")
    assert {match.left: match.right for match in matches} == PAIRS
    assert min(match.probability for match in matches) > 0.7
    assert [match.score for match in matches] == pytest.approx(system.scores(PAIRS.items(), "de-en"), abs=1e-4)


def test_a_term_without_a_partner_is_improbable_and_an_uncovered_one_unmatched(system):
    *_, unrelated, uncovered, blank = system.match([*LEFT, "Demokratie", "§§§", ""], RIGHT, "de-en")
    assert unrelated.right in RIGHT
    assert unrelated.probability < 0.3
    assert (uncovered.right, blank.right, math.isnan(uncovered.probability)) == (None, None, True)
    assert system.match([*LEFT, "Demokratie"], RIGHT, "de-en", min_probability=0.5)[-1].right is None


def test_each_left_term_gets_count_rows_in_input_order(system):
    left = ["Katze", "Hund", "Katze"]
    matches = system.match(left, ["dog", "cat", "cat"], ("de", "en"), count=3)
    assert [match.left for match in matches] == np.repeat(left, 3).tolist()
    assert [match.right for match in matches] == ["cat", "dog", None, "dog", "cat", None, "cat", "dog", None]
    assert 0.9 < matches[0].probability + matches[1].probability <= 1


def test_synonyms_share_a_partner_unless_the_matching_is_one_to_one(system):
    left, right = ["Auto", "Automobil", "Hund", "Apfel"], ["car", "dog", "apple"]
    assert [match.right for match in system.match(left, right, "de-en")] == ["car", "car", "dog", "apple"]
    assigned = [match.right for match in system.match(left, right, "de-en", one_to_one=True)]
    assert (set(assigned[:2]), assigned[2:]) == ({"car", None}, ["dog", "apple"])


def test_a_list_matches_itself(system):
    assert all(match.left == match.right and match.probability > 0.9 for match in system.match(RIGHT, RIGHT, "en"))


def test_results_depend_on_neither_order_nor_container_nor_batch_size(system, monkeypatch):
    expected = pd.DataFrame(system.match(LEFT, RIGHT, "de-en"))
    monkeypatch.setattr(match_features, "PAIR_BATCH_SIZE", 25)
    actual = pd.DataFrame(system.match(pd.Series(LEFT[::-1]), np.array(RIGHT[::-1]), "de-en")[::-1])
    pd.testing.assert_frame_equal(actual, expected, atol=1e-3)


@pytest.mark.parametrize(("left", "right"), [([], ["dog"]), (["Hund"], []), (["§"], ["?"]), ([""], [" "])])
def test_lists_with_nothing_to_match(system, left, right):
    for one_to_one in (False, True):
        matches = system.match(left, right, "de-en", one_to_one=one_to_one)
        assert [match[:2] for match in matches] == [(term, None) for term in left]


@pytest.mark.parametrize(
    ("left", "options", "message"),
    [
        (["Hund"], {"count": 0}, "positive integer"),
        (["Hund"], {"count": 2, "one_to_one": True}, "one match"),
        (["Hund"], {"min_probability": 90}, "from 0 to 1"),
        (pd.DataFrame({"de": ["Hund"]}), {}, "one column"),
        (pd.Series(["Hund", None]), {}, "dropna"),
    ],
)
def test_invalid_arguments(system, left, options, message):
    with pytest.raises(InputError, match=message):
        system.match(left, ["dog"], "de-en", **options)


def test_the_command_writes_the_table_and_the_review_page(cli, tmp_path):
    left = write_lines(tmp_path / "left.csv", ["id;Name", "1;Tür", "2;=1+1", "3;Hund"], "cp1252")
    right = write_lines(tmp_path / "right.txt", ["dog", "door"])
    options = ("--pair", "de-en", "--encoding", "cp1252", "--min-probability", 0.5)
    result = cli("semeval.match", left, right, *options, "-o", tmp_path / "out.tsv")
    header, *rows = read_rows((tmp_path / "out.tsv").read_text("utf-8"))
    assert header == ["left", "right", "score", "probability"]
    assert ([row[:2] for row in rows], rows[1][2:]) == ([["Tür", "door"], ["'=1+1", ""], ["Hund", "dog"]], ["", ""])
    assert "1 without a match" in result.stderr
    assert "door" in (tmp_path / "out.review.html").read_text("utf-8")


def test_two_columns_of_one_table_and_a_swapped_pair(cli, tmp_path):
    table = write_lines(tmp_path / "table.csv", ["de,en", "Hund,window", "Fenster,dog", "Tisch,"])
    result = cli("semeval.match", table, table, "--pair", "de-en", "--columns", "de,2")
    assert [row[:2] for row in read_rows(result.stdout)[1:3]] == [["Hund", "dog"], ["Fenster", "window"]]
    assert "Check the order" not in result.stderr
    assert "Check the order" in cli("semeval.match", table, table, "--pair", "en-de", "--columns", "1,2").stderr


@pytest.mark.parametrize("option", ["-o", "--review"])
def test_an_input_is_never_overwritten(cli, tmp_path, option):
    terms = write_lines(tmp_path / "terms.txt", ["dog"])
    assert cli("semeval.match", terms, terms, "--pair", "en", option, terms).exit_code == 1
    assert terms.read_text() == "dog\n"


@pytest.mark.parametrize("right", [["cat"], ["cat", "dog"], ["cat", "dog", "bread", "house", "river"]])
def test_single_term_gets_a_calibrated_probability(system, right):
    partnered, unpartnered = (system.match([term], right, "de-en")[0] for term in ("Katze", "Wolke"))
    assert partnered.probability > 0.8 > 0.2 > unpartnered.probability
