"""A labeled table."""

import hashlib
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from uncertainty.arrays import Bools, Floats, Ints, Rows, label_positions
from uncertainty.data import frames
from uncertainty.data.columns import Columns, Tie, checked_amounts
from uncertainty.data.encoding import Encoding
from uncertainty.data.grid import Grid
from uncertainty.data.labels import (
    NO_CLASSES,
    TASKS,
    amount_array,
    encode_labels,
    label_array,
    looks_measured,
)
from uncertainty.data.missing import gap_codes
from uncertainty.data.rows import N_HELD_OUT, LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.splitter import Splitter
from uncertainty.data.table_cache import kept_with_table
from uncertainty.data.ties import Ties, find_ties
from uncertainty.errors import InputError, listed, one_of

# A KDE in many dimensions takes training times test points, so a split's defaults stop here.
MOST_TRAINING_ROWS, MOST_TEST_ROWS = 8000, 4000


class Dataset:
    """Rows with a class label each, or a measured target. It keeps a read-only copy of both.

    Each column has a role: a number, a category, free text, an id, the groups or the time. ``X``
    holds the features that vary, as floats if all are numbers, and otherwise as a frame. `notes`
    says what was guessed and what was left out.

    Parameters
    ----------
    X : (rows, columns)
        A data frame of any library, an array, a sparse matrix or a list of texts. It may have gaps.
    y : (rows,)
        Labels, as text or whole numbers.
    task
        ``"regression"`` takes ``y`` as a measured number, for `fit_regression`.
    groups, time
        A column's name, or a value for each row. Rows of one group, and copies of a row, are never
        split between training and testing. With a time, the latest rows are held out. None
        guesses, and False turns the guess off.
    missing
        Numbers that stand for a gap, besides −999 and the like. False keeps even those.
    features
        Columns by name or position. By default, all but ids, the groups and the time.
    feature_names
        Names for all columns of ``X``. By default, those of a data frame.
    label_name, title, notes
        What figures and exports call the label and the table, and remarks to show with them.

    Attributes
    ----------
    X, y, classes, feature_names
        The features, the labels, the sorted classes, and the features' names.

    Examples
    --------
    >>> Dataset([[0, 7], [1, 7], [2, 7]], ["a", "a", "b"], feature_names=["u", "v"]).dropped
    ('v',)
    """

    truth = None  # Nobody knows a table's true probabilities.

    def __init__(
        self,
        X: Rows,
        y: ArrayLike,
        *,
        task: str = "classification",
        groups: Tie = None,
        time: Tie = None,
        missing: Sequence[float] | Literal[False] | None = None,
        features: Sequence[str | int] | None = None,
        feature_names: Sequence[str] | None = None,
        label_name: str = "class",
        title: str = "Table",
        notes: Sequence[str] = (),
    ) -> None:
        self.task = one_of("task", task, TASKS)
        self._adopt(columns := Columns(X, feature_names, features, groups, time), y)
        self.index: pd.Index = X.index if hasattr(X, "iloc") else pd.RangeIndex(len(self.y))
        if not columns.features:
            unused = listed([*(f"{name} (constant)" for name in self.dropped), *columns.left_out])
            raise InputError(f"No column can be a feature ({unused}): choose one that varies.")
        self.label_name, self.title, self.given_notes = label_name, title, tuple(notes)
        self._finds_copies, self._missing = groups is not False, missing
        is_declared = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
        name, counts = str(getattr(y, "name", "")), np.bincount(self.codes)
        self._looks_measured = not is_declared and looks_measured(name, self.classes, counts)

    def _adopt(self, columns: Columns, y: ArrayLike) -> None:
        self._columns, self.y = columns, (amount_array if self.is_measured else label_array)(y)
        if self.y.shape != (len(columns.X),):
            raise InputError(
                f"y needs a label for each of {len(columns.X)} rows, not {self.y.shape}."
            )
        strata = NO_CLASSES.repeat(len(self.y)) if self.is_measured else self.y
        self.classes, self.codes = encode_labels(strata, may_be_one=True)
        self.y.flags.writeable = self.codes.flags.writeable = False
        self.X: Rows = columns.X
        self.feature_names, self.dropped = columns.features, columns.constant
        self.kinds, self.is_frame = columns.kinds, columns.is_frame

    def __len__(self) -> int:
        return len(self.X)

    n_rows = property(__len__)

    @property
    def is_measured(self) -> bool:
        return self.task == "regression"

    @property
    def dataset(self) -> "Dataset":
        return self

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} × {len(self.feature_names)}, {self.digest}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        """A fingerprint of every value and name."""
        names = self.feature_names, self.dropped, self.label_name, self.title, self.given_notes
        content = hashlib.sha256(repr((names, self.classes.tolist())).encode())
        is_array = isinstance(self.X, np.ndarray)
        content.update(self.X.data if is_array else frames.cell_hashes(self.X).data)
        content.update((self.y if self.is_measured else self.codes).data)
        for part in (self._ties.groups, self._ties.time):
            content.update(b"" if part is None else part.tobytes())
        content.update(b"" if is_array else repr(self.kinds).encode())
        return content.hexdigest()[:32]

    @cached_property
    def notes(self) -> list[str]:
        """What was guessed or adjusted, a sentence each."""
        notes = list(self.given_notes)
        if unused := self._columns.left_out:
            notes.append(f"Not used as features: {listed(unused)}.")
        if self.dropped:
            notes.append(f"Dropped for being constant in all rows: {listed(self.dropped)}.")
        if isinstance(self.X, np.ndarray) and np.isfinite(self.X).all():
            notes += self.encoding.notes
        if self.is_plain and (wild := int((~self.inliers).sum())):
            rows = "1 row is a wild outlier" if wild == 1 else f"{wild} rows are wild outliers"
            notes.append(f"{rows}: the window and the spreads follow the bulk of the data.")
        return notes + self._ties.notes

    @cached_property
    def _ties(self) -> Ties:
        groups, time = self._columns.groups, self._columns.time
        return find_ties(self.X, self.codes, groups, time, of_copies=self._finds_copies)

    @cached_property
    def splitter(self) -> Splitter:
        amounts = self.y if self.is_measured else None
        return Splitter(self.codes, self._ties.groups, self._ties.time, amounts)

    @cached_property
    def is_plain(self) -> bool:
        """Whether every feature has a number in every row."""
        is_finite = isinstance(self.X, np.ndarray) and np.isfinite(self.X).all()
        return bool(is_finite and self.encoding.is_plain)

    @cached_property
    def table(self) -> Rows:
        """The rows as they came, with types and constant columns, but no ids, groups or time."""
        return self._columns.table()

    def require_classes(self) -> None:
        """Refuse unless a classifier can be fitted. Held-out rows need not pass this."""
        if self.is_measured:
            raise InputError(
                f"{self.label_name} is taken as a measured number, and a classifier needs classes: "
                'use fit_regression, or read the table with task="classification".'
            )
        encode_labels(self.classes)
        if self._looks_measured:
            raise InputError(
                f"y looks measured ({len(self.classes)} whole numbers in a row), and a classifier "
                "needs classes: if they are classes, pass them as text or as a pandas category."
            )

    def features_of(self, X: ArrayLike) -> Rows:
        """New rows in the form of ``X``. A frame is matched by name."""
        return self._columns.features_of(X)

    def like_table(self, X: ArrayLike) -> Rows:
        """New rows with the columns of `table`. A frame is matched by name."""
        return self._columns.like(self.table, X)

    def encoding_of(self, X: Rows, codes: Ints) -> Encoding:
        return Encoding(X, codes, self.feature_names, self.kinds, self._missing)

    @cached_property
    def encoding(self) -> Encoding:
        return self.encoding_of(self.X, self.codes)

    @cached_property
    def inliers(self) -> Bools:
        """Which rows hold no wild value."""
        inliers, by_class = np.empty(len(self), bool), np.argsort(self.codes, kind="stable")
        inliers[by_class] = np.concatenate(self.encoding.spreads.inliers, axis=1)[0]
        return inliers

    def numbers_in(self, place: int) -> Floats:
        """One feature of every row, with NaN in its gaps, or a refusal if it is no number."""
        if self.kinds[place] != "number":
            raise InputError(
                f"Column {self.feature_names[place]} does not hold numbers, which an axis needs: "
                "choose another."
            )
        column = frames.take_columns(self.X, [place])
        if isinstance(column, pd.DataFrame):
            numbers = checked_amounts(self.feature_names[place], column.iloc[:, 0])
        else:
            numbers = (column.toarray() if hasattr(column, "toarray") else column)[:, 0]
        return np.where(np.isin(numbers, gap_codes(numbers, self._missing)), np.nan, numbers)

    def _changed(self, columns: Columns, rows: Ints) -> "Dataset":
        other = object.__new__(Dataset)
        other.task = self.task
        other._adopt(columns, self.y[rows])
        other.index, other._looks_measured = self.index[rows], self._looks_measured
        other.label_name, other.title, other._missing = self.label_name, self.title, self._missing
        other.given_notes, part = self.given_notes, self.splitter[rows]
        # Only the whole table can tell copies from rows that meet in a few columns.
        other._ties = Ties(part.groups, part.time, self._ties.notes)
        return other

    def of_rows(self, rows: Ints) -> "Dataset":
        """A table of its own, so that not even its encoding comes from the other rows."""
        return self._changed(self._columns.of_rows(rows), rows)

    def derived(self, X: Rows, names: Sequence[str], notes: Sequence[str] = ()) -> "Dataset":
        """The same rows with other features, and with ``notes`` beside this table's."""
        other = self._changed(Columns(X, names, range(len(names))), np.arange(len(self)))
        other.given_notes += tuple(notes)
        return other

    def with_all_columns(self) -> "Dataset":
        """For a model that picks its own columns, among them perhaps the time or an id."""
        if (columns := self._columns).is_whole:
            return self
        names = columns.names if columns.is_named else None
        every = Columns(columns.given, names, range(len(columns.names)))
        return self._changed(every, np.arange(len(self)))

    def take(self, rows: Ints) -> LabeledRows:
        X, part = frames.take_rows(self.X, rows), self.splitter[rows]
        index = self.index[rows]
        return LabeledRows(X, self.y[rows], part.codes, rows, index, part.groups, part.time)

    def _order(self, n: int, seed: int) -> Ints:
        return self.splitter.order(n, random_stream(seed, Stream.SAMPLE))

    def _divided(self, n_second: int, seed: int) -> tuple[Ints, Ints]:
        """Both ends of one order, so that the second part stays put as the first is drawn from."""
        order = self._order(len(self), seed)
        is_second = np.arange(len(self)) >= len(self) - n_second
        if not self.splitter.is_independent:
            rng = random_stream(seed, Stream.SAMPLE, member=1)
            is_second = self.splitter.aside(n_second / len(self), rng)[order]
        return order[~is_second], order[is_second]

    def draw(self, n: int, seed: int) -> LabeledRows:
        return self.take(self._order(n, seed))

    def test_rows(self, most: int | None = N_HELD_OUT) -> LabeledRows:
        rows = random_stream(0, Stream.TEST).permutation(len(self))
        if self.splitter.latest.any():
            rows = rows[self.splitter.latest[rows]]
        return self.take(np.sort(rows[:most]))

    def all_test_rows(self) -> LabeledRows:
        return self.take(np.arange(len(self)))

    def with_classes(self, classes: Sequence[object]) -> "Dataset":
        """The same, for a model with these sorted classes. Some may have no rows."""
        if len(classes) == len(self.classes):
            return self
        other = copy(self)
        other.classes = np.array(classes)
        other.codes = label_positions(self.y, other.classes)
        for outdated in ("splitter", "digest"):
            vars(other).pop(outdated, None)
        return other

    def split(
        self, n_train: int | None, n_test: int | None, seed: int
    ) -> tuple[LabeledRows, LabeledRows]:
        if n_test is None:
            room = len(self) - (n_train or len(self.classes))
            n_test = max(1, min(len(self) // 3, MOST_TEST_ROWS, room))
        if n_train is None:
            n_train = max(len(self.classes), min(len(self) - n_test, MOST_TRAINING_ROWS))
        if n_train + n_test > len(self):
            raise InputError(
                f"The table has {len(self)} rows, too few for {n_train} training and {n_test} test "
                "rows: ask for fewer, or add rows."
            )
        train, test = self._divided(n_test, seed)
        _require_some(test)
        return self.take(train[:n_train]), self.take(np.sort(test))

    @kept_with_table(2)  # Every rerun of a page asks again.
    def _halves(self, seed: int) -> tuple["Dataset", Ints]:
        """The half that members train on, and the other rows."""
        train, rest = self._divided(min(len(self) - len(self.classes), len(self) // 2), seed)
        _require_some(rest[1:])
        return self.of_rows(train), rest

    def training_source(self, seed: int) -> "Dataset":
        return self._halves(seed)[0]

    def held_back(self, n: int, seed: int) -> tuple[LabeledRows, LabeledRows]:
        rest, rng = self._halves(seed)[1], random_stream(seed, Stream.CALIBRATION)
        rest = rest[self.splitter[rest].order(len(rest), rng)]
        is_test = np.arange(len(rest)) >= min(n, (len(rest) + 1) // 2)
        if not self.splitter.is_independent:
            is_test = self.splitter[rest].aside(0.5, rng)
        own, part = rest[~is_test], self.splitter[rest[~is_test]]
        _require_some(rest[is_test])
        calibration = own[part.thinned(part.step(), by_class=True)][:n]
        return self.take(calibration), self.take(rest[is_test][-N_HELD_OUT:])

    def require_plane(self) -> None:
        """Refuse unless there are exactly the two features that a map needs."""
        count = len(self.feature_names)
        if count < 2 and self.dropped:
            raise InputError(
                f"A map needs two features, but {listed(self.dropped)} is constant in all rows: "
                "choose another."
            )
        if count != 2:
            raise InputError(f"A map needs two features, and the table has {count}: choose two.")

    @cached_property
    def window(self) -> Grid:
        """A frame around the bulk of the rows."""
        self.require_plane()
        if not self.is_plain:
            return self.in_plane((0, 1)).window
        low, high = self.X[self.inliers].min(axis=0), self.X[self.inliers].max(axis=0)
        margin = np.maximum(0.15 * (high - low), self.encoding.units.spread)
        x, y = zip(low - margin, high + margin, strict=True)
        return Grid(x, y)

    def in_plane(self, places: Sequence[int], notes: Sequence[str] = ()) -> "Dataset":
        """Two features, in the rows that have both. A made-up value would be a false point."""
        X = np.column_stack([self.numbers_in(place) for place in places])
        names, is_whole = (
            [self.feature_names[place] for place in places],
            np.isfinite(X).all(axis=1),
        )
        if is_whole.all():
            return self.derived(X, names, notes)
        if not is_whole.any():
            raise InputError(f"No row has both {names[0]} and {names[1]}: choose other columns.")
        note = f"The maps leave out {(~is_whole).sum():,} rows that lack {' or '.join(names)}."
        return self.of_rows(np.flatnonzero(is_whole)).derived(X[is_whole], names, [*notes, note])


def _require_some(rows: Ints) -> None:
    if not len(rows):
        raise InputError(
            "The table has too few rows or groups to fit, calibrate and test on different ones: "
            "add some."
        )
