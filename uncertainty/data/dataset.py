"""A labeled table."""

import hashlib
from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from uncertainty.arrays import Bools, Floats, Ints, Labels, Rows, label_positions
from uncertainty.data import frames
from uncertainty.data.columns import Columns
from uncertainty.data.copies import copies_notes
from uncertainty.data.grid import Grid
from uncertainty.data.ids import id_notes
from uncertainty.data.labels import encode_labels, label_array
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.splits import N_HELD_OUT, LabeledRows, stratified_order
from uncertainty.data.spread import Spreads, measure_spreads
from uncertainty.data.table_cache import kept_with_table
from uncertainty.data.units import Units
from uncertainty.data.weights import WeightedPoints
from uncertainty.errors import InputError, listed

# A KDE in many dimensions takes training times test points, so a split's defaults stop here.
MOST_TRAINING_ROWS, MOST_TEST_ROWS = 8000, 4000


class Dataset:
    """Rows with a class label each. It keeps a read-only copy of both.

    If all cells are numbers, ``X`` is an array of floats, without the features that are constant in
    all rows. Otherwise ``X`` is the frame as it came, for a pipeline that can read it. `notes`
    says what was dropped, and warns of repeated rows and of features that look like ids.

    Parameters
    ----------
    X : (rows, features)
        An array of finite numbers, a data frame with any types and gaps, or a list of texts.
    y : (rows,)
        Labels of two or more classes, as text or whole numbers.
    feature_names
        By default, a data frame's column names.
    label_name, title, notes
        What figures and exports call the label and the table, and remarks to show with them.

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
        feature_names: Sequence[str] | None = None,
        label_name: str = "class",
        title: str = "Table",
        notes: Sequence[str] = (),
    ) -> None:
        self._columns = columns = Columns(X, feature_names)
        self.y = label_array(y)
        if self.y.shape != (len(columns.X),):
            raise InputError(
                f"y needs a label for each of {len(columns.X)} rows, not {self.y.shape}."
            )
        self.classes, self.codes = encode_labels(self.y)
        self.y.flags.writeable = self.codes.flags.writeable = False
        self.X: Rows = columns.X
        self.index: pd.Index = X.index if hasattr(X, "iloc") else pd.RangeIndex(len(self.y))
        self.is_plain, self.is_frame = columns.is_plain, columns.is_frame
        self.why_not_numbers = columns.refusal  # Empty if every cell is a number.
        self.feature_names, self.dropped = columns.features, columns.constant
        if not self.feature_names:
            raise InputError(
                f"Every feature is constant ({listed(self.dropped)}): choose one that varies."
            )
        self.label_name, self.title, self.given_notes = label_name, title, tuple(notes)

    def __len__(self) -> int:
        return len(self.X)

    n_rows = property(__len__)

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
        content.update(frames.cell_hashes(self.X).data if self.why_not_numbers else self.X.data)
        content.update(self.codes.data)
        return content.hexdigest()[:32]

    @cached_property
    def notes(self) -> list[str]:
        """What was adjusted, a sentence each."""
        notes = list(self.given_notes)
        if self.dropped:
            notes.append(f"Dropped for being constant in all rows: {listed(self.dropped)}.")
        if self.why_not_numbers:
            return notes + self._copies_notes
        if wild := int((~self.inliers).sum()):
            rows = "1 row is a wild outlier" if wild == 1 else f"{wild} rows are wild outliers"
            notes.append(f"{rows}: the window and the spreads follow the bulk of the data.")
        return notes + self._copies_notes + id_notes(self.feature_names, self.X)

    @cached_property
    def _copies_notes(self) -> list[str]:
        return copies_notes(self.X, self.codes)

    @cached_property
    def table(self) -> Rows:
        """The rows as they came, with their types and their constant columns."""
        return self._columns.table()

    def require_numbers(self) -> None:
        """Refuse, naming the column, unless every cell is a number."""
        if self.why_not_numbers:
            raise InputError(self.why_not_numbers)

    def numbers(self, X: ArrayLike) -> Floats:
        """New rows as floats in the order of ``feature_names``. A frame is matched by name."""
        self.require_numbers()
        return self._columns.numbers(X)

    def like_table(self, X: ArrayLike) -> Rows:
        """New rows with the columns of `table`. A frame is matched by name."""
        return self._columns.like(self.table, X)

    @cached_property
    def class_rows(self) -> list[Ints]:
        """The row numbers of each class."""
        return [np.flatnonzero(self.codes == code) for code in range(len(self.classes))]

    @cached_property
    def _spreads(self) -> Spreads:
        self.require_numbers()
        return measure_spreads([WeightedPoints.of(self.X[rows]) for rows in self.class_rows])

    @cached_property
    def inliers(self) -> Bools:
        """Which rows hold no wild value."""
        inliers = np.empty(len(self), bool)
        inliers[np.concatenate(self.class_rows)] = np.concatenate(self._spreads.inliers, axis=1)[0]
        return inliers

    @cached_property
    def units(self) -> Units:
        """Those in which an ensemble's members are fitted."""
        spread = self._spreads.pooled[0]
        return Units(np.median(self.X, axis=0), spread)

    def derived(
        self, X: Rows, y: Labels, feature_names: Sequence[str], notes: Sequence[str] = ()
    ) -> "Dataset":
        """Other rows or features under the same title, with this table's notes and ``notes``."""
        other = Dataset(
            X,
            y,
            feature_names=feature_names,
            label_name=self.label_name,
            title=self.title,
            notes=[*self.given_notes, *notes],
        )
        # Only the whole table can tell copies from rows that meet in a few columns.
        other._copies_notes = self._copies_notes
        other.index = self.index if len(other) == len(self) else other.index
        return other

    def units_of(self, fitting: LabeledRows) -> Units:
        """From the fitting rows alone: a scale that saw other rows would void the coverage."""
        X, codes = fitting.X, fitting.codes
        samples = [WeightedPoints.of(X[codes == code]) for code in range(codes.max() + 1)]
        return Units(np.median(X, axis=0), measure_spreads(samples).pooled[0])

    def _take(self, rows: Ints) -> LabeledRows:
        X = frames.take_rows(self.X, rows)
        return LabeledRows(X, self.y[rows], self.codes[rows], rows, self.index[rows])

    def _order(self, n: int, seed: int) -> Ints:
        return stratified_order(self.class_rows, n, random_stream(seed, Stream.SAMPLE))

    def draw(self, n: int, seed: int) -> LabeledRows:
        return self._take(self._order(n, seed))

    def test_rows(self) -> LabeledRows:
        rows = random_stream(0, Stream.TEST).permutation(len(self))[:N_HELD_OUT]
        return self._take(np.sort(rows))

    def all_test_rows(self) -> LabeledRows:
        return self._take(np.arange(len(self)))

    def with_classes(self, classes: Sequence[object]) -> "Dataset":
        """The same, for a model with these sorted classes. Some may have no rows."""
        if len(classes) == len(self.classes):
            return self
        self.notes  # noqa: B018 - Spreads are measured here, while every class has rows.
        other = copy(self)
        other.classes = np.array(classes)
        other.codes = label_positions(self.y, other.classes)
        for outdated in ("class_rows", "digest"):
            vars(other).pop(outdated, None)
        return other

    def split(
        self, n_train: int | None, n_test: int | None, seed: int
    ) -> tuple[LabeledRows, LabeledRows]:
        """Both ends of one stratified order, so that the test rows stay put as training grows."""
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
        order = self._order(len(self), seed)
        return self._take(order[:n_train]), self._take(np.sort(order[-n_test:]))

    @kept_with_table(2)  # Every rerun of a page asks again.
    def _halves(self, seed: int) -> tuple["Dataset", list[Ints]]:
        """The half that members train on, and each class's rows in the other half."""
        n_train = max(len(self.classes), (len(self) + 1) // 2)
        train, rest = np.split(self._order(len(self), seed), [n_train])
        if len(rest) < 2:
            raise InputError(
                f"The table's {len(self)} rows are too few to fit, calibrate and test on different "
                "ones: add rows."
            )
        # A table of its own, so that not even its units come from the other half.
        half = self.derived(frames.take_rows(self.X, train), self.y[train], self.feature_names)
        half.table = frames.take_rows(self.table, train)
        return half, [rest[self.codes[rest] == code] for code in range(len(self.classes))]

    def training_source(self, seed: int) -> "Dataset":
        return self._halves(seed)[0]

    def held_back(self, n: int, seed: int) -> tuple[LabeledRows, LabeledRows]:
        by_class, rng = self._halves(seed)[1], random_stream(seed, Stream.CALIBRATION)
        order = stratified_order(by_class, sum(map(len, by_class)), rng)
        calibration, test = np.split(order, [min(n, (len(order) + 1) // 2)])
        return self._take(calibration), self._take(test[-N_HELD_OUT:])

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
        if self.why_not_numbers:  # Gaps are no obstacle to a map, but text is.
            values = frames.frame_numbers(self.X.dropna())
            return self.derived(
                values, self.y[self.X.notna().all(axis=1)], self.feature_names
            ).window
        low, high = self.X[self.inliers].min(axis=0), self.X[self.inliers].max(axis=0)
        margin = np.maximum(0.15 * (high - low), self.units.spread)
        x, y = zip(low - margin, high + margin, strict=True)
        return Grid(x, y)
