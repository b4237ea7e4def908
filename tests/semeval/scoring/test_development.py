import numpy as np
import pytest
from scipy.sparse import csr_array

from scripts import fit_scorer
from semeval.bundle import Lemma, Relation, Synset
from semeval.evaluation.antonyms import AntonymCase, list_antonym_cases
from semeval.evaluation.datasets import Dataset
from semeval.evaluation.development import DevelopmentSet, compute_group_means
from semeval.scoring.fitting import Constraints, Ratings


def test_group_means_average_sets_and_then_groups():
    parts = (Dataset(("en", "en"), [("a", "b")] * 3, [1, 2, 3]),)
    sets = [DevelopmentSet(group, "toy", parts) for group in ("en", "en", "verbs")]
    means = compute_group_means(sets, [[1, 2, 3], [3, 2, 1], [2, 4, 6]])
    assert means == pytest.approx({"en": 0.5, "verbs": 1, "task mean": 0.5, "mean": 0.75})


def test_antonym_cases_use_frequent_words_that_are_on_one_side_only():
    synsets = [
        Synset("1-a", (Lemma("big", 1, 5),), (Relation("antonym", 1),), ""),
        Synset("2-a", (Lemma("small", 1, 0),), (Relation("antonym", 0),), ""),
    ]
    senses = [(word, "1-a") for word in ("riesig", "groß", "selten", "beides")]
    senses += [(word, "2-a") for word in ("winzig", "klein", "beides")]
    ranks = {word: rank for rank, word in enumerate(["beides", "groß", "klein", "riesig", "winzig"])}
    assert list_antonym_cases(synsets, senses, ranks) == [AntonymCase("groß", "riesig", "klein")]


def test_cross_validation_never_fits_on_a_word_of_the_tested_pair(monkeypatch):
    folds = np.random.default_rng(0).integers(fit_scorer.FOLD_COUNT, size=(200, 2))
    shares_fold = (folds[:, None, :, None] == folds[None, :, None, :]).any(axis=(2, 3))
    monkeypatch.setattr(fit_scorer, "fit_and_predict", lambda data: (None, shares_fold @ data.ratings.weights))
    ratings = Ratings(np.zeros(200), np.ones(200), np.zeros(200, int))
    data = fit_scorer.TrainingData(None, folds, ratings, Constraints(csr_array((0, 200)), np.empty(0), np.empty(0)))
    assert fit_scorer.predict_held_out(data).tolist() == [0] * 200
