"""Gaps, labels, doubtful numbers and limits."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.data.tables.writing import HEADER, ROWS, as_parquet, as_text, as_xlsx
from uncertainty import InputError, read_table
from uncertainty.data.labels import CLASSES_ONLY
from uncertainty.data.tables import limits, parse_table


def with_cell(cell):
    return as_text([HEADER, ROWS[0], [ROWS[1][0], cell, "b"], *ROWS[2:]]).encode()


def with_labels(labels):
    rows = ([n * 0.37 % 1, label] for n, label in enumerate(labels))
    return as_text([["x", "class"], *rows]).encode()


@pytest.mark.parametrize("gap", ["", " ", "NA", "?", "n/a", "NaN", "null", "-", "#N/A"])
def test_a_gap_keeps_its_row(gap):
    dataset = read_table(with_cell(gap))
    assert np.argwhere(np.isnan(dataset.X)).tolist() == [[1, 1]]
    assert (len(dataset), dataset.notes) == (6, [])


@pytest.mark.parametrize("write", [as_parquet, lambda rows: as_xlsx(data=rows)])
def test_a_stored_gap_is_a_gap(write):
    content = write([HEADER, *ROWS, [1.0, None, "a"], [1.0, 2.0, None]])
    reading = parse_table(content).reading()
    assert [row.reason for row in reading.dropped] == ["column kind has no label"]
    assert np.isnan(reading.dataset.X[-1, 1])


def test_a_mostly_empty_column_is_not_guessed_to_be_a_feature():
    rows = [[*row, 1.5 if row is ROWS[3] else ""] for row in ROWS]
    dataset = read_table(as_text([[*HEADER, "rare"], *rows]).encode())
    assert len(dataset) == 6
    assert "rare (mostly empty)" in dataset.notes[0]


@pytest.mark.parametrize("cell", ["about 5", "5 kg", "#DIV/0!", "inf", "1e999", "1,5", "1.2.3"])
def test_text_among_numbers_is_named_with_row_and_column(cell):
    dataset = read_table(with_cell(cell))
    assert np.isnan(dataset.X[1, 1])
    assert f"row 3: column mass holds “{cell}”" in dataset.notes[0]


@pytest.mark.parametrize("row", ["1.5,a", "1,5,2.5,a"])
def test_a_row_with_too_few_or_many_cells_is_never_shifted(row):
    reading = parse_table((as_text([HEADER, *ROWS]) + row).encode()).reading()
    assert reading.dropped == ((8, f"it has {row.count(',') + 1} cells for 3 columns"),)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x;c\n7;a\n1.234;b", 1.234),
        ("x;c\n7;a\n1,234;b", 1.234),
        ('x,c\n7,a\n"1,234",b', 1234),
        ("x;y;c\n7;0,5;a\n1.234;2;b", 1234),
        ("x\ty\tc\n7\t0.5\ta\n1,234\t2\tb", 1234),
    ],
)
def test_a_number_with_two_readings_is_noted_until_the_mark_is_given(text, value):
    dataset = read_table(text.encode())
    assert dataset.X[1, 0] == value
    assert "row 3, column x, can be read two ways" in dataset.notes[0]
    settled = [read_table(text.encode(), features=["x"], decimal=mark) for mark in ".,"]
    assert {one.X[1, 0] for one in settled} == {1.234, 1234}
    assert not any("two ways" in note for one in settled for note in one.notes)


def test_one_late_cell_settles_its_columns_mark():
    dataset = read_table(("x;c\n" + "1.250;a\n2.500;b\n" * 200 + "1.750,5;a").encode())
    assert dataset.X[[0, -1], 0].tolist() == [1250, 1750.5]
    assert not dataset.notes


def test_a_stored_number_has_one_reading():
    assert read_table(as_xlsx(s=[["x", "c"], [1.234, "a"], ["2,5", "b"]])).X[0, 0] == 1.234


@pytest.mark.parametrize("name", ["None", "null", "-", "Na", "inf"])
def test_a_class_may_sound_like_a_gap(name):
    assert read_table(with_labels([name, "1"] * 3)).y.tolist() == [name, "1"] * 3


@pytest.mark.parametrize(
    ("labels", "merged"),
    [
        (["Cat", "cat", " cat ", "cat", "dog"], ["cat"] * 4 + ["dog"]),
        (["1", "1.0", "1.0e+00", "10", "2"], [1, 1, 1, 10, 2]),
        (["1", "1.0", "1", "other"], ["1", "1", "1", "other"]),
        (["é", "e\u0301", "e"], ["é", "é", "e"]),
    ],
)
def test_spellings_of_a_label_are_one_class(labels, merged):
    dataset = read_table(with_labels(labels))
    assert dataset.y.tolist() == merged
    assert "one class" in dataset.notes[0]


@pytest.mark.parametrize("labels", [["0.5", "1.5"], [2**60, 2**60 + 1], ["1E2", "10E1"]])
def test_doses_and_codes_stay_apart(labels):
    assert read_table(with_labels(labels * 6)).y.tolist() == labels * 6


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"label": "mass", "task": CLASSES_ONLY}, "mass is continuous"),
        ({"label": "kind", "task": "regression"}, "choose another target"),
        ({"decimal": ",", "features": ["length"]}, "row 2, column length holds “1.5”"),
        ({"features": [0, 2], "label": 2}, "both a feature and the label"),
        ({"features": [0, "Length"]}, "chosen twice"),
        ({"features": ["width"]}, "columns are length, mass, kind"),
        ({"label": 3}, "no column 3"),
    ],
)
def test_an_impossible_choice_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        read_table(with_cell(1.0), **options)


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (["a", "A"], "only one class"),
        (range(50), "continuous"),
        ([f"c{n % 101}" for n in range(500)], "limit of 100 classes"),
        (["", "?"], "No row is usable"),
    ],
)
def test_a_label_that_gives_no_classes_is_refused(labels, words):
    with pytest.raises(InputError, match=words):
        read_table(with_labels(labels), label="class", task=CLASSES_ONLY)


def test_names_stay_as_typed_and_repeats_are_told_apart():
    header = ["<b>x</b>", "=1+1", "=1+1", "**c**"]
    dataset = read_table(as_text([header, [1.5, 2, 3, "=A1"], [2.5, 1, 0, "<i>"]]).encode())
    assert dataset.feature_names == ("<b>x</b>", "=1+1", "=1+1 (2)")
    assert (dataset.label_name, dataset.y.tolist()) == ("**c**", ["=A1", "<i>"])


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_table(tmp_path / "large.csv")


def test_the_size_that_counts_is_the_unpacked_one(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10**6)
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2 * 10**6))
    for content in (workbook.getvalue(), pd.DataFrame(np.zeros((10**5, 2))).to_parquet()):
        assert len(content) < 10**5
        with pytest.raises(InputError, match="limit of 1 MB"):
            read_table(content)


def test_too_many_rows_are_refused():
    rows = b"x,c\n" + b"1,a\n2,b\n" * 500_000
    assert parse_table(rows).n_rows == 1_000_000
    for content in (rows + b"3,a", pd.DataFrame({"x": np.zeros(1_000_001)}).to_parquet()):
        with pytest.raises(InputError, match="limit of 1,000,000 rows"):
            read_table(content)


@pytest.mark.parametrize("width", [5001, 1_100_000])
def test_too_many_columns_are_refused(width):
    with pytest.raises(InputError, match="5,000 columns"):
        read_table((b"1," * (width - 1) + b"a\n") * 2)
