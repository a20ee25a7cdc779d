"""A cache of jobs' outcomes that is bounded in bytes."""

import pickle
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

import cachetools

ENTRY_BYTES = 500
RETRIES = 10

Pickled = TypeVar("Pickled")


@dataclass(frozen=True)
class Outcome:
    """A job's result or why there is none, its size, and the upload that it derives from."""

    value: object = None
    error: str = ""
    size: int = ENTRY_BYTES
    owner: str = ""


def despite_changes(pickling: Callable[[], Pickled]) -> Pickled:
    """Threads share sources, so one may fill in a cached property while another pickles it."""
    for _ in range(RETRIES):
        with suppress(RuntimeError):
            return pickling()
    return pickling()


def size_of(value: object) -> int:
    """About how many bytes ``value`` keeps alive. Arrays are counted without being copied."""

    def measure() -> int:
        buffers: list[pickle.PickleBuffer] = []
        rest = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        return ENTRY_BYTES + len(rest) + sum(memoryview(buffer).nbytes for buffer in buffers)

    return despite_changes(measure)


class Cache(cachetools.LRUCache[str, Outcome]):
    """Outcomes by key. Those used longest ago make room first. Not safe for threads."""

    def __init__(self, capacity: int) -> None:
        super().__init__(capacity, attrgetter("size"))

    def keep_only(self, owners: Container[str]) -> None:
        """Drop what derives from any upload but these."""
        for key in list(self):
            owner = cachetools.Cache.__getitem__(self, key).owner  # Not counted as a use.
            if owner and owner not in owners:
                del self[key]
