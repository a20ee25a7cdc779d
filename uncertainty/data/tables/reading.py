"""Chosen columns as a dataset, and an account of the rows that are left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from uncertainty.arrays import Ints
from uncertainty.data.dataset import Dataset
from uncertainty.data.names import bare
from uncertainty.data.tables.cells import Block
from uncertainty.data.tables.classes import read_labels
from uncertainty.data.tables.columns import Column, feature_faults
from uncertainty.errors import InputError, listed

MOST_EXAMPLES = 3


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
    declared: Sequence[str],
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
    kept, y, label_notes = read_labels(label, usable, declared)
    unlabeled = f"column {bare(label.name)} has no label"
    gaps += [DroppedRow(row, unlabeled) for row in rows[usable & ~kept].tolist()]
    dropped = tuple(sorted(faults + gaps))
    if not kept.any():
        raise InputError(f"No row is usable ({_examples(dropped)}): choose other columns.")

    notes = [*notes, *label_notes]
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
    return Reading(dataset, names, label.name, rows[kept], dropped)


def _examples(dropped: Sequence[DroppedRow]) -> str:
    return listed([f"row {row}: {reason}" for row, reason in dropped], MOST_EXAMPLES)
