"""A column's cells and values, and the choice of its decimal mark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.names import bare, shortened
from uncertainty.data.roles import Role
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.numbers import (
    NO_WORD,
    OTHER_MARK,
    any_spelling,
    as_typed,
    is_number,
    scan,
)


class Column:
    """Cells, and the same as ``values`` under ``mark``: NaN where a cell is missing or is text."""

    def __init__(self, name: str, cells: pa.Array, dialect: Dialect = Dialect()) -> None:  # noqa: B008
        self.name, self.cells, self.mark = name, cells, "."
        self.kind: Role = "number"  # These three are set by its table.
        self.doubt, self.categories = "", tuple[str, ...]()
        self.under, self.missing = scan(cells)
        self.guesses_missing = dialect.missing is not False
        self.is_named_missing = np.zeros(len(cells), bool)
        if dialect.missing:
            named = pa.array(dialect.missing)
            self.is_named_missing = (
                self.text.str.lower()
                .isin(pc.utf8_lower(named).to_pylist())
                .to_numpy(bool, copy=True)
            )
            for mark, values in self.under.items():
                self.is_named_missing |= np.isin(values, any_spelling(named, mark))
            self.missing = self.missing | self.is_named_missing
            self.under = {k: np.where(self.missing, np.nan, one) for k, one in self.under.items()}
        self.n_filled = len(cells) - int(np.count_nonzero(self.missing))

    @cached_property
    def text(self) -> pd.Series:
        """The cells without outer spaces, and with NaN in the gaps."""
        cells = pc.utf8_trim_whitespace(self.cells.cast(pa.string()))
        is_gap = pc.match_substring_regex(cells, f"^(?:{NO_WORD})$")
        return pd.Series(pc.if_else(is_gap, None, cells).to_pandas(), name=self.name)

    @property
    def series(self) -> pd.Series:
        return pd.Series(self.values, name=self.name) if self.kind == "number" else self.text

    @cached_property
    def unreadable(self) -> Bools:
        """The cells that are filled, but with no finite number."""
        return ~(np.isfinite(self.values) | self.missing | (self.kind == "date"))

    @cached_property
    def repeats_name(self) -> Bools:
        return self.text.eq(self.name).to_numpy(bool, na_value=False)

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
        return shortened(as_typed(self.cells[place].cast(pa.string()).as_py()))

    def why_unusable(self, place: int) -> str:
        if not self.unreadable[place]:
            return f"column {bare(self.name)} has no value"
        kind = "a finite number" if np.isinf(self.values[place]) else "a number"
        if np.isnan(self.values[place]) and is_number(self.shown(place)):
            kind = "written with the column's decimal mark"
        return f"column {bare(self.name)} holds “{self.shown(place)}”, which is not {kind}"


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
