import numpy as np
import pytest

from uncertainty import KDE, Dataset, load_dataset, load_scenario
from uncertainty.studies.estimators import ESTIMATORS, Slot
from uncertainty.studies.settings import Choices, Coordinates, Count, Number, Options, Switch
from uncertainty.studies.sweep import SIZES, Sweep, sizes_for

NUMBER = Number("h", "Width", "", 1.0, (0.1, 5.0))
COUNT = Count("k", "Count", "", 3, 1, 9)
POINTS = Coordinates("at", "Points", "", (1.0, 1.0), 2, 2)
SOME = Choices("some", "Some", "", ("a",), {"a": "A", "b": "B"}, 0, 2)
SWITCH = Switch("on", "On", "", False)


@pytest.mark.parametrize(
    ("setting", "value"),
    [(NUMBER, 0.1 + 0.2), (COUNT, 9), (POINTS, (-1e-7, 2.0)), (POINTS, ()), (SOME, ())],
)
def test_a_value_comes_back_from_its_link(setting, value):
    options = Options({setting.id: value})
    assert options.get(setting) == value
    assert Options(options.used).get(setting) == value


@pytest.mark.parametrize("setting", [NUMBER, COUNT, POINTS, SOME, SWITCH])
@pytest.mark.parametrize("text", ["", "nan", "inf,1", "-1", "1e400", "9" * 5000, "1,2,3", "²"])
def test_a_bad_value_falls_back_with_one_note(setting, text):
    options = Options({setting.id: text})
    assert [options.get(setting), options.get(setting)] == [setting.default] * 2
    (problem,) = options.problems
    assert setting.title in problem
    assert options.used == {}


def test_a_link_with_only_a_bandwidth_uses_it():
    model = Slot("b").read(Options({"b": "kde", "b.bandwidth": 0.25, "bandwidth": 3}))
    density = model.build(load_scenario("cross")).density
    assert density.get_params() == KDE(0.25).get_params()
    assert model.title == "Fixed KDE, bandwidth 0.25"


def test_every_setting_has_one_sentence_of_help():
    for estimator in ESTIMATORS.values():
        for setting in estimator.settings:
            assert setting.help.endswith(".")
            assert ". " not in setting.help


def test_the_slider_ends_at_a_tables_rows():
    assert sizes_for(load_dataset("wine")) == (30, 45, 65, 100, 150, 178)
    assert sizes_for(load_scenario("cross")) == SIZES


def test_no_link_asks_for_more_than_the_limits():
    rows = np.arange(100_100)
    table = Dataset(np.column_stack([rows, rows % 7]), rows % 100)
    sweep = Sweep.read(Options({"members": 50}), table, Slot())
    assert (sweep.recipe.members, max(sweep.ensembles)) == (10, 100_000)


def test_choices_for_one_source_do_not_trouble_the_next():
    options = Options({"k": 7, "hide": 2, "new.x": 3, "seed": 4})
    assert options.get(COUNT) == 7
    options.set("scenario", "iris")
    assert options.get(Count("k", "Count", "", 1, 1, 2)) == 1
    assert (options.texts, options.problems) == ({"seed": "4", "scenario": "iris"}, [])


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
    options = Options(start | {"zoom": "0,1,0,1", "probe": "0,0"})
    options.set(name, value)
    assert options.texts.keys() & {"zoom", "probe"} == kept
