"""The Data page's table: what was read, and a way to correct each guess."""

from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from uncertainty.dashboard.page import plain
from uncertainty.dashboard.widgets import control
from uncertainty.data.tables import SEPARATORS, Dialect, Reading, Table, parse_table
from uncertainty.errors import InputError
from uncertainty.studies.settings import Choice, Choices, Options, OwnSource
from uncertainty.studies.sources import adopt

MOST_DROPPED_SHOWN = 1000
GUESS = "guess"
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
}
# A choice's id is its position, since a separator or a sheet's name can hold any character.
_DIALECT_CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "encoding": ("Encoding", "Change it if accents look wrong.", ENCODINGS),
    "separator": ("Separator", "What stands between a row's cells.", SEPARATORS),
    "decimal": ("Decimal mark", "Whether a half is 0.5 or 0,5.", {".": "Point", ",": "Comma"}),
    "header": ("Header", "Whether the first row names the columns.", {True: "Yes", False: "No"}),
    "skip": ("Lines above", "Lines before the table begins.", {n: str(n) for n in range(101)}),
    "sheet": ("Sheet", "The sheet that holds the table.", {}),
}


@dataclass
class Upload:
    """One visitor's file, their corrections, and what was last made of both."""

    name: str
    content: bytes
    corrections: Options = field(default_factory=Options)
    table: Table | None = None
    parsed_as: Dialect | None = None
    reading: Reading | None = None
    read_as: object = None


def _receive() -> None:
    if (file := st.session_state["table_file"]) is not None:
        st.session_state["upload"] = Upload(file.name, file.getvalue())


def table_section(options: Options) -> None:
    """Open a file, and make it the source of every page. A refusal keeps the earlier data."""
    st.file_uploader(
        "CSV, TSV, white-space text, xlsx, Parquet or ARFF, with a row per example",
        key="table_file",
        on_change=_receive,
        help="The file stays in this server's memory during your visit, and only you see it.",
    )
    upload: Upload | None = st.session_state.get("upload")
    if upload is None:
        return
    guesses, columns = st.container(), st.container(horizontal=True)
    try:
        try:
            table = _parsed(upload)
        finally:
            with guesses, st.expander("How the file is read", expanded=upload.table is None):
                _dialect_controls(upload)
        with columns:
            features, label = _column_controls(upload, table)
        _read(options, upload, features, label)
    except InputError as error:
        st.error(plain(f"{upload.name}: {error}"))
    else:
        _describe(upload)
    if upload.table:
        st.caption("The first rows, as they stand in the file")
        preview = pd.DataFrame(list(upload.table.preview), columns=list(upload.table.names))
        st.dataframe(preview, hide_index=True)


def _dialect_settings(upload: Upload) -> dict[str, tuple[Choice, list[Any]]]:
    """Each field's setting, and the values that its ids stand for."""
    sheets = upload.table.sheets if upload.table else ()
    found = asdict(upload.table.dialect) if upload.table else {}
    settings = {}
    for name, (title, explanation, fixed) in _DIALECT_CHOICES.items():
        titles = fixed or {sheet: sheet for sheet in sheets}
        if not titles or (found and found[name] is None and name != "decimal"):
            continue
        guess = "Guess"
        if found.get(name) is not None and getattr(upload.parsed_as, name) is None:
            guess = f"Guess: {titles.get(found[name], found[name])}"
        ids = {GUESS: guess} | {str(place): text for place, text in enumerate(titles.values())}
        settings[name] = Choice(f"table.{name}", title, explanation, GUESS, ids), list(titles)
    return settings


def _dialect_controls(upload: Upload) -> None:
    with st.container(horizontal=True):
        for setting, _ in _dialect_settings(upload).values():
            control(upload.corrections, setting, 190)


def _parsed(upload: Upload) -> Table:
    given = {}
    for name, (setting, values) in _dialect_settings(upload).items():
        if (chosen := upload.corrections.get(setting)) != GUESS:
            given[name] = values[int(chosen)]
    dialect = Dialect(**given)
    if upload.table is None or dialect != upload.parsed_as:
        table = parse_table(upload.content, dialect)
        if upload.table and upload.table.names != table.names:
            for name in ("table.label", "table.features"):
                upload.corrections.texts.pop(name, None)
        upload.table, upload.parsed_as = table, dialect
    return upload.table


def _column_controls(upload: Upload, table: Table) -> tuple[list[int] | None, int]:
    """The chosen features, or None for the guess, and the label."""
    titles = {str(place): name for place, name in enumerate(table.names)}
    guess = table.names.index(table.label) if table.label else len(titles) - 1
    setting = Choice("table.label", "Label", "The column of classes.", str(guess), titles)
    label = int(control(upload.corrections, setting, 220))
    guessed = tuple(str(table.names.index(name)) for name in table.features_for(label))
    explanation = "The columns of numbers to learn from; maps show two of them, or a plane."
    features = Choices("table.features", "Features", explanation, guessed, titles, 0, len(titles))
    chosen = control(upload.corrections, features)
    return None if chosen == guessed else [int(place) for place in chosen], label


def _read(options: Options, upload: Upload, features: list[int] | None, label: int) -> None:
    assert upload.table
    assert upload.parsed_as
    if upload.read_as == (choice := (upload.parsed_as, features, label)):
        return
    reading = upload.table.reading(features, label, title=upload.name)
    upload.reading, upload.read_as = reading, choice
    arguments = {"features": list(reading.features), "label": reading.label}
    arguments |= {name: v for name, v in asdict(upload.parsed_as).items() if v is not None}
    listed = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    adopt(options, OwnSource(reading.dataset, f"um.read_table({upload.name!r}, {listed})"))


def _describe(upload: Upload) -> None:
    assert upload.table
    assert upload.reading
    data, dropped = upload.reading.dataset, upload.reading.dropped
    count = len(data.feature_names)
    st.success(
        plain(
            f"{upload.name} ({upload.table.format}) has {len(data):,} usable rows, "
            f"{count} feature{'s' * (count > 1)} and {len(data.classes)} classes."
        )
    )
    for note in data.notes:
        st.caption(plain(note))
    classes, features, rows = st.columns([2, 3, 3])
    counts = {"Class": data.classes.astype(str), "Rows": list(map(len, data.class_rows))}
    classes.dataframe(pd.DataFrame(counts), hide_index=True)
    summary = {"Mean": data.X.mean(axis=0), "Least": data.X.min(axis=0), "Most": data.X.max(axis=0)}
    features.dataframe(pd.DataFrame({"Feature": data.feature_names, **summary}), hide_index=True)
    if dropped:
        reasons = pd.DataFrame(list(dropped[:MOST_DROPPED_SHOWN]), columns=["Dropped row", "Why"])
        rows.dataframe(reasons, hide_index=True)
