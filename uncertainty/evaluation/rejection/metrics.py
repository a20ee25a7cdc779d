"""How good prediction sets are."""

from dataclasses import dataclass, fields
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Ints, finite_array
from uncertainty.errors import InputError, positive_number

Value = TypeVar("Value", float, Floats)


@dataclass(frozen=True)
class SetMetrics(Generic[Value]):
    """Numbers for one level, or arrays over levels.

    ``rejection_rate`` is the share of empty sets, and ``n_kept`` counts the others. The rest are
    taken over those kept points, and are NaN if there are none.

    Attributes
    ----------
    set_accuracy
        How often the set holds the true class.
    kept_accuracy
        How often the most probable class is the true one.
    label_precision
        True labels given, over all labels given.
    discounted_accuracy
        The mean of 1/size, counting a set without the true class as 0.
    mean_inverse_set_size
        The mean of 1/size.
    """

    rejection_rate: Value
    n_kept: Value
    set_accuracy: Value
    kept_accuracy: Value
    label_precision: Value
    discounted_accuracy: Value
    mean_inverse_set_size: Value

    def f_beta(self, beta: float = 1.0) -> Value:
        """(1 + β²) / (1/label_precision + β²/set_accuracy). A larger β forgives larger sets."""
        weight = positive_number("beta", beta) ** 2
        denominator = weight * self.label_precision + self.set_accuracy
        # With no right label both parts are 0, and so is their harmonic mean.
        denominator = denominator + (denominator == 0)
        score: Value = (1 + weight) * self.label_precision * self.set_accuracy / denominator
        return score


def set_metrics(sets: ArrayLike, y: ArrayLike, predicted: ArrayLike) -> SetMetrics[float]:
    """How often prediction sets are empty, and how good the others are.

    Parameters
    ----------
    sets : booleans, (points, classes)
    y, predicted : (points,)
        The true and the most probable classes, as column positions. −1 in ``y`` is an unseen class.

    Examples
    --------
    >>> set_metrics([[True, True], [False, False]], y=[0, 1], predicted=[0, 0]).rejection_rate
    0.5
    """
    included = finite_array("sets", sets)
    if included.ndim != 2 or included.shape[1] == 0 or not np.isin(included, (0, 1)).all():
        raise InputError("sets must hold booleans of shape (points, classes), such as p > alpha.")
    codes = _positions("y", y, included.shape, least=-1)
    best = _positions("predicted", predicted, included.shape, least=0)
    curves = set_metric_curves(included.astype(np.intp), codes, best, 1)
    return SetMetrics(*(float(getattr(curves, field.name)[0]) for field in fields(curves)))


def _positions(name: str, values: ArrayLike, shape: tuple[int, ...], least: int) -> Ints:
    positions, allowed = np.asarray(values), np.arange(least, shape[1])
    is_numeric = positions.dtype.kind in "biuf"
    if positions.shape != shape[:1] or not is_numeric or not np.isin(positions, allowed).all():
        raise InputError(
            f"{name} must hold a column position from {least} to {shape[1] - 1} "
            f"for each of the {shape[0]} sets."
        )
    return positions.astype(np.intp)


def levels_passed(p: Floats, alphas: Floats) -> Ints:
    """At how many of the ascending ``alphas`` each p-value is accepted, that is, above α."""
    return np.searchsorted(alphas, p.T, side="left").T


def count_passing(passed: Ints, n_levels: int) -> Floats:
    """How many of the entries from `levels_passed` are accepted at each level."""
    dropped = np.bincount(passed, minlength=n_levels)[:n_levels]
    return np.asarray(len(passed) - dropped.cumsum(), dtype=np.float64)


def ratio(part: Floats, whole: Floats | int) -> Floats:
    """``part / whole``, and NaN for 0/0."""
    with np.errstate(invalid="ignore"):
        return part / whole


def set_metric_curves(passed: Ints, y: Ints, predicted: Ints, n_levels: int) -> SetMetrics[Floats]:
    """`set_metrics` at every level, from `levels_passed`, without building each level's sets."""
    true_passed = np.where(y >= 0, passed[np.arange(len(y)), y], 0)
    # A set has s labels or more for as long as its s-th most lasting label is accepted.
    lasting = np.sort(passed, axis=1).T[::-1]
    at_least = np.array([count_passing(row, n_levels) for row in lasting])
    right = np.array([count_passing(np.minimum(row, true_passed), n_levels) for row in lasting])

    def sum_of_inverse_sizes(counts: Floats) -> Floats:
        by_size = -np.diff(counts, axis=0, append=0)
        return np.asarray((by_size / np.arange(1, len(counts) + 1)[:, None]).sum(axis=0))

    kept = at_least[0]
    return SetMetrics(
        rejection_rate=ratio(len(y) - kept, len(y)),
        n_kept=kept,
        set_accuracy=ratio(right[0], kept),
        kept_accuracy=ratio(count_passing(lasting[0][y == predicted], n_levels), kept),
        label_precision=ratio(right[0], at_least.sum(axis=0)),
        discounted_accuracy=ratio(sum_of_inverse_sizes(right), kept),
        mean_inverse_set_size=ratio(sum_of_inverse_sizes(at_least), kept),
    )
