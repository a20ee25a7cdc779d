"""Are there more empty sets than chance explains?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from uncertainty.arrays import Floats, Ints, finite_array
from uncertainty.errors import InputError
from uncertainty.rejection.conformal import missed_ranks

FALSE_ALARM_RATE = 0.01
LEAST_ALPHA = 0.01
# The counts' distribution is log-concave: beyond this many deviations lies under 1e-6 of it.
TAIL_DEVIATIONS = 13


@dataclass(frozen=True)
class ShiftTest:
    """The share of empty sets at ``alpha``, against the most that is plausible without shift."""

    alpha: float
    rejection_rate: float
    limit: float
    n_points: int
    calibration_counts: tuple[int, ...]

    @property
    def alarm(self) -> bool:
        """Whether the points differ from the calibration points, at level 0.01."""
        return self.rejection_rate > self.limit

    @property
    def verdict(self) -> str:
        """The outcome in a sentence."""
        if min(self.calibration_counts) == 0:
            return "The shift alarm cannot fire, because a class has no calibration points."
        if self.limit == 1:
            return "The shift alarm cannot fire: it needs more calibration or test points."
        found = (
            f"the set at α = {self.alpha:.3g} is empty for "
            f"{round(self.rejection_rate * self.n_points):,} of {self.n_points:,} test points"
        )
        chance = f"the {round(self.limit * self.n_points):,} that chance explains"
        if self.alarm:
            return f"Alarm: {found}, more than {chance}, which suggests a new class or drift."
        return f"No alarm: {found}, within {chance}, though that does not rule out a shift."

    def band(self, alphas: ArrayLike) -> Floats:
        """The no-shift band's upper edge at each α. Its lower edge is 0."""
        levels = finite_array("alphas", alphas)
        if ((levels < 0) | (levels > 1)).any():
            raise InputError("alphas must be numbers from 0 to 1.")
        limits = no_shift_limit(self.calibration_counts, self.n_points, levels.ravel())
        return limits.reshape(levels.shape)


def shift_test(p: Floats, calibration_counts: Ints) -> ShiftTest:
    """Test p-values, (points, classes), at one level: trying several would raise false alarms."""
    counts = tuple(calibration_counts.tolist())
    alpha = max(LEAST_ALPHA, 1 / (min(counts) + 1))
    rate = int((p.max(axis=1) <= alpha).sum()) / len(p)
    (limit,) = no_shift_limit(counts, len(p), np.array([alpha]))
    return ShiftTest(alpha, rate, float(limit), len(p), counts)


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
