"""Which columns are features, which is the label, and which only number the rows."""

import re
from collections.abc import Sequence

import numpy as np

from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.limits import MOST_CLASSES

_LABEL = re.compile(r"(class|label|target)(e?s|[ _.-]?(name|label|id))?", re.IGNORECASE)
_LIKELY_LABEL = re.compile(
    r"species|category|outcome|diagnosis|variety|cultivar|quality|type|group|cluster|survived"
    r"|klasse|classe|clase",
    re.IGNORECASE,
)
_ID = re.compile(r"(?i:(.*[\W_])?(uu)?id|id[\W_].*|unnamed: \d+|(row|sample)id)|.*[a-z]I[Dd]")
_LIKELY_ID = re.compile(
    r"(.*[\W_])?(index|idx|no\.?|nr\.?|number|#)|rows?|rownames|key|obs|sample|subject|patient|case",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}\b")
# In fewer rows, a measurement may well count up by chance.
_FEWEST_FOR_A_PATTERN = 10


def is_role_name(cell: str) -> bool:
    """Whether a cell is a usual name for the label or the id."""
    name = cell.strip()
    return bool(_LABEL.fullmatch(name) or _LIKELY_LABEL.fullmatch(name)) or name.lower() == "id"


def column_kinds(columns: Sequence[Column]) -> tuple[str, ...]:
    """For each column, "number", "text", "id" or "empty"."""
    first = next((column for column in columns if column.n_filled), None)
    has_header = any(column.is_named for column in columns)
    n_numeric = sum(column.is_numeric for column in columns)

    def kind(column: Column) -> str:
        if not column.n_filled:
            return "empty"
        if _has_id_name(column, has_header) or (
            column.is_whole and _numbers_rows(column, column is first, n_numeric)
        ):
            return "id"
        return "number" if column.is_numeric else "text"

    return tuple(map(kind, columns))


def _has_id_name(column: Column, has_header: bool) -> bool:
    if (column.is_numeric and not column.is_whole) or _LABEL.fullmatch(column.name):
        return False
    if _ID.fullmatch(column.name):
        return True
    is_likely = _LIKELY_ID.fullmatch(column.name) or (has_header and not column.is_named)
    # An index starts again where pandas has joined tables.
    restarts = column.is_whole and 2 * (np.diff(column.numbers) == 1).sum() > column.n_filled
    return bool(is_likely and (column.n_distinct >= 0.9 * column.n_filled or restarts))


def _numbers_rows(column: Column, is_first: bool, n_numeric: int) -> bool:
    values = column.numbers
    steps, is_long = np.diff(values), len(values) >= _FEWEST_FOR_A_PATTERN
    is_bare_first = is_first and not column.is_named
    if len(values) > 2 and (steps == 1).all():
        # A named count that is one of only two numeric columns is a coordinate.
        return (is_long or is_bare_first) and (n_numeric > 2 or not column.is_named)
    if not (is_bare_first and is_long and n_numeric > 2):
        return False
    if column.n_distinct == len(values) == np.ptp(values) + 1:
        return True
    return bool(
        (steps > 0).all() or (values.min() >= 10_000 and column.n_distinct >= 0.9 * len(values))
    )


def guess_label(
    columns: Sequence[Column], kinds: Sequence[str], taken: Sequence[int]
) -> int | None:
    """By name, or else a column of few repeated values: text before numbers, the ends first."""
    free = [place for place, kind in enumerate(kinds) if kind != "empty" and place not in taken]
    if named := [place for place in free if _LABEL.fullmatch(columns[place].name)]:
        return max(named, key=lambda place: (_could_be_classes(columns[place]), place))

    def merit(place: int) -> tuple[bool | int, ...]:
        column, is_last = columns[place], place == free[-1]
        by_name = bool(_LIKELY_LABEL.fullmatch(column.name)) or (
            is_last and column.name in ("y", "Y")
        )
        is_few = 2 * column.n_distinct <= column.n_filled
        is_text = kinds[place] == "text" and not _DATE.match(column.shown(0))
        return by_name and is_few, is_few, is_text, is_last, place == free[0], -column.n_distinct

    if plausible := [place for place in free if _could_be_classes(columns[place])]:
        return max(plausible, key=merit)
    # Reading then says what is wrong with it.
    return next((place for place in reversed(free) if kinds[place] != "id"), None)


def _could_be_classes(column: Column) -> bool:
    if (column.is_numeric and not column.is_whole) or 2 * column.n_filled < len(column.missing):
        return False
    return 2 <= column.n_distinct <= min(MOST_CLASSES, column.n_filled - 1)


def guess_features(columns: Sequence[Column], kinds: Sequence[str], label: int | None) -> list[int]:
    """The columns of numbers, except the label and those that would cost most of the rows."""
    numeric = [place for place, kind in enumerate(kinds) if kind == "number" and place != label]
    filled = [p for p in numeric if 2 * len(columns[p].numbers) >= len(columns[p].missing)]
    return filled or numeric
