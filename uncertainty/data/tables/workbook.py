"""Excel's xlsx, row by row through openpyxl."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from uncertainty.data.tables.cells import Block, OpenTable, Record, damaged, text_blocks
from uncertainty.data.tables.dialect import FORMATS, Dialect
from uncertainty.data.tables.layout import SAMPLE_ROWS, find_layout, used_length
from uncertainty.data.tables.limits import check_size
from uncertainty.data.tables.numbers import RAISED_POINT, is_number
from uncertainty.errors import InputError, listed

EXCEL_ROWS = 1_048_576


def open_workbook(file: BinaryIO, given: Dialect) -> OpenTable:
    """The given sheet, or the first one that holds a fair share of numbers."""
    import openpyxl  # It is slow to load, and only workbooks need it.

    warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
    with damaged("workbook"), zipfile.ZipFile(file) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()))
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise InputError(f"The file is a zip archive but no workbook: use {FORMATS}.")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        name = _likeliest(sheets) if given.sheet is None else given.sheet
    if name not in sheets:
        raise InputError(f"There is no sheet {name!r}. The sheets are {listed(list(sheets))}.")
    layout = find_layout(_sample(sheets[name], given.skip or 0), given)
    width = len(layout.headings)

    def blocks() -> Iterator[Block]:
        return text_blocks(_padded(_records(sheets[name], layout.body), width), width)

    notes = (f"Of {len(sheets)} sheets, {name} is read.",) * (len(sheets) > 1) + layout.notes
    dialect = Dialect(decimal=given.decimal, header=layout.header, skip=layout.skip, sheet=name)
    return OpenTable("xlsx", dialect, layout.headings, blocks, notes, tuple(sheets))


def _likeliest(sheets: dict[str, Any]) -> str:
    visible = [name for name in sheets if sheets[name].sheet_state == "visible"] or list(sheets)
    counts = {
        name: sum(is_number(cell) for _, cells in _sample(sheets[name], 0) for cell in cells)
        for name in visible
    }
    return next(name for name in visible if 2 * counts[name] >= max(counts.values()))


def _records(sheet: Any, skip: int) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs state wrong ones.
    with damaged("workbook"):
        for row, values in enumerate(islice(sheet.iter_rows(values_only=True), EXCEL_ROWS), 1):
            if row > skip and len(values):
                yield row, list(map(_text, values))


def _text(value: object) -> str:
    text = "" if value is None else str(value)
    return text.replace(".", RAISED_POINT) if isinstance(value, float) else text


def _sample(sheet: Any, skip: int) -> list[Record]:
    records = list(islice((r for r in _records(sheet, skip) if used_length(r[1])), SAMPLE_ROWS))
    return list(_padded(records, max((used_length(cells) for _, cells in records), default=0)))


def _padded(records: Iterable[Record], width: int) -> Iterator[Record]:
    return ((row, (cells + [""] * width)[:width]) for row, cells in records)
