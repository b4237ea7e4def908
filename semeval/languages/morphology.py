"""Maps inflected words to lemmas, with simplemma and with the affix rules of a language's profile."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from simplemma import Lemmatizer as SimplemmaLemmatiser
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from semeval.languages.profiles import LanguageProfile

MIN_STEM_LENGTH = 2
_CACHE_SIZE = 2**17


class Lemmatiser:
    """Proposes lemmas for the normalised words of one language. `is_known` says whether a word has a translation."""

    def __init__(self, profile: LanguageProfile, is_known: Callable[[str], object]) -> None:
        self._profile, self._is_known = profile, is_known
        self._code = profile.lemmatiser_code or profile.code
        self.lemmatise_word = lru_cache(_CACHE_SIZE)(self._lemmatise_word)

    def _lemmatise_word(self, word: str) -> str:
        """Return the known lemma that is closest to `word`; failing that, simplemma's lemma."""
        if len(word) == 1:  # simplemma takes a Latin letter for the Cyrillic word that looks the same
            return word
        lemma = word
        if self._code in SUPPORTED_LANGUAGES:
            lemma = self._profile.normalise_term(self._simplemma.lemmatize(word, self._code))
        # simplemma takes a Persian verb to its past stem, where dictionaries have the infinitive.
        if lemma != word and self._is_known(lemma) and self._profile.code != "fa":
            return lemma
        stems = [stem for stem in self._strip_affixes(word) if self._is_known(stem)]
        if not stems and lemma != word:
            stems = [stem for stem in (lemma, *self._strip_affixes(lemma)) if self._is_known(stem)]
        return max(stems, key=len, default=lemma)

    def _strip_affixes(self, word: str) -> Iterator[str]:
        """Yield `word` without a prefix, a suffix or both."""
        stems = [
            new + word[len(old) :]
            for old, new in self._profile.prefix_rules
            if word.startswith(old) and len(word) - len(old) >= MIN_STEM_LENGTH
        ]
        yield from stems
        min_length = 1 if self._profile.needs_segmentation else MIN_STEM_LENGTH
        for stem in (word, *stems):
            for old, new in self._profile.suffix_rules:
                if stem.endswith(old) and len(stem) - len(old) + len(new) >= min_length:
                    yield stem[: -len(old)] + new

    def is_word(self, word: str) -> bool:
        """Whether `word` has a translation, or is a Persian word that simplemma lists."""
        return bool(self._is_known(word)) or word in self._joined_lemmas

    @cached_property
    def _joined_lemmas(self) -> dict[str, str]:
        """simplemma's entries without the non-joiners that tokens lack; none if the language has no such words."""
        profile = self._profile
        if not (
            profile.has_spaces_inside_words and profile.tokeniser_version > 1 and self._code in SUPPORTED_LANGUAGES
        ):
            return {}
        lemmas = DefaultDictionaryFactory().get_dictionary(self._code)
        return {word.replace("\u200c", ""): lemma for word, lemma in lemmas.items()}

    @cached_property
    def _simplemma(self) -> SimplemmaLemmatiser:
        """The low-memory dictionary loads twice as fast as the default one."""
        if self._joined_lemmas:
            strategy = DefaultStrategy(dictionary_factory=_FixedDictionary(self._joined_lemmas))
        else:
            strategy = DefaultStrategy(low_memory=True)
        return SimplemmaLemmatiser(lemmatization_strategy=strategy)


@dataclass(frozen=True, eq=False)
class _FixedDictionary:
    """A dictionary factory for simplemma."""

    lemmas: Mapping[str, str]

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return self.lemmas
