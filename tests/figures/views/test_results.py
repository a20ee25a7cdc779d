import numpy as np
import pytest
from scipy.stats import entropy

from uncertainty import KDE, GenerativeClassifier, Grid, fit_ensemble, load_scenario
from uncertainty.figures.views.sweep import results
from uncertainty.figures.views.sweep.jobs import USUAL

SCENARIO = load_scenario("three-in-a-row")


@pytest.fixture(scope="module")
def ensemble():
    return fit_ensemble(SCENARIO, GenerativeClassifier(KDE()), n_train=60, n_members=4)


def test_the_true_boundary_lies_halfway_between_the_classes():
    boundary = results.true_boundary(SCENARIO, Grid((-5, 6), (-2, 3), (20, 31)))
    x = boundary[~np.isnan(boundary[:, 0]), 0]
    assert np.unique(x.round(9)).tolist() == [-1.5, 1.5]


def test_a_members_boundary_is_where_its_two_best_classes_tie(ensemble):
    grid = Grid((-3, 3), (-2, 2), (150, 200))
    lines = results.member_boundaries(ensemble, grid, None)
    assert len(lines) == 4
    for member, line in enumerate(lines):
        np.testing.assert_allclose(*results.member_boundaries(ensemble, grid, member), line)
        p = np.sort(ensemble.predict_proba(line[~np.isnan(line[:, 0])])[member])
        assert np.abs(p[:, -1] - p[:, -2]).max() < 0.01


def test_accuracy_and_map_error_are_those_of_what_is_shown(ensemble):
    X, y = SCENARIO.sample_test(2000)
    p, truth = ensemble.predict_proba(X), SCENARIO.predict_proba(X)
    metrics = results.held_out_metrics(ensemble, 1.0, USUAL)
    accuracy = (SCENARIO.classes[p.mean(axis=0).argmax(axis=1)] == y).mean()
    assert metrics.means["accuracy"] == pytest.approx(accuracy)
    error = 1.5 * np.abs(p.max(axis=2).mean(axis=0) - truth.max(axis=1)).mean()
    assert metrics.means["map_error"] == pytest.approx(error)
    assert metrics.curves["random"] == pytest.approx(accuracy)
    assert all(
        (curve <= metrics.curves["oracle"] + 1e-12).all() for curve in metrics.curves.values()
    )


def test_scarce_points_are_rejected_first(ensemble):
    held = ensemble.held_out()
    densest_half = np.argsort(held.scores["log_count_density"])[1000:]
    curve = results.held_out_metrics(ensemble, 1.0, USUAL).curves["log_count_density"]
    assert curve[50] == pytest.approx(held.correct[densest_half].mean())


def test_the_probe_gives_the_members_and_the_truth(ensemble):
    reading = results.read_probe(ensemble, (1.5, 0.0), 1.0)
    assert reading.members == pytest.approx(ensemble.predict_proba([[1.5, 0]])[:, 0])
    assert reading.values["true_entropy"] == pytest.approx(entropy([np.exp(-9), 1, 1], base=2))
