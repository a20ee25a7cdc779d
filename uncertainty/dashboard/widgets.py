"""A widget for each kind of setting, bound to the visitor's options."""

from typing import Any, Literal

import streamlit as st

from uncertainty.lessons.glossary import explained
from uncertainty.studies.settings import (
    Choice,
    Choices,
    Count,
    Number,
    Options,
    Setting,
    Switch,
    Value,
    as_text,
)

Width = int | Literal["stretch"]
ADVANCED = "advanced"
LONGEST_SLIDER = 100


def control(options: Options, setting: Setting[Value], width: Width = "stretch") -> Value:
    """Show ``setting``, and return its value."""
    value = options.get(setting)
    if isinstance(setting, Choice):
        _choice(options, setting, width)
        return value
    bound = _bound(options, setting, list(value) if isinstance(value, tuple) else value)
    if isinstance(setting, Switch):
        st.toggle(**bound)
    elif isinstance(setting, Number):
        stops = sorted({*setting.stops, options.get(setting)})
        st.select_slider(options=stops, format_func=as_text, width=width, **bound)
    elif isinstance(setting, Count):
        widget = st.slider if setting.high - setting.low <= LONGEST_SLIDER else st.number_input
        widget(min_value=setting.low, max_value=setting.high, width=width, **bound)
    elif isinstance(setting, Choices):
        titles = setting.options
        st.multiselect(
            options=titles,
            max_selections=setting.most,
            format_func=titles.__getitem__,
            width=width,
            **bound,
        )
    return value


def _bound(options: Options, setting: Setting[Any], shown: object, tag: str = "") -> dict[str, Any]:
    """The arguments that make a widget show ``shown`` and report to ``options``."""
    key = f"widget:{setting.id}{tag}"
    if st.session_state.get(key) != shown:
        st.session_state[key] = shown

    def report() -> None:
        value = st.session_state[key]
        if isinstance(setting, Choice) and setting.advanced and value == ADVANCED:
            value = next(iter(setting.advanced))
        options.set(setting.id, value)

    help_text = explained(setting.title, setting.help)
    return {"label": setting.title, "help": help_text, "key": key, "on_change": report}


def _choice(options: Options, setting: Choice, width: Width) -> None:
    value, titles = options.get(setting), dict(setting.options)
    if setting.advanced:
        titles[ADVANCED] = "Advanced…"
    bound = _bound(options, setting, ADVANCED if value in setting.advanced else value)
    if setting.compact:
        st.segmented_control(options=titles, format_func=titles.__getitem__, required=True, **bound)
    else:
        st.selectbox(options=titles, format_func=titles.__getitem__, width=width, **bound)
    if value in setting.advanced:
        bound = _bound(options, setting, value, ":advanced") | {"label": "Advanced model"}
        more = setting.advanced
        st.selectbox(options=more, format_func=more.__getitem__, width=width, **bound)
