"""moses.ini and n-best lists: comparison with Moses' output, round trips, and invalid input."""

import gzip
from dataclasses import replace
from itertools import groupby

import pytest

from smt.corpus.coded import Corpus
from smt.corpus.nbest import NbestEntry, read_nbest
from smt.decode import DecodeSettings, Weights
from smt.errors import InputError
from smt.lm import LanguageModel
from smt.phrases import PhraseTable, Translation
from smt.system import Translator, generate_nbest_entries, read_moses, write_moses


def test_nbest_lists_match_moses(shared_data):
    directory = shared_data / "moses-reference"
    translator = read_moses(directory / "moses.ini")
    lines = (directory / "input.fr").read_text("utf-8").splitlines()
    expected = [list(group) for _, group in groupby(read_nbest(directory / "nbest.txt"), lambda entry: entry.sentence)]

    for best, entries in zip(generate_nbest_entries(translator, lines, 1), expected, strict=True):
        assert best.score >= entries[0].score - 2e-3

    wide_beam = replace(translator, settings=DecodeSettings(2000, 20_000))
    actual = {(entry.sentence, entry.text): entry for entry in generate_nbest_entries(wide_beam, lines, 20)}
    for entry in (entry for entries in expected for entry in entries):
        match = actual[entry.sentence, entry.text]
        assert match.score == pytest.approx(entry.score, abs=2e-3)
        assert match.features == {name: pytest.approx(values, abs=2e-3) for name, values in entry.features.items()}


def make_small_system(reordering=(0.5, 0.2, 0.3, 0.6, 0.3, 0.1), **weights):
    pairs = [("a", "|||"), ("a", "&amp;"), ("[b]", "<s>"), ("a [b]", "it's")]
    table = PhraseTable.from_entries(
        Translation(tuple(source.split()), (target,), (0.5, 0.25, 0.1 * rank, 0.125), reordering=reordering)
        for rank, (source, target) in enumerate(pairs, 1)
    )
    lm = LanguageModel.train(Corpus.of([["|||", "<s>"], ["it's", "&amp;", "<s>"], ["&amp;"]]), 3)
    return Translator(table, lm, Weights(translation=(0.1, 0.2, -0.3, 0.4), **weights), DecodeSettings(30, 70, 4, 9))


@pytest.mark.parametrize("options", [{}, {"reordering": None}, {"lm_unknown": -2.0}])
def test_system_round_trip(tmp_path, options):
    system = make_small_system(**options)
    write_moses(system, tmp_path / "moses")
    reloaded = read_moses(tmp_path / "moses" / "moses.ini")
    assert reloaded.settings == system.settings
    before, after = (list(generate_nbest_entries(translator, ["a [b] c"], 50)) for translator in (system, reloaded))
    assert {entry.text: entry.score for entry in after} == pytest.approx({e.text: e.score for e in before}, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("phrase-table.gz", "a ||| &amp;amp; ||| 1 1 1 1 1", "has 5 scores per row, but .* needs 4"),
        ("reordering-table.gz", "x ||| y ||| 0.5 0.2 0.3 0.5 0.2 0.3", "has no pair of"),
    ],
)
def test_mismatched_table_is_rejected(tmp_path, name, row, message):
    write_moses(make_small_system(), tmp_path / "moses")
    (tmp_path / "moses" / name).write_bytes(gzip.compress(row.encode()))
    with pytest.raises(InputError, match=message):
        read_moses(tmp_path / "moses" / "moses.ini")


@pytest.mark.parametrize("scores", [1, 6])
def test_decoder_requires_one_weight_per_score(scores):
    system = replace(
        make_small_system(), table=PhraseTable.from_entries([Translation(("a",), ("b",), (0.5,) * scores)])
    )
    with pytest.raises(InputError, match=f"must have {scores} values"):
        system.translate(["a"])
    assert replace(system, weights=Weights(translation=(0.2,) * scores)).translate(["a"]) == ["b"]


def test_nbest_list_round_trip(tmp_path):
    entries = [NbestEntry(0, "||| &amp; it's", {"LM0": [-1.5], "T": [0, 2]}, -3.25, ("0-0",)), NbestEntry(1, "", {}, 0)]
    (tmp_path / "list").write_text("".join(entry.format_line() for entry in entries), "utf-8")
    assert (
        entries[0]
        .format_line()
        .startswith("0 ||| &#124;&#124;&#124; &amp;amp; it&apos;s  ||| LM0= -1.5 T= 0 2 ||| -3.25")
    )
    assert list(read_nbest(tmp_path / "list")) == entries


@pytest.mark.parametrize(
    "line", ["just text", "x ||| a ||| LM0= 1 ||| 2", "0 ||| a ||| 1 ||| 2", "0 ||| a ||| L= b ||| 2"]
)
def test_invalid_nbest_line_is_reported_with_line_number(tmp_path, line):
    (tmp_path / "list").write_text(f"0 ||| a ||| LM0= 1 ||| 2\n{line}\n")
    with pytest.raises(InputError, match="list, line 2"):
        list(read_nbest(tmp_path / "list"))


@pytest.fixture
def ini(tmp_path):
    write_moses(make_small_system(), tmp_path)
    return tmp_path / "moses.ini"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[feature]", "[feature]\nOpSequenceModel path=x", r"line \d+: the feature OpSequenceModel is not supported"),
        ("PhraseDictionaryMemory", "PhraseDictionaryCompact", "PhraseDictionaryCompact"),
        ("[feature]", "[feature]\nKENLM name=LM1 path=x", "a second KENLM"),
        ("wbe-msd", "hier-mslr", "type=hier-mslr"),
        ("wbe-msd", "hier-msd", "type=hier-msd"),
        ("bidirectional-fe", "bidirectional-f", "bidirectional-f-allff is not"),
        ("name=LM0", "name=LM0 num-features=2", "num-features=2"),
        ("num-features=4", "num-features=5", "num-features=5"),
        ("0 T 0", "0 T 0\n0 G 0", r"'0 G 0' is not supported under \[mapping\]"),
        ("[stack]", "[minimum-bayes-risk]\n[stack]", "minimum-bayes-risk"),
        ("[stack]", "[search-algorithm]\n3\n[stack]", "search-algorithm"),
        ("[stack]\n30", "[stack]\nmany", r"line \d+: .*many"),
        ("[stack]\n30", "[stack]\n0", "moses.ini: stack_size must be in"),
        ("LM0= 0.5", "LM0= nan", "1 finite number.* LM0"),
        ("LM0= 0.5", "LM0= 0.5\nLM7= 1", "LM7"),
        ("KENLM", "# KENLM", "no KENLM"),
        ("path=lm.arpa.gz", "path=gone.arpa", "gone.arpa"),
        ("[input-factors]", "hello", "line 1: this is not a moses.ini"),
    ],
)
def test_unsupported_configuration_is_rejected_by_name(ini, old, new, message):
    ini.write_text(ini.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_moses(ini)


def test_comments_crlf_and_omitted_gz_suffix(ini):
    expected = read_moses(ini).weights
    text = "\ufeff# tuned\n[threads]\n8\n" + ini.read_text().replace("table.gz", "table")
    ini.write_bytes(text.replace("\n", " \r\n").encode())
    assert read_moses(ini).weights == expected


def test_export_does_not_overwrite(ini):
    before = ini.read_text()
    with pytest.raises(InputError, match="not an empty directory"):
        write_moses(make_small_system(words=3.0), ini.parent)
    assert ini.read_text() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("wbe-msd-bidirectional-fe-allff", "wbe-msd-bidirectional-fe"),
        ("wbe-msd-bidirectional-fe-allff", "msd-bidirectional-fe"),
        ("wbe-msd-bidirectional-fe-allff", "phrase-msd-bidirectional-fe-allff"),
        ("name=LM0", "name=LM0 num-features=1 lazyken=0 oov-feature=false"),
        ("name=Distortion0", "num-features=1 tuneable=false verbosity=0"),
        ("KENLM", "SRILM"),
        ("[stack]", "[xml-input]\npass-through\n[stack]"),
    ],
)
def test_equivalent_spellings_give_the_same_system(ini, old, new):
    expected = list(generate_nbest_entries(read_moses(ini), ["a [b]"], 5))
    assert old in ini.read_text()
    ini.write_text(ini.read_text().replace(old, new))
    assert list(generate_nbest_entries(read_moses(ini), ["a [b]"], 5)) == expected


@pytest.mark.parametrize("table_encoding", ["latin-1", "utf-8"])
def test_encoding_applies_to_each_file_that_is_not_utf8(cli, ini, tmp_path_factory, table_encoding):
    ini.write_text("# für Moses\n" + ini.read_text(), "latin-1")
    for name, scores in ("phrase-table.gz", "1 1 1 1"), ("reordering-table.gz", ".5 .2 .3 .5 .2 .3"):
        (ini.parent / name).write_bytes(gzip.compress(f"für ||| for ||| {scores}\n".encode(table_encoding)))
    output = tmp_path_factory.mktemp("output")
    assert "--encoding" in cli("smt", "import-moses", ini, "-o", output / "model").stderr
    assert cli("smt", "translate", ini, "--encoding", "latin-1", stdin=b"f\xfcr\n").stdout == "for\n"
    for command in "import-moses", "export-moses":
        assert cli("smt", command, ini, "-o", output / command, "--encoding", "latin-1").exit_code == 0
        assert cli("smt", "translate", output / command, stdin="für\n").stdout == "for\n"
