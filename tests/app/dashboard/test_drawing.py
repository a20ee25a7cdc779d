"""Nothing but "Remove them for good" loses a drawing, and it has one rate of label noise."""

import pytest

from tests.app.dashboard.tabs import address, arrive, new_tab, reloaded
from uncertainty import load_scenario
from uncertainty.app.dashboard import drawing, opening
from uncertainty.app.dashboard.visit import Visit
from uncertainty.data.scenarios.file import scenario_text
from uncertainty.figures.views.editor.draft import blank_scenario
from uncertainty.figures.views.editor.editor import MOST_UNDOS, Editor

pytestmark = pytest.mark.usefixtures("store")


def edit(visit, *change):
    drawing.follow_pages(visit)
    drawing.apply(visit, Editor.edit, *change)
    return shown(visit)


def undo(visit):
    assert drawing.follow_pages(visit).can_undo
    drawing.apply(visit, Editor.undo)
    return shown(visit)


def shown(visit):
    """The scenario, on which the editor and the pages must agree."""
    scenario = drawing.follow_pages(visit).valid
    assert visit.memory.settings().whole == scenario
    return scenario


def open_cross(visit):
    opening.open_file(visit, "cross.toml", scenario_text(load_scenario("cross")).encode())


@pytest.mark.parametrize("wipe", [open_cross, drawing.remove_scenario])
@pytest.mark.parametrize("page", ["data", "explore"])
@pytest.mark.parametrize("reload", ["never", "before", "after"])
def test_undo_brings_back_a_drawing_and_its_steps(wipe, page, reload):
    visit = new_tab()
    first, second = edit(visit, Editor.add_class), edit(visit, Editor.move, 1.0, 2.0)
    arrive(visit, page)
    wipe(visit := reloaded(visit) if reload == "before" else visit)
    visit = reloaded(visit) if reload == "after" else visit
    assert arrive(visit, "data").whole != second
    assert [undo(visit) for _ in range(3)] == [second, first, blank_scenario()]
    assert not drawing.follow_pages(visit).can_undo


def test_a_drawing_that_only_the_address_holds_comes_back_too():
    drawn = edit(visit := new_tab(), Editor.add_class)
    link = address(visit)
    drawing.remove_scenario(visit)
    drawing.remove_history(visit)
    open_cross(visit := new_tab("explore", link))
    assert undo(visit) == drawn


def test_a_drawing_reaches_a_stranger_by_its_link():
    drawn = edit(visit := new_tab(), Editor.set_class, "name", "Cats")
    arrive(visit, "explore")
    assert arrive(Visit("you"), "explore", address(visit)).whole == drawn


def test_the_second_removal_leaves_nothing(store):
    edit(visit := new_tab(), Editor.add_class)
    drawing.remove_scenario(visit)
    assert (visit.own_sources({}), address(visit)) == ([], {"bring": "table"})
    drawing.remove_history(visit)
    assert (store.of("me"), drawing.follow_pages(visit).can_undo) == ({}, False)


def test_an_edit_after_back_leaves_the_latest_drawing_to_undo():
    first = edit(visit := new_tab(), Editor.add_class)
    earlier, second = address(visit), edit(visit, Editor.move, 1.0, 2.0)
    arrive(visit, "data", earlier)
    assert shown(visit) == first
    edit(visit, Editor.add_component)
    assert [undo(visit), undo(visit)] == [first, second]


def test_two_tabs_edit_their_own_drafts_and_lose_neither():
    edit(one := new_tab(), Editor.add_class)
    theirs = edit(new_tab(), Editor.start, load_scenario("cross"))
    assert edit(one, Editor.move, 1.0, 2.0).groups[2].components[0].mean == (1, 2)
    undo(one)
    assert undo(one) == theirs


def test_an_invalid_draft_survives_a_reload():
    valid = edit(visit := new_tab(), Editor.add_class)
    edit(visit, Editor.set_class, "name", "A")
    editor = drawing.follow_pages(reloaded(visit))
    assert (editor.chosen_class.name, bool(editor.fault), editor.valid) == ("A", True, valid)


def test_the_history_is_bounded(store):
    visit = new_tab()
    for x in range(MOST_UNDOS + 5):
        drawing.apply(visit, Editor.edit, Editor.move, x / 100, 0.0)
    assert len(store.of("me")[drawing.HISTORY].steps) == MOST_UNDOS + 1


@pytest.mark.parametrize("rate", [0, 0.3])
def test_the_editor_and_the_pages_have_one_label_noise(rate):
    edit(visit := new_tab(), Editor.add_class)
    edit(visit, Editor.describe, "label_noise", 0.1)
    assert arrive(visit, "explore").noise == 0.1
    visit.memory.change({"noise": rate})
    arrive(visit, "data")
    editor = drawing.follow_pages(visit)
    assert (editor.draft.label_noise, shown(visit).label_noise, editor.place) == (
        rate,
        rate,
        (2, 0),
    )
    assert edit(visit, Editor.move, 1.0, 2.0).label_noise == rate
    assert "noise" not in address(visit)
    assert [undo(visit).label_noise for _ in range(3)] == [rate, 0.1, 0]


def test_a_first_drawing_has_the_pages_label_noise():
    visit = new_tab("data", {"scenario": "moons", "noise": "0.2"})
    assert drawing.follow_pages(visit).draft.label_noise == 0.2
    assert edit(visit, Editor.add_class).label_noise == 0.2
    open_cross(visit)
    assert shown(visit).label_noise == 0
