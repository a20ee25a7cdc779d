"""Write one table in each format."""

import csv
import io

import openpyxl
import pandas as pd

HEADER = ["length", "mass", "kind"]
ROWS = [
    [1.5, 1200.25, "a"],
    [-2.25, 980.5, "b"],
    [0.125, 15300.0, "a"],
    [4.0, 2100.75, "b"],
    [3.5, 760.0, "a"],
    [2.75, 1234567.5, "b"],
]


def as_text(rows, separator=",", *, decimal=".", thousands="", ending="\n", quoting=0):
    def spelled(cell):
        if not isinstance(cell, float):
            return cell
        return f"{cell:,}".translate({ord(","): thousands, ord("."): decimal})

    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([spelled(cell) for cell in row] for row in rows)
    return out.getvalue()


def as_xlsx(**sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def as_parquet(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).to_parquet()


def as_arff(rows):
    def quoted(cell):
        if not isinstance(cell, str):
            return repr(cell)
        return "'" + cell.replace("\\", "\\\\").replace("'", "\\'") + "'"

    header, *body = rows
    kinds = ("string" if isinstance(cell, str) else "numeric" for cell in body[0])
    attributes = (f"@attribute {quoted(n)} {kind}" for n, kind in zip(header, kinds, strict=True))
    data = (",".join(map(quoted, row)) for row in body)
    return "\n".join(["% made up", "@RELATION test", *attributes, "@data", *data]).encode()
