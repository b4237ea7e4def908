import pytest

import semeval
from semeval.resources.cache import get_cache_directory
from semeval.resources.corpora import find_language_files
from smt.errors import InputError


def create_files(directory, *names, content=b""):
    for name in names:
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_bytes(content)
    return directory


def test_files_are_found_by_name_in_either_direction(tmp_path, caplog):
    names = ["parallel/a.en-fr.FR.gz", "parallel/a.en-fr.en", "lexicons/b.en-fr.tsv", "mono/d.fr.xz", "mono/README"]
    (files,) = find_language_files(create_files(tmp_path, *names), "en").values()
    assert [file.path.name for file in (*files.parallel[0], *files.mono)] == ["a.en-fr.FR.gz", "a.en-fr.en", "d.fr.xz"]
    assert files.lexicons[0].languages == ("en", "fr")
    assert "README" in caplog.text


@pytest.mark.parametrize(
    ("name", "language"),
    [("lexicons/a.deu-eng.tsv", "de"), ("lexicons/a.pt_BR-en.csv", "pt"), ("a.fr-en.tsv", "fr"), ("en-yue.txt", "yue")],
)
def test_dictionary_is_found_under_any_tag_and_at_the_top_level(tmp_path, name, language):
    assert len(find_language_files(create_files(tmp_path, name), "en")[language].lexicons) == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("parallel/a.fr-en.fr", r"add a\.fr-en\.en"),
        ("lexicons/a.de-fa.tsv", r"a\.de-fa\.tsv does not pair"),
        ("lexicons/glossary.tsv", r"glossary\.tsv does not give its languages"),
        ("parallel/a.fr-en.de", "does not end in one of its two languages"),
    ],
)
def test_unusable_file_is_named(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        find_language_files(create_files(tmp_path, name, "lexicons/b.fr-en.tsv"), "en")


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("hundo\tdog\nkato\tcat\nfromaĝo\tcheese\n", "utf-8"),
        ("hundo\tdog\nkato\tcat\nfromaĝo\tcheese\n", "iso-8859-3"),
        ("hundo\tm\tdog\nkato\tm\tcat\nfromaĝo\tf\tcheese\n", "utf-8"),
        ("dog\thundo\ncat\tkato\ncheese\tfromaĝo\nhouse\tdomo\nwater\takvo\n", "utf-8"),
    ],
    ids=["plain", "encoding", "gender column", "swapped columns"],
)
def test_dictionary_adds_a_language(tmp_path, content, encoding):
    corpora = create_files(tmp_path, "lexicons/mine.eo-en.tsv", content=content.encode(encoding))
    system = semeval.load(corpora=corpora, encoding=encoding, without="translit")
    for term, expected in ("hundo", "dog"), ("fromaĝo", "cheese"):
        phrases = [phrase for phrase, _ in system.explain(f"eo:{term}", "en:dog").first.translations]
        assert phrases in ([expected], [expected, term])  # the English vocabulary has "hundo" too


def test_cache_is_temporary_without_a_writable_home(tmp_path, monkeypatch):
    monkeypatch.delenv("PIVOTSIM_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: create_files(tmp_path, "file") / "file" / name)
    assert get_cache_directory().is_dir()
