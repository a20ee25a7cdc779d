"""Pickle what threads share: one may fill in a cached property while another pickles its owner."""

import pickle
from functools import cache, cached_property
from typing import Any


@cache
def _gains_fields(kind: type) -> bool:
    return any(isinstance(v, cached_property) for base in kind.__mro__ for v in vars(base).values())


class SnapshotPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        kind: type = type(value)
        if not _gains_fields(kind):
            return NotImplemented
        fields = vars(value)  # Copying a dict is one step, which no thread can interrupt.
        return tuple(fields.copy() if part is fields else part for part in value.__reduce_ex__(5))
