import numpy as np
import pytest
from scipy.stats import ortho_group

from embeddings import Vectors
from smt.corpus.pairs import read_dictionary

ROWS = range(60)


@pytest.fixture
def run_command(cli, tmp_path, monkeypatch):
    """Runs a command in a directory with two rotated spaces, in which e7 and d7 are translations."""
    monkeypatch.chdir(tmp_path)
    matrix = np.random.default_rng(0).normal(size=(len(ROWS), 10))
    english = Vectors.from_words([f"e{row}" for row in ROWS], matrix)
    english.write("en.vec")
    Vectors.from_words([f"d{row}" for row in ROWS], matrix @ ortho_group.rvs(10, random_state=0)).write("de.bin")
    files = {
        "text.en": [f"e{row} e0" for row in ROWS],
        "text.de": [f"d0 d{row}" for row in ROWS],
        "questions": ["e1 e2 e3 e4"],
        "links": ["0-1 1-0" for _ in ROWS],
        "dictionary.csv": [f"E{row};d{row}" for row in ROWS],
        "rated.csv": [f"e0,e{row},{english.normalised_matrix[0] @ english.normalised_matrix[row]:.6f}" for row in ROWS],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    return lambda command: cli("embeddings", *command.split())


def parse_rows(result):
    assert result.exit_code == 0, result.stderr
    return [line.split("\t") for line in result.stdout.splitlines()[1:]]


def test_convert_applies_the_limit(run_command):
    assert run_command("convert en.vec -o en.bin.gz --limit 5").exit_code == 0
    assert np.array_equal(Vectors.read("en.bin.gz").matrix, Vectors.read("en.vec").matrix[:5])


@pytest.mark.parametrize("method", ["cca", "least-squares", "procrustes"])
def test_dictionary_and_mapping_recover_translations(run_command, method):
    assert run_command("dictionary text.en text.de links -o linked.tsv").exit_code == 0
    assert run_command(f"map en.vec de.bin linked.tsv -o a.vec b.vec --method {method}").exit_code == 0
    assert parse_rows(run_command("induction a.vec b.vec dictionary.csv")) == [["1.0"] * 3 + ["60", "60"]]
    assert parse_rows(run_command("neighbours a.vec E7 --among b.vec --count 1")) == [["E7", "d7", "1.0"]]
    assert parse_rows(run_command("bilingual a.vec b.vec text.en text.de links")) == [
        ["translation", "0.0", "0.0", "60"]
    ]


@pytest.mark.parametrize("command", ["induction {} names.tsv", "bilingual {} text.en text.de links"])
def test_shared_words_do_not_hide_swapped_files(run_command, tmp_path, command):
    for name in ("en.vec", "de.bin"):
        vectors = Vectors.read(name)
        Vectors.from_words([*vectors.vocabulary.words[:-2], "e59", "d59"], vectors.matrix).write(name)
    (tmp_path / "names.tsv").write_text("".join(f"e{row}\td{row}\n" for row in ROWS))
    assert run_command(command.format("en.vec de.bin")).exit_code == 0
    swapped = run_command(command.format("de.bin en.vec"))
    assert swapped.exit_code == 1 and "must be in the language of" in swapped.stderr
    assert "--no-check-languages" in swapped.stderr
    assert run_command(command.format("de.bin en.vec") + " --no-check-languages").exit_code == 0


def test_self_learning_from_a_seed_dictionary_and_the_induced_lexicon(run_command, tmp_path):
    (tmp_path / "seed.tsv").write_text("".join(f"e{row}\td{row}\n" for row in range(10)))
    result = run_command("map en.vec de.bin seed.tsv -o a.vec b.vec --method procrustes")
    assert result.exit_code == 0 and "Self-learning induced 60 pairs" in result.stderr
    assert "Self-learning" not in run_command("map en.vec de.bin seed.tsv -o c.vec d.vec --no-self-learning").stderr
    assert run_command("induction a.vec b.vec").stdout == "".join(f"e{row}\td{row}\t1.0\n" for row in ROWS)
    assert parse_rows(run_command("induction a.vec b.vec dictionary.csv -o lexicon.tsv --csls"))[0][0] == "1.0"
    assert read_dictionary("lexicon.tsv") == [(f"e{row}", f"d{row}") for row in ROWS]
    lexicon_score = (tmp_path / "lexicon.tsv").read_text().splitlines()[7].split("\t")[2]
    result = run_command("neighbours a.vec e7 --among b.vec --count 1 --csls")
    assert result.stdout == f"term\tneighbour\tcsls\ne7\td7\t{lexicon_score}\n"


def test_table_commands_take_columns_and_header(run_command, tmp_path):
    ratings = [line.split(",")[2] for line in (tmp_path / "rated.csv").read_text().splitlines()]
    lines = ["x,y,z,u,v", *(f"d{row},e0,e{row},{row % 7},{ratings[row]}" for row in ROWS)]
    (tmp_path / "wide.csv").write_text("\n".join(lines))
    assert parse_rows(run_command("similarity en.vec wide.csv --columns 2,3,5 --header"))[0][1:] == [
        *["1.0"] * 4,
        "60",
        "60",
    ]
    assert run_command("map en.vec de.bin wide.csv --columns z,x -o a.vec b.vec").exit_code == 0
    assert parse_rows(run_command("induction a.vec b.vec wide.csv --columns 3,1 --header")) == [
        ["1.0"] * 3 + ["60", "60"]
    ]
    assert parse_rows(run_command("induction a.vec b.vec wide.csv --columns 3,1 --no-header"))[0][-1] == "61"
    assert parse_rows(run_command("synonyms en.vec wide.csv --columns y,z"))[0][-1] == "59"
    curve = run_command("curve en.vec de.bin wide.csv wide.csv --columns z,x --pairs-columns y,z,v -o curve.svg")
    assert len(parse_rows(curve)) == 10


def test_dictionary_escapes_formulas(run_command, tmp_path):
    for name, text in {"a": "=1+1", "b": "two", "c": "0-0"}.items():
        (tmp_path / name).write_text(text)
    assert run_command("dictionary a b c").stdout == "'=1+1\ttwo\n"


def test_suffixes_and_languages_may_be_upper_case(run_command, tmp_path):
    (tmp_path / "many.txt").write_text("/c/de/hund 1 2\n/c/en/dog 3 4\n")
    assert run_command("convert many.txt --language DE -o DE.BIN").exit_code == 0
    assert (tmp_path / "DE.BIN").read_bytes() == b"1 2\nhund " + np.array([1, 2], "<f4").tobytes() + b"\n"


def test_similarity_counts_covered_pairs(run_command):
    assert parse_rows(run_command("similarity en.vec rated.csv --limit 50")) == [
        ["rated.csv", *["1.0"] * 4, "50", "60"]
    ]


def test_benchmark_encoding_does_not_apply_to_vectors(run_command, tmp_path):
    vectors = "süß 1 0\nsauer 1 1\nTür 0 1\n"
    (tmp_path / "new.vec").write_text(vectors, "utf-8")
    (tmp_path / "old.vec").write_text(vectors, "cp1252")
    (tmp_path / "old.csv").write_text("süß;sauer;3\nsüß;Tür;1\n", "cp1252")
    assert parse_rows(run_command("similarity new.vec old.csv --encoding cp1252"))[0][-2:] == ["2", "2"]
    assert "embeddings convert" in run_command("similarity old.vec old.csv --encoding cp1252").stderr
    assert run_command("convert old.vec --encoding cp1252 -o -").stdout == f"3 2\n{vectors}"


def test_analogies_count_covered_questions(run_command, tmp_path):
    (tmp_path / "four.vec").write_text("man 1 0 0\nwoman 0 1 0\nking 1 0 1\nqueen 0 1 1\ndog 1 1 -1\n")
    (tmp_path / "questions").write_text(": family\nman woman King Queen\nman woman boy girl\n")
    assert parse_rows(run_command("analogies four.vec questions"))[-1] == ["SEM-REL", "1.0", "1", "1", "2"]


def test_synonym_sets_feed_the_synonym_benchmark(run_command, tmp_path):
    for name, text in {"a": "e1 e2\n", "b": "d1 d1\n", "c": "0-0 1-1\n", "senses": "s1 s2\n"}.items():
        (tmp_path / name).write_text(text * 2)
    assert run_command("synonym-sets a b c senses -o sets").exit_code == 0
    unit = Vectors.read("en.vec").normalised_matrix
    assert parse_rows(run_command("synonyms en.vec sets")) == [
        ["synonym", str(round(float(np.linalg.norm(unit[1] - unit[2])), 4)), "0.0", "1"]
    ]


def test_lsa_writes_vectors(run_command, examples):
    assert run_command(f"lsa {examples / 'toy.en'} -o toy.vec --dim 12 --stop-words 0").exit_code == 0
    vectors = Vectors.read("toy.vec")
    assert vectors.vocabulary[0] == "the" and vectors.dimension == 12


@pytest.mark.parametrize(
    ("command", "name", "magic_bytes"),
    [
        ("word-map en:e1 en:e2 de:d1 --vectors en:en.vec --vectors de:de.bin", "map.png", b"\x89PNG"),
        ("tsne en.vec en.vec good:e1 good:e2 $x^$:e3", "tsne.svg", b"<?xml"),
        ("curve en.vec de.bin dictionary.csv rated.csv", "curve.pdf", b"%PDF"),
    ],
)
def test_plot_has_the_format_of_its_suffix(run_command, tmp_path, command, name, magic_bytes):
    assert run_command(f"{command} -o {name}").exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(magic_bytes)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("convert en.vec -o en.vec", "is an input"),
        ("induction en.vec de.bin -o de.bin", "is an input"),
        ("induction en.vec de.bin dictionary.csv -o -", "file name for the lexicon"),
        ("map en.vec de.bin -o a.vec b.vec", "no word in common"),
        ("curve en.vec de.bin dictionary.csv dictionary.csv -o a.png", "--pairs-columns"),
        ("convert missing.vec -o a.vec", "missing.vec: No such file"),
        ("map en.vec de.bin dictionary.csv -o a.vec de.bin", "is an input"),
        ("map en.vec de.bin dictionary.csv -o a.vec ./a.vec", "overlap"),
        ("map de.bin en.vec dictionary.csv -o a.vec b.vec", "first column"),
        ("map en.vec de.bin dictionary.csv -o a.vec b.vec --keep 0.8", "--keep must be a percentage from 1 to 100"),
        ("map en.vec de.bin dictionary.csv -o a.vec b.vec --keep 50 --method procrustes", "no effect"),
        ("similarity de.bin rated.csv", "rated.csv: 0 of 60 pairs"),
        ("curve de.bin en.vec dictionary.csv rated.csv -o a.png", "rated.csv: 0 of 60 pairs"),
        ("analogies de.bin questions", "No question of questions"),
        ("synonym-sets text.en text.de links text.en -o sets", "No two senses"),
        ("word-map en:e1 en:e1 en:e1 --vectors EN:en.vec -o a.png", "same vector"),
        ("word-map en:e1 en:e2 en:e3 --vectors en:en.vec --vectors en:de.bin -o a.png", "en twice"),
        ("dictionary text.en text.de links -o links", "is an input"),
        ("dictionary text.en text.de rated.csv", "rated.csv, line 1"),
        ("similarity en.vec dictionary.csv", "no ratings"),
        ("similarity rated.csv rated.csv", "rated.csv, line 1"),
        ("neighbours en.vec zebra", "No vector for zebra"),
        ("bilingual de.bin en.vec text.en text.de links", "language of text.en"),
        ("synonyms de.bin text.en", "one language"),
        ("word-map en:e1 fa:x --vectors en:en.vec -o a.png", "--vectors fa:FILE"),
        ("word-map e1 --vectors en:en.vec -o a.png", "en:e1"),
        ("tsne missing.vec en.vec a:e1 a:e2 a:e3 -o a.doc", ".png"),
    ],
)
def test_invalid_input_gives_an_error_and_writes_nothing(run_command, tmp_path, command, message):
    initial_files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run_command(command)
    assert result.exit_code == 1 and message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == initial_files
