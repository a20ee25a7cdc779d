import json

import numpy as np
import pytest

from tests.figures.views.unpack import unpack_field
from tests.support import assert_close, opened
from uncertainty import Dataset, GaussianClassifier, fit_ensemble, load_scenario
from uncertainty.figures.jobs import Runner
from uncertainty.figures.scene.types import as_json
from uncertainty.figures.views.calibrate.cells import interval_curves
from uncertainty.figures.views.calibrate.scene import calibrate_scene
from uncertainty.figures.views.calibrate.settings import CalibrateSettings
from uncertainty.models.catalog import ESTIMATORS


def table(n_classes):
    codes = np.arange(50) % n_classes
    X = np.random.default_rng(0).normal(size=(50, 2)) + codes[:, None]
    return Dataset(X, [f"<b>{code}" for code in codes])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("estimator", "n_classes"), [*((id_, 2) for id_ in ESTIMATORS), ("kde", 3), ("gaussian", 20)]
)
def test_every_payload_is_strict_json(estimator, n_classes):
    texts = {"estimator": estimator, "members": 2, "probe": "1,1"}
    scene, run = calibrate_scene(opened(CalibrateSettings, texts, table(n_classes))), Runner()
    text = json.dumps([as_json(scene), *map(run, scene.jobs)], allow_nan=False)
    assert all(payload.key in text for payload in scene.jobs)
    assert "<b>" not in json.dumps(as_json(scene)["charts"])
    assert as_json(scene)["axis"]["values"] == [25]
    assert ("cautious_sets" in scene.view.maps) == ESTIMATORS[estimator].has_density


@pytest.mark.parametrize(
    ("source", "lacking"),
    [(load_scenario("two-blobs"), ()), (table(3), ("error", "venn_abers"))],
    ids=["scenario", "table"],
)
def test_every_layer_is_a_map_or_says_why_not(source, lacking):
    run, layers = Runner(), calibrate_scene(opened(CalibrateSettings, {}, source)).layers
    own = [id_ for id_, layer in layers.items() if layer.group == "Calibration"]
    for id_ in [*own, "jsd"]:
        texts = {"maps": id_, "members": 2, "estimator": "gaussian"}
        payload = run(
            calibrate_scene(opened(CalibrateSettings, texts, source)).rows[0].fields[id_][0]
        )
        assert ("missing" if any(word in id_ for word in lacking) else "values") in payload, id_


def test_the_error_map_follows_the_class():
    source = load_scenario("three-in-a-row")
    texts = {"estimator": "gaussian", "members": 3, "class": 3}
    scene = calibrate_scene(opened(CalibrateSettings, texts, source))
    points = source.window.points
    p = fit_ensemble(source, GaussianClassifier(), n_train=30, n_members=3).predict_proba(points)
    shown = unpack_field(Runner()(scene.rows[0].fields["error"][0]))
    assert_close(shown.ravel(), (p.mean(axis=0) - source.predict_proba(points))[:, 2], 2e-5)
    assert scene.layers["error"].title == "Error in p(C)"


def test_the_numbers_are_those_on_the_page():
    texts, source, run = {"estimator": "kde", "members": 3}, table(2), Runner()
    numbers = opened(CalibrateSettings, texts, source).study.numbers(run)
    scene = calibrate_scene(opened(CalibrateSettings, texts, source))
    single = numbers[numbers["bin"].isna()].set_index(["method", "quantity"])["value"]
    rows = run(scene.texts[0].payloads[0])["table"]["rows"]
    assert rows[2] == ["Isotonic", *(f"{value:.3f}" for value in single["isotonic"])]
    curve = run(scene.charts[0].series[0].payloads[0])["reliability"]
    accuracy = numbers.query("method == 'none' and quantity == 'accuracy'")["value"]
    assert_close(curve["y"], accuracy.dropna(), 1e-5)
    assert 0 < single["venn_abers", "width"] < 1
    assert 0 < single["density_sets", "coverage"] <= 1


def test_the_interval_chart_reaches_what_the_maps_show():
    link = {"scenario": "two-blobs", "estimator": "kde", "bandwidth": 0.1, "members": 2}
    settings, run = opened(CalibrateSettings, link), Runner()
    maps = run(settings.study.maps(100, settings.grid))
    (low, high), curves = maps.interval(0), interval_curves(maps.answers, "sigmoid", 0)
    assert low.max() > 0.95
    assert (curves["low"].max(), curves["high"].min()) == (low.max(), high.min())
