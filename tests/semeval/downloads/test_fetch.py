import bz2
import gzip
import hashlib
import io
import sys
import zipfile

import pytest

import semeval
from semeval.evaluation.language_pairs import OFFICIAL
from semeval.resources import downloads
from semeval.resources.opus import locate_bitext

TASK = "/semeval2017/task2/data/uploads/semeval2017-task2.zip"
MIZAN = "/OPUS-MIZAN/v1/moses/en-fa.txt.zip"
DUMP = "/dewiki/latest/dewiki-latest-pages-articles.xml.bz2"
FASTTEXT = "/fasttext/vectors-crawl/cc.en.300.vec.gz"


def build_zip(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


def build_task_zip(gold="4\n0", scorer="first"):
    texts = {"data": "one\ttwo\nthree\tfour", "gold": gold}
    names = [f"Task/{split}/{name}.{split}" for split in ("trial", "test") for name in OFFICIAL]
    return build_zip({f"{name}.{part}.txt": texts[part] for name in names for part in texts} | {"scorer.jar": scorer})


def build_dump(*pages):
    page = "<page><title>T</title><ns>{}</ns><id>1</id><revision><text>{}</text></revision></page>"
    body = "".join(page.format(*entry) for entry in pages)
    return bz2.compress(f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'.encode())


FILES = {
    TASK: build_task_zip(),
    MIZAN: build_zip({"MIZAN.en-fa.en": "a dog\na cat\n", "MIZAN.en-fa.fa": "سگ\nگربه", "README": "Licence"}),
    DUMP: build_dump(
        (0, "Der '''Hund''' ist ein [[Haustier|Tier]].{{Infobox|a=b}}\n\n== Leben ==\nEr bellt."),
        (0, "#WEITERLEITUNG [[Hund]]"),
        (1, "Eine Diskussion."),
        (0, "Die Katze schläft."),
    ),
    FASTTEXT: gzip.compress(b"1 2\ndog 0.5 1\n"),
}
COMMANDS = {
    TASK: ["task"],
    MIZAN: ["opus", "mizan", "FA-EN"],
    DUMP: ["wikipedia", "de"],
    FASTTEXT: ["vectors", "fasttext"],
}


@pytest.fixture(autouse=True)
def _serve_files(server, tmp_path, monkeypatch):
    server.files.update(FILES)
    (tmp_path / "official.zip").write_bytes(FILES[TASK])
    monkeypatch.setattr(downloads, "TASK_SHA1", hashlib.sha1(FILES[TASK]).hexdigest())
    digest = downloads.compute_task_digest(tmp_path / "official.zip", "trial")
    monkeypatch.setattr(downloads, "TASK_DIGESTS", {"trial": digest})


def test_task_shows_its_licence_and_is_fetched_once(fetch, server, download_directory, read_files):
    result = fetch("task")
    assert "Licence: " in result.stderr
    assert read_files(download_directory) == {"semeval2017-task2.zip": FILES[TASK]}
    assert fetch("task").stdout == result.stdout
    assert len(server.requests) == 1


def test_a_reissued_zip_is_kept_only_if_its_data_is_the_same(fetch, server, download_directory, read_files):
    server.files[TASK] = build_task_zip(gold="4\n1")
    assert "does not contain the official data" in fetch("task").stderr
    assert read_files(download_directory) == {}
    server.files[TASK] = build_task_zip(scorer="second")
    assert "unknown SHA-1" in fetch("task").stderr
    assert read_files(download_directory) == {"semeval2017-task2.zip": server.files[TASK]}


def test_downloads_have_the_layout_of_a_corpora_directory(gensim, fetch, tmp_path, read_files):
    for path in (MIZAN, DUMP, FASTTEXT):
        assert fetch(*COMMANDS[path], "--corpora", tmp_path / "corpora").exit_code == 0
    assert read_files(tmp_path / "corpora") == {
        "parallel/mizan.fa-en.en": b"a dog\na cat\n",
        "parallel/mizan.fa-en.fa": "سگ\nگربه".encode(),
        "mono/wikipedia.de": "Der Hund ist ein Tier.\nEr bellt.\nDie Katze schläft.\n".encode(),
        "vectors/cc.en.300.vec.gz": FILES[FASTTEXT],
    }


def test_categories_files_and_switches_of_any_language_are_removed(gensim, fetch, server, download_directory):
    markup = (
        "__TOC__\n[[Datei:Hund.jpg|mini|Ein [[Hund]]]]Ein [[Star Trek: Voyager|Film]] über __init__ und "
        "[[wikt:Tier|Tiere]].[[Kategorie:Film|Hund]]\n__فهرست__\n[[رده:سگ\u200cها]] [[Thể loại:Chó]]\n"
        "[[Kategorie: Hunde]]\n[[fr:Chien]]\n&lt;gallery&gt;\nDatei:A.jpg|Ein Bild\n&lt;/gallery&gt;"
    )
    server.files["/ptwiki/latest/ptwiki-latest-pages-articles.xml.bz2"] = build_dump((0, markup))
    fetch("wikipedia", "pt_BR")
    assert (download_directory / "mono/wikipedia.pt").read_text("utf-8") == "Ein Film über __init__ und Tiere.\n"


@pytest.mark.parametrize("pair", ["pt_BR-en", "en-pt_BR", "pt-BR-en"])
def test_an_opus_code_keeps_its_region(pair):
    remote, file_names = locate_bitext("Books", pair, "v1")
    assert remote.url.endswith("/OPUS-Books/v1/moses/en-pt_BR.txt.zip")
    assert file_names == {"Books.en-pt_BR.en": "books-pt_br.pt-en.en", "Books.en-pt_BR.pt_BR": "books-pt_br.pt-en.pt"}


def test_without_gensim_a_dump_is_rejected_before_any_request(fetch, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert "needs gensim" in fetch("wikipedia", "de").stderr
    assert server.requests == []


def test_article_limit(gensim, fetch, download_directory, read_files):
    fetch("wikipedia", "German", "--articles", 1)
    assert read_files(download_directory) == {"mono/wikipedia.de": b"Der Hund ist ein Tier.\nEr bellt.\n"}


@pytest.mark.parametrize("path", COMMANDS)
@pytest.mark.parametrize("fault", ["not found", "html", "truncated", "empty"])
def test_a_failed_download_gives_a_message_and_no_file(fetch, server, download_directory, read_files, path, fault):
    if path == DUMP:
        pytest.importorskip("gensim")
    bodies = {"not found": None, "html": b"<!DOCTYPE html><p>Sign in", "truncated": FILES[path][:-30], "empty": b""}
    server.files[path] = bodies[fault]
    result = fetch(*COMMANDS[path])
    assert result.exit_code == 1
    assert path in result.stderr.splitlines()[-1]
    assert read_files(download_directory) == {}


def test_sides_of_different_length_are_not_kept(fetch, server, download_directory, read_files):
    server.files[MIZAN] = build_zip({"MIZAN.en-fa.en": "a\nb\n", "MIZAN.en-fa.fa": "c\n"})
    assert "have 2 and 1 lines" in fetch(*COMMANDS[MIZAN]).stderr
    assert read_files(download_directory) == {}


def test_an_existing_file_is_not_overwritten(fetch, download_directory, read_files):
    (download_directory / "parallel").mkdir(parents=True)
    (download_directory / "parallel" / "mizan.fa-en.fa").write_text("mine")
    assert fetch(*COMMANDS[MIZAN]).exit_code == 1
    assert read_files(download_directory) == {"parallel/mizan.fa-en.fa": b"mine"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["opus", "Books", "de-en"], "Give --version"),
        (["opus", "MIZAN", "fa"], "two languages"),
        (["opus", "../x", "fa-en", "--version", "v1"], "not the name or version"),
        (["wikipedia", "../x"], "neither a language tag"),
        (["vectors", "glove"], "fasttext or numberbatch"),
        (["task", "--contact", "me"], "--contact must be"),
    ],
)
def test_invalid_arguments_are_rejected_before_any_request(fetch, server, arguments, message):
    assert message in fetch(*arguments).stderr
    assert server.requests == []


def test_languages_lists_every_bundled_language(cli):
    header, *rows = (line.split("\t") for line in cli("semeval.fetch", "languages").stdout.splitlines())
    assert {row[0] for row in rows} == set(semeval.load().languages)
    assert {len(row) for row in rows} == {len(header)}


def test_list_and_clear_ignore_unrelated_files(cli, fetch, download_directory, read_files):
    cache, stage = download_directory.parent, "stages/phrases-de-0123456789abcdef"
    fetch("task")
    (cache / stage).mkdir(parents=True)
    (cache / stage / "table.npy").write_bytes(bytes(1_500_000))
    (cache / "stages" / "notes.txt").write_text("mine")
    assert f"1.5 MB  {stage}" in cli("semeval.fetch", "list", "--cache", cache).stdout
    assert cli("semeval.fetch", "clear", "--cache", cache).stdout == "Freed 1.5 MB.\n"
    assert set(read_files(cache)) == {"stages/notes.txt", "fetched/semeval2017-task2.zip"}
    cli("semeval.fetch", "clear", "--downloads", "--cache", cache)
    assert set(read_files(cache)) == {"stages/notes.txt"}
