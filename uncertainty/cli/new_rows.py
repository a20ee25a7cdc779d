"""New rows for a fitted model, read block by block so that a file of any length fits in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from uncertainty.arrays import Floats, Ints
from uncertainty.cli.sources import column_or_position
from uncertainty.data import Source
from uncertainty.data.names import column_names, find_column, match_name, tidy
from uncertainty.data.tables.cells import Block, OpenTable
from uncertainty.data.tables.columns import Column, Tally, choose_marks, feature_faults
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.formats import open_table
from uncertainty.data.tables.numbers import as_typed
from uncertainty.data.tables.table import Table
from uncertainty.errors import InputError, listed


@dataclass(frozen=True)
class NewRows:
    """Consecutive rows. One with a reason has no usable features."""

    rows: Ints
    X: Floats
    reasons: list[str]
    labels: list[str] | None
    kept: list[list[str]]  # Each kept column's cells, as typed.


class RowStream:
    """The features of ``source`` in a file. ``training`` is the table that it came from, if any.

    It reads the file twice: first to settle the decimal marks, which any row may decide.
    ``keep`` names the columns to copy, or gives their positions.
    """

    def __init__(
        self,
        file: BinaryIO,
        dialect: Dialect,
        source: Source,
        training: Table | None,
        keep: Sequence[str] = (),
    ) -> None:
        self._table = table = open_table(file, dialect)
        self._names = column_names(table.headings)
        places, self._label, notes = _match_columns(table, source, training)
        wanted = (find_column(self._names, column_or_position(self._names, one)) for one in keep)
        self._kept = list(dict.fromkeys(wanted))
        self.kept_names = [self._names[place] for place in self._kept]
        self.has_labels = self._label is not None
        tallies, self.n_rows = [Tally() for _ in self._names], 0
        for block in table.blocks():
            self.n_rows += len(block.rows)
            for tally, column in zip(tallies, map(Column, self._names, block.columns), strict=True):
                tally.add(column, block.rows)
        if not self.n_rows:
            raise InputError("The table has no rows of data.")
        choices = list(choose_marks(tallies, table.dialect))
        self._marks = {place: choices[place][0] for place in places}
        self.notes = (*table.notes, *notes, *filter(None, (choices[place][1] for place in places)))

    def __iter__(self) -> Iterator[NewRows]:
        return map(self._new_rows, self._table.blocks())

    def _new_rows(self, block: Block) -> NewRows:
        columns = [Column(self._names[p], block.columns[p], m) for p, m in self._marks.items()]
        reasons = [block.flaws.get(row, "") for row in block.rows.tolist()]
        usable = np.array([not reason for reason in reasons])
        for place, reason, _ in feature_faults(columns, usable):
            reasons[place] = reason
        labels = None
        if self._label is not None:
            labels = [tidy(as_typed(x)) for x in block.columns[self._label].cast("str").to_pylist()]
        X, kept = (
            np.column_stack([c.values for c in columns]),
            [_typed(block.columns[p]) for p in self._kept],
        )
        return NewRows(block.rows, X, reasons, labels, kept)


def _typed(cells: pa.Array) -> list[str]:
    if not pa.types.is_floating(cells.type):
        return list(map(as_typed, cells.to_pylist()))
    # pandas stores whole ids as floats once one of them is missing.
    values = cells.to_numpy(zero_copy_only=False)
    return ["" if np.isnan(x) else np.format_float_positional(x, trim="-") for x in values]


def _match_columns(
    table: OpenTable, source: Source, training: Table | None
) -> tuple[list[int], int | None, list[str]]:
    """Where the features and the label are: by name, or by position if a table has no names."""
    names, notes, features = list(column_names(table.headings)), [], source.feature_names
    if not any(table.headings) or (training and training.dialect.header is False):
        columns = training.names if training else (*features, source.label_name)
        unlabeled = [name for name in columns if name != source.label_name]
        used = [name for name in columns if name in features]
        layouts = [one for one in (columns, unlabeled, used) if len(one) == len(names)]
        if not layouts:
            raise InputError(
                f"Without a header in both tables, columns are matched by position, but there are "
                f"{len(names)} here and {len(columns)} in training: give both a header."
            )
        names = list(layouts[0])
        notes.append(f"Without a header in both tables, the columns are taken as {listed(names)}.")
    places = [match_name(names, feature) for feature in features]
    if absent := [name for name, at in zip(features, places, strict=True) if at is None]:
        raise InputError(
            f"The model needs the column {listed(absent)}, but the table has only {listed(names)}."
        )
    found = [place for place in places if place is not None]
    if len(set(found)) < len(found):
        raise InputError("Two features differ only by case, and the table has one: add the other.")
    label = match_name(names, source.label_name)
    return found, None if label in found else label, notes
