"""The slider moves any numeric setting, and each stop is the page with that value."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import entropy

from tests.figures.views.unpack import unpack_field
from tests.support import opened
from uncertainty import KDE, GenerativeClassifier, fit_ensemble, load_scenario
from uncertainty.app.lessons.files import parse_lesson
from uncertainty.app.lessons.quantities import filled, number
from uncertainty.app.lessons.scene import controls_named, lesson_scene
from uncertainty.figures.jobs import Runner
from uncertainty.figures.scene.types import Steps, as_json
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.settings.own import own_scenario
from uncertainty.figures.views.compare.presets import PRESETS, choose_preset, preset_entry
from uncertainty.figures.views.compare.scene import compare_scene
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.sweep.charts import _scale
from uncertainty.models.catalog import ESTIMATORS
from uncertainty.settings import Count, Query

AXES = [
    (estimator, slider)
    for estimator in ESTIMATORS
    for slider in opened(ExploreSettings, {"estimator": estimator}).movables
    if slider not in ("n", "noise", "shift") and (slider != "prior" or estimator == "kde")
]
ALL_SHOWN = {"probe": "1,1", "show": "points,boundary,counts", "target": 0.9, "n": 45}


def keys_at(scene, place):
    """Of everything that is shown at one stop."""
    step, (row,) = scene.axis.values.index(place), scene.rows
    lazy = [*row.fields.values(), *row.overlays.values(), row.readout]
    lazy += [series.payloads for chart in scene.charts for series in chart.series]
    lazy += [text.payloads for text in scene.texts]
    return [(one[step] if isinstance(one, Steps) else one).key for one in lazy]


def memory_of(kind, **link):
    memory = Memory(kind)
    memory.open(link)
    return memory


def after(memory, **changes):
    memory.change(changes)
    return memory.settings().to_query()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("estimator", "slider", "scenario"),
    [*((*axis, one) for axis in AXES for one in ("cross", "iris")), ("mixture", "noise", "moons")],
)
def test_each_stop_has_the_jobs_of_the_page_with_that_value(estimator, slider, scenario):
    link = ALL_SHOWN | {"estimator": estimator, "scenario": scenario}
    settings = opened(ExploreSettings, link | {"slider": slider})
    assert opened(ExploreSettings, settings.to_query()) == settings
    scene = explore_scene(settings)
    assert len(scene.axis.values) > 2
    for place in scene.axis.values:
        ordinary = explore_scene(opened(ExploreSettings, link | {slider: place}))
        assert keys_at(scene, place) == keys_at(ordinary, 45)


@pytest.mark.slow
@pytest.mark.parametrize(("estimator", "slider"), [one for one in AXES if one[0] != "hmc"])
def test_both_ends_work_with_the_fewest_points(estimator, slider):
    link = {"estimator": estimator, "slider": slider, "n": 30, "members": 2}
    scene, run = explore_scene(opened(ExploreSettings, link)), Runner()
    first, *_, last = scene.rows[0].fields["dirichlet_entropy" if slider == "prior" else "jsd"]
    assert json.dumps(run(first), allow_nan=False) != json.dumps(run(last), allow_nan=False)


def test_a_value_between_the_stops_is_one_more_stop():
    link = {"estimator": "kde", "slider": "bandwidth", "bandwidth": 0.33, "members": 3}
    scene = explore_scene(opened(ExploreSettings, link))
    assert (scene.axis.values[4:7], scene.view.stop) == ([0.3, 0.33, 0.4], 0.33)
    assert scene.subject == "Fixed KDE, N = 100"
    model = GenerativeClassifier(KDE(0.33))
    direct = fit_ensemble(load_scenario("six-three-one"), model, n_train=100, n_members=3)
    shown = unpack_field(Runner()(scene.rows[0].fields["jsd"][5]))
    assert shown == pytest.approx(direct.maps()["jsd"], rel=1e-4, abs=1e-12)


def test_the_prior_needs_no_refit_and_has_one_scale():
    pages = [opened(ExploreSettings, {"slider": "prior", "prior": prior}) for prior in (0.001, 2)]
    assert len({fit.key for page in pages for fit in page.sweep.ensembles.values()}) == 1
    faint, strong = (page.layers["dirichlet_entropy"].bar for page in pages)
    assert faint == strong
    assert faint.low < -1000
    assert np.diff(faint.positions) == pytest.approx(1 / faint.decades, abs=0.03)


def test_switching_back_and_forth_keeps_both_values():
    memory = memory_of(ExploreSettings, estimator="kde", n=250, scale=2)
    after(memory, slider="bandwidth")
    assert {"n", "bandwidth", "width"} & set(memory.settings().controls) == {"n"}
    after(memory, bandwidth=0.2)
    by_number = {"n": "250", "estimator": "kde", "width": "number", "bandwidth": "0.2"}
    assert after(memory, slider="n") == by_number
    assert {"n", "bandwidth", "width"} - set(memory.settings().controls) == {"n"}
    after(memory, slider="scale")
    assert memory.settings().place == 2
    assert after(memory, slider="n") == by_number
    assert after(memory, slider="bandwidth") == by_number | {"slider": "bandwidth"}


@pytest.mark.parametrize("own", [{}, {"width": "rule"}, {"width": "number"}])
@pytest.mark.parametrize("slider", ["bandwidth", "scale"])
def test_a_slider_that_is_not_moved_leaves_the_choice_of_bandwidth_as_it_was(slider, own):
    memory = memory_of(ExploreSettings, estimator="kde", n=250, **own)
    settings = memory.settings()
    after(memory, slider=slider)
    assert slider in dict(memory.settings().model.values)
    after(memory, slider="n")
    assert memory.settings() == settings


def test_a_title_names_any_bandwidth_but_the_cross_validated_one():
    links = ({}, {"width": "rule"}, {"width": "number"})
    titles = [opened(ExploreSettings, {"estimator": "kde"} | one).model.title for one in links]
    assert titles == ["Fixed KDE", "Fixed KDE, multiple of the rule 1", "Fixed KDE, bandwidth 0.5"]


def test_a_word_is_kept_until_the_slider_moves():
    memory = memory_of(ExploreSettings, slider="components", components="auto")
    assert memory.settings().place == 1
    assert after(memory, slider="n")["components"] == "auto"


def test_an_estimator_without_the_setting_gets_the_size_and_it_stays():
    memory = memory_of(ExploreSettings, estimator="knn", slider="k", k=3, n=45)
    assert after(memory, estimator="kde") == {"n": "45", "estimator": "kde"}
    assert after(memory, estimator="knn") == {"n": "45", "estimator": "knn", "k": "3"}
    assert memory.problems == []
    assert ExploreSettings.read(query := Query({"slider": "k"})).slider == "n"
    assert "Slider (slider) must be" in query.problems[0]


def test_compare_moves_the_rows_that_have_the_setting():
    link = {"b.bandwidth": 0.1, "c.bandwidth": 2, "c.adaptive": 0.5}
    memory = memory_of(CompareSettings, **link, slider="bandwidth")
    settings = memory.settings()
    assert settings.titles == ["Gaussian mixture", "Fixed KDE", "Adaptive KDE, adaptivity 0.5"]
    scene = compare_scene(settings)
    assert (scene.axis.id, scene.view.stop) == ("b.bandwidth", 0.1)
    for step, place in enumerate(scene.axis.values):
        both = link | {"b.bandwidth": place, "c.bandwidth": place}
        ordinary = compare_scene(opened(CompareSettings, both))
        for row, same in zip(scene.rows, ordinary.rows, strict=True):
            assert row.fields["jsd"][step].key == same.fields["jsd"][3].key
    assert len(set(as_json(scene.rows[0].fields["jsd"]))) == 1
    assert after(memory, slider="n")["c.bandwidth"] == "2"
    after(memory, slider="bandwidth")
    after(memory, **{"b.bandwidth": 0.3})
    assert [dict(one.recipe.model.values).get("bandwidth") for one in memory.settings().sweeps] == [
        None,
        0.3,
        0.3,
    ]


@pytest.mark.parametrize("reloads", [False, True])
@pytest.mark.parametrize("moves", [False, True])
@pytest.mark.parametrize("slider", ["bandwidth", "scale"])
@pytest.mark.parametrize("preset", ["bandwidths", "densities"])
def test_the_rows_get_their_own_settings_back_from_the_slider(preset, slider, moves, reloads):
    memory = memory_of(CompareSettings, **PRESETS[preset].link)
    before = memory.settings().to_query()
    after(memory, slider=slider)
    if moves:
        after(memory, **{memory.settings().axis.id: 3})
    if reloads:
        address, memory = memory.address, memory.copy()
        memory.turn_to(CompareSettings)
        memory.open(address)
    assert after(memory, slider="n") == before


def test_a_preset_wins_over_what_the_slider_would_give_back():
    memory = memory_of(CompareSettings, a="kde", **{"a.scale": 2})
    after(memory, slider="bandwidth")
    choose_preset(memory, "bandwidths")
    assert preset_entry(memory.settings()).value == "bandwidths"


@pytest.mark.parametrize(
    ("stops", "kind"),
    [
        ((0.05, 0.1, 0.3, 1, 5), "log"),
        ((0, 0.001, 0.01, 0.1, 1), "category"),
        ((0, 0.01, *np.arange(1, 11) / 10), "linear"),
        (range(1, 10), "linear"),
        (Count("width", "", "", 16, 2, 256).slider_stops, "log"),
    ],
)
def test_the_curves_scale_suits_the_stops(stops, kind):
    assert _scale(stops)["type"] == kind


LESSON = """+++
version = 1
title = "Width"
figure = "explore"
charts = ["means"]
controls = ["slider", "n", "bandwidth"]
choices = ["Yes"]
answer = 1
settings = { estimator = "kde", slider = "bandwidth", members = 3, n = 45 }
numbers = { usual = { of = "mean.jsd" }, narrow = { of = "mean.jsd", bandwidth = 0.1 } }
+++
## Question
## Look
## Explanation
{{usual}} {{narrow}}
"""


def test_a_lesson_sets_it_offers_it_and_quotes_its_curve():
    lesson, run = parse_lesson("width", LESSON), Runner()
    offered = controls_named(lesson.controls, lesson.start)
    assert [entry.setting.id for entry in offered] == ["slider", "n"]
    scene = lesson_scene(lesson, lesson.start)
    curve = dict(zip(scene.axis.values, scene.charts[0].series[0].payloads, strict=True))
    quoted = " ".join(f"{run(curve[width])['jsd']:.2f}" for width in (0.5, 0.1))
    assert filled(lesson, "Explanation", run) == quoted


def test_a_lesson_quotes_numbers_under_label_noise():
    lesson, run = parse_lesson("width", LESSON), Runner()
    name = next(iter(lesson.numbers))
    changes = {"of": "mean.true_entropy", "scenario": "moons", "noise": 0.2}
    lesson = replace(lesson, numbers={name: changes})
    noisy = load_scenario("moons").with_label_noise(0.2)
    expected = entropy(noisy.predict_proba(noisy.test_rows().X), base=2, axis=1).mean()
    assert number(lesson, name, run) == pytest.approx(expected)


def test_the_points_and_the_truth_follow_the_label_noise():
    link = {"scenario": "moons", "slider": "noise", "maps": "true_entropy", "show": "points,truth"}
    settings, run = opened(ExploreSettings, link | {"estimator": "gaussian"}), Runner()
    scene = explore_scene(settings)
    (row,), step = scene.rows, scene.axis.values.index(0.2)
    floor = -0.2 * np.log2(0.2) - 0.8 * np.log2(0.8)
    lowest = [unpack_field(run(row.fields["true_entropy"][at])).min() for at in (0, step)]
    assert lowest == pytest.approx([0, floor], abs=1e-3)
    assert all(one[0].key != one[step].key for one in row.overlays.values())
    shown = run(settings.sweep.ensembles[0.2]).source
    assert shown == load_scenario("moons").with_label_noise(0.2)


def test_label_noise_is_for_scenarios_and_starts_at_the_files_rate():
    memory = memory_of(ExploreSettings, slider="noise", noise=0.2)
    assert after(memory, scenario="moons")["noise"] == "0.2"
    assert not {"noise", "slider"} & set(after(memory, scenario="iris"))
    stated = load_scenario("cross").with_label_noise(0.45)
    memory.choose(own_scenario(stated))
    assert memory.settings().whole == stated
    assert after(memory, noise=0)["noise"] == "0"
    assert memory.settings().whole == load_scenario("cross")
