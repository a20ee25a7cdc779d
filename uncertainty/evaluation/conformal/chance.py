"""How many of a class's points its calibration points can fail to cover, by chance alone."""

import numpy as np
from scipy import fft
from scipy.special import gammaln

from uncertainty.arrays import Floats, Ints
from uncertainty.evaluation.conformal.p_values import missed_ranks

FALSE_ALARM_RATE = 0.01
# The counts' distribution is log-concave: beyond this many deviations lies under 1e-6 of it.
TAIL_DEVIATIONS = 13


def no_shift_limit(calibration_counts: tuple[int, ...], n_points: int, alphas: Floats) -> Floats:
    """The share of empty sets that is exceeded in at most 1% of runs without shift.

    An empty set misses the true class. The class shares among the points are unknown, so the limit
    takes the worst case: all points belong to the class whose misses have the highest quantile.
    """
    sizes = sorted(set(calibration_counts))
    ranks = np.array([missed_ranks(size, alphas) for size in sizes])
    log_factorials = gammaln(np.arange(1, sizes[-1] + n_points + 2))
    most = [
        _most_misses(np.clip(rank, 1, size), size, n_points, log_factorials) if size else 0 * rank
        for rank, size in zip(ranks, sizes, strict=True)
    ]
    limits = np.where(alphas >= 1, 1.0, np.max(most, axis=0) / n_points)
    # While any class is accepted everywhere, no set is empty.
    return np.asarray(np.where(ranks.min(axis=0) == 0, 0.0, limits))


def _most_misses(ranks: Ints, n: int, m: int, log_factorials: Floats) -> Ints:
    """The upper quantile of how many of m points score below the r-th of n calibration points.

    That count is beta-binomial: P(c) = C(c+r−1, c) · C(m−c+n−r, m−c) / C(m+n, m).
    """
    chance = ranks / (n + 1)
    deviation = np.sqrt(m * chance * (1 - chance) * (n + 1 + m) / (n + 2))
    width = min(m, int(TAIL_DEVIATIONS * (deviation.max(initial=0) + 1))) + 1
    first = np.minimum((m * chance).astype(np.intp), m + 1 - width)

    def runs(starts: Ints) -> Floats:
        return np.asarray(np.lib.stride_tricks.sliding_window_view(log_factorials, width)[starts])

    last = first + width - 1
    log_mass = runs(first + ranks - 1) - runs(first)
    log_mass = log_mass[:, ::-1] + runs(m - last + n - ranks) - runs(m - last)  # From last down.
    orderings = log_factorials[m + n] - log_factorials[m] - log_factorials[n]
    log_mass -= (log_factorials[ranks - 1] + log_factorials[n - ranks] + orderings)[:, None]
    tails = np.exp(np.maximum(log_mass, -100)).cumsum(axis=1)
    # With 99 calibration points and one test point the tail is exactly 1%, but for rounding.
    return np.asarray(last - (tails <= FALSE_ALARM_RATE * (1 + 1e-9)).sum(axis=1))


def most_missed_of_scarce(calibration_counts: Ints, accepted: Ints, n_points: int) -> int:
    """The upper quantile of the misses of some classes together, given the points they accept.

    Each accepts what scores above the least of its n calibration points, so its chance of a miss is
    Beta(1, n). Its misses before h + 1 accepted points are c or more with the probability
    B(n + h + 1, c) / B(h + 1, c). The classes' luck is independent.
    """
    misses, chances = np.arange(n_points + 1), np.ones(1)
    padded = fft.next_fast_len(2 * len(misses), real=True)
    for n, h in zip(calibration_counts.tolist(), accepted.tolist(), strict=True):
        tails = np.cumprod((h + 1 + misses) / (n + h + 1 + misses))
        own = -np.diff(tails, prepend=1.0)
        chances = fft.irfft(fft.rfft(chances, padded) * fft.rfft(own, padded), padded)[: len(own)]
    # Half the rate, since overlapping classes take some of each other's accepted points.
    return int((chances.cumsum() < 1 - FALSE_ALARM_RATE / 2).sum())
