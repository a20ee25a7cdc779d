"""Label noise: a label becomes one of the other classes, evenly, with probability ``rate``."""

from numbers import Real

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.errors import InputError

# Multiples of these, modulo 1, cover the unit square evenly however few of them are taken.
_EVEN_STEPS = np.array([(5**0.5 - 1) / 2, 2**0.5 - 1])


def checked_rate(rate: object, n_classes: int) -> float:
    most = (n_classes - 1) / n_classes
    if isinstance(rate, bool) or not isinstance(rate, Real) or not 0 <= float(rate) <= most:
        raise InputError(
            f"The label noise must be a number from 0 to {most:.4g}, at which the labels of "
            f"{n_classes} classes say nothing, not {rate!r}."
        )
    return abs(float(rate))


def flipped(codes: Ints, n_classes: int, rate: float, uniform: Floats) -> Ints:
    """Of a point's two ``uniform`` numbers, one says whether it flips, and one to which class.

    So a higher rate only adds flips. A test-only class, whose code is ``n_classes``, stays.
    """
    others = (codes + 1 + (uniform[:, 1] * (n_classes - 1)).astype(np.intp)) % n_classes
    return np.where((uniform[:, 0] < rate) & (codes < n_classes), others, codes)


def even_uniforms(codes: Ints, n_classes: int, rng: np.random.Generator) -> Floats:
    """For `flipped`: each pair is uniform, and together they flip each class's due share."""
    uniform = np.empty((len(codes), 2))
    for code, start in enumerate(rng.random((n_classes, 2))):
        rows = np.flatnonzero(codes == code)
        uniform[rows] = (start + np.arange(len(rows))[:, None] * _EVEN_STEPS) % 1
    return uniform


def noisy_log_joint(log_joint: Floats, rate: float) -> Floats:
    """ln((1 − rate) · own + rate · the mean of the others), for (classes, points)."""
    to_each = rate / (len(log_joint) - 1)
    with np.errstate(divide="ignore"):
        own = np.log(max(1 - rate - to_each, 0)) + log_joint
        return np.asarray(np.logaddexp(own, np.log(to_each) + np.logaddexp.reduce(log_joint)))
