"""All that the server knows about one open tab."""

import re
import secrets
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from copy import deepcopy
from typing import Any

import streamlit as st
from cachetools import TTLCache
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType

from uncertainty.app.dashboard.inputs import WidgetReports
from uncertainty.app.dashboard.shared import shared_scheduler, shared_store
from uncertainty.app.dashboard.upload_store import KEPT_HOURS, Item, source_of
from uncertainty.app.protocol import Connection
from uncertainty.errors import InputError
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.settings.own import OwnSource
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.settings.uploads import Upload

COOKIE = "uncertainty-maps-browser"
# Each browser's last page, choices and progress in the lessons.
_last_shown: TTLCache[str, tuple[str, Memory, dict[str, Any]]] = TTLCache(2000, KEPT_HOURS * 3600)
_last_lock = threading.Lock()


def table_slot(name: str) -> str:
    """Where a browser's table is kept. A file of the same name takes its place."""
    return f"table:{name}"


def _sources(items: Mapping[str, Item]) -> list[OwnSource]:
    return [own for own in map(source_of, items.values()) if own]


class Visit:
    """A tab's choices and widgets. Its uploads belong to its ``browser``, and outlast it."""

    def __init__(self, browser: str) -> None:
        self.id, self.browser = secrets.token_hex(8), browser
        self.memory, self.inputs = Memory(own=self.own_sources), WidgetReports()
        self.page = ""
        self.cookies = {COOKIE: f"{COOKIE}={browser}"}  # What the browser is to keep, by name.
        # Counts what the browser is sent, so that it can tell new from old.
        self.turn = 0
        self.addressed: tuple[int, dict[str, str]] = 0, {}  # The last address, after its turn.
        self.connection = Connection(shared_scheduler(), self.id)
        self.has_run_before = False
        self.refusal = ""  # Why the last file could not be opened or kept.
        self.downloads: dict[str, tuple[str, Future[str | bytes]]] = {}
        self.lessons: dict[str, Any] = {}  # The `Progress` in each that was opened.
        self.extras: dict[str, Any] = {}  # A page's own state, such as the editor's draft.

    @property
    def latest(self) -> dict[str, Item]:
        """The browser's items, as the user last left them."""
        return shared_store().of(self.browser)

    @property
    def stored(self) -> dict[str, Item]:
        """The browser's items, as this tab shows them."""
        return self._as_linked(self.memory.texts)

    def own_sources(self, link: Mapping[str, str]) -> list[OwnSource]:
        return _sources(self._as_linked(link))

    def _as_linked(self, link: Mapping[str, str]) -> dict[str, Item]:
        """The file that ``link`` names is read as the link says. Its latest corrections stay."""
        items, store = self.latest, shared_store()
        slot, wanted = table_slot(link.get("file", "")), link.get("scenario", "")
        upload, known = items.get(slot), {own.id for own in _sources(items)}
        if not isinstance(upload, Upload) or not wanted.startswith("own-") or wanted in known:
            return items
        if (kept := store.variant(self.browser, slot)) and kept.own and kept.own.id == wanted:
            return items | {slot: kept}
        if (again := upload.read(link)).own and again.own.id == wanted:
            with suppress(InputError):  # Without room, the page asks for the file.
                store.put_variant(self.browser, slot, upload, again)
                return items | {slot: again}
        return items

    @property
    def passed_over(self) -> OwnSource | None:
        """The chosen table with its latest corrections, if an address has brought others."""
        slot = table_slot(self.memory.texts.get("file", ""))
        latest = self.latest.get(slot)
        return source_of(latest) if latest and self.stored.get(slot) is not latest else None

    def keep(self, slot: str, item: Item) -> bool:
        """Store ``item`` and make it the source of every page, if it has one and there is room."""
        try:
            shared_store().put(self.browser, slot, item)
        except InputError as error:
            self.refusal = str(error)
            return False
        self.refusal = ""
        if own := source_of(item):
            self.memory.choose(own)
        return True

    def begin(self, page: str, kind: type[PageSettings]) -> None:
        """Take in what has led to this run: a link, Back or Forward, the top bar, or a widget.

        The address is read on arrival only: later, it may lag behind the latest change.
        """
        context = get_script_run_ctx()
        link = st.query_params.to_dict()
        with self.inputs.exclusive():
            self.has_run_before = bool(self.page)
            self.extras.pop("viewer", None)
            self.inputs.take()
            if page == self.page and not (context and context.is_history_navigation):
                return
            if not self.page and link:
                self._continue_earlier_visit(page, link)
            self.page, self.refusal = page, ""
            self.inputs.clear()
            self.memory.turn_to(kind)
            # Every page's address has a parameter, so only the top bar arrives without one.
            if link:
                self.memory.open(link)
            elif page == "data" and (own := self.passed_over):
                self.memory.choose(own)  # Correcting goes on where it stopped.

    def _continue_earlier_visit(self, page: str, link: Mapping[str, str]) -> None:
        """After a reload or a lost connection, other pages and lessons are as they were left."""
        with _last_lock:
            earlier = _last_shown.get(self.browser)
        if earlier and earlier[0] == page and earlier[1].address == link:
            self.memory = earlier[1].copy(self.own_sources)
            self.lessons = deepcopy(dict(earlier[2]))

    def note_shown(self) -> None:
        """Keep this tab's choices for its next visit."""
        with _last_lock:
            _last_shown[self.browser] = self.page, self.memory.copy(), self.lessons

    def resume(self) -> bool:
        """Begin a fragment, and return whether it runs on its own, without the page around it."""
        context = get_script_run_ctx()
        if not (context and context.fragment_ids_this_run):
            return False
        self.has_run_before = True
        if self.inputs.take(context.fragment_ids_this_run):
            st.rerun()
        return True

    def next_turn(self) -> int:
        """A number for a message to the browser, higher than all before."""
        self.turn += 1
        return self.turn


def known_browser(cookies: Mapping[str, str], cookie: str = COOKIE) -> str:
    """The name that an earlier page has given the browser, if any."""
    name = str(cookies.get(cookie))
    return name if re.fullmatch("[0-9a-f]{32}", name) else ""


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        browser = known_browser(st.context.cookies) or secrets.token_hex(16)
        st.session_state["visit"] = Visit(browser)
    visit: Visit = st.session_state["visit"]
    return visit


def is_overtaken() -> bool:
    """Whether the browser has asked for another run, which may be waiting for this one to end."""
    requests = context.script_requests if (context := get_script_run_ctx()) else None
    return requests is not None and requests._state is not ScriptRequestType.CONTINUE  # noqa: SLF001
