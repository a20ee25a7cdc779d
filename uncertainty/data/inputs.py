"""In what form a source's rows reach a model."""

from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Rows
from uncertainty.data.dataset import Dataset
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.source import Source
from uncertainty.data.splits import LabeledRows
from uncertainty.data.units import Units

Form = Literal["standardized", "numbers", "table"]


@dataclass(frozen=True, eq=False)
class Inputs:
    """Rows as ``standardized`` numbers, as ``numbers`` in their own units, or as the user's table.

    ``units`` replace the source's own, for a model that must learn nothing from the other rows.
    """

    source: Source
    form: Form = "standardized"
    units: Units | None = None

    @property
    def dataset(self) -> Dataset:
        return cast(Dataset, self.source)  # Only a table's rows have numbers.

    def given(self, rows: LabeledRows) -> LabeledRows:
        """Rows drawn from the source, with all the columns and types that the model is to get."""
        if self.form != "table" or rows.rows is None:
            return rows
        return replace(rows, X=take_rows(self.dataset.table, rows.rows))

    def fitted_to(self, fitting: LabeledRows) -> "Inputs":
        """The same, in units that come from these rows alone."""
        if self.form != "standardized":
            return self
        return replace(self, units=self.source.units_of(fitting))

    def points(self, X: ArrayLike) -> Rows:
        """Checked rows for the model. A frame's columns are matched by name."""
        if self.form == "table":
            return self.source.like_table(X)
        if self.form == "numbers":
            return Units(np.zeros(1), np.ones(1)).points(self.source.numbers(X))
        return (
            self.units.points(self.source.numbers(X)) if self.units else self.source.standardize(X)
        )

    def cells(self, grid: Grid) -> Grid | Rows:
        """The grid for the model, or its points if the model takes a table."""
        if self.form == "standardized":
            return self.units.grid(grid) if self.units else self.source.standardize_grid(grid)
        self.source.require_plane()
        return grid if self.form == "numbers" else self.points(grid.points)
