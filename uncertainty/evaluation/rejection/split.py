"""Divide a source into the rows that fit, that calibrate and that test a cautious classifier."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from uncertainty.arrays import Labels, label_positions
from uncertainty.data import Source
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.source import check_source
from uncertainty.data.splits import LabeledRows
from uncertainty.errors import InputError, listed, whole_number
from uncertainty.limits import FLOAT, Work
from uncertainty.models.cost import COPIES_OF_SCORES


@dataclass(frozen=True, eq=False)
class Split:
    """Three sets of rows with no point in common. ``classes`` are those that the model learns."""

    classes: Labels
    fitting: LabeledRows
    calibration: LabeledRows
    test: LabeledRows
    notes: tuple[str, ...]


def split_source(
    source: Source,
    n_train: int | None,
    n_test: int | None,
    calibration_size: float,
    hidden: object,
    seed: int,
) -> Split:
    """Split by class. Hiding a class removes its training rows and moves no other row."""
    check_source(source)
    classes = _known_classes(source, hidden)
    if n_train is not None:
        whole_number("n_train, with a point for each class,", n_train, least=len(source.classes))
    if n_test is not None:
        whole_number("n_test", n_test, least=1)
    # Drawing many points takes long, so look ahead to their scores.
    n_points = min((n_train or 0) + (n_test or 0), source.n_rows or inf)
    Work(memory=FLOAT * n_points * (COPIES_OF_SCORES * len(classes) + 20)).require(
        f"A study of {n_points:,} points", "use a smaller n_train or n_test"
    )
    notes = list(source.notes)
    train, test = source.split(n_train, n_test, whole_number("seed", seed, least=0))
    if (used := len(train) + len(test)) < (source.n_rows or used):
        notes.append(f"The study uses {used:,} of the table's {source.n_rows:,} rows.")
    fitting, calibration = train.set_aside(
        calibration_size, random_stream(seed, Stream.CALIBRATION)
    )
    if hidden is not None:
        fitting, calibration, test = (
            replace(rows, codes=label_positions(rows.y, classes))
            for rows in (fitting, calibration, test)
        )
        fitting, calibration = fitting[fitting.codes >= 0], calibration[calibration.codes >= 0]
        count = int((test.y == hidden).sum())
        notes.append(f"Class {hidden} is hidden from training; the test points hold {count} of it.")
    return Split(classes, fitting, calibration, test, tuple(notes))


def _known_classes(source: Source, hidden: object) -> Labels:
    labels = source.classes.tolist()
    if hidden is None:
        return source.classes
    if hidden not in labels:
        raise InputError(f"There is no class {hidden!r} to hide. The classes are {listed(labels)}.")
    if len(labels) == 2:
        raise InputError(f"Hiding {hidden} would leave one class, and a classifier needs two.")
    return np.delete(source.classes, labels.index(hidden))
