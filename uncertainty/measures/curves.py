"""Accuracy-rejection curves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, finite_array, without_nan
from uncertainty.errors import InputError


class RejectionCurve(NamedTuple):
    """The share of points rejected, from 0 to (n−1)/n, and the accuracy of the others."""

    rejected: Floats
    accuracy: Floats

    def at(self, shares: ArrayLike) -> Floats:
        """The accuracy at given rejected shares."""
        return np.interp(np.asarray(shares, dtype=np.float64), self.rejected, self.accuracy)


def accuracy_rejection_curve(scores: ArrayLike, correct: ArrayLike) -> RejectionCurve:
    """The accuracy that is left as points are rejected one by one, highest score first.

    Parameters
    ----------
    scores : (points,)
        Equal scores are rejected in proportion, so the order of the rows never matters. Negate a
        measure whose low values are the uncertain ones, such as ``log_count_density``.
    correct : (points,)
        Booleans, or shares such as that of the members who are right.

    Returns
    -------
    RejectionCurve
        The arrays ``rejected`` and ``accuracy``, each (points,).

    Examples
    --------
    >>> accuracy_rejection_curve([0.1, 0.9], [True, False]).accuracy
    array([0.5, 1. ])
    """
    ranking, hits = checked_answers(scores, correct, least=1)
    accuracy = np.minimum(means_of_the_rest(ranking, hits), 1.0)
    return RejectionCurve(np.arange(len(hits)) / len(hits), accuracy)


def means_of_the_rest(ranking: Floats, values: Floats) -> Floats:
    """Once 0, 1, … of the points have gone, the highest first, and equal ones in proportion."""
    order = np.lexsort((values, ranking))
    _, starts, sizes = np.unique(ranking[order], return_index=True, return_counts=True)
    shared = np.repeat(np.add.reduceat(values[order], starts) / sizes, sizes)
    return (np.cumsum(shared) / np.arange(1, len(values) + 1))[::-1]


def area_under_risk(scores: ArrayLike, correct: ArrayLike) -> float:
    """The mean, over k = 1 … n, of the error rate among the k points with the lowest scores.

    Lower is better. The arguments are those of `accuracy_rejection_curve`, and equal scores are
    averaged over their orders.

    Examples
    --------
    >>> area_under_risk([0.1, 0.9], [True, False])
    0.25
    """
    return float(1 - accuracy_rejection_curve(scores, correct).accuracy.mean())


def checked_answers(scores: ArrayLike, correct: ArrayLike, least: int) -> tuple[Floats, Floats]:
    ranking, hits = without_nan("scores", scores), finite_array("correct", correct)
    if ranking.ndim != 1 or ranking.shape != hits.shape or len(hits) < least:
        each = "of one or more points" if least else "row"
        raise InputError(
            f"scores and correct need one value for each {each}, "
            f"not shapes {ranking.shape} and {hits.shape}."
        )
    if ((hits < 0) | (hits > 1)).any():
        raise InputError("correct must hold booleans, or shares from 0 to 1.")
    return ranking, hits
