"""Groups of controls that several pages share."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from uncertainty.dashboard.page import link_to, plain
from uncertainty.dashboard.widgets import control
from uncertainty.dashboard.workshop import shared_workshop
from uncertainty.data import Source
from uncertainty.figures.exports import EXPORTS, Export
from uncertainty.figures.view import WIDE
from uncertainty.studies.estimators import Slot
from uncertainty.studies.settings import Options
from uncertainty.studies.sources import (
    DEFAULT_SOURCE,
    in_plane,
    plane_settings,
    read_whole_source,
    source_setting,
)
from uncertainty.studies.sweep import MEMBERS, PRIOR, SEED, resampling_setting

PICKER_WIDTH = 175


def control_row() -> DeltaGenerator:
    """The one row at the top of a page."""
    return st.container(horizontal=True, vertical_alignment="bottom", key="controls")


def whole_source_controls(options: Options, default: str = DEFAULT_SOURCE) -> Source:
    """The scenario, or a table with all its features and a choice of the plane to map."""
    control(options, source_setting(options, default), PICKER_WIDTH)
    source = read_whole_source(options, default)
    if settings := plane_settings(options, source):
        with st.popover("Plane", icon=":material/scatter_plot:", key="plane"):
            for setting in settings:
                control(options, setting)
    return source


def source_controls(options: Options) -> Source:
    """The scenario, or a table in the chosen plane."""
    return in_plane(options, whole_source_controls(options))


def model_controls(options: Options, slot: Slot) -> None:
    """The estimator and its main settings, for the row of controls."""
    control(options, slot.picker, PICKER_WIDTH)
    estimator = slot.read(options).estimator
    for declared, setting in slot.settings(options):
        if declared in estimator.settings[: estimator.prominent]:
            control(options, setting, PICKER_WIDTH)


def other_model_controls(options: Options, slot: Slot) -> None:
    """The settings that `model_controls` leaves out."""
    estimator = slot.read(options).estimator
    for declared, setting in slot.settings(options):
        if declared in estimator.settings[estimator.prominent :]:
            control(options, setting)


def model_popover(options: Options, slot: Slot, source: Source | None = None) -> None:
    """One of several models, with all its settings and, given a source, its resampling."""
    label = f"{slot.name.upper()}: {slot.read(options).estimator.title}"
    with st.popover(label, key=f"model-{slot.name}"):
        control(options, slot.picker)
        for _, setting in slot.settings(options):
            control(options, setting)
        if source is not None:
            control(options, resampling_setting(source, slot))


def ensemble_controls(options: Options) -> None:
    """What all ensembles on a page have in common."""
    for setting in (MEMBERS, SEED):
        control(options, setting)
    control(options, PRIOR)


def draw_controls(options: Options) -> None:
    """The wide view and the button for new points."""
    control(options, WIDE)
    new_draw_button(options)


def new_draw_button(options: Options) -> None:
    """The button that moves on to the next seed."""
    following = (options.get(SEED) + 1) % (SEED.high + 1)
    st.button(
        "New draw",
        help="Draws other training points, to show how much is chance.",
        icon=":material/casino:",
        on_click=options.set,
        args=(SEED.id, following),
    )


def export_controls(options: Options, source: Source, page: str) -> None:
    """The files that a page offers. They are made on a click, from what is then shown."""

    def content(export: Export) -> str:
        return export.content(options.but(), source, shared_workshop())

    with st.popover("Export", icon=":material/download:"):
        for export in EXPORTS[page]:
            made = partial(content, export)
            st.download_button(export.title, made, export.name, on_click="ignore", width="stretch")
        st.caption("For PNG and SVG, use Save above the maps.")


def own_source_links(options: Options, kind: type[Source]) -> None:
    """Lead on to the pages with the visitor's source of this kind, or offer to return to it."""
    for id_, own in options.own.items():
        if not isinstance(own.source, kind):
            continue
        if options.texts.get("scenario") == id_:
            link_to("explore", "Map it on Explore")
            link_to("reject", "Judge it on Reject")
        else:
            label = plain(f"Use {own.source.title} on every page again")
            st.button(label, on_click=options.set, args=("scenario", id_))
