"""Held-out results from the saved outputs of a model that we never see."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NoReturn, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Labels
from uncertainty.data import outputs
from uncertainty.data.outputs import Outputs, row_blocks
from uncertainty.ensemble.held_out import HeldOut
from uncertainty.ensemble.scores import Block, Scores
from uncertainty.errors import InputError
from uncertainty.limits import FLOAT, Work
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.declaration import Background
from uncertainty.measures.predictions import Predictions

# The search for the upper entropy takes a sixth of a second for a single row of 1,000 classes.
SEARCHED, MOST_CLASSES_SEARCHED = ("upper_entropy", "entropy_gap"), 100
NEEDS_LABELS = "This needs labels: pass them, as in from_predictions(values, y)."


def _log_joint(values: Outputs, logits: bool) -> Floats:
    Work(memory=2 * FLOAT * values.size).require(
        f"Keeping all {values.size:,} predictions", "ask for measures, which come in blocks"
    )
    log_joint = values.swapaxes(1, 2).astype(np.float64, order="C")
    with np.errstate(divide="ignore"):
        return log_joint if logits else np.log(log_joint, out=log_joint)


def _said(values: Outputs, logits: bool) -> Predictions:
    return Predictions(len(values), values.shape[2], partial(_log_joint, values, logits))


class SavedScores(Scores):
    """Only a block of rows at a time is held in double precision."""

    def __init__(self, values: Outputs, logits: bool, index: pd.Index) -> None:
        def blocks() -> Iterator[Block]:
            return ((_said(values[:, rows], logits), Background()) for rows in row_blocks(values))

        is_large = values.size > outputs.BLOCK_VALUES
        super().__init__(_said(values, logits), None, index, blocks if is_large else None)

    def why_missing(self, measure_id: str) -> str | None:
        if measure_id in SEARCHED and self.predictions.n_classes > MOST_CLASSES_SEARCHED:
            title = MEASURES[measure_id].title
            return f"{title} takes too long with more than {MOST_CLASSES_SEARCHED} classes."
        return super().why_missing(measure_id)


class Unlabeled(HeldOut):
    """Predictions and their scores alone. ``y`` and ``members_correct`` are None."""

    @property
    def correct(self) -> NoReturn:
        raise InputError(NEEDS_LABELS)

    @property
    def label_probability(self) -> NoReturn:
        raise InputError(NEEDS_LABELS)

    def to_frame(self, measures: Iterable[str] | None = None) -> pd.DataFrame:
        """``predicted`` and the measures."""
        frame = self.scores.to_frame(measures)
        frame.insert(0, "predicted", self.predicted)
        return frame


def from_predictions(
    values: ArrayLike,
    y: ArrayLike | None = None,
    *,
    logits: bool = False,
    classes: ArrayLike | None = None,
    index: ArrayLike | None = None,
) -> HeldOut:
    """Judge a model from any framework by its outputs, on rows that it was not trained on.

    Parameters
    ----------
    values : (members, rows, classes) or (rows, classes)
        Probabilities, in any precision. One member has no epistemic measures. A read-only array,
        as from ``np.load(path, mmap_mode="r")``, is not copied.
    y : (rows,)
        The labels: classes, or positions of columns. Without them there are only predictions
        and measures.
    logits
        Whether ``values`` are logits or log-probabilities.
    classes
        The columns' names. By default those of a frame, or else 0, 1, …, or else the sorted labels.
    index
        The rows' ids. By default the index of ``values`` or ``y``, or else 0, 1, ….

    Returns
    -------
    HeldOut
        Like the result of `Ensemble.held_out`. `scorecard` and `plot_rejection` take it.

    Examples
    --------
    >>> import uncertainty as um
    >>> p = [[0.9, 0.1], [0.3, 0.7], [0.95, 0.05]]
    >>> held = um.from_predictions(p, ["cat", "dog", "dog"], index=["a", "b", "c"])
    >>> held.correct.tolist()
    [True, True, False]
    >>> held.label_issues().round(2)
      label predicted  suspicion
    c   dog       cat       0.95
    b   dog       dog       0.30
    a   cat       cat       0.10
    """
    frame = _frame_of(values)
    headings = None if frame is None else np.array(frame.columns.tolist())
    own = _own_index(frame, y)
    return judged(values, y, logits, classes, own if index is None else index, headings)


def judged(
    values: ArrayLike,
    y: ArrayLike | None,
    logits: bool,
    classes: ArrayLike | None,
    index: Any,
    headings: Labels | None,
) -> HeldOut:
    """`from_predictions`. A table's ``headings`` are the classes, unless the labels say not."""
    array = outputs.output_array(values)
    labels = None if y is None else outputs.one_for_each_row(y, array.shape)
    ids = _ids(index, array.shape[1])
    leading = outputs.check_outputs(array, logits=logits)
    if classes is None:
        names = outputs.guessed_classes(labels, array.shape[2], headings)
    else:
        names = outputs.checked_classes(classes, array.shape[2])
    scores, nothing = SavedScores(array, logits, ids), cast(Labels, None)
    if labels is None:
        return Unlabeled(scores, nothing, None, nothing, 0, nothing, names)
    codes = outputs.label_codes(labels, names)
    if classes is None:
        outputs.require_order(leading, codes, names)
    right = (leading == codes).mean(axis=0)
    return HeldOut(scores, right, None, names[codes], 0, codes, names)


def _frame_of(values: Any) -> pd.DataFrame | None:
    """The first member, if it has names for its rows and columns."""
    members = values if isinstance(values, list | tuple) else [values]
    if not (frames := [one for one in members if isinstance(one, pd.DataFrame)]):
        return None
    first = frames[0]
    if not all(
        first.index.equals(one.index) and first.columns.equals(one.columns) for one in frames
    ):
        raise InputError("The members' frames differ in their rows or columns: put them in order.")
    return first


def _own_index(frame: pd.DataFrame | None, y: Any) -> pd.Index | None:
    """One that only counts the rows says nothing about their order."""
    own = [one.index for one in (frame, y) if isinstance(one, pd.DataFrame | pd.Series)]
    own = [one for one in own if not one.equals(pd.RangeIndex(len(one)))]
    if len(own) == 2 and not own[0].equals(own[1]):
        raise InputError(
            "The predictions and the labels have different indexes: put the labels in the same "
            "order, as with y.loc[values.index]."
        )
    return own[0] if own else None


def _ids(index: Any, count: int) -> pd.Index:
    if index is None:
        return pd.RangeIndex(count)
    if np.ndim(index) != 1 or len(index) != count:
        raise InputError(f"The predictions have {count:,} rows, and need as many ids.")
    return index if isinstance(index, pd.Index) else pd.Index(index)
