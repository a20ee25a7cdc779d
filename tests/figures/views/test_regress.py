"""The Regress page shows the library's numbers, for curves and for tables."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

import uncertainty as um
from tests.release.pins import FILES
from tests.support import opened
from uncertainty.app.lessons.files import parse_lesson
from uncertainty.app.lessons.quantities import number
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.figures.jobs import Runner
from uncertainty.figures.scene.types import as_json
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.settings.own import OwnSource
from uncertainty.figures.views.editor.scene import DataSettings
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.regress.scene import regress_scene
from uncertainty.figures.views.regress.settings import RegressSettings
from uncertainty.models.catalog import CATALOGS, ESTIMATORS
from uncertainty.registering import unregister_all


def houses(n=200):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "<b>size": rng.normal(size=n),
            "age": rng.normal(size=n),
            "town": rng.choice(["a", "b"], n),
        }
    )
    y = 1e7 + 2 * X["<b>size"] + 10 * X["age"] + 0.1 * rng.normal(size=n)
    return um.Dataset(
        X.mask(np.arange(n)[:, None].repeat(3, 1) == [3, 4, 5]),
        y,
        task="regression",
        label_name="$",
    )


def shown(settings, chart, pick):
    (one,) = (one for one in regress_scene(settings).charts if one.id == chart)
    curve = Runner()(one.series[0].payloads[settings.sizes.index(settings.n)])[pick]
    return np.array(curve["x"], float), np.array(curve["y"], float)


@pytest.mark.slow
@pytest.mark.parametrize("model", CATALOGS["regression"])
@pytest.mark.parametrize("table", [None, houses()], ids=["curve", "table"])
def test_every_payload_is_strict_json_and_names_stay_text(model, table):
    link = {"models": 1, "model": model, "members": 5, "n": 30, "alpha": 0.01}
    scene, run = regress_scene(opened(RegressSettings, link, table)), Runner()
    assert all(json.dumps(run(job), allow_nan=False) for job in scene.stages[0])
    assert "<b>" not in json.dumps(as_json(scene))


def test_the_bands_are_two_deviations_around_the_prediction_and_all_models_share_the_points():
    settings = opened(RegressSettings, {"scenario": "gap", "n": 100, "seed": 2})
    x, outline = shown(settings, "curves", "epistemic_variance")
    fit = um.fit_regression(um.load_curve("gap"), um.PolynomialRegressor(6), n_train=100, seed=2)
    scores = fit.scores(x)
    np.testing.assert_allclose(
        abs(outline - scores.mean), 2 * scores.epistemic_variance**0.5, atol=5e-3
    )
    for chart in ("curves", "curves2"):
        np.testing.assert_allclose(shown(settings, chart, "points")[1], fit.sample[1], atol=5e-3)


def test_a_tables_points_scatter_around_its_slice_as_they_do_around_the_model():
    settings = opened(RegressSettings, {"model": "ridge", "members": 8}, houses())
    (x, y), line = (shown(settings, "curves", pick) for pick in ("points", "mean"))
    assert np.polyfit(*line, 1)[0] == pytest.approx(2, abs=0.3)
    assert np.median(abs(y - np.interp(x, *line))) < 0.3


def test_the_three_parts_add_up_to_a_members_squared_error():
    settings = opened(RegressSettings, {"scenario": "gap", "parts": 1, "fresh": 1})
    x, outline = (one[:101] for one in shown(settings, "error", "variance"))
    curve, members = um.load_curve("gap"), Runner()(settings.fits[0][30]).curves(x)
    expected = ((members - curve.mean(x)) ** 2).mean(axis=0) + curve.variance(x)
    np.testing.assert_allclose(outline, expected, rtol=0.01, atol=1e-3)


def test_a_plug_ins_regressor_is_offered_here_only():
    try:
        um.register_estimator("near", KNeighborsRegressor, settings={"n_neighbors": [1, 5]})
        settings = opened(RegressSettings, {"model": "near", "model.n_neighbors": 1, "members": 5})
        assert "near" not in ESTIMATORS
        assert set(shown(settings, "curves", "members")[1][:101].round(2)) <= set(
            shown(settings, "curves", "points")[1].round(2)
        )
    finally:
        unregister_all()


def test_classes_and_measured_targets_each_keep_their_choices():
    own = OwnSource(houses())
    memory = Memory(ExploreSettings, lambda _: [own])
    memory.change({"scenario": "moons", "n": 250})

    def on(kind):
        memory.turn_to(kind)
        return memory.settings()

    on(DataSettings)
    memory.choose(own)
    assert on(DataSettings).whole is on(RegressSettings).whole is own.source
    assert (on(ExploreSettings).scenario.id, on(ExploreSettings).n) == ("moons", 250)
    assert on(RegressSettings).whole is own.source
    on(ExploreSettings)
    memory.forget_source(own.id)
    assert (on(ExploreSettings).scenario.id, on(RegressSettings).table) == ("moons", None)
    on(ExploreSettings)
    memory.open(own.choice)
    assert "Regress page" in memory.problems[0]


def test_a_released_lesson_on_the_old_figure_opens_with_its_numbers():
    lesson = parse_lesson("old", (FILES / "lesson-regression.md").read_text(encoding="utf-8"))
    assert lesson.mistakes == []
    assert [one.id for one in lesson_scene(lesson, lesson.start).charts] == ["curves", "error"]
    found = [number(lesson, name, Runner()) for name in ("gap_variance", "line_bias", "noise")]
    assert found == pytest.approx([0.5785012, 1.73414, 0.36], rel=1e-6)
