"""A model's saved outputs and their labels: checked, and refused with the likely cause."""

from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linear_sum_assignment

from uncertainty.arrays import Ints, Labels, label_positions
from uncertainty.data.labels import encode_labels, label_array
from uncertainty.data.names import shared_words
from uncertainty.errors import InputError, listed

Outputs = NDArray[Any]  # (members, rows, classes), in the precision in which they were saved.

BLOCK_VALUES = 2**20
SUM_TOLERANCE = 0.02  # Wide enough for bfloat16, and for text with a few decimals.
MOST_CLASSES_REORDERED = 2000
SHAPES = "(members, rows, classes) or (rows, classes)"
AS_LOGITS = "logits=True (--logits)"
NAME_THEM = "name the classes in the order of the columns, with classes= (--classes)"


def row_blocks(values: Outputs) -> Iterator[slice]:
    n_members, n_rows, n_classes = values.shape
    size = max(1, BLOCK_VALUES // (n_members * n_classes))
    return (slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size))


def output_array(given: ArrayLike) -> Outputs:
    """With a first axis of members. What could still be changed is copied."""
    try:
        values = np.asarray(given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"The predictions are not one array of {SHAPES}: {error}") from error
    if values.dtype.kind not in "biuf":
        raise InputError(f"The predictions must be an array of numbers, of {SHAPES}.")
    if values.ndim not in (1, 2, 3) or not values.size:
        raise InputError(f"The predictions must have the shape {SHAPES}, not {values.shape}.")
    if values.ndim == 1 or values.shape[-1] == 1:
        raise InputError(
            f"The predictions have the shape {values.shape}, and need a column for each class. "
            "For two classes, stack 1 − p and p, or 0 and the logit."
        )
    values = values.copy() if values.flags.writeable else values
    return values[None] if values.ndim == 2 else values


def check_outputs(values: Outputs, *, logits: bool) -> Ints:
    """Refuse what is not of the stated kind. It returns each member's answers, (members, rows)."""
    leading, look_like_probabilities = [], True
    for rows in row_blocks(values):
        block = values[:, rows].astype(np.float64)
        if (is_broken := ~np.isfinite(block.max(axis=2))).any():
            member, row = np.argwhere(is_broken)[0]
            raise InputError(
                f"Member {member} has NaN or infinity in row {rows.start + row} (counted from 0): "
                "drop that row, or save the predictions in a higher precision."
            )
        if look_like_probabilities:
            with np.errstate(over="ignore"):
                is_off = (block.min(axis=2) < 0) | (np.abs(block.sum(axis=2) - 1) > SUM_TOLERANCE)
            look_like_probabilities = not is_off.any()
            if not (logits or look_like_probabilities):
                member, row = np.argwhere(is_off)[0]
                _refuse_row(values, member, rows.start + row)
        leading.append(block.argmax(axis=2))
    if logits and look_like_probabilities:
        raise InputError(f"Every row adds up to 1, as probabilities do: leave out {AS_LOGITS}.")
    return np.concatenate(leading, axis=1)


def _refuse_row(values: Outputs, member: int, row: int) -> NoReturn:
    own = values[member, row].astype(np.float64)
    where = f"Row {row} of member {member} (counted from 0)"
    if own.min() < 0:
        raise InputError(
            f"{where} holds {own.min():.3g}, which is no probability. For logits or "
            f"log-probabilities, add {AS_LOGITS}."
        )
    remedy = f"For logits, add {AS_LOGITS}."
    if np.abs(values[member].sum(axis=0, dtype=np.float64) - 1).max() <= SUM_TOLERANCE:
        remedy = "The columns do, so swap the last two axes: the classes come last."
    elif abs(own.sum() - 100) <= 100 * SUM_TOLERANCE:
        remedy = "Divide percentages by 100."
    elif own.max() <= 1:
        remedy = "Every class needs a column, and each row must belong to exactly one class."
    raise InputError(f"{where} adds up to {own.sum():.4g}, and not to 1. {remedy}")


def one_for_each_row(y: ArrayLike, shape: tuple[int, ...]) -> Labels:
    """The labels, for outputs of this ``shape``."""
    labels = label_array(np.asarray(y) if hasattr(y, "__array__") else y)
    if labels.ndim != 1:
        raise InputError(
            f"The labels have the shape {labels.shape}, and each row needs one. For one-hot "
            "labels, take argmax(axis=1)."
        )
    if len(labels) != shape[1]:
        remedy = "give a label for each row, in the same order"
        if len(labels) in (shape[0], shape[2]):
            remedy = f"put the axes in the order {SHAPES}"
        raise InputError(
            f"There are {len(labels):,} labels, but the predictions have {shape[1]:,} rows of "
            f"{shape[2]:,} classes: {remedy}."
        )
    return labels.astype(str) if labels.dtype.kind == "S" else labels


def checked_classes(classes: ArrayLike, count: int) -> Labels:
    names = label_array(classes)
    if names.shape != (count,):
        raise InputError(f"The predictions have {count:,} classes, but {names.size:,} are named.")
    if len(set(names.tolist())) < count:
        raise InputError("Two classes have the same name: give each column its own.")
    return names.astype(str) if names.dtype.kind == "S" else names


def label_codes(labels: Labels, classes: Labels) -> Ints:
    """Each label's column. Beside classes that are named, whole numbers may be positions."""
    distinct, inverse = encode_labels(labels, may_be_one=True)
    codes = _by_name(distinct, classes)
    if (codes < 0).all() and _are_positions(distinct, len(classes)):
        codes = distinct.astype(np.intp)
    if len(unknown := distinct[codes < 0]):
        raise InputError(
            f"The labels hold {listed(unknown.tolist(), 5)}, but the classes are "
            f"{listed(classes.tolist())}: drop those rows, or {NAME_THEM}."
        )
    return codes[inverse]


def _by_name(distinct: Labels, classes: Labels) -> Ints:
    """A file's header has the class 1 as text."""
    if (codes := label_positions(distinct, classes)).max() >= 0:
        return codes
    whole = distinct.astype(np.int64) if distinct.dtype.kind == "f" else distinct
    return label_positions(whole.astype(str), classes.astype(str))


def _are_positions(distinct: Labels, count: int) -> bool:
    return distinct.dtype.kind in "biuf" and 0 <= distinct[0] <= distinct[-1] < count


def guessed_classes(labels: Labels | None, count: int, headings: Labels | None) -> Labels:
    """The columns' ``headings`` if the labels use them, or positions, or the sorted labels."""
    distinct = None if labels is None else encode_labels(labels, may_be_one=True)[0]
    if headings is not None and headings.tolist() != list(range(count)):
        texts = list(map(str, checked_classes(headings, count)))
        shared = shared_words(texts)  # As in "probability_cat".
        for names in (headings, np.array([text.removeprefix(shared) for text in texts])):
            if distinct is None or _by_name(distinct, names).max() >= 0:
                return names
        if distinct is not None and _are_positions(distinct, count):
            return headings
    if distinct is not None and len(distinct) == count:
        return distinct.astype(np.int64) if distinct.dtype.kind == "f" else distinct
    if distinct is None or _are_positions(distinct, count):
        return np.arange(count)
    raise InputError(
        f"The predictions have {count:,} classes, but the labels are neither 0 to {count - 1} nor "
        f"{count:,} different ones. They are {listed(distinct.tolist())}: {NAME_THEM}."
    )


def require_order(leading: Ints, codes: Ints, classes: Labels) -> None:
    """Refuse a guessed order of the classes if another one fits far better than luck allows."""
    if (count := len(classes)) > MOST_CLASSES_REORDERED:
        return
    pairs = (leading * count + codes).ravel()
    shares = np.bincount(pairs, minlength=count**2).reshape(count, -1) / len(pairs)
    columns, order = linear_sum_assignment(shares, maximize=True)
    best, actual = shares[columns, order].sum(), shares.trace()
    if best - actual > 0.1 + 2 * (count / len(codes)) ** 0.5:
        raise InputError(
            f"If the columns are {listed(classes.tolist())}, {actual:.0%} of the answers are "
            f"right, but {best:.0%} if they are {listed(classes[order].tolist())}: "
            f"{NAME_THEM}."
        )
