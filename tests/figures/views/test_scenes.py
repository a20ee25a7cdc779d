import json

import numpy as np
import pytest

from tests.figures.views.unpack import unpack_field
from tests.support import opened
from uncertainty import (
    KDE,
    Dataset,
    GenerativeClassifier,
    Grid,
    fit_ensemble,
    load_dataset,
    load_scenario,
    plot_maps,
)
from uncertainty.figures.jobs import Runner
from uncertainty.figures.plots.scales import position, ticks
from uncertainty.figures.scene.style import class_marks
from uncertainty.figures.scene.types import as_json
from uncertainty.figures.views.compare.scene import compare_scene
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.sweep.jobs import SIZES
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES
from uncertainty.models.catalog import ESTIMATORS

SCENARIO = load_scenario("six-three-one")


def small_table(n_classes):
    codes = np.arange(40) % n_classes
    X = np.random.default_rng(0).normal(size=(40, 2)) + codes[:, None]
    return Dataset(X, [f"<b>{code}" for code in codes], feature_names=["<i>x", "$y$"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("estimator", "n_classes"),
    [(one, count) for one in ESTIMATORS for count in (2, 12) if (one, count) != ("hmc", 12)],
)
def test_every_payload_is_strict_json(estimator, n_classes):
    show = "points,boundary,boundaries,counts"
    texts = {"estimator": estimator, "members": 2, "probe": "1,1", "show": show}
    scene, run = explore_scene(opened(ExploreSettings, texts, small_table(n_classes))), Runner()
    text = json.dumps([as_json(scene), *map(run, scene.jobs)], allow_nan=False)
    assert all(payload.key in text for payload in scene.jobs)
    assert as_json(scene)["frame"]["titles"] == ["&lt;i&gt;x", "&#36;y&#36;"]
    assert "<b>" not in json.dumps(as_json(scene)["charts"])


def test_a_zoomed_map_is_computed_anew_and_keeps_four_digits():
    texts = {"estimator": "kde", "members": 3, "n": 45, "zoom": "-2,1,0,0.5"}
    fields = explore_scene(opened(ExploreSettings, texts, SCENARIO)).rows[0].fields
    ensemble = fit_ensemble(SCENARIO, GenerativeClassifier(KDE()), n_train=45, n_members=3)
    scores, run = ensemble.scores(Grid((-2, 1), (0, 0.5)).points), Runner()
    for id_ in FOUR_MAPS:
        shown = unpack_field(run(fields[id_][SIZES.index(45)]))
        assert shown.ravel() == pytest.approx(scores[id_], rel=2e-5)


def test_a_zoom_and_probe_from_another_source_are_set_aside():
    texts = {"zoom": "500,600,500,600", "probe": "550,550", "n": 5000}
    view = explore_scene(opened(ExploreSettings, texts, load_dataset("iris"))).view
    assert ([*view.zoom], [*view.probe], view.stop) == ([], [], 150)


def test_the_shown_maps_come_first_then_the_other_maps_and_then_the_curves():
    scene = compare_scene(opened(CompareSettings, {"n": 700, "show": "boundaries"}))
    first, second, third = ({job.key for job in stage} for stage in scene.stages)
    fields = [steps for row in scene.rows for steps in row.fields.values()]
    lines = [row.overlays["boundaries"] for row in scene.rows]
    assert first == {steps[SIZES.index(700)].key for steps in fields + lines}
    assert second == {job.key for steps in fields for job in steps} - first
    assert {job.key for job in scene.charts[0].series[0].payloads} < third
    assert len(scene.jobs) == len(first | second | third)


@pytest.mark.parametrize(("n", "link"), [(30, {"resampling": "fresh"}), (100, {}), (5000, {})])
def test_every_default_map_shows_structure(n, link):
    fields, run = explore_scene(opened(ExploreSettings, link)).rows[0].fields, Runner()
    for id_ in FOUR_MAPS:
        shades = position(MEASURES[id_].scale(3), unpack_field(run(fields[id_][SIZES.index(n)])))
        assert np.ptp(np.quantile(shades, [0.02, 0.98])) > 0.4, id_


@pytest.mark.parametrize("n_classes", [2, 3, 12, 100])
def test_ticks_name_the_values_at_their_places(n_classes):
    for measure in MEASURES.values():
        scale = measure.scale(n_classes)
        places, labels = ticks(scale)
        values = np.array([float(label.replace("−", "-")) for label in labels])
        values = np.log10(values) if scale.warp == "power" else values
        assert len(set(labels)) == len(labels) >= 3
        assert position(scale, values) == pytest.approx(places, abs=1e-9), measure.id


def test_a_dozen_classes_differ_in_color_and_neighbors_in_shape():
    marks = class_marks(range(12))
    colors = np.array([list(bytes.fromhex(mark.color[1:])) for mark in marks])
    distances = np.linalg.norm(colors[:, None] - colors, axis=2)
    assert distances[np.triu_indices(12, 1)].min() > 60
    assert len({mark.shape for mark in marks[:7]}) == 7


def test_plot_maps_hovers_the_true_values_on_an_unequal_grid():
    ensemble = fit_ensemble(SCENARIO, GenerativeClassifier(KDE()), n_train=50, n_members=3)
    figure = plot_maps(ensemble.maps(Grid((-3, 5), (0, 2), (4, 9))))
    jsd = figure.data[1]
    assert [trace.type for trace in figure.data].index("scatter") == 4
    assert jsd.customdata[1, 7] == pytest.approx(ensemble.scores([[jsd.x[7], jsd.y[1]]])["jsd"][0])


@pytest.mark.parametrize("maps", ["expected_entropy,jsd", "true_class,upper_entropy"])
def test_the_prediction_beside_the_hint_comes_from_maps_that_are_computed_anyway(maps):
    scene = explore_scene(ExploreSettings.from_query({"maps": maps, "members": "2"}))
    step, run = SIZES.index(100), Runner()
    job, shown = scene.prediction[step], scene.rows[0].fields[scene.view.maps[1]][step]
    assert job.inputs[0].key == shown.inputs[0].key
    assert job.key in {one.key for one in scene.stages[0]}
    mapped = explore_scene(ExploreSettings.from_query({"maps": "predicted", "members": "2"}))
    assert run(job) == run(mapped.rows[0].fields["predicted"][step])
    assert explore_scene(ExploreSettings.from_query({"probe": "0,0"})).prediction is None
