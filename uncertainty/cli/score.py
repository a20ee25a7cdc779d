"""Fit to TRAIN. For each row of NEW, write the prediction, set, p-values and uncertainties, or the
reason why it has none. Print the shift alarm's verdict.
"""

import argparse
import csv
from collections.abc import Iterator
from itertools import compress
from typing import TextIO

import numpy as np

from uncertainty.cli.models import add_model_flags, chosen_model, warnings_as_notes
from uncertainty.cli.new_rows import NewRows, RowStream
from uncertainty.cli.output import Show, progress, say, say_notes, whole_file
from uncertainty.cli.sources import (
    SOURCE_HELP,
    about,
    add_dialect_flags,
    add_table_flags,
    chosen_dialect,
    columns_used,
    load_source,
)
from uncertainty.cli.workers import workers
from uncertainty.csv_text import csv_set, csv_text
from uncertainty.data.files import open_file
from uncertainty.errors import InputError, share
from uncertainty.studies.scoring import Scored, Scorer

TOO_FAR = "it is too far from the training data to compute with"
ROWS_AT_ONCE = 2000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("train", metavar="TRAIN", help=SOURCE_HELP)
    add("new", metavar="NEW", help="a table with TRAIN's features, by name; labels are optional")
    add("--out", required=True, metavar="FILE.csv", help="written whole or not at all")
    add(
        "--alpha", type=float, default=0.1, help="share of a class that sets may miss; default: 0.1"
    )
    add("--n-train", type=int, metavar="N", help="default: all rows, or 2000 from a scenario")
    add_table_flags(parser)
    add_dialect_flags(parser, "reading NEW (guessed by default)", "new-")
    add_model_flags(parser)


def run(given: argparse.Namespace) -> None:
    model, dialect = chosen_model(given), chosen_dialect(given, "new-")
    share("--alpha", given.alpha)
    with (
        warnings_as_notes(),
        progress() as show,
        whole_file(given.out, [".csv"], inputs=[given.train, given.new]) as draft,
        open_file(given.new) as file,
        workers(given),
    ):
        show("Reading the tables")
        source, table = load_source(given.train, given)
        with about(given.new):
            stream = RowStream(file, dialect, source, table)
        show(f"Fitting {given.members} members")
        scorer = Scorer(
            source,
            model.build(source),
            n_train=given.n_train,
            n_members=given.members,
            alpha=given.alpha,
            seed=given.seed,
        )
        with about(given.new), draft.open("w", encoding="utf-8", newline="") as out:
            _write(out, scorer, stream, show)
        shift = scorer.shift()
    say_notes([*columns_used(source), *scorer.notes], given.train)
    say_notes(stream.notes, given.new)
    others = "; the column “reason” explains the others" if shift.n_points < stream.n_rows else ""
    say(f"Scored {shift.n_points:,} of {stream.n_rows:,} rows into {given.out}{others}.")
    say(shift.verdict)


def _write(out: TextIO, scorer: Scorer, stream: RowStream, show: Show) -> None:
    classes = scorer.classes.tolist()
    answers = ["prediction", "set", "set_size"]
    answers += [f"{kind}_{label}" for kind in ("probability", "p_value") for label in classes]
    answers += scorer.measures
    writer = csv.writer(out)
    writer.writerow(["row", *["label"] * stream.has_labels, *answers, "reason"])
    n_scored, first_reason = 0, ""
    rows = (row for block in stream for row in _rows(scorer, block))
    for done, (row, label, cells, reason) in enumerate(rows):
        writer.writerow([row, *label, *(cells or [""] * len(answers)), reason])
        n_scored += bool(cells)
        first_reason = first_reason or f"row {row}: {reason}"
        if done % 500 == 0:
            show(f"Scoring row {done + 1:,} of {stream.n_rows:,}")
    if not n_scored:
        raise InputError(f"No row can be scored ({first_reason}): check the columns.")


def _rows(scorer: Scorer, block: NewRows) -> Iterator[tuple[int, list[str], list[object], str]]:
    """Each row's number, its label if the file has one, its answers, and why it has none."""
    classes = list(map(str, scorer.classes.tolist()))
    for start in range(0, len(block.rows), ROWS_AT_ONCE):
        places = range(start, min(start + ROWS_AT_ONCE, len(block.rows)))
        usable = np.array([place for place in places if not block.reasons[place]], np.intp)
        answers: dict[int, list[object]] = {}
        for scored in scorer.score(block.X, usable):
            answers.update(zip(scored.places.tolist(), _cells(scored, classes), strict=True))
        for place in places:
            label = [] if block.labels is None else [csv_text(block.labels[place])]
            reason = "" if place in answers else block.reasons[place] or TOO_FAR
            yield int(block.rows[place]), label, answers.get(place, []), reason


def _cells(scored: Scored, classes: list[str]) -> Iterator[list[object]]:
    numbers = np.hstack([scored.probabilities, scored.p_values, scored.measures]).tolist()
    predicted = scored.probabilities.argmax(axis=1).tolist()
    for best, chosen, values in zip(predicted, scored.sets.tolist(), numbers, strict=True):
        members = list(compress(classes, chosen))
        yield [csv_text(classes[best]), csv_set(members), len(members), *values]
