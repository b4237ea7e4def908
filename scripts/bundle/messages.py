"""The translated interfaces and manuals of free software."""

import gettext
import html
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from .catalogues import Catalogue, join_by_key, read_json_messages
from .sources import Sources
from .tables import Pair

QT_MESSAGES, QT_END, QT_TRANSLATION, QT_SOURCE = 0x69, 1, 3, 6
_MARKUP = re.compile(r"<[^>]*>|&\w+;|\{\{.*\}\}|%[\w.$-]+%?|\$\(?\w+\)?|\{[^{}]*\}|\\n|\.\.\.|…|'''?|https?://\S+")
_ACCELERATOR = re.compile(r"\([_~&].\)|[_~&](?=\w)")


def read_mediawiki(package: Path, language: str) -> Iterator[Pair]:
    """Yield the interface messages of MediaWiki and its extensions."""
    for path in _find_files(package, "**/i18n/**/en.json"):
        if (translated_path := path.with_stem(language)).exists():
            yield from join_by_key(read_json_messages(translated_path), read_json_messages(path))


def read_gettext_packages(sources: Sources, packages: Iterable[str], language: str) -> Iterator[Pair]:
    """Yield the translated messages of the named Debian packages, without markup."""
    for package in packages:
        yield from map(strip_markup, read_gettext(sources.unpack_debian(package), language))


@cache
def _find_files(package: Path, pattern: str) -> list[Path]:
    return sorted(package.glob(pattern))


def read_gettext(package: Path, language: str) -> Iterator[Pair]:
    """Yield the translated messages in a package's compiled catalogues."""
    for path in _find_files(package, "usr/**/*.mo"):
        if re.search(rf"[/-]{language}(_(IR|{language.upper()}))?(/LC_MESSAGES/|\.mo$)", str(path)):
            messages = {}
            with path.open("rb") as stream, suppress(UnicodeDecodeError):  # gettext cannot read a Latin-1 header
                messages = gettext.GNUTranslations(stream)._catalog  # type: ignore[attr-defined]
            for key, text in messages.items():
                if key and isinstance(key, str):  # not the header, nor a plural form
                    yield text, key.rpartition("\x04")[2]


def read_qt(package: Path, language: str) -> Iterator[Pair]:
    """A .qm file is a header and tagged sections. The section of messages is a run of tagged fields in its turn."""
    for path in sorted(package.glob(f"usr/**/{language}.qm")):
        fields = {}
        for tag, value in _parse_tagged_fields(
            dict(_parse_tagged_fields(path.read_bytes()[16:])).get(QT_MESSAGES, b"")
        ):
            fields[tag] = value
            if tag == QT_END:
                yield fields[QT_TRANSLATION].decode("utf-16-be"), fields[QT_SOURCE].decode()


def _parse_tagged_fields(data: bytes) -> Iterator[tuple[int, bytes]]:
    start = 0
    while start < len(data):
        tag, length = (QT_END, 0) if data[start] == QT_END else struct.unpack_from(">Bi", data, start)
        yield tag, data[start + 5 : start + 5 + length]
        start += 1 if tag == QT_END else 5 + max(length, 0)


def read_firefox(package: Path) -> Catalogue:
    """Return the one-line messages of a language pack: `name = text`, and below it maybe `.attribute = text`."""
    messages: Catalogue = {}
    with ZipFile(next(package.glob("usr/lib/firefox-esr/browser/extensions/*.xpi"))) as archive:
        for file in (Path(name) for name in archive.namelist() if name.endswith((".ftl", ".properties"))):
            parent = ""
            for name, text in re.findall(r"^ *([\w.-]+) *=(.*)", archive.read(str(file)).decode(), re.MULTILINE):
                parent = parent if name.startswith(".") else name
                messages[file.name, parent, name] = text
    return messages


def read_handbook(package: Path, locale: str) -> Iterator[Pair]:
    """Yield sentence pairs of the Debian Administrator's Handbook, whose translations keep its paragraphs."""
    directory = package / "usr/share/doc/debian-handbook/html"
    for path in sorted((directory / locale).glob("*.html")):
        for paragraphs in zip(_read_paragraphs(path), _read_paragraphs(directory / "en-US" / path.name), strict=True):
            sentences, english = (re.split(r"(?<=[.!?؟]) ", paragraph) for paragraph in paragraphs)
            if len(sentences) == len(english):
                yield from zip(sentences, english, strict=True)


def _read_paragraphs(path: Path) -> list[str]:
    blocks = re.findall(r'<div class="para">(.*?)</?div', path.read_text(), re.DOTALL)
    return [" ".join(html.unescape(re.sub("<[^>]*>", "", block)).split()) for block in blocks]


def strip_markup(messages: Pair) -> Pair:
    """Return a message and its translation without their tags, placeholders and keyboard accelerators."""
    text, english = (" ".join(_ACCELERATOR.sub("", _MARKUP.sub(" ", side)).split()).strip(" :") for side in messages)
    return text, english
