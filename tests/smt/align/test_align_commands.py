import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from smt.align import draw_grid


@pytest.fixture
def directory(tmp_path, examples, monkeypatch):
    """The working directory, with the toy text as `de`, `en` and `both`."""
    sides = [(examples / f"toy.{language}").read_text("utf-8") for language in ("de", "en")]
    joined = "".join(f"{de} ||| {en}\n" for de, en in zip(*map(str.splitlines, sides), strict=True))
    monkeypatch.chdir(tmp_path)
    write_files(de=sides[0], en=sides[1], both=joined)
    return tmp_path


def write_files(**files):
    for name, text in files.items():
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def test_input_formats_and_saved_model_give_same_links(cli, directory):
    first = cli("smt", "align", "de", "en", "--save", "model", "--threads", 1)
    assert first.stdout.splitlines()[2] == " ".join(f"{i}-{i}" for i in range(5)) + " 5-5 6-7 7-8"
    both = (directory / "both").read_bytes()
    write_files(**{"windows.gz": gzip.compress(b"\xef\xbb\xbf" + both.replace(b"\n", b"\r\n").rstrip())})
    write_files(latin=both.decode().encode("cp1252"))
    for arguments in (
        ["both", "--threads", 3, "--seed", 5],
        ["windows.gz"],
        ["latin", "--encoding", "cp1252"],
        ["-"],
        ["de", "en", "--model", "model"],
        ["-", "--model", "model"],
    ):
        assert cli("smt", "align", *arguments, stdin=both).stdout == first.stdout


def test_saved_model_streams_standard_input(cli, directory):
    cli("smt", "align", "both", "--save", "model")
    command = [sys.executable, "-m", "smt", "align", "-", "--model", "model"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        for line, links in [("buch kind ||| child book", "0-1 1-0"), ("", ""), ("mann ||| man", "0-0")]:
            print(line, file=process.stdin)
            assert process.stdout.readline() == links + "\n"


def test_special_lines_and_tokens_keep_lines_aligned(cli, directory):
    special = "NULL <s> <unk> | [x] &quot; ||| می‌رود"
    write_files(
        a=f"one\u2028 two\x85 three\x0cfour\rfive\n\n{'x ' * 300}\n{special}\n",
        b=f"one two three four five\nx\nx\n{special}\n",
    )
    result = cli("smt", "align", "a", "b", "-o", "links")
    diagonals = [" ".join(f"{i}-{i}" for i in range(length)) for length in (5, 0, 0, 8)]
    assert (directory / "links").read_text().splitlines() == diagonals
    assert "Skipped 2 of 4 pairs" in result.stderr
    rows = cli("smt", "dictionary", "a", "b", "links", "--no-scores").stdout.split("\n")
    assert {f"{word}\t{word}" for word in special.split()} <= set(rows)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("align de short", "400 lines but short has 1"),
        ("align de", "de, line 1: expected one ' ||| '"),
        ("align empty empty -o out", "No usable pair"),
        ("align page page", "HTML page"),
        ("align latin latin", "latin, line 2: not UTF-8"),
        ("align huge huge", "limit of 1,000,000"),
        ("align de missing", "missing: No such file"),
        ("align de en -o en", "would be overwritten"),
        ("align de en --save .", "holds something other"),
        ("align de en --save out -o out/model.json", "overlap"),
        ("align de en --save out/model -o out", "overlap"),
        ("align de en -o en/links", "since en is a file"),
        ("align de en --save en/model", "since en is a file"),
        ("align de en --save -", "standard output"),
        ("align de en --stem-length 99999999999999999999", "--stem-length must be"),
        ("aer one_based one_based", "Pass --one-based"),
        ("dictionary empty empty empty", "empty is empty"),
        ("dictionary short short none -o out", "No linked words"),
        ("align de en --model missing", "does not exist"),
        ("align de en --model missing --rounds 2", "has its own settings"),
        ("align de en --method union --threshold 0.2", "no effect"),
        ("align de en --threshold 2", "threshold must be"),
        ("symmetrise links de", "de, line 1: expected links"),
        ("symmetrise links links -o links", "would be overwritten"),
        ("aer links empty", "0 lines of links but 1 of gold"),
        ("dictionary short short links", "links, line 1: 0-3 is outside"),
        ("dictionary links", "SRC TGT LINKS"),
        ("align raw raw", "raw is not tokenised: 1 words end in punctuation, such as 'dog.'. Pass --raw"),
        ("align de en --offsets", "add --raw"),
        ("align de en --langs de-en", "add --raw"),
        ("align de en --raw --tokenized", "contradict"),
        ("align de en --model out --save out", "must not overwrite"),
        ("align de en --model out --dictionary short", "add --save"),
        ("align de en --dictionary missing -o out", "missing: No such file"),
        ("align de en --dictionary short -o short", "would be overwritten"),
        ("align de en --posteriors out -o out", "overlap"),
        ("tokenize de --lang german", "language code"),
        ("project links short", "Give LINKS SRC TGT ANNOTATIONS"),
        ("grid de en links -o out.txt", ".png, .svg or .pdf"),
        ("grid short short none -o out.png --line 2", "--line must be in [1, 1], got 2"),
        ("grid none none none -o out.png", "1 to 100 tokens"),
    ],
)
def test_invalid_input_gives_one_error_and_writes_nothing(cli, directory, arguments, message):
    write_files(short="a\n", empty="", none="\n", page="<!DOCTYPE html>\n", latin=b"a\n\xe4\n", links="0-3\n")
    write_files(raw="The dog.\n", huge="a" * 2_000_000, one_based="1-1 2-3\n" * 10)
    before = {path: path.read_bytes() for path in directory.iterdir()}
    result = cli("smt", *arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
    assert {path: path.read_bytes() for path in directory.iterdir()} == before


def test_symmetrise_matches_align(cli, directory):
    cli("smt", "align", "de", "en", "--textbook", "--kind", "ibm1", "--method", "forward", "-o", "f", "--save", "model")
    cli("smt", "align", "en", "de", "--textbook", "--kind", "ibm1", "--method", "forward", "-o", "r")
    expected = cli("smt", "align", "both", "--model", "model", "--method", "grow-diag-final-and").stdout
    assert cli("smt", "symmetrise", "f", "r", "--swap").stdout == expected != (directory / "f").read_text()
    assert "Add --swap, or pass --no-check-sides" in cli("smt", "symmetrise", "f", "r").stderr
    assert "Omit --swap" in cli("smt", "symmetrise", "f", "f", "--swap").stderr
    assert cli("smt", "symmetrise", "f", "r", "--no-check-sides").exit_code == 0


def test_aer_of_the_last_lines(cli, directory):
    write_files(gold="1-1 2-2 2p3\n")
    result = cli("smt", "aer", "gold", "-", "--one-based", "--last", stdin="5-5\n0-0 1-2 3-3\n")
    assert result.stdout == "AER 40.00  precision 66.67  recall 50.00\n"


def test_dictionary_scores_and_filters(cli, directory):
    write_files(text="=1+1 ||| two\nbank ||| shore\nbank ||| bank\nbank ||| bank\nufer ||| shore\n", links="0-0\n" * 5)
    rows = ["bank\tbank\t0.6667\t1\t2", "bank\tshore\t0.3333\t0.5\t1", "'=1+1\ttwo\t1\t1\t1", "ufer\tshore\t1\t0.5\t1"]
    for options, kept in [
        ([], rows),
        (["--best", 1], [rows[0], *rows[2:]]),
        (["--min-count", 2], rows[:1]),
        (["--min-probability", 0.7], rows[2:]),
    ]:
        assert cli("smt", "dictionary", "text", "links", *options).stdout.splitlines() == kept


def test_grid_plots_links_at_their_positions():
    (axes,) = draw_grid(["a", "b"], ["x", "y", "z"], [(0, 2), (1, 0)], sure=[(0, 2)], possible=[(0, 2), (1, 1)]).axes
    assert [label.get_text() for label in axes.get_yticklabels() + axes.get_xticklabels()] == list("abxyz")
    assert [marks.get_offsets().tolist() for marks in axes.collections] == [[[2, 0], [0, 1]], [[2, 0]], [[1, 1]]]


def test_grid_escapes_tokens(cli, directory):
    write_files(text="a ||| b\n$\\x$ <script> ||| سگ\n", links="0-0\n1-0\n", gold="0-0 1p0\n")
    assert cli("smt", "grid", "text", "links", "--gold", "gold", "--last", "-o", "grid.svg").exit_code == 0
    svg = (directory / "grid.svg").read_text("utf-8")
    assert "سگ" in svg
    assert "<script>" not in svg


def test_model_rejects_swapped_sides_unless_overridden(cli, directory):
    cli("smt", "align", "de", "en", "--save", "model")
    for arguments in (["en", "de"], ["-"], ["en", "de", "--save", "new"]):
        result = cli("smt", "align", *arguments, "--model", "model", stdin="the man sees ||| der mann sieht\n")
        assert (result.exit_code, result.stdout) == (1, "")
        assert "swapped" in result.stderr
        assert "--no-check-sides" in result.stderr
    assert cli("smt", "align", "en", "de", "--model", "model", "--no-check-sides").exit_code == 0


def test_raw_text_gives_the_links_of_its_tokens(cli, directory):
    for name in ("de", "en"):
        lines = Path(name).read_text("utf-8").replace(" .", ".").replace(" ,", ",").splitlines()
        write_files(**{f"raw.{name}": "".join(f"{line.capitalize()}\n" for line in lines)})
        assert cli("smt", "tokenize", f"raw.{name}", "--lower").stdout == Path(name).read_text("utf-8")
    assert cli("smt", "align", "raw.de", "raw.en").exit_code == 1
    assert cli("smt", "align", "raw.de", "raw.en", "--tokenized").exit_code == 0
    cli("smt", "align", "raw.de", "raw.en", "--raw", "-o", "links", "--save", "model")
    assert Path("links").read_text() == cli("smt", "align", "de", "en").stdout
    assert "hund\tdog" in cli("smt", "dictionary", "raw.de", "raw.en", "links", "--raw", "--best", 1).stdout

    source, target = "Der  Hund sieht das Buch.", "The dog sees the book."
    result = cli("smt", "align", "-", "--model", "model", "--raw", "--offsets", stdin=f"{source} ||| {target}\n")
    spans = [map(int, link.replace("-", ":").split(":")) for link in result.stdout.split()]
    assert [f"{source[a:b]}={target[c:d]}" for a, b, c, d in spans] == [
        "Der=The",
        "Hund=dog",
        "sieht=sees",
        "das=the",
        "Buch=book",
        ".=.",
    ]


def test_abbreviations_and_escapes_count_as_tokenised(cli, directory):
    write_files(text="mr. smith &apos;s dog , in the u.s.\n&quot; at 3:30 , dr. no paid 1,000 ...\nat 90 km / h.\n")
    assert cli("smt", "align", "text", "text").exit_code == 0


def test_posteriors_file_contains_the_links(cli, directory):
    links = cli("smt", "align", "de", "en", "--posteriors", "posteriors").stdout
    assert links == cli("smt", "align", "de", "en").stdout
    rows = [dict(field.split(":") for field in line.split()) for line in Path("posteriors").read_text().splitlines()]
    for row, line in zip(rows, links.splitlines(), strict=True):
        assert {link for link in row if float(row[link]) > 0.5} <= set(line.split())
        assert all(float(row[link]) >= 0.5 for link in line.split())


def test_dictionary_is_read_in_either_order_and_stored(cli, directory):
    write_files(
        text="schlüssel wolken ||| clouds keys\n",
        forward="schlüssel\tkey\t0.9\nwolke\tcloud\t1\nzwerg\tdwarf\t1\nbesen\tbroom\t1\n",
        reverse="keys,schlüssel\r\nclouds,wolken\r\n",
    )
    assert cli("smt", "align", "text").stdout != "0-1 1-0\n"
    for options in (["forward", "--save", "model"], ["reverse"], ["reverse", "--columns", "2,1", "--no-header"]):
        assert cli("smt", "align", "text", "--dictionary", *options).stdout == "0-1 1-0\n"
    assert cli("smt", "align", "-", "--model", "model", stdin="besen zwerge ||| dwarfs brooms\n").stdout == "0-1 1-0\n"


def test_continued_training_saves_a_new_model(cli, directory):
    cli("smt", "align", "de", "en", "--save", "old")
    manifest = Path("old/model.json").read_bytes()
    write_files(
        more="der zwerg sieht den mann ||| the dwarf sees the man\ndas kind sieht besen ||| the child sees brooms\n" * 3
    )
    assert cli("smt", "align", "more", "--model", "old", "--save", "new").exit_code == 0
    assert Path("old/model.json").read_bytes() == manifest
    pairs = "zwerg besen ||| brooms dwarf\nbuch kind ||| child book\n"
    assert cli("smt", "align", "-", "--model", "new", stdin=pairs).stdout == "0-1 1-0\n" * 2
