"""A kernel sum on a grid: one matrix product, and log-sum-exp where that underflows."""

import numpy as np

from uncertainty.arrays import LEAST_EXPONENT, Bools, Floats
from uncertainty.density.kde_points import log_sum_directly
from uncertainty.density.kernels import KernelSum

# Each factor is kept within e^±340, so that products neither overflow nor turn subnormal.
HEADROOM = 340.0
# Clamping adds at most n·e^(−2·HEADROOM), which is below rounding error for sums above this.
LEAST_TRUSTED = -2 * HEADROOM + 50
BLOCK = 256
TILE = 8
# A term this far below another one, in nats, changes their sum by less than rounding does.
IRRELEVANT = 40.0
TILE_TERMS = 2**16


def log_sum_on_grid(kernels: KernelSum, xs: Floats, ys: Floats) -> Floats:
    """ln S at every (ys[i], xs[j])."""
    log_weights = kernels.log_weights
    weights = np.exp(log_weights - log_weights.max())
    top_x, top_y = _ceiling(kernels, xs, 0), _ceiling(kernels, ys, 1)
    sums = np.zeros((len(ys), len(xs)))
    for start in range(0, len(weights), BLOCK):
        block = slice(start, start + BLOCK)
        along_y = _factors(kernels.axis_exponents(ys, 1, block), top_y)
        if weights[block].min() < 1:
            along_y *= weights[block]
        sums += along_y @ _factors(kernels.axis_exponents(xs, 0, block), top_x).T

    result = np.log(sums, out=sums)
    underflowed = result < LEAST_TRUSTED + 2 * HEADROOM
    result += (top_y + (log_weights.max() - 2 * HEADROOM))[:, None]
    result += top_x
    if not underflowed.any():
        return result
    if kernels.kernel.is_gaussian:
        return np.where(underflowed, _log_sum_on_tiles(kernels, xs, ys, underflowed), result)
    rows, columns = np.nonzero(underflowed)
    result[rows, columns] = log_sum_directly(kernels, np.column_stack([xs[columns], ys[rows]]))
    return result


def _ceiling(kernels: KernelSum, coordinates: Floats, axis: int) -> Floats:
    """A bound on every point's exponent at each coordinate, attained if all widths are equal."""
    ordered = np.sort(kernels.points[:, axis])
    right = np.searchsorted(ordered, coordinates).clip(max=len(ordered) - 1)
    left = np.maximum(right - 1, 0)
    squares = np.minimum((ordered[right] - coordinates) ** 2, (ordered[left] - coordinates) ** 2)
    return kernels.kernel.profile(
        squares * (kernels.kernel.coefficient / kernels.widths.max() ** 2)
    )


def _factors(exponents: Floats, ceiling: Floats) -> Floats:
    exponents -= ceiling[:, None]
    exponents += HEADROOM  # Added apart, since a huge ceiling would swallow it.
    np.maximum(exponents, -HEADROOM, out=exponents)
    return np.exp(exponents, out=exponents)


def _log_sum_on_tiles(kernels: KernelSum, xs: Floats, ys: Floats, wanted: Bools) -> Floats:
    """ln S on every tile that holds a wanted cell, from the few points that matter there."""
    tiles_x, tiles_y = _tiled(xs), _tiled(ys)
    holds_wanted = np.logical_or.reduceat(wanted, np.arange(0, len(ys), TILE), axis=0)
    rows, columns = np.nonzero(np.logical_or.reduceat(holds_wanted, np.arange(0, len(xs), TILE), 1))
    result = np.zeros((len(tiles_y), TILE, len(tiles_x), TILE))
    per_block = max(1, TILE_TERMS // len(kernels.points))
    for start in range(0, len(rows), per_block):
        row, column = rows[start : start + per_block], columns[start : start + per_block]
        result[row, :, column, :] = _log_sum_per_tile(kernels, tiles_x[column], tiles_y[row])
    return result.reshape(len(tiles_y) * TILE, -1)[: len(ys), : len(xs)]


def _tiled(coordinates: Floats) -> Floats:
    """(tiles, TILE), the last tile padded with the last coordinate."""
    index = np.arange(-(-len(coordinates) // TILE) * TILE).clip(max=len(coordinates) - 1)
    return coordinates[index].reshape(-1, TILE)


def _log_sum_per_tile(kernels: KernelSum, tiles_x: Floats, tiles_y: Floats) -> Floats:
    """(tiles, TILE, TILE)."""
    tile, point = np.nonzero(_can_matter(kernels, tiles_x, tiles_y))
    rates = kernels.rates[point, None]
    along_x = rates * (tiles_x[tile] - kernels.points[point, :1]) ** 2
    along_y = rates * (tiles_y[tile] - kernels.points[point, 1:]) ** 2
    along_y += kernels.log_weights[point, None]
    exponents = along_y.T[:, None, :] + along_x.T[None, :, :]
    starts = np.searchsorted(tile, np.arange(len(tiles_x)))
    top = np.maximum.reduceat(exponents, starts, axis=-1)
    exponents -= top[..., tile]
    terms = np.exp(np.maximum(exponents, LEAST_EXPONENT, out=exponents), out=exponents)
    return np.moveaxis(top + np.log(np.add.reduceat(terms, starts, axis=-1)), -1, 0)


def _can_matter(kernels: KernelSum, tiles_x: Floats, tiles_y: Floats) -> Bools:
    """(tiles, points): whether a point can come near the tile's leading point anywhere on it.

    The gap between two exponents is quadratic in the offset from the tile's center, so its value,
    slope and curvature there bound it on the whole tile.
    """
    rates = kernels.rates
    ends = [(tiles[:, :1], tiles[:, -1:]) for tiles in (tiles_x, tiles_y)]
    offsets = [(low + high) / 2 - kernels.points[:, axis] for axis, (low, high) in enumerate(ends)]
    gap = rates * (offsets[0] ** 2 + offsets[1] ** 2) + kernels.log_weights
    leader = gap.argmax(axis=1)[:, None]
    gap -= np.take_along_axis(gap, leader, axis=1)
    curvature = np.maximum(rates - rates[leader], 0)
    for offset, (low, high) in zip(offsets, ends, strict=True):
        offset *= rates
        offset -= np.take_along_axis(offset, leader, axis=1)
        gap += np.abs(offset) * (high - low) + curvature * ((high - low) / 2) ** 2
    return gap >= -IRRELEVANT - np.log(len(rates))
