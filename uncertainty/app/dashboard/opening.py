"""Open a visitor's file, be it a table or a scenario, keep it, and remove it."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from uncertainty.app.dashboard import drawing
from uncertainty.app.dashboard.shared import shared_store
from uncertainty.app.dashboard.upload_store import KEPT_HOURS, source_of
from uncertainty.app.dashboard.visit import Visit, current_visit, table_slot
from uncertainty.app.dashboard.widgets import button, plain
from uncertainty.data.scenarios.file import is_scenario_file, parse_scenario
from uncertainty.errors import InputError
from uncertainty.figures.settings.uploads import COLUMN_CORRECTIONS, Upload

# The slots for a browser's scenario, and for its last table that could not be read.
SCENARIO, REFUSED = drawing.SCENARIO, "refused"
OPENER = "opener"


def file_opener(label: str) -> None:
    """Takes either kind of file. It is empty again at once, since the file is kept elsewhere."""
    visit = current_visit()
    explanation = (
        "Only this browser can see the file. It stays in the server's memory until you remove it "
        f"with ×, or for {KEPT_HOURS} hours after you last used the dashboard."
    )
    key = visit.inputs.key(OPENER, None, partial(_receive, visit))
    st.file_uploader(label, key=key, help=explanation)


def show_refusal() -> None:
    if refusal := current_visit().refusal:
        st.error(plain(refusal))


def offer_latest_corrections() -> None:
    """For a page whose address reads a table otherwise than the user last did."""
    visit = current_visit()
    if "file" in visit.memory.address and (own := visit.passed_over):
        with st.container(horizontal=True, vertical_alignment="center"):
            sentence = f"{own.source.title} is read as this page's address says."
            st.caption(plain(sentence), width="content")
            button("Use my latest corrections", _use_latest, visit, icon=":material/update:")


def _use_latest(visit: Visit) -> None:
    if own := visit.passed_over:
        visit.memory.choose(own)


def remove_button(slot: str, name: str, remove: Callable[[Visit], None] | None = None) -> None:
    looks = {"icon": ":material/close:", "type": "tertiary", "key": f"remove-{slot}"}
    action = remove or partial(remove_table, slot=slot)
    button(plain(f"Remove {name}"), action, current_visit(), **looks)


def keep_table(visit: Visit, upload: Upload) -> bool:
    """Make ``upload`` the source of every page. One that was never readable waits apart."""
    return visit.keep(table_slot(upload.name) if upload.own else REFUSED, upload)


def remove_table(visit: Visit, slot: str) -> None:
    own = (item := visit.stored.get(slot)) and source_of(item)
    if own:
        visit.memory.forget_source(own.id)
    visit.refusal = ""
    shared_store().remove(visit.browser, slot)


def _receive(visit: Visit, file: UploadedFile | None) -> None:
    if file is None:
        return
    name, content = file.name, file.getvalue()
    visit.inputs.replace(OPENER)
    if context := get_script_run_ctx():  # Streamlit would hold its copy until the session ends.
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    open_file(visit, name, content)


def open_file(visit: Visit, name: str, content: bytes) -> None:
    shared_store().remove(visit.browser, REFUSED)
    if is_scenario_file(name, content):
        try:
            if drawing.open_scenario(visit, parse_scenario(content)):
                visit.memory.change({"bring": "scenario"})
        except InputError as error:
            visit.refusal = f"{name}: {error}"
        return
    wanted, awaited = visit.memory.texts.get("scenario"), _awaited_file(visit)
    upload = _read(visit, name, content)
    if keep_table(visit, upload):
        visit.memory.change({"bring": "table"})
        if upload.own and name == awaited and upload.own.id != wanted:
            visit.memory.problems = [
                f"Your {name} differs from the one that the link was made with, or is now read in "
                "another way."
            ]
        if upload.refusal and visit.page != "data":  # There it stands beside its corrections.
            visit.refusal = f"{name}: {upload.refusal} The Data page can read it another way."


def _awaited_file(visit: Visit) -> str | None:
    """The name of the file that the page's link needs, if the browser lacks it."""
    link = visit.memory.texts
    is_there = link.get("scenario") in {own.id for own in visit.own_sources(link)}
    return None if is_there else link.get("file")


def _read(visit: Visit, name: str, content: bytes) -> Upload:
    """With the corrections of a link that waits for it, or with its earlier version's columns."""
    link = visit.memory.texts
    if awaited := _awaited_file(visit):
        # A download may have renamed the file, and a table's id depends on its name.
        upload = Upload(awaited, content).read(link)
        if upload.own and (upload.own.id == link.get("scenario") or name == awaited):
            return upload
    upload = Upload(name, content).read({})
    if isinstance(earlier := visit.latest.get(table_slot(name)), Upload):
        is_same = earlier.content == content
        kept = {k: v for k, v in earlier.corrections.items() if is_same or k in COLUMN_CORRECTIONS}
        if kept and not (again := upload.read(kept)).refusal:
            return again
    return upload
