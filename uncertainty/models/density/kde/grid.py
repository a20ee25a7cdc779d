"""A kernel sum on a grid: one matrix product, and log-sum-exp where that underflows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from uncertainty.arrays import LEAST_PLAIN_SUM, NEGLIGIBLE_NATS, Bools, Floats
from uncertainty.models.density.kde.factors import HEADROOM, Factors, gaussian_factors
from uncertainty.models.density.kde.kernels import KernelSum
from uncertainty.models.density.kde.points import log_sum_directly
from uncertainty.models.density.kde.tiles import log_sum_on_tiles

BLOCK, SHARED_BLOCK = 704, 384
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
        factors = _gaussian_factors(shared, xs, ys)
        for start in range(0, len(shared.points), SHARED_BLOCK):
            block = slice(start, start + SHARED_BLOCK)
            # With a row for each point, a member quickly picks those that it has.
            along_x, along_y = (one.of(block).T.copy() for one in factors)
            for own, sums in zip(weights[:, block], out, strict=True):
                weighted = along_y.take(rows := own.nonzero()[0], axis=0)
                weighted *= own.take(rows)[:, None]
                if start:
                    np.add(sums, weighted.T @ along_x.take(rows, axis=0), out=sums)
                else:
                    np.matmul(weighted.T, along_x.take(rows, axis=0), out=sums)
        for own, offset, sums in zip(weights, offsets, out, strict=True):
            if not (trusted := _to_logs(sums, factors, len(own), offset, sums)).all():
                _mend(replace(shared, weights=own)[own > 0], xs, ys, offset, sums, trusted)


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
    """Σ_i weight_i · along_y[:, i] ⊗ along_x[:, i], a block at a time."""

    def product(block: slice) -> Floats:
        return (along_y(block) * weights[block]) @ along_x(block).T

    sums = product(slice(BLOCK))
    for start in range(BLOCK, len(weights), BLOCK):
        sums += product(slice(start, start + BLOCK))
    return sums


def _gaussian_factors(kernels: KernelSum, xs: Floats, ys: Floats) -> list[Factors]:
    return [
        gaussian_factors(nodes, centers, unit / kernels.widths, lifted=True, slack=SLACK)
        for nodes, centers, unit in zip((xs, ys), kernels.points.T, kernels.units, strict=True)
    ]


def _gaussian_product(
    kernels: KernelSum, xs: Floats, ys: Floats, offset: float, out: Floats
) -> Bools:
    along_x, along_y = factors = _gaussian_factors(kernels, xs, ys)
    narrowest = kernels.widths.min()
    weights = kernels.weights * (narrowest / kernels.widths) ** 2
    sums = sum_of_products(along_x.of, along_y.of, weights)
    return _to_logs(sums, factors, len(weights), offset - 2 * np.log(narrowest), out)


def _to_logs(sums: Floats, factors: list[Factors], n: int, offset: float, out: Floats) -> Bools:
    """Write ln S + ``offset``, from ``n`` products. True where clamping cannot have mattered."""
    along_x, along_y = factors
    np.log(sums, out=out)
    clamping = np.log(n) + HEADROOM + max(along_x.floor, along_y.floor)
    trusted: Bools = out > clamping + NEGLIGIBLE_NATS
    out += (offset - 2 * HEADROOM - along_y.lift)[:, None]
    out -= along_x.lift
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
