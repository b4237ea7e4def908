from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align import Span, project_spans, project_tags

SOURCE = "Angela Merkel besucht den Bahnhof\n\n# eins\n"
TARGET = "the train station is visited by Angela Merkel\nnothing\n# one\n"
LINKS = "0-6 1-7 2-4 3-0 4-1 4-2\n\n0-0 1-1\n"
CONLL = "Angela X B-PER\nMerkel X I-PER\nbesucht X O\nden X O\nBahnhof X B-LOC\n\n# X O\neins X B-NUM\n"
PROJECTED_CONLL = (
    "the\tO\ntrain\tB-LOC\nstation\tI-LOC\nis\tO\nvisited\tO\nby\tO\nAngela\tB-PER\nMerkel\tI-PER\n\n"
    "nothing\tO\n\n#\tO\none\tB-NUM\n\n"
)


@pytest.fixture
def run_project(cli, tmp_path):
    def run_command(annotations, *options):
        files = {"links": LINKS, "source": SOURCE, "target": TARGET, "annotations": annotations}
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        return cli("smt", "project", *(tmp_path / name for name in files), *options)

    return run_command


@pytest.mark.parametrize(
    "annotations",
    [
        CONLL,
        "\ufeff-DOCSTART- -X- O\r\n\r\n" + CONLL.replace("\n", " \r\n").replace(" X ", "\tX\t").rstrip(),
        "# id = 1\n" + CONLL.replace("B-PER", "I-PER").replace("\n\n", "\n\n\n# id = 2\n") + "\n\n",
        "B-PER\nI-PER\nO\nO\nB-LOC\n\nO\nB-NUM\n",
    ],
)
def test_conll_spans_are_projected(run_project, annotations):
    assert run_project(annotations).stdout == PROJECTED_CONLL


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ("B-PER I-PER O O B-LOC\n\nO O\n", "O B-LOC I-LOC O O O B-PER I-PER\nO\nO O\n"),
        ("S-A S-A O O S-LOC\n\nB-A E-A", "O B-LOC E-LOC O O O S-A S-A\nO\nB-A E-A\n"),
        ("B-A L-A U-B O O\n\nO O\n", "O O O O U-B O B-A L-A\nO\nO O\n"),
        ("PROPN PROPN VERB DET NOUN\n\nSYM NUM\n", "DET NOUN NOUN _ VERB _ PROPN PROPN\n_\nSYM NUM\n"),
    ],
)
def test_tag_lines_keep_their_scheme(run_project, annotations, expected):
    assert run_project(annotations).stdout == expected


def test_conllu_projects_the_selected_column(run_project):
    def format_sentence(line):
        rows = [f"{i}\t{word}\t{word.lower()}\tX{i}" + "\t_" * 6 for i, word in enumerate(line.split(), 1)]
        return "\n".join([f"# text = {line}", "1-2\tmerged" + "\t_" * 8, *rows]) + "\n\n"

    annotations = "".join(map(format_sentence, filter(None, SOURCE.splitlines())))
    assert run_project(annotations).stdout.splitlines()[1] == "2\ttrain\t_\tX5" + "\t_" * 6
    assert run_project(annotations, "--column", 3).stdout.splitlines()[1] == "2\ttrain\tbahnhof" + "\t_" * 7


@pytest.mark.parametrize(
    ("annotations", "options", "message"),
    [
        ("", [], "has 0 sentences"),
        ("O O O O O\n\nO\n", [], "line 3: 1 tags for the 2 tokens"),
        (CONLL.replace("den X O\n", ""), [], "line 1: 4 tags for the 5 tokens"),
        (CONLL.replace("den", "die"), [], "line 4: expected the token 'den'"),
        (CONLL.replace("den X O", "den X"), [], "line 4: 2 columns, where 3"),
        (CONLL, ["--column", 4], "check --column"),
        (CONLL, ["--column", 1], "'Angela' has no tag"),
    ],
)
def test_mismatched_annotations_are_rejected(run_project, annotations, options, message):
    result = run_project(annotations, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ([(0, 0), (1, 2)], [(0, 3)]),
        ([(0, 0), (2, 1), (0, 2), (1, 3)], [(2, 4)]),
        ([(0, 0), (0, 1), (1, 9)], [(0, 2)]),
        ([(2, 0)], []),
    ],
)
def test_span_bridges_short_unlinked_gaps_and_ignores_outliers(links, expected):
    assert project_spans([Span(0, 2, "A")], links) == [(*bounds, "A") for bounds in expected]


@given(st.sets(st.integers(0, 8)), st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7))))
def test_projected_spans_are_disjoint_and_identity_links_preserve_them(bounds, links):
    spans = [Span(start, stop, str(start)) for start, stop in pairwise(sorted(bounds))]
    assert all(first.stop <= second.start for first, second in pairwise(project_spans(spans, links)))
    assert project_spans(spans, [(i, i) for i in range(8)]) == spans


def test_tags_are_chosen_by_majority():
    assert project_tags("ABBC", [(2, 0), (1, 0), (0, 0), (3, 1), (0, 1)], 3) == ["B", "A", "_"]
