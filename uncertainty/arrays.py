"""Array types, checks and the log-space arithmetic that every layer shares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uncertainty.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]
Rows = Any  # `Floats`, or a data frame or texts that only the user's own pipeline can read.

# Below this, exp() yields subnormals, which are slow.
LEAST_EXPONENT = -700.0
# A term this far below another one changes their sum by less than rounding does.
NEGLIGIBLE_NATS = 37.0
# Terms that underflowed cannot have changed a sum above this.
LEAST_PLAIN_SUM = 1e-280


def without_nan(name: str, values: ArrayLike) -> Floats:
    """``values`` as floats, or a refusal that points at the first NaN."""
    array = _floats(name, values)
    _refuse_any(name, np.isnan(array), "NaN")
    return array


def finite_array(name: str, values: ArrayLike) -> Floats:
    """``values`` as floats, or a refusal that points at the first NaN or infinity."""
    array = _floats(name, values)
    if not np.isfinite(array).all():
        _refuse_any(name, np.isnan(array), "NaN")
        _refuse_any(name, np.isinf(array), "infinity")
    return array


def _floats(name: str, values: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex values have no order.")
        refuse_nat(name, values)
        return np.asarray(values, dtype=np.float64)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from error


def refuse_nat(name: str, values: object) -> None:
    """A missing date or duration would silently become the number −9.2e18."""
    dtypes = getattr(values, "dtypes", [getattr(values, "dtype", None)])
    if np.ndim(dtypes) == 1 and any(getattr(dtype, "kind", "f") in "mM" for dtype in dtypes):
        cells: Any = values
        _refuse_any(name, np.asarray(cells != cells), "a missing value (NaT)")


def _refuse_any(name: str, found: Bools, what: str) -> None:
    if found.any():
        place = f" at position {np.argwhere(found)[0].tolist()}" if found.ndim else ""
        raise InputError(f"{name} contains {what}{place}: remove or replace it.")


def finite_points(name: str, values: ArrayLike, n_features: int | None = None) -> Floats:
    """``values`` as a finite (points, features) array."""
    points = finite_array(name, values)
    if points.ndim != 2 or n_features not in (None, points.shape[1]):
        wanted = n_features or "features"
        raise InputError(f"{name} must have shape (points, {wanted}), not {points.shape}.")
    return points


def points_with_gaps(values: ArrayLike) -> Floats:
    """`finite_points`, but for NaN."""
    points = _floats("X", values)
    _refuse_any("X", np.isinf(points), "infinity")
    if points.ndim != 2:
        raise InputError(f"X must have shape (points, features), not {points.shape}.")
    return points


def label_positions(labels: Labels, classes: Labels) -> Ints:
    """Each label's position among ``classes``, or −1 for an unseen one."""
    positions = {label: position for position, label in enumerate(classes.tolist())}
    return np.array([positions.get(label, -1) for label in labels.tolist()], dtype=np.intp)


def clamped_exp(exponents: Floats, least: float | Floats) -> Floats:
    """Overwrite ``exponents`` with exp(e), at least e^least."""
    # Against a number, clip is three times as quick as maximum.
    return np.exp(exponents.clip(least, np.inf, out=exponents), out=exponents)


def exp_below_max(exponents: Floats, axis: int, least: float = LEAST_EXPONENT) -> Floats:
    """Overwrite ``exponents`` with exp(e − top), at least e^least, and return top, its axis kept.

    top lies just under the maximum, because scattered zeros slow exp down by half.
    """
    top: Floats = exponents.max(axis=axis, keepdims=True) - 0.125
    exponents -= np.where(np.isfinite(top), top, 0.0)
    clamped_exp(exponents, least)
    return top


def exp_above(exponents: Floats, least: float) -> Floats:
    """Overwrite ``exponents`` with exp(e), or 0 below ``least``. Quick if those come in runs."""
    np.exp(exponents, out=exponents, where=exponents >= least)
    return np.maximum(exponents, 0.0, out=exponents)


def exp_of_gaps(gaps: Floats, least: float) -> Floats:
    """exp of gaps to a maximum, or 0 at ``least`` and below. The maxima themselves need no exp."""
    leads = gaps == 0
    return np.exp(gaps, out=leads.astype(np.float64), where=(gaps > least) ^ leads)


def log_sum_exp(exponents: Floats, axis: int) -> Floats:
    """ln Σ exp(e) along ``axis``. It saves a copy by overwriting its input."""
    top = exp_below_max(exponents, axis, least=-2 * NEGLIGIBLE_NATS)
    total: Floats = np.log(exponents.sum(axis=axis))
    return total + top.squeeze(axis)


def finite_max(log_weights: Floats, axis: int) -> Floats:
    """The largest log-weight, its axis kept, or a refusal if no weight is left to normalize."""
    top: Floats = log_weights.max(axis=axis, keepdims=True)
    if not np.isfinite(top).all():
        raise InputError(
            "A point is so far from the data that its log-density does not fit in a float: "
            "check its units. If it is not far, the model has failed, and gives NaN."
        )
    return top


def softmax(log_weights: Floats, axis: int) -> Floats:
    """Probabilities from log-weights, without ever forming 0/0."""
    weights = exp_above(log_weights - finite_max(log_weights, axis), LEAST_EXPONENT)
    weights /= weights.sum(axis=axis, keepdims=True)
    return weights


def log_odds(log_joint: Floats) -> Floats:
    """ln(p / (1 − p)) from (classes, points). It ranks as p does, also where p would round to 1."""
    before, after = np.full((2, *log_joint.shape), -np.inf)
    before[1:] = np.logaddexp.accumulate(log_joint[:-1], axis=0)
    after[:-1] = np.logaddexp.accumulate(log_joint[:0:-1], axis=0)[::-1]
    others = np.logaddexp(before, after)
    return np.asarray(log_joint - np.where(np.isneginf(log_joint), 0.0, others))
