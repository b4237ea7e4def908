import gzip
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embeddings import Vectors
from embeddings.files.decimals import format_rows, parse_rows
from smt.errors import EncodingError, InputError

WORDS = ["the", "1990", "no\u00a0break", "سگ", "a\u2028b", "</s>"]
CLEAN = "cat 0.5 -1.25\ndog 2 0.001\n"


def make_vectors(words=WORDS, dimension=7):
    return Vectors.from_words(words, np.random.default_rng(0).normal(size=(len(words), dimension)))


@pytest.fixture
def read_content(tmp_path):
    def write_and_read(content, name="in.vec", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Vectors.read(tmp_path / name, **options)

    return write_and_read


@pytest.mark.parametrize("name", ["a.vec", "a.bin", "a.vec.gz", "a.bin.gz", "a.txt.bz2", "a.bin.xz"])
def test_round_trip_is_exact_here_and_in_gensim(gensim, tmp_path, name):
    vectors = make_vectors()
    vectors.write(tmp_path / name)
    actual = Vectors.read(tmp_path / name)
    reference = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / name, binary=".bin" in name)
    assert actual.vocabulary.words == reference.index_to_key == WORDS
    assert np.array_equal(actual.matrix, vectors.matrix) and np.array_equal(reference.vectors, vectors.matrix)


@pytest.mark.parametrize("binary", [False, True])
def test_format_of_large_gensim_files_is_detected_by_content(gensim, tmp_path, binary):
    vectors = make_vectors([f"w{index}" for index in range(3000)], 100)
    vectors.keyed().save_word2vec_format(tmp_path / "a.w2v", binary=binary)
    assert np.array_equal(Vectors.read(tmp_path / "a.w2v").matrix, vectors.matrix)
    first = Vectors.read(tmp_path / "a.w2v", limit=2900)
    assert first.vocabulary.words == vectors.vocabulary.words[:2900]
    assert np.array_equal(first.matrix, vectors.matrix[:2900])


def test_any_float32_round_trips_through_text():
    numbers = np.random.default_rng(0).integers(2**32, size=200_000, dtype=np.uint32).view(np.float32)
    powers = np.float32([10.0**power for power in range(-45, 39)])
    numbers = np.concatenate([numbers[np.isfinite(numbers)], powers, np.nextafter(powers, 0), np.zeros(1, np.float32)])
    line = bytes(format_rows(numbers[None])[0]).decode()
    assert np.array_equal(np.array(line.split(), np.float32), numbers)
    assert np.array_equal(parse_rows([line.strip()], len(numbers))[0], numbers)


def test_round_numbers_are_written_without_trailing_zeros():
    assert bytes(format_rows(np.float32([[0.1, -2.5, 0, 300, -0.00125]]))[0]) == b" 0.1 -2.5 0 300 -0.00125\n"


@given(st.text("0123456789.+-eE x", max_size=12))
def test_parser_matches_python_or_returns_nan(text):
    (value,) = parse_rows([text], 1)[0]
    with np.errstate(over="ignore"):
        assert np.isnan(value) or value == np.float32(float(text))


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=5), min_size=1, unique=True), st.booleans())
def test_any_written_file_can_be_read(gensim, tmp_path_factory, words, binary):
    path = tmp_path_factory.getbasetemp() / ("any.bin" if binary else "any.vec")
    make_vectors(words).write(path)
    actual, reference = Vectors.read(path), gensim.models.KeyedVectors.load_word2vec_format(path, binary=binary)
    assert actual.vocabulary.words == reference.index_to_key
    assert np.array_equal(actual.matrix, reference.vectors) and np.array_equal(
        actual.matrix[0], make_vectors(words).matrix[0]
    )


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "2 2\n" + CLEAN,
        "\ufeff2 2\r\n" + CLEAN.replace("\n", " \r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        "\n\n" + CLEAN.replace("\n", "\n\n").rstrip(),
        "  cat  +.5  -125E-2\ndog 2. 1.000000000000000021e-03",
        CLEAN + "cat 9 9\n",
        "50000 2\n" + CLEAN,
        b"2 2\ncat " + struct.pack("<2f", 0.5, -1.25) + b"dog " + struct.pack("<2f", 2, 0.001),
    ],
)
def test_file_variants_equal_the_clean_file(read_content, content):
    for vectors in (
        read_content(content),
        read_content(gzip.compress(content if isinstance(content, bytes) else content.encode()), "a.gz"),
    ):
        assert vectors.vocabulary.words == ["cat", "dog"]
        assert np.array_equal(vectors.matrix, np.float32([[0.5, -1.25], [2, 0.001]]))


@pytest.mark.parametrize("header", ["", "6 2\n"])
def test_keys_may_contain_spaces_and_numbers(read_content, header):
    keys = ["windows 7", ". . .", "\u00a0", "new york", "3.14159", "web 2.0"]
    vectors = read_content(header + "".join(f"{key} 0.25 {row}\n" for row, key in enumerate(keys)))
    assert vectors.vocabulary.words == keys
    assert vectors.matrix.tolist() == [[0.25, row] for row in range(6)]


def test_key_with_a_space_is_found_after_a_round_trip(tmp_path):
    vectors = make_vectors(["new york", "york"])
    vectors.write(tmp_path / "a.vec")
    assert np.array_equal(Vectors.read(tmp_path / "a.vec").embed_terms(["new york"])[0], vectors.matrix[0])


def test_conceptnet_keys_are_selected_by_language_and_limit(read_content):
    content = "4 1\n/c/de/hund 1\n/c/en/dog 2\n/c/en/hot_dog 3\n/c/fa/سگ 4\n"
    assert read_content(content).vocabulary.words == ["dog", "hot_dog"]
    assert read_content(content, limit=1).matrix.tolist() == [[2]]
    assert read_content(content, language="fa").vocabulary.words == ["سگ"]
    with pytest.raises(InputError, match="de, en, fa"):
        read_content(content, language="it")


@pytest.mark.parametrize("key", [("ж" * 49).encode()[:97], ("a" * 96 + "語").encode()[:98], "日本語".encode()[:-1]])
@pytest.mark.parametrize("binary", [False, True])
def test_key_truncated_inside_a_character_is_skipped_and_counted(read_content, caplog, key, binary):
    keys = ["кот".encode(), key, "пёс".encode()]
    rows = [struct.pack("<2f", row, 0.5) if binary else b"%d 0.5" % row for row in range(3)]
    vectors = read_content(b"3 2\n" + b"".join(b"%b %b\n" % line for line in zip(keys, rows, strict=True)))
    assert vectors.vocabulary.words == ["кот", "пёс"]
    assert vectors.matrix.tolist() == [[0, 0.5], [2, 0.5]]
    assert len(caplog.messages) == 1 and "skipped 1 rows whose word is truncated" in caplog.text


@pytest.mark.parametrize("is_sorted", [False, True])
def test_limit_warns_only_for_an_alphabetical_file(read_content, caplog, is_sorted):
    words = [f"w{word_id:03}" for word_id in np.random.default_rng(0).permutation(200)]
    content = "".join(f"{word} 1 2\n" for word in (sorted(words) if is_sorted else words))
    assert len(read_content(content)) == 200 and not caplog.text
    assert len(read_content(content, limit=100)) == 100
    assert ("drops every word after 'w099'" in caplog.text) == is_sorted


def test_other_encodings_must_be_named(read_content):
    text, binary = "1 2\ncafé 1 2\nété 3 4".encode("latin-1"), b"1 1\ncaf\xe9 " + struct.pack("<f", 1)
    for content in text, binary:
        with pytest.raises(EncodingError, match="`encoding`"):
            read_content(content)
        assert read_content(content, encoding="latin-1").vocabulary[0] == "café"
    assert read_content(CLEAN.encode("utf-16"), encoding="utf-16").vocabulary.words == ["cat", "dog"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no vectors"),
        ("5 300\n", "no vectors"),
        ("<!DOCTYPE html><html>404</html>", "HTML"),
        ("just some text\nand more\n", "line 1"),
        (CLEAN + "\nbird 0.5", "line 4: 1 numbers, not 2"),
        (CLEAN + "bird 0.5 0.5 0.5\n", "line 3: 3 numbers, not 2"),
        ("2 2\nbird 0,5 0,25\n", "line 2: '0,25' is not a number"),
        ("2 999999\n" + CLEAN * 50_000, "line 2: 2 numbers, not 999999"),
        (CLEAN + "bird nan 1\n", "line 3: .*NaN"),
        (CLEAN + "bird 1e60 1\n", "line 3: .*infinity"),
        (b"2 2\ncat " + struct.pack("<2f", 1, 2) + b"\ndog \0\0", "truncated or corrupt at row 2 of 2"),
        (b"1 2\ncat " + struct.pack("<2f", 1, np.nan), "NaN"),
        (struct.pack("<2i", 793712314, 12), "fastText model"),
        (b"\x80\x04\x95", "pickled"),
        ("word " + "1 " * 600_000, "limit"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_corrupt_file_raises_input_error(read_content, content, message):
    with pytest.raises(InputError, match=f"in.vec.*{message}"):
        read_content(content)


def test_nan_is_never_written(tmp_path):
    with pytest.raises(InputError, match="NaN"):
        Vectors.from_words(["a"], [[np.nan]]).write(tmp_path / "a.vec")
    assert not list(tmp_path.iterdir())
