import gzip
import re
import shutil
import sys

import pytest

from embeddings import train
from embeddings.vectors import Vectors
from smt.corpus.coded import Corpus

FAST_OPTIONS = "--dim 8 --epochs 1 --threads 1"


@pytest.fixture
def run_command(cli, examples, tmp_path, monkeypatch):
    """Runs a command line in a directory with the toy bitext, and links between its first words."""
    monkeypatch.chdir(tmp_path)
    for name in ("toy.de", "toy.en"):
        shutil.copy(examples / name, name)
    shutil.copy("toy.de", "toy.fr")
    (tmp_path / "links").write_text("0-0 1-1\n" * len(Corpus.read("toy.de")))
    return lambda line, **options: cli("embeddings", *line.split(), **options)


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        (
            "skipgram --window 2 --negative 3 --sample 0.01 --rate 0.04 --positional",
            train.SkipgramSettings(window=2, negative=3, sample=0.01, rate=0.04, positional=True),
        ),
        ("cbow --sampled --negative 4 --seed 3", train.CbowSettings(hierarchical=False, negative=4, seed=3)),
        ("rnn --unroll 2 --min-count 30", train.RnnSettings(unroll=2, min_count=30)),
    ],
)
def test_command_matches_the_library(gensim, run_command, options, settings):
    assert run_command(f"{options} toy.en toy.de -o out.vec {FAST_OPTIONS}").exit_code == 0
    fast_settings = type(settings)(**vars(settings) | {"dimensions": 8, "epochs": 1})
    expected = getattr(train, options.split()[0])(Corpus.read(["toy.en", "toy.de"]), fast_settings)
    written = gensim.models.KeyedVectors.load_word2vec_format("out.vec")
    assert written.index_to_key == expected.vocabulary.words
    assert (written.vectors == expected.matrix).all()


def test_transgram_writes_a_file_for_each_language(run_command):
    assert run_command(f"transgram toy.de toy.en toy.en toy.fr --mono toy.de -o x.bin.gz {FAST_OPTIONS}").exit_code == 0
    for language, word in ("de", "buch"), ("fr", "buch"), ("en", "book"):
        assert word in Vectors.read(f"x.{language}.bin.gz").vocabulary


def test_transgram_takes_explicit_languages(run_command):
    shutil.copy("toy.en", "first.txt")
    shutil.copy("toy.de", "second.txt")
    assert (
        run_command(
            f"transgram first.txt second.txt --langs EN_gsw --mono gsw:second.txt -o x.vec {FAST_OPTIONS}"
        ).exit_code
        == 0
    )
    assert "buch" in Vectors.read("x.gsw.vec").vocabulary and "book" in Vectors.read("x.en.vec").vocabulary


def test_frozen_transgram_ignores_case_and_rejects_swapped_texts(run_command, tmp_path):
    (tmp_path / "upper.en").write_text((tmp_path / "toy.en").read_text().upper())
    assert run_command(f"skipgram toy.en -o en.vec {FAST_OPTIONS}").exit_code == 0
    lower, upper = (run_command(f"transgram-against toy.de {name} en.vec -o -") for name in ("toy.en", "upper.en"))
    assert lower.stdout and upper.stdout == lower.stdout
    swapped = run_command("transgram-against toy.en toy.de en.vec -o -")
    assert swapped.exit_code == 1 and "swap the two texts" in swapped.stderr


def test_joint_vectors_serve_as_a_frozen_pivot(run_command):
    assert run_command(f"joint toy.de toy.en links -o de.vec en.vec {FAST_OPTIONS}").exit_code == 0
    assert run_command("transgram-against toy.fr toy.en en.vec -o fr.vec").exit_code == 0
    assert [Vectors.read(f"{language}.vec").dimension for language in ("de", "en", "fr")] == [8, 8, 8]


def test_preprocess_reads_standard_input(gensim, run_command):
    assert (
        run_command("preprocess - --lang en --phrases 400", stdin="The <i>Tigers</i> of 1999.\n\n").stdout
        == "tigers .\n"
    )


def test_missing_gensim_is_reported_before_the_text_is_read(run_command, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert "scripts/compile gensim" in run_command("preprocess missing.en --phrases 400").stderr
    assert run_command("preprocess toy.en").exit_code == 0


def test_compressed_crlf_text_with_special_tokens(run_command, tmp_path):
    lines = "<s> </s> <unk> NULL |||\r\n\r\nپیاده‌رو [x]\u2028&amp;\r\n" * 5
    (tmp_path / "special.gz").write_bytes(gzip.compress(lines.encode("utf-8-sig")))
    assert run_command(f"skipgram special.gz -o special.vec {FAST_OPTIONS}").exit_code == 0
    assert Vectors.read("special.vec").vocabulary.words == re.split("[ \r\n]+", lines)[:7]


def test_transgram_counts_skipped_pairs(run_command, tmp_path):
    (tmp_path / "special.de").write_text("a b\n" * 5 + "\n" + "a " * 251)
    (tmp_path / "special.en").write_text("x y\n" * 7)
    result = run_command(f"transgram special.de special.en -o x.vec {FAST_OPTIONS}")
    assert result.exit_code == 0
    assert "Skipped 2 of 7 pairs" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("skipgram missing.en -o x.vec", "missing.en"),
        ("skipgram empty.en -o x.vec", "No line of empty.en has two words"),
        ("lsa blank.en -o x.vec", "No line of blank.en has two words"),
        ("rnn toy.en -o x.vec --min-count 9999", "lower --min-count"),
        ("cbow toy.en -o x.vec --negative 15", "Add --sampled"),
        ("lsa toy.en -o x.vec --stop-words -1", "--stop-words must be from 0"),
        ("preprocess toy.en --lang english", "not a language code"),
        ("cbow page.en -o x.vec", "HTML page"),
        ("rnn latin.en -o x.vec", "latin.en, line 2"),
        ("skipgram toy.en -o toy.en", "is an input"),
        ("skipgram toy.en -o .", "is a directory"),
        ("skipgram toy.en -o x.vec --dim 0", "--dim must be from 1 to 4096, got 0"),
        ("cbow toy.en -o x.vec --sample nan", "from 0 to 1"),
        ("skipgram toy.en -o x.vec --checkpoint links", "links"),
        ("skipgram toy.en -o x/x.vec --checkpoint x", "overlap"),
        ("preprocess links", "--lang"),
        ("preprocess toy.de toy.en", "--lang"),
        ("preprocess toy.en -o toy.en", "is an input"),
        ("transgram toy.de -o x.vec", "is unpaired"),
        ("transgram links toy.en -o x.vec", "--langs fr-en"),
        ("transgram toy.de toy.en --langs german-english -o x.vec", "--langs fr-en"),
        ("transgram toy.de toy.en toy.fr toy.en --langs de-en -o x.vec", "once for each pair"),
        ("transgram toy.de toy.en --mono links -o x.vec", "--mono en:links"),
        ("transgram toy.de toy.en --langs en-de -o x.vec", "the reverse of the names"),
        ("transgram toy.de toy.en -o -", "a file of its own"),
        ("transgram toy.de toy.fr -o x.vec", "--pivot"),
        ("transgram toy.de toy.en toy.de toy.en -o x.vec", "second parallel text"),
        ("transgram toy.de toy.en --mono toy.fr -o x.vec", "fr has monolingual text only"),
        ("transgram toy.de empty.en -o x.vec", "400 lines"),
        ("transgram toy.de toy.en -o toy", "is an input"),
        ("transgram blank.de blank.en -o x.vec", "No usable pair"),
        ("joint toy.de toy.en empty.en -o x.vec y.vec", "0 lines"),
        ("joint toy.de toy.en links -o x.vec x.vec", "overlap"),
    ],
)
def test_invalid_input_gives_an_error_and_writes_nothing(run_command, tmp_path, line, message):
    files = {
        "empty.en": b"",
        "page.en": b"<!DOCTYPE html>",
        "latin.en": b"a\n\xe9\n",
        "blank.de": b"\n",
        "blank.en": b"a",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    initial_files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run_command(line)
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == initial_files
