"""The viewer as a Streamlit component. Each of its reports reruns one fragment."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components import v1, v2

from uncertainty.dashboard.browser import show_address
from uncertainty.dashboard.visit import Visit, current_visit
from uncertainty.dashboard.widgets import plain, show_problems
from uncertainty.errors import InputError
from uncertainty.locations import ASSETS, VIEWER_STYLES
from uncertainty.scene.protocol import Report
from uncertainty.scene.types import Scene, as_json
from uncertainty.settings.memory import Memory
from uncertainty.settings.page import PRESENT
from uncertainty.settings.sources import FileNeeded

MOUNT_SCRIPT = (ASSETS / "viewer" / "mount.js").read_text(encoding="utf-8")

OnClick = Callable[[float, float], None]

# Streamlit finds the declaring module with `inspect.getmodule`, which fails when threads race.
_declaring = threading.Lock()


@cache
def _served(name: str, folder: Path) -> str:
    """The relative URL at which Streamlit serves a folder."""
    with _declaring:
        return f"component/{v1.declare_component(name, path=folder).name}/"


def _take_report(
    visit: Visit, memory: Memory, on_click: OnClick | None, report: dict[str, Any]
) -> bool:
    """Apply the browser's changes, each once, and return whether the page must be redrawn."""
    if not (changes := visit.connection.new_changes(Report(**report))):
        return False
    if PRESENT.id in changes:
        visit.memory.change({PRESENT.id: changes.pop(PRESENT.id)})
        with suppress(FileNeeded):
            visit.memory.settings()
    point: Any = changes.pop("probe", ()) if on_click else ()
    memory.change(changes)
    if on_click and point:
        on_click(*point)
    return bool(point)


@st.fragment
def show_viewer(
    scene_of: Callable[[Any], Scene],
    memory: Memory | None = None,
    *,
    on_click: OnClick | None = None,
    footer: Callable[[], None] | None = None,
) -> None:
    """Show the scene of the page's settings, and keep the address in step with the viewer.

    A figure with settings apart from the page's has them in ``memory``. ``on_click`` gets a click
    on a map, which then sets no probe. ``footer`` is redrawn with the figure.
    """
    visit = current_visit()
    memory, is_alone = memory or visit.memory, visit.resume()
    try:
        with visit.inputs.exclusive():
            settings = memory.settings()
        address = show_address(visit, "viewer")
        show_problems(memory.problems)
        scene = scene_of(settings)
    except InputError as error:
        if is_alone and isinstance(error, FileNeeded):  # Another tab has removed it.
            st.rerun()
        st.error(plain(error))
        return
    key = visit.inputs.component_key("viewer", partial(_take_report, visit, memory, on_click))
    report = Report(**(st.session_state.get(key) or {}).get("report") or {})
    scene = replace(scene, view=replace(scene.view, present=PRESENT.id in visit.memory.address))
    update = visit.connection.answer(report, scene, settings.owner)
    data = {
        "code": _served("code", ASSETS / "viewer"),
        "styles": VIEWER_STYLES,
        "address": address,
        "plotly": _served("plotly", Path(plotly.__file__).with_name("package_data")),
    }
    component = v2.component("viewer", js=MOUNT_SCRIPT, isolate_styles=False)
    # As bytes, since Streamlit would encode a dict twice: once more to identify the component.
    message = json.dumps(data | vars(update) | {"scene": as_json(update.scene)}).encode()
    component(key=key, data=message, on_report_change=lambda: None)
    if footer:
        footer()
