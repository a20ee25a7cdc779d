"""A member is a row of weights on the one sample."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KernelDensity

import uncertainty as um
from tests.support import assert_close
from uncertainty.ensemble.resampling import checked_draws
from uncertainty.models.base import member_of

SCENARIO = um.load_scenario("six-three-one")
GRID = um.Grid(SCENARIO.window.widened().x, SCENARIO.window.widened().y, (24, 30))
DENSITIES = [
    um.KDE("normal"),  # Cross-validation has the sample's ladder, and tests of its own.
    um.KDE("normal", kernel="t7"),
    um.KDE(0.1),
    um.KDE("normal", adaptive=0.8),
    um.KDE(0.7, adaptive=0.5, kernel="t7"),
    um.KNNDensity(5),
    um.Mixture(3),
    um.Mixture("auto", criterion="icl"),
    um.Mixture(1, regularize=False),
    um.Mixture(2, covariance="EEV"),
    KernelDensity(),
]
MODELS = [
    *map(um.GenerativeClassifier, DENSITIES),
    um.GaussianClassifier(),
    um.GaussianClassifier("auto", criterion="icl"),
    um.GaussianClassifier("EEE", regularize=False),
]


def awkward_table():
    """Five features, with a wild value, a coarse column, and a class of three rows."""
    X = np.random.default_rng(0).normal(size=(123, 5)) + np.arange(123)[:, None] % 2
    X[:, 1], X[7, 0] = X[:, 1].round(), 1e4
    return um.Dataset(X, [*np.arange(120) % 2, 2, 2, 2])


def assert_members_are_plain_fits(ensemble, model, points):
    for member, rows in zip(ensemble.members, ensemble.training_sets, strict=True):
        plain = member_of(clone(model).fit(*rows))
        assert_close(member.log_joint(points), plain.log_joint(points), 1e-8)
        if points.shape[1] == 2:
            assert_close(member.log_joint_grid(GRID, 3), plain.log_joint(GRID.points), 1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("n", [45, 2000])  # The KDE's direct sums, and its lattices.
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_a_weighted_member_is_a_plain_fit_to_its_resampled_rows(model, n):
    ensemble = um.fit_ensemble(SCENARIO, model, n_train=n, n_members=2)
    assert_members_are_plain_fits(ensemble, model, SCENARIO.sample(600, seed=5)[0])


@pytest.mark.parametrize("model", [*MODELS[:4], *MODELS[5:8], *MODELS[-3:-1]], ids=str)
def test_also_with_wild_values_and_a_tiny_class(model):
    table = awkward_table()
    ensemble = um.fit_ensemble(table, model, n_members=6, standardize=False)
    assert 0 < sum(X.max() == 1e4 for X, _ in ensemble.training_sets) < 6
    assert_members_are_plain_fits(ensemble, model, table.X[10:])


@pytest.mark.parametrize("density", [um.KNNDensity(), um.Mixture("auto")], ids=str)
def test_members_that_answer_together_say_what_each_says_alone(density):
    model = um.GenerativeClassifier(density)
    members = um.fit_ensemble(SCENARIO, model, n_train=200, n_members=6).members
    on_grid, at_points = np.empty((2, 6, 3, GRID.size))
    members[0].write_grids(members, GRID, on_grid)
    members[0].write_points(members, GRID.points, at_points)
    assert np.array_equal(on_grid, [member.log_joint_grid(GRID, 3) for member in members])
    assert np.array_equal(at_points, [member.log_joint(GRID.points) for member in members])
    assert_close(on_grid, at_points, 1e-10)


def bayesian(model, n=60):
    """An ensemble, and each member's points and weights in the first class."""
    ensemble = um.fit_ensemble(SCENARIO, model, n_train=n, n_members=3, resampling="bayesian")
    sample = ensemble.draws.sample
    weights = ensemble.draws.weights(sample.codes, range(3)).values
    return ensemble, sample.X[sample.codes == 0], weights[:, sample.codes == 0]


def first_class_counts(ensemble):
    on_grid = np.empty((3, 3, GRID.size))
    ensemble.members[0].write_grids(ensemble.members, GRID, on_grid)
    assert_close(on_grid, np.array([one.log_joint(GRID.points) for one in ensemble.members]), 1e-9)
    return on_grid[:, 0]


@pytest.mark.parametrize("n", [60, 2000])
def test_a_kde_takes_fractions(n):
    ensemble, X, weights = bayesian(um.GenerativeClassifier(um.KDE(1.5)), n)
    kernels = stats.norm.pdf(X[:, None] - GRID.points, scale=1.5).prod(axis=2)
    assert_close(first_class_counts(ensemble), np.log(weights @ kernels), 1e-9)


@pytest.mark.parametrize("k", [1, 9, 50])
def test_neighbors_count_by_their_weights(k):
    ensemble, X, weights = bayesian(um.GenerativeClassifier(um.KNNDensity(k)))
    distances, k = cdist(GRID.points, X), min(k, len(X))
    last = (weights[:, distances.argsort()].cumsum(axis=2) > k - 1e-9).argmax(axis=2)
    radii = np.sort(distances)[np.arange(GRID.size), last]
    assert_close(first_class_counts(ensemble), np.log(k / (np.pi * radii**2)), 1e-9)


@pytest.mark.parametrize(
    "model",
    [
        um.GaussianClassifier(regularize=False),
        um.GenerativeClassifier(um.Mixture(regularize=False)),
    ],
)
def test_a_gaussian_takes_fractions(model):
    ensemble, X, weights = bayesian(model)
    for counts, own in zip(first_class_counts(ensemble), weights, strict=True):
        fit = stats.multivariate_normal(own @ X / len(X), np.cov(X.T, aweights=own, bias=True))
        assert_close(counts, np.log(len(X)) + fit.logpdf(GRID.points), 1e-9)


def test_a_foreign_model_gets_fractions_as_sample_weights():
    ensemble, _, _ = bayesian(LogisticRegression())
    weights = ensemble.draws.weights(ensemble.draws.sample.codes, [2]).values[0]
    plain = LogisticRegression().fit(*ensemble.sample, sample_weight=weights)
    assert_close(ensemble.predict_proba(GRID.points)[2], plain.predict_proba(GRID.points), 1e-9)


def test_bayesian_weights_are_a_flat_dirichlet_in_each_class():
    draws = checked_draws(SCENARIO, 100, "bayesian", 0)
    codes = draws.sample.codes
    values, picks = draws.weights(codes, range(400))
    assert (codes[picks] == codes).all()
    for code, size in enumerate(np.bincount(codes)):
        own = values[:, codes == code]
        assert_close(own.sum(axis=1), np.full(400, size), 1e-12)
        assert stats.kstest(own[:, 0] / size, stats.beta(1, size - 1).cdf).pvalue > 0.01
    counts = np.array([np.bincount(row, minlength=100) for row in picks])
    assert np.abs(counts - values).max() < 2
    assert counts.var() == pytest.approx(values.var(), rel=0.02)


def test_the_bayesian_bootstrap_takes_no_ordinary_point_for_a_wild_one():
    for seed in range(3):
        options = {"n_train": 30, "resampling": "bayesian", "seed": seed}
        assert um.fit_ensemble(SCENARIO, MODELS[0], **options).notes == []


def test_the_bayesian_bootstrap_holds_out_a_tables_rows_by_folds():
    rng = np.random.default_rng(0)
    coin_flips = um.Dataset(rng.normal(size=(300, 2)), rng.integers(2, size=300))
    narrow = um.GenerativeClassifier(um.KDE(0.01))
    ensemble = um.fit_ensemble(coin_flips, narrow, n_members=5, resampling="bayesian")
    seen = ensemble.predict_proba(coin_flips.X).mean(axis=0).argmax(axis=1) == coin_flips.y
    held = ensemble.held_out()
    assert (len(held.y), held.left_out) == (300, 0)
    assert held.correct.mean() < 0.6 < 0.95 < seen.mean()


@pytest.mark.parametrize("density", [um.KDE(0.5), um.Mixture(2)])
def test_the_bayesian_bootstrap_collects_points(density):
    model, region = um.GenerativeClassifier(density), [(2, 6, -4, 0)]
    before, after = (
        um.fit_ensemble(SCENARIO, model, n_train=60, resampling="bayesian", regions=regions)
        for regions in ([], region)
    )
    counts = [one.scores([[4, -2]])["log_count_density"][0] for one in (before, after)]
    assert counts[0] + 0.5 < counts[1]


@pytest.mark.slow
def test_on_a_large_sample_both_bootstraps_disagree_alike():
    options = {"n_train": 1000, "n_members": 500}
    plain, weighted = (
        um.fit_ensemble(SCENARIO, um.GaussianClassifier(), resampling=way, **options).held_out()
        for way in ("bootstrap", "bayesian")
    )
    assert weighted.means()["jsd"] == pytest.approx(plain.means()["jsd"], rel=0.1)
