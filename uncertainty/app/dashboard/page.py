"""What every page starts with: navigation, style, and the visitor's settings."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from uncertainty import plugins
from uncertainty.app.dashboard.browser import asset, deliver_downloads, give_receipt, show_address
from uncertainty.app.dashboard.opening import file_opener, offer_latest_corrections, show_refusal
from uncertainty.app.dashboard.visit import Visit, current_visit
from uncertainty.app.dashboard.widgets import (
    PICKER_WIDTH,
    control,
    control_row,
    plain,
    show_problems,
)
from uncertainty.errors import InputError
from uncertainty.figures.locations import ASSETS
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.settings.sources import FileNeeded
from uncertainty.figures.views.registry import PAGES
from uncertainty.settings import Entry

Settings = TypeVar("Settings", bound=PageSettings)

HOME = next(iter(PAGES))


def navigate() -> None:
    st.navigation(list(map(_page, PAGES)), position="top").run()


def _page(name: str) -> st.Page:
    # Relative to app.py, since Streamlit refuses the full path of a network drive.
    return st.Page(f"pages/{name}.py", title=PAGES[name], default=name == HOME)


def link_to(name: str, label: str, settings: Mapping[str, str] | None = None) -> None:
    """A link to a page, with ``settings`` or else with the visitor's own."""
    st.page_link(_page(name), label=label, icon=":material/arrow_forward:", query_params=settings)


@contextmanager
def page(name: str, kind: type[Settings], *, opens_files: bool = False) -> Iterator[Settings]:
    """The frame of a page, which gives its settings. A refusal inside is shown as its sentence.

    If the link's file is missing, the frame asks for it instead, unless the page ``opens_files``.
    """
    plugins.refresh()
    visit = current_visit()
    visit.begin(name, kind)
    settings, missing = None, None
    with visit.inputs.exclusive():
        try:
            settings = visit.memory.settings()
        except FileNeeded as error:
            missing = error.with_traceback(None)
    _draw_frame(visit)
    for problem in plugins.loaded().problems:
        st.error(plain(f"A plug-in has stopped at {problem}"))
    if missing and not opens_files:
        _ask_for_file(visit, missing)
        st.stop()
    if missing:
        st.info(plain(missing))
        settings = kind.from_query(visit.memory.texts | {"scenario": missing.chosen.picker.default})
    assert isinstance(settings, kind)
    with st.container():  # Always there, so that what follows keeps its place.
        if not settings.present:
            offer_latest_corrections()
    try:
        yield settings
    except InputError as error:
        st.error(plain(error))


def _draw_frame(visit: Visit) -> None:
    st.set_page_config(
        f"{PAGES[visit.page]} · Uncertainty Maps", str(ASSETS / "icon.svg"), "wide", "collapsed"
    )
    st.logo(str(ASSETS / "icon.svg"))
    st.html(ASSETS / "page.css")
    with st.container(key="script"):
        st.html(f"<script>{asset('navigation.js')}</script>", unsafe_allow_javascript=True)
        show_address(visit, "page")
        give_receipt(visit)
        deliver_downloads()


def _ask_for_file(visit: Visit, missing: FileNeeded) -> None:
    with control_row():
        control(visit.memory, Entry(missing.chosen.picker, missing.chosen.id), PICKER_WIDTH)
    show_problems(visit.memory.problems)
    st.info(plain(missing))
    file_opener("Or open it here")
    show_refusal()
