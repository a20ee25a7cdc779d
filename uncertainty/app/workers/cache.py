"""A cache of jobs' outcomes that is bounded in bytes."""

import io
import pickle
from collections.abc import Container
from dataclasses import dataclass
from operator import attrgetter
from types import FunctionType
from typing import Any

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


class _Scales(SnapshotPickler):
    def reducer_override(self, value: Any) -> Any:
        """Code weighs nothing, and a plug-in's could not be pickled by its name."""
        is_code = isinstance(value, type | FunctionType) and value is not _code
        return (_code, ()) if is_code else super().reducer_override(value)


def _code() -> None:
    """What stands for any class or function."""


def size_of(value: object) -> int:
    """About how many bytes ``value`` keeps alive. Arrays are counted without being copied."""
    buffers: list[pickle.PickleBuffer] = []
    _Scales(rest := io.BytesIO(), protocol=5, buffer_callback=buffers.append).dump(value)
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
