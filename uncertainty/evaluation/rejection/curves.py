"""A rejection study's curves against α. All come from counting p-values, not from new sets."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Bools, Floats, Ints, log_odds
from uncertainty.evaluation.conformal.p_values import missed_ranks
from uncertainty.evaluation.rejection.metrics import count_passing, ratio

REGIONS = ("sure", "unsure")
UNSURE_SHARE = 0.25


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
    """How often the test points of some parts, such as the classes, have their class in their set.

    Curves are (parts, levels), and NaN for a part without test points.
    """

    observed: Floats
    set_size: Floats  # The mean number of labels.
    # The mean over splits if there are no ties, and how far one split strays from it by calibration
    # and test noise. Both are NaN for a part to which these sets promise nothing.
    expected: Floats
    standard_error: Floats
    calibration_counts: Ints
    test_counts: Ints


def coverage_of(
    parts: Ints, passed: Ints, codes: Ints, counts: Ints, alphas: Floats, *, promised: bool
) -> Coverage:
    """From the number of levels at which each class is in each point's set.

    ``parts`` has each test point's, and ``counts`` the calibration points of each part. It is
    ``promised`` 1 − ⌊α(n+1)⌋/(n+1) if its scores are ranked among just those n.
    """
    own = passed[np.arange(len(codes)), codes]
    members = [(parts == part) & (codes >= 0) for part in range(len(counts))]
    n, m = counts[:, None], np.sum(members, axis=1)[:, None]
    observed, set_size = (
        ratio(np.array([count_passing(one[rows].ravel(), len(alphas)) for rows in members]), m)
        for one in (own, passed)
    )
    expected = 1 - np.array([missed_ranks(count, alphas) for count in counts]) / (n + 1)
    expected = np.where(promised, expected, np.nan)
    variance = expected * (1 - expected) * (n + 1 + m) / (n + 2) / np.where(m > 0, m, np.nan)
    return Coverage(observed, set_size, expected, np.sqrt(variance), counts, m[:, 0])


def with_promise_of(overall: Coverage, classes: Coverage) -> Coverage:
    """What is promised to each class is promised to any mix of them. Their luck is independent."""
    tested = classes.test_counts > 0
    shares = classes.test_counts[None, tested] / classes.test_counts.sum()
    error = np.sqrt(shares**2 @ classes.standard_error[tested] ** 2)
    return replace(overall, expected=shares @ classes.expected[tested], standard_error=error)


def regions_of(log_joint: Floats, test: Floats) -> Ints:
    """Each point's position among `REGIONS`, from (classes, points).

    The line is drawn by rank among the ``test`` points, since some models are sure of nearly all.
    """
    line = np.quantile(log_odds(test).max(axis=0), UNSURE_SHARE, method="lower")
    return np.asarray(log_odds(log_joint).max(axis=0) < line, np.intp)
