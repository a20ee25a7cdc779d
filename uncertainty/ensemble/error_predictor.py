"""A learned estimate of the members' excess loss, after Lahlou et al. (2021)."""

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.measures.predictions import Predictions
from uncertainty.measures.probabilities import squared_distance

LABELED_POINTS = 2000
NEIGHBORS = 64
POINTS_AT_ONCE = 4096
FARTHEST = 1e6  # In spreads. Much farther out, distances would tie and then overflow.


def observed_excess(said: Predictions, codes: Ints) -> Floats:
    """The members' mean Brier loss at labeled points, less the part that they put down to noise."""
    aleatoric, epistemic = said.variances
    return squared_distance(said.mean, np.eye(said.n_classes)[codes]) + epistemic - aleatoric


class ErrorPredictor:
    """A weighted mean of the nearest labeled points' ``excess``, floored at 0.

    A point's weight has fallen to zero when it leaves the nearest, so the map has no steps.
    """

    def __init__(self, X: Floats, excess: Floats) -> None:
        self._spread, self._excess = X.std(axis=0), excess
        self._tree = KDTree(X / self._spread)

    def __call__(self, X: Rows) -> Floats:
        points, means = (np.asarray(X) / self._spread).clip(-FARTHEST, FARTHEST), np.empty(len(X))
        for start in range(0, len(X), POINTS_AT_ONCE):
            run = slice(start, start + POINTS_AT_ONCE)
            distances, nearest = self._tree.query(points[run], NEIGHBORS)
            weights = 1 - (distances / distances[:, -1:]) ** 2 + np.finfo(float).eps
            means[run] = np.average(self._excess[nearest], axis=1, weights=weights)
        return np.maximum(means, 0)
