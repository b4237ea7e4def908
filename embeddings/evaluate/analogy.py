"""Analogies by vector offset: a is to b as c is to the word nearest to b - a + c (Mikolov et al. 2013)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from embeddings.evaluate.term_rows import SECTION_PREFIX, read_term_rows
from embeddings.search import COSINE_BATCH_SIZE
from embeddings.vectors import Vectors
from smt.common.arrays import Float32s, Int64s
from smt.errors import InputError
from smt.io.columns import ColumnSelection
from smt.io.paths import AnyPath

Questions = Mapping[str, Sequence[Sequence[str]]]
"""For each named section, its questions of four words."""

_SYNTACTIC_PREFIX = "gram"


class AnalogyResult(NamedTuple):
    """The number of `correct` answers, among the `covered` of `total` questions whose four words have vectors."""

    correct: int
    covered: int
    total: int

    @property
    def accuracy(self) -> float:
        return self.correct / max(self.covered, 1)


def read_questions(
    path: AnyPath, encoding: str = "utf-8", *, columns: ColumnSelection | None = None, header: bool | None = None
) -> Questions:
    """Read Mikolov's format: four words a line, in sections that begin with ``: name``. See `read_term_rows`."""
    sections: dict[str, list[list[str]]] = {}
    section_name = "questions"
    for line_number, words in read_term_rows(path, encoding, columns, header):
        if words and words[0].startswith(SECTION_PREFIX):
            section_name = " ".join(words).strip(": ")
        elif len(words) == 4:
            sections.setdefault(section_name, []).append(words)
        else:
            raise InputError(
                f"{path}, line {line_number}: {len(words)} words. Write a question as four words, such as "
                "'man king woman queen', and a section as ': name', or choose four columns with `columns`."
            )
    if not sections:
        raise InputError(f"{path} has no question. Write four words a line, such as 'man king woman queen'.")
    return sections


def evaluate_analogies(vectors: Vectors, questions: Questions) -> dict[str, AnalogyResult]:
    """Return the result of each section, then of SEM-REL and SYN-REL (the sections whose names begin with gram)."""
    results = {name: _evaluate_section(vectors, section) for name, section in questions.items()}
    semantic = [result for name, result in results.items() if not name.startswith(_SYNTACTIC_PREFIX)]
    syntactic = [result for name, result in results.items() if name.startswith(_SYNTACTIC_PREFIX)]
    groups = {"SEM-REL": semantic, "SYN-REL": syntactic}
    return results | {name: AnalogyResult(*np.sum(group, axis=0).tolist()) for name, group in groups.items() if group}


def solve_analogies(unit_vectors: Float32s, questions: Int64s) -> Int64s:
    """Return, for each row (a, b, c) of `questions`, the other row with the highest cosine with b - a + c.

    That cosine is proportional to cos(b) - cos(a) + cos(c), and a section has thousands of questions on a hundred
    words. So each word's cosines are computed once, and a question costs two additions for each candidate.
    """
    words, word_indices = np.unique(questions, return_inverse=True)
    answers, best_scores = np.full(len(questions), -1), np.full(len(questions), -np.inf)
    block_size = max(1, COSINE_BATCH_SIZE // max(len(words), 1))
    for start in range(0, len(unit_vectors), block_size):
        cosines = unit_vectors[words] @ unit_vectors[start : start + block_size].T
        negated_cosines = -cosines
        in_block = np.flatnonzero((start <= words) & (words < start + block_size))
        cosines[in_block, words[in_block] - start] = negated_cosines[in_block, words[in_block] - start] = -np.inf
        for question, (a, b, c) in enumerate(word_indices.reshape(-1, 3).tolist()):
            scores = cosines[b] + negated_cosines[a]
            scores += cosines[c]
            best_index = scores.argmax()
            if scores[best_index] > best_scores[question]:
                answers[question], best_scores[question] = start + best_index, scores[best_index]
    return answers


def _evaluate_section(vectors: Vectors, section: Sequence[Sequence[str]]) -> AnalogyResult:
    rows_by_word = {word: vectors.find_row(word) for word in set[str]().union(*section)}
    rows = np.array([[rows_by_word[word] for word in question] for question in section], np.int64).reshape(-1, 4)
    covered = rows[(rows >= 0).all(axis=1)]
    correct_count = np.count_nonzero(solve_analogies(vectors.normalised_matrix, covered[:, :3]) == covered[:, 3])
    return AnalogyResult(int(correct_count), len(covered), len(rows))
