"""Are more points unlike every class than chance explains?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Ints, finite_array
from uncertainty.errors import InputError
from uncertainty.evaluation.conformal.chance import most_missed_of_scarce, no_shift_limit

LEAST_ALPHA = 0.01


@dataclass(frozen=True)
class ShiftTest:
    """The share of points that every class rejects, against the most that chance explains.

    A class rejects at ``alpha``, or if it has few calibration points, at its least level.
    ``rejection_rate`` is that share, and above ``limit`` it raises the `alarm`.
    """

    alpha: float
    rejection_rate: float
    limit: float
    n_points: int
    calibration_counts: tuple[int, ...]
    n_independent: int  # Fewer than ``n_points`` if rows come in groups or stretches of time.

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
        limits = no_shift_limit(self.calibration_counts, self.n_independent, levels.ravel())
        limits = limits.reshape(levels.shape)
        return np.where(levels <= self.alpha, np.minimum(limits, self.limit), limits)


def _levels(counts: Ints) -> Floats:
    """One for each class, fixed in advance: trying several would raise false alarms."""
    return np.maximum(LEAST_ALPHA, 1 / (counts + 1))


def tally(p: Floats, probabilities: Floats, calibration_counts: Ints) -> Ints:
    """Counts of points, (classes + 1, 2), from two arrays of (points, classes). Batches add up.

    For each class: those that it is the likeliest to accept, and all that it accepts. The last row
    has those that none accepts.
    """
    accepted = p > _levels(calibration_counts)
    accepted = np.column_stack([accepted, ~accepted.any(axis=1)])
    likeliest = np.where(accepted, np.pad(probabilities, ((0, 0), (0, 1))), -1.0).argmax(axis=1)
    return np.column_stack(
        [np.bincount(likeliest, minlength=len(accepted.T)), accepted.sum(axis=0)]
    )


def _own_accepted(counted: Ints, known_p: Floats, codes: Ints, counts: Ints) -> Ints:
    """How many of its own points each class accepts, by the larger of two estimates.

    A class that hides in a larger one is never the likeliest, but once it is common, it accepts
    more points than the calibration points of the others explain.
    """
    likeliest, accepted = counted[:-1].T
    of_others = (known_p > _levels(counts)) & (codes[:, None] != np.arange(len(counts)))
    explained = (likeliest[codes] / counts[codes]) @ of_others
    return np.asarray(np.maximum(likeliest, np.ceil(accepted - explained)), np.intp)


def shift_test(counted: Ints, known_p: Floats, codes: Ints, step: float = 1.0) -> ShiftTest:
    """From a `tally`, and the p-values and classes of the calibration points.

    Classes that can be tested at 1% may have any shares. Taking the same worst case for a scarce
    class would silence the alarm, so its share is read from the points that it accepts.
    """
    n_rows, counts = int(counted[:, 0].sum()), np.bincount(codes, minlength=known_p.shape[1])
    rate, counted = int(counted[-1, 0]) / n_rows, np.ceil(counted / step).astype(np.intp)
    n_points = int(counted[:, 0].sum())
    levels = _levels(counts)
    is_ample = levels == LEAST_ALPHA
    most = 0 if counts.any() else n_points
    if is_ample.any():
        ample = tuple(counts[is_ample].tolist())
        most += round(n_points * no_shift_limit(ample, n_points, np.array([LEAST_ALPHA]))[0])
    if (is_scarce := ~is_ample & (counts > 0)).any():
        own = _own_accepted(counted, known_p, codes, counts)
        most += most_missed_of_scarce(counts[is_scarce], own[is_scarce], n_points)
    limit = min(most, n_points) / n_points
    return ShiftTest(float(levels.min()), rate, limit, n_rows, tuple(counts.tolist()), n_points)
