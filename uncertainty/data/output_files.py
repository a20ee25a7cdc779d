"""Read a model's outputs, and labels, from NumPy's files, Parquet or CSV. Never from a pickle."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from uncertainty.arrays import Ints, Labels
from uncertainty.data.files import find_encoding, open_file, text_lines
from uncertainty.data.labels import LABEL_NAME
from uncertainty.errors import InputError, listed
from uncertainty.limits import Work

Array = NDArray[Any]
Arrays = Mapping[str, Callable[[], Array]]  # By name. Each is read only if it is needed.

FORMATS = ".npy, .npz, Parquet or CSV"
ROLES = {
    "labels": rf"(?i:y|y_true|y_test)|(?!(?i:classes|class_names?)$){LABEL_NAME}",
    "member": r"(?i)member(_id)?",
    "ids": r"(?i)(.*[ _])?ids?|row|index",
    "classes": r"(?i)classes|class_names?",
}
VALUES = ("probabilities", "logits", "predictions")
_UNNAMED = r"|Unnamed: \d+|__index_level_\d+__"  # pandas' row numbers.
_PICKLE = f"holds a pickle, which could run code and is never loaded: save plain {FORMATS}"


@dataclass(frozen=True)
class OutputFile:
    """What a file holds. Only a table has ``headings``, and only an archive ``classes``."""

    values: Array
    labels: Labels | None = None
    ids: Labels | None = None
    classes: Labels | None = None
    headings: Labels | None = None
    are_logits: bool = False


def read_outputs(path: str) -> OutputFile:
    """A .npy file is mapped into memory, so it may be larger than that."""
    with _opened(path) as (kind, arrays):
        found = _from_table(arrays) if kind == "table" else _from_arrays(arrays)
    found.values.flags.writeable = False
    return found


def with_labels(found: OutputFile, path: str) -> OutputFile:
    """If both files have ids, the labels are matched by those, and otherwise by their order."""
    with _opened(path, of_labels=True) as (kind, arrays):
        roles = _roles(arrays)
        others = [name for name in arrays if name not in roles.values()]
        if not (name := roles.get("labels", others[0] if len(others) == 1 else None)):
            raise InputError(f"Which of {listed(list(arrays))} are the labels? Call them “label”.")
        labels = _typed(arrays[name]()) if kind == "table" else arrays[name]()
        ids = arrays[roles["ids"]]() if "ids" in roles else None
    is_one_more = kind == "table" and (len(labels) - 1,) == found.values.shape[-2:-1]
    if is_one_more and ids is None and len(arrays) == 1:
        if labels[0] in labels[1:]:
            raise InputError(
                "There is one label too many. If the first is a header, write “label”."
            )
        labels = _typed(labels[1:])
    if ids is not None and ids.shape != labels.shape[:1]:
        raise InputError(f"There are {labels.size:,} labels, but {ids.size:,} ids.")
    if ids is not None and found.ids is not None:
        labels = labels[_matched(found.ids, ids, "The labels")]
    return replace(found, labels=labels, ids=ids if found.ids is None else found.ids)


@contextmanager
def _opened(path: str, *, of_labels: bool = False) -> Iterator[tuple[str, Arrays]]:
    with open_file(path) as file:
        head, size = file.read(8), file.seek(0, 2)
        file.seek(0)
        try:
            if not head:
                raise InputError("The file is empty.")
            if re.match(rb"\x80[\x02-\x05]", head):
                raise InputError(f"The file {_PICKLE}.")
            if head.startswith(b"\x93NUMPY"):
                is_mapped = Path(path).is_file()  # A pipe cannot be.
                array = np.load(
                    path if is_mapped else file, "r" if is_mapped else None, allow_pickle=False
                )
                yield "arrays", {VALUES[2]: lambda: array}
            elif head.startswith(b"PK"):
                yield "arrays", _archive(file)
            elif re.match(rb"PAR1[\x00-\x08\x15]", head):
                yield "table", _parquet(file)
            else:
                _require_room(4 * size)
                yield "table", _text(file, of_labels)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # The readers can raise nearly anything for a damaged file.
            if re.search("allow_pickle|Python objects", str(error)):
                raise InputError(f"The file {_PICKLE}. For text, use .astype(str).") from error
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"The file cannot be read as {FORMATS}: {cause}") from error


def _require_room(n_bytes: float) -> None:
    Work(memory=n_bytes).require("Reading the file", "save it as .npy, which is read in blocks")


def _archive(file: BinaryIO) -> Arrays:
    archive = np.load(file, allow_pickle=False)
    entries = archive.zip.infolist()
    if any(entry.filename.endswith(".pkl") for entry in entries):  # As from torch.save.
        raise InputError(f"The file {_PICKLE}.")
    if not all(entry.filename.endswith(".npy") for entry in entries):
        raise InputError(f"The file is a zip archive, but not of arrays: use {FORMATS}.")
    _require_room(sum(entry.file_size for entry in entries))
    return {name: partial(archive.__getitem__, name) for name in archive.files}


def _parquet(file: BinaryIO) -> Arrays:
    reader = pq.ParquetFile(file)
    names = reader.schema_arrow.names
    widths = (
        one.byte_width if pa.types.is_floating(one) else 8 for one in reader.schema_arrow.types
    )
    _require_room(reader.metadata.num_rows * sum(widths))

    def column(name: str) -> Array:
        return np.asarray(reader.read([name], use_threads=False).column(name).to_numpy())

    return {name: partial(column, name) for name in _named(names)}


def _named(names: list[str]) -> list[str]:
    kept = [name for name in names if not re.fullmatch(_UNNAMED, name)]
    if len(set(kept)) < len(kept):
        raise InputError("Two columns have the same name: give each its own.")
    return kept


def _text(file: BinaryIO, of_labels: bool) -> Arrays:
    encoding = find_encoding(file, 2**20)
    lines = text_lines(file, encoding)
    first, second = next(lines, "").removeprefix("# "), next(lines, "")
    del lines
    spaces = "," if of_labels else " "  # A label may have several words.
    separator = next((one for one in "\t;," if one in first), spaces)
    cells = (
        first.split() if separator == " " else next(csv.reader([first], delimiter=separator), [])
    )
    cells = [cell.strip() for cell in cells]
    if of_labels:
        has_header = len(cells) > 1 or bool(cells and _roles(cells))
    else:
        is_numbered = cells == list(map(str, range(len(cells)))) and "." in second
        has_header = is_numbered or bool(
            pd.to_numeric(pd.Series(cells), errors="coerce").isna().any()
        )
    names = cells if has_header else list(map(str, range(len(cells))))
    as_text = names if of_labels else _roles(names).values()
    file.seek(0)
    table = pd.read_csv(
        file,
        sep=r"\s+" if separator == " " else separator,
        header=None,
        skiprows=int(has_header),
        encoding=encoding,
        dtype={names.index(name): str for name in as_text},
        keep_default_na=False,  # "None" and "NA" may be classes.
        na_values=[""],
        low_memory=False,
    )
    if table.shape[1] != len(names):
        raise InputError(f"The first line has {len(names)} cells, and the next {table.shape[1]}.")
    return {name: table[names.index(name)].to_numpy for name in _named(names)}


def _roles(names: Iterable[str]) -> dict[str, str]:
    """The first name that has each of the `ROLES`."""
    roles: dict[str, str] = {}
    for name in names:
        if role := next((one for one in ROLES if re.fullmatch(ROLES[one], name)), None):
            roles.setdefault(role, name)
    return roles


def _from_arrays(arrays: Arrays) -> OutputFile:
    roles = _roles(arrays)
    others = [name for name in arrays if name not in roles.values()]
    if not (names := [name for name in VALUES if name in arrays] or others * (len(others) == 1)):
        raise InputError(
            f"Which of {listed(list(arrays))} are the predictions? Call them “probabilities” or "
            "“logits”, with the members along the first axis."
        )
    rest = (arrays[roles[one]]() if one in roles else None for one in ("labels", "ids", "classes"))
    labels, ids, classes = rest
    return OutputFile(arrays[names[0]](), labels, ids, classes, are_logits=names[0] == "logits")


def _from_table(columns: Arrays) -> OutputFile:
    roles = _roles(columns)
    if len(names := [name for name in columns if not _roles([name])]) < 2:
        raise InputError(f"The table needs a column for each class, but has {listed([*columns])}.")
    own = {role: columns[name]() for role, name in roles.items()}
    first = _numbers(columns, names[0])
    lines = _lines_by_member(own.get("member", np.zeros(len(first))), own.get("ids"))
    values = np.empty((*lines.shape, len(names)), first.dtype if first.dtype.kind == "f" else float)
    for place, name in enumerate(names):
        values[..., place] = _numbers(columns, name)[lines]
    labels = _typed(own["labels"])[lines] if "labels" in own else None
    if labels is not None and (labels.astype(str) != labels[0].astype(str)).any():
        raise InputError("The members give one row different labels: match the rows by an id.")
    ids = own["ids"][lines[0]] if "ids" in own else None
    is_numbered = names == list(map(str, range(len(names))))
    headings = None if is_numbered else np.array(names)
    return OutputFile(values, None if labels is None else labels[0], ids, headings=headings)


def _numbers(columns: Arrays, name: str) -> Array:
    if (values := columns[name]()).dtype.kind not in "biuf":
        raise InputError(
            f"The column {name} does not hold plain numbers. Beside one for each class, there may "
            "be “id”, “label” and “member”: rename it, or drop it."
        )
    return values


def _lines_by_member(members: Array, ids: Labels | None) -> Ints:
    """Where each member's rows are in a long table, (members, rows)."""
    codes, names = pd.factorize(members, use_na_sentinel=False)
    if not len(codes):
        raise InputError("The table has no rows of data.")
    if np.ptp(counts := np.bincount(codes)):
        raise InputError(
            f"Member {names[counts.argmax()]} has {counts.max():,} rows, but member "
            f"{names[counts.argmin()]} has {counts.min():,}: each must answer for the same rows."
        )
    lines = np.argsort(codes, kind="stable").reshape(len(names), -1)
    if ids is None:
        return lines
    each = zip(names, lines, strict=True)
    return np.array(
        [own[_matched(ids[lines[0]], ids[own], f"Member {k}'s rows")] for k, own in each]
    )


def _matched(wanted: Labels, given: Labels, what: str) -> Ints:
    """Where each of the ``wanted`` ids is among the ``given`` ones."""
    own, others = (pd.Index(ids.astype(str)) for ids in (wanted, given))
    if own.equals(others):
        return np.arange(len(own))
    if not (own.is_unique and others.is_unique):
        raise InputError(f"{what} cannot be matched by id, since ids repeat: make them unique.")
    if ((places := others.get_indexer(own)) < 0).any():
        raise InputError(f"{what} lack the id {listed(own[places < 0].tolist(), 3)}.")
    return np.asarray(places)


def _typed(cells: Labels) -> Labels:
    """Text as whole numbers if all of it is, as in "2" or "2.0e+00". A code like "07" stays."""
    if cells.dtype != object:
        return cells
    texts = pd.Series(cells).map(lambda cell: cell.strip() if isinstance(cell, str) else cell)
    if texts.astype(str).str.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+(e[-+]\d+)?)?").all():
        numbers = texts.to_numpy(np.float64)
        return numbers.astype(np.int64) if (numbers == numbers.round()).all() else numbers
    return texts.to_numpy(object)
