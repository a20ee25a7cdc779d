"""However a table is saved, it gives the same points."""

import csv
import gzip
import io
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from tests.data.tables.writing import HEADER, ROWS, as_arff, as_parquet, as_text, as_xlsx
from uncertainty import InputError, read_table
from uncertainty.data.tables import Dialect, cells, parse_table

TABLE = [HEADER, *ROWS]
CLEAN = as_text(TABLE)
FRAME = pd.DataFrame(ROWS, columns=HEADER)
TEXTS = {
    "commas": CLEAN,
    "semicolons": as_text(TABLE, ";"),
    "tabs": as_text(TABLE, "\t"),
    "bars": as_text(TABLE, "|"),
    "aligned": "\n".join(f"{a:>9} {b:>12}\t {c} " for a, b, c in TABLE),
    "a doubled tab": as_text(TABLE, "\t").replace("4.0\t", "4.0\t\t"),
    "decimal commas": as_text(TABLE, ";", decimal=","),
    "quoted decimal commas": as_text(TABLE, decimal=","),
    "decimal commas between spaces": as_text(TABLE, " ", decimal=","),
    "thousands commas": as_text(TABLE, thousands=","),
    "thousands points": as_text(TABLE, ";", decimal=",", thousands="."),
    "thousands spaces": as_text(TABLE, ";", decimal=",", thousands=" "),
    "thousands apostrophes": as_text(TABLE, ";", thousands="’"),
    "a typographic minus": CLEAN.replace("-", "−"),
    "quotes": as_text(TABLE, quoting=csv.QUOTE_ALL),
    "spaces before quotes": as_text(TABLE, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "CRLF": as_text(TABLE, ending="\r\n"),
    "CR": as_text(TABLE, ending="\r"),
    "one stray separator": CLEAN.rstrip() + ",",
    "stray separators": CLEAN.replace("\n", ",\n"),
    "stray separators in the rows": as_text([HEADER]) + as_text([[*row, ""] for row in ROWS]),
    "a stray separator in the header": CLEAN.replace("kind", "kind,"),
    "a title": "Field trip, May\n\n" + CLEAN,
    "padded details": "Samples,,\nRows,6,\n,,\n" + CLEAN,
    "comments": '# 5" sieve, dry, twice\n# x\n' + CLEAN.replace("4.0", "# later\n4.0"),
    "many comments": "# note\n" * 300 + CLEAN,
    "NumPy's header": "# " + as_text(TABLE, " "),
    "Excel's hint": "sep=;\n" + as_text(TABLE, ";"),
    "groups above the names": "size,size,\n" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("4.0", "\n  \n,,\n4.0") + ",,\n\n",
    "an unnamed index": FRAME.to_csv(),
    "an index read and saved again": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "R's row names": FRAME.to_csv(sep=" ", index_label=False),
    "an id": FRAME.assign(PatientID=[71, 12, 71, 94, 33, 50]).to_csv(index=False),
    "the label first": FRAME[["kind", "length", "mass"]].to_csv(index=False),
    "the label between": FRAME[["length", "kind", "mass"]].to_csv(index=False),
    "remarks on two lines": FRAME.assign(remark=[f"{n}\n\nok" for n in "uvwxyz"]).to_csv(),
}
FILES = {name: text.encode() for name, text in TEXTS.items()} | {
    "xlsx": as_xlsx(data=TABLE),
    "xlsx with notes": as_xlsx(notes=[["Made in", 2020]], data=[["Trip"], [], *TABLE]),
    "xlsx off the corner": as_xlsx(data=[[], *([None, *row] for row in TABLE)]),
    "xlsx with typed numbers": as_xlsx(data=[HEADER, ["1,5", "1.200,25", "a"], *ROWS[1:]]),
    "Parquet": as_parquet(TABLE),
    "Parquet with an index": FRAME.astype({"kind": "category"})
    .set_axis([9, 4, 7, 1, 3, 2])
    .to_parquet(),
    "ARFF": as_arff(TABLE),
}


def assert_same_points(dataset):
    assert dataset.X.tolist() == [row[:2] for row in ROWS]
    assert dataset.y.tolist() == [row[2] for row in ROWS]


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_the_points_of_the_clean_one(name):
    reading = parse_table(FILES[name]).reading()
    assert_same_points(reading.dataset)
    assert [*reading.features, reading.label] == HEADER
    assert not reading.dropped


@pytest.mark.parametrize("name", FILES)
def test_the_resolved_dialect_repeats_the_reading(name):
    assert read_table(FILES[name], **asdict(parse_table(FILES[name]).dialect)) == read_table(
        FILES[name]
    )


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("size", [1, 4])
def test_where_blocks_end_does_not_matter(name, size, monkeypatch):
    whole = parse_table(FILES[name]).reading()
    monkeypatch.setattr(cells, "FEWEST_BLOCK_ROWS", size)
    monkeypatch.setattr(cells, "BLOCK_CELLS", 0)
    in_blocks = parse_table(FILES[name]).reading()
    assert in_blocks.dataset == whole.dataset
    assert in_blocks.rows.tolist() == whole.rows.tolist()


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Größe €"), ("latin-1", "année")]
    + [(e, "Größe 長さ") for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")],
)
def test_names_survive_each_encoding(encoding, name):
    dataset = read_table(CLEAN.replace("length", name).replace(",a", ",été").encode(encoding))
    assert dataset.feature_names == (name, "mass")
    assert dataset.classes.tolist() == ["b", "été"]


@pytest.mark.parametrize("above", ["", "Field trip\n", "# made in May 2020\n"])
@pytest.mark.parametrize("separator", ",;\t ")
def test_without_a_header_the_first_row_is_data(above, separator):
    table = parse_table((above + as_text(ROWS, separator)).encode())
    assert table.names == ("column 0", "column 1", "column 2")
    assert_same_points(table.reading().dataset)


@pytest.mark.parametrize("header", [[0, 1, 2], [0, 1, "kind"], [400, 410, "class"]])
def test_a_header_of_numbers_is_noted(header):
    dataset = read_table(as_text([header, *ROWS]).encode())
    assert_same_points(dataset)
    assert "Row 1 is taken as the header" in dataset.notes[0]


def test_the_label_may_be_called_after_a_class():
    assert read_table(CLEAN.replace("kind", "a").encode()).label_name == "a"


@pytest.mark.parametrize(
    "ids", [range(30), range(1, 90, 3), np.arange(30) * 7 % 30, 10**6 + np.arange(30) * 991 % 883]
)
def test_an_id_without_a_name_is_not_a_feature(ids):
    table = parse_table(as_text([[n, *row] for n, row in zip(ids, ROWS * 5, strict=True)]).encode())
    roles = ["not used: an index or id", "number", "number", "label"]
    assert list(table.reading().roles.values()) == roles


def test_a_date_is_not_guessed_to_be_the_label():
    rows = [[f"2020-05-0{n // 3 + 1}", *row[:2], n % 2] for n, row in enumerate(ROWS)]
    assert parse_table(as_text([["day", "u", "v", "w"], *rows]).encode()).label == "w"


def test_each_guess_can_be_overruled():
    content = "x:y:класс\n1.250:2:да\n3.500:4:нет\n".encode("cp1251")
    options = {"encoding": "cp1251", "separator": ":", "decimal": ","}
    assert read_table(content, **options).X.tolist() == [[1250, 2], [3500, 4]]
    assert read_table(content, **options).label_name == "класс"
    assert len(read_table(as_text(ROWS).encode(), header=True)) == 5
    assert parse_table(CLEAN.encode(), Dialect(header=False)).n_rows == 7
    assert len(read_table(CLEAN.encode(), skip=3)) == 4
    assert len(read_table(as_xlsx(one=TABLE, two=TABLE[:5]), sheet="two")) == 4


def test_a_table_tells_what_it_holds():
    table = parse_table(FILES["xlsx with notes"])
    assert (table.format, table.sheets) == ("xlsx", ("notes", "data"))
    assert table.dialect == Dialect(decimal=".", header=True, skip=2, sheet="data")
    assert (table.reading().features, table.label) == (("length", "mass"), "kind")
    assert tuple(column.shown(0) for column in table.columns) == ("1.5", "1200.25", "a")
    assert table.reading().rows.tolist() == [4, 5, 6, 7, 8, 9]


def test_sparse_arff_fills_in_zeros_and_first_values():
    head = "@relation r\n@attribute x real\n@attribute y real\n@attribute c {no,'y, es'}\n@data\n"
    dataset = read_table(f"{head}{{0 1.5}} % one\n{{1 2, 2 'y, es'}}\n3,?,no\n".encode())
    assert np.array_equal(dataset.X, [[1.5, 0], [0, 2], [3, np.nan]], equal_nan=True)
    assert dataset.y.tolist() == ["no", "y, es", "no"]


def test_the_content_decides_and_is_read_anew_under_the_same_name(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(FILES["xlsx"])
    assert_same_points(read_table(path))
    path.write_bytes(as_parquet(TABLE[:5]))
    assert len(read_table(str(path))) == 4


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (b"", {}, "empty"),
        (b"\n \n", {}, "no rows"),
        (b"a,b,c\n", {}, "no rows"),
        (b"a,b,c\n1,5,2,5,x\n3,5,4,5,y\n", {}, "3 names, but the rows below have 5"),
        (b"a\n1\n2\n", {}, "one column"),
        (gzip.compress(CLEAN.encode()), {}, "compressed"),
        (b'[{"a": 1}]', {}, "JSON"),
        (bytes(range(256)), {}, "not a table"),
        (FILES["xlsx"][:-40], {}, "damaged"),
        (FILES["Parquet"][:-40], {}, "damaged"),
        (b"@relation r\n@attribute x real\n", {}, "@data"),
        (CLEAN.replace("4.0", '"4.0').encode(), {}, "Row 5 opens a quote"),
        ("é,b\n1,2".encode("cp1252"), {"encoding": "utf-8"}, "not valid utf-8"),
        (FILES["commas"], {"encoding": "hex"}, "no encoding"),
        (FILES["commas"], {"separator": ";;"}, "one character"),
        (FILES["commas"], {"decimal": ";"}, "decimal must"),
        (FILES["commas"], {"skip": 50}, "below line 50"),
        (FILES["xlsx"], {"sheet": "other"}, "sheets are data"),
        ("no-such-file.csv", {}, "cannot be read"),
        (FRAME, {}, "path or bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(content, options, words):
    with pytest.raises(InputError, match=words):
        read_table(content, **options)
