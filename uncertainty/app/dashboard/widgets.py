"""A widget for each kind of setting. It shows a value, and sends back a change."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from uncertainty.app.dashboard.option_notes import describe_options
from uncertainty.app.dashboard.visit import current_visit
from uncertainty.app.lessons.glossary import explained
from uncertainty.figures.settings.memory import Memory
from uncertainty.settings import (
    Choice,
    Choices,
    Count,
    Entry,
    FreeText,
    Number,
    Setting,
    Switch,
    as_text,
)

Width = int | Literal["stretch"]
Report = Callable[[Any], object]
ADVANCED = "advanced"
LONGEST_SLIDER = 100
PICKER_WIDTH = 175


def plain(text: object) -> str:
    """A user's words, which Streamlit would otherwise read as Markdown, links or emoji."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text))
    # Links and directives are found after escapes are resolved; a word joiner hides them.
    return re.sub(r"(\\[:@]|www)", "\\1\u2060", escaped)


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", key="controls")


def show_problems(problems: Iterable[str]) -> None:
    with st.container():
        for problem in problems:
            st.warning(plain(problem))


def button(label: str, action: Callable[..., object], *arguments: object, **looks: Any) -> None:
    """A button whose action sees every value that was typed before the click."""
    st.button(label, on_click=current_visit().inputs.click(action, *arguments), **looks)


def control(memory: Memory, entry: Entry, width: Width = "stretch") -> None:
    name = entry.setting.id
    widget(entry, lambda value: memory.change({name: value}), width, f"{id(memory):x}-")


def widget(entry: Entry, report: Report, width: Width = "stretch", prefix: str = "") -> None:
    """Show a setting's value, and hand a new one to ``report``. ``prefix`` tells twins apart."""
    setting, value = entry

    def bound(shown: object, offered: object = None) -> dict[str, Any]:
        key = current_visit().inputs.key(prefix + setting.id, shown, report, offered)
        return _labeled(setting) | {"key": key}

    if isinstance(setting, Choice):
        _choice(setting, value, report, width, prefix)
    elif isinstance(setting, Switch):
        st.toggle(value=value, **bound(value))
    elif isinstance(setting, Number | Count) and setting.stops:
        stops = sorted({*setting.stops, value})
        given = bound(value, stops)
        st.select_slider(options=stops, value=value, format_func=as_text, width=width, **given)
    elif isinstance(setting, Count):
        low, high = setting.low, setting.adjust(setting.high)
        draw = st.slider if high - low <= LONGEST_SLIDER else st.number_input
        draw(min_value=low, max_value=high, value=value, width=width, **bound(value, (low, high)))
    elif isinstance(setting, FreeText):
        st.text_input(value=value, width=width, **bound(value))
    elif isinstance(setting, Choices):
        st.multiselect(
            options=setting.options,
            default=list(value),
            max_selections=setting.most,
            format_func=setting.options.__getitem__,
            width=width,
            **bound(list(value), setting.options),
        )


def _labeled(setting: Setting[Any]) -> dict[str, Any]:
    return {"label": setting.title, "help": explained(setting.title, setting.help)}


def _choice(setting: Choice, value: str, report: Report, width: Width, prefix: str) -> None:
    def draw(name: str, titles: Mapping[str, str], shown: str, **labels: str) -> None:
        key = current_visit().inputs.key(prefix + name, shown, choose, list(titles.items()))
        given = _labeled(setting)
        given.update(labels, key=key, format_func=titles.__getitem__)
        if setting.compact:
            st.segmented_control(options=titles, default=shown, required=True, **given)
        else:
            st.selectbox(options=titles, index=list(titles).index(shown), width=width, **given)

    def choose(chosen: str) -> None:
        report(next(iter(setting.advanced)) if setting.advanced and chosen == ADVANCED else chosen)

    describe_options(setting)
    more = {ADVANCED: "Advanced…"} if setting.advanced else {}
    draw(setting.id, {**setting.options, **more}, ADVANCED if value in setting.advanced else value)
    if value in setting.advanced:
        draw(f"{setting.id}:advanced", setting.advanced, value, label="Advanced model")
