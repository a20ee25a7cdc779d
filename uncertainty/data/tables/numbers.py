"""Cells as numbers, under either decimal mark."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from uncertainty.arrays import Bools, Floats

MISSING = (
    *("", "?", "-", "--", "–", "—", ".", "\\n"),
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "missing"),
)
TRUTH_VALUES = dict.fromkeys(("true", "wahr", "vrai", "verdadero"), "1")
TRUTH_VALUES |= dict.fromkeys(("false", "falsch", "faux", "falso"), "0")
CELL_ERROR = r"#NAME\?|#[A-Z]+(/0)?!"  # What a spreadsheet shows for a formula that failed.
OTHER_MARK = {".": ",", ",": "."}
# A decimal mark that never groups thousands. A workbook's stored numbers are spelled with it.
RAISED_POINT = "·"
_GROUPING = " \u00a0\u202f\u2009'’"


NO_WORD = rf"|\?|NA|na|#?N/A|n/a|<NA>|NaN|nan|NAN|{CELL_ERROR}"  # None and - can be names.
_UNIT = f"(?:[{_GROUPING[:4]}]?[$€£¥₹%][{_GROUPING[:4]}]?)"


def _pattern(mark: str) -> str:
    fraction = f"[{mark}{RAISED_POINT}][0-9]+"
    plain = f"[0-9]+(?:{fraction})?|{fraction}" + (r"|[0-9]+\." if mark == "." else "")
    grouped = f"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{_GROUPING}][0-9]{{3}})+(?:{fraction})?"
    digits = f"(?:(?:{plain})(?:[eE][-+]?[0-9]+)?|{grouped})"
    # Accounts put a currency on either side, and a minus behind, or brackets in its place.
    amount = f"(?:{_UNIT}{digits}|{digits}{_UNIT}?)"
    signed = rf"[-+−]?(?:{amount}|(?i:inf|infinity))|{_UNIT}[-−]{digits}|{amount}[-−]"
    return rf"^(?:{signed}|\({amount}\)|{_UNIT}\({digits}\))$"


_NUMBER_UNDER = {mark: re.compile(_pattern(mark)) for mark in OTHER_MARK}
_NUMBER = re.compile("|".join(map(_pattern, OTHER_MARK)))


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either mark."""
    return _NUMBER.match(cell.strip()) is not None


def is_missing(cell: str) -> bool:
    """Whether a cell in a column of numbers says that there is none."""
    return cell.strip().lower() in MISSING


def as_typed(cell: object) -> str:
    """A cell of a `Block` as a spreadsheet shows it."""
    text = "" if cell is None else str(cell)
    return text.replace(RAISED_POINT, ".") if RAISED_POINT in text and is_number(text) else text


def scan(cells: pa.Array) -> tuple[dict[str, Floats], Bools]:
    """Each cell's value under each mark, NaN where it has none, and which cells are missing."""
    if pa.types.is_floating(cells.type):
        return dict.fromkeys(OTHER_MARK, stored := _array(cells.cast("f8"))), np.isnan(stored)
    first = [cell.strip() for cell in cells[:16].to_pylist() if not is_missing(cell)]
    fits = [mark for mark in OTHER_MARK if all(map(_NUMBER_UNDER[mark].match, first))]
    # The quick way: the first cells need one mark, and no cell groups its thousands.
    if len(fits) == 1 and (other := OTHER_MARK[fits[0]]).encode() not in bytes(cells.buffers()[2]):
        pointed = cells if other == "," else pc.replace_substring(cells, ",", ".")
        for has_gaps in (False, True):
            with suppress(pa.ArrowInvalid):
                values = _array((_without_missing(pointed) if has_gaps else pointed).cast("f8"))
                nothing = np.broadcast_to(np.nan, len(cells))
                return {fits[0]: values, other: nothing}, np.isnan(values)
    encoded = cells.dictionary_encode()
    distinct, rows = _without_missing(encoded.dictionary), _array(encoded.indices)
    missing = _array(distinct.is_null())[rows]
    places = pc.index_in(pc.ascii_lower(distinct), pa.array([*TRUTH_VALUES]))
    if 2 * _array(places.is_valid())[rows].sum() > (~missing).sum():
        distinct = pa.array([*TRUTH_VALUES.values()]).take(places)
    return {mark: any_spelling(distinct, mark)[rows] for mark in OTHER_MARK}, missing


def _without_missing(text: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.is_in(pc.ascii_lower(trimmed), pa.array(MISSING)), None, trimmed)


def any_spelling(text: pa.Array, mark: str) -> Floats:
    valid = pc.if_else(pc.match_substring_regex(text, _pattern(mark)), text, None)
    plain = pc.replace_substring_regex(valid, f"{_UNIT}|[{OTHER_MARK[mark]}{_GROUPING}]", "")
    for written, meant in ((mark, "."), (RAISED_POINT, "."), ("−", "-")):
        plain = pc.replace_substring(plain, written, meant)
    plain = pc.replace_substring_regex(plain, r"^\((.*)\)$|^(.*)-$", r"-\1\2")
    # A spreadsheet stores 12% as 0.12.
    is_percent = _array(pc.match_substring(text, "%").fill_null(False))
    return np.asarray(_array(plain.cast(pa.float64())) / np.where(is_percent, 100, 1))


def _array(values: pa.Array) -> np.ndarray:
    return np.asarray(values.to_numpy(zero_copy_only=False))
