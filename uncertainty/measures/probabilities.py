"""What all measures of class probabilities share."""

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, finite_array
from uncertainty.errors import InputError

SUM_TOLERANCE = 1e-5  # Wide enough for probabilities that were computed in single precision.


def member_probabilities(p: ArrayLike) -> Floats:
    """``p`` as floats, or a refusal that says why it is not (members, ..., classes)."""
    values = finite_array("p", p)
    if values.ndim < 2 or len(values) == 0:
        raise InputError(f"p must have shape (members, points, classes), not {values.shape}.")
    if values.shape[-1] < 2:
        raise InputError("p has only one class on its last axis: uncertainty needs two.")
    if values.size and (values.min() < 0 or np.abs(values.sum(axis=-1) - 1).max() > SUM_TOLERANCE):
        raise InputError("p must hold probabilities: not negative, and adding up to 1 per point.")
    return values


def entropy(p: Floats) -> Floats:
    """Shannon entropy in bits along the last axis, with 0 · log 0 = 0."""
    terms = np.maximum(p, np.finfo(np.float64).tiny)
    np.log2(terms, out=terms)
    terms *= p
    bits: Floats = np.clip(0.0 - terms.sum(axis=-1), 0.0, np.log2(p.shape[-1]))
    return bits


def split_total(mean: Floats, expected: Floats) -> tuple[Floats, Floats]:
    """H(p̄) as the ``expected`` entropy and the JSD. Rounding cannot make the JSD negative."""
    total = entropy(mean)
    aleatoric = np.minimum(expected, total)
    return aleatoric, total - aleatoric


def label_variance(p: Floats) -> Floats:
    """1 − ‖p‖² along the last axis, as Σ p (1 − p), which keeps the tiny probabilities."""
    return np.asarray(np.maximum((p * (1 - p)).sum(axis=-1), 0.0))


def squared_distance(p: Floats, q: Floats) -> Floats:
    """‖p − q‖² along the last axis."""
    return np.asarray(np.square(p - q).sum(axis=-1))
