"""Scenarios along curves: their geometry, their truth, and their files."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import i0e
from scipy.stats import entropy, norm

from tests.support import assert_close
from uncertainty import Arc, Component, Grid, Group, InputError, Polyline, Scenario, load_scenario
from uncertainty.data.scenarios.file import parse_scenario, scenario_text
from uncertainty.figures.settings.own import OwnSource
from uncertainty.models.catalog import SLOT
from uncertainty.settings import Query

FILE = """
version = 2
window = { x = [-5, 5], y = [-5, 5] }
[[classes]]
name = "A"
components = [{ center = [0, 1], radius = [1, 2], angles = [90, -90], spread = 0.5 }]
[[classes]]
name = "B"
components = [{ mean = [0, 0] }, { through = [[0, 0], [3, 4]], spread = 1, weight = 3 }]
"""
LONG = "{ through = [[0, 0], [400, 0]], spread = 1 }"


def density(*components):
    return Group("A", components).density


def test_the_moons_are_two_half_circles_with_the_stated_overlap():
    moons, t = load_scenario("moons"), (np.arange(32) + 0.5) * np.pi / 32
    upper = np.column_stack([2 * np.cos(t) - 1, 2 * np.sin(t) - 0.5])
    assert_close([group.density.means for group in moons.groups], [upper, -upper], 1e-12)
    assert moons.window.widened() == Grid((-12, 12), (-12, 12))
    joint = np.exp(moons.log_joint(moons.window.points)) * (12 / 127) ** 2
    assert joint.max(axis=0).sum() == pytest.approx(0.944, abs=5e-4)
    assert joint.sum(axis=0) @ entropy(joint, base=2) == pytest.approx(0.206, abs=5e-4)


@pytest.mark.parametrize("name", ["moons", "rings", "spirals", "xor"])
def test_the_classes_overlap_as_the_truth_says(name):
    scenario = load_scenario(name)
    X, y = scenario.sample_test(40_000)
    p = scenario.predict_proba(X)
    right = scenario.classes[p.argmax(axis=1)] == y
    assert 0.9 < right.mean() < 0.97
    assert right.mean() == pytest.approx(p.max(axis=1).mean(), abs=0.004)


def test_a_ring_has_the_density_of_a_blurred_circle():
    X = np.random.default_rng(0).uniform(-3, 3, (200, 2))
    r = np.hypot(*X.T)
    exact = np.exp(-((r - 3) ** 2) / 0.5) * i0e(r * 3 / 0.25) / (2 * np.pi * 0.25)
    assert_close(density(Arc((0, 0), 3, spread=0.5)).log_density(X), np.log(exact), 1e-5)


def test_a_line_has_no_beads():
    X = np.column_stack([np.linspace(8, 12, 50), np.full(50, 0.3)])
    line = density(Polyline(((0, 0), (20, 0)), spread=0.5))
    assert_close(line.log_density(X), norm.logpdf(0.3, scale=0.5) - np.log(20), 1e-8)


def test_a_spirals_gaussians_are_evenly_spaced_along_it():
    def length(t):
        return quad(lambda s: np.hypot((1 + 4 * s) * 3 * np.pi, 4), 0, t)[0]

    t = np.array(
        [brentq(lambda t, k=k: length(t) - (k + 0.5) / 9 * length(1), 0, 1) for k in range(9)]
    )
    exact = (1 + 4 * t) * np.exp(1j * (np.pi / 2 - 3 * np.pi * t)) + 2 - 1j
    means = density(Arc((2, -1), (1, 5), (90, -450), spread=1, count=9)).means
    assert_close(means, np.column_stack([exact.real, exact.imag]), 1e-4)


def test_a_curves_weight_is_that_of_its_whole_chain():
    weights = parse_scenario(FILE.encode()).groups[1].density.weights
    assert_close(weights, [0.25, *[0.15] * 5], 1e-15)


def test_a_long_chain_draws_the_points_that_comparing_every_threshold_would():
    group, normals = (
        load_scenario("moons").groups[0],
        np.random.default_rng(0).normal(size=(999, 3)),
    )
    chosen = (norm.cdf(normals[:, 2]) * 32).astype(int)
    expected = group.density.means[chosen] + 0.5 * normals[:, :2]
    assert_close(group.points_from(normals), expected, 1e-14)


def test_a_file_keeps_its_curves():
    arc, path = Arc((0, 1), (1, 2), (90, -90), spread=0.5), Polyline(((0, 0), (3, 4)), spread=1)
    groups = Group("A", (arc,)), Group("B", (Component((0, 0)), replace(path, weight=3)))
    scenario = Scenario(groups, Grid((-5, 5), (-5, 5)))
    assert parse_scenario(FILE.encode()) == scenario
    assert parse_scenario(scenario_text(scenario).encode()) == scenario


def test_only_what_needs_version_2_is_written_as_such():
    plain = load_scenario("xor")
    assert scenario_text(plain).startswith("version = 1\n")
    assert "noise" not in scenario_text(plain) + repr(plain)
    noisy, curved = plain.with_label_noise(0.1), load_scenario("rings")
    for scenario in (
        noisy,
        curved,
        replace(plain, unseen=Group("new", curved.groups[0].components, 0.1)),
    ):
        assert scenario_text(scenario).startswith("version = 2\n")
        assert parse_scenario(scenario_text(scenario).encode()) == scenario
        assert OwnSource(scenario).id != OwnSource(plain).id


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 2", "version = 1", "need version = 2"),
        ("version = 2", "version = 2\nlabel_noise = 0.6", "label noise must be a number from 0"),
        (", spread = 0.5", "", "Component 1 of class A lacks the key spread"),
        ("center", "centre", "unknown key centre: use center, radius"),
        ("through", "thru", "Component 2 of class B has the unknown key thru"),
        ("[0, 1]", "[0]", "center of component 1 of class A must be two numbers"),
        ("[0, 1]", "[0, 1e12]", "A point of component 1 of class A must lie"),
        ("[1, 2]", "-1", "radius of component 1 of class A"),
        ("[1, 2]", "[1, 2, 3]", "radius of component 1 of class A"),
        ("[1, 2]", "0", "length and spread of component 1 of class A"),
        ("[1, 2]", "1e308", "length and spread of component 1 of class A"),
        ("[90, -90]", '"2 * pi"', "angles of component 1 of class A"),
        ("[90, -90]", "[0, nan]", "angles of component 1 of class A"),
        ("[90, -90]", "[0, 1e9]", "class A takes over 500 Gaussians"),
        ("spread = 0.5", "spread = 0", "spread of component 1 of class A"),
        ("spread = 0.5", "spread = 1e200", "spread of component 1 of class A"),
        ("spread = 0.5", "spread = 1e-10, count = 9", "spread of component 1 of class A must lie"),
        ("spread = 0.5", "spread = 1, count = 2.5", "count of component 1 of class A"),
        ("spread = 0.5", "spread = 1, count = 999999999999", "lower its count"),
        ("[[0, 0], [3, 4]]", "[[0, 0]]", "component 2 of class B must go through two or more"),
        ("[[0, 0], [3, 4]]", "[0, 4]", "component 2 of class B must go through two or more"),
        ("[[0, 0], [3, 4]]", "[[1, 1], [1, 1]]", "length and spread of component 2"),
        ("{ mean = [0, 0] }", f"{LONG}, {LONG}", "Class B takes over 500 Gaussians"),
    ],
)
def test_a_mistake_in_a_curve_is_named(old, new, words):
    with pytest.raises(InputError, match=words):
        parse_scenario(FILE.replace(old, new).encode())


def test_curves_give_a_file_no_more_gaussians_than_it_could_list():
    extra = "".join(f'[[classes]]\nname = "{n}"\ncomponents = [{LONG}]\n' for n in range(13))
    with pytest.raises(InputError, match="over 5,000 Gaussians"):
        parse_scenario((FILE + extra).encode())


def test_a_test_only_curve_is_moved_and_widened_as_a_curve():
    scenario = replace(load_scenario("xor"), unseen=Group("new", (Arc((1, 1), 2, spread=1),), 0.1))
    (arc,) = scenario.with_unseen(center=(4, 5), spread=0.25).unseen.components
    assert (arc.center, arc.radius, arc.spread) == (pytest.approx((4, 5)), 2, 0.25)


def test_far_points_are_six_spreads_from_the_curve():
    rings = load_scenario("rings")
    assert rings.is_far(np.array([[0, 0], [0, 6.45], [-6.55, 0]])).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("name", "noise", "is_automatic"), [("xor", 0, False), ("xor", 0.1, True), ("moons", 0, True)]
)
def test_the_mixture_goes_automatic_where_no_count_is_true(name, noise, is_automatic):
    scenario, model = load_scenario(name).with_label_noise(noise), SLOT.read(Query({}))
    assert model.is_automatic(scenario) == is_automatic
    given = model.build(scenario).density
    counts = {one.n_components for one in ([given] if is_automatic else given.values())}
    assert counts == {"auto" if is_automatic else 2}
