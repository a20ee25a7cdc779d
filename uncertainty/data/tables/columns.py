"""A column's cells and values, and the choice of its decimal mark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.names import bare, shortened
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.numbers import OTHER_MARK, as_typed, is_number, scan


class Column:
    """Cells, and the same as ``values`` under ``mark``: NaN where a cell is missing or is text."""

    def __init__(self, name: str, cells: pa.Array, mark: str = ".") -> None:
        self.name, self.cells, self.mark = name, cells, mark
        self.kind, self.doubt = "number", ""  # Set by its table: see `column_kind`, `choose_marks`.
        self.categories: Sequence[str] = ()  # Those that the file declares.
        self.under, self.missing = scan(cells)
        self.n_filled = len(cells) - int(np.count_nonzero(self.missing))

    @property
    def values(self) -> Floats:
        return self.under[self.mark]

    @cached_property
    def numbers(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @property
    def is_numeric(self) -> bool:
        return 2 * len(self.numbers) >= self.n_filled > 0

    @cached_property
    def has_fractions(self) -> bool:
        return self.is_numeric and bool((self.numbers != self.numbers.round()).any())

    @cached_property
    def n_distinct(self) -> int:
        if self.is_numeric:
            return len(np.unique(self.numbers))
        return len({as_typed(x).strip().casefold() for x in self.cells.unique().to_pylist()} - {""})

    def shown(self, place: int) -> str:
        return shortened(as_typed(self.cells[place].as_py()))

    def why_unusable(self, place: int) -> str:
        if self.missing[place]:
            return f"column {bare(self.name)} has no value"
        kind = "a finite number" if np.isinf(self.values[place]) else "a number"
        if np.isnan(self.values[place]) and is_number(self.shown(place)):
            kind = "written with the column's decimal mark"
        return f"column {bare(self.name)} holds “{self.shown(place)}”, which is not {kind}"


def feature_faults(features: Sequence[Column], usable: Bools) -> Iterator[tuple[int, str, bool]]:
    """Strike rows from ``usable``, giving each one's place, reason, and whether it is a gap."""
    for is_gap in (False, True):  # Text comes first, so that a gap in its row does not hide it.
        for column in features:
            bad = ~np.isfinite(column.values) & (column.missing == is_gap)
            for place in np.flatnonzero(usable & bad).tolist():
                usable[place] = False
                yield place, column.why_unusable(place), is_gap


@dataclass
class Tally:
    """What a column's cells say about its decimal mark, gathered block by block."""

    votes: Ints | int = 0  # The cells that need a point, that need a comma, and that are words.
    doubt: tuple[str, str] | None = None  # The first cell that reads both ways, and its place.
    mark: str | None = None  # The one that most cells need, if any does.

    def add(self, column: Column, rows: Ints) -> "Tally":
        point, comma = (~np.isnan(column.under[mark]) for mark in ".,")
        kinds = point & ~comma, comma & ~point, ~(point | comma | column.missing)
        points, commas, words = self.votes = self.votes + np.array([one.sum() for one in kinds])
        self.mark = None if max(points, commas) <= words / 10 else ".,"[int(commas > points)]
        differ = np.flatnonzero((column.under["."] != column.under[","]) & point & comma)
        if self.doubt is None and len(differ):
            place = f"row {rows[differ[0]]}, column {bare(column.name)}"
            self.doubt = column.shown(differ[0]), place
        return self


def choose_marks(tallies: Sequence[Tally], dialect: Dialect) -> Iterator[tuple[str, str]]:
    """Each column's decimal mark, and a note if that is a guess which changes a value."""
    proven = {tally.mark for tally in tallies if tally.mark}
    for tally in tallies:
        if dialect.decimal or tally.mark or tally.doubt is None:
            yield dialect.decimal or tally.mark or min(proven, default="."), ""
            continue
        cell, place = tally.doubt
        usual = "," if "," in cell and dialect.separator == ";" else "."
        mark = min(proven) if len(proven) == 1 else usual
        # In a file with commas between its cells, or with points elsewhere, 1.234 is just that.
        is_plain = "." in cell and (proven == {"."} or (not proven and dialect.separator == ","))
        value = cell.replace(OTHER_MARK[mark], "").replace(mark, ".")
        note = f"“{cell}” in {place}, can be read two ways and is taken as {value}: set the decimal"
        other = "comma" if mark == "." else "point"
        yield mark, "" if is_plain else f"{note} mark to a {other} if that is wrong."
