"""A density with known parameters: a scenario's truth, or what a model has learned."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.data.grid import Grid


class Fitted(ABC):
    """One fitted density, without validation."""

    @abstractmethod
    def log_density(self, X: Floats) -> Floats:
        """ln f at each row of ``X``."""

    def log_density_grid(self, grid: Grid) -> Floats:
        """ln f at each cell of ``grid``."""
        return self.log_density(grid.points).reshape(grid.shape)

    def _grid_as_batch(self, grid: Grid) -> Floats:
        """`log_density_grid`, for a kind that has a `write_grids` of its own."""
        values = np.empty((1, *grid.shape))
        self.write_grids([self], grid, np.zeros(1), values)
        return np.asarray(values[0])

    @classmethod
    def write_points(
        cls, densities: Sequence[Self], X: Floats, offsets: Floats, out: Floats
    ) -> None:
        """Each one's `log_density` plus its offset, into ``out``, (densities, points)."""
        for density, offset, own in zip(densities, offsets, out, strict=True):
            np.add(density.log_density(X), offset, out=own)

    @classmethod
    def write_grids(
        cls, densities: Sequence[Self], grid: Grid, offsets: Floats, out: Floats
    ) -> None:
        """Each one's `log_density_grid` plus its offset, into ``out``, (densities, *shape)."""
        for density, offset, own in zip(densities, offsets, out, strict=True):
            np.add(density.log_density_grid(grid), offset, out=own)
