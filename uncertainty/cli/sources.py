"""SOURCE and the flags that say how to read it."""

import argparse
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from uncertainty.data import (
    DATASETS,
    SCENARIOS,
    Dataset,
    Scenario,
    Source,
    load_dataset,
    load_scenario,
)
from uncertainty.data.files import open_file
from uncertainty.data.labels import CLASSES_ONLY, TASKS
from uncertainty.data.names import match_name
from uncertainty.data.scenarios.file import is_scenario_file, parse_scenario
from uncertainty.data.scenarios.limits import MOST_BYTES
from uncertainty.data.tables import Dialect, Picks, Reading, Table
from uncertainty.errors import InputError, listed

SOURCE_HELP = f"a table, a scenario file, or one of {', '.join([*SCENARIOS, *DATASETS])}"
MOST_NAMED = 30
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def add_source_flags(parser: argparse.ArgumentParser) -> None:
    """Those that `load_source` reads."""
    noise = "for a scenario, the chance that a label is flipped; default: as in its file, or 0"
    parser.add_argument("--noise", type=float, metavar="RATE", help=noise)
    add_table_flags(parser)


def add_table_flags(parser: argparse.ArgumentParser) -> None:
    """``--features``, ``--label``, and the flags that overrule the reader's guesses."""
    add = parser.add_argument_group("columns, by name or 0-based position").add_argument
    add("--features", nargs="+", metavar="COLUMN", help="by default, all numbers and categories")
    add("--label", metavar="COLUMN", help="the column to predict; guessed by default")
    add("--groups", metavar="COLUMN", help="rows that belong together, or none; guessed by default")
    add("--time", metavar="COLUMN", help="when each row was recorded, or none; guessed by default")
    add("--categories", nargs="+", metavar="COLUMN", help="columns whose numbers are codes")
    parser.set_defaults(task=None, usual_task=CLASSES_ONLY)
    add_dialect_flags(parser, "reading the table (guessed by default)")


def add_task_flag(parser: argparse.ArgumentParser) -> None:
    """After `add_table_flags`, for a command that also takes a measured target."""
    explanation = "whether the label holds classes or a measured number; guessed by default"
    parser.add_argument("--task", choices=TASKS, help=explanation)
    parser.set_defaults(usual_task=None)


def add_dialect_flags(parser: argparse.ArgumentParser, title: str, prefix: str = "") -> None:
    add = parser.add_argument_group(title).add_argument
    add(f"--{prefix}encoding", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
    add(f"--{prefix}separator", metavar="CHARACTER", help="one character, tab or space")
    add(f"--{prefix}decimal", metavar="MARK", help="the decimal mark, . or ,")
    add(f"--{prefix}header", choices=("yes", "no"), help="whether the first row holds names")
    add(f"--{prefix}skip", type=int, metavar="N", help="lines above the table")
    add(f"--{prefix}sheet", metavar="NAME", help="a workbook's sheet")
    missing = "more values that stand for a gap, or none to keep -999 and the like as numbers"
    add(f"--{prefix}missing", nargs="+", metavar="VALUE", help=missing)


def chosen_dialect(given: argparse.Namespace, prefix: str = "") -> Dialect:
    flags = {name: getattr(given, prefix.replace("-", "_") + name) for name in vars(Dialect())}
    flags["separator"] = _SEPARATOR_NAMES.get(flags["separator"], flags["separator"])
    flags["header"] = {"yes": True, "no": False}.get(flags["header"])
    flags["missing"] = flags["missing"] != ["none"] and flags["missing"] and tuple(flags["missing"])
    return Dialect(**flags)


@contextmanager
def about(path: str) -> Iterator[None]:
    """Say which file a refusal is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_file(file: BinaryIO, path: str, given: argparse.Namespace) -> tuple[Table, Reading]:
    """A table, read as the flags of `add_table_flags` say."""
    dialect = chosen_dialect(given)
    with about(path):
        table = Table(file, dialect)
        which = partial(column_or_position, table.names)
        features = given.features and list(map(which, given.features))
        label = None if given.label is None else which(given.label)
        groups, time = (one != "none" and one and which(one) for one in (given.groups, given.time))
        categories = list(map(which, given.categories or ()))
        # A file system allows names that UTF-8 cannot write.
        title = os.fsencode(Path(path).name).decode(errors="replace")
        picks = Picks(features, label, groups, time, categories, given.task or given.usual_task)
        return table, table.reading(picks, title)


def load_source(name: str, given: argparse.Namespace) -> tuple[Source, Table | None]:
    """The scenario or dataset that SOURCE names, and its table if it is one in a file."""
    if name in SCENARIOS:
        return _flagged(load_scenario(name), name, given), None
    if name in DATASETS:
        _refuse_noise(name, given)
        _refuse_table_flags(name, given, but="features")
        features = given.features and [column_or_position((), text) for text in given.features]
        return load_dataset(name, features=features), None
    try:
        Path(name).stat()
    except (OSError, ValueError) as error:
        raise InputError(f"There is no file {name}: give {SOURCE_HELP}.") from error
    with open_file(name) as file:
        head = file.read(MOST_BYTES + 1)
        if is_scenario_file(name, head):
            with about(name):
                scenario = parse_scenario(head)
            return _flagged(scenario, name, given), None
        _refuse_noise(name, given)
        table, reading = read_file(file, name, given)
    return reading.dataset, table


def load_sources(names: Sequence[str], given: argparse.Namespace) -> dict[str, Source]:
    """By name. A flag goes to the sources that it suits, and is refused if it suits none."""
    scenarios = {one for one in names if one in SCENARIOS or one.lower().endswith(".toml")}
    files, sources = set(names) - scenarios - set(DATASETS), {}
    for name in dict.fromkeys(names):
        unsuited = ["noise"] if scenarios and name not in scenarios else []
        if files and name not in files:
            unsuited += [*Picks._fields, *vars(Dialect())]
        elif name in scenarios and set(names) - scenarios:
            unsuited += ["features"]
        flags = argparse.Namespace(**vars(given) | dict.fromkeys(unsuited))
        sources[os.fsencode(name).decode(errors="replace")] = load_source(name, flags)[0]
    return sources


def _flagged(scenario: Scenario, name: str, given: argparse.Namespace) -> Scenario:
    _refuse_table_flags(name, given)
    return scenario if given.noise is None else scenario.with_label_noise(given.noise)


def _refuse_noise(name: str, given: argparse.Namespace) -> None:
    if given.noise is not None:
        raise InputError(f"--noise is for a scenario, and {name} is a table: leave it out.")


def columns_used(source: Source) -> list[str]:
    """A note that names a table's label and features, since both may have been guessed."""
    if not isinstance(source, Dataset):
        return []
    names = listed(source.feature_names, MOST_NAMED)
    return [f"The label is {source.label_name}, and the features are {names}."]


def column_or_position(names: Sequence[str], text: str) -> str | int:
    """Digits are a position, unless a column has that name."""
    is_position = re.fullmatch("[0-9]{1,9}", text) and match_name(names, text) is None
    return int(text) if is_position else text


def _refuse_table_flags(name: str, given: argparse.Namespace, but: str = "") -> None:
    for flag in (*Picks._fields, *vars(Dialect())):
        if flag != but and getattr(given, flag) is not None:
            raise InputError(
                f"--{flag} is for a table in a file, and {name} is not one: leave it out."
            )
