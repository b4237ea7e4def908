import gzip
import math
import os
import sys

import pytest

from smt.corpus.coded import Corpus
from smt.corpus.nbest import NbestEntry
from smt.lm import LanguageModel

TEXT = "the cat sleeps\nthe dog 's <s> sleeps\nthe cat eats\n"
NBEST = """0 ||| sleeps cat the ||| LM0= -1 ||| -1
0 ||| the cat sleeps ||| LM0= -2 ||| -2
1 ||| the dog &apos;s ||| LM0= -3 ||| -3 ||| 0-0
"""
MODEL = LanguageModel.train(Corpus.of(map(str.split, TEXT.splitlines())), 3)


@pytest.fixture(params=["directory", "kenlm", "without kenlm"])
def model(request, tmp_path, cli, monkeypatch):
    if request.param == "kenlm":
        pytest.importorskip("kenlm")
        monkeypatch.delattr(LanguageModel, "read_arpa")
    else:
        monkeypatch.setitem(sys.modules, "kenlm", None)
    option = "--save" if request.param == "directory" else "-o"
    assert cli("smt", "lm", "-", option, tmp_path / "lm", "--order", 3, stdin=TEXT)[:2] == (0, "")
    return tmp_path / "lm"


def test_perplexity_counts_sentence_ends_and_unknown_words(cli, model):
    scores = MODEL.score_words(Corpus.of([["the", "<s>", "bird"], []], MODEL.vocabulary).slice())
    with_unknown, without_unknown = math.exp(-scores.mean()), math.exp(-(scores.sum() - scores[2]) / 4)
    report = cli("smt", "perplexity", model, stdin="the <s> bird\n\n").stdout
    assert report == f"Perplexity {with_unknown:.2f} on 5 tokens; {without_unknown:.2f} without the 1 unknown\n"
    assert "text is empty" in cli("smt", "perplexity", model).stderr


def test_rescore_adds_feature_and_reranks(cli, model):
    lines = cli("smt", "rescore", model, "-", "--weight", 2, stdin=NBEST).stdout.splitlines()
    entries = list(map(NbestEntry.parse, lines))
    assert [entry.text for entry in entries] == ["the cat sleeps", "sleeps cat the", "the dog 's"]
    for entry in entries:
        expected = MODEL.log_probability(entry.text.split())
        assert entry.features["LM1"] == pytest.approx([expected], rel=1e-4)
        assert entry.score == pytest.approx(entry.features["LM0"][0] + 2 * expected, rel=1e-4)
    assert entries[2].extra_fields == ("0-0",)
    assert cli("smt", "rescore", model, "-", "--best", stdin=NBEST).stdout == "the cat sleeps\nthe dog 's\n"
    assert "already has a feature LM0" in cli("smt", "rescore", model, "-", "--name", "LM0", stdin=NBEST).stderr


def test_kenlm_binary_requires_kenlm(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    (tmp_path / "lm.bin").write_bytes(b"mmap lm http://kheafield.com/code format version 5\n\0")
    assert "scripts/compile kenlm" in cli("smt", "perplexity", tmp_path / "lm.bin", stdin="a").stderr


def test_model_is_independent_of_text_file_format(cli, tmp_path):
    variant = "\ufeff" + TEXT.replace("the cat", " the\tcat").replace(" sleeps", "\rsleeps").replace("\n", "\r\n")
    (tmp_path / "text.gz").write_bytes(gzip.compress(variant.rstrip().encode()))
    (tmp_path / "utf16").write_text(TEXT, "utf-16")
    expected = cli("smt", "lm", "-", stdin=TEXT).stdout
    assert "\\5-grams:" in expected
    assert cli("smt", "lm", tmp_path / "text.gz", "--threads", 2).stdout == expected
    assert cli("smt", "lm", tmp_path / "utf16", "--encoding", "utf-16").stdout == expected


@pytest.mark.parametrize(
    ("content", "output", "message"),
    [
        (b"\n\n", "lm.arpa", "text: no words"),
        (b"a\n\xe9\n", "lm.arpa", "line 2: not UTF-8"),
        (b"<!DOCTYPE html><html>", "lm.arpa", "HTML page"),
        (b"a " * 600_000, "lm.arpa", "over the limit"),
        (b"a b\n", "text", "would be overwritten"),
    ],
    ids=range(5),
)
def test_invalid_input_gives_error_and_no_output(cli, tmp_path, content, output, message):
    (tmp_path / "text").write_bytes(content)
    result = cli("smt", "lm", tmp_path / "text", "-o", tmp_path / output)
    assert result.exit_code == 1
    assert message in result.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_model_is_read_from_standard_input(cli, examples, tmp_path):
    text, model = examples / "toy.en", tmp_path / "lm.arpa"
    cli("smt", "lm", text, "-o", model)
    assert cli("smt", "perplexity", "-", text, stdin=model.read_bytes()) == cli("smt", "perplexity", model, text)


def test_infinite_memory_is_rejected(cli, examples):
    assert cli("smt", "lm", examples / "toy.en", "--memory", "inf").exit_code == 2


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ([0, 1, 0], [], "line 3: sentence 0 comes after 1"),
        ([0], ["--weight", "nan"], "finite number"),
        ([0], ["--name", "my lm"], "one word"),
        ([0], ["--name", ""], "one word"),
    ],
)
def test_invalid_rescore_input_is_rejected(cli, examples, tmp_path, sentences, options, message):
    cli("smt", "lm", examples / "toy.en", "--save", tmp_path / "lm")
    nbest = "".join(f"{index} ||| the book ||| TM0= -1 ||| -1\n" for index in sentences)
    result = cli("smt", "rescore", tmp_path / "lm", "-", "-o", tmp_path / "out", *options, stdin=nbest)
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("space", ["\u00a0", "\u2009", "\u3000"])
def test_only_ascii_white_space_separates_tokens(cli, tmp_path, model, space):
    assert " on 3 tokens; " in cli("smt", "perplexity", model, stdin=f"the{space}cat sleeps\n").stdout
    assert f"\t10{space}000\t" in cli("smt", "lm", "-", stdin=f"10{space}000 cats\n").stdout
    line = cli("smt", "rescore", model, "-", stdin=f"0 ||| the{space}cat{space} ||| LM0= 0 ||| 0\n").stdout
    entry = NbestEntry.parse(line)
    assert entry.text == f"the{space}cat{space}"
    assert entry.features["LM1"] == pytest.approx([MODEL.log_probability(["unknown"])], rel=1e-4)


def test_encoding_applies_to_arpa_file_that_is_not_utf8(cli, tmp_path):
    arpa = cli("smt", "lm", "-", "--order", 2, stdin="für dich\nfür mich\n").stdout
    for encoding in "utf-8", "latin-1":
        (tmp_path / encoding).write_text(arpa, encoding)
        result = cli("smt", "perplexity", tmp_path / encoding, "--encoding", "latin-1", stdin=b"f\xfcr dich\n")
        assert "without the 0 unknown" in result.stdout
    assert "--encoding" in cli("smt", "perplexity", tmp_path / "latin-1", stdin="für dich\n").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_model_is_read_once_from_named_pipe(cli, encoding):
    reader, writer = os.pipe()
    os.write(writer, cli("smt", "lm", "-", "--order", 3, stdin=TEXT).stdout.encode())
    os.close(writer)
    result = cli("smt", "perplexity", f"/dev/fd/{reader}", "--encoding", encoding, stdin="the cat sleeps")
    os.close(reader)
    assert f"Perplexity {math.exp(-MODEL.log_probability(['the', 'cat', 'sleeps']) / 4):.2f} " in result.stdout
