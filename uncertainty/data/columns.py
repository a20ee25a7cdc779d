"""A dataset's columns: their names, roles and values, and the same columns of new rows."""

from collections.abc import Sequence
from copy import copy, deepcopy
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from uncertainty.arrays import Floats, Ints, Rows, points_with_gaps
from uncertainty.data import frames
from uncertainty.data.names import column_position
from uncertainty.data.roles import (
    IN_WORDS,
    Guess,
    Named,
    Role,
    amounts_of,
    guess_roles,
    kind_of,
    settle_roles,
)
from uncertainty.data.ties import Ties, find_ties
from uncertainty.errors import InputError

# A column's name or position, or a value for each row. None asks for a guess, and False for none.
Tie = str | int | ArrayLike | Literal[False] | None
NO_FEATURES = ("id", "group", "time", "clock")


class Columns:
    """``X`` holds the features: as floats if all are numbers, and otherwise as they came.

    ``table`` is what a user's model gets: all that was given but ids, groups and the time.
    """

    def __init__(
        self,
        X: Any,
        names: Sequence[str] | None = None,
        features: Sequence[str | int] | None = None,
        groups: Tie = None,
        time: Tie = None,
    ) -> None:
        self.is_frame = frames.is_frame(X) or frames.is_documents(X)
        self.given = given = _copied(X)
        if not (count := given.shape[1] if len(given.shape) == 2 else 1):
            raise InputError("X has no features: choose at least one column.")
        if names is not None and len(names) != count:
            raise InputError(f"feature_names must name all {count} columns, not {len(names)}.")
        self._labels = frames.labels_of(given)
        self.is_named = bool(self._labels) or names is not None
        self.names = list(map(str, self._labels if names is None else names))
        self.names = self.names or [f"feature {place}" for place in range(count)]
        listed = [features] if isinstance(features, str) else features
        chosen = None if listed is None else [column_position(self.names, one) for one in listed]
        named = self._named(groups), self._named(time)
        self.roles, *places = settle_roles(self._guesses(chosen, named), chosen, *named)
        self.groups, self.time = map(self._tie, ("groups", "time"), (groups, time), places)
        if chosen is None:
            chosen = [place for place, role in enumerate(self.roles) if role not in NO_FEATURES]
        self._kept, is_flat = sorted(set(chosen)), self._flat(chosen)
        self._places = [place for place, flat in zip(chosen, is_flat, strict=True) if not flat]
        self.features = tuple(self.names[place] for place in self._places)
        self.constant = tuple(
            self.names[p] for p, flat in zip(chosen, is_flat, strict=True) if flat
        )
        self.kinds: tuple[Role, ...] = tuple(self.roles[place] for place in self._places)
        self.X = self._features_in(given, self._places)
        if isinstance(self.X, np.ndarray):
            self.X.flags.writeable = False

    def _column(self, place: int) -> pd.Series:
        column = pd.DataFrame(frames.as_pandas(frames.take_columns(self.given, [place])))
        return column.iloc[:, 0].rename(self.names[place])

    def _named(self, tie: Tie) -> Named:
        if tie is None or isinstance(tie, str | int):
            return tie if tie is None or tie is False else column_position(self.names, tie)
        return False

    def _tie(self, name: str, tie: Tie, place: int | None) -> pd.Series | None:
        if place is not None or tie is None or tie is False:
            return None if place is None else self._column(place)
        if np.shape(tie) != (count := len(self.given),):
            raise InputError(
                f"{name} must name a column, or have a value for each of {count} rows."
            )
        return pd.Series(tie if isinstance(tie, pd.Series | pd.Index) else np.asarray(tie)).copy()

    def _guesses(self, chosen: list[int] | None, named: tuple[Named, ...]) -> list[Guess]:
        is_settled = chosen is not None and (None not in named or len(chosen) == len(self.names))
        if isinstance(self.given, pd.Series):
            return [Guess("text", "text")]
        if issparse(self.given) or (is_settled and isinstance(self.given, np.ndarray)):
            return [Guess("number", "number")] * len(self.names)
        columns = [column for _, column in pd.DataFrame(frames.as_pandas(self.given)).items()]
        return guess_roles(self.names, columns, list(map(kind_of, columns)))

    def _flat(self, places: list[int]) -> Sequence[bool]:
        """Which columns have one value in all rows. A gap counts as a value."""
        if issparse(self.given) or isinstance(self.given, pd.Series) or not len(self.given):
            return [False] * len(places)
        cells = frames.take_columns(self.given, places) if places else np.empty((1, 0))
        if not isinstance(cells, np.ndarray):
            cells = frames.cell_hashes(cells)
        return list(((cells == cells[0]) | ((cells != cells) & (cells[0] != cells[0]))).all(axis=0))

    @property
    def left_out(self) -> list[str]:
        """The columns that our models do not use, each with the reason."""
        pairs = zip(self.names, self.roles, strict=True)
        unused = [(name, role) for name, role in pairs if name not in self.constant]
        return [f"{name} ({IN_WORDS[role]})" for name, role in unused if role in IN_WORDS]

    @property
    def is_whole(self) -> bool:
        """Whether `table` has all the columns that were given."""
        return len(self._kept) == len(self.names)

    def table(self) -> Rows:
        """An array that was given names becomes a frame."""
        rows = self.given if self.is_whole else frames.take_columns(self.given, self._kept)
        if isinstance(rows, np.ndarray) and self.is_named:
            return pd.DataFrame(rows, columns=[self.names[place] for place in self._kept])
        return rows

    def of_rows(self, rows: Ints) -> Self:
        """With the same roles and features, whatever these rows alone would suggest."""
        other = copy(self)
        other.given, other.X = frames.take_rows(self.given, rows), frames.take_rows(self.X, rows)
        return other

    def _layout(self, X: Any) -> dict[int, int]:
        """From each of our places to that in ``X``, which has at least the features."""
        given, ours = frames.labels_of(X), range(len(self.names))
        if given and given == self._labels:
            return dict(enumerate(ours))
        names = self.names if set(given).isdisjoint(self._labels) else self._labels
        if given and (self.is_named or not set(given).isdisjoint(names)):
            wanted = [
                place for place in self._kept if place in self._places or names[place] in given
            ]
            if (found := frames.named_places(X, [names[place] for place in wanted])) is not None:
                return dict(zip(wanted, found, strict=True))
        for layout in (ours, self._kept, self._places):
            if np.shape(X)[1:] == (len(layout),):
                return {place: at for at, place in enumerate(layout)}
        raise InputError(f"X must have shape (points, {len(self.features)}), not {np.shape(X)}.")

    def features_of(self, X: Any) -> Rows:
        """New rows in the form of ``X``. A frame is matched by name."""
        if isinstance(self.given, pd.Series):
            return self.like(self.given, X)
        X = X if frames.is_frame(X) or issparse(X) or not self._are_numbers else _numbers(X)
        X = X if hasattr(X, "shape") else np.array(X, dtype=object)
        layout = self._layout(X)
        return self._features_in(X, [layout[place] for place in self._places])

    @property
    def _are_numbers(self) -> bool:
        return set(self.kinds) <= {"number"}

    def _features_in(self, X: Rows, places: list[int]) -> Rows:
        if isinstance(X, pd.Series):
            return X
        is_all = places == list(range(X.shape[1]))
        rows = frames.as_pandas(X if is_all else frames.take_columns(X, places))
        if issparse(rows):
            return frames.SparseRows(rows) if issparse(self.given) else rows.toarray()
        if not self._are_numbers:
            return pd.DataFrame(rows).set_axis(self.features, axis=1)
        if isinstance(rows, np.ndarray):
            return np.ascontiguousarray(rows, np.float64)
        values = np.empty(rows.shape)
        for own, name, (_, column) in zip(values.T, self.features, rows.items(), strict=True):
            own[:] = checked_amounts(name, column)
        return values

    def like(self, table: Rows, X: Any) -> Rows:
        """New rows in the form of ``table``, with their own types, gaps and index."""
        if isinstance(table, pd.Series):
            if not (frames.is_documents(X) or len(X) == 0):
                raise InputError("X must be a list of texts, as the dataset's rows are.")
            return pd.Series(X)
        if issparse(table) or issparse(X):
            return self.features_of(frames.SparseRows(X))
        X = X if hasattr(X, "shape") else pd.DataFrame(X)
        layout = self._layout(X)
        places = [layout.get(place, 0) for place in self._kept]
        if (
            type(X) is type(table)
            and not isinstance(X, pd.DataFrame)
            and len(layout) == len(places)
        ):
            return frames.take_columns(X, places)
        rows, known = pd.DataFrame(frames.as_pandas(X)).iloc[:, places], _first_row(table)
        for at, (place, dtype) in enumerate(zip(self._kept, known.dtypes, strict=True)):
            if place not in layout:
                rows.isetitem(at, known.iloc[:, at].repeat(len(rows)).array)
            elif isinstance(dtype, pd.CategoricalDtype):  # Some models go by its codes.
                codes = dtype.categories.get_indexer(pd.Index(rows.iloc[:, at], dtype=object))
                rows.isetitem(at, pd.Categorical.from_codes(codes, dtype=dtype))
        if isinstance(table, np.ndarray):
            return rows.to_numpy()
        rows = rows if frames.is_frame(X) else rows.infer_objects()
        return frames.in_library_of(table, rows.set_axis(known.columns, axis=1))


def ties_in(X: Rows, codes: Ints, groups: Tie, time: Tie) -> Ties:
    """For rows that go to a model as they are. Only a frame's columns are guessed at."""
    columns = Columns(X if frames.is_frame(X) else np.zeros((len(X), 1)), None, None, groups, time)
    features = columns.X if columns.is_frame and columns.features else X
    return find_ties(features, codes, columns.groups, columns.time, of_copies=groups is not False)


def checked_amounts(name: str, column: pd.Series) -> Floats:
    if (values := amounts_of(column)) is None:
        raise InputError(f"Column {name} must hold numbers, as it does in the table.")
    return values


def _first_row(table: Rows) -> pd.DataFrame:
    return pd.DataFrame(frames.as_pandas(frames.take_rows(table, np.arange(1))))


def _numbers(X: Any) -> Rows:
    """Whole rows of a frame, with its ids, may come as an array of objects."""
    return pd.DataFrame(X) if getattr(X, "dtype", None) == np.dtype(object) else points_with_gaps(X)


def _copied(X: Any) -> Rows:
    if frames.is_frame(X):
        return deepcopy(X)
    if frames.is_documents(X):
        return pd.Series(X, copy=True)
    return (
        frames.SparseRows(X, copy=True) if issparse(X) else np.array(points_with_gaps(X), order="C")
    )
