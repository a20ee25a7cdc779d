"""What the pickers offer for each estimator."""

import pytest

from tests.support import opened
from uncertainty.app.dashboard.option_notes import _quoted
from uncertainty.figures.jobs import Runner
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.views.calibrate.maps import calibration_layers
from uncertainty.figures.views.calibrate.scene import calibrate_scene
from uncertainty.figures.views.calibrate.settings import CalibrateSettings
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.reject.settings import RejectSettings
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES
from uncertainty.models.catalog import ESTIMATORS


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["two-blobs", "wine"])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_page_opens_on_and_offers_just_the_measures_that_its_model_has(estimator, scenario):
    link = {"estimator": estimator, "scenario": scenario, "members": 2}
    settings = opened(ExploreSettings, link)
    had = set(settings.sweep.recipe.fit(30).scores([[0, 0]]))
    assert explore_scene(settings).layers.keys() & MEASURES.keys() == had
    assert set(settings.controls["curves"].setting.options) == had
    assert len(set(settings.maps) & {*had, "predicted"}) == 4


@pytest.mark.parametrize("link", ["estimator=logistic", "scenario=two-blobs", "scenario=wine"])
def test_calibrate_opens_on_and_offers_no_map_that_would_be_blank(link):
    texts, run = dict([link.split("=")]) | {"members": 2, "n": 30}, Runner()
    settings = opened(CalibrateSettings, texts)
    offered = calibrate_scene(settings).layers
    assert settings.lacking.isdisjoint(settings.maps)
    for id_ in calibration_layers():
        (row,) = calibrate_scene(opened(CalibrateSettings, texts | {"maps": id_})).rows
        assert ("missing" not in run(row.fields[id_][0])) == (id_ in offered)


def test_a_link_that_names_a_lacking_measure_keeps_it():
    settings = opened(ExploreSettings, {"estimator": "forest", "maps": "log_count_density"})
    assert "log_count_density" in explore_scene(settings).layers


def test_compare_offers_what_any_row_has():
    settings = opened(CompareSettings, {"rows": 2, "a": "kde", "b": "dropout"})
    assert (settings.maps, settings.titles) == (FOUR_MAPS, ["Fixed KDE", "MC dropout"])


def test_another_estimator_brings_its_own_members_and_maps_that_it_has():
    memory = Memory(ExploreSettings)
    memory.open({"resampling": "fresh", "maps": "jsd,log_count_density"})
    seen = []
    for estimator in ("knn", "deep-ensemble", "dropout", "kde"):
        memory.change({"estimator": estimator})
        seen.append((memory.settings().resampling, memory.settings().maps[1]))
    assert seen == [
        ("fresh", "log_count_density"),
        ("same", "expected_entropy"),
        ("posterior", "expected_entropy"),
        ("bootstrap", "expected_entropy"),
    ]
    assert memory.address.keys() == {"n", "estimator", "maps"}


def test_a_deep_ensemble_is_several_networks_on_reject_too():
    plan = opened(RejectSettings, {"estimator": "deep-ensemble"}).plan
    seeds = [one.random_state for _, one in plan.model.build_whole(plan.source).estimators]
    assert len(set(seeds)) == 5


def test_each_group_of_estimators_stands_together_and_each_has_a_line():
    groups = [one.group for one in ESTIMATORS.values()]
    assert groups == sorted(groups, key=groups.index)
    assert all(one.description for one in ESTIMATORS.values() if one.group != "Others")


def test_text_cannot_leave_its_style_rule():
    assert _quoted('a "}</') == r'"a \000022 \00007d \00003c \00002f "'
