"""The distance to the k-th nearest point, where a search tree is not the fastest way."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Floats, Ints
from uncertainty.data.grid import Grid
from uncertainty.models.density.knn.candidates import (
    BLOCK_TERMS,
    ROW_PLUS_COLUMN,
    Candidates,
    tile_centers,
)
from uncertainty.models.density.tiles import TILE, untiled

# A tile with more candidates than this, plus eight per neighbor, is left to the tree.
MOST_CANDIDATES = 256
# Tiles are done together if they have at least this share of the first one's candidates.
LEAST_FILLED = 0.75
MOST_COMPARISONS = 110  # For each cell. Beyond them, a partition is quicker.
FAR = 1e150  # Stands for infinity, but has a square. Radii near it are left to the tree.
# Expanding |q − p|² loses about 1e-16 · |q|², so |q|² may be at most this many squared radii.
LARGEST_EXPANSION = 200.0

Selection = Callable[[Floats, Ints, int], Floats]


def radii_by_tree(tree: KDTree, queries: Floats, k: int) -> Floats:
    return np.asarray(tree.query(queries, [k])[0][:, 0])


def radii_by_products(tree: KDTree, queries: Floats, k: int) -> Floats:
    """r_k from all pairs. With many features a tree visits nearly all of them too, but slowly."""
    middle = np.median(tree.data[:101], axis=0)
    squares = np.empty(len(queries))
    with np.errstate(over="ignore", invalid="ignore"):
        points, centered = tree.data - middle, queries - middle
        coefficients = np.vstack([-2 * points.T, np.einsum("ij,ij->i", points, points)])
        features = np.column_stack([centered, np.ones(len(queries))])
        rows = max(32, BLOCK_TERMS // len(points))
        for start in range(0, len(queries), rows):
            partial_squares = features[start : start + rows] @ coefficients
            partial_squares.partition(k - 1, axis=1)
            squares[start : start + rows] = partial_squares[:, k - 1]
        norms = np.einsum("ij,ij->i", centered, centered)
        squares += norms
        radii = np.sqrt(squares)
        rounded = ~(norms < LARGEST_EXPANSION * squares)
    radii[rounded] = radii_by_tree(tree, queries[rounded], k)
    return radii


def radii_in_the_plane(tree: KDTree, queries: Floats, k: int) -> Floats:
    """r_k from all pairs, for few points. The products are plain differences, but quicker."""
    features = np.column_stack([queries, np.ones(len(queries))])
    to_differences = np.zeros((2, 3, tree.n))
    to_differences[0, 0], to_differences[1, 1], to_differences[:, 2] = 1, 1, -tree.data.T
    radii, rows = np.empty(len(queries)), BLOCK_TERMS // (2 * tree.n)
    with np.errstate(over="ignore"):
        for start in range(0, len(queries), rows):
            parts = features[start : start + rows] @ to_differences
            squares, along_y = np.square(parts, out=parts)
            squares += along_y
            squares.partition(k - 1)
            radii[start : start + rows] = np.sqrt(squares[:, k - 1])
    return radii


def radii_on_grid(tree: KDTree, grid: Grid, k: int) -> Floats:
    """r_k at every cell: on each tile, from the distances to a few candidates."""
    xs, ys = grid.xs, grid.ys
    with np.errstate(over="ignore", invalid="ignore"):
        # Any k points give a valid bound, so an approximate search will do.
        neighbors = tree.query(tile_centers(grid), range(1, k + 1), eps=0.02)[1]
        candidates = Candidates(tree.data, grid, neighbors)
        result = np.full(candidates.shape, np.nan)
        for tiles, select in _groups(candidates.counts, k):
            squares = select(candidates.parts(tiles), candidates.counts[tiles], k)
            row, column = np.divmod(tiles, result.shape[2])
            result[row, :, column, :] = squares.reshape(-1, TILE, TILE)
    radii = np.sqrt(untiled(result, grid.shape))
    if not radii.max() < FAR / 2:
        rows, columns = np.nonzero(~(radii < FAR / 2))
        radii[rows, columns] = radii_by_tree(tree, np.column_stack([xs[columns], ys[rows]]), k)
    return radii


def _groups(counts: Ints, k: int) -> Iterator[tuple[Ints, Selection]]:
    """Tiles with about as many candidates, those with the most first, and what suits them."""
    order = np.argsort(-counts, kind="stable")
    rising = -counts[order]
    few = k - 1 + MOST_COMPARISONS // k
    start, first_of_few = rising.searchsorted([-MOST_CANDIDATES - 8 * k, -few]).tolist()
    while start < len(order):
        most = int(counts[order[start]])
        if most <= few:
            stop = start + 1 + 8 * BLOCK_TERMS // (most * TILE * TILE)
        else:
            alike = int(rising.searchsorted(-most * LEAST_FILLED, side="right"))
            stop = min(alike, first_of_few, start + 1 + BLOCK_TERMS // (most * TILE * TILE))
        yield order[start:stop], _by_comparisons if most <= few else _by_partition
        start = stop


def _by_partition(parts: Floats, counts: Ints, k: int) -> Floats:
    """The k-th least square, (tiles, cells), from (rows and columns, candidates, tiles)."""
    by_tile = parts.transpose(2, 1, 0).copy()
    by_tile[np.arange(counts[0]) >= counts[:, None]] = FAR**2
    squares = ROW_PLUS_COLUMN.T @ by_tile.swapaxes(1, 2)
    squares.partition(k - 1)
    return squares[..., k - 1]


def _by_comparisons(parts: Floats, counts: Ints, k: int) -> Floats:
    """`_by_partition` for few candidates, with each comparison made for all cells at once.

    After e candidates beyond the k-th, ``least[j]`` is the (j + 1)-th least of the first j + e + 1.
    """
    squares = np.empty((*parts.shape[1:], TILE * TILE))
    np.matmul(parts[:, :k].transpose(1, 2, 0), ROW_PLUS_COLUMN, out=squares[:k])
    least = squares[:k].copy()
    for last in range(k - 1, counts[0]):
        n = np.count_nonzero(counts > last)  # The tiles that have this candidate come first.
        own = least[:, :n]
        if last >= k:
            np.matmul(parts[:, last, :n].T, ROW_PLUS_COLUMN, out=squares[last, :n])
            np.minimum(own, squares[last - k + 1 : last + 1, :n], out=own)
        for before, values in pairwise(own):
            np.maximum(values, before, out=values)
    return np.asarray(least[-1])
