"""Merges noisy word lists into one dictionary. Each list is weighted by how often the others confirm it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, vstack

from semeval.languages.keys import SENSE_MARK, capitalise_key, normalise_term_keeping_case, strip_qualifiers
from semeval.languages.profiles import LanguageProfile
from semeval.sparse import CsrArrays, build_csr_from_coo, get_row_indices, keep_top_k, replace_data, scale_rows
from semeval.translation.dictionary import Dictionary
from semeval.translation.settings import DictionarySettings
from smt.common.arrays import Bools, Float64s, Int32s
from smt.common.vocabulary import Vocabulary

_SENSE_KEY = re.compile(rf".+{SENSE_MARK}[nvar]\d+")


class WordList(NamedTuple):
    """The entries of one source, as parallel columns."""

    terms: Sequence[str]
    translations: Sequence[str]
    weights: ArrayLike = 1.0
    """A factor on each entry, or on all."""


class _Entries(NamedTuple):
    """The entries of all lists, concatenated."""

    lists: Int32s
    spellings: Int32s
    translations: Int32s
    weights: Float64s
    cases: np.ndarray
    """1 if the term is capitalised, -1 if not, and 0 if its list writes nearly all terms alike."""


def merge_word_lists(
    word_lists: Iterable[WordList], profile: LanguageProfile, settings: DictionarySettings
) -> Dictionary:
    """Return the dictionary of `word_lists`, whose terms are in the language of `profile`."""
    spelling_ids, translation_ids = defaultdict(count().__next__), defaultdict(count().__next__)  # type: ignore[var-annotated]
    lists = [
        _encode_word_list(index, word_list, spelling_ids, translation_ids, settings)
        for index, word_list in enumerate(word_lists)
        if word_list.terms
    ]
    if not lists:
        return Dictionary(profile, Vocabulary(), Vocabulary(), Vocabulary(), CsrArrays.from_matrix(csr_array((0, 0))))
    entries = _Entries(*map(np.concatenate, zip(*lists, strict=True)))
    translations, columns = _encode_keys(map(_make_pivot_key, translation_ids))
    entries = entries._replace(translations=columns[entries.translations])
    spellings = [" ".join(strip_qualifiers(term).split()) for term in spelling_ids]
    keys, spelling_rows = _encode_keys(map(profile.make_lookup_key, map(profile.normalise_term, spellings)))
    counts = build_csr_from_coo(
        spelling_rows[entries.spellings], entries.translations, 1, (len(keys), len(translations))
    )
    keys, key_rows = _encode_keys(_fold_variant_keys(keys, counts, profile, settings))
    spelling_rows = key_rows[spelling_rows]
    rows, shape = spelling_rows[entries.spellings], (len(keys), len(translations))

    weights = _weigh_entries(entries, rows, shape, np.array([SENSE_MARK in key for key in translations]), settings)
    matrix, capitalised_rows = _sum_entries_by_case(entries, rows, weights, shape, settings)
    surface_forms = _select_surface_forms(spellings, spelling_rows, entries, weights, settings)
    for row in capitalised_rows.tolist():
        keys.append(capitalise_key(keys[row]))
        surface_forms.append(capitalise_key(surface_forms[row]))
        surface_forms[row] = surface_forms[row].lower()
    best = CsrArrays.from_matrix(keep_top_k(matrix, settings.max_translation_count))
    return Dictionary(profile, Vocabulary(keys), Vocabulary(surface_forms), Vocabulary(translations), best)


def _encode_word_list(
    index: int,
    word_list: WordList,
    spelling_ids: dict[str, int],
    translation_ids: dict[str, int],
    settings: DictionarySettings,
) -> _Entries:
    terms, translations, weights = word_list
    if not _detect_cases(translations, settings).any():
        translations = [translation.lower() for translation in translations]
    return _Entries(
        np.full(len(terms), index, np.int32),
        np.fromiter(map(spelling_ids.__getitem__, terms), np.int32),
        np.fromiter(map(translation_ids.__getitem__, translations), np.int32),
        np.where([term[-1] == ")" for term in terms], settings.qualifier_weight, 1) * np.asarray(weights),
        _detect_cases(terms, settings),
    )


def _detect_cases(terms: Sequence[str], settings: DictionarySettings) -> np.ndarray:
    is_capitalised = np.array([term[0].isupper() for term in terms])
    return np.where(is_capitalised, 1, -1) * bool(0 < is_capitalised.mean() < settings.max_capitalised_fraction)


def _make_pivot_key(translation: str) -> str:
    if SENSE_MARK in translation:
        if _SENSE_KEY.fullmatch(translation):
            return translation
        translation = translation.replace(SENSE_MARK, "♯")  # as in C#: only the key of a sense may hold the mark
    return normalise_term_keeping_case(strip_qualifiers(translation)).removeprefix("to ")


def _encode_keys(keys: Iterable[str]) -> tuple[list[str], Int32s]:
    """Return the distinct `keys` in order of appearance, and the index of each key among them."""
    ids: dict[str, int] = defaultdict(count().__next__)
    indices = np.fromiter(map(ids.__getitem__, keys), np.int32)
    return list(ids), indices


def _fold_variant_keys(
    keys: list[str], counts: csr_array, profile: LanguageProfile, settings: DictionarySettings
) -> list[str]:
    """Return each key with its variants folded, unless that would merge two words, such as `Maße` and `Masse`."""
    if not profile.variant_replacements:
        return keys
    folded = list(map(profile.fold_variants, keys))
    targets = Vocabulary(keys).encode(folded)
    rows = np.flatnonzero((targets >= 0) & (targets != np.arange(len(keys))))
    first, second = counts[rows], counts[targets[rows]]
    cosines = (first * second).sum(axis=1) / np.sqrt((first * first).sum(axis=1) * (second * second).sum(axis=1))
    is_attested = np.minimum(first.sum(axis=1), second.sum(axis=1)) >= settings.min_homograph_entry_count
    for row in rows[is_attested & (cosines < settings.max_homograph_cosine)].tolist():
        folded[row] = keys[row]
    return folded


def _weigh_entries(
    entries: _Entries, rows: Int32s, shape: tuple[int, int], is_sense: Bools, settings: DictionarySettings
) -> Float64s:
    """Return the weight of each entry: its list's reliability, discounted where the list gives many translations."""
    masks = [entries.lists == index for index in np.unique(entries.lists)]
    counts = [build_csr_from_coo(rows[mask], entries.translations[mask], 1, shape) for mask in masks]
    votes = sum(replace_data(matrix, np.ones(matrix.nnz)) for matrix in counts)
    list_counts = np.sum([np.diff(matrix.indptr) > 0 for matrix in counts], axis=0)
    weights = entries.weights.copy()
    for mask, matrix in zip(masks, counts, strict=True):
        reliability = _estimate_reliability(matrix, votes, list_counts, is_sense, settings.reliability_prior_count)
        fanouts, repeats = np.diff(matrix.indptr)[rows[mask]], matrix[rows[mask], entries.translations[mask]]
        weights[mask] *= reliability / fanouts**settings.fanout_exponent / repeats
    return weights


def _estimate_reliability(
    entries: csr_array, votes: csr_array, list_counts: np.ndarray, is_sense: Bools, prior_count: int
) -> float:
    """Return twice the fraction of `entries` that another list confirms, among those whose term another list has."""
    rows = get_row_indices(entries)
    is_testable = (list_counts[rows] > 1) & ~is_sense[entries.indices]
    is_confirmed = is_testable & (votes[rows, entries.indices] > 1)
    return float((2 * is_confirmed.sum() + prior_count) / (is_testable.sum() + prior_count))


def _sum_entries_by_case(
    entries: _Entries, rows: Int32s, weights: Float64s, shape: tuple[int, int], settings: DictionarySettings
) -> tuple[csr_array, np.ndarray]:
    """Return the summed weights, and the rows that get a second, capitalised row at the end of the matrix."""

    def sum_entries(lower_weight: float, upper_weight: float) -> csr_array:
        factors = np.array([1, upper_weight, lower_weight])[entries.cases]
        return build_csr_from_coo(rows, entries.translations, weights * factors, shape)

    lower, upper = sum_entries(1, settings.other_case_weight), sum_entries(settings.other_case_weight, 1)
    has_lower, has_upper = (np.bincount(rows[entries.cases == case], minlength=shape[0]) > 0 for case in (-1, 1))
    both = np.flatnonzero(has_lower & has_upper)
    capitalised_rows = both[keep_top_k(lower[both], 1).indices != keep_top_k(upper[both], 1).indices]
    is_case_sensitive = np.isin(np.arange(shape[0]), capitalised_rows)
    uncapitalised = scale_rows(lower, is_case_sensitive) + scale_rows(sum_entries(1, 1), ~is_case_sensitive)
    return vstack([uncapitalised, upper[capitalised_rows]], format="csr"), capitalised_rows


def _select_surface_forms(
    spellings: list[str], spelling_rows: Int32s, entries: _Entries, weights: Float64s, settings: DictionarySettings
) -> list[str]:
    """Return the spelling with the most weight for each row. Lists without letter case count for less."""
    votes = np.bincount(entries.spellings, weights * np.where(entries.cases, 1, settings.other_case_weight))
    order = np.lexsort((-votes, spelling_rows))
    return [spellings[index] for index in order[np.unique(spelling_rows[order], return_index=True)[1]].tolist()]
