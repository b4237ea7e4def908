"""The downloadable dictionary files, each pinned to a commit and a SHA-256 digest."""

import csv
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from semeval.resources.remote import RemoteFile

MANIFEST_PATH = Path(__file__).with_name("manifest.tsv")


class DictionaryFormat(StrEnum):
    """The format of a downloadable file, which selects its reader."""

    DSL_TRANSLATIONS = "dsl-translations"
    """The translation tables of Wiktionary's English entries, in Lingvo's DSL."""
    DSL_DEFINITIONS = "dsl-definitions"
    """Wiktionary's English definitions of another language's words, in DSL."""
    STARDICT = "stardict"
    """The same definitions with inflected forms, as a StarDict archive."""
    TSV_TITLES = "tsv-titles"
    """Wikipedia titles linked through Wikidata: title, tab, English title."""
    JSON_TITLES = "json-titles"
    """Persian Wikipedia titles with their English titles, without punctuation."""


_WIKTIONARY_LICENCE = "CC BY-SA 3.0; by Wiktionary's contributors"
_TITLE_LICENCES = {
    DictionaryFormat.TSV_TITLES: "CC0; by Wikidata's contributors",
    DictionaryFormat.JSON_TITLES: "Apache-2.0; Wikipedia's titles, compiled by Vahid Nasiri",
}


class DictionaryFile(NamedTuple):
    """One row of the manifest."""

    format: DictionaryFormat
    remote: RemoteFile


def read_manifest() -> dict[str, list[DictionaryFile]]:
    """Return the files of each language, by primary language subtag."""
    files: dict[str, list[DictionaryFile]] = {}
    with MANIFEST_PATH.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            file_format = DictionaryFormat(row["format"])
            remote = RemoteFile(row["url"], _TITLE_LICENCES.get(file_format, _WIKTIONARY_LICENCE), row["sha256"])
            for language in row["languages"].split(","):
                files.setdefault(language, []).append(DictionaryFile(file_format, remote))
    return files
