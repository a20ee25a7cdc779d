import pytest

from uncertainty import Arc, Polyline, load_scenario
from uncertainty.figures.views.editor.draft import Draft
from uncertainty.figures.views.editor.editor import Editor

EDITS = [
    (Editor.set_class, "name", "Zebra"),
    (Editor.add_class,),
    (Editor.move, 1.0, 2.0),
    (Editor.add_component,),
    (Editor.reshape, "sd_x", 0.3),
    (Editor.describe, "title", "Mine"),
    (Editor.set_side, 0, -9.0),
    (Editor.remove,),
    (Editor.start, load_scenario("new-class")),
    (Editor.add_component, Polyline),
    (Editor.set_corners, "0, 0; 2.5, −1;"),
    (Editor.move, 1.0, 2.0),
    (Editor.add_component, Arc),
    (Editor.reshape, "end_radius", 1.0),
    (Editor.describe, "label_noise", 0.1),
]


def test_every_edit_can_be_undone_in_turn():
    editor, earlier = Editor(Draft.blank()), []
    for edit in EDITS:
        earlier.append((editor.valid, editor.place))
        editor.edit(*edit)
        assert editor.valid != earlier[-1][0]
    while editor.can_undo:
        editor.undo()
        assert (editor.valid, editor.place) == earlier.pop()
    assert earlier == []


def test_an_invalid_draft_says_why_and_keeps_the_last_valid_scenario():
    editor = Editor(Draft.blank())
    valid = editor.valid
    editor.edit(Editor.set_class, "name", "B")
    assert (editor.fault, editor.valid) == ("Two classes are called B: rename one.", valid)
    editor.undo()
    assert editor.fault == ""


def test_a_refused_edit_changes_nothing():
    editor = Editor(Draft.blank())
    for edit in ((Editor.remove,), (Editor.reshape, "sd_y", 0.0)):
        editor.edit(*edit)
        assert editor.refusal
        assert (editor.draft, editor.can_undo) == (Draft.blank(), False)


@pytest.mark.parametrize("text", ["", "1, 2", "1, 2; 3", "1, 2; x, 4", "1, 2; 3, inf"])
def test_unreadable_corners_are_refused(text):
    editor = Editor(Draft.blank())
    editor.edit(Editor.add_component, Polyline)
    valid = editor.valid
    editor.edit(Editor.set_corners, text)
    assert ("two corners or more" in editor.refusal, editor.valid) == (True, valid)
