"""Where a table starts among titles and comments, how wide it is, and whether it has a header."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from uncertainty.data.tables.cells import Record
from uncertainty.data.tables.dialect import WHITE_SPACE, Dialect
from uncertainty.data.tables.guesses import is_role_name
from uncertainty.data.tables.limits import check_columns
from uncertainty.data.tables.numbers import as_typed, is_missing, is_number
from uncertainty.errors import InputError

SAMPLE_ROWS = 100
COMMENT_MARKS = ("#", "%", "//")


@dataclass(frozen=True)
class Layout:
    """``skip`` lines lie above the table, whose first row may be the header."""

    skip: int
    header: bool
    headings: list[str]

    @property
    def body(self) -> int:
        """The last line above the rows of data."""
        return self.skip + self.header

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences about skipped lines, and about a header that could be data."""
        notes = []
        lines = "The first line is" if self.skip == 1 else f"The first {self.skip:,} lines are"
        if self.skip:
            notes.append(f"{lines} skipped as lying above the table.")
        if 2 * sum(map(is_number, self.headings)) >= len(self.headings):
            notes.append(f"Row {self.skip + 1} is taken as the header, although it holds numbers.")
        return tuple(notes)


def is_comment(cells: Sequence[str]) -> bool:
    return bool(cells) and cells[0].lstrip().startswith(COMMENT_MARKS)


def used_length(cells: Sequence[str]) -> int:
    """The number of cells up to the last filled one."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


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
        below = f" below line {given.skip:,}" if given.skip else ""
        raise InputError(f"The file has no rows{below}.")
    sample = _Sample(records, given.separator)
    start, header = sample.start(at_top=given.skip is not None)
    header = header if given.header is None else given.header
    if start and not header and given.header is None and given.separator != WHITE_SPACE:
        _refuse_misfit_header(records[start - 1], sample.width)
    headings = [""] * sample.width
    if header:
        named = sample.as_heading(start)
        if used_length(named) > sample.width:
            raise InputError(
                f"The header in row {records[start][0]} has {used_length(named)} names for "
                f"{sample.width} columns: check the separator and the lines to skip."
            )
        headings = [*map(as_typed, named), *headings][: sample.width]
    return Layout(records[start][0] - 1, header, headings)


def _refuse_misfit_header(record: Record, width: int) -> None:
    """Taking it for a title would hide that the rows are split wrongly."""
    row, cells = record
    names = [cell for cell in cells if cell.strip()]
    if (
        len(names) > 2
        and len(names) != width
        and not (is_comment(cells) or any(map(is_number, names)))
    ):
        raise InputError(
            f"Row {row} has {len(names)} names, but the rows below have {width} cells: quote any "
            "decimal commas, correct the header, or skip it."
        )


class _Sample:
    """The first rows, and which of their columns hold numbers."""

    def __init__(self, records: Sequence[Record], separator: str | None) -> None:
        self.lines = [line for line, _ in records]
        self.width = common_width([cells for _, cells in records])
        check_columns(self.width)
        self.rows = [fitted(cells, self.width, separator) for _, cells in records]
        even = [row for row in self.rows if len(row) == self.width]
        self.body = [row for row in even if any(map(is_number, row))] or even
        columns = list(zip(*self.body[len(self.body) // 2 :], strict=True))
        self.numeric = [place for place, column in enumerate(columns) if _holds_numbers(column)]
        self.worded = sorted(set(range(self.width)) - set(self.numeric))
        self.n_filled = sum(any(map(str.strip, column)) for column in columns)

    def start(self, *, at_top: bool) -> tuple[int, bool]:
        """The table's first row, and whether it is a header."""
        if not self.numeric:
            return 0, True
        places = range(len(self.rows))
        first = next((place for place in places if self._is_full(self.rows[place])), 0)
        above = [place for place in range(first) if self._is_heading(place, first)]
        if self._is_numbered_heading(first) and not above:
            above = [first]
        if at_top:
            return 0, 0 in above
        if not above:
            return next((p for p in range(first) if self._is_partial(self.rows[p])), first), False

        def merit(place: int) -> tuple[bool, int, int, int]:
            """Names beat a row of groups above them, and a row of units below."""
            blank_lines_below = self.lines[first] - self.lines[place] - (first - place)
            distinct = len({cell.strip() for cell in self.as_heading(place)} - {""})
            return not is_comment(self.rows[place]), distinct, -blank_lines_below, -place

        return max(above, key=merit), True

    def as_heading(self, place: int) -> list[str]:
        """A row as names: NumPy puts # before them, and R has none for its row names."""
        row = self.rows[place]
        if row[0].strip() == "#" and len(row) > self.width:
            return fitted(row[1:], self.width)
        if row[0].startswith("# "):
            return [row[0][2:], *row[1:]]
        if len(row) == self.width - 1 and len(row) > 1:
            firsts = [cells[0].strip() for cells in self.body]
            if len(set(firsts)) == len(firsts) and all(
                c.isdecimal() or not is_number(c) for c in firsts
            ):
                return ["", *row]
        return row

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
        if len(row) != self.width or 2 * sum(bool(c.strip()) for c in row) <= self.n_filled:
            return False
        numbers, words = self._count(row)
        return numbers > words and 2 * numbers >= len(self.numeric)

    def _is_partial(self, row: Sequence[str]) -> bool:
        if len(row) != self.width or is_comment(row):
            return False
        numbers, words = self._count(row)
        return numbers > words or self._repeats_a_word(row)

    def _is_heading(self, place: int, first_data: int) -> bool:
        row = self.as_heading(place)
        if len(row) != self.width:
            return False
        if is_comment(self.rows[place]) and place < first_data - 1:
            return False
        numbers, words = self._count(row)
        if numbers and self._repeats_a_word(row):
            return False
        return words >= max(numbers, 1) and 2 * sum(bool(c.strip()) for c in row) > self.n_filled

    def _is_numbered_heading(self, place: int) -> bool:
        """Columns may be called 0, 1, 2, or after years or wavelengths."""
        row = self.rows[place]
        if len(row) != self.width or len(self.body) < 2 or self._repeats_a_word(row):
            return False
        if any(map(is_role_name, row)):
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
