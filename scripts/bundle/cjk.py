"""The Chinese and Japanese dictionaries CC-CEDICT, EDICT and ENAMDICT, and the variants of Chinese characters."""

import bz2
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from pathlib import Path

from .tables import Pair
from .terms import strip_annotations

_CEDICT_ENTRY = re.compile(r"^(\S+) (\S+) \[(.*?)\] /(.*)/", re.MULTILINE)
_CEDICT_REFERENCE = re.compile(
    r"surname |CL:|see |used in |abbr\. |also |Taiwan pr|Kangxi radical|classifier|.*variant of "
)
_EDICT_ENTRY = re.compile(r"^(\S+) (?:\[(\S+)\] )?/(.*)/", re.MULTILINE)
_EDICT_RARE_FORM = re.compile(r"\((?:arch|obs|obsc|rare|oK|iK|ok|ik|io|rK|sK|yoji)\)")
_UNIHAN_VARIANT = re.compile(r"^U\+(\w+)\tkSimplifiedVariant\tU\+(\w+)$", re.MULTILINE)


def read_cedict(path: Path) -> Iterator[Pair]:
    """Yield each simplified headword with its glosses; a common word's before those of a name that is spelt alike."""
    for _, simplified, _, glosses in sorted(_read_cedict_entries(path), key=lambda entry: entry[2][0].isupper()):
        for gloss in re.split("[/;]", strip_annotations(glosses)):
            if not _CEDICT_REFERENCE.match(gloss.strip()):
                yield simplified, gloss.partition(",")[0]


def find_simplified_characters(cedict_path: Path, unihan_path: Path) -> dict[str, str]:
    """Return each traditional character's simplified form: the usual one in CC-CEDICT, or else Unihan's."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for traditional, simplified, *_ in _read_cedict_entries(cedict_path):
        for character, variant in zip(traditional, simplified, strict=False):
            counts[character][variant] += 1
    variants = _UNIHAN_VARIANT.findall(bz2.decompress(unihan_path.read_bytes()).decode())
    forms = {chr(int(character, 16)): chr(int(variant, 16)) for character, variant in variants}
    for character, variant_counts in counts.items():
        forms[character] = variant_counts.most_common(1)[0][0]
    resolved = {character: forms.get(form, form) for character, form in sorted(forms.items())}
    return {character: form for character, form in resolved.items() if character != form == resolved.get(form, form)}


def read_edict(path: Path, frequent_words: Container[str]) -> Iterator[Pair]:
    """Yield headwords with their glosses, common words first; also the reading of a word usually written in kana.

    A rare headword that is not among `frequent_words` gets only its first gloss.
    """
    entries = _EDICT_ENTRY.findall(path.read_text("euc-jp"))
    for headword, reading, text in sorted(entries, key=lambda entry: "(P)" not in entry[2]):
        first_sense = text.partition("(2)")[0]
        if not _EDICT_RARE_FORM.search(first_sense):
            glosses = [gloss for gloss in strip_annotations(text).split("/") if gloss.strip()]
            for form in (headword, reading) if reading and "(uk)" in first_sense else (headword,):
                is_common = "(P)" in text or form in frequent_words
                yield from ((form, gloss) for gloss in glosses[: None if is_common else 1])


def read_enamdict(path: Path, names: Container[str]) -> Iterator[Pair]:
    """Yield the foreign names in katakana whose English form is among `names`."""
    for headword, text in re.findall(r"^([ァ-ヶー・]+) /(.*)/", path.read_text("euc-jp"), re.MULTILINE):
        yield from ((headword, name) for gloss in text.split("/") if (name := strip_annotations(gloss)) in names)


def _read_cedict_entries(path: Path) -> list[tuple[str, str, str, str]]:
    """Return (traditional, simplified, pinyin, glosses) for each entry."""
    return _CEDICT_ENTRY.findall(gzip.decompress(path.read_bytes()).decode())
