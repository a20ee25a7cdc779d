import json

import numpy as np
import pytest

from tests.figures.views.unpack import unpack_field, unpack_values
from tests.support import opened
from uncertainty import CautiousClassifier, Dataset, GaussianClassifier, Grid, load_scenario
from uncertainty.data.builtin import whole_table
from uncertainty.figures.jobs import Runner
from uncertainty.figures.scene.types import as_json
from uncertainty.figures.views.reject.charts import METRICS, STOPS, shift_payload
from uncertainty.figures.views.reject.scene import CELLS, reject_scene, verdict_payload
from uncertainty.figures.views.reject.settings import RejectSettings
from uncertainty.models.catalog import ESTIMATORS

SCENARIO = load_scenario("new-class")
ALONE = {"estimator": "gaussian", "against": "none", "train": 400}


def texts(scene, step=0):
    run = Runner()
    blocks = (block.payloads for block in scene.texts)
    return [run(payloads[step] if isinstance(payloads, tuple) else payloads) for payloads in blocks]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("estimator", "metric"), list(zip(ESTIMATORS, [*METRICS] * 2, strict=False))
)
def test_every_payload_is_strict_json(estimator, metric):
    link = {"estimator": estimator, "metric": metric, "against": "none", "hide": 2}
    scene, run = reject_scene(opened(RejectSettings, link, whole_table("wine"))), Runner()
    json.dumps([as_json(scene), *map(run, scene.jobs)], allow_nan=False)
    assert [mark.name for mark in scene.classes] == ["class_0", "class_2"]


def test_the_map_holds_the_cautious_classifiers_sets():
    settings = opened(RejectSettings, ALONE)
    study = settings.plan.run()
    cautious = CautiousClassifier(GaussianClassifier().fit(study.fitting.X, study.fitting.y))
    cautious.calibrate(study.calibration.X, study.calibration.y)
    grid = Grid(SCENARIO.window.x, SCENARIO.window.y, CELLS)
    row, run = reject_scene(settings).rows[0], Runner()
    payload = run(row.fields["sets"][STOPS.index(0.2)])
    sets = np.array([np.isin(range(4), members) for members in payload["sets"]])
    shown = sets[unpack_field(payload).astype(int).ravel()]
    assert (shown == cautious.predict_set(grid.points, 0.2)).all()

    outcomes = unpack_values(run(row.overlays["points"][STOPS.index(0.2)])["codes"])
    empty = ~cautious.predict_set(study.test.X, 0.2).any(axis=1)
    assert (outcomes == 2).mean() == pytest.approx(empty.mean(), abs=0.05)


def test_too_few_calibration_points_are_named():
    scene = reject_scene(opened(RejectSettings, ALONE | {"train": 40}))
    sentences = texts(scene, STOPS.index(0.1))[1]["sentences"]
    assert len(sentences) == 4
    assert all("9" in sentence or "nine" in sentence for sentence in sentences)


def test_an_automatic_choice_comes_with_its_scores():
    table = texts(reject_scene(opened(RejectSettings, ALONE | {"covariance": "auto"})))[-1]["table"]
    (chosen,) = (row for row in table["rows"] if row[-1].startswith("chosen"))
    assert len(table["rows"]) == 14
    assert float(chosen[4]) == max(float(row[4]) for row in table["rows"])


def test_a_table_with_one_feature_gets_curves_and_a_reason():
    table = Dataset(np.arange(60.0)[:, None], np.arange(60) // 30)
    scene = reject_scene(opened(RejectSettings, ALONE, table))
    assert (len(scene.rows), len(scene.charts)) == (0, 4)
    assert "two features" in texts(scene)[2]["sentences"][-1]


def test_the_new_class_can_be_moved_and_added_to_any_scenario():
    link = {"new.share": 0.2, "new.x": -3, "new.y": 2, "new.spread": 0.5}
    X, y = opened(RejectSettings, link, load_scenario("cross")).plan.source.sample_test(5000)
    new = X[~np.isin(y, ["A", "B"])]
    assert len(new) == 1000
    assert [*new.mean(axis=0), *new.std(axis=0)] == pytest.approx([-3, 2, 0.5, 0.5], abs=0.05)


def test_a_silent_alarm_says_where_the_curve_leaves_its_band():
    link = {"new.x": 0, "new.y": 5, "new.share": 0.3, "new.spread": 0.5}
    study = Runner()(opened(RejectSettings, link).plan.job)
    (sentence,) = verdict_payload(study)["sentences"]
    assert sentence.startswith("No alarm")
    assert f"by {(study.metrics.rejection_rate - study.band).max():.1%} of the points" in sentence
    assert shift_payload(study)["tested"]["x"] == [study.shift.alpha] * 2
    loud = Runner()(opened(RejectSettings, {}).plan.job)
    assert verdict_payload(loud)["sentences"] == [loud.shift.verdict]


@pytest.mark.parametrize(
    ("conformity", "promised", "whom"),
    [("density", "ABCD", "to each class."), ("lac", "", "only to all classes together.")],
)
def test_the_page_promises_only_what_its_sets_do(conformity, promised, whom):
    settings = opened(RejectSettings, ALONE | {"conformity": conformity})
    scene, study = reject_scene(settings), settings.plan.run()
    verdict, table, _, sizes = texts(scene, STOPS.index(0.1))
    rows = {row[0]: row for row in table["table"]["rows"]}
    assert [name for name, row in rows.items() if row[2] == "90.0%"] == [*promised, "All"]
    size = (study.p_values[study.test.codes >= 0] > 0.1).sum(axis=1).mean()
    assert rows["All"][3] == f"{size:.2f}"
    assert sizes["sentences"][0].startswith(f"Mean set size {size:.2f}")
    assert sizes["sentences"][0].endswith(whom)
    assert ("tested" in [one.id for one in scene.charts[2].series]) == bool(promised)
    assert ("not LAC's" in verdict["sentences"][0]) != bool(promised)
