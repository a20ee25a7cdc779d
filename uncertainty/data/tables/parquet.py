"""Parquet, batch by batch through Arrow."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from uncertainty.data.tables.cells import Block, OpenTable, block_rows, damaged
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.limits import check_size


def open_parquet(file: BinaryIO, given: Dialect) -> OpenTable:
    """Read the schema. The columns of a pandas index lose their made-up names."""
    with damaged("Parquet file"):
        reader = pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
        names = reader.schema_arrow.names
    check_size(columns=len(names))
    headings = ["" if name.startswith("__index_level_") else name for name in names]
    return OpenTable("Parquet", Dialect(decimal=given.decimal), headings, partial(_blocks, reader))


def _blocks(reader: pq.ParquetFile) -> Iterator[Block]:
    row = 1
    with damaged("Parquet file"):
        for batch in reader.iter_batches(block_rows(len(reader.schema_arrow)), use_threads=False):
            batch.validate(full=True)
            yield Block(np.arange(row, row := row + len(batch)), list(map(_cells, batch.columns)))


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        return column.cast(pa.float64())
    try:
        return column.cast(pa.string()).fill_null("")
    except pa.ArrowException:  # Lists, pictures and the like.
        return pa.repeat(f"({column.type})", len(column))
