"""Back-off for English words without a vector: rare derivations and misspellings of words that have one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from semeval.encoding.table import EmbeddingTable
from semeval.explanation import TranslationMethod
from semeval.translation.candidates import NO_CANDIDATE, Candidate

_SUFFIXES = (
    "s", "es", "ed", "ing", "ings", "er", "ers", "ly", "ally", "ness", "nesses", "ity", "ities", "ility", "able",
    "ably", "ability", "ible", "al", "ial", "ic", "ical", "ous", "ive", "ively", "ism", "isms", "ist", "ists", "istic",
    "ize", "izes", "ized", "izing", "ization", "ise", "ised", "ising", "isation", "ation", "ations", "ion", "ions",
    "ment", "ments", "ship", "ships", "hood", "ish", "like", "wise", "ful", "ery", "ance", "ence", "ant", "ent", "or",
    "ors", "ify", "ification", "oid",
)  # fmt: skip
_STEM_ENDINGS = ("", "e", "y", "ate", "ic", "le")
_PREFIXES = (
    "re", "pre", "post", "over", "under", "out", "co", "sub", "super", "inter", "intra", "semi", "hyper", "hypo",
    "ultra", "multi", "micro", "macro", "mini", "pseudo", "trans",
)  # fmt: skip
_NEGATING_PREFIXES = ("un", "non", "anti", "dis", "mis")
_VOWELS = "aeiouy"


@dataclass(frozen=True)
class SubwordSettings:
    """The confidences and the length limits of the back-off."""

    min_stem_length: int = 5
    suffix_confidence: float = 0.75
    prefix_confidence: float = 0.6
    misspelling_confidence: float = 0.5
    min_misspelling_length: int = 7
    """Shorter words have too many neighbours in spelling."""
    max_correction_rank: int = 80_000
    """Rarer words are often misspellings themselves, or names."""


@dataclass(frozen=True)
class SubwordSource:
    """A `CandidateSource` for unknown English tokens. Of several known words, the most frequent is chosen."""

    table: EmbeddingTable
    settings: SubwordSettings = SubwordSettings()

    def find_candidates(self, terms: Sequence[str]) -> list[Candidate]:
        return [self._find_candidate(term) if term.isascii() and term.isalpha() else NO_CANDIDATE for term in terms]

    def _find_candidate(self, word: str) -> Candidate:
        settings = self.settings
        if stem := self._select_frequent_word(_remove_suffixes(word, settings.min_stem_length), len(self.table.terms)):
            return Candidate(TranslationMethod.LEMMA, settings.suffix_confidence, translations=((stem, 1.0),))
        for prefix in filter(word.startswith, (*_NEGATING_PREFIXES, *_PREFIXES)):
            if len(rest := word.removeprefix(prefix)) >= settings.min_stem_length and rest in self.table.terms:
                phrase = f"{'non' if prefix in _NEGATING_PREFIXES else prefix} {rest}"
                return Candidate(TranslationMethod.COMPOUND, settings.prefix_confidence, translations=((phrase, 1.0),))
        if len(word) >= settings.min_misspelling_length and (
            correction := self._select_frequent_word(_list_corrections(word), settings.max_correction_rank)
        ):
            return Candidate(
                TranslationMethod.SPELLING, settings.misspelling_confidence, translations=((correction, 1.0),)
            )
        return NO_CANDIDATE

    def _select_frequent_word(self, words: Iterator[str], max_row: int) -> str:
        """Return the most frequent of `words` whose row is below `max_row`, or the empty string."""
        index = self.table.terms.index
        row = min((index[word] for word in words if word in index), default=max_row)
        return self.table.terms[row] if row < max_row else ""


def _remove_suffixes(word: str, min_stem_length: int) -> Iterator[str]:
    for suffix in filter(word.endswith, _SUFFIXES):
        if len(stem := word.removesuffix(suffix)) >= min_stem_length:
            yield from (stem + ending for ending in _STEM_ENDINGS)
            if stem[-1] in ("i", stem[-2]):
                yield stem[:-1] + "y" * (stem[-1] == "i")


def _list_corrections(word: str) -> Iterator[str]:
    """Undo one transposition, one wrong, missing or extra vowel, or one wrongly single or double letter.

    Other edits, and edits of the first letter, more often lead from one real term to another.
    """
    for index in range(1, len(word)):
        before, letter, after = word[:index], word[index], word[index + 1 :]
        yield before + after[:1] + letter + after[1:]
        yield from (before + inserted + letter + after for inserted in _VOWELS + letter)
        if letter in _VOWELS or letter == before[-1]:
            yield before + after
        if letter in _VOWELS:
            yield from (before + vowel + after for vowel in _VOWELS)
