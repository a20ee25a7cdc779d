"""Recognize a file's format by its content, and its text's encoding."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from io import TextIOWrapper
from typing import BinaryIO

from charset_normalizer import from_bytes

from uncertainty.data.tables.arff import open_arff
from uncertainty.data.tables.cells import OpenTable
from uncertainty.data.tables.delimited import open_delimited
from uncertainty.data.tables.dialect import FORMATS, Dialect
from uncertainty.data.tables.limits import LONGEST_LINE, MOST_BYTES, check_size
from uncertainty.data.tables.parquet import open_parquet
from uncertainty.data.tables.workbook import open_workbook
from uncertainty.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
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
    size = file.seek(0, 2)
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
    file.seek(0)
    encoding = dialect.encoding or _encoding(file.read(min(size, MOST_BYTES)))
    lines, given = partial(_lines, file, encoding), replace(dialect, encoding=encoding)
    table = open_arff(lines, encoding) or open_delimited(lines, given)
    if dialect.encoding or encoding.startswith("utf"):
        return table
    note = f"The file is not UTF-8 and is read as {encoding}: set the encoding if names look wrong."
    return replace(table, notes=(note, *table.notes))


def _encoding(content: bytes) -> str:
    # It judges text as prose. A table looks noisier, has lines, and is UTF-8 if it can be.
    matches = from_bytes(content, threshold=2, cp_isolation=ENCODINGS)
    if not matches:
        raise InputError(f"The file is not a table in a known format: save it as {FORMATS}.")
    best = max(matches, key=lambda m: (bool(re.search("[\r\n]", str(m))), m.encoding == "utf_8"))
    return best.encoding.replace("_", "-")


def _lines(file: BinaryIO, encoding: str) -> Iterator[str]:
    """From the file's start, without a byte-order mark."""
    file.seek(0)
    stream = TextIOWrapper(file, encoding)
    try:
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        while lines := stream.readlines(2**16):
            if len(lines[-1]) > LONGEST_LINE:
                check_size(columns=LONGEST_LINE)
            yield from lines
    except UnicodeError as error:
        raise InputError(f"The file is not valid {encoding}: choose another encoding.") from error
    finally:
        if not file.closed:
            stream.detach()
