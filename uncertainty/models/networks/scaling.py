"""Standardized inputs, whatever the units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.models.networks.body import Singles

FARTHEST = 1e100  # No product of a network's overflows from here.
FARTHEST_IN_TRAINING = 30.0  # Standard deviations. A wild row must not take over the gradient.
FENCE = 3.0  # Times the range of the middle 90%, on either side of it.
ROUNDING = 4 * np.finfo(np.float64).eps


@dataclass(frozen=True)
class Scaling:
    """Each feature's largest magnitude, and its mean and standard deviation in that unit.

    Wild values count as if they lay on a fence around the others.
    """

    unit: Floats
    mean: Floats
    deviation: Floats  # Infinite for a constant feature, which is thereby ignored.

    @classmethod
    def of(cls, X: Floats) -> Self:
        columns = np.array(X.T, order="C")  # The sums must not depend on the layout of X.
        low, high = np.quantile(columns, [0.05, 0.95], axis=1, method="nearest", keepdims=True)
        with np.errstate(over="ignore"):
            margin = np.where(high > low, FENCE * (high - low), np.inf)
            columns.clip(low - margin, high + margin, out=columns)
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

    def training_inputs(self, X: Floats) -> Singles:
        return self.inputs(X).clip(-FARTHEST_IN_TRAINING, FARTHEST_IN_TRAINING).astype(np.float32)
