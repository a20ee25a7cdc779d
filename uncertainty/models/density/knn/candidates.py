"""The few points that can be near neighbors on each tile of a grid."""

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.grid import Grid
from uncertainty.models.density.kde.kernels import scaled_squares
from uncertainty.models.density.tiles import TILE, tiled

BLOCK_TERMS = 2**16
# A product with this adds each row's square to each column's, far quicker than broadcasting does.
ROW_PLUS_COLUMN = np.vstack([np.eye(TILE).repeat(TILE, axis=1), np.tile(np.eye(TILE), TILE)])


def tile_centers(grid: Grid) -> Floats:
    """(tiles, 2), row by row."""
    xs, ys = tiled(grid.xs).mean(axis=1), tiled(grid.ys).mean(axis=1)
    return np.column_stack([np.tile(xs, len(ys)), ys.repeat(len(xs))])


class Candidates:
    """For each tile, the points that are not farther than all its ``neighbors`` on all of it.

    ``neighbors`` are positions among the points, (tiles, count). One past the last rules none out.
    """

    def __init__(self, points: Floats, grid: Grid, neighbors: Ints) -> None:
        self._xs, self._ys, n = tiled(grid.xs), tiled(grid.ys), len(points)
        self.shape = len(self._ys), TILE, len(self._xs), TILE
        found = np.flatnonzero(self._can_be_nearer(points, neighbors))
        self._bounds = found.searchsorted(np.arange(len(neighbors) + 1) * n)
        self.counts = np.diff(self._bounds)
        self._found = found % n
        self._x, self._y = points.T.take(self._found, axis=1)

    def positions(self, tiles: Ints) -> Ints:
        """Among the points, (candidates, tiles). The first tile must have the most candidates.

        Shorter lists run on into others' candidates, which the caller must leave out.
        """
        return self._found.take(self._places(tiles))

    def parts(self, tiles: Ints) -> Floats:
        """Squared differences to those `positions`, (rows and columns, candidates, tiles)."""
        places = self._places(tiles)
        row, column = np.divmod(tiles, len(self._xs))
        parts = np.empty((2 * TILE, *places.shape))
        np.subtract(self._ys.T.take(row, axis=1)[:, None], self._y.take(places), out=parts[:TILE])
        np.subtract(
            self._xs.T.take(column, axis=1)[:, None], self._x.take(places), out=parts[TILE:]
        )
        return np.square(parts, out=parts)

    def _places(self, tiles: Ints) -> Ints:
        places: Ints = self._bounds[tiles] + np.arange(self.counts[tiles[0]])[:, None]
        return np.minimum(places, len(self._found) - 1)

    def _can_be_nearer(self, points: Floats, neighbors: Ints) -> Bools:
        """(rows, columns, points). Being farther holds on a half-plane, so corners settle it."""
        n_rows, n_columns, n = len(self._ys), len(self._xs), len(points)
        along_x, along_y = (
            scaled_squares(np.append(tiles[:, 0], tiles[-1, -1]), values, 1.0)
            for tiles, values in zip((self._xs, self._ys), points.T, strict=True)
        )
        neighbors = neighbors.T.reshape(-1, n_rows, n_columns).copy()
        sides = np.arange(2)[:, None, None, None]
        to_y = along_y.take((np.arange(n_rows)[:, None] + sides) * n + neighbors, mode="clip")
        to_x = along_x.take((np.arange(n_columns) + sides) * n + neighbors, mode="clip")
        limits = (to_y[:, None] + to_x).max(axis=2)[..., None] * (1 + 1e-14)
        limits[:, :, neighbors.max(axis=0) == n] = np.inf  # The tree's distances overflowed.
        found = np.zeros((n_rows, n_columns, n), bool)
        per_block = 1 + BLOCK_TERMS // along_x.size
        for start in range(0, n_rows, per_block):
            rows = slice(start, start + per_block)
            corners = along_y[start : start + per_block + 1, None] + along_x
            for edge, (left, right) in zip((corners[:-1], corners[1:]), limits, strict=True):
                found[rows] |= (edge[:, :-1] <= left[rows]) | (edge[:, 1:] <= right[rows])
        return found
