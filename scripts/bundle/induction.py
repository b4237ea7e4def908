"""The `induced` lexicon: for each frequent term, its nearest English words under LaBSE. Entries are model-labelled.

Encoding is slow, so it is spent on terms that dictionaries lack. Any other term that is one token of LaBSE's vocabulary
is compared by its input embedding, which costs nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .calibration import Candidate, WeightedEntry, weight_candidates
from .entries import Entries
from .languages import TEACHER_TERM_COUNTS
from .selection import EnglishVocabulary
from .teachers import Teacher, load_token_embeddings, load_tokeniser

Matrix = NDArray[np.float32]

ENGLISH_WORD_COUNT = 28_000
INFLECTED_WORD_COUNT = 6000
"""Among so many of the most frequent English words, those that are not WordNet lemmas are candidates too."""
CANDIDATE_COUNT = 6
HUBNESS_SAMPLE_SIZE, HUBNESS_NEIGHBOUR_COUNT = 1500, 3
LISTED_RANK_FACTOR = 8
CALIBRATION_TERM_COUNT = 400
MAX_LABELLED_TOKEN_COUNT = 1500
BLOCK_SIZE = 512


class EnglishIndex(NamedTuple):
    words: list[str]
    matrix: Matrix
    """Centred unit embeddings, shape (len(words), dimension)."""


@dataclass
class Inducer:
    """Finds English neighbours in the two spaces of `teacher`: its output embeddings and its input embeddings."""

    teacher: Teacher
    vocabulary: EnglishVocabulary

    def induce_lexicon(self, entries: Entries, frequent_terms: Sequence[str]) -> list[WeightedEntry]:
        """Return weighted entries for `frequent_terms`, calibrated on those that `entries` lists."""
        if entries.language not in TEACHER_TERM_COUNTS:
            return []
        rows = []
        if terms := select_teacher_terms(entries, frequent_terms):
            candidates = self._list_candidates(terms, self.teacher.encode_texts(terms), self._output_index)
            rows += weight_candidates(list(candidates), entries)
        encoded = set(terms)
        token_ids = self._find_token_ids([term for term in frequent_terms if term not in encoded])
        listed = [term for term in token_ids if entries.make_key(term) in entries.weights]
        terms = listed[:: 1 + len(listed) // MAX_LABELLED_TOKEN_COUNT] + sorted(token_ids.keys() - set(listed))
        if len(terms) > CALIBRATION_TERM_COUNT:
            matrix = load_token_embeddings(self.teacher.name)[[token_ids[term] for term in terms]]
            weighted = weight_candidates(list(self._list_candidates(terms, matrix, self._input_index)), entries)
            rows += [row for row in weighted if entries.make_key(row[0]) not in entries.weights]
        return _restore_case(rows)

    def _list_candidates(self, terms: list[str], matrix: Matrix, index: EnglishIndex) -> Iterator[Candidate]:
        neighbours, cosines, scores = find_neighbours(centre_rows(matrix), index.matrix, CANDIDATE_COUNT)
        for term, rows, term_cosines, term_scores in zip(
            terms, neighbours, cosines.tolist(), scores.tolist(), strict=True
        ):
            for rank, (row, cosine, score) in enumerate(zip(rows, term_cosines, term_scores, strict=True)):
                features = cosine, score, score - term_scores[0], score - term_scores[-1], log(1 + rank)
                yield Candidate(term, self.vocabulary.lemmas.get(index.words[row], index.words[row]), features)

    def _find_token_ids(self, terms: list[str]) -> dict[str, int]:
        tokeniser = load_tokeniser(self.teacher.name)
        return {term: token_id for term in terms if len(term) > 1 and (token_id := tokeniser.token_to_id(term))}

    @cached_property
    def _english_words(self) -> list[str]:
        senses = {lemma.name.lower() for synset in self.vocabulary.synsets.values() for lemma in synset.lemmas}
        ranks = self.vocabulary.ranks
        words = [word for word in ranks if word.isalpha() and (word in senses or ranks[word] < INFLECTED_WORD_COUNT)]
        return words[:ENGLISH_WORD_COUNT]

    @cached_property
    def _output_index(self) -> EnglishIndex:
        return EnglishIndex(self._english_words, centre_rows(self.teacher.encode_texts(self._english_words)))

    @cached_property
    def _input_index(self) -> EnglishIndex:
        token_ids = self._find_token_ids([self.vocabulary.lemmas.get(word, word) for word in self._english_words])
        matrix = load_token_embeddings(self.teacher.name)[list(token_ids.values())]
        return EnglishIndex([word.lower() for word in token_ids], centre_rows(matrix))


def select_teacher_terms(entries: Entries, frequent_terms: Sequence[str]) -> list[str]:
    """Return frequent terms that no file lists, very frequent ones that one does, and a sample for calibration."""
    if not (term_count := TEACHER_TERM_COUNTS[entries.language]):
        return []
    source_counts = {term: entries.source_counts[entries.make_key(term)] for term in frequent_terms}
    ranks = {
        term: rank * LISTED_RANK_FACTOR ** source_counts[term]
        for rank, term in enumerate(frequent_terms)
        if source_counts[term] < 2
    }
    others = [term for term in frequent_terms if term not in ranks]
    return sorted(ranks, key=ranks.__getitem__)[:term_count] + others[:: 1 + len(others) // CALIBRATION_TERM_COUNT]


def centre_rows(matrix: Matrix) -> Matrix:
    """Subtract the mean row, which mostly encodes the language, and scale each row to unit length."""
    centred = matrix - matrix.mean(axis=0)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))


def find_neighbours(queries: Matrix, targets: Matrix, count: int) -> tuple[NDArray[np.intp], Matrix, Matrix]:
    """Return each query's `count` best target rows, their cosines and their CSLS scores, each (len(queries), count).

    The score is the cosine minus half of the target's hubness, its mean cosine with its nearest queries.
    """
    sample_cosines = targets @ queries[:: 1 + len(queries) // HUBNESS_SAMPLE_SIZE].T
    sample_cosines.partition(-HUBNESS_NEIGHBOUR_COUNT)
    penalties = sample_cosines[:, -HUBNESS_NEIGHBOUR_COUNT:].mean(axis=1) / 2
    rows, scores = np.empty((len(queries), count), np.intp), np.empty((len(queries), count), np.float32)
    for start in range(0, len(queries), BLOCK_SIZE):
        for query, query_scores in enumerate(queries[start : start + BLOCK_SIZE] @ targets.T, start):
            query_scores -= penalties
            for rank in range(count):
                rows[query, rank] = row = query_scores.argmax()
                scores[query, rank], query_scores[row] = query_scores[row], -np.inf
    return rows, (scores + penalties[rows]).astype(np.float32), scores


def _restore_case(rows: list[WeightedEntry]) -> list[WeightedEntry]:
    """Frequency lists are in lower case: capitalise the terms whose best translation is a name, and sort the rows.

    A term that is spelt like its best translation needs no entry.
    """
    best = {term: english for term, english, _ in reversed(rows)}
    recased = (
        (term[0].upper() + term[1:] if best[term].istitle() else term, english, weight)
        for term, english, weight in rows
        if term.lower() != best[term].lower()
    )
    return sorted(recased, key=lambda row: row[0])
