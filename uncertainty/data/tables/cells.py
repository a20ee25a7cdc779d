"""What every format is turned into: blocks of rows, held column by column."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa

from uncertainty.arrays import Ints
from uncertainty.data.tables.dialect import Dialect

BLOCK_CELLS, FEWEST_BLOCK_ROWS = 50_000, 200
Record = tuple[int, list[str]]  # A row's number in the file, from 1, and its cells.


@dataclass(frozen=True)
class Block:
    """Consecutive rows. One that cannot be split into the columns has empty cells and a flaw."""

    rows: Ints
    columns: list[pa.Array]  # Text, or floats where the format has columns of them.
    flaws: Mapping[int, str] = field(default_factory=dict)  # By the row's number in the file.


@dataclass(frozen=True)
class OpenTable:
    """A file whose layout is known. Each call of ``blocks`` reads its rows from the start."""

    format: str  # "CSV", "TSV", "white-space text", "xlsx", "Parquet" or "ARFF"
    dialect: Dialect
    headings: Sequence[str]  # Empty for a column without a name.
    blocks: Callable[[], Iterator[Block]]
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    # The columns that the file declares not to be numbers, each with its categories, if it has any.
    declared: Mapping[int, Sequence[str]] = field(default_factory=dict)
    kinds: Mapping[int, str] = field(default_factory=dict)  # Those that its header states.


def block_rows(width: int) -> int:
    return max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // max(width, 1))


def text_blocks(records: Iterator[Record], width: int) -> Iterator[Block]:
    while batch := list(islice(records, block_rows(width))):
        sizes = {row: len(cells) for row, cells in batch if len(cells) != width}
        flaws = {r: f"it has {n} cell{'s' * (n > 1)} for {width} columns" for r, n in sizes.items()}
        even = [[""] * width if row in flaws else cells for row, cells in batch]
        columns = [pa.array(column, pa.string()) for column in zip(*even, strict=True)]
        yield Block(np.array([row for row, _ in batch]), columns, flaws)
