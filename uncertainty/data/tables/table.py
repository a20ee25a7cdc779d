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

PREVIEW_ROWS = 8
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
        self.format, self.sheets, self._block = opened.format, opened.sheets, _all_rows(opened)
        self._opened = replace(opened, blocks=[self._block].__iter__)  # It lets go of the file.
        self.names, self.n_rows = column_names(opened.headings), len(self._block.rows)
        self.columns = columns = list(map(Column, self.names, self._block.columns))
        tallies = [Tally().add(column, self._block.rows) for column in columns]
        self._doubts, marks = [], set()
        for place, (mark, doubt) in enumerate(choose_marks(tallies, opened.dialect)):
            columns[place].mark = mark
            self._doubts.append(doubt)
            marks |= {mark} if tallies[place].mark or tallies[place].doubt else set()
        decimal = opened.dialect.decimal or (None if len(marks) > 1 else min(marks, default="."))
        self.dialect = replace(opened.dialect, decimal=decimal)
        n_numeric = sum(column.is_numeric for column in columns)
        self.kinds = tuple(column_kind(columns, p, opened, n_numeric) for p in range(len(columns)))
        self.label = self._guess_label(())
        self.features = self.features_for(self.label)
        first = range(min(self.n_rows, PREVIEW_ROWS))
        self.preview = tuple(tuple(column.shown(place) for column in columns) for place in first)

    def _guess_label(self, taken: Sequence[int]) -> str | None:
        free = [p for p, kind in enumerate(self.kinds) if kind != "empty" and p not in taken]
        place = guess_label(self.columns, self.kinds, free, self._opened)
        return None if place is None else self.names[place]

    def features_for(self, label: str | None) -> tuple[str, ...]:
        """The columns of numbers, except the label and those that would cost most of the rows."""
        target = None if label is None else find_column(self.names, label)
        numeric = [
            c for p, c in enumerate(self.columns) if self.kinds[p] == "number" and p != target
        ]
        filled = [column for column in numeric if 2 * len(column.numbers) >= self.n_rows]
        return tuple(column.name for column in filled or numeric)

    def reading(
        self,
        features: Sequence[str | int] | None = None,
        label: str | int | None = None,
        title: str = "Table",
    ) -> Reading:
        """A dataset from columns given by name or 0-based position. Those not given are guessed."""
        names, notes = self.names, list(self._opened.notes)
        if len(names) < 2:
            raise InputError("The table has one column, and needs two: check the separator.")
        given = [features] if isinstance(features, str | int) else features
        chosen = [] if given is None else [find_column(names, one) for one in given]
        if label is None and (label := self._guess_label(chosen)) is None:
            raise InputError("No column is left to be the label: add one, or choose it.")
        target = find_column(names, label)
        if given is None:
            chosen = list(map(names.index, self.features_for(names[target])))
            rest = sorted(set(range(len(names))) - {*chosen, target})
            shown = [p for p in rest if self._opened.headings[p] or self.kinds[p] != "empty"]
            if unused := [f"{names[p]} ({_WHY_UNUSED[self.kinds[p]]})" for p in shown]:
                notes.append(f"Not used as features: {listed(unused)}.")
        if not chosen:
            raise InputError(
                f"No column of numbers is there to be a feature (among {listed(names)}): "
                "check the separator and the decimal mark, or choose the features."
            )
        if target in chosen:
            raise InputError(
                f"Column {bare(names[target])} cannot be both a feature and the label."
            )
        if (twice := Counter(chosen).most_common(1)[0])[1] > 1:
            raise InputError(f"Column {bare(names[twice[0]])} is chosen twice: choose it once.")
        notes += [self._doubts[place] for place in chosen if self._doubts[place]]
        columns, declared = [self.columns[p] for p in chosen], self._opened.declared.get(target, ())
        return read_columns(columns, self.columns[target], declared, self._block, title, notes)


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
        The usable rows: ``X`` is (rows, features), and ``y`` holds their labels.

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
