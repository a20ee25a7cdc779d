"""A column's cells and their values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from uncertainty.arrays import Bools, Floats
from uncertainty.data.tables.names import bare, shortened
from uncertainty.data.tables.numbers import as_typed, is_number


@dataclass(frozen=True, eq=False)
class Column:
    """Cells, and the same as numbers under ``mark``: NaN where a cell is missing or holds text."""

    name: str
    cells: pa.Array
    values: Floats
    missing: Bools
    mark: str
    doubt: str = ""  # A note, if the decimal mark is a guess that matters.
    is_named: bool = True

    @cached_property
    def numbers(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @cached_property
    def n_filled(self) -> int:
        return len(self.missing) - int(np.count_nonzero(self.missing))

    @property
    def is_numeric(self) -> bool:
        return 2 * len(self.numbers) >= self.n_filled > 0

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self.numbers == self.numbers.round()).all())

    @cached_property
    def n_distinct(self) -> int:
        if self.is_numeric:
            return len(np.unique(self.numbers))
        return len({as_typed(x).strip().casefold() for x in self.cells.unique().to_pylist()} - {""})

    def shown(self, place: int) -> str:
        """One cell, short enough for a message."""
        return shortened(as_typed(self.cells[place].as_py()))

    def why_unusable(self, place: int) -> str:
        if self.missing[place]:
            return f"column {bare(self.name)} has no value"
        kind = "a finite number" if np.isinf(self.values[place]) else "a number"
        if np.isnan(self.values[place]) and is_number(self.shown(place)):
            kind = "written with the column's decimal mark"
        return f"column {bare(self.name)} holds “{self.shown(place)}”, which is not {kind}"


def feature_faults(features: Sequence[Column], usable: Bools) -> Iterator[tuple[int, str, bool]]:
    """Strike rows from ``usable``, giving each one's place, reason, and whether it is a gap."""
    for is_gap in (False, True):  # Text comes first, so that a gap in its row does not hide it.
        for column in features:
            bad = ~np.isfinite(column.values) & (column.missing == is_gap)
            for place in np.flatnonzero(usable & bad).tolist():
                usable[place] = False
                yield place, column.why_unusable(place), is_gap
