"""What only the browser can do: write the address, copy the link, give the tour, save a file."""

import base64
import logging
import secrets
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache

import streamlit as st
from streamlit.components import v2

from uncertainty.app.dashboard.visit import Visit, current_visit
from uncertainty.errors import InputError
from uncertainty.figures.locations import ASSETS
from uncertainty.figures.views.registry import PAGES

POLL_SECONDS = 0.3
MOST_DOWNLOADS = 8  # Of one visit at a time.
# These threads mostly wait for the scheduler.
_writers = ThreadPoolExecutor(16, "export")


@cache
def asset(name: str) -> str:
    return (ASSETS / "dashboard" / name).read_text(encoding="utf-8")


def show_address(visit: Visit, place: str, *, is_poll: bool = False) -> int:
    """Make the address restore what is shown, and return that message's turn.

    A page and its fragment each have a ``place``.
    """
    address = visit.memory.address
    visit.note_shown()
    # Streamlit keeps a copy, which is all that it tells a new session after a lost connection.
    # On the first run it has the link, and would add a history entry: navigation.js is not there.
    if visit.has_run_before and st.query_params.to_dict() != address:
        st.query_params.from_dict(address)
    # A poll that changes nothing repeats the message, which spares the browser from acting on it.
    if not is_poll or visit.addressed[1] != address:
        visit.addressed = visit.next_turn(), address
    turn = visit.addressed[0]
    data = {
        "page": visit.page,
        "pages": list(PAGES),
        "query": address,
        "visit": visit.id,
        "turn": turn,
        "cookies": list(visit.cookies.values()),
    }
    with st.container(key=f"script-{place}"):
        v2.component("address", js=asset("address.js"))(key=f"address-{place}", data=data)
    return turn


def give_receipt(visit: Visit) -> None:
    """Repeat the browser's last question, to say that the values sent with it have been taken."""
    key = visit.inputs.component_key("receipt", lambda _: True)
    data = {"serial": (st.session_state.get(key) or {}).get("report")}
    component = v2.component("receipt", js=asset("receipt.js"))
    component(key=key, data=data, on_report_change=lambda: None)


def share_button(visit: Visit) -> None:
    """Copies the link, and says what the link cannot carry."""
    file = visit.memory.address.get("file")
    note = f"The link does not carry {file}: send that file with it." if file else ""
    component = v2.component("share", js=asset("share.js"), css=asset("components.css"))
    component(key="share", data={"note": note}, width="content")


def introduction() -> None:
    """The sentence that says what the home page shows, and the offer of a tour."""
    css = asset("components.css") + asset("intro.css")
    v2.component("intro", js=asset("intro.js"), css=css)(key="intro")


def fold_button(*names: str) -> None:
    """First in the row of controls. On a phone it stands for the others, and says ``names``."""
    component = v2.component("fold", js=asset("fold.js"), css=asset("components.css"))
    component(key="fold", data={"summary": " · ".join(names)})


def reveal(part: str) -> None:
    """Scroll, once, to the container with the key ``part``."""
    component = v2.component("reveal", js=asset("reveal.js"), isolate_styles=False)
    component(key=f"reveal-{part}", data={"part": part})


def start_download(
    visit: Visit, name: str, content: Callable[[], str | bytes], id_: str = ""
) -> None:
    """Have a file made in the background, and saved by the browser when it is ready.

    Streamlit's download button would lose the file whenever other visitors' pages rerun. A
    request that may arrive twice has an ``id_``, and is saved once.
    """
    waiting = {id_: one for id_, one in visit.downloads.items() if not _refusal(one[1])}
    if len(waiting) < MOST_DOWNLOADS and id_ not in waiting:
        waiting[id_ or secrets.token_hex(8)] = name, _writers.submit(_made, content)
    visit.downloads = waiting


def _made(content: Callable[[], str | bytes]) -> str | bytes:
    try:
        return content()
    except InputError:
        raise
    except Exception:
        logging.getLogger(__name__).exception("An export failed")
        raise InputError("It could not be made; see the server's log.") from None


def _refusal(file: Future[str | bytes]) -> str:
    return str(file.exception() or "") if file.done() else ""


def _delivery(id_: str, name: str, file: Future[str | bytes]) -> dict[str, str]:
    if not file.done():
        return {"id": id_, "name": name}
    if refusal := _refusal(file):
        return {"id": id_, "name": name, "refusal": refusal}
    if isinstance(content := file.result(), bytes):
        return {"id": id_, "name": name, "base64": base64.b64encode(content).decode()}
    return {"id": id_, "name": name, "text": content}


@st.fragment
def deliver_downloads() -> None:
    """Hand the browser each file, or the reason why there is none, until it says that it has it."""
    visit = current_visit()

    def confirm(report: dict[str, list[str]]) -> bool:
        visit.downloads = {k: one for k, one in visit.downloads.items() if k not in report["done"]}
        return False

    if visit.resume():
        wait([file for _, file in visit.downloads.values()], POLL_SECONDS)
    files = [_delivery(id_, *one) for id_, one in visit.downloads.items()]
    component = v2.component("downloads", js=asset("downloads.js"), css=asset("components.css"))
    component(
        key=visit.inputs.component_key("downloads", confirm),
        data={"files": files, "turn": visit.next_turn()},
        on_report_change=lambda: None,
    )
