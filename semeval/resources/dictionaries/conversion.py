"""Converts one language's downloaded dictionary files into lexicons of (term, English translation) entries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import langcodes
import regex

from semeval.languages.morphology import Lemmatiser
from semeval.languages.profiles import get_profile
from semeval.resources.dictionaries.articles import Article, read_dsl, read_stardict
from semeval.resources.dictionaries.glosses import NAME_TAGS, is_word_sense, parse_gloss, split_translation_list
from semeval.resources.dictionaries.manifest import DictionaryFormat
from semeval.resources.dictionaries.titles import read_json_titles, read_tsv_titles

Entry = tuple[str, str]

TRANSLATIONS, DEFINITIONS, FORMS = "wiktionary-translations", "wiktionary-definitions", "wiktionary-forms"
TITLES = "wikipedia-articles"
PRIMARY_DEFINITIONS = "wiktionary-primary"
"""Repeats each headword's first translations, which thereby outweigh its later senses when lexicons are merged."""
LEXICON_NAMES = {
    DictionaryFormat.DSL_TRANSLATIONS: (TRANSLATIONS,),
    DictionaryFormat.DSL_DEFINITIONS: (DEFINITIONS, PRIMARY_DEFINITIONS),
    DictionaryFormat.STARDICT: (DEFINITIONS, PRIMARY_DEFINITIONS, FORMS),
    DictionaryFormat.TSV_TITLES: (TITLES,),
    DictionaryFormat.JSON_TITLES: (TITLES,),
}
"""The lexicons that a file of each format contributes to."""

# Arabic vowel marks and tatweel, Hebrew points, Cyrillic stress marks and direction marks: running text omits them.
_READING_AIDS = regex.compile(
    r"[\u064c-\u0652\u0640\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u200e\u200f]|(?<=\p{Cyrillic})[\u0300\u0301]"
)
_NOT_A_TERM = regex.compile(r"^[-־]|[-־]$|[+~*=()\[\]{}<>…|]|\.\.|\p{Arabic}\p{M}*\p{Latin}")
_LATIN_LETTER = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Common}]")


@dataclass(frozen=True)
class ConversionSettings:
    """The limits on the entries that are kept."""

    max_translation_count: int = 8
    """For one headword, in the order of its senses."""
    primary_translation_count: int = 2
    """The first translations of a headword, which its inflected forms get too."""
    max_lemma_count: int = 2
    """A form listed under more lemmas is an auxiliary or a pronoun from their inflection tables."""
    max_term_words: int = 6


@dataclass(frozen=True)
class DictionaryConverter:
    """Converts the dictionaries between English and the language with the primary subtag `language`."""

    language: str
    settings: ConversionSettings = ConversionSettings()

    def convert_files(self, files: Sequence[tuple[DictionaryFormat, Path]]) -> dict[str, list[Entry]]:
        """Return the distinct entries of each lexicon of `LEXICON_NAMES`, by name. A lexicon may be empty."""

        def get_paths(file_format: DictionaryFormat) -> list[Path]:
            return [path for path_format, path in files if path_format is file_format]

        english_articles = chain.from_iterable(map(read_dsl, get_paths(DictionaryFormat.DSL_TRANSLATIONS)))
        articles = [
            *chain.from_iterable(map(read_stardict, get_paths(DictionaryFormat.STARDICT))),
            *chain.from_iterable(map(read_dsl, get_paths(DictionaryFormat.DSL_DEFINITIONS))),
        ]
        titles = chain(
            *map(read_tsv_titles, get_paths(DictionaryFormat.TSV_TITLES)),
            read_json_titles(get_paths(DictionaryFormat.JSON_TITLES)),
        )
        definitions = self._collect_definitions(articles)
        primary = {term: english[: self.settings.primary_translation_count] for term, english in definitions.items()}
        lexicons = {
            TRANSLATIONS: list(self._invert_translation_tables(english_articles)),
            DEFINITIONS: [(term, english) for term, translations in definitions.items() for english in translations],
            PRIMARY_DEFINITIONS: [
                (term, english) for term, translations in primary.items() for english in translations
            ],
            TITLES: [(title, english) for title, english in titles if title and any(map(str.isalpha, english))],
        }
        headwords = {term.lower() for entries in lexicons.values() for term, _ in entries}
        lexicons[FORMS] = list(self._translate_forms(articles, primary, headwords))
        return {name: list(dict.fromkeys(entries)) for name, entries in lexicons.items()}

    def _invert_translation_tables(self, english_articles: Iterable[Article]) -> Iterator[Entry]:
        for article in english_articles:
            if not _NOT_A_TERM.search(article.headword):
                for sense in filter(is_word_sense, article.senses):
                    terms = map(self._clean_term, split_translation_list(sense.text))
                    yield from ((term, article.headword) for term in terms if term)

    def _collect_definitions(self, articles: Iterable[Article]) -> dict[str, list[str]]:
        """Return each headword's translations. Marginal senses count only for a headword that has no other."""
        glosses = defaultdict(list)
        for article in articles:
            if headword := self._clean_term(article.headword):
                for sense in filter(is_word_sense, article.senses):
                    glosses[headword].append((parse_gloss(sense), sense.part_of_speech in NAME_TAGS))
        counts = Counter(term for senses in glosses.values() for gloss, _ in senses for term in gloss.translations)

        def list_translations(headword: str, remaining_references: int) -> list[str]:
            by_marginality: tuple[list[str], list[str]] = [], []
            for gloss, is_name in glosses.get(headword, ()):
                translations = [term if is_name else _restore_case(term, counts) for term in gloss.translations]
                if not translations and gloss.referenced_headword and remaining_references:
                    lemma = self._clean_term(gloss.referenced_headword)
                    translations = list_translations(lemma, remaining_references - 1)
                by_marginality[gloss.is_marginal].extend(translations)
            return list(dict.fromkeys(by_marginality[0] or by_marginality[1]))[: self.settings.max_translation_count]

        return {headword: list_translations(headword, remaining_references=2) for headword in glosses}

    def _translate_forms(
        self, articles: Iterable[Article], translations: Mapping[str, list[str]], headwords: set[str]
    ) -> Iterator[Entry]:
        """Give each one-word form its lemma's `translations`, unless `headwords` or the lemmatiser has it."""
        lemmas_by_form = defaultdict(list)
        for article in articles:
            if translations.get(lemma := self._clean_term(article.headword)) and " " not in lemma:
                for form in dict.fromkeys(_READING_AIDS.sub("", "\n".join(article.forms)).split("\n")):
                    if " " not in form and form.lower() not in headwords and self._is_term(form):
                        lemmas_by_form[form].append(lemma)
        profile = get_profile(self.language)
        normalised_lemmas = {lemma: profile.normalise_term(lemma) for lemma in translations}
        lemmatiser = Lemmatiser(profile, is_known=set(normalised_lemmas.values()).__contains__)
        for form, lemmas in lemmas_by_form.items():
            if len(lemmas) <= self.settings.max_lemma_count:
                predicted_lemma = lemmatiser.lemmatise_word(profile.normalise_term(form))
                if predicted_lemma not in map(normalised_lemmas.get, lemmas):
                    yield from ((form, english) for lemma in lemmas for english in translations[lemma])

    def _clean_term(self, text: str) -> str:
        """Return `text` without reading aids, or "" if it is not a term of the language."""
        term = _READING_AIDS.sub("", text).strip()
        return term if self._is_term(term) else ""

    def _is_term(self, text: str) -> bool:
        """Return False for affixes, patterns, sentences, and text in another script, such as a romanisation."""
        letter = _LATIN_LETTER if self._has_latin_script else _OTHER_LETTER
        is_short = text.count(" ") < self.settings.max_term_words
        return is_short and bool(letter.search(text)) and not _NOT_A_TERM.search(text)

    @cached_property
    def _has_latin_script(self) -> bool:
        return langcodes.Language.get(self.language).maximize().script == "Latn"


def _restore_case(translation: str, counts: Counter[str]) -> str:
    """Undo the capital that begins a sentence, if the dictionary writes `translation` in lower case as often."""
    lowercase = translation[:1].lower() + translation[1:]
    return lowercase if counts[lowercase] >= counts[translation] else translation
