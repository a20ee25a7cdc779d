"""A Gaussian kernel sum far from the data, tile by tile, from the few points that matter there."""

import numpy as np

from uncertainty.arrays import NEGLIGIBLE_NATS, Bools, Floats, Ints
from uncertainty.density.kernels import KernelSum
from uncertainty.density.tiles import TILE, tiled, untiled

BLOCK_PAIRS = 2**15


def log_sum_on_tiles(kernels: KernelSum, xs: Floats, ys: Floats, wanted: Bools) -> Floats:
    """ln S on every tile that holds a wanted cell. NaN elsewhere, and where squares overflow."""
    tiles_x, tiles_y = tiled(xs), tiled(ys)
    holds_wanted = np.logical_or.reduceat(wanted, np.arange(0, len(ys), TILE), axis=0)
    rows, columns = np.nonzero(np.logical_or.reduceat(holds_wanted, np.arange(0, len(xs), TILE), 1))
    result = np.full((len(tiles_y), TILE, len(tiles_x), TILE), np.nan)
    per_block = max(1, BLOCK_PAIRS // len(kernels.points))
    for start in range(0, len(rows), per_block):
        row, column = rows[start : start + per_block], columns[start : start + per_block]
        tile, point = np.nonzero(_can_matter(kernels, tiles_x[column], tiles_y[row]))
        result[row, :, column, :] = _log_sums(kernels, tiles_x[column], tiles_y[row], tile, point)
    return untiled(result, wanted.shape)


def _log_sums(
    kernels: KernelSum, tiles_x: Floats, tiles_y: Floats, tile: Ints, point: Ints
) -> Floats:
    """(tiles, TILE, TILE), from pairs of a tile and a point."""
    widths = kernels.widths[point, None]
    along_x = ((tiles_x[tile] - kernels.points[point, :1]) * kernels.units[0] / widths) ** 2
    along_y = ((tiles_y[tile] - kernels.points[point, 1:]) * kernels.units[1] / widths) ** 2
    along_y = -2 * np.log(widths) - along_y
    exponents = along_y.T[:, None, :] - along_x.T[None, :, :]
    starts = np.searchsorted(tile, np.arange(len(tiles_x)))
    top = np.maximum.reduceat(exponents, starts, axis=-1)
    exponents -= top[..., tile]
    terms = np.exp(np.maximum(exponents, -100, out=exponents), out=exponents)
    sums: Floats = top + np.log(np.add.reduceat(terms, starts, axis=-1))
    return np.moveaxis(sums, -1, 0)


def _can_matter(kernels: KernelSum, tiles_x: Floats, tiles_y: Floats) -> Bools:
    """(tiles, points): whether a point can come near the tile's leading point anywhere on it.

    The gap between two exponents is quadratic in the offset from the tile's center, so its value,
    slope and curvature there bound it on the whole tile.
    """
    rates = -(kernels.widths**-2)
    ends = [(tiles[:, :1], tiles[:, -1:]) for tiles in (tiles_x, tiles_y)]
    offsets = [
        ((low + high) / 2 - kernels.points[:, axis]) * kernels.units[axis]
        for axis, (low, high) in enumerate(ends)
    ]
    gap = rates * (offsets[0] ** 2 + offsets[1] ** 2) + kernels.log_weights
    leader = gap.argmax(axis=1)[:, None]
    gap -= np.take_along_axis(gap, leader, axis=1)
    curvature = np.maximum(rates - rates[leader], 0)
    for offset, (low, high), unit in zip(offsets, ends, kernels.units, strict=True):
        slope = offset * rates
        slope -= np.take_along_axis(slope, leader, axis=1)
        gap += np.abs(slope) * ((high - low) * unit) + curvature * ((high - low) * unit / 2) ** 2
    negligible: Bools = gap < -NEGLIGIBLE_NATS - np.log(len(rates))
    return ~negligible
