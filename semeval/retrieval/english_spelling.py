"""Restores the letter case and the hyphens of English keys, from WordNet and the encyclopedia."""

import lzma
import re
from dataclasses import dataclass
from functools import cache

from semeval import bundle
from semeval.languages.keys import capitalise_key, replace_hyphens

_LEMMA = re.compile(r"[\t|]([^\t|:]+):\d+:\d+(?=[\t|])")
_INFLECTION = re.compile(r"(?:s|ed|ing)$")
_FUNCTION_WORDS = frozenset({
    "a", "an", "and", "as", "at", "by", "de", "for", "from", "he", "her", "his", "in", "is", "it", "me", "my", "of",
    "on", "or", "the", "to", "us", "van", "von", "was", "we", "who", "with",
})  # fmt: skip


@dataclass(frozen=True)
class EnglishSpeller:
    """Maps the pivot's normalised keys to their standard spellings."""

    lower_case_forms: dict[str, str]
    cased_forms: dict[str, str]
    """Both map lower-case keys to lemmas."""

    def has_lemma(self, key: str) -> bool:
        """Whether the lower-case `key` is a lemma, in any letter case."""
        return key in self.lower_case_forms or key in self.cased_forms

    def spell_key(self, key: str) -> str:
        """Return `New York` for the key `New york`, `DNA` for `dna`, and `well-known` for `well known`."""
        lower = key.lower()
        lower_case, cased = self.lower_case_forms.get(lower), self.cased_forms.get(lower)
        if key != lower and (form := cased or lower_case):
            return form
        if lower_case or lower in _FUNCTION_WORDS:
            return lower_case or lower
        if cased and (cased.isupper() or _INFLECTION.sub("", lower) not in self.lower_case_forms):
            return cased
        if " " not in key:
            return key
        words = list(map(self.spell_key, lower.split()))
        if key == lower:
            return " ".join(words)
        return capitalise_key(" ".join(word if word in _FUNCTION_WORDS else capitalise_key(word) for word in words))


@cache
def load_english_speller() -> EnglishSpeller:
    """Read the bundle's lemmas. Of a key's spellings, one without a hyphen is preferred, and otherwise the first."""
    paths = (bundle.DIRECTORY / name for name in ("wordnet.tsv.xz", "encyclopedia.tsv.xz"))
    wordnet, encyclopedia = (
        dict.fromkeys(_LEMMA.findall(lzma.decompress(path.read_bytes()).decode())) for path in paths
    )
    speller = EnglishSpeller({"i": "I"}, {})
    for lemma in (*wordnet, *encyclopedia):
        key = replace_hyphens(lemma).lower()
        forms = speller.lower_case_forms if lemma.islower() else speller.cased_forms
        if key not in forms or (" " in key and lemma == key and lemma in wordnet):
            forms[key] = lemma
    return speller
