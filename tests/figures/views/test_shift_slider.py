"""The shift on the slider of Explore, Compare and Reject."""

import pytest

import uncertainty as um
from tests.support import opened
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.registry import VIEWS

LINK = {"scenario": "two-blobs", "slider": "shift", "shift": 0.25, "members": 3}
LINKS = {
    "explore": {"estimator": "gaussian", "maps": "jsd,excess_loss,true_class"},
    "compare": {"rows": 2, "a": "gaussian", "b": "logistic"},
    "reject": {"estimator": "gaussian", "against": "none", "train": 400},
}


def scene_of(page):
    return VIEWS[page].scene(opened(VIEWS[page].settings, LINK | LINKS[page]))


@pytest.mark.parametrize("page", LINKS)
def test_one_fit_serves_all_stops_and_the_points_drift(page):
    scene, run = scene_of(page), Runner()
    assert (scene.axis.id, scene.view.stop, scene.axis.values[-1]) == ("shift", 0.25, 1)
    curves = [one for chart in scene.charts for one in chart.series]
    assert len({job.origin for one in curves for job in one.payloads}) == len(scene.rows)
    row = scene.rows[0]
    assert len({job.key for job in next(iter(row.fields.values()))}) == 1
    assert run(row.overlays["points"][0]) != run(row.overlays["points"][-1])
    alarm = next(one for one in curves if one.id == "alarm")
    assert [alarm.pick in run(alarm.payloads[end]) for end in (0, -1)] == [False, True]
    for one in (one for one in curves if one.across and one.id != "alarm"):
        is_had = one.pick in run(one.payloads[0])
        assert is_had or (one.id == "b" and one.pick.endswith(("density", "dirichlet_entropy")))


def test_maps_that_need_the_truth_follow_it():
    fields, run = scene_of("explore").rows[0].fields, Runner()
    for layer in ("excess_loss", "true_class"):
        assert run(fields[layer][0]) != run(fields[layer][-1])


def test_a_shifted_study_is_that_of_the_shifted_scenario():
    plan = opened(VIEWS["reject"].settings, LINK | LINKS["reject"]).plan
    moved = um.load_scenario("two-blobs").shifted(0.25)
    anew = um.rejection_study(moved, plan.model.build_whole(moved), **plan.arguments)
    assert Runner()(plan.job).to_frame().equals(anew.to_frame())


@pytest.mark.parametrize("page", LINKS)
def test_a_link_keeps_the_shift_and_a_table_has_none(page):
    kind = VIEWS[page].settings
    settings = opened(kind, LINK)
    assert kind.from_query(settings.to_query()) == settings
    assert "shift" not in settings.controls
    assert not {"shift", "slider"} & set(kind.from_query(LINK | {"scenario": "iris"}).to_query())
