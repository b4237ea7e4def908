"""Representations of terms that need no vectors: romanised spellings, and TF-IDF bags of words and n-grams."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

import numpy as np
from anyascii import anyascii
from rapidfuzz import fuzz, process
from scipy.sparse import csr_array

from semeval.languages.keys import SENSE_MARK
from semeval.sparse import build_csr_from_coo, build_csr_from_rows, replace_data, scale_rows
from semeval.translation.candidates import WeightedTranslations
from smt.common.arrays import Float32s

_SPELLING_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("['`]", ""),
        ("[^a-z0-9+#]+", " "),
        ("ph", "f"),
        ("t?s?ch|sh|kh|zh", "h"),
        ("(?<=[tgr])h", ""),
        ("c(?=[eiy])|t?z|ts", "s"),
        ("[cq]", "k"),
        ("x", "ks"),
        ("[yj]", "i"),
        ("w", "v"),
        (r"([a-z])\1+", r"\1"),
    )
]
_VOWELS = str.maketrans("", "", "aeiouv")


@lru_cache(2**16)
def romanise_text(text: str) -> str:
    """Return `text` in lower-case ASCII, with one letter for each sound that cognates spell in several ways."""
    text = anyascii(text).lower()
    for pattern, replacement in _SPELLING_RULES:
        text = pattern.sub(replacement, text)
    return text.strip()


def remove_vowels(spelling: str) -> str:
    """Return the consonant skeleton of a romanised `spelling`. Arabic and Hebrew write o, u and v with one letter."""
    return spelling.translate(_VOWELS)


def compare_spellings(first: Iterable[str], second: Iterable[str]) -> Float32s:
    """Return the normalised indel similarity, from 0 to 1, of each pair of texts; 0 if either is empty."""
    first, second = np.asarray(first, object), np.asarray(second, object)
    return process.cpdist(first, second, scorer=fuzz.ratio, dtype=np.float32) / 100 * (first != "")


def list_words(translations: WeightedTranslations) -> list[tuple[str, float]]:
    """Return each lower-case word of `translations` with the weight of its translation. A sense counts as its lemma."""
    return [(word, weight) for key, weight in translations for word in key.partition(SENSE_MARK)[0].lower().split()]


def count_tokens(rows: Iterable[Iterable[tuple[str, float]]]) -> tuple[csr_array, list[str]]:
    """Return the summed weights of the (token, weight) entries of `rows`, shape (rows, tokens), and the tokens."""
    columns: dict[str, int] = defaultdict(count().__next__)
    matrix = build_csr_from_rows(([(columns[token], weight) for token, weight in row] for row in rows), 2**31 - 1)
    matrix.resize(matrix.shape[0], len(columns))
    matrix.sum_duplicates()
    return matrix, list(columns)


def count_stems(word_counts: csr_array, words: Sequence[str], stem_length: int) -> csr_array:
    """Return `word_counts` with the columns of the `words` that share their first `stem_length` letters summed."""
    return word_counts @ count_tokens([(word[:stem_length], 1)] for word in words)[0]


def count_trigrams(spellings: Sequence[str]) -> csr_array:
    """Return the character trigrams of the ASCII `spellings`, word boundaries included, shape (spellings, trigrams)."""
    characters = np.frombuffer("".join(f" {spelling} " for spelling in spellings).encode(), np.uint8).astype(np.int32)
    rows = np.repeat(np.arange(len(spellings)), [len(spelling) + 2 for spelling in spellings])
    is_inside = rows[:-2] == rows[2:]
    codes = (characters[:-2] << 16 | characters[1:-1] << 8 | characters[2:])[is_inside]
    trigrams, columns = np.unique(codes, return_inverse=True)
    return build_csr_from_coo(rows[2:][is_inside], columns, 1, (len(spellings), len(trigrams)))


def compute_idf(counts: csr_array) -> Float32s:
    """Return the smoothed inverse document frequency of each column."""
    frequencies = np.bincount(counts.indices, np.minimum(counts.data, 1), counts.shape[1])
    return np.log1p(counts.shape[0] / (frequencies + 1)).astype(np.float32)


def weigh_counts(counts: csr_array, use_idf: bool = True) -> csr_array:
    """Return rows of unit length: the square roots of `counts`, times their columns' inverse document frequencies."""
    weights = replace_data(counts, np.sqrt(counts.data) * (compute_idf(counts)[counts.indices] if use_idf else 1))
    weights.sort_indices()
    return scale_rows(weights, 1 / np.sqrt((weights * weights).sum(axis=1) + 1e-12))
