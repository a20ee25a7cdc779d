"""Fit to TRAIN. For each row of NEW, write the prediction, set, p-values and uncertainties, also
for rows with gaps. Print the shift alarm's verdict. With --target-accuracy, also say which
rows a person should review.
"""

import argparse
import csv
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import compress
from typing import NamedTuple, TextIO

import numpy as np

from uncertainty.cli.models import add_model_flags, chosen_model, warnings_as_notes
from uncertainty.cli.new_rows import NewRows, RowStream
from uncertainty.cli.output import Show, progress, say, say_notes
from uncertainty.cli.own_files import REPORTS, SCORES
from uncertainty.cli.sources import (
    SOURCE_HELP,
    about,
    add_dialect_flags,
    add_source_flags,
    chosen_dialect,
    columns_used,
    load_source,
)
from uncertainty.cli.target import add_target_flags, chosen_target, say_promise
from uncertainty.cli.workers import workers
from uncertainty.cli.writing import add_force_flag, whole_file
from uncertainty.data.csv_text import csv_set, csv_text
from uncertainty.data.files import open_file
from uncertainty.data.names import column_names
from uncertainty.errors import InputError, share
from uncertainty.evaluation.promise import Reviewer
from uncertainty.evaluation.scoring import USUAL, Scored, Scorer
from uncertainty.measures.catalog import MEASURES
from uncertainty.models.auto import AUTO
from uncertainty.models.scoring import CONFORMITIES

TOO_FAR = "it is too far from the training data to compute with"
ROWS_AT_ONCE = 2000


class _Answer(NamedTuple):
    cells: list[object]
    why: str  # Empty unless the row is to be reviewed.
    remark: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("train", metavar="TRAIN", help=SOURCE_HELP)
    add("new", metavar="NEW", help="a table with TRAIN's features, by name; labels are optional")
    add("--out", required=True, metavar="FILE.csv", help="written whole or not at all")
    report = "also write a report on the model, as judged on the held-out rows of TRAIN"
    add("--report", metavar="FILE.html", help=report)
    add("--with-ids", action="store_true", help="list the report's rows under their ids")
    add_force_flag(parser)
    add("--alpha", type=float, default=0.1, help="share of rows that sets may miss; default: 0.1")
    kinds = "lac, aps and raps keep --alpha over all classes together, the others for each class"
    add(
        "--conformity", choices=CONFORMITIES, default="combined", help=f"{kinds}; default: combined"
    )
    add("--n-train", type=int, metavar="N", help="default: all rows, or 2000 from a scenario")
    keep = "columns of NEW to copy as they are, such as ids"
    add("--keep", nargs="+", action="extend", metavar="COLUMN", help=keep)
    measures = f"measures to write, or all; default: {' '.join(USUAL)}"
    add("--measures", nargs="+", choices=[*MEASURES, "all"], metavar="ID", help=measures)
    add_target_flags(parser)
    add_source_flags(parser)
    add_dialect_flags(parser, "reading NEW (guessed by default)", "new-")
    add_model_flags(parser, AUTO.id)


def run(given: argparse.Namespace) -> None:
    model, dialect = chosen_model(given), chosen_dialect(given, "new-")
    share("--alpha", given.alpha)
    target, inputs = chosen_target(given), [given.train, given.new]
    if given.with_ids and not given.report:
        raise InputError("--with-ids applies only with --report. For --out, use --keep.")
    with (
        warnings_as_notes(),
        progress() as show,
        whole_file(given.out, SCORES, force=given.force, inputs=inputs) as draft,
        whole_file(given.report, REPORTS, force=given.force, inputs=inputs, flag="--report")
        if given.report
        else nullcontext() as report,
        open_file(given.new) as file,
        workers(given),
    ):
        show("Reading the tables")
        source, table = load_source(given.train, given)
        with about(given.new):
            stream = RowStream(file, dialect, source, table, given.keep or ())
        offered = ["all", *model.estimator.measures(source)]
        if lacking := [id_ for id_ in given.measures or () if id_ not in offered]:
            raise InputError(f"--estimator {model.id} has no {lacking[0]} here: choose another.")
        show(f"Fitting {given.members} members")
        classifier = model.build(source)
        options = {
            "n_train": given.n_train,
            "n_members": given.members,
            "alpha": given.alpha,
            "conformity": given.conformity,
            "seed": given.seed,
            "resampling": model.estimator.resampling,
            "measures": given.measures,
        }
        reviewer = Reviewer(source, classifier, **target, **options) if target else None
        scorer = reviewer.scorer if reviewer else Scorer(source, classifier, **options)
        with about(given.new), draft.open("w", encoding="utf-8", newline="") as out:
            sheet = _Sheet(scorer, reviewer, stream)
            sheet.write(out, show)
        shift = scorer.shift()
        if report:
            from uncertainty.cli.report import write_model_report  # Plotly takes a while to load.

            show("Writing the report")
            write_model_report(report, scorer.ensemble, source, given, shift.verdict)
    say_notes([*columns_used(source), *(reviewer or scorer).notes], given.train)
    say_notes([*stream.notes, *sheet.notes], given.new)
    others = "; the column “reason” explains the others" if shift.n_points < stream.n_rows else ""
    say(f"Scored {shift.n_points:,} of {stream.n_rows:,} rows into {given.out}{others}.")
    if report:
        say(f"Wrote a report into {given.report}, {'with' if given.with_ids else 'without'} ids.")
    if reviewer:
        say_promise(reviewer, sheet.n_reviewed, stream.n_rows, n_labeled=source.n_rows)
    say(shift.verdict)
    if reviewer and shift.alarm and sheet.n_reviewed < stream.n_rows:
        say("So do not rely on the promise: it holds only for rows like the labeled ones.")


class _Sheet:
    """The output table: a line for each new row."""

    def __init__(self, scorer: Scorer, reviewer: Reviewer | None, stream: RowStream) -> None:
        self._scorer, self._reviewer, self._stream = scorer, reviewer, stream
        self._classes = classes = list(map(str, scorer.classes.tolist()))
        answers = ["prediction", "set", "set_size"]
        answers += [f"{kind}_{label}" for kind in ("probability", "p_value") for label in classes]
        answers += scorer.measures
        self._no_answers: list[object] = [""] * len(answers)
        own = ["label"] * stream.has_labels + ["review", "why"] * bool(reviewer)
        own += [*answers, "reason", "remark"]
        kept = column_names(["row", *own, *stream.kept_names])[1 + len(own) :]
        self._header = ["row", *map(csv_text, kept), *own]
        self.notes = [
            f"The column {old} is kept as “{new}”, since the output has its own of that name."
            for old, new in zip(stream.kept_names, kept, strict=True)
            if old != new
        ]
        self.n_reviewed = self.n_gaps = 0

    def write(self, out: TextIO, show: Show) -> None:
        writer = csv.writer(out)
        writer.writerow(self._header)
        n_scored, first_reason = 0, ""
        rows = (row for block in self._stream for row in self._rows(block))
        for done, (row, copied, answer, reason) in enumerate(rows):
            cells, why, remark = answer or (self._no_answers, f"it cannot be scored: {reason}", "")
            review = [bool(why), why] if self._reviewer else []
            writer.writerow([row, *copied, *review, *cells, reason, remark])
            n_scored += bool(answer)
            self.n_reviewed += bool(why)
            first_reason = first_reason or f"row {row}: {reason}"
            if done % 500 == 0:
                show(f"Scoring row {done + 1:,} of {self._stream.n_rows:,}")
        if not n_scored:
            raise InputError(f"No row can be scored ({first_reason}): check the columns.")
        if self.n_gaps:
            self.notes.append(
                f"{self.n_gaps:,} of {self._stream.n_rows:,} rows lack a value, or have an unknown "
                "one, and are answered without it: see “remark”."
            )

    def _rows(self, block: NewRows) -> Iterator[tuple[int, list[str], _Answer | None, str]]:
        """Each row's number, its kept cells and label, its answer, and why it has none."""
        copied = block.kept if block.labels is None else [*block.kept, block.labels]
        for start in range(0, len(block.rows), ROWS_AT_ONCE):
            places = range(start, min(start + ROWS_AT_ONCE, len(block.rows)))
            self.n_gaps += sum(bool(block.remarks[p] and not block.reasons[p]) for p in places)
            usable = np.array([place for place in places if not block.reasons[place]], np.intp)
            answers: dict[int, _Answer] = {}
            for scored in self._scorer.score(block.X, usable):
                answers.update(
                    zip(scored.places.tolist(), self._answers(scored, block), strict=True)
                )
            for place in places:
                texts = [csv_text(column[place]) for column in copied]
                reason = "" if place in answers else block.reasons[place] or TOO_FAR
                yield int(block.rows[place]), texts, answers.get(place), reason

    def _answers(self, scored: Scored, block: NewRows) -> Iterator[_Answer]:
        classes, sets = self._classes, scored.sets.tolist()
        numbers = np.hstack([scored.probabilities, scored.p_values, scored.measures]).tolist()
        whys = self._reviewer.why(scored, block.X) if self._reviewer else [""] * len(sets)
        remarks = scored.remarks(classes)
        for row, best in enumerate(scored.predicted_codes.tolist()):
            members = list(compress(classes, sets[row]))
            cells = [csv_text(classes[best]), csv_set(members), len(members), *numbers[row]]
            remark = "; ".join(filter(None, (block.remarks[scored.places[row]], remarks[row])))
            yield _Answer(cells, whys[row], remark)
