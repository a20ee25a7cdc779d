"""The regression figure against a simulation, NumPy's polynomials and scikit-learn's process."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from uncertainty.figures.views.regression import fits
from uncertainty.figures.views.regression.fits import GAP, XS
from uncertainty.figures.views.regression.scene import PARTS, curves_payload

approx = pytest.approx


@pytest.mark.parametrize(
    "members", [fits.polynomials(1, 100, 0), fits.polynomials(6, 30, 0), fits.process_draws(30, 0)]
)
def test_the_bands_stack_up_to_the_squared_error_at_simulated_new_points(members):
    rng = np.random.default_rng(0)
    ys = rng.normal(fits.true_curve(XS), fits.noise_spread(XS), (20_000, len(XS)))
    simulated = np.mean([((ys - curve) ** 2).mean(axis=0) for curve in members.curves], axis=0)
    payload, floor = curves_payload(members), np.zeros(len(XS))
    for id_ in PARTS:
        top, bottom = np.split(np.array(payload[id_]["y"]), 2)
        assert bottom[::-1] == approx(floor)
        floor = top
    assert floor == approx(simulated, rel=0.04)


def test_points_avoid_the_gap_have_the_stated_noise_and_stay_as_more_come():
    x, y = fits.training_set(20_000, 0, 3)
    assert not ((GAP[0] < x) & (x < GAP[1])).any()
    for side, spread in ((x < GAP[1], 0.15), (x > GAP[0], 0.6)):
        assert side.mean() == approx(0.5, abs=0.001)
        assert (y - fits.true_curve(x))[side].std() == approx(spread, rel=0.03)
    assert np.array_equal(fits.training_set(30, 0, 3), (x[:30], y[:30]))


def test_a_polynomial_member_is_the_least_squares_fit_to_its_own_points():
    for member, curve in enumerate(fits.polynomials(4, 45, 2).curves):
        assert curve == approx(np.polyval(np.polyfit(*fits.training_set(45, 2, member), 4), XS))


def test_the_process_draws_from_scikit_learns_posterior(monkeypatch):
    monkeypatch.setattr(fits, "MEMBERS", 20_000)
    members = fits.process_draws(45, 1)
    noise = fits.noise_spread(members.x) ** 2
    peer = GaussianProcessRegressor(RBF(fits.LENGTH_SCALE), alpha=noise, optimizer=None)
    peer.fit(members.x[:, None], members.y)
    mean, covariance = peer.predict(XS[:, None], return_cov=True)
    assert members.curves.mean(axis=0) == approx(mean, abs=0.02)
    assert np.cov(members.curves.T) == approx(covariance, abs=0.02)
    assert members.parts["variance"] == approx(covariance.diagonal(), rel=0.04)
