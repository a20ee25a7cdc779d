"""A column as labels or categories, in which the spellings of one value are joined."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from uncertainty.arrays import Bools, Ints
from uncertainty.data.names import tidy
from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.numbers import NO_WORD, OTHER_MARK, any_spelling, as_typed

Key = int | float | str


class Spellings(NamedTuple):
    codes: Ints  # Each row's value, or −1 for a gap.
    keys: list[Key]  # What all spellings of a value share,
    names: list[str]  # and the commonest one.
    merged: list[str]  # For a note.


def words_of(column: Column, usable: Bools) -> Spellings:
    """In the ``usable`` rows. Values that the file declares stay apart, and may be called NA."""
    encoded = column.cells.cast(pa.string()).fill_null("").dictionary_encode()
    cells, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    texts, declared = [tidy(as_typed(cell)) for cell in cells], set(column.categories)
    is_word = np.array([x in declared or not re.fullmatch(NO_WORD, x) for x in texts], bool)
    filled = usable & is_word[codes]
    mark, trimmed = column.mark, pa.array(list(map(tidy, cells)), pa.string())
    own, other = (any_spelling(trimmed, one) for one in (mark, OTHER_MARK[mark]))
    values = np.where(np.isnan(own), other, own).tolist()  # 1.0 is the class 1 under any mark.
    counts = np.bincount(codes[filled])
    groups: dict[Key, list[int]] = {}  # The spellings of each value, the commonest first.
    for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        groups.setdefault(key_of(texts[code], values[code]), []).append(code)
    if any(sum(texts[code] in declared for code in group) > 1 for group in groups.values()):
        groups = {texts[code]: [code] for group in groups.values() for code in group}
    places, merged = np.zeros(len(cells), np.intp), []
    for place, group in enumerate(groups.values()):
        places[group] = place
        if len(group) > 1:
            merged.append(" = ".join(f"“{as_typed(cells[code])[:40]}”" for code in group[:4]))
    names = [texts[group[0]] for group in groups.values()]
    return Spellings(np.where(filled, places[codes], -1), list(groups), names, merged)


def key_of(text: str, value: float) -> Key:
    if re.fullmatch(r"[-+]?[0-9]{1,40}", text):
        return int(text)
    # A code such as 1E5 is not the number 100000, but NumPy's 1.0e+00 is the number 1.
    if not -np.inf < value < np.inf or re.fullmatch(r"[0-9]+[eE][0-9]+", text):
        # A capital within a word, as in hId beside hid, is there on purpose.
        return text if re.search("[a-z][A-Z]", text) else text.casefold()
    return int(value) if value.is_integer() else value
