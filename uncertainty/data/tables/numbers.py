"""Cells as numbers, under either decimal mark, and the choice between the marks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.tables.cells import Cells
from uncertainty.data.tables.dialect import Dialect

MISSING = (
    *("", "?", "-", "--", "–", "—", ".", "\\n"),
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "missing"),
)
OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}
_GROUPING = " \u00a0\u202f\u2009'’"
_FIRST_CELLS = 32


def _pattern(mark: str) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{_GROUPING}][0-9]{{3}})+"
    digits = f"(?:{whole})(?:[{mark}][0-9]+)?|[{mark}][0-9]+" + (r"|[0-9]+\." * (mark == "."))
    return f"^[-+−]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity))$"


_NUMBER = re.compile(f"{_pattern('.')}|{_pattern(',')}")


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either mark."""
    return _NUMBER.match(cell.strip()) is not None


def is_missing(cell: str) -> bool:
    """Whether a cell in a column of numbers says that there is none."""
    return cell.strip().lower() in MISSING


@dataclass(frozen=True)
class Numbers:
    """Each cell's value under each decimal mark, NaN where it has none."""

    under: Mapping[str, Floats]
    missing: Bools


def scan(cells: Cells) -> Numbers:
    """Read cells both ways. Stored numbers are the same under both marks."""
    stored = cells.stored
    if stored is None:
        return _scan_text(cells.text)
    if cells.text.null_count == len(stored):
        return Numbers({".": stored, ",": stored}, np.isnan(stored))
    typed, is_stored = _scan_text(cells.text.fill_null("")), ~np.isnan(stored)
    under = {mark: np.where(is_stored, stored, values) for mark, values in typed.under.items()}
    return Numbers(under, typed.missing & ~is_stored)


def _scan_text(text: pa.Array) -> Numbers:
    first = text[:_FIRST_CELLS].to_pylist()
    if all(is_number(cell) or is_missing(cell) for cell in first):
        if all(map(is_number, first)) and (plain := _scan_plain(text)):
            return plain
        if plain := _scan_plain(_without_missing(text)):
            return plain
    encoded = text.dictionary_encode()
    distinct, rows = _without_missing(encoded.dictionary), encoded.indices.to_numpy()
    under = {mark: _any_spelling(distinct, mark)[rows] for mark in OTHER_MARK}
    return Numbers(under, _array(distinct.is_null()).astype(bool)[rows])


def _without_missing(text: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.is_in(pc.ascii_lower(trimmed), pa.array(MISSING)), None, trimmed)


def _scan_plain(text: pa.Array) -> Numbers | None:
    """The quick way, for cells with one mark and no grouping. None if there are others."""
    characters = bytes(text.buffers()[2] or b"")
    mark = "," if b"," in characters else "."
    if OTHER_MARK[mark].encode() in characters:
        return None
    try:
        pointed = pc.replace_substring(text, ",", ".") if mark == "," else text
        values = _array(pointed.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    other = values
    if mark.encode() in characters:
        place, size = _array(pc.find_substring(text, mark)), np.abs(values)
        grouped = (_array(pc.binary_length(text)) - place == 4) & (size >= 1) & (size < 1000)
        if grouped.any() and (b"e" in characters or b"E" in characters):
            return None
        other = np.where(place < 0, values, np.nan)
        grouped &= place >= 0
        other[grouped] = np.round(values[grouped] * 1000)
    return Numbers({mark: values, OTHER_MARK[mark]: other}, np.isnan(values))


def _any_spelling(text: pa.Array, mark: str) -> Floats:
    valid = pc.if_else(pc.match_substring_regex(text, _pattern(mark)), text, None)
    bare = pc.replace_substring_regex(valid, f"[{OTHER_MARK[mark]}{_GROUPING}]", "")
    plain = pc.replace_substring(pc.replace_substring(bare, mark, "."), "−", "-")
    return _array(plain.cast(pa.float64()))


def _array(values: pa.Array) -> Floats:
    return np.asarray(values.to_numpy(zero_copy_only=False))


@dataclass
class Tally:
    """What a column's cells say about its decimal mark, gathered block by block."""

    points: int = 0
    commas: int = 0
    words: int = 0
    doubt: tuple[int, str] | None = None  # The first row that reads both ways, and its cell.

    def add(self, numbers: Numbers, cells: Cells, rows: Ints) -> None:
        """Count a block."""
        point, comma = numbers.under["."], numbers.under[","]
        no_point, no_comma = np.isnan(point), np.isnan(comma)
        self.points += int(np.count_nonzero(no_comma & ~no_point))
        self.commas += int(np.count_nonzero(no_point & ~no_comma))
        self.words += int(np.count_nonzero(no_point & no_comma & ~numbers.missing))
        if self.doubt is None and (differ := (point != comma) & ~no_point & ~no_comma).any():
            first = int(differ.argmax())
            self.doubt = int(rows[first]), cells.shown(first)

    @property
    def mark(self) -> str | None:
        """The mark that most cells need, if any does."""
        if max(self.points, self.commas) <= self.words / 10:
            return None
        return "." if self.points >= self.commas else ","


def choose_marks(
    tallies: Sequence[Tally], names: Sequence[str], dialect: Dialect
) -> list[tuple[str, str | None]]:
    """Each column's decimal mark, and a note if that is a guess which changes a value."""
    if dialect.decimal:
        return [(dialect.decimal, None)] * len(tallies)
    proven = {tally.mark for tally in tallies if tally.mark}
    choices: list[tuple[str, str | None]] = []
    for tally, name in zip(tallies, names, strict=True):
        if tally.mark or tally.doubt is None:
            choices.append((tally.mark or min(proven, default="."), None))
            continue
        row, cell = tally.doubt
        mark = "," if "," in cell and dialect.separator == ";" else "."
        if len(proven) == 1:
            (mark,) = proven
        # In a file with commas between its cells, or with points elsewhere, 1.234 is just that.
        is_plain = "." in cell and (proven == {"."} or (not proven and dialect.separator == ","))
        value = cell.replace(OTHER_MARK[mark], "").replace(mark, ".")
        note = (
            f"“{cell}” in row {row}, column {name}, can be read two ways and is taken as {value}: "
            f"set the decimal mark to a {MARK_NAMES[OTHER_MARK[mark]]} if that is wrong."
        )
        choices.append((mark, None if is_plain else note))
    return choices


def why_unusable(name: str, cells: Cells, row: int, value: float, *, missing: bool) -> str:
    """Why a cell cannot be a feature's value."""
    if missing:
        return f"column {name} has no value"
    kind = "a finite number" if np.isinf(value) else "a number"
    if np.isnan(value) and is_number(cells.shown(row)):
        kind = "written with the column's decimal mark"
    return f"column {name} holds “{cells.shown(row)}”, which is not {kind}"
