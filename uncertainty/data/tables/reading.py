"""Chosen columns as a dataset: its classes, and an account of the rows that are left out."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from uncertainty.arrays import Bools, Ints
from uncertainty.data.dataset import Dataset
from uncertainty.data.labels import TASKS, looks_measured
from uncertainty.data.missing import codes_note
from uncertainty.data.names import bare, shortened
from uncertainty.data.tables.cells import Block
from uncertainty.data.tables.columns import Column
from uncertainty.data.tables.features import as_categories, as_numbers, junk_rows
from uncertainty.data.tables.limits import MOST_CLASSES
from uncertainty.data.tables.words import Spellings, words_of
from uncertainty.errors import InputError, listed

# Fractions are classes, such as doses, only if there are few and they recur.
MOST_FRACTIONAL_CLASSES, ROWS_PER_FRACTIONAL_CLASS = 10, 5
MOST_CLASSES_WITHOUT_REPEATS, LONGEST_LABEL = 20, 200


class DroppedRow(NamedTuple):
    row: int  # From 1, as in an editor or a spreadsheet.
    reason: str


class Reading(NamedTuple):
    dataset: Dataset
    features: tuple[str, ...]  # Also the constant ones, which the dataset drops.
    label: str
    rows: Ints  # Each of the dataset's rows' number in the file.
    dropped: tuple[DroppedRow, ...]
    roles: Mapping[str, str]  # Of every column, in words.


class Cast(NamedTuple):
    """The columns that have a part in a dataset."""

    features: list[Column]
    categories: set[Column]  # Those features that are no numbers, and a label that is declared so.
    label: Column
    id: Column | None
    groups: Column | Literal[False] | None
    time: Column | None
    roles: Mapping[str, str]
    task: str | None


def _is_measured(name: str, words: Spellings) -> bool:
    """Whether a column of numbers holds amounts, and no classes."""
    counts = np.bincount(words.codes[words.codes >= 0])
    count, n_rows = len(counts), int(counts.sum())
    too_fine = count > min(MOST_FRACTIONAL_CLASSES, n_rows / ROWS_PER_FRACTIONAL_CLASS)
    if count < 2 or 2 * sum(not isinstance(key, str) for key in words.keys) <= count:
        return False
    if count > max(MOST_CLASSES_WITHOUT_REPEATS, n_rows / 2) or count > MOST_CLASSES:
        return True
    values = np.array([key if isinstance(key, int) else 0 for key in words.keys], float)
    order = np.argsort(values)
    has_fractions = float in map(type, words.keys)
    return too_fine if has_fractions else looks_measured(name, values[order], counts[order])


def _refuse_unless_classes(name: str, words: Spellings, *, is_declared: bool) -> None:
    keys, counts = words.keys, np.bincount(words.codes[words.codes >= 0])
    count, n_rows = len(keys), int(counts.sum())
    found = f"{count:,} different values in {n_rows:,} rows"
    found += f", over the limit of {MOST_CLASSES} classes" * (count > MOST_CLASSES)
    remedy = "choose another label"
    if count == 1:
        fault = f"has only one class, {shortened(str(*keys))}, in the usable rows"
    elif not is_declared and _is_measured(name, words):
        is_continuous = float in map(type, keys) or 2 * count > n_rows
        fault = "is continuous" if is_continuous else "looks measured"
        fault += f" ({found}), and a classifier needs classes"
        remedy += ", or name it among the categories" * (not is_continuous)
    elif count > MOST_CLASSES or count > max(MOST_CLASSES_WITHOUT_REPEATS, n_rows / 2):
        fault = f"has {found}"
    elif max(len(str(key)) for key in keys) > LONGEST_LABEL:
        fault = f"has a label of over {LONGEST_LABEL} characters, perhaps after a stray quote"
    else:
        return
    raise InputError(f"Column {name} {fault}: {remedy}.")


def _labels(cast: Cast, words: Spellings) -> tuple[Any, list[str]]:
    """As whole numbers or text, and notes."""
    is_declared = cast.label in cast.categories or cast.task == "classification"
    _refuse_unless_classes(bare(cast.label.name), words, is_declared=is_declared)
    is_whole = all(isinstance(key, int) and abs(key) < 2**63 for key in words.keys)
    classes, codes = (
        pd.Index(np.array(words.keys if is_whole else words.names)),
        words.codes[words.codes >= 0],
    )
    notes = [f"Labels that differ only in spelling are one class: {listed(words.merged, 5)}."]
    notes *= bool(words.merged)
    if single := sorted(classes[np.bincount(codes) == 1]):
        notes.append(f"Class {listed(single)} has only one row: is it a total, or a typing error?")
    return pd.Categorical.from_codes(codes, classes), notes


def _features(cast: Cast, kept: Bools, rows: Ints) -> tuple[dict[str, Any], list[str]]:
    """Each feature's values in the ``kept`` rows, and notes on what became a gap."""
    values, notes, unreadable = dict[str, Any](), list[str](), list[DroppedRow]()
    for column in cast.features:
        if column in cast.categories:
            values[column.name], merged = as_categories(column, kept)
            notes += merged
            continue
        numbers, codes = as_numbers(column)
        values[column.name] = numbers[kept]
        notes += [column.doubt] * bool(column.doubt)
        notes += [codes_note(column.name, codes)] * bool(codes)
        for place in np.flatnonzero(kept & column.unreadable).tolist():
            unreadable.append(DroppedRow(int(rows[place]), column.why_unusable(place)))
    if count := len(unreadable):
        cells = "1 unreadable cell counts" if count == 1 else f"{count:,} unreadable cells count"
        notes.append(f"{cells} as missing ({_examples(sorted(unreadable))}).")
    if named := [column.name for column in cast.features if column in cast.categories]:
        notes.append(f"Taken as categories: {listed(named)}.")
    return values, notes


def _require_numbers(column: Column, rows: Ints, part: str) -> None:
    if not column.is_numeric:
        place = int(column.unreadable.argmax())
        raise InputError(
            f"In row {rows[place]}, {column.why_unusable(place)}, like most of its cells: "
            f"choose another {part}, or check the decimal mark."
        )


def read_columns(cast: Cast, block: Block, title: str, notes: list[str]) -> Reading:
    """Keep the rows that have a label. A feature may have gaps."""
    rows, label = block.rows, cast.label
    numeric = [column for column in cast.features if column not in cast.categories]
    for column in numeric:
        if not column.n_filled:
            raise InputError(f"Column {bare(column.name)} is empty: choose another feature.")
        if column.kind != "date":
            _require_numbers(column, rows, "feature")
    junk = junk_rows([label, *cast.features], numeric)
    flaws = {int(rows[place]): reason for place, reason in junk.items()} | dict(block.flaws)
    usable = ~np.isin(rows, list(flaws))
    kept = (words := words_of(label, usable)).codes >= 0
    may_be_measured = cast.task in (None, "regression") and label not in cast.categories
    is_measured = cast.task == "regression" or (
        may_be_measured and _is_measured(bare(label.name), words)
    )
    if is_measured:
        _require_numbers(label, rows, "target")
        amounts, codes = as_numbers(label)
        kept = usable & np.isfinite(amounts)
    faults, unlabeled = (
        list(map(DroppedRow._make, flaws.items())),
        f"column {bare(label.name)} has no label",
    )
    gaps = [DroppedRow(row, unlabeled) for row in rows[usable & ~kept].tolist()]
    dropped = tuple(sorted(faults + gaps))
    if not kept.any():
        raise InputError(f"No row is usable ({_examples(dropped)}): choose other columns.")

    if is_measured:
        y, label_notes = (
            amounts[kept],
            [f"Column {bare(label.name)} is taken as a measured number."],
        )
        label_notes += [
            *[label.doubt] * bool(label.doubt),
            *[codes_note(label.name, codes)] * bool(codes),
        ]
    else:
        y, label_notes = _labels(cast, words)
    values, feature_notes = _features(cast, kept, rows)
    notes = [*notes, *feature_notes, *label_notes]
    for why, group in (("a missing label", gaps), ("unreadable cells", faults)):
        if group:
            count = f"{len(group):,} of {len(rows):,} rows {'is' if len(group) == 1 else 'are'}"
            notes.append(f"{count} dropped for {why} ({_examples(sorted(group))}).")
    are_numbers = len(numeric) == len(values)
    dataset = Dataset(
        np.array(list(values.values())).T if are_numbers else pd.DataFrame(values),
        y,
        task=TASKS[is_measured],
        groups=cast.groups.series[kept] if isinstance(cast.groups, Column) else cast.groups,
        time=cast.time.series[kept] if cast.time else False,
        missing=False,
        features=range(len(values)),
        feature_names=list(values),
        label_name=label.name,
        title=title,
        notes=notes,
    )
    dataset.index = pd.Index(rows[kept], name="row")
    if id_ := cast.id:
        ids = pd.Index(
            id_.cells.cast(pa.string()).fill_null("").filter(kept).to_pandas(), name=id_.name
        )
        is_enough = ids.is_unique and not id_.missing[kept].any()
        dataset.index = ids if is_enough else pd.MultiIndex.from_arrays([ids, dataset.index])
    roles = {**cast.roles, **dict.fromkeys(dataset.dropped, "not used: constant")}
    return Reading(dataset, tuple(values), label.name, rows[kept], dropped, roles)


def _examples(dropped: Sequence[DroppedRow]) -> str:
    return listed([f"row {row}: {reason}" for row, reason in dropped], most=3)
