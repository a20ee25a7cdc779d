from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from tests.support import assert_close
from uncertainty import Component, Grid, Group, InputError, Scenario, load_scenario
from uncertainty.data import SCENARIOS

WINDOW = Grid((-5, 5), (-5, 5))
A, B = Group("A", (Component((0, 0)),)), Group("B", (Component((2, 0)),))


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_truth_is_bayes_rule(name):
    scenario = load_scenario(name)
    X, _ = scenario.sample(200)
    joint = np.column_stack(
        [
            group.prior
            * np.mean(
                [
                    multivariate_normal(c.mean, c.covariance).pdf(X)
                    for part in group.components
                    for c in part.gaussians()
                ],
                0,
            )
            for group in scenario.groups
        ]
    )
    assert_close(scenario.predict_proba(X), joint / joint.sum(axis=1, keepdims=True), 1e-12)


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_window_frames_the_points(name):
    scenario = load_scenario(name)
    X, _ = scenario.sample_test(4000)
    low, high = zip(scenario.window.x, scenario.window.y, strict=True)
    assert np.mean(((low < X) & (high > X)).all(axis=1)) > 0.99
    assert scenario.description.endswith(".")


@pytest.mark.parametrize(
    ("name", "bayes_error"),
    [
        ("six-three-one", 0.084),
        ("two-blobs", norm.sf(1.5)),
        ("three-in-a-row", 4 / 3 * norm.sf(1.5)),
        ("cross", 2 / np.pi * np.arctan(1 / 3)),
    ],
)
def test_bayes_error(name, bayes_error):
    scenario = load_scenario(name)
    X, y = scenario.sample_test(200_000)
    wrong = scenario.classes[scenario.predict_proba(X).argmax(axis=1)] != y
    assert wrong.mean() == pytest.approx(bayes_error, abs=0.003)


def test_points_follow_their_components_weights_means_and_covariances():
    tilted = Component((50, 3), ((1.5, 0.9), (0.9, 0.8)), weight=3)
    X, y = Scenario((Group("A", (Component((0, 0)), tilted)), B), WINDOW).sample(100_000)
    far = X[X[:, 0] > 25]
    assert len(far) / np.sum(y == "A") == pytest.approx(0.75, abs=0.01)
    assert np.allclose(far.mean(axis=0), tilted.mean, rtol=0, atol=0.03)
    assert np.allclose(np.cov(far.T), tilted.covariance, rtol=0, atol=0.04)


def test_samples_are_seeded_nested_and_apart_from_test_points():
    scenario = load_scenario("six-three-one")
    X, y = scenario.sample(1100, seed=4)
    assert np.unique(y, return_counts=True)[1].tolist() == [600, 300, 200]
    assert np.array_equal(scenario.sample(30, seed=4)[0], X[:30])
    assert not np.isin(scenario.sample(1100, seed=5)[0], X).any()
    assert not np.isin(scenario.sample_test(1100, seed=4)[0], X).any()


def test_an_unseen_group_occurs_only_at_test_time():
    scenario = Scenario((A, B), WINDOW, unseen=Group("new", (Component((9, 9)),), 0.2))
    assert set(scenario.sample(500)[1]) == {"A", "B"}
    assert np.sum(scenario.sample_test(500)[1] == "new") == 100
    assert scenario.predict_proba([[9, 9]]).shape == (1, 2)


def test_the_new_class_can_be_changed_removed_and_added():
    scenario = load_scenario("new-class")
    moved = scenario.with_unseen(share=0.25, center=(0, 9), spread=0.5)
    assert moved.unseen == Group("new", (Component((0, 9), ((0.25, 0), (0, 0.25))),), 0.25)
    assert scenario.with_unseen(share=0.25).unseen.components == scenario.unseen.components
    assert np.array_equal(moved.sample(50)[0], scenario.sample(50)[0])
    plain = scenario.with_unseen(share=0)
    assert set(plain.sample_test(100)[1]) == set("ABCD")
    assert plain.with_unseen(center=(8, 8)) == scenario


@pytest.mark.parametrize(
    "change", [{"share": 1}, {"share": -0.1}, {"spread": 0}, {"center": (1, 2, 3)}], ids=str
)
def test_an_impossible_new_class_is_refused(change):
    with pytest.raises(InputError, match="must be"):
        load_scenario("new-class").with_unseen(**change)


def test_the_paired_scenario_has_the_same_clusters_in_two_classes():
    plain, paired = load_scenario("new-class"), load_scenario("new-class-paired")
    clusters = tuple(group.components[0] for group in plain.groups)
    assert [group.components for group in paired.groups] == [clusters[:2], clusters[2:]]
    assert (paired.unseen, paired.window) == (plain.unseen, plain.window)


def test_the_truth_far_away_is_exact():
    p = load_scenario("two-blobs").predict_proba([[0.5, 1000], [-100, 0]])
    assert_close(np.log(p[:, 1] / p[:, 0]), [1.5, -300], 1e-9)


def test_a_scenario_is_a_frozen_value_with_sorted_classes():
    scenario = Scenario([B, Group("A", [Component([0, 0], np.eye(2))])], WINDOW)
    assert {scenario} == {Scenario((A, B), WINDOW)}
    with pytest.raises(FrozenInstanceError):
        scenario.title = "Other"


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: Scenario((A,), WINDOW), "one class"),
        (lambda: Scenario((A, A), WINDOW), "called A"),
        (lambda: Scenario((A, B), ((0, 1), (0, 1))), "Grid"),
        (lambda: Scenario((A, B), WINDOW, unseen=Group("C", A.components)), "below 1"),
        (lambda: Group("A", ()), "no component"),
        (lambda: Group("A", A.components, prior=0), "prior of class A"),
        (lambda: Group("A", (Component((0, np.nan)),)), "NaN"),
        (lambda: Group("A", (Component((0, 0), ((1, 1), (1, 1))),)), "positive definite"),
        (lambda: Group("A", (Component((0, 0), ((1, 0.5), (0, 1))),)), "symmetric"),
        (lambda: Scenario((A, B), WINDOW).sample(10, seed=-1), "seed"),
    ],
)
def test_refusals(build, words):
    with pytest.raises(InputError, match=words):
        build()
