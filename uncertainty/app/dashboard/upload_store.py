"""What each browser has uploaded or drawn. It is bounded in bytes, and in time."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from cachetools import TTLCache

from uncertainty.app.workers.cache import size_of
from uncertainty.errors import InputError
from uncertainty.figures.settings.own import OwnSource
from uncertainty.figures.settings.uploads import Upload
from uncertainty.figures.views.editor.editor import History

KEPT_HOURS = 3

Item = Upload | OwnSource | History


class _Kept(NamedTuple):
    item: Item
    size: int
    variant: Upload | None = None


_Shelf = dict[str, _Kept]


def source_of(item: Item) -> OwnSource | None:
    """What the pages can map. A file that was refused has nothing, nor has a history."""
    if isinstance(item, History):
        return None
    return item.own if isinstance(item, Upload) else item


def _bytes_on(shelf: _Shelf) -> int:
    return sum(kept.size for kept in shelf.values())


class UploadStore:
    """Items by browser and slot. They go `KEPT_HOURS` after the browser's last request.

    Nothing is dropped sooner to make room: what does not fit is refused. After items have gone,
    ``keep_only`` is told whose computed results may stay.
    """

    def __init__(
        self,
        capacity: int,
        per_browser: int,
        keep_only: Callable[[set[str]], None],
        # The wall clock, since the monotonic one stands still while the server's laptop sleeps.
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._shelves = TTLCache[str, _Shelf](capacity, KEPT_HOURS * 3600, clock, _bytes_on)
        self._per_browser, self._keep_only = per_browser, keep_only
        self._lock = threading.Lock()

    def of(self, browser: str) -> dict[str, Item]:
        """One browser's items, the latest last. Asking for them keeps them."""
        with self._lock:
            if shelf := self._shelves.get(browser, {}):
                self._shelves[browser] = shelf
        return {slot: kept.item for slot, kept in shelf.items()}

    def put(self, browser: str, slot: str, item: Item) -> None:
        """Keep ``item`` in place of what was in its slot, or refuse and change nothing."""
        kept = _Kept(item, size_of(item))
        with self._lock:
            rest = {k: one for k, one in self._shelves.get(browser, {}).items() if k != slot}
            self._shelve(browser, rest | {slot: kept})

    def variant(self, browser: str, slot: str) -> Upload | None:
        """Another reading of the file in ``slot``, which lasts only as long as that item."""
        with self._lock:
            kept = self._shelves.get(browser, {}).get(slot)
        return kept.variant if kept else None

    def put_variant(self, browser: str, slot: str, upload: Upload, variant: Upload) -> None:
        """Keep ``variant`` beside ``upload``, unless another tab has replaced that meanwhile."""
        kept = _Kept(upload, size_of((upload, variant)), variant)  # What they share counts once.
        with self._lock:
            shelf = self._shelves.get(browser, {})
            if slot in shelf and shelf[slot].item is upload:
                self._shelve(browser, shelf | {slot: kept})

    def _shelve(self, browser: str, shelf: _Shelf) -> None:
        old = self._shelves.get(browser, {})
        if _bytes_on(shelf) > self._per_browser:
            raise InputError(
                f"Your files would take over {self._per_browser // 10**6} MB of the server's "
                "memory: remove one with ×, or keep fewer rows."
            )
        if self._shelves.currsize - _bytes_on(old) + _bytes_on(shelf) > self._shelves.maxsize:
            raise InputError(
                "The server's memory for uploads is full: remove a file with ×, or try later."
            )
        self._shelves.pop(browser, None)
        self._shelves[browser] = shelf

    def remove(self, browser: str, slot: str) -> None:
        """Drop one item, and all that was computed from it."""
        with self._lock:
            shelf = self._shelves.pop(browser, {})
            if rest := {name: kept for name, kept in shelf.items() if name != slot}:
                self._shelves[browser] = rest
        self.sweep()

    def sweep(self) -> bool:
        """Drop what has expired, and all that was computed from it. Return if there was any."""
        with self._lock:
            expired = self._shelves.expire()
            items = [one.item for shelf in list(self._shelves.values()) for one in shelf.values()]
        self._keep_only({own.owner for own in map(source_of, items) if own})
        return bool(expired)
