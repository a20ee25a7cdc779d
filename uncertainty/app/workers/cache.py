"""A cache of jobs' outcomes that is bounded in bytes."""

import io
import pickle
from collections.abc import Container
from dataclasses import dataclass
from operator import attrgetter

import cachetools

from uncertainty.app.workers.pickling import SnapshotPickler

ENTRY_BYTES = 500


@dataclass(frozen=True)
class Outcome:
    """A job's result or why there is none, its size, and the upload that it derives from."""

    value: object = None
    error: str = ""
    size: int = ENTRY_BYTES
    owner: str = ""


def size_of(value: object) -> int:
    """About how many bytes ``value`` keeps alive. Arrays are counted without being copied."""
    buffers: list[pickle.PickleBuffer] = []
    SnapshotPickler(rest := io.BytesIO(), protocol=5, buffer_callback=buffers.append).dump(value)
    return ENTRY_BYTES + rest.tell() + sum(memoryview(buffer).nbytes for buffer in buffers)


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
