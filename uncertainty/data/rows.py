"""Labeled rows, which every study is built from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Floats, Ints, Labels, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.splitter import Splitter
from uncertainty.errors import InputError, share

N_HELD_OUT = 2000  # The most test points that an ensemble is measured on.


@dataclass(frozen=True, eq=False)
class LabeledRows:
    """Points in the source's own units, with their labels."""

    X: Rows
    y: Labels
    codes: Ints  # Positions among the known classes; −1 for a hidden or test-only class.
    rows: Ints | None = None  # 0-based row numbers in a table. A newly drawn point has none.
    index: pd.Index | None = None  # What the user's frame calls these rows.
    groups: Ints | None = None
    time: Floats | None = None

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, chosen: Bools | Ints) -> "LabeledRows":
        rest = self.rows, self.index, self.groups, self.time
        parts = (None if one is None else one[chosen] for one in rest)
        return LabeledRows(take_rows(self.X, chosen), self.y[chosen], self.codes[chosen], *parts)  # type: ignore[arg-type]

    @property
    def splitter(self) -> Splitter:
        is_measured = self.y.dtype.kind == "f" and not self.codes.any()
        return Splitter(self.codes, self.groups, self.time, self.y if is_measured else None)

    def positions_in(self, other: "LabeledRows") -> Ints:
        """Where each of these rows, or one of its group, stands in ``other``. Otherwise −1."""
        own, others = (one.rows if one.groups is None else one.groups for one in (self, other))
        if own is None or others is None:
            return np.full(len(self), -1)
        positions = np.full(max(own.max(), others.max()) + 1, -1)
        positions[others] = np.arange(len(other))
        return positions[own]

    def set_aside(self, size: float, rng: np.random.Generator) -> tuple["LabeledRows", ...]:
        """Rows for fitting, one or more of each class, and a share ``size`` for calibration."""
        if share("calibration_size", size) == 1:
            raise InputError("calibration_size must be below 1, to leave some rows for fitting.")
        aside = self.splitter.aside(size, rng)
        return self[~aside], self[aside]
