"""Widgets that show a value and send back changes, but hold no state of their own.

Streamlit's widgets remember what they last showed, and one inside a closed popover misses any new
value. So no value is ever pushed into a widget: when it has to show something else than what it
last reported, it gets a new key, which makes it a new widget that starts from the right value.
"""

import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState


@dataclass
class _Watched:
    key: str
    value: object
    report: Callable[[Any], object]
    offered: object = None
    is_component: bool = False
    fragment: str | None = None  # A component's.


class WidgetReports:
    """One visit's widgets. A run starts with `take`, so all that it draws knows of every change."""

    def __init__(self) -> None:
        self._watched: dict[str, _Watched] = {}
        self._clicks: deque[Callable[[], object]] = deque()
        # After a reconnection the browser sends the last session's values, which must not match.
        self._keys = map(f"{uuid4().hex[:6]}{{}}".format, count())
        self._lock = threading.RLock()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """For changing the visit. A run that a newer one has overtaken ends here."""
        with self._lock:
            st.session_state.get("visit")  # Streamlit stops such a run at its next access.
            yield

    def key(
        self, name: str, value: object, report: Callable[[Any], object], offered: object = None
    ) -> str:
        """The key for a widget that is given ``value`` as its default, and the options ``offered``.

        It stays the same through the user's own changes, so that the widget keeps the focus.
        """
        with self.exclusive():
            known = self._watched.get(name)
            is_right = known and (known.value, known.offered) == (value, offered)
            key = known.key if known and is_right else f"{name}-{next(self._keys)}"
            self._watched[name] = _Watched(key, value, report, offered)
        return key

    def component_key(self, name: str, report: Callable[[Any], bool]) -> str:
        """The key for a component in a fragment. ``report`` says if the page must be redrawn."""
        with self.exclusive():
            known = self._watched.get(name)
            key, value = (known.key, known.value) if known else (f"{name}-{next(self._keys)}", None)
            fragment = ThreadState.get().fragment_id
            self._watched[name] = _Watched(key, value, report, is_component=True, fragment=fragment)
        return key

    def click(self, action: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """A button's callback. The action waits until values typed before the click are taken."""
        return partial(self._clicks.append, partial(action, *arguments))

    def take(self, fragments: Collection[str] = ()) -> bool:
        """Report what the user has changed or clicked, and return whether the page is outdated.

        That is, whether it is too little to run only ``fragments``. Streamlit sends the reports of
        one instant together, and names only the fragment of the first.
        """
        is_outdated = False
        with self.exclusive():
            # A widget's meaning can depend on those drawn before it, so theirs change last.
            for watched in reversed(list(self._watched.values())):
                if watched.is_component:
                    value = (st.session_state.get(watched.key) or {}).get("report", watched.value)
                else:
                    value = st.session_state.get(watched.key, watched.value)
                if value != watched.value:
                    watched.value = value
                    is_outdated |= bool(watched.report(value)) or watched.fragment not in fragments
            while self._clicks:
                self._clicks.popleft()()
                is_outdated = True
        return is_outdated

    def replace(self, name: str) -> None:
        self._watched.pop(name, None)

    def clear(self) -> None:
        """Have every widget drawn as a new one, and pass over what the old ones still send."""
        self._watched.clear()
        self._clicks.clear()
