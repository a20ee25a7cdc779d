import numpy as np
import pytest

from uncertainty import KDE, Dataset, load_dataset, load_scenario
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.sweep.jobs import SIZES, sizes_for
from uncertainty.models.catalog import ESTIMATORS, Slot
from uncertainty.settings import Choices, Coordinates, Count, Entry, Ids, Number, Query, Switch

NUMBER = Number("h", "Width", "", 1.0, (0.1, 5.0))
COUNT = Count("k", "Count", "", 3, 1, 9)
POINTS = Coordinates("at", "Points", "", (1.0, 1.0), 2, 2)
SOME = Choices("some", "Some", "", ("a",), {"a": "A", "b": "B"}, 0, 2)
SWITCH = Switch("on", "On", "", False)
IDS = Ids("ids", "Ids", "", (), 2)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        (NUMBER, 0.1 + 0.2),
        (COUNT, 9),
        (POINTS, (-1e-7, 2.0)),
        (POINTS, ()),
        (SOME, ()),
        (IDS, ("a.b", "c")),
    ],
)
def test_a_value_comes_back_from_its_link(setting, value):
    assert setting.read(Query({setting.id: Entry(setting, value).text})) == value


@pytest.mark.parametrize("setting", [NUMBER, COUNT, POINTS, SOME, SWITCH])
@pytest.mark.parametrize("text", ["", "nan", "inf,1", "-1", "1e400", "9" * 5000, "1,2,3", "²"])
def test_a_bad_value_falls_back_with_one_note(setting, text):
    query = Query({setting.id: text})
    assert setting.read(query) == setting.default
    (problem,) = query.problems
    assert setting.title in problem


def test_a_link_with_only_a_bandwidth_uses_it():
    model = Slot("b").read(Query({"b": "kde", "b.bandwidth": 0.25, "bandwidth": 3}))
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
    settings = ExploreSettings.of(table).changed({"members": 50})
    assert settings.entries["members"].value == 10
    sweep = settings.sweep
    assert (sweep.recipe.members, max(sweep.ensembles)) == (10, 100_000)
