"""r_k for many members of one sample: each walks one list of neighbors until its weights reach k.

A radius is one of the list's distances as it is, so it does not depend on the other members.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from uncertainty.arrays import Floats, Ints
from uncertainty.data.grid import Grid
from uncertainty.data.weights import are_whole
from uncertainty.models.density.knn.candidates import ROW_PLUS_COLUMN, Candidates, tile_centers
from uncertainty.models.density.knn.search import FAR
from uncertainty.models.density.tiles import TILE

BLOCK_TERMS = 2**17
# A tile with more candidates than this, plus eight per neighbor, is left to the tree.
MOST_CANDIDATES = 256
# Tiles are done together if they have at least this share of the first one's candidates.
LEAST_FILLED = 0.6


class Walk:
    """The points of a ``tree``, with ``weights`` for each member, (members, points)."""

    def __init__(self, tree: KDTree, k: int, weights: Floats) -> None:
        self._tree, self._k, self._n_members = tree, k, len(weights)
        # Counts mostly fit a byte, which makes a step several times as quick.
        is_whole = are_whole(weights)
        kind = np.min_scalar_type(k) if is_whole else np.dtype(np.float64)
        # With k points in all, rounding must not keep fractions from reaching k.
        self._goal = k if is_whole else k * (1 - 1e-12)
        # The last row is for places in a list that hold no point.
        self._by_point: NDArray[Any] = np.zeros((tree.n + 1, len(weights)), kind)
        self._by_point[:-1] = np.minimum(weights, k).T

    def radii(self, queries: Floats) -> Floats:
        """(members, queries)."""
        radii = np.empty((self._n_members, len(queries)))
        for rows, distances, _, steps in self._lists(queries):
            radii[:, rows] = _at(distances, steps)
        return radii

    def radii_on_grid(self, grid: Grid) -> Floats:
        """(members, *shape). On each tile, the lists are a few candidates, sorted."""
        with np.errstate(over="ignore", invalid="ignore"):
            candidates = Candidates(self._tree.data, grid, self._passed(tile_centers(grid)))
            counts = candidates.counts
            result = np.empty((self._n_members, *candidates.shape))
            by_tile = result.transpose(0, 1, 3, 2, 4)
            crowded = counts > MOST_CANDIDATES + 8 * self._k
            by_tile[:, crowded.reshape(by_tile.shape[1:3])] = np.nan
            for tiles in _groups(counts, np.flatnonzero(~crowded)):
                row, column = np.divmod(tiles, by_tile.shape[2])
                found = self._on_tiles(candidates, tiles)
                by_tile[:, row, column] = found.reshape(self._n_members, -1, TILE, TILE)
        radii = result.reshape(len(result), result.shape[1] * TILE, -1)
        radii = radii[:, : grid.shape[0], : grid.shape[1]]
        rows, columns = np.nonzero(~(radii.max(axis=0) < FAR))
        radii[:, rows, columns] = self.radii(np.column_stack([grid.xs[columns], grid.ys[rows]]))
        return radii

    def _on_tiles(self, candidates: Candidates, tiles: Ints) -> Floats:
        """(members, the tiles' cells)."""
        counts, positions = candidates.counts[tiles], candidates.positions(tiles).T.copy()
        positions[np.arange(counts[0]) >= counts[:, None]] = self._tree.n
        squares = ROW_PLUS_COLUMN.T @ candidates.parts(tiles).transpose(2, 0, 1).copy()
        order = squares.argsort()
        order += np.arange(len(tiles))[:, None, None] * counts[0]
        steps = self._steps(self._by_point[positions.ravel()], order.reshape(-1, counts[0]))
        squares.sort()
        return np.sqrt(_at(squares.reshape(-1, counts[0]), steps))

    def _passed(self, queries: Floats) -> Ints:
        """Each query's neighbors that some member walks to. The nearest fills up short lists."""
        lists = [(rows, near, steps.max(axis=1)) for rows, _, near, steps in self._lists(queries)]
        longest = max(int(last.max()) for _, _, last in lists) + 1
        passed, places = np.empty((len(queries), longest), np.intp), np.arange(longest)
        for rows, nearest, last in lists:
            passed[rows] = np.take_along_axis(nearest, places * (places <= last[:, None]), axis=1)
        return passed

    def _lists(self, queries: Floats) -> Iterator[tuple[Ints, Floats, Ints, Ints]]:
        """Some queries' places, distances, neighbors and `_steps`.

        Where a member walked to the list's end, the query comes again with a longer one.
        """
        left, count = np.arange(len(queries)), self._k + int(4 * self._k**0.5) + 4
        while len(left):
            count, unfinished = min(count, self._tree.n), []
            size = max(1, BLOCK_TERMS // max(count, self._n_members))
            for rows in np.split(left, range(size, len(left), size)):
                distances, nearest = self._tree.query(queries[rows], range(1, count + 1))
                steps = self._steps(self._by_point, nearest)
                unfinished.append(rows[steps.max(axis=1) == count - 1])
                yield rows, distances, nearest, steps
            left = np.concatenate(unfinished) if count < self._tree.n else left[:0]
            count *= 2

    def _steps(self, by_point: NDArray[Any], lists: Ints) -> Ints:
        """Where in a list each member reaches k, or else its last place, (lists, members)."""
        missing = np.full((len(lists), self._n_members), self._goal, by_point.dtype)
        steps = np.zeros(missing.shape, np.min_scalar_type(lists.shape[1]))
        for points in lists.T[:-1]:
            weights = by_point.take(points, axis=0)
            missing -= np.minimum(weights, missing, out=weights)
            if not (short := missing > 0).any():
                break
            steps += short.view(np.uint8)
        return steps


def _at(lists: Floats, steps: Ints) -> Floats:
    """Each member's entry of each list, (members, lists)."""
    places = np.add(steps.T, np.arange(0, lists.size, lists.shape[1]), order="C")
    return lists.take(places)


def _groups(counts: Ints, tiles: Ints) -> Iterator[Ints]:
    """Those of ``tiles`` with about as many candidates, the one with the most first."""
    tiles = tiles[np.argsort(-counts[tiles])]
    while len(tiles):
        most = counts[tiles[0]]
        alike = np.count_nonzero(counts[tiles] >= most * LEAST_FILLED)
        group, tiles = np.split(tiles, [min(alike, 1 + BLOCK_TERMS // (most * TILE * TILE))])
        yield group
