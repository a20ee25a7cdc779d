"""Settings follow a visitor from page to page, and a page's link always restores what it shows."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

from tests.support import opened
from uncertainty import Dataset, load_scenario
from uncertainty.app.lessons.settings import LessonsSettings
from uncertainty.figures.settings import memory as memories
from uncertainty.figures.settings import page
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.views.calibrate.settings import CalibrateSettings
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.editor.scene import DataSettings
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.reject.settings import RejectSettings
from uncertainty.settings import Choice, Choices, Coordinates, Count, Number, Switch

PAGES = ExploreSettings, CompareSettings, RejectSettings, CalibrateSettings, DataSettings


def on(kind, link):
    memory = Memory(kind)
    memory.open(link)
    return memory


def shown(memory, kind=None):
    if kind:
        memory.turn_to(kind)
    memory.settings()
    return memory.address


def any_value(setting, rng):
    match setting:
        case Choice():
            slow = ("pursuit", "fashion-mnist")
            return rng.choice([id_ for id_ in setting.options if id_ not in slow])
        case Choices():
            count = rng.randint(setting.fewest, setting.most)
            return rng.sample(list(setting.options), count)
        case Number():
            return rng.choice(setting.stops)
        case Count():
            return rng.randint(setting.low, min(setting.high, 6000))
        case Switch():
            return rng.random() < 0.5
        case Coordinates():
            return [rng.uniform(place % 2 - 1, place % 2) for place in range(setting.group)]
    return ["rejection.oracle"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_after_any_changes_the_address_restores_the_page(seed):
    rng, memory = random.Random(seed), Memory(ExploreSettings)
    for _ in range(150):
        if rng.random() < 0.15:
            memory.turn_to(rng.choice(PAGES))
        setting = rng.choice(list(memory.settings().entries.values())).setting
        is_offered = setting.id in memory.settings().controls  # The slider decides some choices.
        memory.change({setting.id: (value := any_value(setting, rng))})
        settings = memory.settings()
        if is_offered and isinstance(setting, Choice | Switch):
            assert settings.entries[setting.id].value == value
        assert opened(memory.kind, memory.address) == settings
        assert memory.settings() == settings


def test_a_page_that_is_opened_by_its_link_leaves_other_pages_settings():
    memory = on(ExploreSettings, {"estimator": "kde", "maps": "jsd", "seed": 4})
    compare = shown(memory, CompareSettings)
    assert compare == {"seed": "4", "n": "100"}
    memory.open({"n": 250})
    assert shown(memory, ExploreSettings) == {"estimator": "kde", "maps": "jsd", "n": "250"}


def test_a_link_overrules_what_was_chosen_since():
    memory = on(ExploreSettings, {"estimator": "kde"})
    before = memory.settings()
    memory.change({"width": "number", "bandwidth": 2, "scenario": "cross", "hide": 1})
    memory.open(before.to_query())
    assert memory.settings() == before
    memory.change({"seed": 1})
    assert memory.settings().model == before.model
    assert "hide" not in shown(memory, RejectSettings)


def test_a_choice_that_is_another_pages_default_survives_that_page():
    memory = on(ExploreSettings, {"scenario": "new-class"})
    memory.open(shown(memory, RejectSettings))
    assert shown(memory, ExploreSettings)["scenario"] == "new-class"


def test_without_a_choice_each_page_has_its_own_source():
    memory = on(ExploreSettings, {})
    shown(memory)
    memory.turn_to(RejectSettings)
    assert memory.settings().whole == load_scenario("new-class")


def test_a_setting_that_does_not_apply_just_now_is_kept_but_not_linked():
    memory = on(ExploreSettings, {"estimator": "kde", "bandwidth": 0.2})
    memory.change({"estimator": "forest"})
    assert shown(memory) == {"estimator": "forest", "n": "100"}
    memory.change({"estimator": "kde"})
    assert shown(memory)["bandwidth"] == "0.2"


def test_the_lesson_is_remembered():
    memory = on(LessonsSettings, {"lesson": "loss"})
    memory.turn_to(ExploreSettings)
    memory.open({"n": 30})
    assert shown(memory, LessonsSettings) == {"lesson": "loss"}


def test_a_bad_value_is_named_once_and_leaves_the_link():
    memory = on(ExploreSettings, {"members": "many"})
    assert (len(memory.problems), shown(memory)) == (1, {"n": "100"})
    memory.change({"seed": 1})
    assert memory.problems == []


def test_choices_for_one_source_do_not_trouble_the_next():
    memory = on(RejectSettings, {"hide": 2, "new.x": 3, "seed": 4, "resampling": "fresh"})
    memory.change({"scenario": "iris"})
    assert shown(memory) == {"scenario": "iris", "seed": "4", "alpha": "0.1"}
    assert "resampling" not in shown(memory, ExploreSettings)
    assert memory.problems == []


@pytest.mark.parametrize(
    ("start", "name", "value", "kept"),
    [
        ({}, "scenario", "cross", {"zoom", "probe"}),
        ({}, "estimator", "kde", {"zoom", "probe"}),
        ({}, "wide", True, {"probe"}),
        ({}, "scenario", "iris", set()),
        ({"scenario": "iris"}, "scenario", "cross", set()),
        ({"scenario": "iris"}, "y", "sepal length (cm)", set()),
    ],
)
def test_zoom_and_probe_last_as_long_as_the_axes_do(start, name, value, kept):
    memory = on(ExploreSettings, start | {"zoom": "0,1,0,1", "probe": "0,0"})
    assert {"zoom", "probe"} <= shown(memory).keys()
    memory.change({name: value})
    assert shown(memory).keys() & {"zoom", "probe"} == kept


def test_a_zoom_that_misses_the_next_scenario_is_reset():
    memory = on(ExploreSettings, {"zoom": "-4,1,3,8"})
    memory.change({"scenario": "two-blobs"})
    assert "zoom" not in shown(memory)


def test_an_axis_that_takes_the_others_column_swaps_with_it():
    memory = on(ExploreSettings, {"scenario": "wine", "plane": "columns"})
    memory.change({"x": "flavanoids"})
    assert memory.settings().source.feature_names == ("flavanoids", "alcohol")


def test_settings_can_be_read_where_there_is_no_plane():
    table = Dataset(np.arange(60.0)[:, None], np.arange(60) // 30)
    for kind in PAGES:
        assert opened(kind, {"zoom": "0,1,0,1", "probe": "0,0"}, table).whole == table


def test_a_new_page_declares_how_long_its_settings_last(monkeypatch):
    marks = dict(page.MARKS)
    for module in (page, memories):
        monkeypatch.setattr(module, "MARKS", marks)

    @dataclass(frozen=True)
    class Mine(DataSettings):
        corner: bool = page.parameter(Switch("corner", "", "", False), scope="source")

    memory = on(Mine, {"corner": True})
    memory.change({"noise": 0.1})
    assert memory.settings().corner
    memory.change({"scenario": "cross"})
    assert not memory.settings().corner
