import gzip
import hashlib
import io
import json
import struct
import tarfile
from urllib.parse import urlsplit

import pytest

from semeval.resources import downloads
from semeval.resources.dictionaries.articles import Sense
from semeval.resources.dictionaries.glosses import parse_gloss, split_translation_list
from semeval.resources.dictionaries.manifest import DictionaryFile, DictionaryFormat, read_manifest
from semeval.resources.dictionaries.titles import read_json_titles
from semeval.resources.remote import RemoteFile
from smt.corpus.pairs import read_dictionary


def build_dsl(*articles):
    text = '#NAME "Test"\n\n' + "".join(
        f"{headword}\n\t[b][c darkblue]~[/c][/b] {heading}\n\t{body}\n\n" for headword, heading, body in articles
    )
    return gzip.compress(text.encode("utf-16-le"))


def build_stardict(*articles):
    definitions = index = synonyms = b""
    for article_index, (headword, part_of_speech, senses, forms) in enumerate(articles):
        definition = f"<i>{part_of_speech}</i><br><ol>{''.join(f'<li>{sense}</li>' for sense in senses)}</ol>".encode()
        index += headword.encode() + struct.pack(">xII", len(definitions), len(definition))
        synonyms += b"".join(form.encode() + struct.pack(">xI", article_index) for form in forms)
        definitions += definition
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        for suffix, content in {"dict.dz": gzip.compress(definitions), "idx": index, "syn": synonyms}.items():
            (member := tarfile.TarInfo(f"test/test.{suffix}")).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


FILES = {
    DictionaryFormat.DSL_TRANSLATIONS: build_dsl(
        (
            "kettle",
            "[p]<n>[/p] [i](vessel)[/i]",
            "[m1]ча́йник [p]<m>[/p] [c gray]/čajnik/[/c], \\[old\\] котёл /kotjól/[/m]",
        ),
        ("teakettle", "[p]<n>[/p]", "SEE: <<kettle>>"),
        ("-ness", "[p]<suffix>[/p]", "[m1]-ость[/m]"),
    ),
    DictionaryFormat.DSL_DEFINITIONS: build_dsl(("таз", "[p]<m>[/p] \\[anatomy\\]", "[m1]pelvis (bone)[/m]")),
    DictionaryFormat.STARDICT: build_stardict(
        ("бзык", "noun", ["A whim.", "(obsolete) gadfly", "whim, fad &amp; fancy", "quirk"], ["bzyk", "бзычо́к", "таз"]),
        ("бздык", "noun", ["Alternative form of бзык"], []),
        ("ъ", "character", ["hard sign"], []),
    ),
    DictionaryFormat.TSV_TITLES: (
        "Ртуть\tMercury (element)\nКатегория:Реки\tCategory:Rivers\nЛук (значения)\tBow (disambiguation)\n"
    ).encode(),
}


@pytest.fixture
def small_manifest(server, monkeypatch):
    files = []
    for file_format, content in FILES.items():
        server.files[f"/{file_format}"] = content
        remote = RemoteFile(f"https://example.invalid/{file_format}", "CC0", hashlib.sha256(content).hexdigest())
        files.append(DictionaryFile(file_format, remote))
    monkeypatch.setattr(downloads, "read_manifest", lambda: {"ru": files})


def test_all_formats_become_clean_lexicons_once(small_manifest, fetch, server, download_directory, read_files):
    result = fetch("dictionaries", "Russian")
    assert {name: content.decode() for name, content in read_files(download_directory).items()} == {
        "lexicons/wiktionary-translations.ru-en.tsv": "чайник\tkettle\nкотёл\tkettle\n",
        "lexicons/wiktionary-definitions.ru-en.tsv": (
            "бзык\twhim\nбзык\tfad & fancy\nбзык\tquirk\nбздык\twhim\nбздык\tfad & fancy\nбздык\tquirk\nтаз\tpelvis\n"
        ),
        "lexicons/wiktionary-primary.ru-en.tsv": (
            "бзык\twhim\nбзык\tfad & fancy\nбздык\twhim\nбздык\tfad & fancy\nтаз\tpelvis\n"
        ),
        "lexicons/wiktionary-forms.ru-en.tsv": "бзычок\twhim\nбзычок\tfad & fancy\n",
        "lexicons/wikipedia-articles.ru-en.tsv": "Ртуть\tMercury (element)\nЛук\tBow\n",
    }
    assert fetch("dictionaries", "ru").stdout == result.stdout
    assert len(server.requests) == len(FILES)


def test_a_changed_file_yields_no_lexicon(small_manifest, fetch, server, download_directory):
    server.files["/tsv-titles"] += b"x\ty\n"
    assert "SHA-256" in fetch("dictionaries", "ru").stderr.splitlines()[-1]
    assert not (download_directory / "lexicons").exists()


def test_an_unavailable_language_is_rejected_before_any_request(fetch, server):
    assert "no dictionaries for zu. Choose from ar, " in fetch("dictionaries", "fa,zu").stderr
    assert server.requests == []


@pytest.mark.parametrize(
    ("part_of_speech", "text", "expected"),
    [
        ("verb", "(transitive) to mend, to repair something (a (small) fault)", ["mend", "repair"]),
        ("verb", "to make or become very much wider, to widen", ["widen"]),
        ("noun", "A warden: an official in charge of a prison.", ["warden"]),
        ("noun", "a kind of flatbread; cap or hat", ["flatbread", "cap", "hat"]),
        ("noun", "resident or native of Lyon, France", []),
        ("noun", "a tool for cutting hard stone, used by masons, in the north", []),
        ("noun", "someone who bakes", []),
        ("adj", "Of or pertaining to glaciers", ["glaciers"]),
        ("noun", "Synonym of tuf: tuff", ["tuff"]),
        ("noun", "plural of bateau (“boat”)", ["boat"]),
        ("noun", "a form of address", ["form of address"]),
        ("name", "Mount Ararat, Turkey", ["Mount Ararat"]),
        ("name", "a village in Savoie, France", []),
        ("name", "a male given name, equivalent to English John", ["John"]),
    ],
)
def test_translations_of_a_gloss(part_of_speech, text, expected):
    assert parse_gloss(Sense(part_of_speech, text)).translations == expected


def test_a_translation_table_loses_its_notes():
    text = "(of: 由 /yóu/ ...) 組成, 组成 /zǔchéng, zucheng/; [formal, rare] 构成; Roman: kuća"
    assert split_translation_list(text) == ["組成", "组成", "构成", "kuća"]


def test_persian_titles_regain_their_qualifiers_and_split_parts(tmp_path):
    titles = {f"{name}  crater": [f"{persian} دهانه"] for name, persian in (("a", "آ"), ("b", "بی"), ("c", "سی"))}
    titles |= {"waco texas": ["ویکو", "تگزاس"], "texas": ["تگزاس"], "plano": ["پلانو", "تگزاس"]}
    titles |= {"tide": ["کشند ابهام\u200cزدایی", "جزرومد"], "list of lakes": ["فهرست"]}
    words = [{"EnglishWord": english, "Meanings": meanings} for english, meanings in titles.items()]
    (path := tmp_path / "A.json").write_text(json.dumps({"Words": words}), "utf-8-sig")
    assert list(read_json_titles([path]))[2:] == [
        ("سی (دهانه)", "c (crater)"),
        ("ویکو تگزاس", "waco texas"),
        ("تگزاس", "texas"),
        ("پلانو", "plano"),
        ("کشند", "tide"),
        ("جزرومد", "tide"),
    ]


def test_the_published_welsh_files(fetch, server, download_directory, shared_data):
    for file in read_manifest()["cy"]:
        path = urlsplit(file.remote.url).path
        server.files[path] = (shared_data / "mirror" / path[1:].replace("%20", " ")).read_bytes()
    assert fetch("dictionaries", "cy").exit_code == 0
    for path in (download_directory / "lexicons").iterdir():
        assert len(read_dictionary(path)) == path.read_bytes().count(b"\n") > 5000
    assert ("nodwydd", "needle") in read_dictionary(download_directory / "lexicons/wiktionary-definitions.cy-en.tsv")
