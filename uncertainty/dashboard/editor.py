"""The Data page's scenario editor."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from uncertainty.dashboard.page import plain
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.data import SCENARIOS, Component, Scenario, load_scenario
from uncertainty.data.scenario_file import parse_scenario, scenario_text
from uncertainty.errors import InputError
from uncertainty.figures.preview import preview_scene
from uncertainty.figures.scene import Scene
from uncertainty.figures.view import PROBE
from uncertainty.studies.draft import Draft, DraftClass, reshaped, shape_of
from uncertainty.studies.settings import Options, OwnSource
from uncertainty.studies.sources import adopt

SHAPE_TITLES = {
    "x": "Center x",
    "y": "Center y",
    "weight": "Weight",
    "sd_x": "Spread x",
    "sd_y": "Spread y",
    "correlation": "Correlation",
}
SIDES = ("Left", "Right", "Bottom", "Top")
PREVIEW = {"maps": "true_class,true_entropy", "show": "points,boundary", "n": 250}


@dataclass
class Editor:
    """One visitor's draft, the component that they have chosen, and the last valid state."""

    draft: Draft
    valid: Scenario
    place: tuple[int, int] = (0, 0)
    outlined: Component | None = None
    is_changed: bool = False
    refusal: str = ""
    view: Options = field(default_factory=lambda: Options(PREVIEW))

    @property
    def chosen_class(self) -> DraftClass:
        """The class of the chosen component."""
        return self.draft.classes[self.place[0]]

    @property
    def component(self) -> Component:
        """The chosen component."""
        return self.chosen_class.components[self.place[1]]

    @component.setter
    def component(self, component: Component) -> None:
        self.chosen_class.components[self.place[1]] = component

    def start(self, scenario: Scenario) -> None:
        """Begin again from ``scenario``."""
        self.draft, self.place = Draft.of(scenario), (0, 0)

    def add_component(self) -> None:
        """Add one to the chosen class, and choose it."""
        self.chosen_class.components.append(self.draft.new_component())
        self.place = self.place[0], len(self.chosen_class.components) - 1

    def add_class(self) -> None:
        """Add a class, and choose its component."""
        self.draft.add_class()
        self.place = len(self.draft.classes) - 1, 0

    def remove(self) -> None:
        """Remove the chosen component, and with a class's last one the class."""
        entry = self.chosen_class
        seen = [other for other in self.draft.classes if not other.is_unseen]
        if len(entry.components) == 1 and not entry.is_unseen and len(seen) == 2:
            raise InputError(f"Class {entry.name} needs this component: two classes must remain.")
        del entry.components[self.place[1]]
        if not entry.components:
            del self.draft.classes[self.place[0]]
        self.place = (self.place[0] if entry.components else 0), 0

    def edit(self, change: Callable[..., object], *arguments: object) -> None:
        """Make a change, or keep the reason why it was refused."""
        try:
            change(*arguments)
        except InputError as error:
            self.refusal = str(error)
        else:
            self.refusal, self.is_changed = "", True


def _field(editor: Editor, key: str, value: object, put: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show ``value`` and hand a change to ``put``."""
    key = f"editor:{key}"
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: editor.edit(put, st.session_state[key])}


def _number(editor: Editor, title: str, value: float, put: Callable[[float], object]) -> None:
    bound = _field(editor, title, float(value), put)
    st.number_input(title, step=0.1, format="%g", width=125, **bound)


def _component_controls(editor: Editor) -> None:
    draft, entry = editor.draft, editor.chosen_class
    places = {
        f"{k}.{g}": f"Class {one.name}{' (test only)' * one.is_unseen}, component {g + 1}"
        for k, one in enumerate(draft.classes)
        for g in range(len(one.components))
    }

    def choose(place: str) -> None:
        class_place, component_place = map(int, place.split("."))
        editor.place = class_place, component_place

    def reshape(name: str, value: float) -> None:
        editor.component = reshaped(editor.component, name, value)

    chosen = _field(editor, "place", "{}.{}".format(*editor.place), choose)
    explanation = "Click a map to move this component there."
    st.selectbox("Component", places, format_func=places.__getitem__, help=explanation, **chosen)
    with st.container(horizontal=True):
        shape = shape_of(editor.component)
        for name, title in SHAPE_TITLES.items():
            _number(editor, title, shape[name], partial(reshape, name))
        renamed = _field(editor, "name", entry.name, partial(setattr, entry, "name"))
        st.text_input("Class name", width=125, **renamed)
        title = "Test share" if entry.is_unseen else "Class prior"
        _number(editor, title, entry.prior, partial(setattr, entry, "prior"))
    with st.container(horizontal=True):
        st.button("Add component", on_click=editor.edit, args=(editor.add_component,))
        st.button("Add class", on_click=editor.edit, args=(editor.add_class,))
        st.button("Remove", on_click=editor.edit, args=(editor.remove,))


def _whole_controls(editor: Editor) -> None:
    draft = editor.draft

    def load() -> None:
        if (file := st.session_state["scenario_file"]) is not None:
            editor.edit(lambda: editor.start(parse_scenario(file.getvalue())))

    with st.container(horizontal=True):
        with st.popover("Start from"):
            for scenario in map(load_scenario, SCENARIOS):
                st.button(scenario.title, on_click=editor.edit, args=(editor.start, scenario))
            st.file_uploader("A scenario file (TOML)", key="scenario_file", on_change=load)
        with st.popover("Title and window"):
            for name in ("title", "description"):
                bound = _field(editor, name, getattr(draft, name), partial(setattr, draft, name))
                st.text_input(name.capitalize(), **bound)
            with st.container(horizontal=True):
                for place, side in enumerate(SIDES):
                    put = partial(draft.window.__setitem__, place)
                    _number(editor, side, draft.window[place], put)
        st.download_button(
            "Save file", lambda: scenario_text(editor.valid), "scenario.toml", on_click="ignore"
        )


def _preview(editor: Editor) -> Scene:
    if probe := editor.view.get(PROBE):
        editor.view.set(PROBE.id, ())
        editor.edit(
            setattr, editor, "component", replace(editor.component, mean=(probe[0], probe[1]))
        )
        st.rerun()
    assert editor.outlined
    return preview_scene(editor.view, editor.valid, editor.outlined)


def scenario_section(options: Options) -> None:
    """Every valid edit becomes the source of every page."""
    if "editor" not in st.session_state:
        start = replace(load_scenario("two-blobs"), title="My scenario", description="")
        st.session_state["editor"] = Editor(Draft.of(start), start)
    editor: Editor = st.session_state["editor"]
    refusal = editor.refusal
    try:
        editor.valid, editor.outlined = editor.draft.scenario(), editor.component
        if editor.is_changed:
            adopt(options, OwnSource(editor.valid, repr(editor.valid)))
            editor.is_changed = False
    except InputError as error:
        refusal = refusal or str(error)
    controls, preview = st.columns([1, 2])
    with controls:
        _whole_controls(editor)
        _component_controls(editor)
        if refusal:
            st.error(plain(refusal))
    with preview:
        show_viewer(editor.view, partial(_preview, editor), link=options)
        st.caption(
            "Click a map to move the outlined component. Priors and weights are relative. "
            "An edit makes this scenario the source of every page."
        )
