"""The two variances against the truth, and the intervals against crepes and their promise."""

import numpy as np
import pandas as pd
import pytest
from crepes import ConformalRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import uncertainty as um
from uncertainty.data.true_curves import CURVES

GAP, SIDES = um.load_curve("gap"), (np.linspace(0, 3, 20), np.linspace(7, 10, 20))
REGRESSORS = um.PolynomialRegressor(6), um.GaussianProcessRegressor(), um.NetworkRegressor()


def covered(fit, X, y, **options):
    low, high = fit.interval(X, **options).T
    return np.mean((low <= y) & (y <= high))


def mixed(n, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"size": rng.normal(size=n), "kind": rng.choice(list("abc"), n)})
    return X, 3 * X["size"] + 5 * (X["kind"] == "b") + rng.normal(size=n)


@pytest.mark.parametrize("id_", CURVES)
def test_a_curve_draws_from_its_truth_and_larger_samples_hold_smaller_ones(id_):
    curve = um.load_curve(id_)
    few, many = curve.draw(30, 1), curve.draw(40_000, 1)
    np.testing.assert_array_equal(few.y, many.y[:30])
    x = many.X[:, 0]
    assert all(any(low <= one <= high for low, high in curve.stretches) for one in x[:200])
    assert np.mean((many.y - curve.mean(x)) ** 2 / curve.variance(x)) == pytest.approx(1, abs=0.08)
    ends = np.tile([-0.2, 0.7], (len(x), 1))
    inside = np.mean((many.y > -0.2) & (many.y < 0.7))
    assert curve.coverage(x, ends).mean() == pytest.approx(inside, abs=0.01)


@pytest.mark.parametrize("regressor", REGRESSORS[::2], ids=["from misses", "networks"])
def test_each_sides_noise_is_recovered(regressor):
    fit = um.fit_regression(GAP, regressor, n_train=2000, n_members=10)
    found = [fit.scores(x).aleatoric_variance.mean() ** 0.5 for x in SIDES]
    assert found == pytest.approx([0.15, 0.6], rel=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("regressor", REGRESSORS, ids=lambda one: type(one).__name__)
def test_one_variance_melts_and_the_other_stays(regressor):
    curve = um.load_curve("even-noise")
    few, many = (
        um.fit_regression(curve, regressor, n_train=n, n_members=10).held_out().mean()
        for n in (30, 2000)
    )
    assert few.epistemic_variance > 10 * many.epistemic_variance
    assert many.aleatoric_variance == pytest.approx(0.16, rel=0.1)
    assert 0.4 < few.aleatoric_variance / 0.16 < 2


def test_the_variances_are_those_of_the_members():
    fit = um.fit_regression(GAP, KNeighborsRegressor(), n_members=6)
    curves, scores = fit.curves(SIDES[1]), fit.scores(SIDES[1])
    np.testing.assert_allclose(
        [curves.mean(axis=0), curves.var(axis=0)], [scores["mean"], scores["epistemic_variance"]]
    )
    half = 1.6448536 * np.sqrt(scores.aleatoric_variance + scores.epistemic_variance)
    np.testing.assert_allclose(np.ptp(fit.interval(SIDES[1], method="gaussian"), axis=1), 2 * half)


@pytest.mark.parametrize("alpha", [0.01, 0.1, 0.37])
def test_conformal_intervals_are_those_of_crepes(alpha):
    fit = um.fit_regression(GAP, um.PolynomialRegressor(6), n_members=8)
    known, new = fit.scores(fit.calibration.X), fit.scores(SIDES[0])
    for method, spreads in (
        ("absolute", (None, None)),
        ("normalized", [one.total_variance**0.5 for one in (known, new)]),
    ):
        twin = ConformalRegressor().fit(fit.calibration.y - known.mean, sigmas=spreads[0])
        expected = twin.predict_int(new.mean, sigmas=spreads[1], confidence=1 - alpha)
        np.testing.assert_allclose(fit.interval(SIDES[0], alpha, method), expected)


@pytest.mark.slow
@pytest.mark.parametrize("rows_in_a_group", [1, 4])
def test_intervals_hold_their_level_over_seeds_also_for_new_groups(rows_in_a_group):
    def patients(rng, count):
        X, own = rng.normal(size=(count, 2)), rng.normal(size=count)
        groups = np.arange(count).repeat(rows_in_a_group)
        rows = X[groups] + 0.01 * rng.normal(size=(len(groups), 2))
        return rows, (X[:, 0] + own)[groups] + 0.1 * rng.normal(size=len(groups)), groups

    shares = []
    for seed in range(40):
        X, y, groups = patients(rng := np.random.default_rng(seed), 76)
        table = um.Dataset(X, y, task="regression", groups=groups)
        fit = um.fit_regression(table, KNeighborsRegressor(2), n_members=5, seed=seed)
        shares.append(covered(fit, *patients(rng, 300)[:2]))
    # With 19 calibration groups, one seed's coverage is Beta(18, 2), whose deviation is 0.065.
    assert np.mean(shares) == pytest.approx(0.9, abs=3 * 0.067 / 40**0.5)


def test_too_few_rows_give_an_endless_interval_and_far_too_few_a_refusal():
    X, y = mixed(20)
    fit = um.fit_regression(um.Dataset(X, y, task="regression"), um.PolynomialRegressor(1))
    assert fit.interval(X[:1]).tolist() == [[-np.inf, np.inf]]
    with pytest.raises(um.InputError, match="too few rows"):
        um.fit_regression(um.Dataset(X[:5], y[:5], task="regression"), um.PolynomialRegressor(1))


def test_with_a_time_the_latest_rows_calibrate():
    X, y = mixed(200)
    table = um.Dataset(X, y, task="regression", time=np.arange(200)[::-1])
    fit = um.fit_regression(table, um.PolynomialRegressor(1), n_members=5)
    assert sorted(fit.held_out().index) == list(range(50))
    assert sorted(fit.sample[1]) == sorted(y[50:])


@pytest.mark.parametrize("regressor", [um.PolynomialRegressor(1), um.GaussianProcessRegressor()])
def test_categories_are_learned_and_a_gap_shows_as_doubt(regressor):
    fit = um.fit_regression(um.Dataset(*mixed(200), task="regression"), regressor)
    scores = fit.scores(pd.DataFrame({"kind": ["b", "a", "a"], "size": [1, 1, np.nan]}))
    assert scores.mean[:2] == pytest.approx([8, 3], abs=0.5)
    assert scores.epistemic_variance[2] == pytest.approx(9, rel=0.3)
    assert scores.epistemic_variance[1] < 0.1


def test_a_users_pipeline_gets_the_table_as_it_is_and_any_number_of_jobs_agree():
    encoder = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    table, model = um.Dataset(*mixed(200), task="regression"), make_pipeline(encoder, Ridge())
    one, two = (um.fit_regression(table, model, n_members=6, n_jobs=n) for n in (1, 2))
    X, y = mixed(1000, seed=1)
    np.testing.assert_array_equal(one.interval(X), two.interval(X))
    assert one.scores(X).aleatoric_variance.mean() == pytest.approx(1, rel=0.3)
    assert covered(one, X, y) > 0.8


@pytest.mark.parametrize("regressor", [*REGRESSORS[:2], um.NetworkRegressor(n_steps=20)])
def test_the_units_of_the_target_do_not_matter_and_it_may_be_constant(regressor):
    rows = GAP.draw(60, 0)
    tables = (
        um.Dataset(rows.X, y, task="regression")
        for y in (rows.y, 1e9 + 1e3 * rows.y, np.full(60, 7))
    )
    small, large, flat = (
        um.fit_regression(t, regressor, n_members=5).interval(rows.X) for t in tables
    )
    np.testing.assert_allclose((large - 1e9) / 1e3, small, atol=1e-3)
    np.testing.assert_allclose(flat.mean(axis=1), 7, atol=0.1)


def test_each_task_refuses_the_others_table():
    X, y = mixed(50)
    with pytest.raises(um.InputError, match="use fit_regression"):
        um.fit_ensemble(um.Dataset(X, y, task="regression"), um.GaussianClassifier())
    with pytest.raises(um.InputError, match='task="regression"'):
        um.fit_regression(um.Dataset(X, y > 0), LinearRegression())
    with pytest.raises(um.InputError, match="needs a number"):
        um.Dataset(X, X["kind"], task="regression")
