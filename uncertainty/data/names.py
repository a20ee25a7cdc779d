"""What columns are called, and finding one by its name."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from numbers import Integral

from uncertainty.errors import InputError, listed


def shortened(text: str, most: int = 40) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def shared_words(names: Sequence[str]) -> str:
    """The whole words that all names start with, and what separates them from the rest."""
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return re.sub(r"[^\W_]*$", "", "".join(letters[0] for letters in alike))


def tidy(text: str) -> str:
    """Without outer spaces or padding, and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", text.strip().strip("\0\ufeff").strip())


def column_names(headings: Sequence[str]) -> tuple[str, ...]:
    """A different name for each column. One without a heading is called after its position."""
    given = [tidy(heading) for heading in headings]
    taken, names = set(given), dict[str, None]()
    for position, heading in enumerate(given):
        name = base = heading or f"column {position}"
        copy = 1
        while name in names or (name != heading and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return tuple(names)


def bare(name: str) -> str:
    """A name as it follows the word "column" in a sentence."""
    return name.removeprefix("column ")


def match_name(names: Sequence[str], name: str) -> int | None:
    """The column of that name, or else the only one that differs from it by case alone."""
    name = tidy(name)
    if name in names:
        return names.index(name)
    alike = [place for place, other in enumerate(names) if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def find_column(names: Sequence[str], column: str | int) -> int:
    found = match_name(names, column) if isinstance(column, str) else None
    return column_position(names, column) if found is None else found


def column_position(names: Sequence[str], column: str | int) -> int:
    """Where a column is, given its name or its 0-based position."""
    if isinstance(column, str) and column in names:
        return names.index(column)
    if isinstance(column, Integral) and 0 <= int(column) < len(names):
        return int(column)
    raise InputError(f"There is no column {column!r}. The columns are {listed(names)}.")
