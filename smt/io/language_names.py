"""Languages by name or code, and their scripts, from CLDR. The data is loaded on first use."""

from collections.abc import Collection
from functools import cache
from typing import Any

import regex

_COMMON_CODES = frozenset(
    regex.findall(
        r"\w+",
        "ar bg bn ca cs cy da de el en es et eu fa fi fr gl he hi hr hu id it ja ko lt lv ms nb nl no pl pt ro ru sk "
        "sl sr sv sw th tr uk ur vi zh",
    )
)
_SYNONYMS = {"nb": "no", "no": "nb", "tl": "fil"}
_COMPOSITE_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}


def find_language(name: str, expected: Collection[str] = ()) -> str | None:
    """Return the code of the language that the lower-case `name` is a code or, in any language, a name of.

    Many words and abbreviations are codes or names of small languages, so those count only if they are `expected`.
    """
    if name in expected or name in _COMMON_CODES:
        return _match_expected(name, expected) or name
    if len(name) <= 3 and name.isascii():
        is_long_code = expected and len(name) == 3 and name.isalpha()
        return _match_expected(_standardise_code(name), expected) if is_long_code else None
    from language_data.names import get_trie_value, normalize_name

    trie, key = _load_name_trie(), normalize_name(name)
    code = get_trie_value(trie, key).partition("-")[0] if key in trie else ""
    return _match_expected(code, expected) or (code if len(code) == 2 else None)


def is_in_script(term: str, language: str) -> bool:
    """Return whether `term` has a letter of the script in which `language` is usually written."""
    return bool(_compile_script_pattern(language).search(term))


def _standardise_code(code: str) -> str | None:
    from langcodes import Language

    return Language.get(code).language


def _match_expected(code: str | None, expected: Collection[str]) -> str | None:
    return next((language for language in expected if code in (language, _SYNONYMS.get(language, language))), None)


@cache
def _load_name_trie() -> Any:
    """Load the index behind `langcodes.find`, which would also accept a prefix: German for ``Germany``."""
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(data_filename("trie/und/name_to_language.marisa"))


@cache
def _compile_script_pattern(language: str) -> regex.Pattern[str]:
    from langcodes import Language

    script = Language.get(language).maximize().script or "Latn"
    return regex.compile("|".join(rf"\p{{Script={name}}}" for name in _COMPOSITE_SCRIPTS.get(script, script).split()))
