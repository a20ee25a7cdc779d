"""Batches, masks, made-up points and draws have the distributions that they should."""

from itertools import islice

import numpy as np
import pytest
from scipy import special, stats

from uncertainty import DropoutNetwork, EvidentialNetwork, Grid, VariationalNetwork, load_scenario
from uncertainty.arrays import softmax
from uncertainty.models.networks import dirichlet, training
from uncertainty.models.networks.body import Body
from uncertainty.models.networks.losses import evidence_of, trigamma

X, Y = load_scenario("three-in-a-row").sample(90)
CODES = np.unique(Y, return_inverse=True)[1]


def one_fit(model):
    return model.set_params(n_steps=100).fit_sets(X[None], CODES[None], 3, [0])[0]


def answers(members, points):
    logits = np.empty((len(members), 3, len(points)))
    members[0].write_points(members, points, logits)
    return softmax(logits, axis=1)


def picked_rows(n, n_steps):
    rows, codes = np.arange(n, dtype=np.float32).reshape(1, n, 1), np.arange(n)[None] % 3
    batches = training.batches(rows, codes, 3, [np.random.default_rng(0)])
    inputs, targets = map(np.array, zip(*islice(batches, n_steps), strict=True))
    picks = inputs[:, 0, :, 0].astype(int)
    assert (targets[:, 0].argmax(axis=1) == picks % 3).all()
    return picks


@pytest.mark.parametrize("n", [2, 30, 128, 1000])
def test_every_row_is_picked_equally_often(n):
    counts = np.bincount(picked_rows(n, 4000).ravel(), minlength=n)
    assert len(counts) == n
    assert stats.chisquare(counts).pvalue > 0.001


def test_batches_of_all_sizes_use_the_same_random_numbers():
    assert (picked_rows(3000, 200) // 10 == picked_rows(300, 200)).all()


def test_masks_drop_their_share_and_keep_the_mean():
    inputs, codes = np.ones((1, 5, 3), np.float32), np.zeros((1, 5), np.intp)
    objective = training.DropoutObjective(Body(2, 32, 2), inputs, codes, [0], 0.25)
    masks = np.array(list(islice(objective.masks, 20)))
    assert np.mean(masks == 0) == pytest.approx(0.25, abs=0.005)
    assert masks.mean() == pytest.approx(1, abs=0.007)


@pytest.mark.parametrize("d", [1, 2, 40])
def test_made_up_points_reach_well_beyond_the_data_on_every_side(d):
    rng = np.random.default_rng(0)
    inputs = np.ones((1, 100, d + 1), np.float32)
    inputs[..., :-1] = rng.uniform(2, 4, (100, d))
    points = np.concatenate(list(islice(training.made_up_points(inputs, [rng]), 30)), axis=1)[0]
    assert (points[:, -1] == 1).all()
    assert (points[:, :-1].min(axis=0) < -1).all()
    assert (points[:, :-1].max(axis=0) > 7).all()


def test_trigamma_has_seven_digits():
    x = np.geomspace(1, 1e10, 2000)
    np.testing.assert_allclose(trigamma(x), special.polygamma(1, x), rtol=1e-7)


def test_evidence_is_exact_in_range_and_keeps_its_ratios_outside():
    logits = np.array([[1.0, 1e4, -1e4], [-2.0, 1e4 - 3, -1e4 - 3]])
    expected = np.exp([[1, 20, -20], [-2, 17, -23]])
    np.testing.assert_allclose(evidence_of(logits), expected, rtol=1e-12)


def test_the_series_gives_the_gamma_quantile():
    uniforms = np.array([1e-6, 1e-3, 0.1, 0.5, 0.9, 1 - 1e-6])
    alpha = np.geomspace(1, 1e5, 300)
    series = dirichlet.quantile_series(uniforms)
    ours = np.log(alpha) + np.polynomial.chebyshev.chebval(2 / np.sqrt(alpha) - 1, series.T)
    expected = np.log(stats.gamma.ppf(uniforms[:, None], alpha))
    np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-4)


def test_dirichlet_draws_have_its_marginals_and_covariance():
    fit, points = one_fit(EvidentialNetwork()), np.array([X[0], X[-1], X.mean(axis=0), [9, 9]])
    p = answers(fit.draws(range(3000)), points)
    for draws, alpha in zip(p.T, fit.concentrations(points).T, strict=True):
        for own, a in zip(draws, alpha, strict=True):
            assert stats.kstest(own, stats.beta(a, alpha.sum() - a).cdf).pvalue > 0.001
        covariance = stats.dirichlet(alpha).cov()
        np.testing.assert_allclose(np.cov(draws), covariance, atol=0.15 * covariance.max())


def test_a_dropout_draw_is_the_network_under_one_mask():
    fit = one_fit(DropoutNetwork(0.25, width=200))
    body, weights = fit.center.body, fit.center.weights
    (draw,) = fit.draws([1])
    first, *readers = body.layers(draw.weights / weights)
    assert (first == 1).all()
    for factors in readers:
        assert (factors[:, -1] == 1).all()
        kept = factors[0, :-1] > 0
        np.testing.assert_allclose(factors[:, :-1], np.tile(kept / 0.75, (len(factors), 1)))
        assert kept.mean() == pytest.approx(0.75, abs=0.1)


def test_variational_draws_are_the_fitted_gaussians():
    fit = one_fit(VariationalNetwork(width=8))
    weights = np.array([draw.weights for draw in fit.draws(range(100))])
    standardized = (weights - fit.center.weights) / fit.deviations
    assert stats.kstest(standardized.ravel(), "norm").pvalue > 0.001


@pytest.mark.parametrize("model", [DropoutNetwork(), VariationalNetwork(), EvidentialNetwork()])
def test_draws_are_continuous_stand_alone_and_average_to_the_mean(model):
    fit, grid = one_fit(model), Grid((-5, 5), (-5, 5), (50, 50))
    draws, mapped = fit.draws([3, 4, 5]), np.empty((3, 3, grid.size))
    draws[0].write_grids(draws, grid, mapped)
    np.testing.assert_array_equal(fit.draws([4])[0].log_joint(grid.points), mapped[1])
    assert np.abs(answers(draws, grid.points + 1e-6) - softmax(mapped, axis=1)).max() < 1e-4
    gaps = answers(fit.draws(range(100, 600)), X).mean(axis=0) - softmax(fit.log_joint(X), axis=0)
    assert np.abs(gaps).mean() < 0.05
