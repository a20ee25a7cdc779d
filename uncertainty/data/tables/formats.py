"""Recognize a file's format by its content."""

import re
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from uncertainty.data.files import find_encoding, text_lines
from uncertainty.data.tables.arff import open_arff
from uncertainty.data.tables.binary import open_parquet, open_workbook
from uncertainty.data.tables.cells import OpenTable
from uncertainty.data.tables.delimited import open_delimited
from uncertainty.data.tables.dialect import FORMATS, Dialect
from uncertainty.data.tables.limits import MOST_BYTES
from uncertainty.errors import InputError

_NOT_READ = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf": "compressed",
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "HTML or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")': "JSON",
    rb"(?s).*[\x01-\x08]{3}": "not a table in a known format",
}


def open_table(file: BinaryIO, dialect: Dialect) -> OpenTable:
    """Find a file's format and layout. The file must stay open while its blocks are read."""
    file.seek(0)
    if not (head := file.read(64)):
        raise InputError("The file is empty.")
    if head.startswith(b"PK\x03\x04"):
        return open_workbook(file, dialect)
    if re.match(rb"PAR1[\x00-\x08\x15]", head):  # A text's first column may be called PAR1.
        return open_parquet(file, dialect)
    for pattern, kind in _NOT_READ.items():
        if re.match(pattern, head):
            raise InputError(f"The file is {kind}: save the table as {FORMATS}.")
    encoding = dialect.encoding or find_encoding(file, MOST_BYTES)
    lines, given = partial(text_lines, file, encoding), replace(dialect, encoding=encoding)
    table = open_arff(lines, given) or open_delimited(lines, given)
    if dialect.encoding or encoding.startswith("utf"):
        return table
    note = f"The file is not UTF-8 and is read as {encoding}: set the encoding if names look wrong."
    return replace(table, notes=(note, *table.notes))
