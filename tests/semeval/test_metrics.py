import numpy as np
import pytest
from scipy import stats

from semeval.evaluation import metrics, published
from semeval.evaluation.metrics import compute_global_scores, compute_score_interval, official_score, paired_bootstrap
from smt.errors import InputError


def draw_scores(pair_count, *noise_levels):
    random = np.random.default_rng(0)
    gold = random.uniform(0, 4, pair_count).round(1)
    return gold, *(gold + random.normal(0, level, pair_count) for level in noise_levels)


def compute_with_scipy(gold, output):
    return stats.hmean([stats.pearsonr(gold, output)[0], stats.spearmanr(gold, output)[0]])


def test_official_score_is_the_harmonic_mean():
    gold, output = draw_scores(200, 1)
    assert official_score(gold, output).official == pytest.approx(compute_with_scipy(gold, output))


@pytest.mark.parametrize("output", [[5, 4, 3, 2, 1], [2, 2, 2, 2, 2], [4, 3, 2, 1, 90], [2, 3, 4, 5, -90]])
def test_official_score_is_zero_unless_both_correlations_are_positive(output):
    assert official_score([1, 2, 3, 4, 5], output).official == 0


def test_lengths_must_agree():
    with pytest.raises(InputError, match="3 gold scores and 2 outputs"):
        official_score([1, 2, 3], [1, 2])


@pytest.mark.parametrize(("system", "expected"), [("HCCL", (0.658, 0.464)), ("Luminoso", (0.743, 0.754))])
def test_published_sets_give_the_published_global_scores(system, expected):
    assert tuple(compute_global_scores(published.SCORES[system]).values()) == pytest.approx(expected, abs=5e-4)


def test_a_global_score_needs_enough_official_sets():
    assert compute_global_scores({"en": 0.7, "de": 0.6, "es": 0.5, "fr": 0.9, "de-fa": 0.5}) == {}


def test_interval_agrees_with_scipy():
    gold, output = draw_scores(150, 1)
    expected = stats.bootstrap(
        (gold, output), compute_with_scipy, paired=True, n_resamples=500, method="percentile", rng=1
    )
    assert compute_score_interval(gold, output) == pytest.approx(tuple(expected.confidence_interval), abs=0.015)


def test_m_out_of_n_bootstrap_approximates_the_full_interval(monkeypatch):
    gold, output = draw_scores(3000, 1)
    expected = compute_score_interval(gold, output)
    monkeypatch.setattr(metrics, "MAX_RESAMPLED_PAIRS", 500)
    assert compute_score_interval(gold, output) == pytest.approx(expected, abs=0.003)


def test_paired_test_detects_a_small_gain_despite_overlapping_intervals():
    gold, worse = draw_scores(300, 1)
    better = 0.95 * worse + 0.05 * gold
    assert compute_score_interval(gold, better).low < compute_score_interval(gold, worse).high
    test = paired_bootstrap(gold, better, worse)
    assert 0 < test.interval.low < test.difference < test.interval.high
    assert test.p_value < 0.01


def test_equal_systems_do_not_differ():
    gold, first, second = draw_scores(300, 1, 1)
    assert paired_bootstrap(gold, first, first).p_value == 1
    assert paired_bootstrap(gold, first, second).p_value > 0.05


def test_nan_is_rejected():
    with pytest.raises(InputError, match="NaN"):
        official_score([1, float("nan"), 3], [1, 2, 3])
