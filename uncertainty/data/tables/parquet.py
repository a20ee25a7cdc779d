"""Parquet, batch by batch through Arrow."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from uncertainty.data.tables.cells import BLOCK_CELLS, Block, Cells, OpenTable
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.limits import check_columns
from uncertainty.errors import InputError


def open_parquet(file: BinaryIO, given: Dialect) -> OpenTable:
    """Read the schema. The columns of a pandas index lose their made-up names."""
    with _arrow_errors():
        reader = pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
        names = reader.schema_arrow.names
    check_columns(len(names))
    headings = ["" if name.startswith("__index_level_") else name for name in names]
    dialect, blocks = Dialect(decimal=given.decimal), partial(_blocks, reader, len(names))
    return OpenTable("Parquet", dialect, headings, blocks, n_rows=reader.metadata.num_rows)


@contextmanager
def _arrow_errors() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError("The Parquet file is damaged or cut short: export it again.") from error


def _blocks(reader: pq.ParquetFile, width: int) -> Iterator[Block]:
    row = 1
    with _arrow_errors():
        size = max(200, BLOCK_CELLS // max(width, 1))
        for batch in reader.iter_batches(size, use_threads=False):
            batch.validate(full=True)
            yield Block(np.arange(row, row + len(batch)), list(map(_cells, batch.columns)))
            row += len(batch)


def _cells(column: pa.Array) -> Cells:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        stored = column.cast(pa.float64()).to_numpy(zero_copy_only=False)
        return Cells(pa.nulls(len(column), pa.string()), stored)
    try:
        return Cells(column.cast(pa.string()).fill_null(""))
    except pa.ArrowException:  # Lists, pictures and the like.
        return Cells(pa.repeat(f"({column.type})", len(column)))
