"""A file split into columns, with a guess at each column's role, and from there a dataset."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from uncertainty.data.dataset import Dataset
from uncertainty.data.files import open_file
from uncertainty.data.names import bare, column_names, find_column
from uncertainty.data.tables.cells import Block, OpenTable
from uncertainty.data.tables.columns import Column, Tally, choose_marks
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.formats import open_table
from uncertainty.data.tables.guesses import column_kind, guess_label
from uncertainty.data.tables.limits import check_size
from uncertainty.data.tables.reading import Reading, read_columns
from uncertainty.errors import InputError, listed

GUESS = Dialect()
_TOTALS = re.compile(r"(?i)(grand )?totals?:?|sum|summe|gesamt|mean|average")
_WHY_UNUSED = {"id": "an index or id", "text": "text", "number": "mostly empty", "empty": "empty"}


class Table:
    """What a file holds, before columns are chosen.

    In ``dialect``, None marks what the format lacks, and a decimal mark that varies by column.
    """

    def __init__(self, file: BinaryIO, dialect: Dialect = GUESS) -> None:
        check_size(file.seek(0, 2))
        opened = open_table(file, dialect)
        self.format, self.sheets, self.notes = opened.format, opened.sheets, opened.notes
        self._block, self._headings = _all_rows(opened), opened.headings
        self.names, self.n_rows = column_names(opened.headings), len(self._block.rows)
        self.columns = columns = list(map(Column, self.names, self._block.columns))
        tallies = [Tally().add(column, self._block.rows) for column in columns]
        for column, choice in zip(columns, choose_marks(tallies, opened.dialect), strict=True):
            column.mark, column.doubt = choice
        marks = {c.mark for c, one in zip(columns, tallies, strict=True) if one.mark or one.doubt}
        decimal = opened.dialect.decimal or (None if len(marks) > 1 else min(marks, default="."))
        self.dialect = replace(opened.dialect, decimal=decimal)
        n_numeric = sum(column.is_numeric for column in columns)
        for place, column in enumerate(columns):
            column.kind = column_kind(columns, place, opened, n_numeric)
            column.categories = opened.declared.get(place, ())
        self.label = guess_label(columns)
        self.features = self.features_for(self.label)

    def _column(self, name: str | int) -> Column:
        return self.columns[find_column(self.names, name)]

    def features_for(self, label: str | None) -> tuple[str, ...]:
        """The columns of numbers, except the label and those that would cost most of the rows."""
        target = None if label is None else self._column(label)
        numeric = [one for one in self.columns if one.kind == "number" and one is not target]
        filled = [column for column in numeric if 2 * len(column.numbers) >= self.n_rows]
        return tuple(column.name for column in filled or numeric)

    def reading(
        self,
        features: Sequence[str | int] | None = None,
        label: str | int | None = None,
        title: str = "Table",
    ) -> Reading:
        """A dataset from columns given by name or 0-based position. Those not given are guessed."""
        if len(self.names) < 2:
            raise InputError("The table has one column, and needs two: check the separator.")
        given = [features] if isinstance(features, str | int) else features
        chosen, notes = list(map(self._column, () if given is None else given)), list(self.notes)
        free = [column for column in self.columns if column not in chosen]
        if label is None and (label := guess_label(free)) is None:
            raise InputError("No column is left to be the label: add one, or choose it.")
        target = self._column(label)
        if given is None:
            used = {target, *(chosen := list(map(self._column, self.features_for(target.name))))}
            shown = (c for p, c in enumerate(self.columns) if c.n_filled or self._headings[p])
            if unused := [f"{c.name} ({_WHY_UNUSED[c.kind]})" for c in shown if c not in used]:
                notes.append(f"Not used as features: {listed(unused)}.")
        if not chosen:
            raise InputError(
                f"No column of numbers is there to be a feature (among {listed(self.names)}): "
                "check the separator and the decimal mark, or choose the features."
            )
        twice, count = Counter([target, *chosen]).most_common(1)[0]
        if count > 1:
            fault = "is both a feature and the label" if twice is target else "is chosen twice"
            raise InputError(f"Column {bare(twice.name)} {fault}: choose it once.")
        ids = [column for column in free if column.kind == "id" and column is not target]
        # Of equally telling ones, the last: the first is often a mere count.
        id_ = max(reversed(ids), key=lambda column: column.n_distinct, default=None)
        return read_columns(chosen, target, id_, self._block, title, notes)


def parse_table(content: bytes, dialect: Dialect = GUESS) -> Table:
    """Split a file into columns, guessing what ``dialect`` leaves open."""
    return Table(BytesIO(content), dialect)


def read_table(
    path_or_bytes: str | PathLike[str] | bytes,
    *,
    features: Sequence[str | int] | None = None,
    label: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read CSV, TSV, white-space text, xlsx, Parquet or ARFF, recognized by content.

    Whatever is None is guessed. The dataset's ``notes`` say what was dropped or adjusted.

    Parameters
    ----------
    features, label
        Columns by name or 0-based position. An index or id is never guessed to be a feature.
    encoding, separator, decimal
        An encoding's name; one character, ``" "`` for any white space; ``"."`` or ``","``.
    header, skip
        Whether the first row names the columns, and how many lines lie above that row.
    sheet
        The name of a workbook's sheet.

    Returns
    -------
    Dataset
        The usable rows: ``X`` is (rows, features), and ``y`` holds their labels. Its ``index``
        holds their ids if the file has a column of them, and otherwise their numbers in the file.

    Examples
    --------
    >>> read_table(b"width;class\\n1,5;a\\n2,5;b\\n3,5;b").X.ravel()
    array([1.5, 2.5, 3.5])
    """
    dialect = Dialect(encoding, separator, decimal, header, skip, sheet)
    if isinstance(path_or_bytes, bytes | bytearray | memoryview):
        return parse_table(bytes(path_or_bytes), dialect).reading(features, label).dataset
    if not isinstance(path_or_bytes, str | PathLike):
        raise InputError("read_table takes a path or bytes: for data in memory, use Dataset(X, y).")
    with open_file(path_or_bytes) as file:
        return Table(file, dialect).reading(features, label, Path(path_or_bytes).name).dataset


def _all_rows(opened: OpenTable) -> Block:
    """One block without the blank rows, in which a closing row of totals has a flaw."""
    rows, parts, flaws, n_rows, n_bytes = [], [], dict[int, str](), 0, 0
    for block in opened.blocks():
        filled = np.isin(block.rows, list(block.flaws))
        for cells in block.columns:
            if not filled.all():
                text = pc.ascii_trim_whitespace(cells.cast(pa.string()).fill_null(""))
                filled |= pc.binary_length(text).to_numpy() > 0
        rows.append(block.rows[filled])
        parts.append(block.columns if filled.all() else [c.filter(filled) for c in block.columns])
        flaws |= block.flaws
        # Parquet states the size of its encoded cells, so a small file may hold a large table.
        n_bytes += sum(c.buffers()[-1].size for c in block.columns) * (opened.format == "Parquet")
        check_size(n_bytes, rows=(n_rows := n_rows + len(rows[-1])))
    if not n_rows:
        raise InputError("The table has no rows of data.")
    numbers, columns = np.concatenate(rows), list(map(pa.concat_arrays, zip(*parts, strict=True)))
    for cells in columns:
        word = str(cells[-1]).strip()
        if _TOTALS.fullmatch(word) and cells.index(cells[-1]).as_py() == n_rows - 1:
            flaws[int(numbers[-1])] = f"it is no example, but the “{word}”"
    return Block(numbers, columns, flaws)
