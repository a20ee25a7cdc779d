import pytest

from uncertainty import Arc, Component, InputError, Polyline, load_scenario
from uncertainty.data import SCENARIOS
from uncertainty.figures.views.editor.draft import Draft
from uncertainty.figures.views.editor.shapes import reshaped, shape_of

TILTED = Component((1, 2), ((1.5, 0.9), (0.9, 0.8)), 3)
CURVES = Arc((1, 2), 3, (0, 90), spread=1), Polyline(((0, 0), (1, 5), (2, 2)), spread=1, count=9)


@pytest.mark.parametrize("scenario", list(map(load_scenario, SCENARIOS)), ids=SCENARIOS)
def test_an_unedited_draft_is_its_scenario(scenario):
    assert Draft.of(scenario).scenario() == scenario


@pytest.mark.parametrize("name", shape_of(TILTED))
def test_an_edit_changes_one_number(name):
    assert shape_of(reshaped(TILTED, name, 0.5)) == pytest.approx(shape_of(TILTED) | {name: 0.5})


@pytest.mark.parametrize(("curve", "name"), [(c, name) for c in CURVES for name in shape_of(c)])
def test_an_edit_changes_one_number_of_a_curve(curve, name):
    assert shape_of(reshaped(curve, name, 7)) == shape_of(curve) | {name: 7}


def test_an_invalid_covariance_names_its_component_and_can_be_put_right():
    draft = Draft.of(load_scenario("six-three-one"))
    components = draft.classes[1].components
    components[2] = reshaped(components[2], "correlation", -1)
    with pytest.raises(InputError, match="component 3 of class B"):
        draft.scenario()
    components[2] = reshaped(components[2], "correlation", 0)
    assert draft.scenario() == load_scenario("six-three-one")


def test_a_new_class_gets_an_unused_name():
    draft = Draft.of(load_scenario("new-class"))
    draft.add_class()
    assert len(set(draft.scenario().classes)) == 5
