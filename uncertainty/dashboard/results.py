"""A cache that is bounded in bytes."""

import pickle
from collections import OrderedDict
from dataclasses import dataclass

ENTRY_BYTES = 500


@dataclass(frozen=True)
class Outcome:
    """A job's result, or the exception that it raised."""

    value: object = None
    error: Exception | None = None


def size_of(value: object) -> int:
    """About how many bytes ``value`` keeps alive. Arrays are counted without being copied."""
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return ENTRY_BYTES + len(rest) + sum(memoryview(buffer).nbytes for buffer in buffers)


class Results:
    """Outcomes by key. Those used longest ago make room first. Not safe for threads."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.bytes = capacity, 0
        self._entries: OrderedDict[str, tuple[Outcome, int]] = OrderedDict()

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def use(self, key: str) -> Outcome:
        """An outcome, which thereby becomes the last to go."""
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def add(self, key: str, outcome: Outcome, size: int) -> None:
        """Keep a new outcome. It must fit."""
        self._entries[key] = outcome, size
        self.bytes += size
        while self.bytes > self.capacity:
            self.bytes -= self._entries.popitem(last=False)[1][1]
