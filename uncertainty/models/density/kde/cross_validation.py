"""The multiple of a bandwidth that has the highest leave-one-out likelihood.

Members are weights on one sample and climb one ladder of bandwidths, so each rung's kernels are
computed once. Each member has likelihoods of its own, and so a choice of its own.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Floats, Ints, exp_below_max, log_sum_exp
from uncertainty.data.spread import FEWEST_FOR_OWN_SPREAD
from uncertainty.models.density.kde.kernels import Kernel, KernelSum
from uncertainty.models.density.kde.points import (
    BLOCK_TERMS,
    FEWEST_ROWS,
    LEAST_QUICK_EXPONENT,
    exponents_by_differences,
)

STEP = 2**0.5  # Multiples are its powers,
LOWEST, HIGHEST = -12, 4  # from 1/64 to 4.
MOST_PAIRS = 1_000_000
FEWEST_LEFT_OUT, MOST_LEFT_OUT = 500, 2000
MOST_ROWS = 96  # Of a block. More would lie too far apart to have many far points in common.
FAR = 32.0  # In nats. On the plane, kernels this far from a whole block are skipped.
TOLERANCE = 1e-6  # The largest share of a sum that may be skipped.


def most_left_out(n: float, d: int, *, is_gaussian: bool) -> int:
    """How many of ``n`` points are left out in turn. On the plane, most pairs can be skipped."""
    affordable = MOST_LEFT_OUT if is_gaussian and d == 2 else MOST_PAIRS / max(n, 1)
    return int(min(n, max(affordable, FEWEST_LEFT_OUT)))


def best_multiples(
    kernel: Kernel, points: Floats, weights: Floats, rule: Floats, floor: Floats
) -> Floats:
    """For each row of ``weights``, of the bandwidths ``rule``, none of which goes below ``floor``.

    It is NaN for a row with too few different points.
    """
    multiples = np.full(len(weights), np.nan)
    # Along a constant feature a narrower kernel is always likelier.
    if not (varies := np.ptp(points, axis=0) > 0).any():
        return multiples
    points, rule, floor = points.compress(varies, axis=1), rule[varies], floor[varies]
    as_bytes = np.add(points, 0.0, order="C").view((np.void, len(rule) * points.itemsize)).ravel()
    # Copies of a point are one kernel, so they are left out together.
    _, firsts, ids = np.unique(as_bytes, return_index=True, return_inverse=True)
    points = (points[firsts] - points.mean(axis=0)) / rule
    # In a tree's order, neighbors are together, and even steps give every region its share.
    order = KDTree(points).indices
    points, (n, d) = points[order], points.shape
    count = most_left_out(n, d, is_gaussian=kernel.is_gaussian)
    rows = (2 * np.arange(count) + 1) * n // (2 * count)
    weights = np.array([np.bincount(ids, own)[order] for own in weights])
    times = weights.take(rows, axis=1)
    able = np.count_nonzero(times, axis=1) >= FEWEST_FOR_OWN_SPREAD
    weights, times, ones = weights[able], times[able], np.ones(n)

    @cache
    def likelihoods(power: int) -> Floats:
        bandwidth = np.maximum(STEP**power, floor / rule)
        sums = _log_sums_of_others(KernelSum(kernel, points, bandwidth, ones, ones), weights, rows)
        return np.asarray(np.average(sums, axis=1, weights=times) - np.log(bandwidth).sum())

    def likelihood(member: int, power: int) -> float:
        return float(likelihoods(power)[member])

    multiples[able] = [STEP ** _peak(partial(likelihood, one)) for one in range(len(weights))]
    return multiples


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


def _log_sums_of_others(kernels: KernelSum, weights: Floats, rows: Ints) -> Floats:
    """ln S at some of its own points, each without its own kernel, (members, rows).

    A value is of no use where the member gives that row no weight.
    """
    (n, d), is_gaussian = kernels.points.shape, kernels.kernel.is_gaussian
    scaled = np.ascontiguousarray((kernels.points * kernels.units).T)
    squares = np.einsum("ji,ji->i", scaled, scaled)
    of_rows, of_points = np.vstack([2 * scaled, -squares, -np.ones(n)]).T, np.ones((d + 2, n))
    of_points[:d], of_points[-1] = scaled, squares
    sums, tops, skipped = np.empty((len(weights), len(rows))), *np.zeros((2, len(rows)))
    size = min(MOST_ROWS, max(FEWEST_ROWS, 2 * BLOCK_TERMS // n))
    for start in range(0, len(rows), size):
        own = rows[block := slice(start, start + size)]
        near, chosen = np.arange(n), weights
        if is_gaussian and d == 2 and n > 4 * MOST_ROWS:
            box = scaled[:, own]
            nearest = scaled.clip(box.min(axis=1)[:, None], box.max(axis=1)[:, None])
            near = np.flatnonzero(np.square(scaled - nearest).sum(axis=0) < FAR)
            chosen, skipped[block] = weights.take(near, axis=1), np.exp(-FAR)
            exponents = of_rows[own] @ of_points.take(near, axis=1)
        elif is_gaussian:
            exponents = of_rows[own] @ of_points
        else:
            exponents = exponents_by_differences(kernels, kernels.points[own])
        exponents[np.arange(len(own)), near.searchsorted(own)] = -np.inf
        tops[block] = exp_below_max(exponents, 1, LEAST_QUICK_EXPONENT)[:, 0]
        # One product for all members would make the last bits depend on who else is in the batch.
        sums[:, block] = (exponents @ chosen[..., None])[..., 0]
    with np.errstate(divide="ignore"):
        sums = np.log(sums) + tops
        lost = np.maximum(np.log(skipped), tops + LEAST_QUICK_EXPONENT)
        is_sure = sums > lost + np.log(weights.sum(axis=1, keepdims=True) / TOLERANCE)
        sums[~is_sure] = 0.0
        members, places = np.nonzero(~is_sure & (weights.take(rows, axis=1) > 0))
        for start in range(0, len(places), size):
            member, place = members[start : start + size], places[start : start + size]
            exponents = exponents_by_differences(kernels, kernels.points[rows[place]])
            exponents += np.log(weights[member])
            exponents[np.arange(len(place)), rows[place]] = -np.inf
            sums[member, place] = log_sum_exp(exponents, axis=1)
    return sums
