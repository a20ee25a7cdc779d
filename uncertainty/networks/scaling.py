"""Standardized inputs, whatever the units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from uncertainty.arrays import Floats

FARTHEST = 1e100  # Standard deviations. No product of a network's overflows from here.
ROUNDING = 4 * np.finfo(np.float64).eps


@dataclass(frozen=True)
class Scaling:
    """Each feature's largest magnitude, and its mean and standard deviation in that unit."""

    unit: Floats
    mean: Floats
    deviation: Floats  # Infinite for a constant feature, which is thereby ignored.

    @classmethod
    def of(cls, X: Floats) -> Self:
        columns = np.array(X.T, order="C")  # The sums must not depend on the layout of X.
        unit = np.abs(columns).max(axis=1)
        unit[unit == 0] = 1
        columns /= unit[:, None]
        deviation = columns.std(axis=1)
        return cls(unit, columns.mean(axis=1), np.where(deviation > ROUNDING, deviation, np.inf))

    def inputs(self, X: Floats) -> Floats:
        """The standardized rows and a column of ones, (points, features + 1)."""
        inputs = np.ones((len(X), len(self.unit) + 1))
        with np.errstate(over="ignore"):
            in_units = np.clip(X / self.unit, -FARTHEST, FARTHEST)
        inputs[:, :-1] = (in_units - self.mean) / self.deviation
        return inputs
