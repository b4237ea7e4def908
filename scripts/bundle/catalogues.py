"""Catalogues that name the same things in many languages."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from .tables import Pair

Catalogue = dict[tuple[str, ...], str]

MIN_DICE = 1 / 3
CLDR_NAMES = {"language", "script", "territory", "subdivision", "displayName", "exemplarCity", "month", "day", "type"}
MULTISIMLEX_LANGUAGES = ("ar", "cy", "es", "et", "fi", "fr", "he", "pl", "ru", "sw", "yue", "zh")


def join_by_key(translated: Catalogue, english: Catalogue) -> Iterator[Pair]:
    """Pair the texts that two catalogues list under the same key."""
    return ((text, english[key]) for key, text in translated.items() if key in english)


def read_cldr_names(package: Path, language: str) -> Iterator[Pair]:
    """Yield the names of languages, countries, provinces, cities, currencies, units, months and days."""
    directory = package / "usr/share/unicode/cldr/common"
    return join_by_key(_read_cldr_locale(directory, language), _read_cldr_locale(directory, "en"))


@lru_cache(maxsize=2)
def _read_cldr_locale(common: Path, language: str) -> Catalogue:
    def iter_leaves(element: ElementTree.Element, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
        path += (element.tag, *(element.get(name, "") for name in ("type", "key", "alt", "count")))
        if element.tag in CLDR_NAMES and element.text and not {"narrow", "short", "abbreviated"} & set(path):
            yield path, element.text
        for child in element:
            yield from iter_leaves(child, path)

    paths = (common / part / f"{language}.xml" for part in ("main", "subdivisions"))
    roots = (ElementTree.parse(path).getroot() for path in paths if path.exists())
    return dict(leaf for root in roots for leaf in iter_leaves(root, ()))


def read_emoji(package: Path, language: str) -> Iterator[Pair]:
    """Yield emoji's names, and their keywords, each with the English keywords that tag most nearly the same emoji."""
    translated, english = (
        json.loads((package / "annotations" / code / "annotations.json").read_text())["annotations"]["annotations"]
        for code in (language, "en")
    )
    english_counts = Counter(word for entry in english.values() for word in entry["default"])
    tagged = defaultdict(list)
    for emoji, entry in translated.items():
        if emoji not in english:
            continue
        yield from zip(entry.get("tts", ()), english[emoji]["tts"], strict=False)
        for keyword in entry.get("default", ()):
            tagged[keyword].append(emoji)
    for keyword, emojis in tagged.items():
        cooccurrence_counts = Counter(word for emoji in emojis for word in english[emoji]["default"])
        names = " ".join(english[emoji]["tts"][0] for emoji in emojis).split()
        dice = {word: 2 * count / (len(emojis) + english_counts[word]) for word, count in cooccurrence_counts.items()}
        best = max(dice.values())
        closest = [word for word, score in dice.items() if score == best >= MIN_DICE]
        yield from ((keyword, word) for word in sorted(closest, key=lambda word: word not in names)[:2])


def read_concepts(package: Path, language: str) -> Iterator[Pair]:
    """Yield Concepticon's basic vocabulary: linguists' glosses, linked to concepts that have English names.

    It has nothing for the `MULTISIMLEX_LANGUAGES`, whose glosses include that benchmark's own translations.
    """
    if language in MULTISIMLEX_LANGUAGES:
        return
    with ZipFile(package / "pysem/data/concepticon.zip") as archive:
        glosses = json.loads(archive.read("concepticon.json")).get(language, {})
    for gloss, concepts in glosses.items():
        for _, name, *_ in concepts:
            yield from product(re.split("[,;/،]", gloss), name.lower().split(" or "))


def read_json_messages(path: Path) -> Catalogue:
    """Return every string in a JSON file, under the keys that lead to it."""

    def iter_leaves(node: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
        if isinstance(node, str):
            yield keys, node
        elif isinstance(node, dict):
            for key, child in node.items():
                yield from iter_leaves(child, (*keys, key))

    return dict(iter_leaves(json.loads(path.read_text()), ()))


def read_map_features(package: Path, language: str) -> Iterator[Pair]:
    """Yield OpenStreetMap's names for shops, crafts, buildings, landforms, sports, crops, dishes and religions."""

    def read_locale(code: str) -> Catalogue:
        messages = read_json_messages(package / "dist" / "translations" / f"{code}.json")
        return {keys[1:]: text for keys, text in messages.items() if keys[-1] not in ("terms", "placeholder")}

    for names, english in join_by_key(read_locale(language), read_locale("en")):
        yield from ((name, re.split(" / |\n", english)[0].lower()) for name in re.split("[/\n،]", names))
