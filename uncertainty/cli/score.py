"""Fit to TRAIN. For each row of NEW, write the prediction, set, p-values and uncertainties, also
for rows with gaps. Print the shift alarm's verdict. With --target-accuracy, also say which
rows a person should review. For a measured target, write the prediction, an interval and the two
variances.
"""

import argparse
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from uncertainty.cli.answers import AmountAnswers, ClassAnswers
from uncertainty.cli.models import (
    add_model_flags,
    check_member_flags,
    chosen_model,
    warnings_as_notes,
)
from uncertainty.cli.new_rows import RowStream
from uncertainty.cli.output import Show, progress, say, say_notes
from uncertainty.cli.own_files import REPORTS, SCORES
from uncertainty.cli.sheet import ScoreSheet
from uncertainty.cli.sources import (
    SOURCE_HELP,
    about,
    add_dialect_flags,
    add_source_flags,
    add_task_flag,
    chosen_dialect,
    columns_used,
    load_source,
)
from uncertainty.cli.target import add_target_flags, chosen_target, say_promise
from uncertainty.cli.workers import workers
from uncertainty.cli.writing import add_force_flag, whole_file
from uncertainty.data import Dataset, Source
from uncertainty.data.files import open_file
from uncertainty.data.labels import TASKS
from uncertainty.errors import InputError, share
from uncertainty.evaluation.promise import Reviewer
from uncertainty.evaluation.regression import fit_regression
from uncertainty.evaluation.scoring import USUAL, Scorer
from uncertainty.measures.catalog import MEASURES
from uncertainty.models.auto import AUTO
from uncertainty.models.catalog import Model
from uncertainty.models.scoring import CONFORMITIES

_FOR_CLASSES = ("report", "conformity", "measures", "target_accuracy")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("train", metavar="TRAIN", help=SOURCE_HELP)
    add("new", metavar="NEW", help="a table with TRAIN's features, by name; labels are optional")
    add("--out", required=True, metavar="FILE.csv", help="written whole or not at all")
    report = "also write a report on the model, as judged on the held-out rows of TRAIN"
    add("--report", metavar="FILE.html", help=report)
    add("--with-ids", action="store_true", help="list the report's rows under their ids")
    add_force_flag(parser)
    add(
        "--alpha",
        type=float,
        default=0.1,
        help="share of rows that sets or intervals miss; default: 0.1",
    )
    kinds = "lac, aps and raps keep --alpha over all classes together, the others for each class"
    add("--conformity", choices=CONFORMITIES, help=f"{kinds}; default: combined")
    add("--n-train", type=int, metavar="N", help="default: all rows, or 2000 from a scenario")
    keep = "columns of NEW to copy as they are, such as ids"
    add("--keep", nargs="+", action="extend", metavar="COLUMN", help=keep)
    measures = f"measures to write, or all; default: {' '.join(USUAL)}"
    add("--measures", nargs="+", choices=[*MEASURES, "all"], metavar="ID", help=measures)
    add_target_flags(parser)
    add_source_flags(parser)
    add_dialect_flags(parser, "reading NEW (guessed by default)", "new-")
    add_task_flag(parser)
    add_model_flags(parser, AUTO.id, TASKS)


def run(given: argparse.Namespace) -> None:
    check_member_flags(given)
    chosen_target(given)
    share("--alpha", given.alpha)
    dialect, inputs = chosen_dialect(given, "new-"), [given.train, given.new]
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
        model = chosen_model(given, task=source.task)
        show(f"Fitting {given.members} members")
        if source.dataset and source.dataset.is_measured:
            say_done = _score_amounts(given, source.dataset, model, stream, draft, show)
        else:
            say_done = _score_classes(given, source, model, stream, draft, report, show)
    say_done()


def _score_classes(
    given: argparse.Namespace,
    source: Source,
    model: Model,
    stream: RowStream,
    draft: Path,
    report: Path | None,
    show: Show,
) -> Callable[[], None]:
    """Write the files, and give what says so."""
    offered = ["all", *model.estimator.measures(source)]
    if lacking := [id_ for id_ in given.measures or () if id_ not in offered]:
        raise InputError(f"--estimator {model.id} has no {lacking[0]} here: choose another.")
    classifier = model.build(source)
    options = {
        "n_train": given.n_train,
        "n_members": given.members,
        "alpha": given.alpha,
        "conformity": given.conformity or "combined",
        "seed": given.seed,
        "resampling": model.estimator.resampling,
        "measures": given.measures,
    }
    target = chosen_target(given)
    reviewer = Reviewer(source, classifier, **target, **options) if target else None
    scorer = reviewer.scorer if reviewer else Scorer(source, classifier, **options)
    sheet = ScoreSheet(ClassAnswers(scorer, reviewer), stream, reviews=bool(reviewer))
    _write(sheet, given, draft, show)
    shift = scorer.shift()
    if report:
        from uncertainty.cli.report import write_model_report  # Plotly takes a while to load.

        show("Writing the report")
        write_model_report(report, scorer.ensemble, source, given, shift.verdict)

    def say_done() -> None:
        _say_scored(given, [*columns_used(source), *(reviewer or scorer).notes], stream, sheet)
        if report:
            say(f"Wrote a report into {given.report}, with{'out' * (not given.with_ids)} ids.")
        if reviewer:
            say_promise(reviewer, sheet.n_reviewed, stream.n_rows, n_labeled=source.n_rows)
        say(shift.verdict)
        if reviewer and shift.alarm and sheet.n_reviewed < stream.n_rows:
            say("So do not rely on the promise: it holds only for rows like the labeled ones.")

    return say_done


def _score_amounts(
    given: argparse.Namespace,
    table: Dataset,
    model: Model,
    stream: RowStream,
    draft: Path,
    show: Show,
) -> Callable[[], None]:
    """Write the table, and give what says so."""
    if flags := [name for name in _FOR_CLASSES if getattr(given, name) is not None]:
        raise InputError(
            f"--{flags[0].replace('_', '-')} is for classes, and {table.label_name} is taken as a "
            "measured number: leave it out, or add --task classification."
        )
    options = {"n_train": given.n_train, "n_members": given.members, "seed": given.seed}
    fit = fit_regression(table, model.build(table), standardize=True, **options)
    sheet = ScoreSheet(answers := AmountAnswers(fit, given.alpha), stream)
    _write(sheet, given, draft, show)

    def say_done() -> None:
        _say_scored(given, [*columns_used(table), *fit.notes], stream, sheet)
        if not given.task:
            say(f"{table.label_name} was taken as a number. For classes: --task classification.")
        say(answers.verdict)

    return say_done


def _write(sheet: ScoreSheet, given: argparse.Namespace, draft: Path, show: Show) -> None:
    with about(given.new), draft.open("w", encoding="utf-8", newline="") as out:
        sheet.write(out, show)


def _say_scored(
    given: argparse.Namespace, notes: list[str], stream: RowStream, sheet: ScoreSheet
) -> None:
    say_notes(notes, given.train)
    say_notes([*stream.notes, *sheet.notes], given.new)
    others = "; the column “reason” explains the others" * (sheet.n_scored < stream.n_rows)
    say(f"Scored {sheet.n_scored:,} of {stream.n_rows:,} rows into {given.out}{others}.")
