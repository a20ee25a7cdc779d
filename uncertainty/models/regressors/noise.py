"""The noise of a regressor that gives only means, from its misses on rows that it has not seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import GammaRegressor
from sklearn.preprocessing import SplineTransformer

from uncertainty.arrays import Floats

MOST_CURVED_FEATURES, N_KNOTS = 3, 5
# The prior's standard deviation of a spline's weight, and of a slope, in the log of the variance.
SPLINE_PRIOR, SLOPE_PRIOR = 1.5, 0.15
FARTHEST = 3.0  # In spreads. The noise is not extrapolated further.
ROUNDS = 2
LEAST_SHARE = 1e-6  # Of the mean squared miss. A gamma regression takes no zero.


def _curved(X: Floats, mean: Floats) -> Floats:
    """With many features the noise is a curve of the prediction, times a trend in each."""
    return X if 0 < X.shape[1] <= MOST_CURVED_FEATURES else mean[:, None]


def _design(splines: SplineTransformer, X: Floats, mean: Floats) -> Floats:
    trends = (
        SLOPE_PRIOR
        * X.clip(-FARTHEST, FARTHEST)[:, : X.shape[1] * (X.shape[1] > MOST_CURVED_FEATURES)]
    )
    return np.hstack([SPLINE_PRIOR * splines.transform(_curved(X, mean)), trends])


@dataclass(frozen=True, eq=False)
class NoiseModel:
    """A gamma regression of the squared misses. Its rows are standardized, and have no gaps."""

    splines: SplineTransformer
    regression: GammaRegressor
    unit: float

    @classmethod
    def of(cls, X: Floats, mean: Floats, doubt: Floats, y: Floats) -> Self:
        """A miss is noise plus the members' own error, whose variance is ``doubt``.

        So each round fits the part of a miss that is expected to be noise (a step of EM).
        """
        splines = SplineTransformer(N_KNOTS, degree=2).fit(_curved(X, mean))
        design, squares = _design(splines, X, mean), (y - mean) ** 2
        noise = np.full(len(y), unit := float(np.median(squares) * 2 or squares.mean()))
        # The squares of Gaussian misses have the gamma's shape 1/2.
        regression = GammaRegressor(alpha=2 / len(y), solver="newton-cholesky", warm_start=True)
        for _ in range(ROUNDS if unit else 0):
            share = noise / (noise + doubt)
            own = (share**2 * squares + share * doubt) / unit
            noise = unit * regression.fit(design, np.maximum(own, LEAST_SHARE)).predict(design)
        return cls(splines, regression, unit)

    def variance(self, X: Floats, mean: Floats) -> Floats:
        if not self.unit:  # No member has missed at all.
            return np.zeros(len(mean))
        return np.asarray(self.unit * self.regression.predict(_design(self.splines, X, mean)))
