"""The terms that a language offers as results, with their translations, frequency ranks and approximate vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from embeddings.vectors import l2_normalise
from semeval import bundle
from semeval.encoding.table import EmbeddingTable
from semeval.languages.keys import SENSE_MARK, normalise_term_keeping_case
from semeval.retrieval.bags import count_tokens
from semeval.retrieval.english_spelling import EnglishSpeller, load_english_speller
from semeval.retrieval.settings import IndexSettings
from semeval.sparse import CsrArrays, filter_entries, get_row_indices, keep_top_k
from semeval.translation.decoding import TermDecoder
from semeval.translation.dictionary import Dictionary
from semeval.translation.model import LanguageComponents
from smt.common.arrays import Float32s, Int32s, Int64s
from smt.common.vocabulary import Vocabulary

_MAX_ACRONYM_LENGTH = 4


@dataclass(frozen=True)
class DictionaryIndex:
    """The terms of a language other than the pivot. A row is one of `dictionary`."""

    dictionary: Dictionary
    table: EmbeddingTable
    settings: IndexSettings

    @cached_property
    def entries(self) -> csr_array:
        """The weights, shape (terms, pivot keys)."""
        return self.dictionary.entries.to_matrix()

    @cached_property
    def postings(self) -> csr_array:
        """The transpose of `entries`."""
        return self.entries.T.tocsr()

    @cached_property
    def frequent_rows(self) -> dict[int, str]:
        """The rows of the terms in the bundle's frequency list, in its order and in both letter cases."""
        dictionary, profile, rows = self.dictionary, self.dictionary.profile, dict[int, str]()
        for term in bundle.load_frequent_terms(profile.code):
            text = profile.normalise_term(term)
            rows[dictionary.find_row(text)] = rows[dictionary.find_row(text, is_capitalised=True)] = term
        rows.pop(-1, None)
        return rows

    @property
    def frequent_term_count(self) -> int:
        """The number of leading `ranked_rows` that the frequency list has."""
        return len(self.frequent_rows)

    @cached_property
    def ranked_rows(self) -> Int64s:
        """All rows: `frequent_rows`, and then the others by their weight, which grows with the lists that have them."""
        rows = np.argsort(-self.dictionary.total_weights, kind="stable")
        frequent_rows = np.fromiter(self.frequent_rows, np.int64)
        return np.concatenate([frequent_rows, rows[~np.isin(rows, frequent_rows)]])

    @cached_property
    def ranks(self) -> Int64s:
        """The index of each row in `ranked_rows`."""
        ranks = np.empty_like(self.ranked_rows)
        ranks[self.ranked_rows] = np.arange(len(ranks))
        return ranks

    @cached_property
    def usual_terms(self) -> list[str]:
        """The terms that are searched and exported, the most frequent first."""
        return self.get_terms(self.ranked_rows[: self.settings.term_count])

    def get_terms(self, rows: Int64s) -> list[str]:
        """Return the term of each row. Where a word list has it all in capitals, the frequency list's form is used."""
        terms = zip(rows.tolist(), self.dictionary.surface_forms.decode(rows), strict=True)
        return [
            self.frequent_rows.get(row, term) if term.isupper() and len(term) > _MAX_ACRONYM_LENGTH else term
            for row, term in terms
        ]

    def embed_usual_terms(self) -> Float32s:
        """Return an approximate unit vector for each of `usual_terms`."""
        return self.embed_rows(self.ranked_rows[: self.settings.term_count])

    def is_name_unchanged(self, name: str) -> bool:
        """Whether the language would write `name`, which is in the pivot's spelling, unchanged."""
        row = self.table.find_row(normalise_term_keeping_case(name))
        is_common_word = row >= 0 and self.table.in_wordnet[row] and name.lower() in self.dictionary.translations
        return self.dictionary.profile.script == "Latn" and row >= 0 and not is_common_word

    def embed_rows(self, rows: Int64s) -> Float32s:
        """Return the weighted sum of the vectors of each row's best translations, at unit length."""
        entries = self.entries[rows]
        positions = np.arange(entries.nnz) - entries.indptr[get_row_indices(entries)]
        best, columns = _drop_empty_columns(filter_entries(entries, positions < self.settings.translation_count))
        return embed_keys(best, self.dictionary.translations.decode(columns), self.table)


@dataclass(frozen=True)
class PivotIndex:
    """The terms of the pivot language. `is_english` says whether WordNet can spell them."""

    table: EmbeddingTable
    is_english: bool
    settings: IndexSettings

    @cached_property
    def speller(self) -> EnglishSpeller:
        """It restores letter case and hyphens if the pivot is English."""
        return load_english_speller() if self.is_english else EnglishSpeller({}, {})

    @cached_property
    def usual_terms(self) -> list[str]:
        """The terms that are searched and exported: words, the most frequent first, and then phrases."""
        return list(self._usual_rows)

    @property
    def frequent_term_count(self) -> int:
        """All of the pivot's `usual_terms` count as frequent."""
        return len(self._usual_rows)

    def embed_usual_terms(self) -> Float32s:
        """Return an approximate unit vector for each of `usual_terms`."""
        return l2_normalise(self.table.get_row_vectors(np.fromiter(self._usual_rows.values(), np.int32)))

    def is_name_unchanged(self, name: str) -> bool:
        """Whether `name`, a term that was not translated, is to be written unchanged."""
        return " " not in name and not self.speller.has_lemma(name.lower())

    @cached_property
    def _usual_rows(self) -> dict[str, int]:
        """The row of each usual term. With WordNet, these are lemmas, and words so frequent that they are no typos."""
        table, settings, speller = self.table, self.settings, self.speller
        keys = table.terms.words
        rows = [row for row, key in enumerate(keys[: settings.pivot_word_count]) if SENSE_MARK not in key]
        if table.in_wordnet.any():
            frequent_words = set(filter(str.isalpha, keys[: settings.unlisted_pivot_word_count]))
            rows = [
                row
                for row in rows
                if (speller.has_lemma(keys[row]) if table.in_wordnet[row] else keys[row] in frequent_words)
            ]
            phrases = (key for key in speller.lower_case_forms if " " in key and frequent_words.issuperset(key.split()))
            rows += [row for row in table.terms.encode(phrases).tolist() if row >= 0]
        return {speller.spell_key(keys[row]): row for row in rows}


type TermIndex = DictionaryIndex | PivotIndex


def select_dictionary(language: LanguageComponents, decoder: TermDecoder | None) -> Dictionary:
    """Return the dictionary of `language`; without one, the one-word entries of the phrase table of `decoder`."""
    if language.dictionary and len(language.dictionary.lookup_keys):
        return language.dictionary
    pairs = decoder.translator.table.get_word_pairs() if decoder else []
    words = {language.profile.make_lookup_key(word): word for word, _ in pairs if word.isalpha()}
    weights, keys = count_tokens(map(decoder.look_up, words.values()) if decoder else [])
    entries = CsrArrays.from_matrix(keep_top_k(weights, len(keys)))
    return Dictionary(language.profile, Vocabulary(words), Vocabulary(words.values()), Vocabulary(keys), entries)


def embed_keys(weights: csr_array, keys: Sequence[str], table: EmbeddingTable) -> Float32s:
    """Return a unit vector for each row of `weights`, whose columns are the pivot's `keys`."""
    composition, rows = _drop_empty_columns(table.build_composition_matrix(keys))
    return l2_normalise((weights @ composition) @ table.get_row_vectors(rows))


def _drop_empty_columns(matrix: csr_array) -> tuple[csr_array, Int32s]:
    """Return `matrix` without its empty columns, and the indices of the others."""
    columns, indices = np.unique(matrix.indices, return_inverse=True)
    return csr_array((matrix.data, indices, matrix.indptr), shape=(matrix.shape[0], len(columns))), columns
