"""Class labels: what counts as one, and their positions."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Ints, Labels
from uncertainty.errors import InputError

LABEL_NAME = r"(?i:(class|label|target)(e?s|[ _.-]?(name|label|id))?)"
MOST_NUMBERS_ALWAYS_CLASSES = 20
TASKS = ("classification", "regression")
CLASSES_ONLY = "classes"  # The task of a command that has no use for amounts, and refuses them.
# With a measured target, all rows are one stratum. So what splits and resamples classes serves it.
NO_CLASSES = np.array(["all"])


def label_array(y: ArrayLike) -> Labels:
    """A copy of ``y`` as an array of text or of numbers."""
    if getattr(y, "shape", ())[1:] == (1,):
        y = np.asarray(y)[:, 0]
    if isinstance(y, np.ndarray) and y.dtype != object:
        return y.copy()
    # Converted in one step, a NaN or a number among text would silently become text.
    objects = np.array(y, dtype=object)
    if objects.ndim != 1:
        return objects
    labels = objects.tolist()
    refuse_missing_labels(labels)
    if len({isinstance(label, str) for label in labels}) > 1:
        raise InputError("y mixes text and numbers: use one kind of label.")
    return np.array(labels)


def refuse_missing_labels(labels: Iterable[object]) -> None:
    """Name the first row whose label is None, NaN or pandas' NA."""
    for row, label in enumerate(labels):
        if _is_missing(label):
            raise InputError(f"y contains NaN or None at row {row}: drop or label that row.")


def _is_missing(label: object) -> bool:
    try:
        return label is None or (not isinstance(label, np.ndarray) and bool(label != label))
    except TypeError:  # NA is neither true nor false.
        return True


def _distinct(y: Labels) -> tuple[Labels, Ints]:
    """Sorting much text is slow, and a thin sample nearly always holds every class."""
    if y.dtype.kind == "U" and len(y) > 1000:
        classes = np.unique(y[::37])
        codes = np.searchsorted(classes[:-1], y)
        if (classes[codes] == y).all():
            return classes, codes
    return np.unique(y, return_inverse=True)


def encode_labels(y: Labels, *, may_be_one: bool = False) -> tuple[Labels, Ints]:
    """The sorted classes, and each label's position among them."""
    if y.dtype.kind in "fO":
        refuse_missing_labels(y.tolist())
    try:
        classes, codes = _distinct(y)
    except TypeError as error:
        raise InputError("y mixes text and numbers: use one kind of label.") from error
    if y.dtype.kind == "f" and not np.isfinite(classes).all():
        raise InputError("y contains infinity: drop or label those rows.")
    if y.dtype.kind == "f" and (classes != classes.round()).any():
        raise InputError(
            "y is continuous, and a classifier needs classes: choose another label, or pass "
            'task="regression".'
        )
    if len(classes) < 2 - may_be_one:
        found = f"only one class, {classes[0]}" if len(classes) else "no rows"
        raise InputError(f"The data has {found}: a classifier needs two classes.")
    return classes, codes


def amount_array(y: ArrayLike) -> Floats:
    """A copy of a measured target."""
    labels = label_array(y)
    if labels.dtype.kind not in "iufb":
        raise InputError("A regression needs a number in y for each row, and y holds other values.")
    if not (is_finite := np.isfinite(labels)).all():
        raise InputError(f"y has NaN or infinity at row {is_finite.argmin()}: drop that row.")
    return labels.astype(np.float64)


def looks_measured(name: str, classes: Labels, counts: Ints) -> bool:
    """Whether sorted whole numbers are amounts, such as ages.

    Those fill a range. So do numbered classes, but they start at 0 or 1 and have no thin tail.
    """
    if classes.dtype.kind not in "iuf" or len(classes) <= MOST_NUMBERS_ALWAYS_CLASSES:
        return False
    steps = np.diff(classes.astype(np.float64))
    is_numbered = classes[0] in (0, 1) and (steps == 1).all() and 20 * counts.min() >= counts.max()
    if re.fullmatch(r"(?i)(.*[\W_])?(age|years|count|price|score)", name):
        return True
    is_called_so = re.fullmatch(LABEL_NAME, name) and "target" not in name.lower()
    return bool(np.median(steps) == steps.min() and not (is_numbered or is_called_so))
