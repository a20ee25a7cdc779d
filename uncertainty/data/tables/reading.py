"""Chosen columns as a dataset: its classes, and an account of the rows that are left out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from uncertainty.arrays import Bools, Ints, Labels
from uncertainty.data.dataset import Dataset
from uncertainty.data.names import bare, shortened, tidy
from uncertainty.data.tables.cells import Block
from uncertainty.data.tables.columns import Column, feature_faults
from uncertainty.data.tables.limits import MOST_CLASSES
from uncertainty.data.tables.numbers import CELL_ERROR, OTHER_MARK, any_spelling, as_typed
from uncertainty.errors import InputError, listed

# Fewer than among numbers: None, null, - and Na are all names of classes.
NO_LABEL = re.compile(rf"|\?|NA|na|#?N/A|n/a|<NA>|NaN|nan|NAN|{CELL_ERROR}")
# Fractions are classes, such as doses, only if there are few and they recur.
MOST_FRACTIONAL_CLASSES, ROWS_PER_FRACTIONAL_CLASS = 10, 5
MOST_CLASSES_WITHOUT_REPEATS, LONGEST_LABEL = 20, 200
Key = int | float | str


def _read_labels(column: Column, usable: Bools) -> tuple[Bools, Labels, list[str]]:
    """Which ``usable`` rows have a label, those as whole numbers or text, and notes."""
    encoded = column.cells.cast(pa.string()).fill_null("").dictionary_encode()
    cells, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    texts, declared = [tidy(as_typed(cell)) for cell in cells], set(column.categories)
    labeled = usable & np.array([x in declared or not NO_LABEL.fullmatch(x) for x in texts])[codes]
    if not labeled.any():
        return labeled, np.array([]), []
    mark, trimmed = column.mark, pa.array(list(map(tidy, cells)))
    own, other = (any_spelling(trimmed, one) for one in (mark, OTHER_MARK[mark]))
    values = np.where(np.isnan(own), other, own).tolist()  # 1.0 is the class 1 under any mark.
    counts = np.bincount(codes[labeled])
    groups: dict[Key, list[int]] = {}  # The spellings of each class, the commonest first.
    for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        groups.setdefault(_key(texts[code], values[code]), []).append(code)
    if any(sum(texts[code] in declared for code in group) > 1 for group in groups.values()):
        groups = {texts[code]: [code] for group in groups.values() for code in group}
    _refuse_unless_classes(bare(column.name), list(groups), int(labeled.sum()))
    is_whole = all(isinstance(key, int) and abs(key) < 2**63 for key in groups)
    names = np.array([key if is_whole else texts[group[0]] for key, group in groups.items()])
    places, merged = np.zeros(len(cells), np.intp), []
    for place, group in enumerate(groups.values()):
        places[group] = place
        if len(group) > 1:
            merged.append(" = ".join(f"“{as_typed(cells[code])[:40]}”" for code in group[:4]))
    notes = [f"Labels that differ only in spelling are one class: {listed(merged, 5)}."]
    return labeled, names[places[codes[labeled]]], notes if merged else []


def _key(text: str, value: float) -> Key:
    if re.fullmatch(r"[-+]?[0-9]{1,40}", text):
        return int(text)
    # A code such as 1E5 is not the number 100000, but NumPy's 1.0e+00 is the number 1.
    if not -np.inf < value < np.inf or re.fullmatch(r"[0-9]+[eE][0-9]+", text):
        return text.casefold()
    return int(value) if value.is_integer() else value


def _refuse_unless_classes(name: str, keys: list[Key], n_rows: int) -> None:
    count = len(keys)
    is_numeric = 2 * sum(not isinstance(key, str) for key in keys) > count
    hardly_repeats = count > max(MOST_CLASSES_WITHOUT_REPEATS, n_rows / 2)
    too_fine = count > min(MOST_FRACTIONAL_CLASSES, n_rows / ROWS_PER_FRACTIONAL_CLASS)
    found = f"{count:,} different values in {n_rows:,} rows"
    found += f", over the limit of {MOST_CLASSES} classes" * (count > MOST_CLASSES)
    if count == 1:
        fault = f"has only one class, {shortened(str(*keys))}, in the usable rows"
    elif is_numeric and (hardly_repeats or (too_fine and float in map(type, keys))):
        fault = f"is continuous ({found}), and a classifier needs classes"
    elif count > MOST_CLASSES or hardly_repeats:
        fault = f"has {found}"
    elif max(len(str(key)) for key in keys) > LONGEST_LABEL:
        fault = f"has a label of over {LONGEST_LABEL} characters, perhaps after a stray quote"
    else:
        return
    raise InputError(f"Column {name} {fault}: choose another label.")


class DroppedRow(NamedTuple):
    row: int  # From 1, as in an editor or a spreadsheet.
    reason: str


class Reading(NamedTuple):
    dataset: Dataset
    features: tuple[str, ...]  # Also the constant ones, which the dataset drops.
    label: str
    rows: Ints  # Each of the dataset's rows' number in the file.
    dropped: tuple[DroppedRow, ...]


def read_columns(
    features: list[Column],
    label: Column,
    id_: Column | None,
    block: Block,
    title: str,
    notes: list[str],
) -> Reading:
    """Keep the rows that have a number in every feature, and a label."""
    rows = block.rows
    for column in features:
        if not column.n_filled:
            raise InputError(f"Column {bare(column.name)} is empty: choose another feature.")
        if not column.is_numeric:
            place = int((~np.isfinite(column.values) & ~column.missing).argmax())
            raise InputError(
                f"In row {rows[place]}, {column.why_unusable(place)}, like most of its cells: "
                "choose another feature, or check the decimal mark."
            )
    usable = ~np.isin(rows, list(block.flaws))
    faults, gaps = [DroppedRow(*flaw) for flaw in block.flaws.items()], list[DroppedRow]()
    for place, reason, is_gap in feature_faults(features, usable):
        (gaps if is_gap else faults).append(DroppedRow(int(rows[place]), reason))
    kept, y, label_notes = _read_labels(label, usable)
    unlabeled = f"column {bare(label.name)} has no label"
    gaps += [DroppedRow(row, unlabeled) for row in rows[usable & ~kept].tolist()]
    dropped = tuple(sorted(faults + gaps))
    if not kept.any():
        raise InputError(f"No row is usable ({_examples(dropped)}): choose other columns.")

    notes = [*notes, *(column.doubt for column in features if column.doubt), *label_notes]
    for why, group in (("a missing value", gaps), ("unreadable cells", faults)):
        if group:
            count = f"{len(group):,} of {len(rows):,} rows {'is' if len(group) == 1 else 'are'}"
            notes.append(f"{count} dropped for {why} ({_examples(sorted(group))}).")
    classes, counts = np.unique(y, return_counts=True)
    if single := classes[counts == 1].tolist():
        notes.append(f"Class {listed(single)} has only one row: is it a total, or a typing error?")
    names = tuple(column.name for column in features)
    X = np.array([column.values[kept] for column in features]).T
    dataset = Dataset(X, y, feature_names=names, label_name=label.name, title=title, notes=notes)
    dataset.index = pd.Index(rows[kept], name="row")
    if id_:
        ids = pd.Index(
            id_.cells.cast(pa.string()).fill_null("").filter(kept).to_pandas(), name=id_.name
        )
        is_enough = ids.is_unique and not id_.missing[kept].any()
        dataset.index = ids if is_enough else pd.MultiIndex.from_arrays([ids, dataset.index])
    return Reading(dataset, names, label.name, rows[kept], dropped)


def _examples(dropped: Sequence[DroppedRow]) -> str:
    return listed([f"row {row}: {reason}" for row, reason in dropped], most=3)
