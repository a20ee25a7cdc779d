"""What holds for all densities alike."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from tests.models.density.samples import WINDOW, clusters, fit_sets, on_grid
from tests.support import assert_close
from uncertainty import KDE, Grid, InputError, KNNDensity, Mixture
from uncertainty.models.density.mixture.covariance import MODELS

NORMALIZED = [
    KDE(),
    KDE("normal"),
    KDE(adaptive=0.5),
    KDE("normal", kernel="t7", adaptive=0.5),
    Mixture(3),
    Mixture("auto"),
]
DENSITIES = [*NORMALIZED, KNNDensity()]
CONSTRAINED = [Mixture(2, covariance=model) for model in MODELS[:-1]]
HARD_SAMPLES = {
    "one point": [[1.0, 2.0]],
    "two points": [[1.0, 2.0], [2.0, 0.0]],
    "three points": clusters(3),
    "all copies": [[1.0, 2.0]] * 30,
    "seven copies and another": [[1.0, 2.0]] * 7 + [[2.0, 3.0]],
    "a line": np.outer(np.linspace(-3, 3, 40), [1, 2]),
    "a constant feature": clusters(40) * [1, 0],
    "whole numbers": clusters(200).round(),
    "a wild outlier": np.vstack([clusters(60), [[1e9, -1e9]]]),
}


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
def test_is_a_scikit_learn_estimator(density):
    results = check_estimator(density, on_skip=None, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


def test_a_grid_search_finds_a_sensible_bandwidth():
    search = GridSearchCV(KDE(), {"bandwidth": [0.01, 0.4, 10]}, cv=2).fit(clusters(200))
    assert search.best_params_ == {"bandwidth": 0.4}


@pytest.mark.parametrize("density", NORMALIZED, ids=repr)
def test_integrates_to_one(density):
    grid = Grid((-80, 80), (-80, 80), (641, 641))
    values = np.exp(on_grid(clone(density), clusters(90), grid))
    assert_close(values.sum() * 0.25**2, 1, 1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("density", [*DENSITIES, *CONSTRAINED, Mixture(6)], ids=repr)
@pytest.mark.parametrize("n", [23, 700])
def test_a_fit_does_not_depend_on_its_batch(n, density):
    sets = [clusters(n, seed) for seed in range(4)]
    sets[1] = sets[1].round()
    sets[2][0] = 1e6
    together = fit_sets(density, sets)
    apart = [*fit_sets(density, sets[:1]), *fit_sets(density, sets[:0:-1])[::-1]]
    for one, other in zip(together, apart, strict=True):
        assert np.array_equal(one.log_density_grid(WINDOW), other.log_density_grid(WINDOW))


@pytest.mark.parametrize("density", [*DENSITIES, Mixture(2, covariance="auto")], ids=repr)
@pytest.mark.parametrize("name", HARD_SAMPLES)
def test_hard_samples_give_finite_densities(name, density):
    train, density = HARD_SAMPLES[name], clone(density)
    values = on_grid(density, train, WINDOW)
    assert np.isfinite(values).all()
    assert np.isfinite(density.score_samples(train)).all()
    assert_close(values, density.score_samples(WINDOW.points), 1e-9)


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
@pytest.mark.parametrize(("factor", "shift"), [(1e-100, 0), (1e100, 0), (1, 1e6)])
def test_units_only_rescale_the_density(factor, shift, density):
    train, queries = clusters(90), clusters(30, seed=1)
    expected = clone(density).fit(train).score_samples(queries)
    moved = clone(density).fit(train * factor + shift).score_samples(queries * factor + shift)
    assert_close(moved + 2 * np.log(factor), expected, 1e-7)


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
def test_a_query_beyond_floats_has_no_density(density):
    fitted = clone(density).fit(clusters(90))
    values = fitted.score_samples([[0, 0], [1e200, -1e200], [1e308, 1e308]])
    assert_close(values[:1], fitted.score_samples([[0, 0]]), 1e-12)
    assert (values[1:] < -900).all()


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (np.inf, "inf")])
def test_a_value_that_is_not_finite_is_named(value, word, density):
    with pytest.raises(InputError, match=word):
        clone(density).fit([[0, 1], [value, 2]])
    with pytest.raises(InputError, match=word):
        clone(density).fit(clusters(20)).score_samples([[value, 2]])


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
def test_a_window_beyond_floats_matches_its_points(density):
    grid, density = Grid((0, 1e200), (0, 1e170), (9, 9)), clone(density)
    values = on_grid(density, clusters(90), grid)
    assert np.isfinite(values[0])
    assert_close(values, density.score_samples(grid.points), 1e-12)
