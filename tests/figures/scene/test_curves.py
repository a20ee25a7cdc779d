"""The ids by which links and lessons find a curve."""

import pytest

from tests.support import opened
from uncertainty.app.lessons.names import renamed, unused_names
from uncertainty.figures.views.registry import VIEWS
from uncertainty.figures.views.settings import HIDDEN

TWINS = {"rows": 2, "a": "kde", "b": "kde", "probe": "0,0"}
LINKS = {"compare": TWINS, "explore": {"probe": "0,0", "target": "0.95"}}


def scene_of(figure):
    view = VIEWS[figure]
    return view.scene(opened(view.settings, LINKS.get(figure)))


def names_in(scene, id_):
    (chart,) = (one for one in scene.charts if one.id == id_)
    return {one.id: one.style["name"] for one in chart.series}


@pytest.mark.parametrize("figure", VIEWS)
def test_each_entry_of_a_legend_has_an_id_of_its_own_that_a_link_can_hold(figure):
    for chart in scene_of(figure).charts:
        listed = [one for one in chart.series if one.style.get("showlegend", True)]
        ids = [f"{chart.id}.{one.id}".replace("_", "-") for one in listed]
        assert HIDDEN.parse(",".join(ids)) == tuple(dict.fromkeys(ids))
        # A band or a dot without an entry hides with the curve of its name.
        assert {(one.id, one.style["name"]) for one in chart.series} == {
            (one.id, one.style["name"]) for one in listed
        }


def test_a_lesson_tells_two_rows_of_one_name_apart():
    scene = renamed(scene_of("compare"), {"rows": {"b": "Second"}})
    for chart in scene.charts:
        names = names_in(scene, chart.id)
        assert (names["a"], names["b"]) == ("Fixed KDE", "Second")


@pytest.mark.parametrize(
    ("figure", "chart", "id_", "others"),
    [
        ("explore", "means", "epistemic", ["jsd", "Disagreement (epistemic)"]),
        ("reject", "rules", "empty_set", ["density", "Empty set"]),
    ],
)
def test_a_lesson_finds_a_curve_by_id_measure_rule_or_name(figure, chart, id_, others):
    scene = scene_of(figure)
    for key in (id_, *others):
        names = {"curves": {key: "Mine"}}
        assert unused_names(names, [scene]) == []
        assert names_in(renamed(scene, names), chart) == names_in(scene, chart) | {id_: "Mine"}
