"""A kernel sum on a grid: one matrix product, and log-sum-exp where that underflows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from uncertainty.arrays import LEAST_PLAIN_SUM, NEGLIGIBLE_NATS, Bools, Floats
from uncertainty.models.density.kde.factors import HEADROOM, gaussian_factors
from uncertainty.models.density.kde.kernels import KernelSum
from uncertainty.models.density.kde.points import log_sum_directly
from uncertainty.models.density.kde.tiles import log_sum_on_tiles

BLOCK = 704
SLACK = 45.0


def log_sum_on_grid(
    kernels: KernelSum, xs: Floats, ys: Floats, offset: float = 0.0, out: Floats | None = None
) -> Floats:
    """ln S + ``offset`` at every (ys[i], xs[j])."""
    product = _gaussian_product if kernels.kernel.is_gaussian else _t7_product
    result = np.empty((len(ys), len(xs))) if out is None else out
    # Whatever leaves the range of floats here is not trusted.
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        if not (trusted := product(kernels, xs, ys, offset, result)).all():
            _mend(kernels, xs, ys, offset, result, trusted)
    return result


def log_sums_on_grid(
    shared: KernelSum, weights: Floats, xs: Floats, ys: Floats, offsets: Floats, out: Floats
) -> None:
    """The same for each row of ``weights`` on Gaussian kernels, from one set of factors."""
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        trusted = _gaussian_product(replace(shared, weights=weights), xs, ys, offsets, out)
        for i in np.flatnonzero(~trusted.all(axis=(1, 2))):
            own = replace(shared, weights=weights[i])[weights[i] > 0]
            _mend(own, xs, ys, offsets[i], out[i], trusted[i])


def _mend(
    kernels: KernelSum, xs: Floats, ys: Floats, offset: float, result: Floats, trusted: Bools
) -> None:
    """Compute the cells of ``result`` that are not trusted again, in log space."""
    if kernels.kernel.is_gaussian:
        np.add(log_sum_on_tiles(kernels, xs, ys, ~trusted), offset, out=result, where=~trusted)
        trusted = ~np.isnan(result)
    if not trusted.all():
        rows, columns = np.nonzero(~trusted)
        cells = np.column_stack([xs[columns], ys[rows]])
        result[rows, columns] = log_sum_directly(kernels, cells) + offset


def sum_of_products(
    along_x: Callable[[slice], Floats], along_y: Callable[[slice], Floats], weights: Floats
) -> Floats:
    """Σ_i weight_i · along_y[:, i] ⊗ along_x[:, i] for each row of weights, a block at a time."""

    def product(block: slice) -> Floats:
        return (along_y(block) * weights[..., None, block]) @ along_x(block).T

    sums = product(slice(BLOCK))
    for start in range(BLOCK, weights.shape[-1], BLOCK):
        sums += product(slice(start, start + BLOCK))
    return sums


def _gaussian_product(
    kernels: KernelSum, xs: Floats, ys: Floats, offset: float | Floats, out: Floats
) -> Bools:
    along_x, along_y = (
        gaussian_factors(nodes, centers, unit / kernels.widths, lifted=True, slack=SLACK)
        for nodes, centers, unit in zip((xs, ys), kernels.points.T, kernels.units, strict=True)
    )
    narrowest = kernels.widths.min()
    weights = kernels.weights * (narrowest / kernels.widths) ** 2
    result = sum_of_products(along_x.of, along_y.of, weights)
    np.log(result, out=result)
    clamping = np.log(len(kernels.points)) + HEADROOM + max(along_x.floor, along_y.floor)
    trusted: Bools = result > clamping + NEGLIGIBLE_NATS
    result += np.subtract.outer(offset, along_y.lift + 2 * (HEADROOM + np.log(narrowest)))[
        ..., None
    ]
    np.subtract(result, along_x.lift, out=out)
    return trusted


def _t7_product(kernels: KernelSum, xs: Floats, ys: Floats, offset: float, out: Floats) -> Bools:
    def factors(nodes: Floats, axis: int, block: slice) -> Floats:
        values = kernels[block].squares(nodes, axis)
        values += 1
        values *= values
        values *= values
        return np.divide(1, values, out=values)

    narrowest = kernels.widths.min()
    weights = kernels.weights * (narrowest / kernels.widths) ** 2
    sums = sum_of_products(partial(factors, xs, 0), partial(factors, ys, 1), weights)
    np.add(np.log(sums), offset - 2 * np.log(narrowest), out=out)
    return sums > LEAST_PLAIN_SUM
