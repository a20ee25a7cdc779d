"""Where a table starts among titles and comments, how wide it is, and whether it has a header."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import gt
from typing import NamedTuple

from uncertainty.data.tables.cells import Record
from uncertainty.data.tables.dialect import WHITE_SPACE, Dialect
from uncertainty.data.tables.guesses import ROLE_NAME
from uncertainty.data.tables.limits import check_size
from uncertainty.data.tables.numbers import as_typed, is_missing, is_number
from uncertainty.data.tables.orange import orange_header
from uncertainty.errors import InputError

SAMPLE_ROWS = 100


class Layout(NamedTuple):
    dialect: Dialect  # With ``header`` and ``skip`` settled.
    body: int  # The lines above the first row of data.
    headings: list[str]
    notes: tuple[str, ...]
    kinds: Mapping[int, str]  # Those that the header states.


def is_comment(cells: Sequence[str]) -> bool:
    return bool(cells) and cells[0].lstrip().startswith(("#", "%", "//"))


def used_length(cells: Sequence[str]) -> int:
    """The number of cells up to the last filled one."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def common_width(rows: Sequence[Sequence[str]]) -> int:
    """The width that most rows have, with or without their trailing empty cells."""
    counted = [row for row in rows if not is_comment(row)] or rows
    counted = [row for row in counted if any(map(is_number, row))] or counted
    spans = Counter((used_length(row), len(row)) for row in counted)

    def support(width: int) -> tuple[int, int]:
        return sum(n for (least, most), n in spans.items() if least <= width <= most), width

    # A header may name a last column that no row fills.
    return max({used_length(row) for row in rows}, key=support, default=0)


def fitted(cells: list[str], width: int, separator: str | None = None) -> list[str]:
    """A row without stray separators, if that gives it ``width`` cells."""
    if len(cells) <= width or used_length(cells) <= width:
        return cells[:width]
    filled = [cell for cell in cells if cell.strip()]
    return filled if separator == "\t" and len(filled) == width else cells


def find_layout(records: Sequence[Record], given: Dialect) -> Layout:
    """From the first filled rows below ``given.skip``."""
    if not records:
        raise InputError(f"The file has no rows{f' below line {given.skip}' * bool(given.skip)}.")
    names = records[0][1][: used_length(records[0][1])]
    if given.header is not False and (stated := orange_header(records, len(names))):
        dialect = replace(given, header=True, skip=records[0][0] - 1)
        return Layout(dialect, stated.last, names, (), stated.kinds)
    sample = _Sample(records, given.separator)
    start, header = sample.start(at_top=given.skip is not None)
    header = header if given.header is None else given.header
    top, bottom, named = sample.whole_names(start) if header else (start, start, [])
    first, last, width = records[top][0], records[bottom][0], sample.width
    if start and not header and given.header is None and given.separator != WHITE_SPACE:
        # Taking a header for a title would hide that the rows are split wrongly.
        row, above = records[start - 1]
        if 2 < _n_filled(above) != width and not (is_comment(above) or any(map(is_number, above))):
            raise InputError(
                f"Row {row} has {_n_filled(above)} names, but the rows below have {width} cells: "
                "quote any decimal commas, correct the header, or skip it."
            )
    if used_length(named) > width:
        fault = f"The header in row {first} has {used_length(named)} names for {width} columns"
        raise InputError(f"{fault}: check the separator and the lines to skip.")
    headings = [*map(as_typed, named), *[""] * width][:width]
    lines = "The first line is" if first == 2 else f"The first {first - 1:,} lines are"
    notes = (f"{lines} skipped as lying above the table.",) * (first > 1)
    notes += (f"Rows {first} to {last} together name the columns.",) * (last > first)
    if 2 * sum(map(is_number, headings)) >= width:
        notes += (f"Row {first} is taken as the header, although it holds numbers.",)
    dialect = replace(given, header=header, skip=first - 1)
    return Layout(dialect, last - (not header), headings, notes, {})


def _n_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _n_distinct(cells: Sequence[str]) -> int:
    return len({cell.strip() for cell in cells} - {""})


class _Sample:
    """The first rows, and which of their columns hold numbers."""

    def __init__(self, records: Sequence[Record], separator: str | None) -> None:
        self.lines = [line for line, _ in records]
        self.width = common_width([cells for _, cells in records])
        check_size(columns=self.width)
        self.rows = [fitted(cells, self.width, separator) for _, cells in records]
        even = [row for row in self.rows if len(row) == self.width]
        self.body = [row for row in even if any(map(is_number, row))] or even
        columns = list(zip(*self.body[len(self.body) // 2 :], strict=True))
        self.numeric = [place for place, column in enumerate(columns) if _holds_numbers(column)]
        self.worded = sorted(set(range(self.width)) - set(self.numeric))
        self.n_filled = sum(any(map(str.strip, column)) for column in columns)
        self.first = next((place for place, row in enumerate(self.rows) if self._is_full(row)), 0)

    def start(self, *, at_top: bool) -> tuple[int, bool]:
        """The table's first row, and whether it is a header."""
        if not self.numeric:
            return self._start_of_words(at_top=at_top)
        above = list(filter(self._is_heading, range(first := self.first)))
        if self._is_numbered_heading(first) and not above:
            above = [first]
        if at_top:
            return 0, 0 in above
        if not above:
            return next((p for p in range(first) if self._is_partial(self.rows[p])), first), False

        def merit(place: int) -> tuple[bool, int, int, int]:
            """Names beat a row of groups above them, and a row of units below."""
            blank_lines_below = self.lines[first] - self.lines[place] - (first - place)
            distinct = _n_distinct(self.as_heading(place))
            return not is_comment(self.rows[place]), distinct, -blank_lines_below, -place

        return max(above, key=merit), True

    def _start_of_words(self, *, at_top: bool) -> tuple[int, bool]:
        """Without numbers, the first full row is a header unless most of its words come again."""
        full = (p for p, row in enumerate(self.rows) if 2 * _n_filled(row) > self.width)
        start = 0 if at_top else next((p for p in full if not is_comment(self.rows[p])), 0)
        row, below = self.rows[start], [one for one in self.rows[start:] if one != self.rows[start]]
        repeats = sum(any(cell in one[p : p + 1] for one in below) for p, cell in enumerate(row))
        return start, 2 * repeats <= self.width

    def whole_names(self, place: int) -> tuple[int, int, list[str]]:
        """The header's first and last row and its names: of several rows, if one will not do."""
        near = range(max(place - 2, 0), min(place + 3, self.first))
        adjacent = (p for p in near if self.lines[p] - self.lines[place] == p - place)
        block = [p for p in adjacent if self._may_name(self.rows[p])]
        rows = [[cell.strip() for cell in self.rows[p]] for p in block]
        for groups, names in pairwise(rows):  # A group may be named above its first column only.
            repeats = Counter(filter(None, names))
            for p in range(1, self.width):
                groups[p] = groups[p] or groups[p - 1] * (repeats[names[p]] > 1)
        joined = [" ".join(dict.fromkeys(filter(None, cells))) for cells in zip(*rows, strict=True)]
        if place in block and _n_distinct(joined) > max(map(_n_distinct, rows)):
            return block[0], block[-1], joined
        return place, place, self.as_heading(place)

    def _may_name(self, row: Sequence[str]) -> bool:
        is_filled = len(row) == self.width and _n_filled(row) > 1
        return is_filled and not (is_comment(row) or self._is_partial(row))

    def as_heading(self, place: int) -> list[str]:
        """A row as names: NumPy puts # before them, and R has none for its row names."""
        row = self.rows[place]
        if row[0].strip() == "#" and len(row) > self.width:
            return fitted(row[1:], self.width)
        if row[0].startswith("# "):
            return [row[0][2:], *row[1:]]
        firsts = [cells[0].strip() for cells in self.body]
        n_names = sum(cell.isdecimal() or not is_number(cell) for cell in firsts)
        has_row_names = len(set(firsts)) == len(firsts) <= 2 * n_names
        return ["", *row] if 1 < len(row) == self.width - 1 and has_row_names else row

    def _count(self, row: Sequence[str]) -> tuple[int, int]:
        """How many numbers and words a row has in the columns of numbers."""
        cells = [row[place] for place in self.numeric if not is_missing(row[place])]
        numbers = sum(map(is_number, cells))
        return numbers, len(cells) - numbers

    def _repeats_a_word(self, row: Sequence[str]) -> bool:
        """Whether other rows share one of its texts, as rows of one class do."""
        others = [other for other in self.body if other is not row]
        places = (place for place in self.worded if row[place].strip())
        return any(other[place] == row[place] for place in places for other in others)

    def _is_full(self, row: Sequence[str]) -> bool:
        if len(row) != self.width or 2 * _n_filled(row) <= self.n_filled:
            return False
        numbers, words = self._count(row)
        return numbers > words and 2 * numbers >= len(self.numeric)

    def _is_partial(self, row: Sequence[str]) -> bool:
        is_row = len(row) == self.width and not is_comment(row)
        return is_row and (gt(*self._count(row)) or self._repeats_a_word(row))

    def _is_heading(self, place: int) -> bool:
        row = self.as_heading(place)
        if len(row) != self.width or (is_comment(self.rows[place]) and place < self.first - 1):
            return False
        numbers, words = self._count(row)
        is_data = numbers and self._repeats_a_word(row)
        return not is_data and words >= max(numbers, 1) and 2 * _n_filled(row) > self.n_filled

    def _is_numbered_heading(self, place: int) -> bool:
        """Columns may be called 0, 1, 2, or after years or wavelengths."""
        row = self.rows[place]
        if len(row) != self.width or len(self.body) < 2 or self._repeats_a_word(row):
            return False
        if any(ROLE_NAME.fullmatch(cell.strip()) for cell in row):
            return True
        names = [cell.strip() for cell in row if is_number(cell)]
        if len(names) < 2 or not all(name.isdecimal() and len(name) < 10 for name in names):
            return False
        numbers = list(map(int, names))
        if numbers == list(range(len(numbers))):
            cells = (other[p].strip() for other in self.body for p in self.numeric)
            return any(is_number(cell) and not cell.isdecimal() for cell in cells)
        has_word = any(not is_number(cell) and not is_missing(cell) for cell in row)
        steps = {after - before for before, after in pairwise(numbers)}
        return has_word and len(numbers) > 3 and len(steps) == 1 and min(steps) > 0


def _holds_numbers(column: Sequence[str]) -> bool:
    filled = [cell for cell in column if not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)
