"""Labeled rows, and the two ways to divide them by class that every study is built from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Ints, Labels, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.sampling import class_sequence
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

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, chosen: Bools | Ints) -> "LabeledRows":
        rows = None if self.rows is None else self.rows[chosen]
        index = None if self.index is None else self.index[chosen]
        X = take_rows(self.X, chosen)
        return LabeledRows(X, self.y[chosen], self.codes[chosen], rows, index)

    def positions_in(self, other: "LabeledRows") -> Ints:
        """Where each of these rows stands in ``other``, or −1 if it is not there."""
        if self.rows is None or other.rows is None:
            return np.full(len(self), -1)
        positions = np.full(max(self.rows.max(), other.rows.max()) + 1, -1)
        positions[other.rows] = np.arange(len(other))
        return positions[self.rows]

    def set_aside(self, size: float, rng: np.random.Generator) -> tuple["LabeledRows", ...]:
        """Rows for fitting, one or more of each class, and a share ``size`` for calibration."""
        if share("calibration_size", size) == 1:
            raise InputError("calibration_size must be below 1, to leave some rows for fitting.")
        aside = np.zeros(len(self), bool)
        for code in range(self.codes.max() + 1):
            rows = rng.permutation(np.flatnonzero(self.codes == code))
            aside[rows[: min(int(size * len(rows) + 0.5), len(rows) - 1)]] = True
        return self[~aside], self[aside]


def stratified_order(class_rows: Sequence[Ints], n: int, rng: np.random.Generator) -> Ints:
    """The first ``n`` rows of a random order whose every stretch has classes in proportion."""
    present = [rows for rows in class_rows if len(rows)]
    codes = class_sequence(np.array([len(rows) for rows in present], np.float64), n)
    order = np.empty(n, np.intp)
    for code, rows in enumerate(present):
        positions = np.flatnonzero(codes == code)
        order[positions] = rng.permutation(rows)[: len(positions)]
    return order
