"""From a source's own units to those in which members are fitted."""

from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, finite_points
from uncertainty.data import Dataset, Source
from uncertainty.grid import Grid


def model_points(source: Source, X: ArrayLike) -> Floats:
    """A table's rows in units of its spread; a scenario's points as they are."""
    return source.standardize(X) if isinstance(source, Dataset) else finite_points("X", X, 2)


def model_grid(source: Source, grid: Grid) -> Grid:
    """The same cells in the units of `model_points`."""
    if not isinstance(source, Dataset):
        return grid
    source.require_plane()
    return source.units.grid(grid)
