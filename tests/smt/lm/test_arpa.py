import math

import numpy as np
import pytest

from smt.corpus.coded import Corpus
from smt.errors import InputError
from smt.lm import LanguageModel
from smt.plaintext import printing

EDGE_CASE_TOKENS = [
    "<s>",
    "</s>",
    "<unk>",
    "<UNK>",
    "&lt;UNK&gt;",
    "10\u00a0000",
    "&lt;s&gt;",
    "&amp;lt;s&amp;gt;",
    "&quot;",
    '"',
    "'s",
    "|||",
    "\\end\\",
    "1",
    "پیاده‌رو",
]

# As SRILM prunes: "a b c" has no suffix "b c"; there is no <unk>; some back-off weights are omitted.
PRUNED = """A note before the data.
\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-99 <s> -0.5
-1 </s>
-0.7 a -0.25
-0.8 b -1e-1
-0.9 c -0.3

\\2-grams:
-0.2 a b -0.05
-0.1 <s> a

\\3-grams:
-0.4 a b c

\\end\\
"""

VALID = """\\data\\
ngram 1=6
ngram 2=4

\\1-grams:
-99\t<s>\t-0.3
-0.7\t</s>
-1.5\t<unk>\t-0.1
-0.5\tred\t-0.2
-0.6\tfox\t-0.2
-0.9\tcat

\\2-grams:
-0.2\t<s> red
-0.3\tred fox
-0.4\tfox red
-0.2\tfox </s>

\\end\\
"""


@pytest.fixture(scope="module")
def corpus(examples):
    return Corpus.read(examples / "toy.en")


@pytest.mark.parametrize("order", [2, 3, 5])
def test_scores_match_kenlm(tmp_path, corpus, order):
    kenlm = pytest.importorskip("kenlm")
    model = LanguageModel.train(corpus, order)
    model.write_arpa(tmp_path / "lm.arpa")
    oracle = kenlm.Model(str(tmp_path / "lm.arpa"))
    sentences = [variant for words in list(corpus)[:60] for variant in (words, words[::-1], [*words, "zebra", *words])]
    expected = [oracle.score(" ".join(sentence)) * math.log(10) for sentence in sentences]
    assert model.score_sentences(Corpus.of(sentences)).tolist() == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("order", "name"), [(1, "lm.arpa"), (2, "lm.arpa.gz"), (7, "lm.arpa")])
def test_arpa_round_trip(tmp_path, monkeypatch, corpus, order, name):
    monkeypatch.setattr(printing, "BUFFER_BYTES", 5000)
    model = LanguageModel.train(corpus, order)
    model.write_arpa(tmp_path / name)
    reloaded = LanguageModel.read_arpa(tmp_path / name)
    assert reloaded.vocabulary.words == model.vocabulary.words
    for expected, actual in zip(model.arrays, reloaded.arrays, strict=True):
        np.testing.assert_allclose(expected[1:], actual[1:], rtol=0, atol=2e-6)


@pytest.mark.parametrize("escaped", [False, True])
def test_special_tokens_escapes_and_long_words_round_trip(tmp_path, escaped):
    words = [*EDGE_CASE_TOKENS, "x" * 15, "x" * 16, "é" * 5000]
    model = LanguageModel.train(Corpus.of([words, words[::2]]), 3)
    model.write_arpa(tmp_path / "lm.arpa", escaped)
    reloaded = LanguageModel.read_arpa(tmp_path / "lm.arpa", escaped)
    assert reloaded.vocabulary.words == words
    assert reloaded.log_probability(words) == pytest.approx(model.log_probability(words), abs=1e-4)
    assert ("\t&apos;s\t" if escaped else "\t's\t") in (tmp_path / "lm.arpa").read_text("utf-8")


def test_token_with_space_is_rejected_on_writing(tmp_path):
    with pytest.raises(InputError, match="The token ' ' cannot be written"):
        LanguageModel.train(Corpus.of(["a b"])).write_arpa(tmp_path / "lm.arpa")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [PRUNED, PRUNED.replace("\n", "\r"), "\ufeff" + PRUNED.replace("\n", "\r\n").strip(), PRUNED.replace(" ", " \t")],
)
def test_pruned_model_backs_off_by_the_format_definition(tmp_path, text):
    (tmp_path / "lm.arpa").write_bytes(text.encode())
    model = LanguageModel.read_arpa(tmp_path / "lm.arpa")
    scores = model.score_words(Corpus.of(["abca", "abx"], model.vocabulary).slice()) / math.log(10)
    assert scores.tolist() == pytest.approx([-0.1, -0.2, -0.4, -1, -1.25, -0.1, -0.2, -100.15, -1], rel=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\end\\", "", "is truncated"),
        ("ngram 2=2", "ngram 2=3", r"declares \[5, 3, 1\]"),
        ("-0.2 a b", "-0,2 a b", "line 15: expected a number"),
        ("-0.4 a b c", "-0.4 a b", "line 19: expected a log probability, 3 word"),
        ("-0.4 a b c", "-0.4 a b d", "line 19: the word 'd' is not among the 1-grams"),
        ("-0.4 a b c", "-0.4 a b <unk>", "line 19: the word '<unk>' is not among the 1-grams"),
        ("-0.4 a b c", "-0.4 b b c", "'b b c' but not its context"),
        (PRUNED, "just some text\n", "is not an ARPA file"),
    ],
)
def test_invalid_file_is_rejected(tmp_path, old, new, message):
    (tmp_path / "lm.arpa").write_text(PRUNED.replace(old, new))
    with pytest.raises(InputError, match=message):
        LanguageModel.read_arpa(tmp_path / "lm.arpa")


@pytest.mark.parametrize(
    "replacements",
    [
        {"<unk>": "<UNK>"},
        {"\tcat": "\t<UNK>"},
        {"fox red": "<UNK> red"},
        {"\t<unk>": "\tdog"},
        {"fox red": "fox <UNK>"},
        {"\tcat": "\tred"},
        {"fox red": "red fox"},
        {"-0.9": "-999"},
        {"-0.3\tred": "0\tred", "fox\t-0.2": "fox\t0.4"},
        {"red fox": "red fox\t0"},
        {"\\data\\": "# comment\n\n\\data\\"},
    ],
    ids=str,
)
def test_unusual_file_has_the_scores_of_kenlm(tmp_path, replacements):
    kenlm = pytest.importorskip("kenlm")
    text = VALID
    for old, new in replacements.items():
        text = text.replace(old, new)
    (tmp_path / "lm.arpa").write_text(text)
    model, oracle = LanguageModel.read_arpa(tmp_path / "lm.arpa"), kenlm.Model(str(tmp_path / "lm.arpa"))
    for sentence in "red fox", "red owl red", "fox owl cat", "owl":
        assert model.log_probability(sentence.split()) == pytest.approx(oracle.score(sentence) * math.log(10), rel=1e-5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "iARPA\n\n\\data\\", "line 1: IRSTLM's iARPA"),
        ("\\data\\", "qARPA 2 256 256\n\n\\data\\", "line 1: IRSTLM's qARPA"),
        ("-0.3\tred", "0.9\tred", "line 15: the log probability is positive"),
        ("-0.9", "0.1", "line 11: the log probability is positive"),
        ("red\t-0.2", "red\t-inf", "line 9: the back-off weight is infinite"),
        ("red fox", "red fox\t-0.1", "line 15: an n-gram of the highest order has a back-off"),
        ("ngram 2", "ngram 3", "line 3: expected the count of 2-grams"),
        ("<s>", "<S>", "no 1-gram <s>"),
        ("</s>", "</S>", "no 1-gram </s>"),
        ("\\end\\\n", "\\end\\\n\nmore\n", "line 21: 'more' follows"),
    ],
)
def test_file_that_kenlm_rejects_is_rejected(tmp_path, old, new, message):
    (tmp_path / "lm.arpa").write_text(VALID.replace(old, new))
    with pytest.raises(InputError, match=message):
        LanguageModel.read_arpa(tmp_path / "lm.arpa")
    with pytest.raises(OSError, match="Cannot read model"):
        pytest.importorskip("kenlm").Model(str(tmp_path / "lm.arpa"))
