import numpy as np
import pytest
import scipy.linalg
from scipy.stats import ortho_group

from embeddings import Vectors
from embeddings.evaluate import evaluate_induction
from embeddings.mapping import (
    Method,
    Projection,
    SelfLearningSettings,
    fit_cca,
    fit_least_squares,
    fit_procrustes,
    linear,
    map_spaces,
)
from smt.errors import InputError


def draw_correlated_samples(row_count=400, x_dimension=6, y_dimension=4):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(row_count, x_dimension)) @ rng.normal(size=(x_dimension, x_dimension)) + 3
    y = x @ rng.normal(size=(x_dimension, y_dimension)) + 4 * rng.normal(size=(row_count, y_dimension)) - 1
    return x.astype(np.float32), y.astype(np.float32)


def test_cca_solves_the_generalised_eigenproblem():
    x, y = draw_correlated_samples()
    covariance = np.cov(x.T, y.T)
    xx, xy, yy = covariance[:6, :6], covariance[:6, 6:], covariance[6:, 6:]
    eigenvalues, directions = scipy.linalg.eigh(xy @ np.linalg.solve(yy, xy.T), xx)
    cca = fit_cca(x, y)
    assert np.allclose(cca.correlations, np.sqrt(eigenvalues[::-1][:4]))
    assert np.allclose(np.abs(cca.source.matrix), np.abs(directions[:, ::-1][:, :4]))


def test_canonical_variates_correlate_only_in_pairs():
    x, y = draw_correlated_samples()
    source, target, correlations = fit_cca(x, y).select_top(50)
    variates = np.hstack([(x - source.origin) @ source.matrix, (y - target.origin) @ target.matrix])
    expected = np.block([[np.eye(2), np.diag(correlations)], [np.diag(correlations), np.eye(2)]])
    assert np.allclose(np.cov(variates.T), expected) and np.allclose(variates.mean(axis=0), 0)


def test_cca_ignores_redundant_columns():
    x, y = draw_correlated_samples()
    padded = np.hstack([x, x[:, :2] * 3, np.ones((len(x), 1), np.float32)])
    assert np.allclose(fit_cca(padded, y).correlations, fit_cca(x, y).correlations)


def test_least_squares_satisfies_the_normal_equations():
    x, y = (side.astype(float) for side in draw_correlated_samples())
    assert np.allclose(fit_least_squares(*draw_correlated_samples()).matrix, np.linalg.solve(x.T @ x, x.T @ y))


def test_procrustes_matches_scipy():
    x, y = draw_correlated_samples(y_dimension=6)
    expected, _ = scipy.linalg.orthogonal_procrustes(x.astype(float), y.astype(float))
    assert np.allclose(fit_procrustes(x, y).matrix, expected)


def test_projection_is_independent_of_batch_size(monkeypatch):
    monkeypatch.setattr(linear, "ROW_BATCH_SIZE", 7)
    x, y = draw_correlated_samples()
    projected = Projection(x[0], y[:6]).project_vectors(Vectors.from_words(map(str, range(400)), x))
    assert np.allclose(projected.matrix, (x - x[0]) @ y[:6], atol=1e-3)


def draw_rotated_spaces(dimension=20):
    rng = np.random.default_rng(1)
    latent = rng.normal(size=(500, dimension))
    matrices = (
        latent @ ortho_group.rvs(dimension, random_state=rng) + 0.1 * rng.normal(size=(500, dimension)) for _ in "ab"
    )
    source, target = (
        Vectors.from_words([f"{n}{i}" for i in range(500)], m) for n, m in zip("st", matrices, strict=True)
    )
    return source, target, [(f"s{i}", f"t{i}") for i in range(500)]


@pytest.mark.parametrize("method", Method)
def test_rotation_is_recovered_for_held_out_words(method):
    source, target, pairs = draw_rotated_spaces()
    assert evaluate_induction(source, target, pairs[200:]).precision_at_1 < 0.05
    mapped = map_spaces(source, target, [*pairs[:200], ("unknown", "t1")], method, self_learning=False)
    assert evaluate_induction(*mapped, pairs[200:]).precision_at_1 > 0.99
    assert mapped[0].dimension == (16 if method is Method.CCA else 20)


def test_invalid_dictionaries_and_percentages_are_rejected():
    source, target, pairs = draw_rotated_spaces()
    with pytest.raises(InputError, match="first column"):
        map_spaces(target, source, pairs)
    with pytest.raises(InputError, match="larger dictionary"):
        map_spaces(source, target, pairs[:1])
    with pytest.raises(InputError, match="1 to 100"):
        map_spaces(source, target, pairs, keep=0)


def test_swapped_language_check_can_be_disabled():
    source, target, pairs = draw_rotated_spaces()
    mostly_swapped = pairs[:100] + [(right, left) for left, right in pairs[100:]]
    with pytest.raises(InputError, match="check_languages=False"):
        map_spaces(source, target, mostly_swapped)
    mapped = map_spaces(source, target, mostly_swapped, check_languages=False)
    assert evaluate_induction(*mapped, pairs).precision_at_1 > 0.99


@pytest.mark.parametrize("method", Method)
def test_self_learning_recovers_the_rotation_from_fewer_pairs_than_dimensions(method):
    source, target, pairs = draw_rotated_spaces(dimension=40)
    settings = SelfLearningSettings(initial_vocabulary_size=200)
    supervised = map_spaces(source, target, pairs[:12], Method.PROCRUSTES, self_learning=False)
    self_learnt = map_spaces(source, target, pairs[:12], method, settings=settings)
    assert evaluate_induction(*supervised, pairs[12:]).precision_at_1 < 0.6
    assert evaluate_induction(*self_learnt, pairs[12:]).precision_at_1 > 0.99


def test_identical_words_seed_self_learning_despite_false_friends():
    source, target, pairs = draw_rotated_spaces()
    words = [*source.vocabulary.words[:20], "s21", "s22", "s20", *target.vocabulary.words[23:]]
    mapped = map_spaces(source, Vectors.from_words(words, target.matrix))
    assert evaluate_induction(*mapped, pairs[23:]).precision_at_1 > 0.99


def test_self_learning_does_not_take_alphabetical_order_for_frequency(caplog):
    """The two vocabularies' first 100 rows share no translation, but their 100 shortest words do."""
    source, target, _ = draw_rotated_spaces()
    source_words = [f"s{row:03}" + "x" * (row // 100) for row in range(500)]
    target_words = [f"t{499 - row:03}" + "x" * (row // 100) for row in range(500)]
    pairs = list(zip(source_words, target_words, strict=True))
    spaces = (
        Vectors.from_words(source_words, source.matrix),
        Vectors.from_words(target_words[::-1], target.matrix[::-1]),
    )
    settings = SelfLearningSettings(initial_vocabulary_size=100, max_vocabulary_size=100)
    assert evaluate_induction(*map_spaces(*spaces, pairs[:14], settings=settings), pairs).precision_at_1 > 0.95
    assert "alphabetical order" in caplog.text


def test_large_dictionary_is_not_expanded_by_default():
    source, target, pairs = draw_rotated_spaces()
    default, supervised = (map_spaces(source, target, pairs[:300], self_learning=value)[0] for value in (None, False))
    assert np.array_equal(default.matrix, supervised.matrix)


def test_self_learning_without_enough_seed_pairs_is_rejected():
    source, target, pairs = draw_rotated_spaces()
    with pytest.raises(InputError, match="needs 10 seed pairs with vectors, got 3"):
        map_spaces(source, target, pairs[:3], self_learning=True)
    with pytest.raises(InputError, match="no word in common"):
        map_spaces(source, target)
