"""Show a table's usable rows, features and classes, and what was adjusted."""

import argparse
import json
from typing import Any

import numpy as np

from uncertainty.cli.output import progress, put, say
from uncertainty.cli.sources import add_table_flags, add_task_flag, read_file
from uncertainty.data import Dataset
from uncertainty.data.files import open_file
from uncertainty.data.tables import Reading, Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, text, xlsx, Parquet or ARFF")
    parser.add_argument("--json", action="store_true", help="print JSON, with every dropped row")
    add_table_flags(parser)
    add_task_flag(parser)


def run(given: argparse.Namespace) -> None:
    with progress() as show, open_file(given.file) as file:
        show("Reading the table")
        report = _report(*read_file(file, given.file, given))
    if given.json:
        put(json.dumps(report, indent=2) + "\n")
    else:
        _say_report(report)


def _report(table: Table, reading: Reading) -> dict[str, Any]:
    dataset = reading.dataset
    counts = zip(
        map(str, dataset.classes.tolist()), np.bincount(dataset.codes).tolist(), strict=True
    )
    return {
        "rows": len(dataset),
        "features": list(dataset.feature_names),
        "label": dataset.label_name,
        "class_counts": {} if dataset.is_measured else dict(counts),
        "feature_means": [_mean(dataset, place) for place in range(len(dataset.kinds))],
        "roles": dict(reading.roles),
        "notes": dataset.notes,
        "total_rows": table.n_rows,
        "dropped": [row._asdict() for row in reading.dropped],
        "format": table.format,
        "dialect": {key: value for key, value in vars(table.dialect).items() if value is not None},
    }


def _mean(dataset: Dataset, place: int) -> float | None:
    if dataset.kinds[place] != "number":
        return None
    values = (numbers := dataset.numbers_in(place))[~np.isnan(numbers)]
    return float((values / len(values)).sum())  # Divided first, since a sum could overflow.


def _say_report(report: dict[str, Any]) -> None:
    dialect = ", ".join(f"{key} {value!r}" for key, value in report["dialect"].items())
    say(f"Format: {report['format']}" + (f" ({dialect})" if dialect else ""))
    say(f"Usable rows: {report['rows']:,} of {report['total_rows']:,}")
    say("Features and their means:")
    for name, mean in zip(report["features"], report["feature_means"], strict=True):
        say(f"  {name}: {'a category' if mean is None else format(mean, '.7g')}")
    if report["class_counts"]:
        say(f"Classes of {report['label']} and their rows:")
    for name, count in report["class_counts"].items():
        say(f"  {name}: {count:,}")
    for note in report["notes"]:
        say(f"Note: {note}")
