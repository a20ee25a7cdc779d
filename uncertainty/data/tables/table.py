"""A file split into columns, with a guess at each column's role, and from there a dataset."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from uncertainty.data.dataset import Dataset
from uncertainty.data.tables.cells import Block, OpenTable
from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.formats import open_file, open_table
from uncertainty.data.tables.guesses import column_kinds, guess_features, guess_label
from uncertainty.data.tables.limits import check_rows, check_size
from uncertainty.data.tables.names import bare, column_names, find_column, tidy
from uncertainty.data.tables.numbers import Tally, choose_mark, scan
from uncertainty.data.tables.reading import Reading, read_columns
from uncertainty.errors import InputError, listed

PREVIEW_ROWS = 8
GUESS = Dialect()


class Table:
    """What a file holds, before columns are chosen.

    In ``dialect``, None marks what the format lacks, and a decimal mark that varies by column.
    """

    def __init__(self, file: BinaryIO, dialect: Dialect = GUESS) -> None:
        check_size(file.seek(0, 2))
        opened = open_table(file, dialect)
        self.format, self.sheets, self.notes = opened.format, opened.sheets, opened.notes
        self._block = block = _all_rows(opened)
        self.n_rows = len(block.rows)  # Usable or not.
        self.names = column_names(opened.headings)
        scans = [(*scan(cells), cells) for cells in block.columns]
        tallies = [Tally().add(*one, block.rows) for one in scans]
        proven = {tally.mark for tally in tallies if tally.mark}
        self._columns = columns = list[Column]()
        for place, (under, missing, cells) in enumerate(scans):
            name, is_named = self.names[place], bool(tidy(opened.headings[place]))
            mark, doubt = choose_mark(tallies[place], name, proven, opened.dialect)
            columns.append(Column(name, cells, under[mark], missing, mark, doubt, is_named))
        self.kinds = column_kinds(columns)
        marks = {c.mark for c, one in zip(columns, tallies, strict=True) if one.mark or one.doubt}
        decimal = opened.dialect.decimal or (None if len(marks) > 1 else min(marks, default="."))
        self.dialect = replace(opened.dialect, decimal=decimal)

    @cached_property
    def label(self) -> str | None:
        """The column that looks most like a label."""
        place = guess_label(self._columns, self.kinds, ())
        return None if place is None else self.names[place]

    @property
    def features(self) -> tuple[str, ...]:
        """The columns that look like features."""
        return self.features_for(self.label)

    def features_for(self, label: str | int | None) -> tuple[str, ...]:
        """The columns that look like features, given the label."""
        place = None if label is None else find_column(self.names, label)
        return tuple(self.names[p] for p in guess_features(self._columns, self.kinds, place))

    @property
    def preview(self) -> tuple[tuple[str, ...], ...]:
        """The first rows as text, a cell for each of ``names``."""
        places = range(min(self.n_rows, PREVIEW_ROWS))
        return tuple(tuple(one.shown(place) for one in self._columns) for place in places)

    def reading(
        self,
        features: Sequence[str | int] | None = None,
        label: str | int | None = None,
        *,
        title: str = "Table",
    ) -> Reading:
        """A dataset from columns given by name or 0-based position. Those not given are guessed."""
        if len(self.names) < 2:
            raise InputError(
                "The table has one column, and needs a feature and a label: check the separator."
            )
        if isinstance(features, str | int):
            features = [features]
        chosen = [] if features is None else [find_column(self.names, one) for one in features]
        if label is not None:
            target = find_column(self.names, label)
        elif (guess := guess_label(self._columns, self.kinds, chosen)) is not None:
            target = guess
        else:
            raise InputError("No column is left to be the label: add one, or choose it.")
        notes = list(self.notes)
        if features is None:
            chosen = guess_features(self._columns, self.kinds, target)
            notes += self._unused_notes({*chosen, target})
        self._check_choice(chosen, target)
        columns = [self._columns[place] for place in chosen]
        return read_columns(columns, self._columns[target], self._block, title, notes)

    def _check_choice(self, features: list[int], label: int) -> None:
        if not features:
            raise InputError(
                f"No column of numbers is there to be a feature (among {listed(self.names)}): "
                "check the separator and the decimal mark, or choose the features."
            )
        if label in features:
            raise InputError(
                f"Column {bare(self.names[label])} cannot be both a feature and the label."
            )
        if len(set(features)) < len(features):
            twice = next(place for place in features if features.count(place) > 1)
            raise InputError(f"Column {bare(self.names[twice])} is chosen twice: choose it once.")

    def _unused_notes(self, used: set[int]) -> list[str]:
        why = {"id": "an index or id", "text": "text", "number": "mostly empty", "empty": "empty"}
        unused = [
            f"{column.name} ({why[kind]})"
            for place, (column, kind) in enumerate(zip(self._columns, self.kinds, strict=True))
            if place not in used and (column.is_named or kind != "empty")
        ]
        return [f"Not used as features: {listed(unused)}."] if unused else []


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
        raise InputError(
            f"read_table takes a path or bytes, not a {type(path_or_bytes).__name__}: "
            "for data in memory, use Dataset(X, y)."
        )
    with open_file(path_or_bytes) as file:
        table = Table(file, dialect)
    return table.reading(features, label, title=Path(path_or_bytes).name).dataset


def _all_rows(opened: OpenTable) -> Block:
    """One block, without the blank rows."""
    blocks, n_rows, n_bytes = [], 0, 0
    for block in opened.blocks():
        filled = np.isin(block.rows, list(block.flaws))
        for cells in block.columns:
            if not filled.all():
                text = pc.ascii_trim_whitespace(cells.cast(pa.string()).fill_null(""))
                filled |= pc.binary_length(text).to_numpy() > 0
        columns = block.columns if filled.all() else [one.filter(filled) for one in block.columns]
        blocks.append(Block(block.rows[filled], columns, block.flaws))
        check_rows(n_rows := n_rows + int(filled.sum()))
        if opened.format == "Parquet":  # Its stated sizes are those of the encoded cells.
            check_size(n_bytes := n_bytes + sum(cells.buffers()[-1].size for cells in columns))
    if not n_rows:
        raise InputError("The table has no rows of data.")
    columns = list(map(pa.concat_arrays, zip(*(one.columns for one in blocks), strict=True)))
    flaws = {row: flaw for one in blocks for row, flaw in one.flaws.items()}
    return Block(np.concatenate([one.rows for one in blocks]), columns, flaws)
