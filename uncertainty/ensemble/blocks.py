"""Divide a large query, so that the members' answers need not all be in memory at once."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from uncertainty.arrays import Ints, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid

# Members times classes times points: the most that are held whole, and how many make a block.
MOST_WHOLE_VALUES, BLOCK_VALUES = 2**25, 2**24
# A density has arrays of its own, such as one for each component, however few the members are.
FEWEST_VALUES_A_POINT = 32


def block_size(n_points: int, values_a_point: int) -> int:
    """The number of points to ask about at once."""
    values = max(values_a_point, FEWEST_VALUES_A_POINT)
    return n_points if n_points * values <= MOST_WHOLE_VALUES else max(1, BLOCK_VALUES // values)


def divided(given: Grid | Rows, size: int) -> Iterator[tuple[Ints, Grid | Rows]]:
    """Places among the points, and those points: as a band of the grid, if it holds four rows."""
    if isinstance(given, Grid) and size >= 4 * given.shape[1]:
        (rows, columns), ys = given.shape, given.ys
        count = -(-rows // (size // columns))
        for start, stop in pairwise((np.arange(count + 1) * rows // count).tolist()):
            band = Grid(given.x, (ys[start], ys[stop - 1]), (stop - start, columns))
            yield np.arange(start * columns, stop * columns), band
        return
    points = given.points if isinstance(given, Grid) else given
    for places in np.split(np.arange(len(points)), range(size, len(points), size)):
        yield places, take_rows(points, places)
