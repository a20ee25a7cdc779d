"""Parquet through Arrow and xlsx through openpyxl, behind the limits on size."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from uncertainty.data.tables.cells import Block, OpenTable, Record, block_rows, text_blocks
from uncertainty.data.tables.dialect import FORMATS, Dialect
from uncertainty.data.tables.layout import SAMPLE_ROWS, find_layout, used_length
from uncertainty.data.tables.limits import check_size
from uncertainty.data.tables.numbers import CELL_ERROR, RAISED_POINT, is_number
from uncertainty.errors import InputError, listed

EXCEL_ROWS = 1_048_576
_UNSAVED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>')
Merges = dict[int, dict[int, int]]  # A merged range's first row → its first column → its last row.


def open_parquet(file: BinaryIO, given: Dialect) -> OpenTable:
    """Read the schema. The columns of a pandas index lose their made-up names."""
    with _damaged("Parquet file"):
        reader = pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
        names = reader.schema_arrow.names
    check_size(columns=len(names))
    headings = ["" if name.startswith("__index_level_") else name for name in names]
    dialect = Dialect(decimal=given.decimal, missing=given.missing)
    return OpenTable("Parquet", dialect, headings, partial(_blocks, reader))


def _blocks(reader: pq.ParquetFile) -> Iterator[Block]:
    row = 1
    with _damaged("Parquet file"):
        for batch in reader.iter_batches(block_rows(len(reader.schema_arrow)), use_threads=False):
            batch.validate(full=True)
            yield Block(np.arange(row, row := row + len(batch)), list(map(_cells, batch.columns)))


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_floating(column.type) or getattr(column.type, "scale", 0) > 0:
        # In double precision, a single 0.1 would be spelled 0.10000000149.
        return column if column.type == pa.float32() else column.cast(pa.float64())
    try:
        return column.cast(pa.string()).fill_null("")
    except pa.ArrowException:  # Lists, pictures and the like.
        return pa.repeat(f"({column.type})", len(column))


@contextmanager
def _damaged(what: str) -> Iterator[None]:
    """Around a library's reader, which can raise nearly anything for a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"The {what} is damaged or cut short: save it again.") from error


def open_workbook(file: BinaryIO, given: Dialect) -> OpenTable:
    """The given sheet, or the first one that holds a fair share of numbers."""
    import openpyxl  # It is slow to load, and only workbooks need it.

    warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
    with _damaged("workbook"), zipfile.ZipFile(file) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()))
        if not (parts := [name for name in archive.namelist() if name.startswith("xl/")]):
            raise InputError(f"The file is a zip archive but no workbook: use {FORMATS}.")
        if any(b"purl.oclc.org/ooxml" in archive.read(n) for n in parts if "xl/workbook" in n):
            raise InputError("The workbook is Strict Open XML: save it as an ordinary xlsx.")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        name = _likeliest(sheets) if given.sheet is None else given.sheet
        if name not in sheets:
            raise InputError(f"There is no sheet {name!r}. The sheets are {listed(list(sheets))}.")
        # Row by row, openpyxl tells neither of merged cells nor of formulas without a value.
        xml, merges = sheets[name]._get_source().read(), Merges()  # noqa: SLF001
        for cells in re.findall(rb'mergeCell ref="([A-Z0-9:]+)"', xml):
            left, top, _, bottom = openpyxl.utils.range_boundaries(cells.decode())
            merges.setdefault(top, {})[left - 1] = bottom
    if _UNSAVED.search(xml):
        raise InputError("The sheet has formulas without saved values: open it, and save it again.")
    dialect = replace(given, encoding=None, separator=None, sheet=name)
    layout = find_layout(_sample(_records(sheets[name], given.skip or 0, merges)), dialect)
    width = len(layout.headings)

    def blocks() -> Iterator[Block]:
        return text_blocks(_padded(_records(sheets[name], layout.body, merges), width), width)

    notes = (f"Of {len(sheets)} sheets, {name} is read.",) * (len(sheets) > 1) + layout.notes
    return OpenTable(
        "xlsx", layout.dialect, layout.headings, blocks, notes, tuple(sheets), kinds=layout.kinds
    )


def _likeliest(sheets: dict[str, Any]) -> str:
    visible = [name for name in sheets if sheets[name].sheet_state == "visible"] or list(sheets)
    samples = (_sample(_records(sheets[name], 0, {})) for name in visible)
    counts = [sum(is_number(cell) for _, cells in rows for cell in cells) for rows in samples]
    return next(name for name, n in zip(visible, counts, strict=True) if 2 * n >= max(counts))


def _records(sheet: Any, skip: int, merges: Merges) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs state wrong ones.
    merged: dict[int, tuple[int, str]] = {}  # A column → the last row of a value, and that value.
    with _damaged("workbook"):
        for row, values in enumerate(islice(sheet.iter_rows(values_only=True), EXCEL_ROWS), 1):
            cells = list(map(_text, values))
            for place, end in merges.get(row, {}).items():
                merged[place] = end, "".join(cells[place : place + 1])
            for place, (end, text) in merged.items():
                if row <= end and cells:
                    cells = [*(cells + [""] * place)[:place], text, *cells[place + 1 :]]
            if row > skip and cells:
                yield row, cells


def _text(value: object) -> str:
    text = "" if value is None or re.fullmatch(CELL_ERROR, str(value)) else str(value)
    return text.replace(".", RAISED_POINT) if isinstance(value, float) else text


def _sample(records: Iterator[Record]) -> list[Record]:
    first = list(islice((record for record in records if used_length(record[1])), SAMPLE_ROWS))
    return list(_padded(first, max((used_length(cells) for _, cells in first), default=0)))


def _padded(records: Iterable[Record], width: int) -> Iterator[Record]:
    return ((row, (cells + [""] * width)[:width]) for row, cells in records)
