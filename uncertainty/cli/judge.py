"""Judge a model by its saved outputs, on rows that it was not trained on. An .html file is a
report on accuracy, calibration, rejection and suspect labels. A .csv file has a line for each row.
"""

import argparse
from pathlib import Path

import pandas as pd

from uncertainty.cli.output import progress, say
from uncertainty.cli.own_files import JUDGMENTS
from uncertainty.cli.sources import about
from uncertainty.cli.writing import add_force_flag, whole_file
from uncertainty.data.csv_text import save_csv
from uncertainty.data.output_files import FORMATS, read_outputs, with_labels
from uncertainty.ensemble import HeldOut
from uncertainty.ensemble.saved import judged
from uncertainty.errors import InputError
from uncertainty.evaluation.judgment import row_by_row
from uncertainty.evaluation.rejection.threshold import open_share
from uncertainty.evaluation.scoring import USUAL
from uncertainty.measures.catalog import MEASURES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    shapes = "(members, rows, classes) or (rows, classes)"
    add("predictions", metavar="PREDICTIONS", help=f"probabilities of {shapes}, as {FORMATS}")
    add("--labels", metavar="FILE", help="a label for each row, in one of the same formats")
    add("--logits", action="store_true", help="PREDICTIONS holds logits or log-probabilities")
    add("--classes", nargs="+", metavar="NAME", help="the classes, in the order of the columns")
    add("--out", required=True, metavar="FILE", help=".html or .csv; written whole or not at all")
    add_force_flag(parser)
    add("--with-ids", action="store_true", help="for .html: list rows under their ids or numbers")
    target = "for .html: the accuracy whose cost is stated first, such as 0.95"
    add("--target-accuracy", type=float, metavar="SHARE", help=target)
    measures = f"for .csv: measures to write, or all; default: {' '.join(USUAL)}"
    add("--measures", nargs="+", choices=[*MEASURES, "all"], metavar="ID", help=measures)


def run(given: argparse.Namespace) -> None:
    is_report = Path(given.out).suffix.lower() == ".html"
    if given.target_accuracy is not None:
        open_share("--target-accuracy", given.target_accuracy)
        if not is_report:
            raise InputError(
                "Only the report has a target: write .html, or drop --target-accuracy."
            )
    if given.measures and is_report:
        raise InputError("The report compares the measures: write .csv, or drop --measures.")
    inputs = list(filter(None, (given.predictions, given.labels)))
    with (
        progress() as show,
        whole_file(given.out, JUDGMENTS, force=given.force, inputs=inputs) as draft,
    ):
        show("Reading the predictions")
        held, ids = _read(given)
        if held.y is None and given.target_accuracy:
            raise InputError("--target-accuracy needs labels: add --labels.")
        members = held.scores.predictions.n_members
        size = f"{len(ids):,} rows, {len(held.classes):,} classes and {members:,} member"
        show(f"Judging {(size := size + 's' * (members > 1))}")
        findings = []
        if is_report:
            from uncertainty.cli.report import write_report  # Plotly takes a while to load.

            whose = f"Saved predictions for {size}."
            findings = write_report(draft, held, given, given.predictions, whose)
        else:
            save_csv(_lines(held, ids, given.measures), draft)
    say(f"Judged {size} into {given.out}.")
    for finding in findings:
        say(finding)
    if is_report and not given.with_ids:
        say("The report names no row. To find them, add --with-ids, or write a .csv file.")


def _read(given: argparse.Namespace) -> tuple[HeldOut, pd.Index]:
    with about(given.predictions):
        found = read_outputs(given.predictions)
    if given.labels:
        with about(given.labels):
            found = with_labels(found, given.labels)
    if found.ids is not None and found.ids.ndim != 1:
        raise InputError(f"The ids have the shape {found.ids.shape}, and each row needs one.")
    ids = None if found.ids is None else pd.Index(found.ids.astype(str), name="id")
    logits, classes = given.logits or found.are_logits, given.classes or found.classes
    held = judged(found.values, found.labels, logits, classes, ids, found.headings)
    return held, pd.RangeIndex(found.values.shape[-2]) if ids is None else ids


def _lines(held: HeldOut, ids: pd.Index, asked: list[str] | None) -> pd.DataFrame:
    measures = list(held.scores) if "all" in (asked or ()) else held.scores.chosen(asked, USUAL)
    lines = row_by_row(held, measures)
    if ids.name:
        lines.insert(0, "id", ids.to_numpy())
    return lines.reset_index(names="row")
