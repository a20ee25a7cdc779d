"""The Gaussian process, against exact ones and against what it should teach."""

import pickle

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support import assert_close
from uncertainty import (
    Dataset,
    GaussianProcess,
    Grid,
    InputError,
    fit_ensemble,
    load_scenario,
    measures,
)
from uncertainty.limits import MEMORY_VARIABLE
from uncertainty.models.gaussian_process import estimator

MOONS, THREE = load_scenario("moons"), load_scenario("six-three-one")
AROUND = Grid((-12, 12), (-12, 12), (24, 25))
SEEDS = range(5)


def posterior(X, y, *settings):
    return GaussianProcess(*settings).fit(X, y)._member


def logits_of(draws, X):
    out = np.empty((len(draws), len(draws[0].posterior.mixing), len(X)))
    draws[0].write_points(draws, X, out)
    return out


def exact_laplace(X, codes, queries, length, amplitude):
    """The joint mean, (classes, queries), and covariance of the logits, from all pairs of rows."""
    k, n = codes.max() + 1, len(X)

    def prior(A, B):
        one = amplitude**2 / 2 * np.exp(-cdist(A, B, "sqeuclidean") / (2 * length**2))
        return block_diag(*[one] * k)

    K, targets, f = prior(X, X), np.eye(k)[codes].T.ravel(), np.zeros(k * n)
    for _ in range(15):
        p = softmax(f.reshape(k, n), axis=0)
        stacked = np.vstack([np.diag(row) for row in p])
        W = np.diag(p.ravel()) - stacked @ stacked.T
        B = np.eye(k * n) + W @ K
        f = K @ np.linalg.solve(B, W @ f + targets - p.ravel())
    across = prior(queries, X)
    covariance = prior(queries, queries) - across @ np.linalg.solve(B, W) @ across.T
    return (across @ (targets - p.ravel())).reshape(k, -1), covariance


def exact_probabilities(mean, covariance):
    k, n = mean.shape
    noise = np.random.default_rng(0).standard_normal((k, 20_000))
    roots = np.linalg.cholesky([covariance[i::n, i::n] for i in range(n)])
    return softmax(mean.T[..., None] + roots @ noise, axis=1).mean(axis=2)


def blobs(n, k):
    codes = np.arange(n) % k
    centers = 2.5 * np.column_stack([np.cos(2 * np.pi * codes / k), np.sin(2 * np.pi * codes / k)])
    return centers + np.random.default_rng(0).standard_normal((n, 2)), codes


@pytest.mark.slow
@parametrize_with_checks([GaussianProcess()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("length", "amplitude"), [(0.3, 3), (1, 3), (1.5, 10), (5, 0.5)])
def test_two_classes_agree_with_scikit_learn_near_and_far(length, amplitude):
    X, y = MOONS.sample(500)
    ours = GaussianProcess(length, amplitude).fit(X, y)
    assert len(ours._member.basis.points) < len(X)
    theirs = GaussianProcessClassifier(amplitude**2 * RBF(length), optimizer=None).fit(X, y)
    for queries in MOONS.sample_test(300)[0], AROUND.points:
        errors = np.abs(ours.predict_proba(queries) - theirs.predict_proba(queries))
        assert errors.mean() < 0.002
        assert errors.max() < 0.02


def test_far_away_the_class_is_that_of_the_mean_logit():
    X, y = MOONS.sample(100)
    theirs = GaussianProcessClassifier(9 * RBF(1.0), optimizer=None).fit(X, y)
    far = 14 * np.column_stack([np.cos(np.arange(60)), np.sin(np.arange(60))])
    assert (GaussianProcess(1.0, 3).fit(X, y).predict(far) == theirs.predict(far)).mean() > 0.9


@pytest.mark.parametrize(
    ("k", "mean_error", "most"), [(3, 0.003, 0.02), (5, 0.005, 0.03), (7, 0.015, 0.1)]
)
def test_more_classes_agree_with_the_exact_approximation(k, mean_error, most):
    """Seven classes are not coupled, which costs some of the agreement."""
    X, codes = blobs(70, k)
    queries = np.vstack([X[:20] + 0.3, AROUND.points[::40]])
    expected = exact_probabilities(*exact_laplace(X, codes, queries, 1.5, 3))
    errors = np.abs(GaussianProcess(1.5, 3).fit(X, codes).predict_proba(queries) - expected)
    assert errors.mean() < mean_error
    assert errors.max() < most


@pytest.mark.slow
@pytest.mark.parametrize("k", [2, 3])
def test_draws_have_the_exact_mean_and_covariance_near_and_far(k):
    X, codes = blobs(90, k)
    queries = np.array([[0, 0], [0.7, 0], [2.5, 0], [-3, 2], [6, 0], [40, 0], [41, 0], [0, 90.0]])
    mean, covariance = exact_laplace(X, codes, queries, 1.5, 3)
    odds = np.kron(np.eye(k)[1:] - np.eye(k)[0], np.eye(len(queries)))
    mean, covariance, count = odds @ mean.ravel(), odds @ covariance @ odds.T, 1500
    spread = np.sqrt(covariance.diagonal())
    drawn = logits_of(posterior(X, codes, 1.5, 3).draws(range(count)), queries)
    errors = (drawn.reshape(count, -1) @ odds.T - mean) / spread
    # Four standard errors.
    assert_close(errors.mean(axis=0), 0, 4 / count**0.5)
    assert_close(np.cov(errors.T), covariance / np.outer(spread, spread), 4 * (2 / count) ** 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("k", [3, 7])
def test_the_mean_prediction_is_the_mean_of_the_draws(k):
    fit, queries = posterior(*blobs(70, k), 2.0), AROUND.points[280:320:3]
    p = softmax(logits_of(fit.draws(range(500)), queries), axis=1)
    errors = (p.mean(axis=0) - np.exp(fit.log_joint(queries))) / (p.std(axis=0) / len(p) ** 0.5)
    assert_close(errors, 0, 4)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [MOONS, THREE], ids=["two", "three"])
def test_measures_are_the_posteriors_own_so_they_are_even_far_from_the_data(scenario):
    few, many = (fit_ensemble(scenario, GaussianProcess(), n_members=count) for count in (2, 1000))
    queries = np.vstack([scenario.sample_test(10)[0], [[90, 0], [0, 95]]])
    scores, p = pickle.loads(pickle.dumps(few.scores(queries))), many.predict_proba(queries)
    for name in ("expected_entropy", "jsd", "variance_aleatoric", "variance_epistemic"):
        # Four standard errors of an entropy with a spread of 0.4 bits.
        assert_close(scores[name], getattr(measures, name)(p), 4 * 0.4 / 1000**0.5)
        assert_close(scores[name][-1], scores[name][-2], 1e-9)


def test_a_draw_is_one_function_whatever_is_asked_and_whoever_comes_with_it():
    fit = posterior(*THREE.sample(100))
    draws = [*fit.draws([4, 5]), *posterior(*THREE.sample(50)).draws([4])]
    on_grid = np.empty((3, 3, AROUND.size))
    draws[0].write_grids(draws, AROUND, on_grid)
    assert_close(on_grid, logits_of(draws, AROUND.points), 1e-9)
    assert_close(on_grid[2], draws[2].log_joint_grid(AROUND, 3), 0)
    assert_close(on_grid[1, :, 7:9], fit.draws([5])[0].log_joint(AROUND.points[7:9]), 1e-9)


@pytest.mark.parametrize("length", ["auto", 1.0])
def test_a_draw_moves_little_when_the_sample_grows(length):
    queries = MOONS.sample_test(300)[0]
    before, after = (
        logits_of(posterior(*MOONS.sample(n), length).draws(range(10)), queries) for n in (500, 550)
    )
    before, after = before - before.mean(axis=0), after - after.mean(axis=0)
    assert np.corrcoef(before.ravel(), after.ravel())[0, 1] > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("resampling", [None, "bootstrap"])
def test_threads_change_no_number(resampling):
    one, two = (
        fit_ensemble(THREE, GaussianProcess(), n_members=5, resampling=resampling, n_jobs=jobs)
        for jobs in (1, 2)
    )
    grid = Grid((-9, 9), (-6, 12), (64, 64))
    assert_close(one.maps(grid)["jsd"], two.maps(grid)["jsd"], 0)
    assert_close(one.held_out().scores["jsd"], two.held_out().scores["jsd"], 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_epistemic_uncertainty_vanishes_with_data_and_stays_far_from_it(seed):
    small, medium, large = (
        fit_ensemble(MOONS, GaussianProcess(1.5), n_train=n, seed=seed) for n in (30, 250, 5000)
    )
    near = MOONS.sample_test(400, seed)[0]
    jsd = [one.scores(near)["jsd"] for one in (small, medium, large)]
    assert 0.1 < jsd[0].mean() < 0.25
    assert 0.02 < jsd[1].mean() < 0.05
    assert jsd[2].mean() < 0.004
    far = AROUND.points[cdist(AROUND.points, near).min(axis=1) > 3]
    is_far = np.arange(len(near) + len(far)) >= len(near)
    assert roc_auc_score(is_far, np.r_[jsd[1], medium.scores(far)["jsd"]]) > 0.99


@pytest.mark.parametrize("seed", SEEDS)
def test_label_noise_is_aleatoric(seed):
    noisy = MOONS.with_label_noise(0.2)
    ensemble = fit_ensemble(noisy, GaussianProcess(1.5), n_train=5000, seed=seed)
    scores = ensemble.scores(noisy.sample_test(400, seed)[0])
    assert scores["expected_entropy"].mean() == pytest.approx(0.79, abs=0.03)


@pytest.mark.parametrize(("name", "least"), [("moons", 0.92), ("spirals", 0.94)])
def test_the_automatic_length_scale_follows_the_curves(name, least):
    scenario = load_scenario(name)
    model = GaussianProcess().fit(*scenario.sample(5000))
    assert model.score(*scenario.sample_test(2000)) > least
    assert model.notes_ == []


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer, load_digits])
def test_it_suits_wide_tables_in_their_own_units(load):
    X, y = load(return_X_y=True)
    assert GaussianProcess().fit(X[::4], y[::4]).score(X[1::4], y[1::4]) > 0.9


def test_it_is_about_as_sure_as_it_is_right_on_ten_classes():
    X, y = load_digits(return_X_y=True)
    p = GaussianProcess().fit(X[::4], y[::4]).predict_proba(X[1::6])
    assert p.max(axis=1).mean() == pytest.approx((p.argmax(axis=1) == y[1::6]).mean(), abs=0.15)


def test_a_rare_class_keeps_its_share():
    rng, y = np.random.default_rng(0), np.arange(500) % 100 == 0
    model = GaussianProcess().fit(rng.normal(size=(500, 8)) + 0.5 * y[:, None], y)
    assert 0.005 < model.predict_proba(rng.normal(size=(500, 8)))[:, 1].mean() < 0.02


def test_the_amplitude_follows_the_labels_unless_it_is_given():
    def amplitude(scenario, *settings):
        return np.ptp(posterior(*scenario.sample(500), 1.5, *settings).flat_mixing)

    assert amplitude(MOONS.with_label_noise(0.3)) < 2 < 4 < amplitude(MOONS)
    assert amplitude(MOONS, 3.0) == pytest.approx(3)


def test_the_learned_posterior_is_near_the_exact_one_where_laplaces_is_not():
    """The exact one is of the same prior, by weighting draws from it with their likelihood."""
    X, y = np.linspace(-2, 2, 12)[:, None], np.arange(12) >= 8
    fit = posterior(X, y, 1.5)
    amplitude, mean = np.ptp(fit.flat_mixing), np.diff(fit.offsets).repeat(12)
    prior = amplitude**2 * RBF(1.5)(X)
    p = expit(np.random.default_rng(0).multivariate_normal(mean, prior, 100_000))
    exact = np.average(p, axis=0, weights=np.where(y, p, 1 - p).prod(axis=1))
    ours, laplace = (np.exp(one.log_joint(X)[1]) for one in (fit, posterior(X, y, 1.5, amplitude)))
    assert np.abs(ours - exact).mean() < 0.02 < 0.04 < np.abs(laplace - exact).mean()


def test_a_table_is_scored_by_folds():
    X, y = load_wine(return_X_y=True)
    held_out = fit_ensemble(Dataset(X, y), GaussianProcess()).held_out()
    assert (held_out.scores.predicted_codes == y).mean() > 0.93
    seen = fit_ensemble(Dataset(X, y), GaussianProcess()).scores(X)
    assert held_out.scores["jsd"].mean() > 1.1 * seen["jsd"].mean()


def test_units_constant_columns_and_a_wild_value_do_not_sway_the_automatic_length_scale():
    (X, y), queries = MOONS.sample(200), MOONS.sample_test(100)[0]
    expected = GaussianProcess().fit(X, y).predict_proba(queries)
    for change in (
        lambda rows: rows * [1e-150, 1e150],
        lambda rows: rows + 1e7,
        lambda rows: np.column_stack([rows, np.full(len(rows), 0.1)]),
    ):
        model = GaussianProcess().fit(change(X), y)
        assert_close(model.predict_proba(change(queries)), expected, 1e-4)
    wild = GaussianProcess().fit(np.vstack([X, [1e12, 0]]), [*y, y[0]])
    assert_close(wild.predict_proba(queries), expected, 0.01)


def test_equal_rows_give_the_shares_of_their_labels():
    model = GaussianProcess(amplitude=3).fit(np.ones((400, 2)), np.arange(400) % 4 == 0)
    assert_close(model.predict_proba([[1, 1], [1e300, -1e308]]), [[0.75, 0.25], [0.5, 0.5]], 0.003)


@pytest.mark.parametrize("length", [1e-300, 1.0, 1e300])
@pytest.mark.parametrize("amplitude", [1e-300, 3.0, 100.0, "auto"])
def test_separable_classes_stay_finite_at_extreme_settings(length, amplitude):
    X = np.arange(20.0)[:, None]
    model = GaussianProcess(length, amplitude).fit(X, X[:, 0] < 10)
    assert_close(model.predict_proba(X + 0.1).sum(axis=1), 1, 1e-12)
    assert np.isfinite(model._member.draws([0])[0].log_joint(X)).all()
    if length <= 1 and amplitude != 1e-300:
        assert model.score(X, X[:, 0] < 10) == 1


def test_a_class_without_points_is_unlikely_near_the_data_and_possible_far_away():
    X, codes = blobs(200, 2)
    (fit,) = GaussianProcess(amplitude=3).fit_sets(X[None], codes[None], 3, [0])
    near, far = np.exp(fit.log_joint(np.array([[2.5, 0], [99, 99]]))[2])
    assert near < 0.05
    assert far == pytest.approx(1 / 3)


def test_one_class_alone_is_certain():
    (fit,) = GaussianProcess().fit_sets(np.eye(3)[None], np.zeros((1, 3), int), 1, [0])
    assert_close(fit.log_joint(np.eye(3)), 0, 1e-12)


@pytest.mark.parametrize("resampling", [None, "bootstrap"])
def test_too_few_inducing_points_get_a_note(monkeypatch, resampling):
    monkeypatch.setattr(estimator, "most_inducing_points", lambda _: 40)
    (note,) = GaussianProcess(0.3).fit(*MOONS.sample(250)).notes_
    assert "rests on 40 of the training points" in note
    ensemble = fit_ensemble(MOONS, GaussianProcess(0.3), n_members=2, resampling=resampling)
    assert list(ensemble.notes) == [note]


def test_a_basis_that_outgrows_the_memory_is_refused(monkeypatch):
    monkeypatch.setenv(MEMORY_VARIABLE, "1")
    with pytest.raises(InputError, match="A Gaussian process on 50,000 rows would need"):
        GaussianProcess().fit(*blobs(50_000, 2))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        *(({"length_scale": one}, "length_scale must be a positive") for one in (0, "cv", [1, 2])),
        *(({"amplitude": one}, "amplitude must be a positive") for one in (-1, np.nan, "cv")),
        ({"amplitude": 101}, "at most 100"),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(InputError, match=words):
        GaussianProcess(**settings).fit(*blobs(10, 2))
    with pytest.raises(InputError, match=words):
        fit_ensemble(MOONS, GaussianProcess(**settings))
