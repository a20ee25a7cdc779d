"""Our regressors against NumPy and scikit-learn."""

import numpy as np
import pytest
from sklearn import gaussian_process
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import parametrize_with_checks

import uncertainty as um
from uncertainty.models.regressors.network import gaussian_slopes

GAP = um.load_curve("gap")
XS = np.linspace(-1, 11, 40)[:, None]


@pytest.mark.slow
@parametrize_with_checks(
    [um.PolynomialRegressor(2), um.GaussianProcessRegressor(3.0), um.NetworkRegressor(n_steps=40)]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_a_polynomial_is_the_least_squares_one():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)) * [1, 5, 0.1] + 2, rng.normal(size=60)
    twin = make_pipeline(PolynomialFeatures(3), LinearRegression(tol=1e-14)).fit(X, y)
    np.testing.assert_allclose(
        um.PolynomialRegressor().fit(X, y).predict(X), twin.predict(X), atol=1e-6
    )
    rows = GAP.draw(30, 0)
    expected = np.polynomial.Legendre.fit(rows.X[:, 0], rows.y, 9)(XS[:, 0])
    np.testing.assert_allclose(
        um.PolynomialRegressor(9).fit(rows.X, rows.y).predict(XS), expected, 1e-7
    )


@pytest.mark.parametrize("n", [30, 500])
def test_the_process_is_scikit_learns_and_its_members_are_draws_from_it(n):
    fit = um.fit_regression(
        GAP, um.GaussianProcessRegressor(1.2, 0.8, 0.3), n_train=n, n_members=600
    )
    X, y = fit.sample
    twin = gaussian_process.GaussianProcessRegressor(0.64 * RBF(1.2), alpha=0.09, optimizer=None)
    mean, spread = twin.fit(X, y - y.mean()).predict(XS, return_std=True)
    scores = fit.scores(XS)
    np.testing.assert_allclose(scores.mean, mean + y.mean(), atol=1e-4)
    np.testing.assert_allclose(scores.epistemic_variance, spread**2, atol=1e-4)
    np.testing.assert_allclose(scores.aleatoric_variance, 0.09)
    standard = (fit.curves(XS) - scores.mean) / spread
    np.testing.assert_allclose(standard.mean(axis=0), 0, atol=0.15)
    np.testing.assert_allclose(standard.std(axis=0), 1, atol=0.15)


def test_the_process_learns_the_hyperparameters_that_scikit_learn_finds():
    fit = um.fit_regression(um.load_curve("even-noise"), um.GaussianProcessRegressor(), n_train=150)
    X, y = fit.sample
    twin = gaussian_process.GaussianProcessRegressor(ConstantKernel() * RBF(2) + WhiteKernel())
    mean, spread = twin.fit(X, y - y.mean()).predict(X, return_std=True)
    np.testing.assert_allclose(fit.scores(X).mean, mean + y.mean(), atol=0.03)
    np.testing.assert_allclose(fit.scores(X).total_variance, spread**2, rtol=0.05)


def test_the_networks_slopes_are_the_likelihoods_times_the_spread():
    rng = np.random.default_rng(0)
    outputs, y = rng.normal(size=(1, 2, 5)), rng.normal(size=(1, 1, 5))

    def loss(at):
        return (at[:, 1] + (at[:, 0] - y[:, 0]) ** 2 / np.exp(at[:, 1])) / 2

    steps = 1e-6 * np.eye(2)[..., None]
    slopes = np.stack([(loss(outputs + one) - loss(outputs - one)) / 2e-6 for one in steps], axis=1)
    np.testing.assert_allclose(
        gaussian_slopes(outputs, y), slopes * np.exp(outputs[:, 1:] / 2), atol=1e-7
    )


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (um.PolynomialRegressor(0), "degree must be a whole number"),
        (um.PolynomialRegressor(10**6), "lower degree"),
        (um.GaussianProcessRegressor(noise=-1), "noise, unless"),
        (um.NetworkRegressor(0), "width must be"),
        (um.GaussianClassifier(), "must be a scikit-learn regressor"),
        (um.PolynomialRegressor, "must be a scikit-learn regressor"),
    ],
)
def test_bad_arguments_are_refused(bad, words):
    with pytest.raises(um.InputError, match=words):
        um.fit_regression(GAP, bad)
