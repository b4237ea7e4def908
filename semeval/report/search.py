"""Exports the scorer's normalisation to the report's search box, as a table of characters."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from semeval.languages import get_lookup_key

# Latin, Greek, Cyrillic, Hebrew and Arabic; Latin additions; punctuation, and the invisible characters.
_QUERY_RANGES = (range(0x20, 0x700), range(0x1E00, 0x1F00), range(0x2000, 0x2070))
_HAN_RANGE = range(0x4E00, 0xA000)


def build_character_map(terms: Iterable[str], language: str) -> dict[str, str]:
    """Return the look-up key of each character whose key is not its lower case, after NFKC.

    The table covers the characters of `terms`, and those of a query that normalise to them or to nothing.
    """
    term_characters = set(unicodedata.normalize("NFKC", "".join(terms)))
    keys = {character: get_lookup_key(character, language) for character in term_characters}
    key_characters = set("".join(keys.values()))
    has_han = any(ord(character) in _HAN_RANGE for character in term_characters)
    for code_points in _QUERY_RANGES + (_HAN_RANGE,) * has_han:
        keys |= _find_irregular_keys(code_points, language)
    return {
        character: key
        for character, key in sorted(keys.items())
        if key != character.lower() and key_characters.issuperset(key)
    }


@cache
def _find_irregular_keys(code_points: range, language: str) -> dict[str, str]:
    characters = (character for character in map(chr, code_points) if unicodedata.is_normalized("NFKC", character))
    return {
        character: key for character in characters if (key := get_lookup_key(character, language)) != character.lower()
    }
