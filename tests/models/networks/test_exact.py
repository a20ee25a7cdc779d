"""The sampler is the reference for the other networks, so it is held to posteriors that we know."""

import numpy as np
import pytest
from scipy.special import expit, log_softmax, softmax
from scipy.stats import spearmanr

import uncertainty as um
from uncertainty.models.networks import exact
from uncertainty.models.networks.body import Body
from uncertainty.models.networks.hamiltonian import Chains, r_hat

MOONS = um.load_scenario("moons")


def sampled(energy, dimensions):
    chains = Chains(energy, np.zeros((40, dimensions)), np.random.default_rng(0))
    chains.warm_up(30)
    return chains.draws(300).reshape(-1, dimensions)


def test_a_linear_regression_gets_its_gaussian_posterior():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(8, 5)) * [3, 1, 1, 0.3, 0.1], rng.normal(size=8)
    covariance = np.linalg.inv(X.T @ X + np.eye(5))

    def energy(w, _):
        residuals = w @ X.T - y
        return residuals @ X + w, ((residuals**2).sum(axis=1) + (w**2).sum(axis=1)) / 2

    white = (sampled(energy, 5) - covariance @ X.T @ y) @ np.linalg.cholesky(
        np.linalg.inv(covariance)
    )
    np.testing.assert_allclose(white.mean(axis=0), 0, atol=0.05)
    np.testing.assert_allclose(np.cov(white.T), np.eye(5), atol=0.07)


def test_a_network_gets_the_posterior_that_weighted_draws_from_its_prior_give():
    X, codes = np.array([[-1.0], [-0.5], [0.2], [0.4], [1.5]]), np.array([0, 0, 1, 0, 1])
    body = Body(1, 3, 2)
    posterior = exact.SampledPosterior.of(body, X, codes, 300, seed=0)
    points = np.vstack([X, [[-3], [3]]])
    inputs = posterior.networks[0].scaling.inputs(points)

    weights = np.random.default_rng(1).normal(size=(100_000, body.n_weights))
    signal = inputs.T
    for layer in body.layers(weights * body.prior_deviations):
        logits = layer @ signal
        signal = np.concatenate([np.maximum(logits, 0), np.ones_like(logits[:, :1])], axis=1)
    p = expit(logits[:, 1] - logits[:, 0])
    likelihoods = np.where(codes, p[:, :5], 1 - p[:, :5]).prod(axis=1)
    mean = np.average(p, axis=0, weights=likelihoods)
    spread = np.average((p - mean) ** 2, axis=0, weights=likelihoods) ** 0.5

    drawn = np.array([softmax(one.log_joint(points), axis=0)[1] for one in posterior.networks])
    errors = 3 * spread / len(drawn) ** 0.5
    assert (abs(drawn.mean(axis=0) - mean) < errors).all()
    assert (abs(drawn.std(axis=0) - spread) < errors).all()
    np.testing.assert_allclose(posterior.expectations(points)[1], drawn.mean(axis=0))


def test_the_energy_is_the_negative_log_posterior_and_has_its_gradient():
    rng, body = np.random.default_rng(0), Body(2, 4, 3)
    inputs, codes = np.c_[rng.normal(size=(9, 2)), np.ones(9)], rng.integers(3, size=9)

    def naive(position):
        logits = body.logits(position * body.prior_deviations, inputs)
        return position @ position / 2 - log_softmax(logits, axis=0)[codes, range(9)].sum()

    at = rng.normal(size=body.n_weights) / 2
    (gradient,), (level,) = exact.NetworkEnergy(body, inputs, codes, 1)(at[None], True)
    assert level == pytest.approx(naive(at))
    slopes = [(naive(at + step) - naive(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]
    np.testing.assert_allclose(gradient, slopes, atol=1e-6)


def test_r_hat_sees_a_chain_that_is_elsewhere_or_drifts():
    draws = np.random.default_rng(0).normal(size=(200, 4))
    assert r_hat(draws) < 1.02
    assert r_hat(draws + np.array([0, 0, 0, 2])) > 1.2
    assert r_hat(draws + np.linspace(0, 4, 200)[:, None]) > 1.2


def test_chains_that_disagree_run_longer_and_then_give_no_map(monkeypatch):
    monkeypatch.setattr(Chains, "_move", lambda *_: 0.65)
    with pytest.raises(um.InputError, match="still disagree after 480 draws"):
        um.fit_ensemble(MOONS, um.HamiltonianNetwork(), n_train=30)


@pytest.mark.slow
@pytest.mark.parametrize("n", [30, 250])
def test_two_runs_give_one_map(n):
    grid = um.Grid(MOONS.window.x, MOONS.window.y, (30, 30))
    models = (um.HamiltonianNetwork(random_state=seed) for seed in (1, 2))
    first, second = (um.fit_ensemble(MOONS, one, n_train=n).maps(grid)["jsd"] for one in models)
    assert 0.85 < spearmanr(first.ravel(), second.ravel()).statistic < 1
