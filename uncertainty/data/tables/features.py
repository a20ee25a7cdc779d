"""A column's cells as a feature, in a table to learn from and in new rows."""

import numpy as np
import pandas as pd
import pyarrow as pa

from uncertainty.arrays import Bools, Floats
from uncertainty.data.missing import missing_codes
from uncertainty.data.names import bare, shortened
from uncertainty.data.roles import amounts_of
from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.words import words_of
from uncertainty.errors import listed


def junk_rows(columns: list[Column], numeric: list[Column]) -> dict[int, str]:
    """By their places: a header that comes again, and rows with words in place of most numbers."""
    counts = sum((one.unreadable for one in numeric), np.zeros(len(columns[0].cells), np.intp))
    junk = {}
    for place in np.flatnonzero((2 * counts > len(numeric)) & (counts > 1)).tolist():
        junk[place] = next(one for one in numeric if one.unreadable[place]).why_unusable(place)
    for place in np.flatnonzero(columns[0].repeats_name).tolist():
        if all(one.repeats_name[place] for one in columns):
            junk[place] = "it repeats the header"
    return junk


def as_numbers(column: Column, known: Floats | None = None) -> tuple[Floats, list[float]]:
    """With NaN in place of what is no measurement, and the codes for a gap among that."""
    values = amounts_of(column.text) if column.kind == "date" else column.values
    values = np.full(len(column.cells), np.nan) if values is None else values
    codes = missing_codes(values, known) if column.guesses_missing else []
    return np.where(np.isinf(values) | np.isin(values, codes), np.nan, values), codes


def as_categories(column: Column, usable: Bools) -> tuple[pd.Categorical, list[str]]:
    """In the ``usable`` rows, with a note if spellings were joined."""
    words = words_of(column, usable & ~column.is_named_missing)
    cells = pd.Categorical.from_codes(words.codes[usable], pd.Index(words.names, dtype=object))
    note = f"In column {bare(column.name)}, these are one category: {listed(words.merged, 3)}."
    return cells.reorder_categories(sorted(words.names)), [note] * bool(words.merged)


def like_categories(column: Column, known: pd.Index) -> tuple[pd.Series, dict[int, str]]:
    """New cells in the spelling of the ``known`` categories, and a remark for each that is new."""
    words = words_of(column, ~column.is_named_missing)
    old = words_of(Column("", pa.array(list(known), pa.string())), np.ones(len(known), bool))
    by_key = dict(zip(old.keys, old.names, strict=True))
    names = [by_key.get(key, name) for key, name in zip(words.keys, words.names, strict=True)]
    cells = pd.Series(np.array([*names, np.nan], dtype=object)[words.codes])
    # The file may have declared values that look alike, or like a gap.
    typed = pd.Series(column.cells.cast(pa.string()).to_pylist(), dtype=object).str.strip()
    cells = typed.where(typed.isin(known), cells)
    remarks = {
        place: column.why_unusable(place)
        if pd.isna(cell := cells.iloc[place])
        else f"column {bare(column.name)} has the new value “{shortened(cell)}”"
        for place in np.flatnonzero(~cells.isin(known)).tolist()
    }
    return cells, remarks
