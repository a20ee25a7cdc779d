"""CSV, TSV and white-space text, through Arrow's parser."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from uncertainty.data.files import LONGEST_LINE
from uncertainty.data.tables.cells import Block, OpenTable, Record, block_rows, text_blocks
from uncertainty.data.tables.dialect import SEPARATORS, WHITE_SPACE, Dialect
from uncertainty.data.tables.layout import (
    SAMPLE_ROWS,
    Layout,
    common_width,
    find_layout,
    fitted,
    is_comment,
    used_length,
)
from uncertainty.data.tables.limits import check_size
from uncertainty.data.tables.numbers import is_number
from uncertainty.errors import InputError

SAMPLE_CHARACTERS, MOST_RESERVED_BYTES = 200_000, 100_000_000
_GLUED_NUMBER = re.compile(r"[0-9][,;|\t]|[,;|\t][-0-9]")


def open_delimited(lines: Callable[[], Iterator[str]], given: Dialect) -> OpenTable:
    """Guess what ``given`` leaves open from the first lines."""
    skip = min(given.skip or 0, 2**31)
    first = _first_lines(islice(lines(), skip, None))
    separator = given.separator or _guess_separator(first)
    dialect = replace(given, separator=separator, sheet=None)
    layout = find_layout(_sample(first, separator, skip), dialect)
    name = {"\t": "TSV", WHITE_SPACE: "white-space text"}.get(separator, "CSV")
    blocks = partial(_blocks, lines, separator, layout)
    return OpenTable(
        name, layout.dialect, layout.headings, blocks, layout.notes, kinds=layout.kinds
    )


def _blocks(lines: Callable[[], Iterator[str]], separator: str, layout: Layout) -> Iterator[Block]:
    width, skip, held = len(layout.headings), layout.dialect.skip or 0, list[str]()
    rest, row, size = islice(lines(), skip, None), skip + 1, layout.body - skip or block_rows(width)
    while len(batch := [*held, *islice(rest, size)]) > len(held):
        # A blank line at the end is a row of its own, unless an open quote swallows it.
        text, size = _text(batch, separator) + "\n", block_rows(width)
        columns, odd = _parse(text, separator, width)
        is_regular = not odd and len(columns[0]) > len(batch) and not any(map(str.isspace, batch))
        if is_regular and row > layout.body:
            yield Block(np.arange(row, row := row + len(batch)), [one[:-1] for one in columns])
            held = []
            continue
        *records, (last, _) = _records(text, separator, row)
        held, row = batch[last - row :], last
        if sum(map(len, held)) > LONGEST_LINE:
            break
        even = ((n, fitted(cells, width, separator)) for n, cells in records if n > layout.body)
        yield from text_blocks((one for one in even if _is_row(one[1], width)), width)
    if held:
        raise InputError(f"Row {row} opens a quote that is never closed: remove or double it.")


def _is_row(cells: list[str], width: int) -> bool:
    return len(cells) == width or (used_length(cells) > 0 and not is_comment(cells))


def _text(lines: Sequence[str], separator: str) -> str:
    """Without the white space that aligns columns, or that stands before a quoted cell."""
    text = "".join(lines).removesuffix("\n") + "\n"
    if separator == WHITE_SPACE:
        tight = (re.sub(r'("[^"]*")|[ \t]+', lambda m: m[1] or " ", line.strip()) for line in lines)
        return "\n".join(tight) + "\n"
    padding = f'(?m)(?:^|(?<={re.escape(separator)})) *("[^"]*")'
    return re.sub(padding, r"\1", text) if ' "' in text else text


def _parse(text: str, separator: str, width: int) -> tuple[list[pa.Array], list[csv.InvalidRow]]:
    """The columns of the rows that have ``width`` cells, and the other rows."""
    names, odd, content = list(map(str, range(width))), list[csv.InvalidRow](), text.encode()
    rules = csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False)
    rules.invalid_row_handler = lambda row: odd.append(row) or "skip"  # type: ignore[func-returns-value]
    whole = csv.ReadOptions(use_threads=False, block_size=len(content), column_names=names)
    # Arrow reserves the whole text's size for each column of strings, but not for a dictionary.
    is_wide = width * len(content) > MOST_RESERVED_BYTES
    kind = pa.dictionary(pa.int32(), pa.string()) if is_wide else pa.string()
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, kind))
    table = csv.read_csv(pa.BufferReader(content), whole, rules, as_text)
    return [column.cast(pa.string()).combine_chunks() for column in table.columns], odd


def _records(text: str, separator: str, row: int) -> Iterator[Record]:
    """Rows of any width. Arrow takes one width at a time, so it gets each in turn."""
    (singles,), odd = _parse(text, separator, 1)
    widths, rows = {one.number: one.actual_columns for one in odd}, {1: zip(singles.to_pylist())}
    for width in set(widths.values()):
        check_size(columns=width // 2)  # With a wrong separator, decimal commas double them.
        alike = "".join(f"{one.text}\n" for one in odd if one.actual_columns == width)
        rows[width] = zip(*map(pa.Array.to_pylist, _parse(alike, separator, width)[0]), strict=True)
    for number in range(1, len(singles) + len(odd) + 1):
        yield row, (cells := list(next(rows[widths.get(number, 1)])))
        row += 1 + "".join(cells).count("\n")


def _first_lines(lines: Iterator[str]) -> list[str]:
    first, filled, size = [], 0, 0
    for line in lines:
        first.append(line.replace('"', "") if line.startswith("# ") else line)  # Inches, perhaps.
        filled += bool(line.strip()) and not is_comment([line])
        size += len(line)
        if filled >= SAMPLE_ROWS or size > SAMPLE_CHARACTERS * (1 if filled > 5 else 50):
            break
    return first


def _sample(lines: Sequence[str], separator: str, skip: int = 0) -> list[Record]:
    records = _records(_text(lines, separator), separator, skip + 1)
    return [record for record in records if used_length(record[1])]


def _guess_separator(lines: Sequence[str]) -> str:
    if lines and (hint := re.fullmatch(r'"?sep=([\t;,|])"?\n', lines[0])):
        return hint[1]
    text = "".join(lines)
    present = [one for one in SEPARATORS if one in text or (one == WHITE_SPACE and "\t" in text)]
    if len(present) == 1 and present != [WHITE_SPACE]:
        return present[0]
    merits = {separator: _merit(lines, separator) for separator in present}
    return max((one for one in present if merits[one] > 0), key=merits.__getitem__, default=",")


def _merit(lines: Sequence[str], separator: str) -> float:
    """High if the rows come out equally long, with many cells that are numbers."""
    rows = [cells for _, cells in _sample(lines, separator)]
    width = common_width(rows)
    even = [cells for row in rows if len(cells := fitted(row, width, separator)) == width]
    if width < 2 or not even:
        return 0.0
    shares = list(map(_share_of_numbers, even[:: -(-len(even) // 16)]))
    # Words and numbers within a cell also have spaces between them.
    return len(even) * (0.1 + sum(shares) / len(shares)) * (0.9 if separator == WHITE_SPACE else 1)


def _share_of_numbers(cells: Sequence[str]) -> float:
    """A cell in which a number touches another separator counts against it."""
    filled = [cell for cell in cells if cell.strip()]
    votes = (is_number(cell) or -bool(_GLUED_NUMBER.search(cell)) for cell in filled)
    return max(sum(votes), 0) / len(filled)
