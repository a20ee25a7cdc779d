"""The multiple of a bandwidth that has the highest leave-one-out likelihood."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Bools, Floats, Ints, log_sum_exp
from uncertainty.data.spread import FEWEST_FOR_OWN_SPREAD
from uncertainty.models.density.kde.kernels import Kernel, KernelSum
from uncertainty.models.density.kde.lattice import log_sum_at
from uncertainty.models.density.kde.points import BLOCK_TERMS, FEWEST_ROWS, exponents_by_differences

STEP = 2**0.5  # Multiples are its powers,
LOWEST, HIGHEST = -12, 4  # from 1/64 to 4.
MOST_PAIRS = 1_000_000
FEWEST_LEFT_OUT, MOST_LEFT_OUT = 250, 5000
FEW_POINTS = 100  # Up to here, one pass over all pairs is quickest.
# A smaller share of a sum is lost in rounding when the point's own kernels are subtracted.
LEAST_REST = 1e-5


def most_left_out(n: float, d: int, *, is_gaussian: bool) -> int:
    """How many of ``n`` points are left out in turn. On the plane, a lattice makes that cheap."""
    affordable = MOST_LEFT_OUT if is_gaussian and d == 2 else MOST_PAIRS / max(n, 1)
    return int(min(n, max(affordable, FEWEST_LEFT_OUT)))


def best_multiple(
    kernel: Kernel, points: Floats, rule: Floats, floor: Floats, inliers: Bools
) -> float:
    """Of the bandwidths ``rule``, none of which goes below ``floor``. Too few points get 1."""
    # Along a constant feature a narrower kernel is always likelier, and one wild value would
    # widen all kernels until they reach it.
    varies = np.ptp(points[inliers], axis=0) > 0
    if not varies.any():
        return 1.0
    points, rule, floor = points[inliers].compress(varies, axis=1), rule[varies], floor[varies]
    n, d = points.shape
    as_bytes = np.add(points, 0.0, order="C").view((np.void, d * points.itemsize)).ravel()
    _, firsts, ids, copies = np.unique(as_bytes, True, True, True)
    if len(copies) < FEWEST_FOR_OWN_SPREAD:
        return 1.0
    points = (points - points.mean(axis=0)) / rule
    rows = np.arange(n)
    if (count := most_left_out(n, d, is_gaussian=kernel.is_gaussian)) < n:
        # In a tree's order, even steps give every region its share.
        tree = KDTree(points, balanced_tree=False, compact_nodes=False)
        rows = tree.indices[(2 * np.arange(count) + 1) * n // (2 * count)]

    # Copies of a point are one kernel, so they are left out together.
    rows, times = np.unique(ids[rows], return_counts=True)
    points, widths, weights = points[firsts], np.ones(len(firsts)), copies / copies.max()

    def likelihood(power: int) -> float:
        bandwidth = np.maximum(STEP**power, floor / rule)
        sums = _log_sums_of_others(KernelSum(kernel, points, bandwidth, widths, weights), rows)
        return float(np.average(sums, weights=times) - np.log(bandwidth).sum())

    return float(STEP ** _peak(cache(likelihood)))


def _peak(height: Callable[[int], float]) -> float:
    """Climb in whole steps, and end at the top of the parabola through the best three."""
    at = -1
    step = -1 if height(at - 1) > height(at) else 1
    while LOWEST < at < HIGHEST and height(at + step) > height(at):
        at += step
    if at in (LOWEST, HIGHEST):
        return at
    left, right = height(at) - height(at - 1), height(at) - height(at + 1)
    return at + (left - right) / (2 * (left + right)) if left + right > 0 else at


def _log_sums_of_others(kernels: KernelSum, rows: Ints) -> Floats:
    """ln S at some of its own points, each without its own kernel."""
    n, d = kernels.points.shape
    sums, left = np.empty(len(rows)), np.arange(len(rows))
    # In many features, most points are too far from the others for a subtraction.
    if n > FEW_POINTS and d <= (2 if kernels.kernel.is_gaussian else 8):
        rest = np.exp(log_sum_at(kernels, kernels.points[rows])) - kernels.weights[rows]
        is_sure = rest > LEAST_REST * kernels.weights[rows]
        np.log(rest, out=sums, where=is_sure)
        left = left[~is_sure]
    scaled = kernels.points * kernels.units
    squares = np.einsum("ij,ij->i", scaled, scaled)
    constants = kernels.log_weights - squares
    size = max(FEWEST_ROWS, BLOCK_TERMS // n)
    for start in range(0, len(left), size):
        block = left[start : start + size]
        own = rows[block]
        if kernels.kernel.is_gaussian:
            exponents = 2 * scaled[own] @ scaled.T + constants - squares[own, None]
        else:
            exponents = exponents_by_differences(kernels, kernels.points[own])
        exponents[np.arange(len(own)), own] = -np.inf
        sums[block] = log_sum_exp(exponents, axis=1)
    return sums
