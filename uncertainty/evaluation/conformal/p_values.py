"""Class-wise conformal p-values, and what a calibration count allows."""

from collections.abc import Sequence
from math import floor

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Ints, without_nan
from uncertainty.errors import InputError


def p_values(calibration: Sequence[ArrayLike], log_density: ArrayLike) -> Floats:
    """Class-wise conformal p-values: (1 + #{calibration scores of k ≤ the point's}) / (n_k + 1).

    Parameters
    ----------
    calibration : an array for each class
        That class's log-density at its own calibration points.
    log_density : (points, classes)
        The same at new points. Any score that is higher for a better fit will do.

    Returns
    -------
    p : (points, classes)
        The set at level α is ``p > α``.

    Examples
    --------
    >>> p_values([[-3, -2, -1], [-3, -2, -1]], [[-1.5, -9]])
    array([[0.75, 0.25]])
    """
    scores = without_nan("log_density", log_density)
    if scores.ndim != 2 or scores.shape[1] != len(calibration):
        raise InputError(
            f"log_density must have shape (points, {len(calibration)}), a column for each "
            f"calibration array, not {scores.shape}."
        )
    p = np.empty(scores.shape, order="F")  # Reductions over the classes are then fast.
    for code, values in enumerate(calibration):
        known = without_nan(f"calibration[{code}]", values)
        if known.ndim != 1:
            raise InputError(f"calibration[{code}] must be a flat array, not {known.shape}.")
        ranks = np.searchsorted(np.sort(known), scores[:, code], side="right")
        p[:, code] = (ranks + 1) / (len(known) + 1)
    return p


def missed_ranks(n_calibration: int, alphas: Floats) -> Ints:
    """⌊α(n+1)⌋, by counting the p-values at or below α: the product in floats can be a rank off."""
    attainable = np.arange(1, n_calibration + 2) / (n_calibration + 1)
    return np.searchsorted(attainable, alphas, side="right")


def scarce_calibration_notes(
    classes: Sequence[object], counts: Ints, alpha: float, *, pooled: bool = False
) -> list[str]:
    """A sentence for each class that has too few calibration points to be ruled out at α."""
    if alpha == 0:
        return []
    needed = floor(min(1 / alpha, 1e15)) - 1
    needed += 1 / (needed + 1) > alpha
    points = f"{needed} calibration {'point' if needed == 1 else 'points'}"
    if pooled:
        note = (
            f"Every class is accepted everywhere at α = {alpha:g}: ruling one out needs {points}, "
            f"and all classes together have {counts.sum() or 'none'}."
        )
        return [note] if counts.sum() < needed else []
    return [
        f"Class {label} is accepted everywhere at α = {alpha:g}: ruling it out needs {points}, "
        f"and it has {count or 'none'}."
        for label, count in zip(classes, counts.tolist(), strict=True)
        if count < needed
    ]
