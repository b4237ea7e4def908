from itertools import combinations, pairwise

import numpy as np
import pytest

from smt.executor import Executor
from smt.tune import Bleu, ExactMatch
from smt.tune.line_search import search_line
from smt.tune.mert import HypothesisPool, optimise_weights


def make_random_pool(rng, sentences=6):
    """Feature 0 takes few values, as counts do, so that many lines are parallel. Feature 3 never differs."""
    metric = Bleu([list(rng.choice(list("abc"), 6)) for _ in range(sentences)])
    features, statistics = [], []
    for sentence in range(sentences):
        count = rng.integers(1, 9)
        features.append(np.column_stack([rng.integers(0, 3, count), rng.normal(size=(count, 2)), np.ones(count)]))
        statistics.append(metric.statistics(sentence, [list(rng.choice(list("abc"), 6)) for _ in range(count)]))
    return HypothesisPool.from_lists(features, statistics), metric, features


@pytest.mark.parametrize("seed", range(30))
def test_line_search_matches_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    pool, metric, features = make_random_pool(rng)
    weights, feature, sign = rng.normal(size=4), seed % 3, 1 if seed % 2 else -1
    direction = sign * np.eye(4)[feature]
    differences = [a - b for matrix in features for a, b in combinations(matrix, 2) if a[feature] != b[feature]]
    max_step = rng.choice([0.5, 100])
    crossings = sorted(
        {
            0,
            max_step,
            *np.clip([-(difference @ weights) / (difference @ direction) for difference in differences], 0, max_step),
        }
    )
    expected = max(
        pool.compute_metric(weights + direction * (low + high) / 2, metric) for low, high in pairwise(crossings)
    )

    value, step = search_line(pool.get_lines(pool.compute_scores(weights), feature), metric, [float(sign * max_step)])

    assert value == pytest.approx(expected)
    assert pool.compute_metric(weights + step * sign * direction, metric) == pytest.approx(expected)


def test_true_weights_are_recovered_on_any_thread_count():
    rng, true_weights = np.random.default_rng(0), np.array([0.5, -0.3, 0.2, 0.0])
    features = [rng.normal(size=(10, 4)) for _ in range(300)]
    pool = HypothesisPool.from_lists(
        features, [np.column_stack([(f @ true_weights) == (f @ true_weights).max(), np.ones(10)]) for f in features]
    )
    actual, threaded = (
        optimise_weights(
            pool,
            ExactMatch([]),
            np.array([0.4, -0.15, 0.3, 0.15]),
            pool.find_varying_features(),
            6,
            np.random.default_rng(1),
            Executor(threads),
        )
        for threads in (1, 3)
    )
    assert actual == pytest.approx(true_weights, abs=0.05)
    assert (actual == threaded).all()


@pytest.mark.parametrize("seed", range(10))
def test_optimisation_never_degrades_and_keeps_constant_features(seed):
    rng = np.random.default_rng(seed)
    pool, metric, _ = make_random_pool(rng)
    initial = rng.normal(size=4) * (seed > 0)
    actual = optimise_weights(pool, metric, initial, pool.find_varying_features(), 3, rng)
    assert pool.compute_metric(actual, metric) >= pool.compute_metric(initial, metric)
    assert actual.any()
    assert actual[3] == pytest.approx(initial[3])
