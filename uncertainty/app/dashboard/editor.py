"""The Data page's scenario editor."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from uncertainty.app.dashboard import drawing, opening
from uncertainty.app.dashboard.browser import start_download
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.visit import Visit, current_visit
from uncertainty.app.dashboard.widgets import Report, button, plain
from uncertainty.data import SCENARIOS, Polyline, load_scenario
from uncertainty.data.scenarios.file import scenario_text
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.settings.own import OwnSource, scenario_file_name
from uncertainty.figures.views.editor.editor import Editor
from uncertainty.figures.views.editor.scene import PreviewSettings, preview_scene
from uncertainty.figures.views.editor.shapes import KINDS, corners_text, shape_of, tidy

SHAPE_TITLES = {
    "x": "Center x",
    "y": "Center y",
    "weight": "Weight",
    "sd_x": "Spread x",
    "sd_y": "Spread y",
    "correlation": "Correlation",
    "start_radius": "Start radius",
    "end_radius": "End radius",
    "start_angle": "Start angle (°)",
    "end_angle": "End angle (°)",
    "spread": "Spread",
    "count": "Gaussians (0: auto)",
}
STEPS = {"start_angle": 15.0, "end_angle": 15.0, "count": 1.0}
# These are computed from a covariance, so they would show endless digits.
DERIVED_DIGITS = {"sd_x": 3, "sd_y": 3, "correlation": 3}
SIDES = ("Left", "Right", "Bottom", "Top")
PREVIEW = {"maps": "true_class,true_entropy", "show": "points,boundary", "n": 250}


def _edit(change: Callable[..., object], *arguments: object) -> Callable[..., None]:
    return partial(drawing.apply, current_visit(), Editor.edit, change, *arguments)


def _number(title: str, value: float, report: Report, digits: int = 12, step: float = 0.1) -> None:
    shown = tidy(value, digits)
    key = current_visit().inputs.key(f"editor-{title}", shown, lambda typed: report(tidy(typed)))
    st.number_input(title, value=shown, step=step, format="%.12g", width=125, key=key)


def _text(title: str, value: str, report: Report, width: int = 400) -> None:
    key = current_visit().inputs.key(f"editor-{title}", value, report)
    st.text_input(title, value, width=width, key=key)


def _component_controls(editor: Editor) -> None:
    entry = editor.chosen_class
    # Streamlit tells options apart by their text, and a draft may use a name twice.
    names = [one.name for one in editor.draft.classes]
    names = [f"{name} ({k + 1})" if name in names[:k] else name for k, name in enumerate(names)]
    places = {
        (k, g): f"Class {names[k]}{' (test only)' * one.is_unseen}, {KINDS[type(part)]} {g + 1}"
        for k, one in enumerate(editor.draft.classes)
        for g, part in enumerate(one.components)
    }
    st.selectbox(
        "Component",
        places,
        list(places).index(editor.place),
        places.__getitem__,
        current_visit().inputs.key("editor-place", editor.place, editor.choose, places),
        help="Click a map to move this component there.",
    )
    with st.container(horizontal=True):
        for name, value in shape_of(editor.component).items():
            looks = DERIVED_DIGITS.get(name, 12), STEPS.get(name, 0.1)
            _number(SHAPE_TITLES[name], value, _edit(Editor.reshape, name), *looks)
        if isinstance(path := editor.component, Polyline):
            _text("Corners (x, y; x, y; …)", corners_text(path), _edit(Editor.set_corners))
        _text("Class name", entry.name, _edit(Editor.set_class, "name"), 125)
        title = "Test share" if entry.is_unseen else "Class prior"
        _number(title, entry.prior, _edit(Editor.set_class, "prior"))
    with st.container(horizontal=True):
        for kind, word in KINDS.items():
            button(f"Add {word}", _edit(Editor.add_component, kind))
        button("Add class", _edit(Editor.add_class))
        button("Remove", _edit(Editor.remove))


def _whole_controls(visit: Visit, editor: Editor) -> None:
    draft = editor.draft
    with st.container(horizontal=True):
        with st.popover("Open", icon=":material/folder_open:"):
            opening.file_opener("A scenario file (TOML), or a table")
        button("Save file", _save, visit, icon=":material/download:")
        looks = {"icon": ":material/undo:", "disabled": not editor.can_undo}
        button("Undo", drawing.apply, visit, Editor.undo, **looks)
        with st.popover("Start from"):
            for scenario in map(load_scenario, SCENARIOS):
                button(scenario.title, _edit(Editor.start, scenario))
        with st.popover("Title and window"):
            for name in ("title", "description"):
                _text(name.capitalize(), getattr(draft, name), _edit(Editor.describe, name))
            with st.container(horizontal=True):
                for place, side in enumerate(SIDES):
                    _number(side, draft.window[place], _edit(Editor.set_side, place))
                _number(
                    "Label noise",
                    draft.label_noise,
                    _edit(Editor.describe, "label_noise"),
                    step=0.05,
                )


def _save(visit: Visit) -> None:
    editor = drawing.editor_of(visit)
    if fault := editor.fault or editor.refusal:
        editor.refusal = f"Nothing was saved. {fault.removeprefix('Nothing was saved. ')}"
    else:
        start_download(
            visit, scenario_file_name(editor.valid), partial(scenario_text, editor.valid)
        )


def _preview(visit: Visit, editor: Editor) -> Memory:
    """What is chosen inside the editor's viewer, which no link holds."""
    if "preview" not in visit.extras:
        memory = Memory(PreviewSettings, lambda _: [OwnSource(drawing.editor_of(visit).valid)])
        memory.open(PREVIEW)
        visit.extras["preview"] = memory
    preview: Memory = visit.extras["preview"]
    preview.texts |= OwnSource(editor.valid).choice
    return preview


def scenario_section() -> None:
    """The editor. It follows the page's source, if that is a scenario from a file or a link."""
    visit = current_visit()
    with visit.inputs.exclusive():
        editor = drawing.follow_pages(visit)
        memory = _preview(visit, editor)
    controls, preview = st.columns([1, 2])
    with controls:
        _whole_controls(visit, editor)
        _component_controls(editor)
        if sentence := editor.refusal or editor.fault:
            meanwhile = (
                " Until then, the maps, the link and all pages have the last valid scenario."
            )
            st.error(plain(sentence + meanwhile * bool(editor.fault)))
        opening.show_refusal()
        if drawing.SCENARIO in visit.latest:
            opening.remove_button(drawing.SCENARIO, "my scenario", drawing.remove_scenario)
        elif drawing.HISTORY in visit.latest:
            st.caption("The server still holds your earlier drafts, for Undo.")
            opening.remove_button(drawing.HISTORY, "them for good", drawing.remove_history)
    with preview:
        show_viewer(
            lambda view: preview_scene(view, editor.outlined), memory, on_click=_edit(Editor.move)
        )
        st.caption(
            "Click a map to move the outlined component. Priors and weights are relative. "
            "An edit makes this scenario the source of every page."
        )
