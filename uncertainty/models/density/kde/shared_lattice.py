"""The lattice of `lattice.py` for many kernel sums with the same queries.

Its unit is the narrowest kernel, rounded down to one of a few values. So the members of an ensemble
share their nodes, and the queries' factors are computed once. The queries are kept in patches of
neighbors, each of which gathers from only a part of the lattice.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.models.density.kde.factors import Factors, gaussian_factors
from uncertainty.models.density.kde.grid import sum_of_products
from uncertainty.models.density.kde.kernels import KernelSum
from uncertainty.models.density.kde.lattice import (
    EXP_COST,
    LOWERING,
    MARGIN,
    RUN_COST,
    SLACK,
    STEP,
    TERM_COST,
    bulk,
    gather,
    level,
    trusted_logs,
)
from uncertainty.models.density.kde.points import log_sum_directly

FEWEST_QUERIES, MOST_QUERIES = 500, 4096
MOST_FACTORS, AXES_REMEMBERED = 1_000_000, 12  # At most 8 MB for each, and as a rule 2 MB.
UNITS_PER_DOUBLING = 4
PATCHES_PER_SIDE = 3
# Points may lie this much farther from the middle than the queries do.
ROOM = 1.5
OVERHEAD_COST = 4e6  # In multiply-adds, like the other costs.


@dataclass(frozen=True, eq=False)
class _Queries:
    """The bulk of the queries, patch after patch, measured from ``middle``."""

    rows: Ints
    columns: Floats  # (2, rows)
    patches: list[slice]
    middle: Floats  # (2, 1), like reach
    reach: Floats
    lows: Floats  # (patches, 2, 1)
    highs: Floats


def log_sum_on_shared_lattice(kernels: KernelSum, queries: Floats) -> Floats | None:
    """ln S, with NaN where it is unsure. None if another way is better."""
    if not kernels.kernel.is_gaussian or queries.shape[1] != 2:
        return None
    if not FEWEST_QUERIES <= len(queries) <= MOST_QUERIES:
        return None
    if TERM_COST * len(kernels.points) * len(queries) < OVERHEAD_COST:
        return None
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        if (asked := _in_patches(queries.tobytes())) is None:
            return None
        points = np.ascontiguousarray(kernels.points.T) - asked.middle
        inner = np.logical_and(*(np.abs(points) <= ROOM * asked.reach))
        if 2 * inner.sum() < len(inner):
            return None
        if (sums := _convolve(points.compress(inner, axis=1), kernels[inner], asked)) is None:
            return None
        result = np.full(len(queries), np.nan)
        result[asked.rows] = sums
        if not inner.all():
            np.logaddexp(result, log_sum_directly(kernels[~inner], queries), out=result)
    return result


def _convolve(points: Floats, kernels: KernelSum, asked: _Queries) -> Floats | None:
    """Gathering takes variance ½ in the lattice's units, and spreading the rest of a kernel's."""
    bandwidth, widths = kernels.bandwidth[:, None], kernels.widths
    n, n_queries, adapts = len(widths), len(asked.rows), widths.min() < widths.max()
    rungs = np.floor(UNITS_PER_DOUBLING * np.log2(bandwidth * widths.min()))
    units = np.exp2(rungs / UNITS_PER_DOUBLING)
    half_sides = np.ceil(((1 + ROOM) / 2 * asked.reach / units + MARGIN) / STEP)[:, 0]
    if not 2 * half_sides.max() * n_queries <= MOST_FACTORS:
        return None
    points, variances = points / units, (bandwidth / units * widths) ** 2
    low, high = _spans(points, variances, asked.lows / units, asked.highs / units)
    starts, stops = ((end / STEP + half_sides).astype(np.intp) for end in (low, high + 2 * STEP))
    start, stop = starts.min(axis=0), stops.max(axis=0)
    factor_cost = EXP_COST if adapts else RUN_COST
    spreading = n * ((stop - start).prod() + factor_cost * (stop - start).sum())
    gathering = n_queries * (stops - starts).prod(axis=1).mean()
    if spreading + gathering + OVERHEAD_COST > TERM_COST * n * n_queries:
        return None

    scales = (2 * variances - 1) ** -0.5
    spread_x, spread_y = (
        gaussian_factors(STEP * (np.arange(*ends) - half), centers, own, lifted=False, slack=SLACK)
        for half, centers, own, *ends in zip(half_sides, points, scales, start, stop, strict=True)
    )
    (gather_x, along_x), (gather_y, along_y) = (
        _gathering(asked, axis, units[axis, 0], half_sides[axis]) for axis in range(2)
    )
    weights = kernels.weights * scales[0] * scales[1]
    lattice = sum_of_products(spread_x.of, spread_y.of, weights / weights.max())
    (x0, y0), (x1, y1) = start.tolist(), stop.tolist()
    lifts = spread_x.lift + gather_x.lift[x0:x1], spread_y.lift + gather_y.lift[y0:y1]
    constant = level(lattice, *lifts, n) + np.log(weights.max() * (bandwidth / units).prod())
    sums = np.empty(n_queries)
    for patch, in_x, in_y, (left, bottom), (right, top) in zip(
        asked.patches, along_x, along_y, starts.tolist(), stops.tolist(), strict=True
    ):
        part = lattice[bottom - y0 : top - y0, left - x0 : right - x0]
        sums[patch] = gather(part, in_x[left:right], in_y[bottom:top])
    floor = max(spread_x.floor, spread_y.floor, gather_x.floor, gather_y.floor)
    return np.asarray(trusted_logs(sums, floor, lattice.size) + constant)


def _spans(points: Floats, variances: Floats, lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
    """Where each patch's integrands lie: a share of the way from the query to the point."""
    if (variances == variances[:, :1]).all():
        points, variances = np.array([points.min(axis=1), points.max(axis=1)]).T, variances[:, :1]
    rests = 1 - 0.5 / variances
    pulls, margins = (1 - rests) * points, MARGIN * np.sqrt(rests / 2)
    low, high = rests * lows + (pulls - margins), rests * highs + (pulls + margins)
    return low.min(axis=-1), high.max(axis=-1)


@lru_cache(maxsize=AXES_REMEMBERED)
def _gathering(
    asked: _Queries, axis: int, unit: float, half_side: float
) -> tuple[Factors, list[Floats]]:
    """The queries' factors along one axis, and each patch's values, (nodes, queries)."""
    nodes, centers = STEP * np.arange(-half_side, half_side + 1), asked.columns[axis] / unit
    factors = gaussian_factors(nodes, centers, np.ones(len(centers)), lifted=False, slack=SLACK)
    return factors, [factors.of(patch) * (LOWERING if axis else 1) for patch in asked.patches]


@lru_cache(maxsize=4)
def _in_patches(content: bytes) -> _Queries | None:
    columns = np.frombuffer(content).reshape(-1, 2).T.copy()
    rows = np.flatnonzero(bulk(columns))
    if len(rows) < PATCHES_PER_SIDE**2:
        return None
    middle = (columns[:, rows].min(axis=1) + columns[:, rows].max(axis=1))[:, None] / 2
    columns -= middle

    def split(among: Ints, axis: int) -> list[Ints]:
        return np.array_split(among[columns[axis, among].argsort(kind="stable")], PATCHES_PER_SIDE)

    groups = [group for strip in split(rows, 0) for group in split(strip, 1)]
    rows, cuts = np.concatenate(groups), np.cumsum([0, *map(len, groups)]).tolist()
    return _Queries(
        rows,
        columns.take(rows, axis=1),
        list(map(slice, cuts, cuts[1:])),
        middle,
        np.abs(columns[:, rows]).max(axis=1, keepdims=True),
        np.array([columns[:, group].min(axis=1, keepdims=True) for group in groups]),
        np.array([columns[:, group].max(axis=1, keepdims=True) for group in groups]),
    )
