"""A rejection study's curves against α. All come from counting p-values, not from new sets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.evaluation.conformal.p_values import missed_ranks
from uncertainty.evaluation.rejection.metrics import count_passing, ratio


@dataclass(frozen=True, eq=False)
class RuleCurve:
    """What a rejection rule does at each α. Accuracy is NaN where nothing is kept."""

    rejection_rate: Floats
    kept_accuracy: Floats
    n_kept: Floats

    @property
    def standard_error(self) -> Floats:
        """The accuracy's noise. Two hits and two misses are added, so that 3 of 3 is not sure."""
        smoothed = (self.kept_accuracy * self.n_kept + 2) / (self.n_kept + 4)
        return np.asarray(np.sqrt(smoothed * (1 - smoothed) / (self.n_kept + 4)))

    def accuracy_at(self, rejection_rates: ArrayLike) -> Floats:
        """For comparing rules at equal rates. NaN at rates beyond those the rule reaches."""
        rates, some = np.asarray(rejection_rates, dtype=np.float64), self.n_kept > 0
        if not some.any():
            return np.full(rates.shape, np.nan)
        known = self.rejection_rate[some], self.kept_accuracy[some]
        return np.asarray(np.interp(rates, *known, left=np.nan, right=np.nan))


def rule_curve(passed: Ints, correct: Bools, n_levels: int) -> RuleCurve:
    """From the number of levels at which the rule keeps each point."""
    kept = count_passing(passed, n_levels)
    accuracy = ratio(count_passing(passed[correct], n_levels), kept)
    return RuleCurve((len(passed) - kept) / len(passed), accuracy, kept)


@dataclass(frozen=True, eq=False)
class Coverage:
    """How often a class's test points have it in their set. Curves are (classes, levels)."""

    observed: Floats  # NaN for a class without test points.
    expected: Floats  # 1 − ⌊α(n+1)⌋/(n+1), the mean over splits if there are no ties.
    calibration_counts: Ints
    test_counts: Ints

    @property
    def smallest_alpha(self) -> Floats:
        """Below this level, a class is in every set."""
        return np.asarray(1 / (self.calibration_counts + 1))

    @property
    def standard_error(self) -> Floats:
        """How far one split's coverage strays from `expected`, by calibration and test noise."""
        n, m = self.calibration_counts[:, None], self.test_counts[:, None]
        variance = self.expected * (1 - self.expected) * (n + 1 + m) / (n + 2)
        return np.asarray(np.sqrt(variance / np.where(m > 0, m, np.nan)))


def class_coverage(passed: Ints, codes: Ints, calibration_counts: Ints, alphas: Floats) -> Coverage:
    """From the number of levels at which each class is in each point's set."""
    own = [column[codes == code] for code, column in enumerate(passed.T)]
    return Coverage(
        np.array([ratio(count_passing(levels, len(alphas)), len(levels)) for levels in own]),
        np.array([1 - missed_ranks(n, alphas) / (n + 1) for n in calibration_counts]),
        calibration_counts,
        np.array([len(levels) for levels in own]),
    )
