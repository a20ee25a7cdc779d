"""The viewer as a Streamlit component.

The browser reports its changes and the parts that it has. Each report reruns one fragment, which
answers with the scene and the parts that are ready, until none is lacking.
"""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from uuid import uuid4

import plotly
import streamlit as st
from streamlit.components import v1, v2

from uncertainty.dashboard.page import plain, publish
from uncertainty.dashboard.results import Outcome
from uncertainty.dashboard.workshop import shared_workshop
from uncertainty.errors import InputError
from uncertainty.figures.scene import Scene
from uncertainty.figures.style import Json
from uncertainty.locations import ASSETS, VIEWER_STYLES
from uncertainty.studies.settings import Options, Switch

KEY = "viewer"
MOUNT_SCRIPT = (ASSETS / "viewer" / "mount.js").read_text(encoding="utf-8")
# Each answer costs a rerun, so in a crowd they come less often.
POLL_SECONDS, LONGEST_POLL_SECONDS = 0.3, 3.0
PRESENT = Switch("present", "Presenter mode", "Large text, and no controls but the slider.", False)


# Streamlit finds the declaring module with `inspect.getmodule`, which fails when threads race.
_declaring = threading.Lock()


@cache
def _served(name: str, folder: Path) -> str:
    """The relative URL at which Streamlit serves a folder."""
    with _declaring:
        return f"component/{v1.declare_component(name, path=folder).name}/"


def _part(outcome: Outcome) -> object:
    return {"error": str(outcome.error)} if outcome.error else outcome.value


def _take_report(options: Options, link: Options) -> Json:
    """Apply the browser's changes, each once."""
    report: Json = (st.session_state.get(KEY) or {}).get("report") or {}
    if report.get("edit", 0) > st.session_state.setdefault("viewer_edit", 0):
        st.session_state["viewer_edit"] = report["edit"]
        for name, value in report["changes"].items():
            (link if name == PRESENT.id else options).set(name, value)
    return report


@st.fragment
def show_viewer(
    options: Options,
    scene_of: Callable[[], Scene],
    link: Options | None = None,
    footer: Callable[[], None] | None = None,
) -> None:
    """Show the scene, and keep ``options`` and the URL in step with what the user does in it.

    The URL holds ``link``, if the scene has options of its own. ``footer`` is redrawn with it.
    """
    link = link or options
    report = _take_report(options, link)
    try:
        scene = scene_of()
    except InputError as error:
        st.error(plain(error))
        return
    presenting = {PRESENT.id: link.get(PRESENT)}
    publish(link)
    with st.container(key="problems"):
        for problem in options.problems:
            st.warning(plain(problem))

    have = set(report.get("have", ()))
    lacking = [part for part in scene.parts if part.key not in have]
    urgent = sum(part.key not in have for part in scene.shown_maps)
    visitor = st.session_state.setdefault("visitor", uuid4().hex)
    workshop = shared_workshop()
    seconds = min(POLL_SECONDS * max(1, workshop.crowding), LONGEST_POLL_SECONDS)
    done = workshop.ask(visitor, lacking, urgent=urgent, seconds=seconds)
    st.session_state["viewer_turn"] = st.session_state.get("viewer_turn", 0) + 1
    data = {
        "code": _served("code", ASSETS / "viewer"),
        "styles": VIEWER_STYLES,
        "plotly": _served("plotly", Path(plotly.__file__).with_name("package_data")),
        "scene": scene.manifest | {"view": scene.manifest["view"] | presenting},
        "keys": [part.key for part in scene.parts],
        "parts": {key: _part(outcome) for key, outcome in done.items()},
        "edit": st.session_state["viewer_edit"],
        "turn": st.session_state["viewer_turn"],
    }
    component = v2.component("viewer", js=MOUNT_SCRIPT, isolate_styles=False)
    component(key=KEY, data=data, on_report_change=lambda: None)
    if footer:
        footer()
