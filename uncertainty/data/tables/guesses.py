"""Which columns are features, which is the label, and which only number the rows."""

import re
from collections.abc import Sequence

import numpy as np

from uncertainty.data.ids import has_id_name, numbers_rows
from uncertainty.data.tables.cells import OpenTable
from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.limits import MOST_CLASSES
from uncertainty.data.tables.numbers import TRUTH_VALUES

_LABEL = r"(?i:(class|label|target)(e?s|[ _.-]?(name|label|id))?)"
_LIKELY_LABEL = (
    "(?i:species|category|outcome|diagnosis|variety|cultivar|quality|type|group|cluster|survived"
    "|klasse|classe|clase)"
)
ROLE_NAME = re.compile(f"{_LABEL}|{_LIKELY_LABEL}|(?i:id)")
_DATE = re.compile(r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}\b")


def column_kind(columns: Sequence[Column], place: int, table: OpenTable, n_numeric: int) -> str:
    """One of "number", "text", "id" and "empty"."""
    column, heading = columns[place], table.headings[place].strip()
    if not column.n_filled:
        return "empty"
    is_bare_first = not heading and not any(one.n_filled for one in columns[:place])
    if (is_bare_first or not column.has_fractions) and not re.fullmatch(_LABEL, column.name):
        numbers = column.numbers if column.is_numeric else np.empty(0)
        is_named_so = has_id_name(heading, column.n_distinct / column.n_filled, numbers)
        counts = numbers_rows(numbers, n_numeric, is_named=bool(heading), is_first=is_bare_first)
        if counts or (is_named_so and any(table.headings)):
            return "id"
    # Declared categories are no amounts, even if they are written as numbers. Yes or no is one.
    declared = {value.lower() for value in table.declared.get(place, "01")}
    is_amount = declared and declared <= {"0", "1", *TRUTH_VALUES}
    return "number" if column.is_numeric and is_amount else "text"


def guess_label(columns: Sequence[Column]) -> str | None:
    """By name, or as declared, or else few repeated values: text before numbers, the ends first."""
    free = [column for column in columns if column.kind != "empty"]
    others = [column for column in free if column.kind != "id"]

    def merit(column: Column) -> tuple[int, ...]:
        is_last, count = column is free[-1], column.n_distinct
        by_name = re.fullmatch(_LIKELY_LABEL + "|[yY]" * is_last, column.name) is not None
        is_few = 2 * count <= column.n_filled
        is_text = column.kind == "text" and not _DATE.match(column.shown(0))
        is_flag = column.shown(0).lower() in TRUTH_VALUES
        kind = is_text, is_flag and column in others[:1], is_flag or (is_last and count <= 10)
        return by_name and is_few, is_few, *kind, is_last, column is free[0], -count

    named = sorted((c for c in free if re.fullmatch(_LABEL, c.name)), key=_could_be_classes)
    plausible = sorted(filter(_could_be_classes, reversed(free)), key=merit)
    # Even a column that cannot be the label will do: reading then says what is wrong with it.
    ranked = named or [column for column in free if column.categories] or plausible or others
    return ranked[-1].name if ranked else None


def _could_be_classes(column: Column) -> bool:
    is_usable = not column.has_fractions and 2 * column.n_filled >= len(column.missing)
    return is_usable and 2 <= column.n_distinct <= min(MOST_CLASSES, column.n_filled - 1)
