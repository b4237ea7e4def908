from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import random_array

from scripts.retrieval.fitting import Examples, FitSettings, fit_ranker
from semeval.retrieval import bags, search
from semeval.retrieval.competition import propagate_beliefs
from semeval.retrieval.matching import assign_one_to_one
from semeval.retrieval.ranker import compute_probabilities
from semeval.retrieval.settings import MatchSettings


def build_vectors(random, count):
    sparse = random_array((count, 30), density=0.1, rng=random, dtype=np.float32, format="csr")
    return search.HybridVectors(random.normal(size=(count, 8)).astype(np.float32), sparse)


@pytest.mark.parametrize("block_cell_count", [1, 500, 10**6])
def test_retrieval_by_blocks_equals_csls_of_the_whole_matrix(block_cell_count, monkeypatch):
    monkeypatch.setattr(search, "BLOCK_CELL_COUNT", block_cell_count)
    random = np.random.default_rng(0)
    left, right = build_vectors(random, 40), build_vectors(random, 70)
    similarities = left.dense @ right.dense.T + left.sparse.toarray() @ right.sparse.toarray().T
    csls = 2 * similarities - np.sort(similarities, axis=0)[-3:].mean(axis=0)
    actual = search.retrieve_candidates(left, right, 5, neighbour_count=3, sample_size=40)
    assert np.array_equal(actual.right_rows, np.argsort(-csls)[:, :5])
    assert actual.similarities == pytest.approx(np.take_along_axis(similarities, actual.right_rows, 1), abs=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_the_assignment_is_optimal(seed):
    random = np.random.default_rng(seed)
    right_rows = np.array([random.permutation(6)[:3] for _ in range(8)])
    probabilities = random.random((8, 3)) * (random.random((8, 3)) < 0.7)
    dense = np.zeros((8, 6))
    np.put_along_axis(dense, right_rows, probabilities, axis=1)
    columns = assign_one_to_one(probabilities, right_rows)
    rows = np.flatnonzero(columns >= 0)
    assert len(set(right_rows[rows, columns[rows]])) == len(rows)
    assert probabilities[rows, columns[rows]].all()
    expected = dense[linear_sum_assignment(dense, maximize=True)].sum()
    assert probabilities[rows, columns[rows]].sum() == pytest.approx(expected)


def test_belief_propagation_is_exact_on_a_tree():
    odds, right_rows = np.array([[2.0, 5.0], [7.0, 0.5], [3.0, 1.0]]), np.array([[0, 1], [1, 2], [1, 3]])
    dense, expected = np.zeros((3, 7)), np.zeros((3, 7))
    np.put_along_axis(dense, right_rows, odds, axis=1)
    dense[range(3), range(4, 7)] = 1  # no match
    for columns in permutations(range(7), 3):
        expected[range(3), columns] += dense[range(3), columns].prod()
    beliefs = odds * propagate_beliefs(odds, right_rows, MatchSettings(sharing_probability=0))
    actual = beliefs / (1 + beliefs.sum(axis=1, keepdims=True))
    assert actual == pytest.approx(np.take_along_axis(expected / expected[0].sum(), right_rows, axis=1))


def test_trigrams_are_counted_within_each_spelling():
    spellings = ["banana", "", "an", "nana b"]
    trigrams = [[f" {text} "[start : start + 3] for start in range(len(text))] for text in spellings]
    expected = [[sum(a == b for a in first for b in second) for second in trigrams] for first in trigrams]
    counts = bags.count_trigrams(spellings)
    assert (counts @ counts.T).toarray().tolist() == expected


@pytest.mark.parametrize(("first", "second"), [("Phosphor", "фосфор"), ("Kakteen", "Cacten"), ("Zyste", "cyste")])
def test_cognates_share_their_romanised_spelling(first, second):
    assert bags.romanise_text(first) == bags.romanise_text(second)


def test_a_fitted_ranker_recovers_the_probabilities_of_its_data():
    random = np.random.default_rng(0)
    values, queries = random.normal(5, 2, 12_000), np.arange(4000).repeat(3)
    expected = compute_probabilities(2 - abs(values - 5) * 2, queries)
    choices = (expected.reshape(-1, 3).cumsum(axis=1) < random.random((4000, 1))).sum(axis=1)
    examples = Examples({"value": values}, queries, (choices[:, None] == range(3)).ravel())
    ranker = fit_ranker([examples], FitSettings(hidden_count=8, step_count=500))
    actual = compute_probabilities(ranker.predict_logits({"value": values}), queries)
    assert np.abs(actual - expected).mean() < 0.02
