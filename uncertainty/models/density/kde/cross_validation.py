"""The multiple of a bandwidth that has the highest leave-one-out likelihood.

Members are weights on one sample and climb one ladder of bandwidths, so each rung's kernels are
computed once. Each member has likelihoods of its own, and so a choice of its own.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.data.spread import FEWEST_FOR_OWN_SPREAD
from uncertainty.models.density.kde.kernels import Kernel, KernelSum, spread_evenly
from uncertainty.models.density.kde.shared import log_sums_at

STEP = 2**0.5  # Multiples are its powers,
LOWEST, HIGHEST = -12, 4  # from 1/64 to 4.
# The pairs that a rung may take, and the fewest points to leave out. The plane skips most pairs.
BUDGET, BUDGET_ON_PLANE = (1_000_000, 250), (2500**2, 1000)
# Of a larger class, batches hold so few members that leaving out the points of weight 0 is quicker.
MOST_VALUES_TO_SHARE = 100_000
TOLERANCE = 1e-6  # The largest share of a sum that may be skipped.


def most_left_out(n: float, d: int, *, is_gaussian: bool) -> int:
    """How many of ``n`` points are left out in turn."""
    pairs, fewest = BUDGET_ON_PLANE if is_gaussian and d == 2 else BUDGET
    return int(min(n, max(pairs / max(n, 1), fewest)))


def best_multiples(
    kernel: Kernel, points: Floats, weights: Floats, rule: Floats, floor: Floats
) -> Floats:
    """For each row of ``weights``, of the bandwidths ``rule``, none of which goes below ``floor``.

    It is NaN for a row with too few different points.
    """
    if points.size <= MOST_VALUES_TO_SHARE:
        return _search(kernel, points, weights, rule, floor)
    each = (_search(kernel, points[own > 0], own[None, own > 0], rule, floor) for own in weights)
    return np.concatenate(list(each))


def _search(kernel: Kernel, points: Floats, weights: Floats, rule: Floats, floor: Floats) -> Floats:
    multiples = np.full(len(weights), np.nan)
    # Along a constant feature a narrower kernel is always likelier.
    if not (varies := np.ptp(points, axis=0) > 0).any():
        return multiples
    points, rule, floor = points.compress(varies, axis=1), rule[varies], floor[varies]
    as_bytes = np.add(points, 0.0, order="C").view((np.void, len(rule) * points.itemsize)).ravel()
    # Copies of a point are one kernel, so they are left out together.
    _, firsts, ids = np.unique(as_bytes, return_index=True, return_inverse=True)
    points = (points[firsts] - points.mean(axis=0)) / rule
    n, d = points.shape
    rows = spread_evenly(points, most_left_out(n, d, is_gaussian=kernel.is_gaussian))
    weights = np.array([np.bincount(ids, own) for own in weights])
    times = weights.take(rows, axis=1)
    able = np.count_nonzero(times, axis=1) >= FEWEST_FOR_OWN_SPREAD
    weights, times, ones = weights[able], times[able], np.ones(n)

    @cache
    def likelihoods(power: int) -> Floats:
        bandwidth = np.maximum(STEP**power, floor / rule)
        kernels = KernelSum(kernel, points, bandwidth, ones, ones)
        sums = log_sums_at(kernels, weights, points[rows], rows, TOLERANCE)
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
