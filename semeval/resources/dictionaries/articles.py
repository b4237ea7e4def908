"""Readers of the DSL and StarDict editions of Wiktionary."""

import gzip
import html
import re
import struct
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_DSL_ARTICLE = re.compile(r"^([^\s#].*)\n((?:[ \t].*\n?)+)", re.MULTILINE)
_DSL_PART_OF_SPEECH = re.compile(r"\[p\]<([^<>]*)>")
_DSL_LABELS = re.compile(r"\\\[.*?\\\]")
_DSL_SENSE = re.compile(r"\[m1\](.*?)\[/m\]")
_DSL_MARKUP = re.compile(r"\[p\].*?\[/p\]|\[c gray\].*?\[/c\]|(?<!\\)\[/?[a-z][^\[\]\\]*\]|<<|>>")

_STARDICT_INDEX_ENTRY = re.compile(rb"([^\0]*)\0(.{8})", re.DOTALL)
_STARDICT_SYNONYM_ENTRY = re.compile(rb"([^\0]*)\0(.{4})", re.DOTALL)
_STARDICT_SECTION = re.compile(r"<i>(.*?)</i><br><ol>(.*?)</ol>", re.DOTALL)
_STARDICT_SENSE = re.compile(r"<li>(.*?)</li>", re.DOTALL)


class Sense(NamedTuple):
    """One numbered meaning of a headword."""

    part_of_speech: str
    text: str
    """A definition or a list of translations as plain text, with its labels and notes in brackets."""


class Article(NamedTuple):
    """One entry of a Wiktionary edition."""

    headword: str
    senses: list[Sense]
    forms: list[str]
    """Inflected forms, alternative spellings and romanisations of the headword."""


def read_dsl(path: Path) -> Iterator[Article]:
    """Yield the articles of a gzipped UTF-16 DSL file. A headword may have several."""
    with gzip.open(path, "rt", encoding="utf-16-le") as stream:
        text = stream.read().removeprefix("\ufeff")
    for headword, body in _DSL_ARTICLE.findall(text):
        heading = body.partition("\n")[0]
        part_of_speech = match[1] if (match := _DSL_PART_OF_SPEECH.search(heading)) else ""
        labels = "".join(_DSL_LABELS.findall(heading)[:1])
        senses = [Sense(part_of_speech, _strip_dsl_markup(f"{labels} {line}")) for line in _DSL_SENSE.findall(body)]
        yield Article(_strip_dsl_markup(headword), senses, [])


def _strip_dsl_markup(text: str) -> str:
    return _DSL_MARKUP.sub("", text).replace("\\", "").strip()


def read_stardict(path: Path) -> Iterator[Article]:
    """Yield the articles of a tar archive that holds a StarDict dictionary with HTML definitions and 32-bit offsets."""
    members = {}
    with tarfile.open(path) as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                members[Path(member.name).suffix] = stream.read()
    definitions = gzip.decompress(members[".dz"]) if ".dz" in members else members[".dict"]
    forms = defaultdict(list)
    for form, article_index in _STARDICT_SYNONYM_ENTRY.findall(members.get(".syn", b"")):
        forms[int.from_bytes(article_index)].append(form.decode())
    for article_index, (headword, location) in enumerate(_STARDICT_INDEX_ENTRY.findall(members[".idx"])):
        offset, size = struct.unpack(">II", location)
        senses = [
            Sense(part_of_speech, html.unescape(re.sub("<[^<>]*>", "", text)))
            for part_of_speech, items in _STARDICT_SECTION.findall(definitions[offset : offset + size].decode())
            for text in _STARDICT_SENSE.findall(items)
        ]
        yield Article(headword.decode(), senses, forms[article_index])
