"""What every page starts with: navigation, style, and the visitor's options."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from uncertainty.errors import InputError
from uncertainty.locations import ASSETS, SITE
from uncertainty.studies.settings import Options

PAGES = {
    "explore": "Explore",
    "compare": "Compare",
    "reject": "Reject",
    "calibrate": "Calibrate",
    "lessons": "Lessons",
    "data": "Data",
}
HOME = "explore"
OWN_TO_A_PAGE = ("maps", "only")
NAVIGATION_SCRIPT = (ASSETS / "navigation.js").read_text(encoding="utf-8")


def navigate() -> None:
    """Set up the top navigation and run the chosen page."""
    _navigation().run()


def _navigation() -> st.Page:
    st.session_state["has_navigation"] = True
    return st.navigation(list(map(_page, PAGES)), position="top")


def _page(name: str) -> st.Page:
    return st.Page(SITE / "pages" / f"{name}.py", title=PAGES[name], default=name == HOME)


def link_to(name: str, label: str, settings: Mapping[str, str] | None = None) -> None:
    """A link to a page, with ``settings`` or else with the visitor's own."""
    st.page_link(_page(name), label=label, icon=":material/arrow_forward:", query_params=settings)


@contextmanager
def page(name: str) -> Iterator[Options]:
    """The frame of a page. A refusal inside it is shown as its sentence."""
    if "has_navigation" not in st.session_state:
        # A server whose first visit is a deep link has skipped app.py.
        _navigation()
        st.rerun()
    st.set_page_config(
        f"{PAGES[name]} · Uncertainty Maps", str(ASSETS / "icon.svg"), "wide", "collapsed"
    )
    st.logo(str(ASSETS / "icon.svg"))
    st.html(ASSETS / "page.css")
    with st.container(key="script"):
        st.html(f"<script>{NAVIGATION_SCRIPT}</script>", unsafe_allow_javascript=True)
    options = _options_for(name)
    options.used.clear()
    try:
        yield options
    except InputError as error:
        st.error(plain(str(error)))
        # The settings that the page never came to read are still the visitor's.
        options.used |= options.texts
    publish(options)


def _options_for(name: str) -> Options:
    """The URL is read on arrival only: later it may lag behind the visitor's latest change."""
    previous = st.session_state.get("page")
    arrived = previous != name
    st.session_state["page"] = name
    own = st.session_state.setdefault("own_sources", {})
    if "options" not in st.session_state or (arrived and st.query_params):
        st.session_state["options"] = Options(st.query_params.to_dict(), own)
    elif arrived:
        _swap_maps(st.session_state["options"], str(previous), name)
    options: Options = st.session_state["options"]
    return options


def _swap_maps(options: Options, previous: str, name: str) -> None:
    """Pages share most settings, but each remembers its own choice of maps."""
    kept = st.session_state.setdefault("maps_by_page", {})
    kept[previous] = {key: options.texts.pop(key) for key in OWN_TO_A_PAGE if key in options.texts}
    options.texts |= kept.get(name, {})


def publish(options: Options) -> None:
    """Make the URL restore what is shown."""
    if st.query_params.to_dict() != options.used:
        st.query_params.from_dict(options.used)


def plain(text: object) -> str:
    """A user's words, which Streamlit would otherwise read as Markdown, links or emoji."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text))
    # Links and directives are found after escapes are resolved; a word joiner hides them.
    return re.sub(r"(\\[:@]|www)", "\\1\u2060", escaped)
