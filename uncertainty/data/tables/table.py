"""A file split into columns, with a guess at each column's role, and from there a dataset."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from uncertainty.data.dataset import Dataset
from uncertainty.data.files import open_file
from uncertainty.data.labels import CLASSES_ONLY, TASKS
from uncertainty.data.names import bare, column_names, find_column
from uncertainty.data.roles import IN_WORDS, Guess, guess_roles, settle_roles
from uncertainty.data.tables.cells import Block, OpenTable
from uncertainty.data.tables.columns import Column, Tally, choose_marks
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.formats import open_table
from uncertainty.data.tables.guesses import cell_kind, guess_label
from uncertainty.data.tables.limits import check_size
from uncertainty.data.tables.reading import Cast, Reading, read_columns
from uncertainty.errors import InputError, listed, one_of

GUESS = Dialect()
_TOTALS = re.compile(r"(?i)(grand )?totals?:?|sum|summe|gesamt|mean|average")
FEATURE_ROLES = ("number", "category")
Which = str | int  # A column's name, or its 0-based position.


class Picks(NamedTuple):
    """What a user says of the columns. None asks for a guess, and False for no such column."""

    features: Sequence[Which] | None = None
    label: Which | None = None
    groups: Which | Literal[False] | None = None
    time: Which | Literal[False] | None = None
    categories: Sequence[Which] = ()
    task: str | None = None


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
        read = partial(Column, dialect=dialect)
        self.columns = columns = list(map(read, self.names, self._block.columns))
        tallies = [Tally().add(column, self._block.rows) for column in columns]
        for column, choice in zip(columns, choose_marks(tallies, opened.dialect), strict=True):
            column.mark, column.doubt = choice
        marks = {c.mark for c, one in zip(columns, tallies, strict=True) if one.mark or one.doubt}
        decimal = opened.dialect.decimal or (None if len(marks) > 1 else min(marks, default="."))
        self.dialect = replace(opened.dialect, decimal=decimal)
        for place, column in enumerate(columns):
            declared = opened.declared.get(place)
            column.kind = cell_kind(column, declared, opened.kinds.get(place))
            column.categories = tuple(declared or ())
        cells, kinds = [one.series for one in columns], [one.kind for one in columns]
        self._guesses = dict(zip(columns, guess_roles(self._headings, cells, kinds), strict=True))
        for column in (columns[place] for place, kind in opened.kinds.items() if kind == "time"):
            if self._guesses[column].role != "time" and column.kind == "number":
                self._guesses[column] = Guess("number", "time")
        stated = [self.names[place] for place, kind in opened.kinds.items() if kind == "label"]
        self._stated_label = stated[0] if stated else None
        self.label = self._stated_label or guess_label(self._guesses)

    def column(self, name: Which) -> Column:
        return self.columns[find_column(self.names, name)]

    def _columns(self, names: Sequence[Which] | Which) -> list[Column]:
        return list(map(self.column, [names] if isinstance(names, str | int) else names))

    def _label(self, picks: Picks) -> Column:
        ties = [one for one in (picks.groups, picks.time) if one is not None and one is not False]
        taken = self._columns(() if picks.features is None else picks.features) + self._columns(
            ties
        )
        free = {column: guess for column, guess in self._guesses.items() if column not in taken}
        label = picks.label if picks.label is not None else self._stated_label
        label = guess_label(free, picks.task) if label is None else label
        if label is None:
            raise InputError("No column is left to be the label: add one, or choose it.")
        return self.column(label)

    def cast(self, picks: Picks) -> Cast:
        """Each column's part, with a guess wherever ``picks`` leave it open."""
        label, declared = self._label(picks), set(self._columns(picks.categories))
        guesses = self._guesses | dict.fromkeys(declared, Guess("category", "category"))
        guesses[label] = Guess("text", "text")
        chosen = None if picks.features is None else self._columns(picks.features)
        groups, time = (
            one if one is None or one is False else find_column(self.names, one)
            for one in (picks.groups, picks.time)
        )
        places = None if chosen is None else [self.names.index(one.name) for one in chosen]
        settled = settle_roles(list(guesses.values()), places, groups, time)
        roles = dict(zip(self.columns, settled.of, strict=True))
        words = {c: f"not used: {IN_WORDS.get(role, 'not chosen')}" for c, role in roles.items()}
        if chosen is None:
            usable = [column for column, role in roles.items() if role in FEATURE_ROLES]
            chosen = [column for column in usable if self._is_filled(column)] or usable
            words |= dict.fromkeys(usable, "not used: mostly empty")
        words |= {column: role for column, role in roles.items() if role in ("group", "time")}
        words |= {column: roles[column] for column in chosen} | {label: "label"}
        ids = [c for c, role in roles.items() if role in ("id", "group") and c not in chosen]
        by_group, by_time = (None if p is None else self.columns[p] for p in settled[1:])
        return Cast(
            chosen,
            declared | {column for column in chosen if roles[column] == "category"},
            label,
            # Of equally telling ones, the last: the first is often a mere count.
            max(reversed(ids), key=lambda column: column.n_distinct, default=None),
            False if groups is False else by_group,
            by_time,
            {column.name: role for column, role in words.items()},
            picks.task and one_of("task", picks.task, (*TASKS, CLASSES_ONLY)),
        )

    def _is_filled(self, column: Column) -> bool:
        """A few remarks beside a table are no feature."""
        count = int(column.series.count())
        return 2 * count >= self.n_rows or count >= np.clip(self.n_rows / 10, 10, 100)

    def reading(self, picks: Picks = Picks(), title: str = "Table") -> Reading:  # noqa: B008
        if len(self.names) < 2:
            raise InputError("The table has one column, and needs two: check the separator.")
        cast, notes = self.cast(picks), list(self.notes)
        shown = (c.name for p, c in enumerate(self.columns) if c.n_filled or self._headings[p])
        reasons = ((name, cast.roles[name].partition("not used: ")[2]) for name in shown)
        if picks.features is None and (
            unused := [f"{name} ({why})" for name, why in reasons if why]
        ):
            notes.append(f"Not used as features: {listed(unused)}.")
        if not cast.features:
            raise InputError(
                f"No column can be a feature (among {listed(self.names)}): check the separator "
                "and the decimal mark, or choose the features."
            )
        twice, count = Counter([cast.label, *cast.features]).most_common(1)[0]
        if count > 1:
            fault = "is both a feature and the label" if twice is cast.label else "is chosen twice"
            raise InputError(f"Column {bare(twice.name)} {fault}: choose it once.")
        if cast.label in (cast.groups, cast.time):
            raise InputError(f"Column {bare(cast.label.name)} is the label: choose another.")
        return read_columns(cast, self._block, title, notes)


def parse_table(content: bytes, dialect: Dialect = GUESS) -> Table:
    """Split a file into columns, guessing what ``dialect`` leaves open."""
    return Table(BytesIO(content), dialect)


def read_table(
    path_or_bytes: str | PathLike[str] | bytes,
    *,
    features: Sequence[str | int] | None = None,
    label: str | int | None = None,
    task: str | None = None,
    groups: str | int | Literal[False] | None = None,
    time: str | int | Literal[False] | None = None,
    categories: Sequence[str | int] = (),
    missing: Sequence[object] | str | float | Literal[False] | None = None,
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
    task
        ``"regression"`` takes the label as a measured number, and ``"classification"`` as classes.
    groups, time
        A column each, as in `Dataset`, or False for none.
    categories
        Columns whose numbers are codes, and no amounts.
    missing
        More values that stand for a gap in a feature. False keeps −999 and the like as numbers.
    encoding, separator, decimal
        An encoding's name; one character, ``" "`` for any white space; ``"."`` or ``","``.
    header, skip
        Whether the first row names the columns, and how many lines lie above that row.
    sheet
        The name of a workbook's sheet.

    Returns
    -------
    Dataset
        The rows that have a label. Its ``index``
        holds their ids if the file has a column of them, and otherwise their numbers in the file.

    Examples
    --------
    >>> read_table(b"width;class\\n1,5;a\\n2,5;b\\n3,5;b").X.ravel()
    array([1.5, 2.5, 3.5])
    """
    gaps = (
        missing
        if missing is None or missing is False
        else tuple(map(str, np.array(missing, object).flat))
    )
    dialect = Dialect(encoding, separator, decimal, header, skip, sheet, gaps)
    picks = Picks(features, label, groups, time, categories, task)
    if isinstance(path_or_bytes, bytes | bytearray | memoryview):
        return parse_table(bytes(path_or_bytes), dialect).reading(picks).dataset
    if not isinstance(path_or_bytes, str | PathLike):
        raise InputError("read_table takes a path or bytes: for data in memory, use Dataset(X, y).")
    with open_file(path_or_bytes) as file:
        return Table(file, dialect).reading(picks, Path(path_or_bytes).name).dataset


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
