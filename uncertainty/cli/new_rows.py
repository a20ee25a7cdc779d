"""New rows for a fitted model, read block by block so that a file of any length fits in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.cli.sources import column_or_position
from uncertainty.data import Source
from uncertainty.data.names import bare, column_names, find_column, match_name, tidy
from uncertainty.data.tables.cells import Block, OpenTable
from uncertainty.data.tables.columns import Column, Tally, choose_marks
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.features import as_numbers, junk_rows, like_categories
from uncertainty.data.tables.formats import open_table
from uncertainty.data.tables.numbers import as_typed
from uncertainty.data.tables.table import Table
from uncertainty.errors import InputError, listed


@dataclass(frozen=True)
class NewRows:
    """Consecutive rows. One with a reason is no example, and a remark names a row's gaps."""

    rows: Ints
    X: Rows
    reasons: list[str]
    remarks: list[str]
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
        if training and dialect.missing is None:
            dialect = replace(dialect, missing=training.dialect.missing)
        self._table = table = open_table(file, dialect)
        self._known = dict(zip(source.feature_names, _known_values(source), strict=True))
        self._dates = {c.name for c in training.columns if c.kind == "date"} if training else set()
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
        columns, values = [], dict[str, Any]()
        gaps: list[list[str]] = [[] for _ in block.rows]
        for (name, known), (place, mark) in zip(
            self._known.items(), self._marks.items(), strict=True
        ):
            columns.append(
                column := Column(self._names[place], block.columns[place], self._table.dialect)
            )
            column.mark, column.kind = mark, "date" if name in self._dates else "number"
            if isinstance(known, pd.Index):
                column.kind = "category"
                values[name], remarks = like_categories(column, known)
            else:
                _require_numbers(column)
                values[name] = as_numbers(column, known)[0]
                places = np.flatnonzero(np.isnan(values[name])).tolist()
                remarks = dict(zip(places, map(column.why_unusable, places), strict=True))
            for at, remark in remarks.items():
                gaps[at].append(remark)
        junk = junk_rows(columns, [column for column in columns if column.kind == "number"])
        is_blank = (
            np.all([Column("", cells).missing for cells in block.columns], axis=0)
            if any(len(one) == len(columns) for one in gaps)
            else []
        )
        junk |= dict.fromkeys(np.flatnonzero(is_blank).tolist(), "it is empty")
        reasons = [
            block.flaws.get(row, junk.get(at, "")) for at, row in enumerate(block.rows.tolist())
        ]
        labels = None
        if self._label is not None:
            labels = [tidy(as_typed(x)) for x in block.columns[self._label].cast("str").to_pylist()]
        kept = [_typed(block.columns[p]) for p in self._kept]
        are_numbers = all(column.kind != "category" for column in columns)
        X = np.column_stack(list(values.values())) if are_numbers else pd.DataFrame(values)
        return NewRows(block.rows, X, reasons, [listed(one, 3) for one in gaps], labels, kept)


def _known_values(source: Source) -> Iterator[Floats | pd.Index]:
    """Each feature's categories, or its least and greatest number."""
    table = source.dataset
    for place, kind in enumerate(table.kinds if table else ["number"] * 2):
        if not table:
            yield np.array((source.window.x, source.window.y)[place])
        elif kind == "category":
            yield table.X.iloc[:, place].cat.categories
        else:
            yield np.array([np.nanmin(numbers := table.numbers_in(place)), np.nanmax(numbers)])


def _require_numbers(column: Column) -> None:
    if column.kind == "number" and column.n_filled >= 10 and not column.is_numeric:
        raise InputError(
            f"Most cells of column {bare(column.name)} are no numbers, such as "
            f"“{column.shown(int(column.unreadable.argmax()))}”: check it, or the decimal mark."
        )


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
