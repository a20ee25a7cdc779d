"""A Gaussian kernel sum at many points of the plane, without visiting every pair.

A Gaussian is the convolution of two narrower ones, and the trapezoid rule integrates that
convolution to rounding error on a coarse lattice. So the points are spread onto the lattice
with one matrix product, and gathered at the queries with another.
"""

import numpy as np

from uncertainty.arrays import NEGLIGIBLE_NATS, Bools, Floats
from uncertainty.models.density.kde.factors import HEADROOM, Factors, gaussian_factors
from uncertainty.models.density.kde.grid import BLOCK, sum_of_products
from uncertainty.models.density.kde.kernels import KernelSum
from uncertainty.models.density.kde.points import log_sum_directly

# In units of the narrowest kernel. Each term's relative error is 4·exp(−π²/(2·STEP²)) = 3e-12.
STEP = 0.42
MARGIN = 7.0  # In standard deviations of the integrand, which loses 5e-12 beyond them.
SLACK = 110.0
MOST_POINTS_TO_REMEMBER = 10_000
# In multiply-adds of a matrix product: a direct pair, and a lattice factor by runs or by exp.
TERM_COST, RUN_COST, EXP_COST = 24, 30, 50
FEWEST_POINTS, FEWEST_QUERIES = 500, 300
LOWERING = np.exp(-HEADROOM)  # Keeps a product of three factors finite.


def log_sum_at(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S at each row of ``queries``: on the lattice where that pays, directly elsewhere."""
    result = log_sum_on_lattice(kernels, queries)
    if (missing := np.isnan(result)).any():
        result[missing] = log_sum_directly(kernels, queries[missing])
    return result


def log_sum_on_lattice(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S at each query; NaN wherever the lattice would be slower or would underflow."""
    result = np.full(len(queries), np.nan)
    n, d = kernels.points.shape
    if (
        not kernels.kernel.is_gaussian
        or d != 2
        or n < FEWEST_POINTS
        or len(queries) < FEWEST_QUERIES
    ):
        return result
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        points, asked = (np.ascontiguousarray(rows.T) for rows in (kernels.points, queries))
        inner, near = _bulk(points), _bulk(asked)
        widths = kernels.widths[inner]
        origin, unit = points[:, inner.argmax(), None], kernels.bandwidth[:, None] * widths.min()
        points, asked = points.compress(inner, axis=1), asked.compress(near, axis=1)
        points, asked = (points - origin) / unit, (asked - origin) / unit
        sums = _convolve(points, widths / widths.min(), kernels.weights[inner], asked)
        if sums is None:
            return result
        result[near] = sums - 2 * np.log(widths.min())
        if not inner.all():
            result = np.logaddexp(result, log_sum_directly(kernels[~inner], queries))
    return result


def _bulk(columns: Floats) -> Bools:
    """All but the few outliers, which would stretch the lattice."""
    sample = np.sort(columns[:, :: 1 + columns.shape[1] // 256], axis=1)
    trim = 1 + sample.shape[1] // 50
    low, high = sample[:, trim, None], sample[:, -1 - trim, None]
    return np.asarray(np.logical_and(*(np.abs(columns - (low + high) / 2) <= 1.5 * (high - low))))


def _convolve(points: Floats, widths: Floats, weights: Floats, queries: Floats) -> Floats | None:
    """ln S for columns in units of the narrowest kernel, or None if a direct sum is cheaper.

    Gathering takes variance ½, and spreading takes the rest of each kernel's.
    """
    low, high = _integrands_span(points, widths, queries)
    sides = (high - low) / STEP + 2
    n, n_queries = points.shape[1], queries.shape[1]
    factors = n * (RUN_COST if widths.max() == 1 else EXP_COST) + n_queries * RUN_COST
    if not (n + n_queries) * sides.prod() + factors * sides.sum() < TERM_COST * n * n_queries:
        return None

    nodes = [low[axis] + STEP * np.arange(int(sides[axis])) for axis in range(2)]
    rates = 1 / (2 * widths**2 - 1)
    spread_x, spread_y = _factors(nodes, points, np.sqrt(rates))
    if n <= MOST_POINTS_TO_REMEMBER and widths.max() == 1 and np.array_equal(points, queries):
        # An adaptive estimate's pilot gathers just where it spreads.
        gather_x, gather_y = spread_x, spread_y = spread_x.remembered(), spread_y.remembered()
    else:
        gather_x, gather_y = _factors(nodes, queries, np.ones(n_queries))
    lattice = sum_of_products(spread_x.of, spread_y.of, weights * rates)
    constant = _level(lattice, spread_x.lift + gather_x.lift, spread_y.lift + gather_y.lift, n)
    sums = np.empty(n_queries)
    for start in range(0, n_queries, BLOCK):
        block = slice(start, start + BLOCK)
        sums[block] = _gather(lattice, gather_x.of(block), LOWERING * gather_y.of(block))
    floor = max(spread_x.floor, spread_y.floor, gather_x.floor, gather_y.floor)
    return _trusted_logs(sums, floor, lattice.size) + constant


def _level(lattice: Floats, lift_x: Floats, lift_y: Floats, n_points: int) -> float:
    """Take the lifts out of the lattice, where that costs least, and with them some of the range.

    It returns what turns the logarithm of a gathered sum into ln S.
    """
    least_x, least_y = lift_x.min(), lift_y.min()
    lattice *= np.exp(least_x - lift_x - HEADROOM / 2)
    lattice *= np.exp(least_y - lift_y - HEADROOM / 2)[:, None] / n_points
    np.maximum(lattice, np.exp(-HEADROOM), out=lattice)
    return float(np.log(2 * n_points * STEP**2 / np.pi) - least_x - least_y - 2 * HEADROOM)


def _gather(lattice: Floats, along_x: Floats, along_y: Floats) -> Floats:
    """Each query's weighted sum, from factors (nodes, queries), those in y times `LOWERING`."""
    return np.asarray(np.einsum("ij,ij->j", lattice @ along_x, along_y))


def _trusted_logs(sums: Floats, floor: float, n_nodes: int) -> Floats:
    """Logarithms, or NaN where factors that were clamped at e^floor could have mattered."""
    log_sums = np.log(sums)
    clamping = HEADROOM + floor + np.log(n_nodes)
    return np.where(log_sums > clamping + NEGLIGIBLE_NATS, log_sums, np.nan)


def _factors(nodes: list[Floats], centers: Floats, scales: Floats) -> list[Factors]:
    axes = zip(nodes, centers, strict=True)
    return [gaussian_factors(*axis, scales, lifted=False, slack=SLACK) for axis in axes]


def _integrands_span(points: Floats, widths: Floats, queries: Floats) -> tuple[Floats, Floats]:
    """A pair's integrand is a Gaussian on the way from the query to the point, at most halfway."""
    shares = np.array([[0.5], [0.5 / widths.max() ** 2]])
    margin = MARGIN * np.sqrt((1 - shares.min()) / 2)
    low = shares * points.min(axis=1) + (1 - shares) * queries.min(axis=1)
    high = shares * points.max(axis=1) + (1 - shares) * queries.max(axis=1)
    return low.min(axis=0) - margin, high.max(axis=0) + margin
