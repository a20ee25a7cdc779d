"""A Gaussian kernel sum far from the data, tile by tile, from the few points that matter there."""

import numpy as np

from uncertainty.arrays import NEGLIGIBLE_NATS, Bools, Floats, Ints, clamped_exp
from uncertainty.models.density.kde.kernels import KernelSum
from uncertainty.models.density.tiles import TILE, tiled, untiled

BLOCK_PAIRS = 2**17


def log_sum_on_tiles(kernels: KernelSum, xs: Floats, ys: Floats, wanted: Bools) -> Floats:
    """ln S on every tile that holds a wanted cell. NaN elsewhere, and where squares overflow."""
    tiles_x, tiles_y = tiled(xs), tiled(ys)
    holds_wanted = np.logical_or.reduceat(wanted, np.arange(0, len(ys), TILE), axis=0)
    rows, columns = np.nonzero(np.logical_or.reduceat(holds_wanted, np.arange(0, len(xs), TILE), 1))
    least_x, most_x = _square_bounds(kernels, tiles_x, 0)
    least_y, most_y = _square_bounds(kernels, tiles_y, 1)
    log_weights = kernels.log_weights
    least_y -= log_weights
    most_y -= log_weights
    reach = NEGLIGIBLE_NATS + np.log(len(kernels.points))

    result = np.full((len(tiles_y), TILE, len(tiles_x), TILE), np.nan)
    per_block = max(1, BLOCK_PAIRS // len(kernels.points))
    for start in range(0, len(rows), per_block):
        row, column = rows[start : start + per_block], columns[start : start + per_block]
        # A first, coarse sieve: a point's best on the tile against another one's worst.
        least = least_x[column]
        least += least_y[row]
        rival = least.argmin(axis=1)
        limit = most_x[column, rival] + most_y[row, rival] + reach
        tile, point = np.divmod(np.flatnonzero(least <= limit[:, None]), least.shape[1])
        on_x, on_y = tiles_x[column], tiles_y[row]
        kept = _can_matter(kernels.take(point), log_weights[point], on_x, on_y, tile, reach)
        result[row, :, column, :] = _log_sums(kernels.take(point[kept]), on_x, on_y, tile[kept])
    return untiled(result, wanted.shape)


def _square_bounds(kernels: KernelSum, tiles: Floats, axis: int) -> tuple[Floats, Floats]:
    """The least and the greatest square along one axis, (tiles, points)."""
    centers, scales = kernels.points[:, axis].copy(), kernels.units[axis] / kernels.widths
    below, above = tiles[:, :1] - centers, centers - tiles[:, -1:]
    nearest = np.maximum(np.maximum(below, above), 0)
    return (nearest * scales) ** 2, (np.minimum(below, above) * scales) ** 2


def _can_matter(
    pairs: KernelSum,
    log_weights: Floats,
    tiles_x: Floats,
    tiles_y: Floats,
    tile: Ints,
    reach: float,
) -> Bools:
    """Whether each pair's point can come within ``reach`` of its tile's leader anywhere on it.

    The gap between two exponents is quadratic in the offset from the tile's center, so its value,
    slope and curvature there bound it on the whole tile.
    """
    rates = 1 / pairs.widths**2
    halves, offsets = [], []
    for tiles, centers, unit in zip((tiles_x, tiles_y), pairs.points.T, pairs.units, strict=True):
        halves.append(((tiles[:, -1] - tiles[:, 0]) / 2 * unit)[tile])
        offsets.append((tiles[:, 0][tile] - centers) * unit + halves[-1])
    gap = log_weights - rates * (offsets[0] ** 2 + offsets[1] ** 2)
    starts = np.searchsorted(tile, np.arange(len(tiles_x)))
    gap -= np.maximum.reduceat(gap, starts)[tile]
    leads = np.flatnonzero(~(gap < 0))
    leader = leads[np.searchsorted(leads, starts)][tile]
    curvature = np.maximum(rates[leader] - rates, 0)
    for offset, half in zip(offsets, halves, strict=True):
        slope = offset * rates
        gap += half * (2 * np.abs(slope - slope[leader]) + curvature * half)
    negligible: Bools = gap < -reach
    return ~negligible


def _log_sums(pairs: KernelSum, tiles_x: Floats, tiles_y: Floats, tile: Ints) -> Floats:
    """(tiles, TILE, TILE), from each pair's point and tile."""
    along_x, along_y = (
        ((tiles.T.take(tile, axis=1) - centers) * (unit / pairs.widths)) ** 2
        for tiles, centers, unit in zip(
            (tiles_x, tiles_y), pairs.points.T, pairs.units, strict=True
        )
    )
    exponents = (pairs.log_weights - along_y)[:, None] - along_x
    starts = np.searchsorted(tile, np.arange(len(tiles_x)))
    top = np.maximum.reduceat(exponents, starts, axis=-1) - 0.125  # Zeros would slow exp down.
    exponents -= top.take(tile, axis=-1)
    clamped_exp(exponents, -2 * NEGLIGIBLE_NATS)
    sums: Floats = top + np.log(np.add.reduceat(exponents, starts, axis=-1))
    return sums.transpose(2, 0, 1)
