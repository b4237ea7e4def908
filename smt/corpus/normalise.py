"""The normaliser, for training and for look-up. It is idempotent for each language.

Latin accents stay, since they distinguish words. Invisible characters and the optional vowel marks of Arabic and Hebrew
script are removed. Which letters of the Arabic script are variants of each other depends on the language.
"""

import unicodedata
from functools import cache

import regex

_OPTIONAL = regex.compile(
    r"[\p{Cf}\p{Variation_Selector}\u034f\x00-\x08\x0e-\x1b\x7f"  # invisible
    r"\u0640\u064b-\u065f\u0670\u06d6-\u06ed"  # tatweel and Arabic marks
    r"\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"  # Hebrew accents and points
)
_COMMON_VARIANTS = {
    "'": "’‘ʼ",
    "-": "‐",
    **{str(digit): chr(0x660 + digit) + chr(0x6F0 + digit) for digit in range(10)},
}
_PERSIAN_VARIANTS = {"ی": "يىےې", "ک": "كڪ", "ا": "أإٱ", "و": "ؤ", "ه": "ةۀەہھۂ"}
_LANGUAGE_VARIANTS = {
    None: _PERSIAN_VARIANTS,
    "fa": _PERSIAN_VARIANTS,
    "ar": {"ي": "ی", "ك": "ک", "ا": "أإٱ"},
    "ur": {"ی": "يى", "ک": "ك", "ا": "أإٱ", "ہ": "هۂۀ", "ۃ": "ة"},
    "ro": {"ș": "ş", "ț": "ţ", "Ș": "Ş", "Ț": "Ţ"},
    "he": {"'": "׳", '"': "״", "-": "־"},
}
_DOTLESS_I_LANGUAGES = ("tr", "az")


def normalise(text: str, language: str | None = None) -> str:
    """Return the standard spelling of `text` in `language`, with single spaces and its letter case kept.

    `language` is a primary language subtag. Without one, letters of the Arabic script are normalised as Persian.
    """
    if not (text.isascii() and text.isprintable()):
        pattern, standard_forms = _compile_variants(language)
        text = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text))
        text = pattern.sub(lambda match: standard_forms[match[0]], text)
        if not unicodedata.is_normalized("NFKC", text):  # a removed character stood between a letter and its accent
            return normalise(text, language)
    return " ".join(text.split())


def normalise_and_lowercase(text: str, language: str | None = None) -> str:
    """Return the standard spelling of `text` in lower case, by the casing rules of `language`."""
    standard = normalise(text, language)
    cased = standard.replace("I", "ı") if language in _DOTLESS_I_LANGUAGES else standard
    lower = (cased.replace("İ", "i") if language else cased).lower()
    return lower if lower == standard or lower.isascii() else normalise(lower, language)


@cache
def _compile_variants(language: str | None) -> tuple[regex.Pattern[str], dict[str, str]]:
    """Return a pattern that matches the variant characters of `language`, and the standard form of each."""
    groups = [*_COMMON_VARIANTS.items(), *_LANGUAGE_VARIANTS.get(language, {}).items()]
    standard_forms = {variant: standard for standard, variants in groups for variant in variants}
    return regex.compile(f"[{''.join(standard_forms)}]"), standard_forms
