import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from embeddings.evaluate.correlation import (
    compute_interval,
    compute_pearson,
    compute_spearman,
    compute_weighted_pearson,
    compute_weighted_spearman,
    run_bootstrap,
)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(-9, 9), st.integers(0, 3)), min_size=2))
def test_weighted_correlations_match_scipy_on_repeated_items(rows):
    first, second, weights = np.array(rows).T
    resample = np.repeat(first / 10, weights), np.repeat(second / 10, weights)
    has_variance = all(len(set(side)) > 1 for side in resample)
    for weighted, unweighted, oracle in (
        (compute_weighted_pearson, compute_pearson, stats.pearsonr),
        (compute_weighted_spearman, compute_spearman, stats.spearmanr),
    ):
        expected = pytest.approx(oracle(*resample).statistic if has_variance else 0, abs=1e-9)
        assert weighted(first / 10, second / 10, weights[None].astype(float))[0] == expected
        assert unweighted(*resample) == expected


def test_bootstrap_interval_is_close_to_the_fisher_interval():
    first, noise = np.random.default_rng(0).normal(size=(2, 2000))
    second = first + noise
    actual = compute_interval(run_bootstrap(lambda weights: compute_weighted_pearson(first, second, weights), 2000))
    assert actual == pytest.approx(tuple(stats.pearsonr(first, second).confidence_interval()), abs=0.005)


@pytest.mark.parametrize("item_count", [0, 1, 700])
def test_each_resample_has_the_size_of_the_sample(item_count):
    assert run_bootstrap(lambda weights: weights.sum(axis=1), item_count, resamples=500).tolist() == [item_count] * 500
