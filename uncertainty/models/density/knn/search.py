"""The distance to the k-th nearest point, where a search tree is not the fastest way."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.grid import Grid
from uncertainty.models.density.kde.kernels import scaled_squares
from uncertainty.models.density.tiles import TILE, tiled, untiled

BLOCK_TERMS = 2**16
# A tile with more candidates than this, plus eight per neighbor, is left to the tree.
MOST_CANDIDATES = 256
# Tiles are done together if they have at least this share of the first one's candidates.
LEAST_FILLED = 0.75
MOST_COMPARISONS = 110  # For each cell. Beyond them, a partition is quicker.
FAR = 1e150  # Stands for infinity, but has a square. Radii near it are left to the tree.
# Expanding |q − p|² loses about 1e-16 · |q|², so |q|² may be at most this many squared radii.
LARGEST_EXPANSION = 200.0
# A product with this adds each row's square to each column's, far quicker than broadcasting does.
_ROW_PLUS_COLUMN = np.vstack([np.eye(TILE).repeat(TILE, axis=1), np.tile(np.eye(TILE), TILE)])

Selection = Callable[[Floats, Ints, int], Floats]


def radii_by_tree(tree: KDTree, queries: Floats, k: int) -> Floats:
    return np.asarray(tree.query(queries, [k])[0][:, 0])


def radii_by_weight(tree: KDTree, queries: Floats, k: int, weights: Floats) -> Floats:
    """Where each row of ``weights`` adds up to k, (rows, queries), from one list of neighbors."""
    radii, left = np.empty((len(queries), len(weights))), np.arange(len(queries))
    by_point, count = np.vstack([weights.T, np.zeros(len(weights))]), 2 * k + 8
    while len(left):
        count, unfinished = min(count, tree.n), []
        for block in np.array_split(left, 1 + len(left) * count // BLOCK_TERMS):
            distances, nearest = tree.query(queries[block], range(1, count + 1))
            # With k points in all, rounding must not keep the weights from reaching k.
            short = (by_point[nearest].cumsum(axis=1) < k * (1 - 1e-12)).sum(axis=1)
            radii[block] = np.take_along_axis(distances, np.minimum(short, count - 1), axis=1)
            unfinished.append(block[short.max(axis=1) == count])
        left, count = np.concatenate(unfinished) if count < tree.n else left[:0], 2 * count
    return radii.T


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
    tiles_x, tiles_y = tiled(xs), tiled(ys)
    result = np.full((len(tiles_y), TILE, len(tiles_x), TILE), np.nan)
    with np.errstate(over="ignore", invalid="ignore"):
        found = np.flatnonzero(_candidates(tree, tiles_x, tiles_y, k))
        bounds = found.searchsorted(np.arange(len(tiles_y) * len(tiles_x) + 1) * tree.n)
        counts = np.diff(bounds)
        x, y = tree.data.T.take(found % tree.n, axis=1)
        for tiles, select in _groups(counts, k):
            # Shorter lists run on into others' candidates, which the selection leaves out.
            chosen = np.minimum(bounds[tiles] + np.arange(counts[tiles[0]])[:, None], len(x) - 1)
            row, column = np.divmod(tiles, len(tiles_x))
            parts = np.empty((2 * TILE, *chosen.shape))
            np.subtract(tiles_y.T.take(row, axis=1)[:, None], y.take(chosen), out=parts[:TILE])
            np.subtract(tiles_x.T.take(column, axis=1)[:, None], x.take(chosen), out=parts[TILE:])
            parts *= parts
            result[row, :, column, :] = select(parts, counts[tiles], k).reshape(-1, TILE, TILE)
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
    squares = _ROW_PLUS_COLUMN.T @ by_tile.swapaxes(1, 2)
    squares.partition(k - 1)
    return squares[..., k - 1]


def _by_comparisons(parts: Floats, counts: Ints, k: int) -> Floats:
    """`_by_partition` for few candidates, with each comparison made for all cells at once.

    After e candidates beyond the k-th, ``least[j]`` is the (j + 1)-th least of the first j + e + 1.
    """
    squares = np.empty((*parts.shape[1:], TILE * TILE))
    np.matmul(parts[:, :k].transpose(1, 2, 0), _ROW_PLUS_COLUMN, out=squares[:k])
    least = squares[:k].copy()
    for last in range(k - 1, counts[0]):
        n = np.count_nonzero(counts > last)  # The tiles that have this candidate come first.
        own = least[:, :n]
        if last >= k:
            np.matmul(parts[:, last, :n].T, _ROW_PLUS_COLUMN, out=squares[last, :n])
            np.minimum(own, squares[last - k + 1 : last + 1, :n], out=own)
        for before, values in pairwise(own):
            np.maximum(values, before, out=values)
    return np.asarray(least[-1])


def _candidates(tree: KDTree, tiles_x: Floats, tiles_y: Floats, k: int) -> Bools:
    """(rows, columns, points): whether a point can be among the k nearest anywhere on the tile.

    It cannot if it is farther than all k neighbors of the tile's center. Being farther than one of
    them holds on a half-plane, so it is enough to look at the tile's corners.
    """
    edges_x, edges_y = (np.append(tiles[:, 0], tiles[-1, -1]) for tiles in (tiles_x, tiles_y))
    along_x = scaled_squares(edges_x, tree.data[:, 0], 1.0)
    along_y = scaled_squares(edges_y, tree.data[:, 1], 1.0)
    centers = np.empty((len(tiles_y), len(tiles_x), 2))
    centers[..., 0], centers[..., 1] = tiles_x.mean(axis=1), tiles_y.mean(axis=1)[:, None]
    # Any k points give a valid bound, so an approximate search will do.
    neighbors = tree.query(centers, range(1, k + 1), eps=0.02)[1].transpose(2, 0, 1).copy()
    neighbors[:, neighbors[-1] == tree.n] = np.arange(k)[:, None]  # The distances overflowed.
    sides = np.arange(2)[:, None, None, None]
    to_y = along_y.take((np.arange(len(tiles_y))[:, None] + sides) * tree.n + neighbors)
    to_x = along_x.take((np.arange(len(tiles_x)) + sides) * tree.n + neighbors)
    limits = (to_y[:, None] + to_x).max(axis=2)[..., None] * (1 + 1e-14)
    found = np.zeros((len(tiles_y), len(tiles_x), tree.n), bool)
    per_block = 1 + BLOCK_TERMS // along_x.size
    for start in range(0, len(tiles_y), per_block):
        rows = slice(start, start + per_block)
        corners = along_y[start : start + per_block + 1, None] + along_x
        for edge, (left, right) in zip((corners[:-1], corners[1:]), limits, strict=True):
            found[rows] |= (edge[:, :-1] <= left[rows]) | (edge[:, 1:] <= right[rows])
    return found
