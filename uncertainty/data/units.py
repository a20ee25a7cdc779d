"""From a table's own units to those in which models are fitted."""

from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.data.grid import Grid

# Standardized values are cut off here, so that their squares stay finite.
FARTHEST = 1e100


@dataclass(frozen=True, eq=False)
class Units:
    """Each feature's median and pooled within-class spread."""

    center: Floats
    spread: Floats

    def points(self, X: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(np.clip((X - self.center) / self.spread, -FARTHEST, FARTHEST))

    def grid(self, grid: Grid) -> Grid:
        x, y = self.points(np.array([grid.x, grid.y]).T).T
        return Grid((x[0], x[1]), (y[0], y[1]), grid.shape)
