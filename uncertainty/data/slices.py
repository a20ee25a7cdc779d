"""A plane or a line through a wider model: a feature or two vary, and the others are held."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from scipy.sparse import issparse

from uncertainty.arrays import Floats, Rows
from uncertainty.data.dataset import Dataset
from uncertainty.data.frames import as_pandas, labels_of, named_places, take_columns
from uncertainty.data.grid import Grid
from uncertainty.data.names import column_position, shortened
from uncertainty.data.planes import number_names
from uncertainty.data.source import Described, Source
from uncertainty.data.true_curves import WIDTH
from uncertainty.errors import InputError, listed
from uncertainty.limits import FLOAT, Work

MOST_NAMED, N_PLACES = 8, 101


@dataclass(frozen=True, eq=False)
class Section:
    """``rows`` are the source's under its feature names, and ``held`` has all but ``features``."""

    source: Source
    rows: pd.DataFrame
    features: tuple[str, ...]
    held: dict[str, Any]

    def points(self, cells: Floats) -> pd.DataFrame:
        """A whole row for each of the ``cells``, with the table's types."""
        Work(memory=4 * FLOAT * len(cells) * self.rows.shape[1]).require(
            f"A slice of {len(cells):,} cells and {self.rows.shape[1]:,} features",
            "use fewer cells",
        )
        columns: dict[str, Any] = dict(zip(self.features, np.atleast_2d(cells.T), strict=True))
        for name, value in self.held.items():
            columns[name] = _one_cell(value, self.rows[name]).repeat(len(cells)).array
        return pd.DataFrame(columns)[list(self.rows.columns)]

    def coordinates(self, X: Rows) -> Floats:
        """Rows of the source, seen along its features."""
        return np.asarray(_named(self.source, X)[list(self.features)].astype(np.float64))

    @property
    def caption(self) -> str:
        """What is held fixed, as a sentence."""
        values = [f"{name} = {_shown(value)}" for name, value in self.held.items()]
        return f"Held fixed: {listed(values, MOST_NAMED)}." if values else ""


class Slice(Section):
    """A plane."""

    @cached_property
    def window(self) -> Grid:
        if not self.held:
            whole, is_turned = self.source.window, self.features != self.source.feature_names
            return Grid(whole.y, whole.x, whole.shape[::-1]) if is_turned else whole
        plane = self.rows[list(self.features)].astype(np.float64)
        return Dataset(plane, self.source.all_test_rows().y, features=(0, 1)).window


class Line(Section):
    @cached_property
    def places(self) -> Floats:
        """Evenly over a curve's width, or over a feature's values without the wild ones."""
        if not (table := self.source.dataset):
            return np.linspace(0, WIDTH, N_PLACES)
        values = table.numbers_in(table.feature_names.index(self.features[0]))
        return np.linspace(*bulk_range(values[np.isfinite(values)]), N_PLACES)


def bulk_range(values: Floats) -> tuple[float, float]:
    """The least and the greatest value, but not far beyond the middle 98%."""
    low, high = np.quantile(values, [0.01, 0.99], method="nearest")
    reach = (high - low) / 2 or np.inf
    return float(max(values.min(), low - reach)), float(min(values.max(), high + reach))


def _table_line(table: Dataset, feature: str | int | None) -> Line:
    names, numbers = table.feature_names, number_names(table)
    name = next(iter(numbers), "") if feature is None else names[column_position(names, feature)]
    if name not in numbers:
        raise InputError(
            f"A line needs a feature that holds numbers: there are {listed(numbers) or 'none'}."
        )
    rows = _named(table, table.X)
    return Line(table, rows, (name,), {n: _typical(rows[n]) for n in names if n != name})


def line_of(source: Source, feature: str | int | None) -> Line:
    """Along a feature that holds numbers, by default the first."""
    if source.dataset:
        return _table_line(source.dataset, feature)
    return Line(source, pd.DataFrame(columns=list(source.feature_names)), source.feature_names, {})


def slice_of(source: Source, features: Sequence[str | int] | None, at: Any) -> Slice:
    """Check a user's two ``features``, and fill in what the row ``at`` leaves open."""
    names = source.feature_names
    if features is None or isinstance(features, str) or len(features) != 2:
        raise InputError(f"features must be two of the columns {listed(names)}.")
    x, y = (names[column_position(names, one)] for one in features)
    if x == y or len(set(names)) < len(names):
        raise InputError("A slice needs two different features, in a table without repeated names.")
    rows = _named(source, source.dataset.table if source.dataset else source.all_test_rows().X)
    for name in (x, y):
        if not types.is_numeric_dtype(column := rows[name].infer_objects()):
            raise InputError(
                f"Column {name} holds {types.infer_dtype(column)} values, and an axis needs "
                "numbers: choose another, and hold this one fixed with at=."
            )
    given = _values_at(source, at)
    held = {n: given[n] if n in given else _typical(rows[n]) for n in names if n not in (x, y)}
    return Slice(source, rows, (x, y), held)


def _named(source: Described, X: Rows) -> pd.DataFrame:
    """Rows as the source draws them, or with all of its table's columns."""
    frame, names = as_pandas(X), list(source.feature_names)
    if isinstance(frame, pd.DataFrame) and set(names) <= set(labels_of(frame)):
        frame = take_columns(frame, named_places(frame, names))  # With the table's own types.
    else:
        frame = source.features_of(X)
    return pd.DataFrame(frame.toarray() if issparse(frame) else frame).set_axis(names, axis=1)


def _values_at(source: Described, at: Any) -> dict[str, Any]:
    if at is None:
        return {}
    if isinstance(at, pd.DataFrame) and len(at) == 1:
        at = at.astype(object).iloc[0]
    names, dropped = source.feature_names, source.dataset.dropped if source.dataset else ()
    if isinstance(at, Mapping | pd.Series):
        values = {str(name): value for name, value in at.items()}
        # A whole row may have more columns, such as its label. Anything else is a slip.
        known = {*names, *dropped}
        if not values.keys() >= set(names) and (unknown := sorted(values.keys() - known)):
            raise InputError(f"at has no use for {listed(unknown)}: use {listed(names)}.")
        return values
    row = np.array(at, dtype=object).reshape(1, -1)
    if np.ndim(at) == 0 or row.size not in (len(names), len(names) + len(dropped)):
        raise InputError(f"at must be one row of {len(names)} values, or a dict of some by name.")
    return dict(_named(source, row).iloc[0].items())  # type: ignore[arg-type]


def _typical(column: pd.Series) -> Any:
    """The median of numbers and dates, or else the commonest value."""
    filled = column.infer_objects().dropna()
    if filled.empty:
        return column.iloc[0]
    if filled.dtype.kind in "iufmM":
        return filled.median()
    return filled.iloc[int(np.argmax(filled.astype(str) == filled.astype(str).mode()[0]))]


def _one_cell(value: Any, column: pd.Series) -> pd.Series:
    """``value`` in the column's type, unless that would change it, as it would a median of 2.5."""
    cell = pd.Series([value])
    if isinstance(column.dtype, pd.CategoricalDtype):
        if not (pd.isna(value) or value in column.dtype.categories):
            known = listed(list(column.dtype.categories))
            raise InputError(f"Column {column.name} has no category {value!r}: use {known}.")
    elif column.dtype.kind in "iufb" and isinstance(value, str):
        raise InputError(f"Column {column.name} holds numbers, so it cannot be held at {value!r}.")
    elif column.dtype.kind in "iub" and (pd.isna(value) or value % 1):
        return pd.Series([np.nan if pd.isna(value) else value], dtype=np.float64)
    return cell.astype(column.dtype)


def _shown(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float | np.floating) else shortened(str(value), 24)
