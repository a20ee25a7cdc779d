"""Diagonal models keep and compute only their diagonals."""

import tracemalloc

import numpy as np
import pytest

import uncertainty as um
from tests.support import assert_close
from uncertainty.models.cost import model_cost
from uncertainty.models.density.mixture import covariance
from uncertainty.models.density.mixture.covariance import DIAGONAL_MODELS


def table(n, d):
    rng, y = np.random.default_rng(0), np.arange(n) % 3
    return (rng.normal(size=(n, d)) * (1 + y[:, None] / 4) + y[:, None]) * rng.uniform(1, 3, d), y


@pytest.mark.parametrize("regularize", [True, False])
@pytest.mark.parametrize("model", [*DIAGONAL_MODELS, "auto"])
@pytest.mark.parametrize("kind", ["classifier", "mixture"])
def test_results_equal_those_of_full_matrices(kind, model, regularize, monkeypatch):
    X, y = table(180, 10)
    X[:, 1] += 10 * X[:, 0]  # So thin that a mixture shrinks toward its slant.

    def results():
        if kind == "mixture":
            fit = um.Mixture(3, covariance=model, regularize=regularize, tol=1e-3).fit(X)
            densities = fit.score_samples(2 * X)
        else:
            fit = um.GaussianClassifier(model, regularize=regularize).fit(X, y)
            densities = fit.class_log_density(2 * X)
        assert fit.covariances_.shape == (3, 10, 10)
        return fit.means_, fit.covariances_, densities, [one.bic for one in fit.candidates_]

    packed = results()
    monkeypatch.setattr(covariance, "MOST_FEATURES_UNPACKED", 10)
    for found, expected in zip(packed, results(), strict=True):
        assert_close(found, expected, 1e-10)


def test_a_constant_feature_is_singular_without_shrinkage():
    X, y = table(60, 10)
    X[:, 3] = 0
    for model in (um.GaussianClassifier, um.Mixture):
        with pytest.raises(um.InputError, match="singular VVI"):
            model(covariance="VVI", regularize=False).fit(X, y)


def test_a_wide_mixture_finds_its_clusters():
    X, y = table(90, 500)
    means = um.Mixture(3, covariance="VVI").fit(X).means_
    assert_close(
        means[means.sum(axis=1).argsort()], [X[y == k].mean(axis=0) for k in range(3)], 1e-9
    )


@pytest.mark.parametrize(
    "model",
    [
        um.GaussianClassifier("auto"),
        um.GaussianClassifier("VEI", regularize=False),
        um.GenerativeClassifier(um.Mixture(covariance="VVI")),
        um.GenerativeClassifier(um.Mixture("auto", covariance="auto")),
    ],
)
def test_a_wide_table_takes_less_than_one_matrix_as_estimated(model):
    n, d = 45, 3000
    source = um.Dataset(*table(n, d))
    tracemalloc.start()
    try:
        um.fit_ensemble(source, model, n_members=2).scores(source.X[:9])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * d**2 / 2
    assert 0.7 < model_cost(model, n, d, source.classes).fitting(2, at_once=2).memory / peak < 4
