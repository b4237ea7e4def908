import gzip
import lzma

import pytest

from smt.errors import EncodingError, InputError
from smt.io.paths import check_output_paths, infer_language
from smt.io.streams import MAX_LINE_LENGTH, open_output, read_lines


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"a\nb\n", ["a", "b"]),
        (b"a\nb", ["a", "b"]),
        (b"\xef\xbb\xbfa\r\nb\r\n", ["a", "b"]),
        (b"a\n\n\nb\n", ["a", "", "", "b"]),
        ("a\rb\u2028c\x85d\x0ce\n".encode(), ["a\rb\u2028c\x85d\x0ce"]),
        (b"", []),
    ],
)
def test_only_a_line_feed_ends_a_line(tmp_path, data, lines):
    (tmp_path / "text").write_bytes(data)
    assert list(read_lines(tmp_path / "text")) == lines


def test_bare_carriage_returns_on_request(tmp_path):
    (tmp_path / "text").write_bytes(b"a\rb\r\nc\r")
    assert list(read_lines(tmp_path / "text", bare_cr=True)) == ["a", "b", "c"]


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz"])
def test_round_trip_across_blocks(tmp_path, suffix):
    lines = [f"سگ {number} ß" for number in range(60_000)]
    with open_output(tmp_path / f"text{suffix}") as stream:
        stream.write("\r\n".join(lines))
    assert list(read_lines(tmp_path / f"text{suffix}")) == lines


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_encoding_is_not_guessed(tmp_path, encoding):
    (tmp_path / "text").write_text("Hund\nTür\n", encoding)
    with pytest.raises(EncodingError, match=rf"text, line {2 if encoding == 'cp1252' else 1}.*`encoding`"):
        list(read_lines(tmp_path / "text"))
    assert list(read_lines(tmp_path / "text", encoding)) == ["Hund", "Tür"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("page", b"\n<!DOCTYPE html>\n<html>404", "HTML page"),
        ("commented", b"<!-- a -- b -->\n<html lang=en>\n<head>", "HTML page"),
        ("long", b"a\n" + b"x" * (2 * MAX_LINE_LENGTH), "line 2: over the limit of 1,000,000"),
        ("short.gz", gzip.compress(b"text\n" * 99)[:-9], "truncated"),
        ("short.xz", lzma.compress(b"text\n" * 99)[:-9], "truncated"),
        ("plain.bz2", b"text\n", "not compressed"),
        ("wide", "text".encode("utf-16-le"), "`encoding`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_file_is_rejected(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        list(read_lines(tmp_path / name))


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "out") as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_output_that_is_an_input_is_rejected(tmp_path):
    (tmp_path / "in").write_text("text")
    (tmp_path / "link").symlink_to(tmp_path / "in")
    for output, source in [("in", "in"), ("link", "in"), ("in", "."), (".", "in")]:
        with pytest.raises(InputError):
            check_output_paths([tmp_path / output], [tmp_path / source])
    check_output_paths([tmp_path / "new", None], [tmp_path / "in", "-"])


def test_language_is_inferred_from_the_suffix():
    assert [infer_language(name) for name in ("train.fr.xz", "a.de-en.EN", "text.txt", "b.gz")] == [
        "fr",
        "en",
        None,
        None,
    ]
