"""Divide a large query, so that the members' answers need not all be in memory at once."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from uncertainty.data.grid import Grid

# Members times classes times points: the most that are held whole, and how many make a block.
MOST_WHOLE_VALUES, BLOCK_VALUES = 2**25, 2**24
# A density has arrays of its own, such as one for each component, however few the members are.
FEWEST_VALUES_A_POINT = 32


def block_size(n_points: int, values_a_point: int) -> int:
    """The number of points to ask about at once."""
    values = max(values_a_point, FEWEST_VALUES_A_POINT)
    return n_points if n_points * values <= MOST_WHOLE_VALUES else max(1, BLOCK_VALUES // values)


def runs(n_points: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, n_points)) for start in range(0, n_points, size))


def bands(grid: Grid, size: int) -> Iterator[tuple[slice, Grid]]:
    """Places in a flat map, and their rows as a grid. ``size`` must hold four rows."""
    (rows, columns), ys = grid.shape, grid.ys
    count = -(-rows // (size // columns))
    for start, stop in pairwise((np.arange(count + 1) * rows // count).tolist()):
        band = Grid(grid.x, (ys[start], ys[stop - 1]), (stop - start, columns))
        yield slice(start * columns, stop * columns), band
