"""Are more points unlike every class than chance explains?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Ints, finite_array
from uncertainty.errors import InputError
from uncertainty.rejection.chance import most_missed_of_scarce, no_shift_limit

LEAST_ALPHA = 0.01


@dataclass(frozen=True)
class ShiftTest:
    """The share of points that every class rejects, against the most that chance explains.

    A class rejects at ``alpha``, or if it has few calibration points, at its least level.
    """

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
        if self.limit == 1:
            return "The shift alarm cannot fire: it needs more calibration or test points."
        found = (
            f"{round(self.rejection_rate * self.n_points):,} of {self.n_points:,} test points are "
            f"unlike every class at α = {self.alpha:.3g}"
        )
        chance = f"the {round(self.limit * self.n_points):,} that chance explains"
        if self.alarm:
            return f"Alarm: {found}, more than {chance}, which suggests a new class or drift."
        return f"No alarm: {found}, within {chance}, though that does not rule out a shift."

    def band(self, alphas: ArrayLike) -> Floats:
        """At each α, the most empty sets that chance explains, as a share. The least is 0."""
        levels = finite_array("alphas", alphas)
        if ((levels < 0) | (levels > 1)).any():
            raise InputError("alphas must be numbers from 0 to 1.")
        limits = no_shift_limit(self.calibration_counts, self.n_points, levels.ravel())
        limits = limits.reshape(levels.shape)
        return np.where(levels <= self.alpha, np.minimum(limits, self.limit), limits)


def _levels(counts: Ints) -> Floats:
    """One for each class, fixed in advance: trying several would raise false alarms."""
    return np.maximum(LEAST_ALPHA, 1 / (counts + 1))


def tally(p: Floats, probabilities: Floats, calibration_counts: Ints) -> Ints:
    """The points that each class accepts and finds likeliest, and last, those that none accepts.

    Both arrays are (points, classes). The tallies of several batches add up.
    """
    accepted = p > _levels(calibration_counts)
    likeliest = np.where(accepted, probabilities, -1.0).argmax(axis=1)
    places = np.where(accepted.any(axis=1), likeliest, p.shape[1])
    return np.bincount(places, minlength=p.shape[1] + 1)


def shift_test(counted: Ints, calibration_counts: Ints) -> ShiftTest:
    """From a `tally`.

    Classes that can be tested at 1% may have any shares. Taking the same worst case for a scarce
    class would silence the alarm, so its share is read from the points that it accepts.
    """
    n_points, counts, levels = int(counted.sum()), calibration_counts, _levels(calibration_counts)
    is_ample = levels == LEAST_ALPHA
    most = 0 if counts.any() else n_points
    if is_ample.any():
        ample = tuple(counts[is_ample].tolist())
        most += round(n_points * no_shift_limit(ample, n_points, np.array([LEAST_ALPHA]))[0])
    if (is_scarce := ~is_ample & (counts > 0)).any():
        most += most_missed_of_scarce(counts[is_scarce], counted[:-1][is_scarce], n_points)
    rate, limit = int(counted[-1]) / n_points, min(most, n_points) / n_points
    return ShiftTest(float(levels.min()), rate, limit, n_points, tuple(counts.tolist()))
