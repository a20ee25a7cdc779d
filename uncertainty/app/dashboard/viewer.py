"""The viewer as a Streamlit component. Each of its reports reruns one fragment."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.components import v2

from uncertainty.app.dashboard.browser import show_address, start_download
from uncertainty.app.dashboard.code_files import addresses
from uncertainty.app.dashboard.shared import shared_scheduler
from uncertainty.app.dashboard.visit import Visit, current_visit, is_overtaken
from uncertainty.app.dashboard.widgets import plain, show_problems
from uncertainty.app.protocol import Report
from uncertainty.errors import InputError
from uncertainty.figures.exports.files import saved_figure
from uncertainty.figures.locations import ASSETS
from uncertainty.figures.scene.types import Scene, as_json
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.settings.page import PRESENT
from uncertainty.figures.settings.sources import FileNeeded

MOUNT_SCRIPT = (ASSETS / "viewer" / "mount.js").read_text(encoding="utf-8")

OnClick = Callable[[float, float], None]
SceneOf = Callable[[Any], Scene]
_SAVE = "save:"  # Each request to save is a change of its own, so that none replaces another.


@dataclass(frozen=True)
class _Shown:
    """A scene with what every answer repeats, kept while the viewer asks for its payloads."""

    link: tuple[dict[str, str], str, bool]
    scene: Scene
    constant: dict[str, object]


def _take_report(
    visit: Visit,
    memory: Memory,
    scene_of: SceneOf,
    on_click: OnClick | None,
    report: dict[str, Any],
) -> bool:
    """Apply the browser's changes, each once, and return whether the page must be redrawn."""
    if not (changes := visit.connection.new_changes(Report(**report))):
        return False
    if PRESENT.id in changes:
        visit.memory.change({PRESENT.id: changes.pop(PRESENT.id)})
        with suppress(FileNeeded):
            visit.memory.settings()
    point: Any = changes.pop("probe", ()) if on_click else ()
    saves: dict[str, Any] = {k: changes.pop(k) for k in list(changes) if k.startswith(_SAVE)}
    memory.change(changes)
    for id_, asked in saves.items():
        with suppress(InputError):  # There is no figure any longer, and the page will say why.
            settings = memory.settings()
            run = partial(shared_scheduler(), owner=settings.owner)
            content = partial(saved_figure, scene_of(settings), asked, run)
            start_download(visit, f"{asked['name']}.{asked['format']}", content, id_)
    if on_click and point:
        on_click(*point)
    return bool(point or saves)


@st.fragment
def show_viewer(
    scene_of: SceneOf,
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
    shown: _Shown | None = visit.extras.pop("viewer", None)
    try:
        with visit.inputs.exclusive():
            settings = memory.settings()
            present = PRESENT.id in visit.memory.address
            link = memory.address, settings.owner, present
        address = show_address(visit, "viewer", is_poll=is_alone)
        show_problems(memory.problems)
        # A scene can depend on more than its link, but that changes only with the whole page.
        if not (is_alone and shown and shown.link == link):
            scene = scene_of(settings)
            scene = replace(scene, view=replace(scene.view, present=present))
            shown = _Shown(link, scene, addresses() | {"scene": as_json(scene)})
    except InputError as error:
        if is_alone and isinstance(error, FileNeeded):  # Another tab has removed it.
            st.rerun()
        st.error(plain(error))
        return
    key = visit.inputs.component_key(
        "viewer", partial(_take_report, visit, memory, scene_of, on_click)
    )
    report = Report(**(st.session_state.get(key) or {}).get("report") or {})
    update = visit.connection.answer(report, shown.scene, settings.owner, is_overtaken)
    component = v2.component("viewer", js=MOUNT_SCRIPT, isolate_styles=False)
    # As bytes, since Streamlit would encode a dict twice: once more to identify the component.
    message = json.dumps(vars(update) | shown.constant | {"address": address}).encode()
    component(key=key, data=message, on_report_change=lambda: None)
    # An idle tab holds no scene, and so no upload that may be removed.
    if set(update.keys).difference(report.have, update.payloads):
        with visit.inputs.exclusive():
            visit.extras["viewer"] = shown
    if footer:
        footer()
