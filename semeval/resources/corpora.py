"""Finds each language's training data: in the bundle, and in a directory with `parallel/`, `lexicons/` and `mono/`."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from semeval.languages.tags import resolve_language, split_language_tags
from semeval.resources.cache import TASK_ZIP
from smt.errors import InputError
from smt.io.encodings import select_encoding
from smt.io.paths import strip_compression_suffix

logger = logging.getLogger(__name__)

_TAG = r"[A-Za-z]{2,3}(?:[-_](?:[A-Za-z]{2}|[A-Za-z]{4}|\d{3}))*"
_PAIR = rf"(?P<pair>{_TAG}[-_]{_TAG})"
_TABLE_SUFFIX = r"\.(?i:tsv|csv|txt)"
_NAME_PATTERNS = {
    "lexicons": re.compile(rf"(?:.*\.)?{_PAIR}{_TABLE_SUFFIX}"),
    "parallel": re.compile(rf"(?P<stem>(?:.*\.)?{_PAIR})\.(?P<side>{_TAG})"),
    "mono": re.compile(rf".*\.(?!(?i:txt|md)$)(?P<side>{_TAG})(?i:\.txt)?"),
}
_LAYOUT = "lexicons/NAME.xx-en.tsv; parallel/NAME.xx-en.xx and parallel/NAME.xx-en.en; mono/NAME.xx"
_OTHER_DOWNLOADS = ("vectors", TASK_ZIP)


class InputFile(NamedTuple):
    """A text file, and the encoding to read it with."""

    path: Path
    encoding: str = "utf-8"


class LexiconFile(NamedTuple):
    """A user's dictionary between one language and the pivot."""

    file: InputFile
    languages: tuple[str, str]
    """In the order of the file's name."""


class ParallelFiles(NamedTuple):
    """The two sides of a sentence-aligned text."""

    source: InputFile
    target: InputFile
    """The side in the pivot language."""


@dataclass
class LanguageFiles:
    """The user's training data for one language."""

    parallel: list[ParallelFiles] = field(default_factory=list)
    lexicons: list[LexiconFile] = field(default_factory=list)
    mono: list[InputFile] = field(default_factory=list)


class BundleFiles(NamedTuple):
    """The bundle's data for one language."""

    lexicons: list[Path]
    senses: list[Path]
    parallel: list[ParallelFiles]
    transliterator: Path | None


def list_bundled_languages(directory: Path) -> list[str]:
    """Return the languages other than English that the bundle in `directory` has dictionaries for."""
    return sorted({path.name.split(".")[1].removesuffix("-en") for path in (directory / "lexicons").iterdir()})


def find_bundle_files(directory: Path, language: str) -> BundleFiles:
    """Return the files of `language` in the bundle in `directory`; none if it lacks the language."""
    sides = (sorted(directory.glob(f"parallel/*.{language}-en.{side}.xz")) for side in (language, "en"))
    return BundleFiles(
        sorted(directory.glob(f"lexicons/*.{language}-en.tsv.xz")),
        sorted(directory.glob(f"senses/*.{language}.tsv.xz")),
        [ParallelFiles(InputFile(source), InputFile(target)) for source, target in zip(*sides, strict=True)],
        next(directory.glob(f"transliterators/{language}.*"), None),
    )


def find_language_files(directory: Path, pivot: str, encoding: str = "utf-8") -> dict[str, LanguageFiles]:
    """Return the files in `directory` by language. A file that is not used causes an error or a warning."""
    files: dict[str, LanguageFiles] = defaultdict(LanguageFiles)
    bitexts: dict[str, dict[str, InputFile]] = defaultdict(dict)
    for role, path, name in _classify_files(directory):
        file = InputFile(path, select_encoding(path, encoding))
        if role == "mono":
            files[resolve_language(name["side"])].mono.append(file)
        elif not (languages := _parse_pivot_pair(name["pair"], pivot, path)):
            continue
        elif role == "lexicons":
            files[languages[languages[0] == pivot]].lexicons.append(LexiconFile(file, languages))
        else:
            bitexts[name["stem"].lower()][resolve_language(name["side"])] = file
            if resolve_language(name["side"]) not in languages:
                raise InputError(f"{path} does not end in one of its two languages, {' and '.join(languages)}.")
    for stem, sides in bitexts.items():
        if len(sides) < 2:
            ((side, file),) = sides.items()
            other = next(code for code in split_language_tags(stem.rpartition(".")[2]) if code != side)
            raise InputError(f"{file.path} has no other side: add {stem}.{other} beside it, or remove it.")
        target = sides.pop(pivot)
        ((language, source),) = sides.items()
        files[language].parallel.append(ParallelFiles(source, target))
    if not files:
        raise InputError(f"{directory} holds no corpora. Give a directory with any of: {_LAYOUT}.")
    return dict(sorted(files.items()))


def _classify_files(directory: Path) -> Iterator[tuple[str, Path, re.Match[str]]]:
    """Yield each file's role and its parsed name. Dictionaries and bitexts may also lie in `directory` itself."""
    seen: dict[tuple[str, str], Path] = {}
    paths = sorted(
        path for pattern in ("[!.]*", *(f"{role}/[!.]*" for role in _NAME_PATTERNS)) for path in directory.glob(pattern)
    )
    for path in paths:
        name, is_top_level = strip_compression_suffix(path), path.parent == directory
        if is_top_level and (name in _NAME_PATTERNS or name in _OTHER_DOWNLOADS):
            continue
        roles = ("lexicons", "parallel") if is_top_level else (path.parent.name,)
        role, match = next(
            ((role, match) for role in roles if (match := _NAME_PATTERNS[role].fullmatch(name))), ("", None)
        )
        if not match and name.lower().endswith((".tsv", ".csv")):
            raise InputError(f"The name of {path} does not give its languages. Name it as in {_LAYOUT}, or remove it.")
        if not match:
            logger.warning("Skipping %s: corpora are named as in %s.", path, _LAYOUT)
        elif (original := seen.setdefault((role, name.lower()), path)) != path:
            logger.warning("Skipping %s: it is taken for a copy of %s.", path, original)
        else:
            yield role, path, match


def _parse_pivot_pair(pair: str, pivot: str, path: Path) -> tuple[str, str] | None:
    """Return the two languages of `pair` if one is `pivot`. A pivot other than English may leave files unused."""
    languages = split_language_tags(pair)
    if len(set(languages)) == len(languages) == 2 and pivot in languages:
        return languages[0], languages[1]
    problem = f"{path} does not pair one language with the pivot language {pivot!r}"
    if pivot == "en":
        raise InputError(f"{problem}, so it cannot be used. Remove it, or correct the languages in its name.")
    logger.warning("%s, and is skipped.", problem)
    return None
