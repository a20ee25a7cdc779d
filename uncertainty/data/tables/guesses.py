"""Which columns are features, which is the label, and which only number the rows."""

import re
from collections.abc import Sequence

import numpy as np

from uncertainty.data.ids import has_id_name, numbers_rows
from uncertainty.data.tables.cells import OpenTable
from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.limits import MOST_CLASSES
from uncertainty.data.tables.numbers import TRUTH_VALUES

LABEL = re.compile(r"(class|label|target)(e?s|[ _.-]?(name|label|id))?", re.I)
LIKELY_LABEL = re.compile(
    r"species|category|outcome|diagnosis|variety|cultivar|quality|type|group|cluster|survived"
    r"|klasse|classe|clase",
    re.I,
)
_DATE = re.compile(r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}\b")


def column_kind(columns: Sequence[Column], place: int, table: OpenTable, n_numeric: int) -> str:
    """One of "number", "text", "id" and "empty"."""
    column, heading = columns[place], table.headings[place].strip()
    if not column.n_filled:
        return "empty"
    is_bare_first = not heading and not any(one.n_filled for one in columns[:place])
    if (is_bare_first or not column.has_fractions) and not LABEL.fullmatch(column.name):
        numbers = column.numbers if column.is_numeric else np.empty(0)
        if any(table.headings) and has_id_name(
            heading, column.n_distinct / column.n_filled, numbers
        ):
            return "id"
        if numbers_rows(numbers, n_numeric, is_named=bool(heading), is_first=is_bare_first):
            return "id"
    # Declared categories are no amounts, even if they are written as numbers. Yes or no is one.
    declared = {value.lower() for value in table.declared.get(place, "01")}
    is_amount = declared and declared <= {"0", "1", *TRUTH_VALUES}
    return "number" if column.is_numeric and is_amount else "text"


def guess_label(
    columns: Sequence[Column], kinds: Sequence[str], free: list[int], table: OpenTable
) -> int | None:
    """By name, or as declared, or else few repeated values: text before numbers, the ends first."""
    if named := [place for place in free if LABEL.fullmatch(columns[place].name)]:
        return max(named, key=lambda place: (_could_be_classes(columns[place]), place))
    if nominal := [place for place in free if table.declared.get(place)]:
        return nominal[-1]

    def merit(place: int) -> tuple[bool | int, ...]:
        column, is_last, count = columns[place], place == free[-1], columns[place].n_distinct
        by_name = bool(LIKELY_LABEL.fullmatch(column.name)) or (
            is_last and column.name in ("y", "Y")
        )
        is_few = 2 * count <= column.n_filled
        is_text = kinds[place] == "text" and not _DATE.match(column.shown(0))
        is_flag = column.shown(0).lower() in TRUTH_VALUES or (is_last and count <= 10)
        return by_name and is_few, is_few, is_text, is_flag, is_last, place == free[0], -count

    if plausible := [place for place in free if _could_be_classes(columns[place])]:
        return max(plausible, key=merit)
    # Reading then says what is wrong with it.
    return next((place for place in reversed(free) if kinds[place] != "id"), None)


def _could_be_classes(column: Column) -> bool:
    is_usable = not column.has_fractions and 2 * column.n_filled >= len(column.missing)
    return is_usable and 2 <= column.n_distinct <= min(MOST_CLASSES, column.n_filled - 1)
