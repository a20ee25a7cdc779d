"""In what form a source's rows reach a model."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.data.encoding import Encoding
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.rows import LabeledRows
from uncertainty.data.source import Described
from uncertainty.data.units import Units

Form = Literal["standardized", "numbers", "features", "table"]
OWN_UNITS = Units(np.zeros(1), np.ones(1))


@dataclass(frozen=True, eq=False)
class Inputs:
    """Rows encoded and ``standardized``, or as encoded ``numbers`` in their own units.

    A user's model gets the user's ``table``, or if it was fitted to them, the bare ``features``.
    ``learned`` replaces the table's own encoding, for a model that must know no other rows.
    """

    source: Described
    form: Form = "standardized"
    learned: Encoding | None = None

    @property
    def _encoding(self) -> Encoding | None:
        if self.form in ("features", "table") or not self.source.dataset:
            return None
        return self.learned or self.source.dataset.encoding

    @property
    def _units(self) -> Units:
        return self._encoding.units if self._encoding and self.form == "standardized" else OWN_UNITS

    @property
    def width(self) -> int:
        """How many numbers the model gets for each row."""
        return len(self._encoding.names if self._encoding else self.source.feature_names)

    def given(self, rows: LabeledRows) -> LabeledRows:
        """Rows drawn from the source, with all the columns and types that the model is to get."""
        if self.form != "table" or not self.source.dataset or rows.rows is None:
            return rows
        return replace(rows, X=take_rows(self.source.dataset.table, rows.rows))

    def fitted_to(self, fitting: LabeledRows) -> "Inputs":
        """The same, from these rows alone: a scale that saw others would void the coverage."""
        if self._encoding and (table := self.source.dataset):
            return replace(self, learned=table.encoding_of(fitting.X, fitting.codes))
        return replace(self, form="numbers") if self.form == "standardized" else self

    def points(self, X: ArrayLike) -> Rows:
        """Checked rows for the model. A frame's columns are matched by name."""
        if self.form == "table":
            return self.source.like_table(X)
        features = self.source.features_of(X)
        if self._encoding:
            return self._units.points(self._encoding.points(features))
        return OWN_UNITS.points(features) if self.form == "numbers" else features

    def training_points(self, X: Rows, codes: Ints) -> Rows:
        """`points` without gaps, unless the model is to get them."""
        if not self._encoding:
            return self.points(X)
        return self._units.points(self._encoding.training_points(X, codes))

    def fills(self, points: Grid | Rows) -> Floats | None:
        """Rows for `filled` to take values from, if these `points` need any."""
        if not self._encoding or isinstance(points, Grid) or not np.isnan(points).any():
            return None
        return self._units.points(self._encoding.fills)

    def cells(self, grid: Grid) -> Grid | Rows:
        """The grid for the model, or its points if the model takes more than two numbers."""
        self.source.require_plane()
        if self.form == "table" or self.width != 2:
            return self.points(grid.points)
        return self._units.grid(grid) if self._units is not OWN_UNITS else grid


def filled(points: Rows, fills: Floats | None, member: int) -> Rows:
    """With this member's own values in the gaps. So a gap shows as disagreement."""
    return (
        points if fills is None else np.where(np.isnan(points), fills[member % len(fills)], points)
    )
