"""The Data page's tables: what was read, and a way to correct each guess."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from uncertainty.app.dashboard import opening
from uncertainty.app.dashboard.browser import start_download
from uncertainty.app.dashboard.shared import shared_store
from uncertainty.app.dashboard.visit import current_visit
from uncertainty.app.dashboard.widgets import Report, button, plain, widget
from uncertainty.data.example_table import SAMPLE_ABOUT, SAMPLE_NAME, sample_csv
from uncertainty.data.tables import SEPARATORS
from uncertainty.data.tables.columns import Column
from uncertainty.figures.settings.uploads import (
    CATEGORIES,
    FEATURES,
    GROUPS,
    LABEL,
    NOTHING,
    TASK,
    TIME,
    Upload,
)
from uncertainty.settings import Choice, Choices, Entry, FreeText, as_text

PREVIEW_ROWS, MOST_DROPPED_SHOWN = 8, 1000
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "gb18030": "GBK",
}
_DIALECT_CHOICES: dict[str, tuple[str, str, dict[str, str]]] = {
    "encoding": ("Encoding", "Change it if accents look wrong.", ENCODINGS),
    "separator": ("Separator", "What stands between a row's cells.", SEPARATORS),
    "decimal": ("Decimal mark", "Whether a half is 0.5 or 0,5.", {".": "Point", ",": "Comma"}),
    "header": ("Header", "Whether the first row names the columns.", {"1": "Yes", "0": "No"}),
    "skip": ("Lines above", "Lines before the table.", {str(n): str(n) for n in range(101)}),
    "sheet": ("Sheet", "The sheet that holds the table.", {}),
}
_TASKS = {"classification": "Classes", "regression": "A number"}
_TIES = {
    GROUPS: (
        "group",
        "Groups",
        "Rows of one patient, say. They are trained on or tested together.",
    ),
    TIME: ("time", "Time", "When each row was recorded. The latest rows are held out for testing."),
}


def shown_table() -> str | None:
    """The slot of the table that is the pages' source, or else of the latest one."""
    visit, tables = current_visit(), _tables()
    chosen = visit.memory.texts.get("scenario")
    slots = [slot for slot, one in tables.items() if one.own and one.own.id == chosen]
    return next(reversed(slots or [slot for slot in tables if slot != opening.REFUSED]), None)


def _tables() -> dict[str, Upload]:
    return {k: one for k, one in current_visit().stored.items() if isinstance(one, Upload)}


def table_section() -> None:
    """Open a file, and make it the source of every page. A refusal keeps the earlier data."""
    opening.file_opener("CSV, TSV, white-space text, xlsx, Parquet or ARFF, with a row per example")
    tables, shown = _tables(), shown_table()
    _offer_sample(is_open=any(one.name == SAMPLE_NAME for one in tables.values()))
    with st.container():
        opening.show_refusal()
        if refused := tables.pop(opening.REFUSED, None):
            st.error(plain(f"{refused.name}: {refused.refusal}"))
            with st.expander(plain(f"Read {refused.name} another way"), expanded=not tables):
                _dialect_controls(refused, opening.REFUSED)
                _column_controls(refused, opening.REFUSED)
            opening.remove_button(opening.REFUSED, refused.name)
    with st.container(horizontal=True):
        for slot, upload in sorted(tables.items()):
            looks: dict[str, Any] = {"border": len(tables) > 1, "vertical_alignment": "center"}
            with st.container(horizontal=True, width="content", **looks):
                if slot == shown:
                    st.markdown(f"**{plain(upload.name)}**", width="content")
                else:
                    button(plain(f"Use {upload.name}"), _change(slot, lambda one, _: one), None)
                opening.remove_button(slot, upload.name)
    if shown in tables:
        _show(tables[shown], shown)


def _offer_sample(*, is_open: bool) -> None:
    visit = current_visit()

    def open_sample() -> None:
        opening.open_file(visit, SAMPLE_NAME, sample_csv().encode())

    with st.container(horizontal=True, vertical_alignment="center"):
        button("Try a sample table", open_sample, icon=":material/table:", disabled=is_open)
        looks = {"icon": ":material/download:", "type": "tertiary"}
        button("Download the sample", start_download, visit, SAMPLE_NAME, sample_csv, **looks)
        st.caption(plain(SAMPLE_ABOUT), width="content")


def _show(upload: Upload, slot: str) -> None:
    assert upload.table
    with st.expander("How the file is read"):
        _dialect_controls(upload, slot)
    _column_controls(upload, slot)
    if upload.refusal:
        outcome = "Until then, the other pages use the table as it was last read."
        st.error(plain(f"{upload.name}: {upload.refusal} {outcome}"))
    else:
        _describe(upload)
    st.caption("The first rows, as they stand in the file")
    first = range(min(upload.table.n_rows, PREVIEW_ROWS))
    preview = pd.DataFrame({one.name: list(map(one.shown, first)) for one in upload.table.columns})
    st.dataframe(preview, hide_index=True)


def _change(slot: str, correct: Callable[[Upload, Any], Upload]) -> Report:
    """A widget's report. It looks the file up, so that no widget keeps a removed one alive."""
    visit = current_visit()

    def report(value: object) -> None:
        if isinstance(upload := visit.stored.get(slot), Upload):
            corrected = correct(upload, value)
            if opening.keep_table(visit, corrected) and slot == opening.REFUSED and corrected.own:
                shared_store().remove(visit.browser, opening.REFUSED)

    return report


def _correction(slot: str, name: str) -> Report:
    return _change(slot, lambda upload, text: upload.corrected(name, text))


def _dialect_controls(upload: Upload, slot: str) -> None:
    sheets = {sheet: sheet for sheet in (upload.table.sheets if upload.table else ())}
    found = asdict(upload.table.dialect) if upload.table else {}
    with st.container(horizontal=True):
        for name, (title, explanation, fixed) in _DIALECT_CHOICES.items():
            id_, titles = f"table.{name}", fixed or sheets
            if not titles or (found and found[name] is None and name != "decimal"):
                continue
            value, guess = upload.corrections.get(id_, ""), "Guess"
            if found.get(name) is not None and getattr(upload.parsed_as, name) is None:
                guess = f"Guess: {titles.get(as_text(found[name]), found[name])}"
            # A link may name an encoding or a separator that is not on offer.
            offered = {"": guess} | titles
            setting = Choice(
                id_, title, explanation, "", offered | {value: offered.get(value, value)}
            )
            widget(Entry(setting, value), _correction(slot, id_), 190, slot)


def _column_controls(upload: Upload, slot: str) -> None:
    if upload.table is None:
        return
    names = {name: name for name in upload.table.names}
    label = Choice(
        LABEL, "Label", "The column to predict: classes, or a measured number.", "", names
    )
    explanation = "The columns to learn from; maps show two of them, or a plane."
    others = {name: name for name in names if name != upload.label}
    features = Choices(FEATURES, "Features", explanation, (), others, 0, len(names))
    with st.container(horizontal=True, key=f"columns-{slot == opening.REFUSED}"):
        widget(Entry(label, upload.label), _correction(slot, LABEL), 220, slot)
        task = upload.corrections.get(TASK, "")
        guess = upload.reading and not task and _TASKS[upload.reading.dataset.task].lower()
        options = {"": f"Guess: {guess}" if guess else "Guess"} | _TASKS
        kind = Choice(TASK, "It holds", "A measured number is shown on Regress.", "", options)
        widget(Entry(kind, task if task in options else ""), _correction(slot, TASK), 190, slot)
        widget(Entry(features, upload.features), _change(slot, Upload.with_features), prefix=slot)
    with st.container(horizontal=True):
        for id_, (role, title, explanation) in _TIES.items():
            roles = upload.reading.roles.items() if upload.reading else ()
            found = next((name for name, one in roles if one == role), "none")
            value = upload.corrections.get(id_, "")
            options = {"": "Guess" if value else f"Guess: {found}", NOTHING: "None"} | others
            setting = Choice(
                id_, title, explanation, "", options | {value: options.get(value, value)}
            )
            widget(Entry(setting, value), _correction(slot, id_), 220, slot)
        explanation = "Columns whose numbers are codes, and no amounts."
        chosen = tuple(str(name) for name in upload.picks.categories if name in names)
        setting_ = Choices(
            CATEGORIES, "Numbers that are categories", explanation, (), names, 0, len(names)
        )
        widget(Entry(setting_, chosen), _change(slot, Upload.with_categories), 220, slot)
        explanation = "More values that stand for a gap, with commas between; none keeps −999."
        missing = FreeText("table.missing", "Codes for a gap", explanation, "")
        widget(
            Entry(missing, upload.corrections.get(missing.id, "")),
            _correction(slot, missing.id),
            220,
            slot,
        )


def _describe(upload: Upload) -> None:
    assert upload.table
    assert upload.reading
    data, dropped = upload.reading.dataset, upload.reading.dropped
    count = len(data.feature_names)
    target = "a measured target" if data.is_measured else f"{len(data.classes)} classes"
    st.success(
        plain(
            f"{upload.name} ({upload.table.format}) has {len(data):,} usable rows, "
            f"{count} feature{'s' * (count > 1)} and {target}."
        )
    )
    for note in data.notes:
        st.caption(plain(note))
    columns, beside = st.columns([3, 2])
    described = [
        _about(column, upload.reading.roles[column.name]) for column in upload.table.columns
    ]
    columns.dataframe(
        pd.DataFrame(described, columns=["Column", "Role", "Gaps", "Values"]), hide_index=True
    )
    if not data.is_measured:
        counts = {"Class": data.classes.astype(str), "Rows": np.bincount(data.codes)}
        beside.dataframe(pd.DataFrame(counts), hide_index=True)
    if dropped:
        reasons = pd.DataFrame(list(dropped[:MOST_DROPPED_SHOWN]), columns=["Dropped row", "Why"])
        beside.dataframe(reasons, hide_index=True)


def _about(column: Column, role: str) -> tuple[str, str, int, str]:
    values = f"{column.n_distinct:,} different"
    if role == "number" and len(column.numbers):
        values = f"{column.numbers.min():.6g} to {column.numbers.max():.6g}"
    return column.name, role, int(column.series.isna().sum()), values
