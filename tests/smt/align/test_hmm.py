from itertools import pairwise, product
from math import prod

import numpy as np
import pytest

from smt.align.hmm import FAR_BUCKET, LANE_COUNT, MAX_JUMP, HmmTransitionModel
from smt.align.matrices import AlignmentMatrices


def get_bucket(jump):
    return MAX_JUMP + jump if abs(jump) <= MAX_JUMP else FAR_BUCKET


def enumerate_paths(scores, model):
    """Return the posteriors, the M-step counts and the likelihood, summed over every path. Column 0 is NULL."""
    height, width = scores.shape
    weights, jump_probability = model.weights.astype(float), 1 - model.null_probability - model.uniform_link_probability
    choices = [(0, False, model.null_probability)]  # the column, whether it is jumped to, and the choice's probability
    choices += [(i, False, model.uniform_link_probability / (width - 1)) for i in range(1, width)]
    choices += [(i, True, jump_probability) for i in range(1, width)]
    totals = [sum(weights[get_bucket(i - k)] for i in range(1, width + 1)) for k in range(width)]
    posteriors, counts, likelihood = np.zeros(scores.shape), np.zeros((2, FAR_BUCKET + 1)), 0.0
    for path in product(choices, repeat=height - 1):
        moves = list(pairwise([0, *(i for i, jumped, _ in path if jumped), width]))
        probability = prod(float(scores[row, i]) * prior for row, (i, _, prior) in enumerate(path, 1))
        probability *= prod(weights[get_bucket(i - k)] / totals[k] for k, i in moves)
        likelihood += probability
        posteriors[range(1, height), [i for i, *_ in path]] += probability
        for k, i in moves:
            counts[0, get_bucket(i - k)] += probability
            np.add.at(counts[1], [get_bucket(to - k) for to in range(1, width + 1)], probability / totals[k])
    return posteriors / likelihood, counts / likelihood, likelihood


def compute_posteriors(matrices, model):
    heights, widths = np.array([matrix.shape for matrix in matrices]).T.copy()
    batch = AlignmentMatrices.allocate(heights, widths)
    batch.cells[:] = np.concatenate([matrix.ravel() for matrix in matrices])
    _, counts = model.compute_posteriors(batch)
    return np.split(batch.cells, batch.offsets[1:-1]), counts


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def make_random_scores(rng, shapes):
    return [(rng.random(shape) ** 4 + 1e-4).astype(np.float32) for shape in shapes]


def test_forward_backward_matches_path_enumeration(rng):
    model = HmmTransitionModel((rng.random(FAR_BUCKET + 1) + 0.05).astype(np.float32), 0.3, 0.1)
    small = rng.integers(2, 5, (LANE_COUNT + 3, 2)).tolist()
    matrices = make_random_scores(rng, [(4, 12), (3, 20), (2, 9), (6, 3), *small])
    expected = [enumerate_paths(matrix, model) for matrix in matrices]
    posteriors, counts = compute_posteriors(matrices, model)
    for actual, (reference, *_) in zip(posteriors, expected, strict=True):
        np.testing.assert_allclose(actual, reference.ravel(), atol=1e-5)
    np.testing.assert_allclose(counts, sum(each[1] for each in expected).ravel(), rtol=1e-4, atol=1e-4)


def test_m_step_increases_likelihood(rng):
    matrices, model, likelihoods = (
        make_random_scores(rng, [(3, 11), (4, 5), (4, 3)] * 3),
        HmmTransitionModel.initialise(0.2, 0.06),
        [],
    )
    for _ in range(4):
        likelihoods.append(sum(np.log(enumerate_paths(matrix, model)[2]) for matrix in matrices))
        model = model.estimate_weights(compute_posteriors(matrices, model)[1])
    assert (np.diff(likelihoods) > 0).all()


def test_posteriors_are_independent_of_batch(rng):
    matrices = make_random_scores(rng, rng.integers(2, 40, (70, 2)).tolist())
    together, _ = compute_posteriors(matrices, HmmTransitionModel.initialise(0.2, 0.06))
    for matrix, expected in zip(matrices, together, strict=True):
        np.testing.assert_array_equal(
            compute_posteriors([matrix], HmmTransitionModel.initialise(0.2, 0.06))[0][0], expected
        )


def test_max_length_with_extreme_scores_does_not_underflow(rng):
    scores = (10.0 ** rng.uniform(-9, 7, (1001, 1001))).astype(np.float32)
    (posteriors,), counts = compute_posteriors([scores], HmmTransitionModel.initialise(0.2, 0.06))
    np.testing.assert_allclose(posteriors.reshape(scores.shape)[1:].sum(axis=1), 1, atol=1e-3)
    assert np.isfinite(counts).all()
