"""CSV in which users' text cannot run as a formula when a spreadsheet opens it."""

import re
from collections.abc import Iterable
from itertools import count
from os import PathLike
from pathlib import Path

import pandas as pd

_PLAIN_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")


def csv_text(value: object) -> str:
    """``value`` as text, behind an apostrophe if it starts like a formula. −1 stays a number.

    A formula that has apostrophes already gets one more, so that different texts stay different.
    """
    text = str(value)
    bare = text.lstrip("'")
    is_formula = bare.lstrip().startswith(("=", "+", "-", "@")) or bare.startswith(("\t", "\r"))
    return f"'{text}" if is_formula and not _PLAIN_NUMBER.fullmatch(bare) else text


def csv_set(names: Iterable[str]) -> str:
    """Names in one cell, as a row of CSV with bars. Only those that would mislead are quoted."""
    return csv_text("|".join(map(_member, names)))


def _member(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if "|" in name or name.startswith('"') else name


def as_csv(table: pd.DataFrame) -> str:
    """The table without its index, with every cell and name of text passed through `csv_text`."""
    safe = table.set_axis(range(table.shape[1]), axis="columns")
    for place in safe.select_dtypes(exclude=["number", "bool"]):
        safe[place] = safe[place].map(csv_text).to_numpy()
    safe.columns = table.columns
    return safe.rename(columns=csv_text).to_csv(index=False, lineterminator="\n")


def save_csv(
    table: pd.DataFrame, path: str | PathLike[str], *, keep_existing: bool = False
) -> Path:
    """Write ``table`` as the dashboard exports it: in UTF-8, and without its index.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.

    Parameters
    ----------
    keep_existing
        If ``path`` is taken, write to the first free one of ``NAME-2.csv``, ``NAME-3.csv``, ….

    Returns
    -------
    The path that was written.

    Examples
    --------
    >>> import pandas as pd, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = save_csv(pd.DataFrame({"class": ["=1+1"]}), pathlib.Path(folder, "table.csv"))
    ...     path.read_text().split()
    ['class', "'=1+1"]
    """
    text, target = as_csv(table), Path(path)
    if keep_existing:
        target = _new_file(target)
    target.write_text(text, encoding="utf-8")
    return target


def _new_file(wanted: Path) -> Path:
    path, numbers = wanted, count(2)
    while True:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
        else:
            return path
