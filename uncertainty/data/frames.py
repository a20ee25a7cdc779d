"""Rows as a user hands them over: a data frame, an array, or a list of texts."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from uncertainty.arrays import Bools, Floats, Ints, Rows, refuse_nat
from uncertainty.errors import InputError, listed


def is_documents(X: object) -> bool:
    """Whether ``X`` has one text or dict for each row, as scikit-learn's vectorizers take."""
    if not isinstance(X, list | tuple | pd.Series | np.ndarray) or getattr(X, "ndim", 1) != 1:
        return False
    return any(isinstance(row, str | Mapping) for row in X)


def take_rows(X: Rows, chosen: Ints | Bools) -> Rows:
    if isinstance(X, list | tuple):
        return [X[row] for row in np.arange(len(X))[chosen]]
    return X.iloc[chosen] if hasattr(X, "iloc") else X[chosen]


def holds_plain_numbers(frame: pd.DataFrame) -> bool:
    return all(map(types.is_numeric_dtype, frame.infer_objects().dtypes))


def frame_numbers(frame: pd.DataFrame) -> Floats:
    """The frame as floats, or a refusal that names the first column that cannot be."""
    gaps = frame.isna().to_numpy()  # Converted first, NaT would be the number −9.2e18.
    if gaps.any():
        row, place = np.argwhere(gaps)[0]
        raise InputError(
            f"Column {frame.columns[place]} has no value (NaN) in row {frame.index[row]}: fill or "
            "drop such rows, or use a pipeline that imputes them."
        )
    if (values := _floats(frame)) is None:
        columns = [frame.iloc[:, place] for place in range(frame.shape[1])]
        # Dates are numbers to NumPy only where no other kind stands beside them.
        at_fault = next(c for c in columns if c.dtype.kind in "mMc" or _floats(c) is None)
        raise InputError(
            f"Column {at_fault.name} holds {types.infer_dtype(at_fault)} values, not real numbers: "
            "leave it out, or use a pipeline that encodes it."
        )
    if np.isinf(values).any():
        row, place = np.argwhere(np.isinf(values))[0]
        raise InputError(
            f"Column {frame.columns[place]} contains infinity in row {frame.index[row]}: remove or "
            "replace it."
        )
    return values


def name_faults(X: object) -> None:
    """Before scikit-learn's checks, which name no column, and take NaT for a number."""
    if isinstance(X, pd.DataFrame):
        frame_numbers(X)
    refuse_nat("X", X)


def _floats(table: Rows) -> Floats | None:
    try:
        return None if np.iscomplexobj(table) else np.asarray(np.asarray(table), dtype=np.float64)
    except (TypeError, ValueError):
        return None


def named_places(X: Any, names: Sequence[str], *, is_strict: bool = False) -> list[int] | None:
    """Where ``X`` has the columns ``names``.

    None says to go by position: ``X`` has no names, or, unless ``is_strict``, none of these.
    """
    given = [str(label) for label in getattr(X, "columns", ())]
    if not given or given == list(names):
        return None
    places = {name: place for place, name in enumerate(given)}
    missing = [name for name in names if name not in places]
    if missing and isinstance(X.columns, pd.RangeIndex):
        return None
    if missing and not is_strict and places.keys().isdisjoint(names):
        warnings.warn(f"The columns {listed(given)} are taken as {listed(names)}.", stacklevel=4)
        return None
    if missing:
        raise InputError(f"X lacks the column {listed(missing)}. It has {listed(given)}.")
    if len(places) < len(given) and (twice := [name for name in names if given.count(name) > 1]):
        raise InputError(f"X has two columns called {twice[0]}: rename or drop one.")
    return [places[name] for name in names]


def take_columns(X: Any, places: list[int] | None) -> Any:
    if places is None:
        return X
    return X.iloc[:, places] if hasattr(X, "iloc") else np.asarray(X)[:, places]


def cell_hashes(X: Rows) -> np.ndarray:
    """A number for each cell that only equal cells share, (rows, columns)."""
    if isinstance(X, pd.DataFrame):
        columns = (X.iloc[:, place] for place in range(X.shape[1]))
        return np.hstack([cell_hashes(column) for column in columns])
    cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    flat = cells.ravel()
    if cells.dtype.kind not in "biufmM":  # A cell may hold anything, even a list.
        flat = np.array(list(map(str, flat)), dtype=object)
    return pd.util.hash_array(flat, categorize=False).reshape(len(cells), -1)
