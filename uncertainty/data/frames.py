"""Rows as a user hands them over: any library's data frame, an array, or a list of texts."""

from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_matrix, issparse

from uncertainty.arrays import Bools, Ints, Rows, refuse_nat
from uncertainty.data.roles import numbers_of
from uncertainty.errors import InputError, listed


class SparseRows(csr_matrix):
    """A sparse matrix with a length, as all other rows have."""

    def __len__(self) -> int:
        return int(self.shape[0])


def is_frame(X: object) -> bool:
    return not isinstance(X, np.ndarray) and nw.dependencies.is_into_dataframe(X)


def _is_foreign(X: object) -> bool:
    return not isinstance(X, pd.DataFrame) and is_frame(X)


def as_pandas(X: Rows) -> Rows:
    """Another library's frame as one of pandas. Anything else stays as it is."""
    return nw.from_native(X, eager_only=True).to_pandas() if _is_foreign(X) else X


def in_library_of(other: Rows, frame: pd.DataFrame) -> Rows:
    if not _is_foreign(other):
        return frame
    cells = pa.Table.from_pandas(frame, preserve_index=False)
    return nw.from_arrow(cells, backend=nw.get_native_namespace(other)).to_native()


def labels_of(X: Rows) -> list[str]:
    """A frame's column names. Other rows have none."""
    labels = nw.from_native(X).columns if _is_foreign(X) else getattr(X, "columns", ())
    return list(map(str, labels))


def is_documents(X: object) -> bool:
    """Whether ``X`` has one text or dict for each row, as scikit-learn's vectorizers take."""
    if not isinstance(X, list | tuple | pd.Series | np.ndarray) or getattr(X, "ndim", 1) != 1:
        return False
    return any(isinstance(row, str | Mapping) for row in X)


def take_rows(X: Rows, chosen: Ints | Bools) -> Rows:
    if isinstance(X, list | tuple):
        return [X[row] for row in np.arange(len(X))[chosen]]
    if _is_foreign(X):
        return nw.from_native(X, eager_only=True)[np.arange(len(X))[chosen]].to_native()
    return X.iloc[chosen] if hasattr(X, "iloc") else X[chosen]


def take_columns(X: Any, places: Sequence[int] | None) -> Any:
    if places is None:
        return X
    if _is_foreign(X):
        return nw.from_native(X, eager_only=True)[:, list(places)].to_native()
    if hasattr(X, "iloc"):
        return X.iloc[:, list(places)]
    return (X if issparse(X) else np.asarray(X))[:, list(places)]


def name_faults(X: object) -> None:
    """Before scikit-learn's checks, which name no column, and take NaT for a number."""
    for name, column in X.items() if isinstance(X, pd.DataFrame) else ():
        if (values := numbers_of(column)) is None:
            raise InputError(
                f"Column {name} does not hold real numbers: encode it, or make a Dataset of the "
                "table and let fit_ensemble do so."
            )
        if not (is_finite := np.isfinite(values)).all():
            row = int(is_finite.argmin())
            fault = "has no value (NaN)" if np.isnan(values[row]) else "contains infinity"
            raise InputError(f"Column {name} {fault} in row {column.index[row]}: replace it.")
    refuse_nat("X", X)


def named_places(X: Any, names: Sequence[str]) -> list[int] | None:
    """Where ``X`` has the columns ``names``. None says to go by position."""
    if not (given := labels_of(X)) or given == list(names):
        return None
    places = {name: place for place, name in enumerate(given)}
    if missing := [name for name in names if name not in places]:
        if isinstance(getattr(X, "columns", None), pd.RangeIndex):
            return None
        raise InputError(f"X lacks the column {listed(missing)}. It has {listed(given)}.")
    if len(places) < len(given) and (twice := [name for name in names if given.count(name) > 1]):
        raise InputError(f"X has two columns called {twice[0]}: rename or drop one.")
    return [places[name] for name in names]


def cell_hashes(X: Rows) -> np.ndarray:
    """A number for each cell that only equal cells share, (rows, columns)."""
    if issparse(X):  # One number stands for a whole row.
        return cell_hashes(X @ np.random.default_rng(0).random(X.shape[1]))
    if isinstance(X := as_pandas(X), pd.DataFrame):
        return np.hstack([cell_hashes(column) for _, column in X.items()])
    cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    flat = cells.ravel()
    if cells.dtype.kind not in "biufmM":  # A cell may hold anything, even a list.
        flat = np.array(list(map(str, flat)), dtype=object)
    return pd.util.hash_array(flat, categorize=False).reshape(len(cells), -1)
