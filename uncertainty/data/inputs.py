"""In what form a source's rows reach a model."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.source import Described
from uncertainty.data.splits import LabeledRows
from uncertainty.data.units import Units

Form = Literal["standardized", "numbers", "table"]
OWN_UNITS = Units(np.zeros(1), np.ones(1))


@dataclass(frozen=True, eq=False)
class Inputs:
    """Rows as ``standardized`` numbers, as ``numbers`` in their own units, or as the user's table.

    ``units`` replace the source's own, for a model that must learn nothing from the other rows.
    """

    source: Described
    form: Form = "standardized"
    units: Units | None = None

    def given(self, rows: LabeledRows) -> LabeledRows:
        """Rows drawn from the source, with all the columns and types that the model is to get."""
        if self.form != "table" or not self.source.dataset or rows.rows is None:
            return rows
        return replace(rows, X=take_rows(self.source.dataset.table, rows.rows))

    def fitted_to(self, fitting: LabeledRows) -> "Inputs":
        """The same, in units that come from these rows alone."""
        if self.form != "standardized":
            return self
        table = self.source.dataset
        return replace(self, units=table.units_of(fitting) if table else OWN_UNITS)

    def points(self, X: ArrayLike) -> Rows:
        """Checked rows for the model. A frame's columns are matched by name."""
        if self.form == "table":
            return self.source.like_table(X)
        numbers, table = self.source.numbers(X), self.source.dataset
        if self.form == "numbers":
            return OWN_UNITS.points(numbers)
        units = self.units or (table.units if table else None)
        return units.points(numbers) if units else numbers

    def cells(self, grid: Grid) -> Grid | Rows:
        """The grid for the model, or its points if the model takes a table."""
        self.source.require_plane()
        if self.form == "standardized" and self.source.dataset:
            return (self.units or self.source.dataset.units).grid(grid)
        return self.points(grid.points) if self.form == "table" else grid
