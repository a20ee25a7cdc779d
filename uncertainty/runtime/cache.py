"""A cache of jobs' outcomes that is bounded in bytes."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter

import cachetools

ENTRY_BYTES = 500
SMALL_SHARE = 1 / 4000

RETRIES = 10


@dataclass(frozen=True)
class Outcome:
    """A job's result or exception, its size, and the upload that it derives from."""

    value: object = None
    error: Exception | None = None
    size: int = ENTRY_BYTES
    owner: str = ""


def size_of(value: object) -> int:
    """The bytes that ``value`` holds."""
    # A result shares its source with other jobs, which may fill in a cached property meanwhile.
    for _ in range(RETRIES):
        with suppress(RuntimeError):
            return _pickled_size(value)
    return _pickled_size(value)


def _pickled_size(value: object) -> int:
    """About how many bytes ``value`` keeps alive. Arrays are counted without being copied."""
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return ENTRY_BYTES + len(rest) + sum(memoryview(buffer).nbytes for buffer in buffers)


class Cache:
    """Outcomes by key. Those used longest ago make room first. Not safe for threads.

    Small ones have a third of the room to themselves, so that fits never push finished pages out.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._small, self._large = (
            cachetools.LRUCache[str, Outcome](thirds * capacity / 3, attrgetter("size"))
            for thirds in (1, 2)
        )

    def __contains__(self, key: str) -> bool:
        return key in self._small or key in self._large

    def __getitem__(self, key: str) -> Outcome:
        return (self._small if key in self._small else self._large)[key]

    def __setitem__(self, key: str, outcome: Outcome) -> None:
        (self._small if outcome.size <= SMALL_SHARE * self.capacity else self._large)[key] = outcome

    @property
    def bytes(self) -> float:
        return self._small.currsize + self._large.currsize

    def discard(self, is_unwanted: Callable[[Outcome], bool]) -> None:
        look = cachetools.Cache.__getitem__  # The usual way would count as a use.
        for shelf in (self._small, self._large):
            for key in [key for key in shelf if is_unwanted(look(shelf, key))]:
                del shelf[key]
