"""A dataset's columns: their names and values, and the same columns of new rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Floats, Rows, finite_points
from uncertainty.data import frames
from uncertainty.errors import InputError


class Columns:
    """``X`` is the varying columns as floats. If that cannot be, ``refusal`` says why."""

    def __init__(self, X: Any, names: Sequence[str] | None) -> None:
        self._given: Rows = None
        values: Rows
        self.refusal, self.is_plain = "", True
        if isinstance(X, pd.DataFrame):
            values = self._given = X.copy()
            try:
                values, self.is_plain = frames.frame_numbers(X), frames.holds_plain_numbers(X)
            except InputError as error:
                self.refusal, self.is_plain = str(error), False
        elif frames.is_documents(X):
            values = self._given = pd.Series(X, copy=True)
            self.refusal = "X holds texts, not numbers: use a pipeline that vectorizes them."
            self.is_plain = False
        else:
            values = finite_points("X", X)
        self.is_frame = self._given is not None
        count = values.shape[1] if values.ndim == 2 else 1
        if count == 0:
            raise InputError("X has no features: choose at least one column.")
        self._labels = [str(label) for label in getattr(X, "columns", ())]
        self._is_named = bool(self._labels) or names is not None
        self._names = self._labels or [f"feature {place}" for place in range(count)]
        if names is not None:
            if len(names) != count:
                raise InputError(f"feature_names must name all {count} columns, not {len(names)}.")
            self._names = [str(name) for name in names]
        self.varying: Bools = np.ones(count, bool)
        self.X: Rows = values
        if not self.refusal and len(values):
            self.varying, self._first = values.min(axis=0) < values.max(axis=0), values[0].copy()
            self.X = np.array(values if self.varying.all() else values[:, self.varying], order="C")
            self.X.flags.writeable = False
        self.features = tuple(np.array(self._names)[self.varying].tolist())
        self.constant = tuple(np.array(self._names)[~self.varying].tolist())

    def table(self) -> Rows:
        """The columns as they came. An array that was given names becomes a frame."""
        if self._given is not None:
            return self._given
        values = self._with_constants(self.X)
        return pd.DataFrame(values, columns=self._names) if self._is_named else values

    def _with_constants(self, values: Floats) -> Floats:
        whole = np.tile(self._first, (len(values), 1))
        whole[:, self.varying] = values
        return whole

    def _matched(self, X: Any) -> Any:
        """A frame's columns in our order. It may lack the constant ones."""
        given = set(map(str, getattr(X, "columns", ())))
        if not given or (not self._is_named and given.isdisjoint(self._names)):
            return X
        names = self._names if given.isdisjoint(self._labels) else self._labels
        optional = set(np.array(names)[~self.varying].tolist())
        if not given >= optional:
            names = np.array(names)[self.varying].tolist()
        is_strict = self._given is not None and not isinstance(self._given.axes[-1], pd.RangeIndex)
        return frames.take_columns(X, frames.named_places(X, names, is_strict=is_strict))

    def numbers(self, X: Any) -> Floats:
        """The varying columns of new rows, which may or may not have the constant ones."""
        rows = self._matched(X)
        is_frame = isinstance(rows, pd.DataFrame)
        points = finite_points("X", frames.frame_numbers(rows) if is_frame else rows)
        if points.shape[1] == len(self.varying):
            return points[:, self.varying]
        return finite_points("X", points, len(self.features))

    def like(self, table: Rows, X: Any) -> Rows:
        """New rows in the form of ``table``, with their own types, gaps and index."""
        if table.ndim == 1:
            if not (frames.is_documents(X) or len(X) == 0):
                raise InputError("X must be a list of texts, as the dataset's rows are.")
            return pd.Series(X)
        if hasattr(X, "columns") and X.columns.equals(getattr(table, "columns", None)):
            return X
        rows = self._matched(X)
        if np.ndim(rows) != 2 or np.shape(rows)[1] not in (table.shape[1], len(self.features)):
            wanted = f"(points, {table.shape[1]})"
            raise InputError(f"X must have shape {wanted}, not {np.shape(rows)}.")
        if np.shape(rows)[1] < table.shape[1]:
            rows = self._with_constants(np.asarray(rows, np.float64))
        if isinstance(table, np.ndarray):
            return np.asarray(rows)
        return pd.DataFrame(rows).set_axis(table.columns, axis=1).infer_objects()
