"""A Gaussian kernel sum at many points of the plane, without visiting every pair.

A Gaussian is the convolution of two narrower ones, and the trapezoid rule integrates that
convolution to rounding error on a coarse lattice. So the points are spread onto the lattice
with one matrix product, and gathered at the queries with another.
"""

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.density.kernels import KernelSum

# In units of the narrowest kernel. Each term's relative error is 4·exp(−π²/(2·STEP²)) = 2e-13.
STEP = 0.4
MARGIN = 5.5
# Four factors are multiplied; each is kept within e^±170, clear of overflow and subnormals.
HEADROOM = 170.0
LEAST_TRUSTED = -290.0
BLOCK = 512
# The cost of one direct term and of one lattice factor, in multiply-adds of a matrix product.
TERM_COST, FACTOR_COST = 70, 60


def log_sum_on_lattice(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S at each query; NaN wherever the lattice would be slower or would underflow."""
    points = kernels.points
    unknown = np.full(len(queries), np.nan)
    if not kernels.kernel.is_gaussian or points.shape[1] != 2 or len(queries) == 0:
        return unknown
    narrowest = kernels.widths.min()
    step = STEP * narrowest
    both = np.concatenate([points.T, queries.T], axis=1)
    low, high = both.min(axis=1) - MARGIN * narrowest, both.max(axis=1) + MARGIN * narrowest
    nodes = np.minimum((high - low) / step + 1, 1e9)
    cost = both.shape[1] * (nodes.prod() + FACTOR_COST * nodes.sum())
    if cost > TERM_COST * len(points) * len(queries):
        return unknown

    xs, ys = (low[axis] + step * np.arange(int(nodes[axis]) + 1) for axis in range(2))
    gather_variance = narrowest**2 / 2
    spread_variances = kernels.widths**2 - gather_variance
    weights = gather_variance / spread_variances
    lattice = np.zeros((len(ys), len(xs)))
    for start in range(0, len(points), BLOCK):
        block = slice(start, start + BLOCK)
        along_y = _factors(ys, points[block, 1], spread_variances[block])
        along_y *= weights[block]
        lattice += along_y @ _factors(xs, points[block, 0], spread_variances[block]).T

    sums = np.empty(len(queries))
    for start in range(0, len(queries), BLOCK):
        block = slice(start, start + BLOCK)
        partial = lattice @ _factors(xs, queries[block, 0], gather_variance)
        sums[block] = np.einsum(
            "ij,ij->j", partial, _factors(ys, queries[block, 1], gather_variance)
        )
    relative = np.log(sums) - 4 * HEADROOM
    constant = np.log(step**2 / (2 * np.pi * gather_variance**2))
    return np.where(relative > LEAST_TRUSTED, relative + constant, np.nan)


def _factors(nodes: Floats, centers: Floats, variances: Floats | float) -> Floats:
    """exp(HEADROOM − (node − center)² / 2σ²), (nodes, centers)."""
    exponents = np.subtract.outer(nodes, np.ascontiguousarray(centers))
    exponents *= exponents
    exponents *= -0.5 / variances
    exponents += HEADROOM
    np.maximum(exponents, -HEADROOM, out=exponents)
    return np.exp(exponents, out=exponents)
