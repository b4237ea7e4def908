"""Finds the parts of a term that no dictionary translates: codes, numbers, units, symbols and bracketed qualifiers."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex
from anyascii import anyascii

_ROMAN_NUMERAL = r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"
_GREEK_LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"
_GREEK_NAMES = {letter: unicodedata.name(letter).split()[-1].lower() for letter in _GREEK_LETTERS} | {"λ": "lambda"}
_GREEK_LETTER = re.compile(rf"(?<![^\W\d])[{_GREEK_LETTERS}](?!\w)")
_GREEK_WORD = regex.compile(r"\p{Greek}{2}")
_CYRILLIC_HOMOGLYPHS = str.maketrans("АВЕКМНОРСТХс", "ABEKMHOPCTXc")
_FINAL_CYRILLIC_LETTER = re.compile(r"(?<=\w[ -])[АВЕКМНОРСТХ]\d*$")
_UNIT = (
    r"(?:[kMGTcdhmμn]?(?:g|l|m|s|W|Wh|V|A|Ah|Hz|Pa|J|N|Ω|eV|mol)|[kMGT](?:B|b|bit)|[cdmμ]L|° ?[CF]|h|min|lb|oz|ft"
    r"|[кмс]?[глм])(?![\w'’-])"
)
_CODE = regex.compile(
    r"(?<![\w.,])[-−+](?=\d)\d+(?:[.,]\d+)*"  # a signed number
    r"|[A-Za-z]*+\d++(?:[.,/:^]\d++|[A-Za-z]++\d*+)*+[+#]*+"  # a number, or letters with digits
    r"|(?<![\w'])(?:[A-Za-z]++[+#*]++|[A-Z]{1,2}[-−](?![\w-])(?!,? \p{Ll}))"  # C++, A-; but not `A- und B-Seite`
    rf"|(?<![\w'])(?=[IVX]{{2}}){_ROMAN_NUMERAL}(?=(?:e|ème)?(?![\w']))"  # Henry VIII, XIXe siècle
    r"|(?<=\w[ (-]|\w \()(?![AI] \w)[A-Z](?![\w'’])"  # vitamin C; but not `what I want`
    r"|\p{Regional_Indicator}{2}|[\p{Sm}\p{Sc}\p{So}%#]"
)
_PLAIN_TERM = regex.compile(
    r"(?![IVX]{2}|[α-ω]\b)[\p{L}\p{M}\p{Cf}]+(?:[ -](?![α-ω]\b)(?:[\p{Ll}\p{Lo}]|\p{Lu}\p{Ll})[\p{L}\p{M}\p{Cf}]*)*"
)
_QUALIFIER = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_GRAMMATICAL_TAG = re.compile(r"(?<=\w) [(\[{]((?:[mfnv]|pl|adj|adv)\.?)[)\]}]$")
_OPTIONAL_LETTERS = regex.compile(r"(?<=\p{L})\((\p{Ll}{1,3})\)|(?<!\S)\((\p{L}{1,5})-?\)(?=\p{L})")
_REWRITES = (
    (re.compile(r"(?<=\w)[®™©]"), ""),
    (re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])"), " "),
    (re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹])"), "^"),
)
"""Of characters that NFKC would merge with the preceding word or number."""
_ATTACHED_UNIT = re.compile(rf"(?<![\w.,])(\d++(?:[.,]\d++)*+)(?![sA])(?={_UNIT})")
_QUANTITY_UNIT = re.compile(rf"\d ?({_UNIT})")
_LETTER = regex.compile(
    r"(?<![\w'’.°])(?:[A-Z](?![\w'’.])|[a-zА-Я](?=-\w\w)|(?<=\w[ -])[b-zА-Я]$)|\b(?:alpha|beta|gamma|delta)\b"
)
_RUN_BOUNDARY = re.compile(r"(?<=[a-z])(?=\d)|(?<=\d)(?=[a-z])")
_ORDINAL_SUFFIX = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)$")
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_DECIMAL_POINT_LANGUAGE = re.compile("ar|bn|cy|en|fa|he|hi|ja|ko|ms|sw|ta|th|tl|ur|yue|zh")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10}
_DIGIT = re.compile(r"\d")
_CACHE_SIZE = 2**16


class Literals(NamedTuple):
    """A term, split into the text to translate, its bracketed qualifier, and its codes."""

    head: str
    """The term without its qualifiers."""
    qualifier: str = ""
    codes: tuple[str, ...] = ()
    """As written, in lower case and with ASCII digits."""


class Designators(NamedTuple):
    """What distinguishes a term from others of its series. A translation may omit these, but does not change them."""

    codes: tuple[str, ...] = ()
    """Normalised: numbers in the term's order, symbols, the letters of codes, and single letters as in `T cell`."""
    units: tuple[str, ...] = ()
    """The symbols that follow a number. Their case counts: `mW` is not `MW`."""
    grammatical_tag: str = ""


def find_literals(term: str) -> Literals:
    """Split `iron(III) oxide (pigment)` into the head `iron III oxide`, the qualifier `pigment` and the code `iii`.

    Brackets around optional letters, as in `(un)happy` and `colo(u)r`, are dropped, as is a grammatical tag such as
    `(n.)`. A Greek letter is replaced by its name, and a unit is separated from its number.
    """
    if term.isalpha() or _PLAIN_TERM.fullmatch(term):
        return Literals(term)
    qualifiers = []

    def remove_qualifier(match: re.Match[str]) -> str:
        if _CODE.fullmatch(f"a {match[1]}", 2):
            return f" {match[1]} "
        qualifiers.append(match[1])
        return " "

    text = _normalise_notation(_GRAMMATICAL_TAG.sub("", term))
    if not (head := " ".join(_QUALIFIER.sub(remove_qualifier, text).split())):
        head, qualifiers = " ".join(qualifiers), []
    codes = [code.lower().replace("−", "-") for code in _CODE.findall(head)]
    if not head.isascii() and not _GREEK_WORD.search(head):
        codes += [_GREEK_NAMES[letter] for letter in _GREEK_LETTER.findall(head)]
        head = _GREEK_LETTER.sub(lambda letter: _GREEK_NAMES[letter[0]], head)
    return Literals(head, " ".join(qualifiers), tuple(codes))


@lru_cache(_CACHE_SIZE)
def find_designators(term: str, language: str) -> Designators:
    """Return the designators of `term`. Its `language` decides whether `1,000` is a thousand or one."""
    head, _, codes = find_literals(term)
    units = _QUANTITY_UNIT.findall(head) if codes else []
    letters = _LETTER.findall(_QUANTITY_UNIT.sub("", head) if units else head)
    codes += tuple(anyascii(letter.translate(_CYRILLIC_HOMOGLYPHS)).lower() for letter in letters)
    decimal_mark = "." if _DECIMAL_POINT_LANGUAGE.fullmatch(language) else ","
    tag = _GRAMMATICAL_TAG.search(term)
    return Designators(
        tuple(run for code in dict.fromkeys(codes) for run in _RUN_BOUNDARY.split(normalise_code(code, decimal_mark))),
        tuple(anyascii(unit.translate(_CYRILLIC_HOMOGLYPHS)).replace("L", "l").replace(" ", "") for unit in units),
        tag[1].rstrip(".") if tag else "",
    )


def normalise_code(code: str, decimal_mark: str | None = None) -> str:
    """Return the lower-case `code` with any number in plain form: `xix`, `19th` and `019` give `19`, `2,5` gives `2.5`.

    A mark before three digits separates thousands, unless it is `decimal_mark`.
    """
    if re.fullmatch(_ROMAN_NUMERAL, code.upper()):
        values = [_ROMAN_VALUES[letter] for letter in code.upper()]
        pairs = zip(values, [*values[1:], 0], strict=True)
        return str(sum(-value if value < following else value for value, following in pairs))
    if (number := _GROUPED_NUMBER.fullmatch(code)) and number[1] != decimal_mark:
        return code.replace(number[1], "")
    code = _ORDINAL_SUFFIX.sub("", code)
    return (code.lstrip("0") or "0") if code.isdecimal() else code.replace(",", ".")


def _normalise_notation(text: str) -> str:
    """Return `text` in NFKC, with ASCII digits, and with one spelling for quantities and optional letters."""
    if not text.isascii():
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        text = _DIGIT.sub(lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text)).replace("\u2044", "/")
        text = _FINAL_CYRILLIC_LETTER.sub(lambda letter: letter[0].translate(_CYRILLIC_HOMOGLYPHS), text)
    return _OPTIONAL_LETTERS.sub(r"\1\2", _ATTACHED_UNIT.sub(r"\1 ", text))
