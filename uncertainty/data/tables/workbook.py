"""Excel's xlsx, row by row through openpyxl."""

import re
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
_UNSAVED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>')
_ERROR = re.compile(r"#NAME\?|#[A-Z]+(/0)?!")
Merges = dict[int, dict[int, int]]  # A merged range's first row → its first column → its last row.


def open_workbook(file: BinaryIO, given: Dialect) -> OpenTable:
    """The given sheet, or the first one that holds a fair share of numbers."""
    import openpyxl  # It is slow to load, and only workbooks need it.

    warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
    with damaged("workbook"), zipfile.ZipFile(file) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()))
        parts = archive.namelist()
        if not any(name.startswith("xl/") for name in parts):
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
    layout = find_layout(_sample(_records(sheets[name], given.skip or 0, merges)), given)
    width = len(layout.headings)

    def blocks() -> Iterator[Block]:
        return text_blocks(_padded(_records(sheets[name], layout.body, merges), width), width)

    notes = (f"Of {len(sheets)} sheets, {name} is read.",) * (len(sheets) > 1) + layout.notes
    dialect = Dialect(
        decimal=given.decimal, header=layout.body > layout.skip, skip=layout.skip, sheet=name
    )
    return OpenTable("xlsx", dialect, layout.headings, blocks, notes, tuple(sheets))


def _likeliest(sheets: dict[str, Any]) -> str:
    visible = [name for name in sheets if sheets[name].sheet_state == "visible"] or list(sheets)
    samples = (_sample(_records(sheets[name], 0, {})) for name in visible)
    counts = [sum(is_number(cell) for _, cells in rows for cell in cells) for rows in samples]
    return next(name for name, n in zip(visible, counts, strict=True) if 2 * n >= max(counts))


def _records(sheet: Any, skip: int, merges: Merges) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs state wrong ones.
    merged: dict[int, tuple[int, str]] = {}  # A column → the last row of a value, and that value.
    with damaged("workbook"):
        for row, values in enumerate(islice(sheet.iter_rows(values_only=True), EXCEL_ROWS), 1):
            cells = list(map(_text, values))
            merged |= {
                p: (end, "".join(cells[p : p + 1])) for p, end in merges.get(row, {}).items()
            }
            for place, (end, text) in merged.items():
                if row <= end and cells:
                    cells = [*(cells + [""] * place)[:place], text, *cells[place + 1 :]]
            if row > skip and cells:
                yield row, cells


def _text(value: object) -> str:
    text = "" if value is None or _ERROR.fullmatch(str(value)) else str(value)
    return text.replace(".", RAISED_POINT) if isinstance(value, float) else text


def _sample(records: Iterator[Record]) -> list[Record]:
    first = list(islice((record for record in records if used_length(record[1])), SAMPLE_ROWS))
    return list(_padded(first, max((used_length(cells) for _, cells in first), default=0)))


def _padded(records: Iterable[Record], width: int) -> Iterator[Record]:
    return ((row, (cells + [""] * width)[:width]) for row, cells in records)
