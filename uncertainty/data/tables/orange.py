"""The two rows below the names in which Orange states each column's type and role."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from uncertainty.data.tables.cells import Record

_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "t", "time"}
_FLAG = re.compile(r"(class|c|meta|m|ignore|i|weight|w|\S+=.*)?")


class Stated(NamedTuple):
    last: int  # The header's last row.
    kinds: dict[int, str]


def orange_header(records: Sequence[Record], width: int) -> Stated | None:
    """A discrete column's type may also be the list of its values."""
    if len(records) < 3:
        return None
    (row, types), (next_row, flags) = (
        (row, ([cell.strip().lower() for cell in cells] + [""] * width)[:width])
        for row, cells in records[1:3]
    )
    if next_row > row + 1:  # The row of flags is blank.
        flags = [""] * width
    is_typed = all(one in _TYPES or not one or " " in one for one in types)
    has_class = "class" in flags or not {"continuous", "discrete"}.isdisjoint(types)
    is_flagged = all(_FLAG.fullmatch(flag) for flag in flags)
    if not (is_typed and is_flagged and (has_class or {"c", "d"} <= set(types))):
        return None
    kinds = {p: "category" for p, one in enumerate(types) if one in ("d", "discrete") or " " in one}
    kinds |= {place: "time" for place, one in enumerate(types) if one in ("t", "time")}
    for place, flag in enumerate(flags):
        if flag and "=" not in flag:
            kinds[place] = "label" if flag[0] == "c" else "text"
    return Stated(row + 1, kinds)
