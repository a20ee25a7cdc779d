"""The multiple of a bandwidth that has the highest leave-one-out likelihood.

Members are weights on one sample and climb one ladder of bandwidths, so each rung's kernels are
computed once. Each member has likelihoods of its own, and so a choice of its own.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.data.spread import FEWEST_FOR_OWN_SPREAD
from uncertainty.models.density.kde.kernels import Kernel, KernelSum, spread_evenly
from uncertainty.models.density.kde.lattice import log_sum_at
from uncertainty.models.density.kde.shared import log_sums_at

STEP = 2**0.5  # Multiples are its powers,
LOWEST, HIGHEST = -12, 4  # from 1/64 to 4.
MOST_PAIRS = 1_000_000
FEWEST_LEFT_OUT, MOST_LEFT_OUT = 250, 2000
# Of a larger class, batches hold so few members that each is quicker alone.
MOST_POINTS_TO_SHARE, MOST_VALUES_TO_SHARE = 10_000, 100_000
FEW_POINTS = 100  # Up to here, one pass over all pairs is quickest.
# A smaller share of a sum is lost in rounding when the point's own kernels are subtracted.
LEAST_REST = 1e-5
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
    is_large = len(points) > MOST_POINTS_TO_SHARE or points.size > MOST_VALUES_TO_SHARE
    multiples, alone = np.empty(len(weights)), is_large | (weights == 1).all(axis=1)
    search = partial(_search, kernel, rule, floor)
    if not alone.all():
        multiples[~alone] = search(points, weights[~alone], _sums_together)
    for member in np.flatnonzero(alone):
        has = weights[member] > 0
        (multiples[member],) = search(points[has], weights[None, member, has], _sums_alone)
    return multiples


def _search(
    kernel: Kernel,
    rule: Floats,
    floor: Floats,
    points: Floats,
    weights: Floats,
    log_sums_of_others: Callable[[KernelSum, Floats, Ints], Floats],
) -> Floats:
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
        sums = log_sums_of_others(kernels, weights, rows)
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


def _sums_together(kernels: KernelSum, weights: Floats, rows: Ints) -> Floats:
    """ln S at some of its own points, each without its own kernel, (members, rows)."""
    return log_sums_at(kernels, weights, kernels.points[rows], rows, TOLERANCE)


def _sums_alone(kernels: KernelSum, weights: Floats, rows: Ints) -> Floats:
    """The same for one member, whose whole sums may have a quicker way, such as a lattice."""
    n, d = kernels.points.shape
    # In many features, most points are too far from the others for a subtraction.
    if n <= FEW_POINTS or d > (2 if kernels.kernel.is_gaussian else 8):
        return _sums_together(kernels, weights, rows)
    whole, own = replace(kernels, weights=weights[0] / weights.max()), weights[:, rows]
    rest = np.exp(log_sum_at(whole, kernels.points[rows])) * weights.max() - own
    is_sure = rest[0] > LEAST_REST * own[0]
    np.log(rest, out=rest, where=is_sure)
    if not is_sure.all():
        rest[:, ~is_sure] = _sums_together(kernels, weights, rows[~is_sure])
    return np.asarray(rest)
