"""Ordinary tables that break naive estimators."""

import numpy as np
import pytest

from tests.support import assert_close
from uncertainty import (
    KDE,
    Dataset,
    GaussianClassifier,
    GenerativeClassifier,
    Grid,
    InputError,
    KNNDensity,
    Mixture,
    fit_ensemble,
    load_scenario,
)

DENSITIES = [KDE(), KDE("cv"), KDE(adaptive=0.8), KDE(kernel="t7"), KNNDensity(), Mixture(3)]
CLASSIFIERS = [*map(GenerativeClassifier, DENSITIES), *map(GaussianClassifier, ["VVV", "auto"])]
X, y = load_scenario("two-blobs").sample(80)


@pytest.fixture(params=CLASSIFIERS, ids=repr)
def fit(request):
    return lambda points, labels: fit_ensemble(Dataset(points, labels), request.param, n_members=5)


def with_class(points):
    return np.vstack([X, points]), [*y, *["odd"] * len(points)]


def coarse_maps(ensemble, grid=None):
    window = grid or ensemble.source.window
    return ensemble.maps(Grid(window.x, window.y, (21, 30)))


def assert_sound(maps, n_classes):
    assert all(np.isfinite(values).all() for values in maps.values())
    jsd, total = maps["jsd"], maps["total_entropy"]
    assert np.all((jsd >= 0) & (jsd <= total) & (total <= np.log2(n_classes)))
    assert_close(maps["expected_entropy"] + jsd, total, 1e-15)


def predicted(ensemble, points):
    return ensemble.classes[ensemble.predict_proba(points).mean(axis=0).argmax(axis=1)]


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_tiny_class_keeps_its_column_and_is_named(fit, size):
    ensemble = fit(*with_class(np.array([[0, 8], [1, 9], [-1, 8.5]])[:size]))
    assert_sound(coarse_maps(ensemble), 3)
    assert any(note.startswith("Class odd has only") for note in ensemble.notes)
    assert ensemble.predict_proba([[0, 8]]).argmax(axis=2).ravel().tolist() == [2] * 5


@pytest.mark.parametrize("density", [KNNDensity(50), Mixture(50)], ids=repr)
def test_more_neighbors_or_components_than_points(density):
    ensemble = fit_ensemble(Dataset(X, y), GenerativeClassifier(density), n_members=3)
    assert_sound(coarse_maps(ensemble), 2)
    assert any(note.startswith("Class A") and "50" in note for note in ensemble.notes)


@pytest.mark.parametrize(
    "points",
    [
        np.linspace([-2, 5], [2, 8], 20),
        np.linspace([-2, 6], [2, 6], 20),
        np.array([[0, 6.0]] * 7 + [[1, 7]]),
        np.array([[0, 6.0]] * 12),
    ],
    ids=["line", "constant feature", "seven copies and one other", "only copies"],
)
def test_a_flat_class_is_predicted_on_its_own_points(fit, points):
    ensemble = fit(*with_class(points))
    assert_sound(coarse_maps(ensemble), 3)
    assert set(predicted(ensemble, points)) == {"odd"}


def test_integer_features_make_no_spike_narrower_than_their_step(fit):
    rng = np.random.default_rng(0)
    points = (rng.random((400, 2)) < 0.08) + np.repeat([[0, 0], [3, 3]], 200, axis=0)
    ensemble = fit(points, np.repeat(["A", "B"], 200))
    assert_sound(coarse_maps(ensemble), 2)
    assert np.array_equal(predicted(ensemble, points), ensemble.source.y)
    on_value, beside = ensemble.scores([[0, 0], [0.25, 0]])["log_count_density"]
    assert on_value - beside < np.log10(2)


def test_a_constant_feature_is_dropped_with_a_note(fit):
    padded = np.insert(X, 1, 7.0, axis=1)
    ensemble, plain = fit(padded, y), fit(X, y)
    assert "Dropped for being constant in all rows: feature 1." in ensemble.notes
    assert_close(coarse_maps(ensemble)["jsd"], coarse_maps(plain)["jsd"], 0)
    assert_close(ensemble.predict_proba(padded), plain.predict_proba(X), 0)
    with pytest.raises(InputError, match="feature 1 is constant"):
        fit(padded[:, :2], y).maps()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("factor", "shift"), [(1e-200, 0), (1e200, 0), (1000, -5e4), (1, 2.0**30), (-3, 1)]
)
def test_a_column_in_other_units_gives_the_same_maps(fit, factor, shift):
    points = np.round(X * 2**16) / 2**16  # So that the shift itself rounds nothing away.
    plain = coarse_maps(fit(points, y))
    moved = coarse_maps(fit(points * [1, factor] + [0, shift], y))
    for name, values in plain.items():
        assert_close(moved[name][:: 1 if factor > 0 else -1], values, 1e-5)


@pytest.mark.parametrize("wild", [1e3, -1e9, 1e300])
def test_one_wild_outlier_leaves_the_others_alone(fit, wild):
    points = X.copy()
    points[5, 0] = wild
    ensemble, clean = fit(points, y), fit(X, y)
    assert any("wild outlier" in note for note in ensemble.notes)
    assert np.allclose(ensemble.source.window.x, clean.source.window.x, atol=0.5)
    assert_sound(coarse_maps(ensemble), 2)
    assert_sound(ensemble.held_out().scores, 2)
    difference = ensemble.predict_proba(X).mean(axis=0) - clean.predict_proba(X).mean(axis=0)
    assert np.abs(difference).mean() < 0.03


def test_far_away_there_are_no_holes_and_no_floor(fit):
    ensemble = fit(X, y)
    assert_sound(coarse_maps(ensemble, Grid((-1e4, 1e4), (-1e4, 1e4))), 2)
    ray = np.logspace(1, 8, 8)[:, None] * [1, 0.5]
    assert np.all(np.diff(ensemble.scores(ray)["log_count_density"]) < 0)


@pytest.mark.parametrize("source", [load_scenario("six-three-one"), Dataset(X * [1, 50], y)])
@pytest.mark.parametrize("classifier", [*CLASSIFIERS, GenerativeClassifier(KDE(0.02))], ids=repr)
def test_each_cell_of_an_uneven_grid_is_the_prediction_at_its_coordinates(source, classifier):
    ensemble = fit_ensemble(source, classifier, n_train=80, n_members=3)
    maps = coarse_maps(ensemble, source.window.widened())
    direct = ensemble.scores([[x, y] for y in maps.grid.ys for x in maps.grid.xs])
    assert_sound(maps, len(source.classes))
    for name, values in maps.items():
        assert_close(values, direct[name].reshape(21, 30), 1e-7)


def test_a_dozen_classes_each_have_their_region(fit):
    centers = 8.0 * np.array([divmod(code, 4) for code in range(12)])
    codes = np.arange(240) % 12
    ensemble = fit(centers[codes] + np.random.default_rng(0).normal(size=(240, 2)), codes)
    assert_sound(coarse_maps(ensemble), 12)
    assert predicted(ensemble, centers).tolist() == list(range(12))


def test_one_member_is_refused():
    with pytest.raises(InputError, match="two members"):
        fit_ensemble(Dataset(X, y), CLASSIFIERS[0], n_members=1)


def test_an_infinite_query_is_refused():
    with pytest.raises(InputError, match="infinity"):
        fit_ensemble(Dataset(X, y), CLASSIFIERS[0], n_members=2).scores([[0, np.inf]])
