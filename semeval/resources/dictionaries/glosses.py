"""Extracts short translations from the text of Wiktionary's senses."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from semeval.resources.dictionaries.articles import Sense

MAX_TRANSLATION_WORDS = 4
"""A longer part of a gloss is a definition, not a translation."""
MAX_NAME_WORDS = 7

NAME_TAGS = frozenset({"name", "prop"})
_NON_WORD_TAGS = frozenset(
    {"character", "letter", "romanization", "root", "punct", "prefix", "suffix", "infix", "interfix", "affix"}
)
_MARGINAL_LABEL = regex.compile(
    r"\s*[(\[][^)\]]*\b(?:obsolete|archaic|dated|rare|dialectal|regional|slang|vulgar|poetic|nonstandard)\b"
)
_NOTE = regex.compile(r"\((?:[^()]++|(?R))*+\)|\[[^\[\]]*+\]|\{[^{}]*+\}|（[^（）]*+）")
_ROMANISATION = regex.compile(r"(?<!\S)/[^/]*/")
_CROSS_REFERENCE = regex.compile(
    r"(?i)(?:(?:[\w/-]+ ){1,6}(?:form|spelling|degree|participle|noun|plural|singular|tense|mutation) of"
    r"|(?:synonym|abbreviation|initialism|acronym|contraction|clipping|ellipsis|diminutive|augmentative|misspelling"
    r"|plural|feminine|female equivalent|comparative|superlative|to-infinitive|inflection) of|short for)"
    r"(?<!^(?:an?|the|to|any) .*) (?P<target>[^:;,.]+)[:;,.]?(?P<gloss>.*)"
)
_QUOTED_GLOSS = regex.compile(r"“([^”]+)”")
_ENGLISH_EQUIVALENT = regex.compile(r"(?:equivalent to English|given name,) (\p{Lu}\w+)")
_RELATIONAL_PREFIX = regex.compile(r"(?i)^\s*(?:of,? (?:from,? )?(?:or )?)?(?:relating|pertaining|related) to ")
_LEADING_WORDS = regex.compile(
    r"(?i)^(?:(?:also|mostly) )?(?:(?:to|an?|the) )?"
    r"(?:(?:kind|type|sort|variety|species) of |(?:act|action|process|state|quality) of (?:being |(?=\w+ing\b)))?"
)
_PLACEHOLDER = regex.compile(r" (?:something|someone|somebody|sb|sth)\b(?!')")
_METALANGUAGE = regex.compile(
    r"(?i)(?:used|see|especially|usually|often|typically|particularly|including|such as|compare|in particular|said of"
    r"|any of|one of|someone|which|that|whose|where|when|or|and|indicates|denotes|expresses|forms|with an?) "
    r"|.*\b(?:given name|surname|etc|e\.g|i\.e|spp|who(?= )|\w+-person)\b"
)
_ENGLISH_TERM = regex.compile(r"[\p{Latin}\d][\p{Latin}\d .'’&-]*(?<!-)")


class Gloss(NamedTuple):
    """What `parse_gloss` extracts from one sense."""

    translations: list[str]
    referenced_headword: str | None
    """The target of a gloss such as "alternative form of X", whose translations apply too."""
    is_marginal: bool
    """Whether the sense is labelled obsolete, rare, slang or the like."""


def is_word_sense(sense: Sense) -> bool:
    """Return False for the senses of letters, affixes, roots and romanisations."""
    return sense.part_of_speech not in _NON_WORD_TAGS


def parse_gloss(sense: Sense) -> Gloss:
    """Extract the English translations from a definition such as "(chess) a rook; castle (the piece)"."""
    text, referenced_headword = _strip_notes(sense.text), None
    if match := _CROSS_REFERENCE.fullmatch(text):
        referenced_headword = match["target"].strip()
        text = ";".join([match["gloss"], *_QUOTED_GLOSS.findall(sense.text)])
    if sense.part_of_speech in NAME_TAGS:
        translations = _ENGLISH_EQUIVALENT.findall(text) or _extract_name(text)
    else:
        translations = [term for clause in regex.split(r"[;:]|\. (?=\p{Lu})", text) for term in _split_clause(clause)]
    return Gloss(translations, referenced_headword, bool(_MARGINAL_LABEL.match(sense.text)))


def split_translation_list(text: str) -> list[str]:
    """Return the terms of a translation table's row such as "дом /dom/, [formal] здание", without their notes."""
    items = regex.split(r"[,;،؛，、；/]", _strip_notes(_ROMANISATION.sub("", text)))
    return [term for item in items if (term := item.rpartition(":")[2].strip(" !?¿¡؟。！？"))]


def _strip_notes(text: str) -> str:
    return " ".join(_NOTE.sub("", text).split())


def _extract_name(text: str) -> list[str]:
    """Return the name that begins `text`, as in "Mount Sahand, Iran"; nothing for "a town in France"."""
    name = regex.sub("^[Tt]he ", "", regex.split("[,;:]", text.lstrip("; "))[0].strip(" ."))
    is_name = name[:1].isupper() and not regex.match("An? |.* (?:in|by|from) ", name)
    return [name] if is_name and _is_translation(name, MAX_NAME_WORDS) else []


def _split_clause(clause: str) -> Iterator[str]:
    """Yield the short items of a comma-separated list. After a definition, a comma may only continue its sentence."""
    follows_definition = False
    for raw_item in _RELATIONAL_PREFIX.sub("", clause).split(","):
        item = raw_item.strip(" .!?\"“”'")
        alternatives = _split_alternatives(_PLACEHOLDER.sub("", _LEADING_WORDS.sub("", item)))
        if not _is_translation(alternatives[0], MAX_TRANSLATION_WORDS):
            follows_definition = True
        elif not follows_definition or item.startswith("to ") or (item.islower() and " " not in item):
            yield from (term for term in alternatives if _is_translation(term, MAX_TRANSLATION_WORDS))


def _split_alternatives(phrase: str) -> list[str]:
    """Split "cap or hat". Where alternatives share words, as in "make broader or wider", keep what is complete."""
    first, *others = regex.split(" or | ?/ ?", phrase)
    if any(" " in other for other in others):
        return [phrase]
    return [first] if " " in first else [first, *others]


def _is_translation(term: str, max_words: int) -> bool:
    is_metalanguage = _METALANGUAGE.match(term) or " or " in term
    return bool(_ENGLISH_TERM.fullmatch(term)) and term.count(" ") < max_words and not is_metalanguage
