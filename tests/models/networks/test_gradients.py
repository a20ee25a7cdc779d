"""Derivatives that are written by hand, against differences of the plain formulas."""

import numpy as np
import pytest
from scipy.special import digamma, log_softmax, softmax
from scipy.stats import norm

import uncertainty as um
from uncertainty.models.networks import latent_density
from uncertainty.models.networks.body import Body
from uncertainty.models.networks.laplace import LaplaceFit, LinearizedNetwork, jacobian
from uncertainty.models.networks.logit_noise import NoisyLogits, noisy_slopes
from uncertainty.models.networks.members import FittedNetwork
from uncertainty.models.networks.scaling import Scaling

CODES = np.array([0, 2, 1, 1, 0, 2, 2])
TARGETS = (np.arange(3)[:, None] == CODES)[None]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def differences(function, at):
    """(*at's shape, *the value's shape)."""
    steps = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    slopes = np.array([(function(at + step) - function(at - step)) / 2e-6 for step in steps])
    return slopes.reshape(at.shape + slopes.shape[1:])


def test_the_loss_of_noisy_logits(rng):
    outputs, normals = rng.normal(size=(6, 7)), rng.normal(size=(3, 5, 7))

    def loss(outputs):
        logits = outputs[:3, None] + np.exp(outputs[3:, None]) * normals
        return -np.log(softmax(logits, axis=0).mean(axis=1)[CODES, range(7)]).sum()

    slopes = noisy_slopes(outputs[None], TARGETS, normals[None])[0]
    np.testing.assert_allclose(slopes, differences(loss, outputs), atol=1e-7)


def test_a_member_averages_over_the_noise_of_its_logits(rng):
    body, X = Body(2, 4, 3, 6), rng.normal(size=(7, 2))
    network = FittedNetwork(body, Scaling.of(X), rng.normal(size=body.n_weights) / 3)
    means, log_spreads = np.split(network.log_joint(X), 2)
    p = softmax(means + np.exp(log_spreads) * rng.normal(size=(50_000, 3, 1)), axis=1).mean(axis=0)
    np.testing.assert_allclose(np.exp(NoisyLogits(network, 3).log_joint(X)), p, atol=0.02)


def test_the_loss_of_the_posterior_network(rng):
    outputs, gaussians = rng.normal(size=(2, 7)), rng.normal(size=(3, 4, 5)) / 2
    counts = np.array([[20.0], [5], [11]])

    def loss(outputs, gaussians):
        scale = np.sqrt(outputs.var(axis=1) + latent_density.ADDED_VARIANCE)
        z = ((outputs.T - outputs.mean(axis=1)) / scale)[:, None, None]
        spreads = latent_density.LEAST_SPREAD + np.exp(gaussians[..., 2:4])
        each = norm.pdf(z, gaussians[..., :2], spreads).prod(axis=-1)
        alpha = 1 + counts * (each * softmax(gaussians[..., 4], axis=1)).sum(axis=-1).T
        return (digamma(alpha.sum(axis=0)) - digamma(alpha[CODES, range(7)])).sum()

    (of_outputs,), (of_gaussians,) = latent_density.latent_slopes(
        outputs[None], gaussians[None], np.log(counts)[None], TARGETS
    )
    expected = differences(lambda at: loss(at, gaussians), outputs)
    np.testing.assert_allclose(of_outputs, expected, atol=1e-6)
    expected = differences(lambda at: loss(outputs, at), gaussians)
    np.testing.assert_allclose(of_gaussians, expected, atol=1e-6)


def test_laplace_has_the_curvature_of_the_linearized_network(rng):
    body, X = Body(2, 3, 3), rng.normal(size=(7, 2))
    mode = FittedNetwork(body, Scaling.of(X), rng.normal(size=body.n_weights) / 2)
    inputs, zero = mode.scaling.inputs(X), np.zeros(body.n_weights)
    slopes = differences(lambda weights: body.logits(weights, inputs), mode.weights)
    np.testing.assert_allclose(jacobian(body, mode.weights, inputs), slopes.T, atol=1e-7)
    offset = rng.normal(size=body.n_weights)
    expected = mode.log_joint(X) + slopes.T.dot(offset).T
    np.testing.assert_allclose(LinearizedNetwork(mode, offset).log_joint(X), expected, atol=1e-6)

    def gradient(offset):
        p = np.exp(log_softmax(LinearizedNetwork(mode, offset).log_joint(X), axis=0))
        return (slopes * (p - TARGETS)).sum(axis=(1, 2)) + offset / body.prior_deviations**2

    fit, hessian = LaplaceFit.of(mode, inputs), differences(gradient, zero)
    np.testing.assert_allclose(fit.root.T @ fit.root, hessian, atol=1e-5)
    white = np.array([one.offset for one in fit.draws(range(2000))]) @ np.linalg.cholesky(hessian)
    np.testing.assert_allclose(np.cov(white.T), np.eye(body.n_weights), atol=0.12)


@pytest.mark.slow
def test_the_posterior_network_shrinks_with_data_and_notices_empty_space():
    moons, model = um.load_scenario("moons"), um.PosteriorNetwork()
    few, some, many = (um.fit_ensemble(moons, model, n_train=n) for n in (30, 250, 5000))
    assert few.held_out().scores["jsd"].mean() > 10 * many.held_out().scores["jsd"].mean()
    assert um.scorecard(some).unfamiliar_auroc["jsd"] > 0.9
