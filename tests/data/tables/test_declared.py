"""What a file says about itself is believed before anything is guessed."""

import io
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.data.tables.writing import HEADER, ROWS, as_parquet, as_text, as_xlsx
from tests.support import assert_close
from uncertainty import InputError, read_table
from uncertainty.data.tables import Dialect, parse_table

X = [row[:2] for row in ROWS]
NUMBERS = "@attribute x real\n@attribute y numeric\n"


def arff(attributes, rows):
    return f"@relation r\n{attributes}@data\n{as_text(rows)}".encode()


def labeled(labels):
    return [[*point, label] for point, label in zip(X, labels, strict=True)]


def test_a_declared_date_or_category_is_no_amount_although_it_is_written_in_digits():
    head = "@attribute d date yyyyMMdd\n@attribute site {1,2,3}\n@attribute wet {0,1}\n"
    rows = [[20200100 + 3 * n, n % 3 + 1, n // 3, *row] for n, row in enumerate(ROWS)]
    dataset = read_table(arff(f"{head}{NUMBERS}@attribute c {{a,b}}\n", rows))
    assert dataset.feature_names == ("site", "wet", "x", "y")
    assert dataset.kinds == ("category", "number", "number", "number")
    assert "in time by d" in dataset.notes[-1]


def test_the_label_is_the_last_nominal_attribute_unless_one_is_called_so():
    rows = [[*row, n % 3] for n, row in enumerate(ROWS)]
    for name, label in (("sex", "stage"), ("class", "class")):
        head = f"{NUMBERS}@attribute {name} {{a,b}}\n@attribute stage {{0,1,2}}\n"
        assert read_table(arff(head, rows)).label_name == label


@pytest.mark.parametrize("classes", [["hid", "hId", "hEd"], ["NA", "EU", "AS"], ["1", "01", "2"]])
def test_declared_classes_stay_apart_and_are_no_gaps(classes):
    head = f"{NUMBERS}@attribute c {{{','.join(classes)}}}\n"
    dataset = read_table(arff(head, [*labeled(classes * 2), [1.0, 2.0, "?"]]))
    assert dataset.y.tolist() == classes * 2


@pytest.mark.parametrize(
    "line", ["{},{},{}, {{2}}", "{},{},{} {{0.5}}", "{} {} '{}'", "{{0 {}, 1 {}, 2 {}}}, {{3}}"]
)
def test_weighted_and_spaced_rows_are_rows(line):
    rows = "".join(f"{line.format(*row)}\n" for row in ROWS)
    dataset = read_table(arff(f"{NUMBERS}@attribute c {{a,b}}\n", []) + rows.encode())
    assert (dataset.X.tolist(), dataset.y.tolist()) == (X, list("ababab"))
    assert ("weights" in " ".join(dataset.notes)) == line.endswith("}}")


def test_a_merged_label_labels_all_its_rows():
    index = pd.MultiIndex.from_product([["oak", "elm"], list("uvw")], names=["class", "tree"])
    pd.DataFrame(X, index, HEADER[:2]).to_excel(file := io.BytesIO())
    assert read_table(file.getvalue()).y.tolist() == ["oak"] * 3 + ["elm"] * 3


@pytest.mark.parametrize("write", [lambda rows: as_xlsx(data=rows), lambda r: as_text(r).encode()])
def test_a_spreadsheets_error_is_no_class(write):
    rows = [HEADER, *ROWS, *([1.0, 2.0, error] for error in ("#DIV/0!", "#NAME?", "#REF!"))]
    dataset = read_table(write(rows))
    assert dataset.y.tolist() == list("ababab")
    assert "3 of 9 rows are dropped for a missing label" in dataset.notes[0]


def test_a_workbooks_error_among_numbers_is_a_gap():
    reading = parse_table(as_xlsx(data=[HEADER, *ROWS, ["#DIV/0!", 2.0, "a"]])).reading()
    assert np.isnan(reading.dataset.X[-1, 0])


def rewritten(content, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as given,
        zipfile.ZipFile(out := io.BytesIO(), "w") as copy,
    ):
        for name in given.namelist():
            copy.writestr(name, given.read(name).replace(old, new))
    return out.getvalue()


def test_a_formula_needs_its_saved_value():
    book = openpyxl.Workbook()
    for row in [[*HEADER, "twice"], *([*row, "=2*A2"] for row in ROWS)]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="formulas without saved values"):
        read_table(file.getvalue())
    saved = rewritten(rewritten(file.getvalue(), b"<v />", b"<v>3</v>"), b"<v></v>", b"<v>3</v>")
    assert read_table(saved).dropped == ("twice",)


def test_strict_open_xml_is_refused_by_its_name():
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    strict = rewritten(
        as_xlsx(data=[HEADER, *ROWS]), usual, b"purl.oclc.org/ooxml/spreadsheetml/main"
    )
    with pytest.raises(InputError, match="Strict Open XML"):
        read_table(strict)


def test_whole_decimals_in_parquet_keep_every_digit():
    codes = [10**17, 10**17 + 1] * 3
    frame = pd.DataFrame({"x": [Decimal(str(row[0])) for row in X], "class": map(Decimal, codes)})
    dataset = read_table(frame.to_parquet())
    assert dataset.y.tolist() == codes
    assert_close(dataset.X[:, 0], [row[0] for row in X], 1e-15)


WET = [True, False, False, True, True, True]
WITH_FLAG = [["wet", *HEADER], *([flag, *row] for flag, row in zip(WET, ROWS, strict=True))]


@pytest.mark.parametrize(
    "content",
    [
        as_text(WITH_FLAG).encode(),
        as_text(WITH_FLAG).replace("True", "WAHR").replace("False", "FALSCH").encode(),
        as_xlsx(data=WITH_FLAG),
        as_parquet(WITH_FLAG),
        arff(f"@attribute wet {{True,False}}\n{NUMBERS}@attribute c {{a,b}}\n", WITH_FLAG[1:]),
    ],
    ids=["csv", "German", "xlsx", "Parquet", "ARFF"],
)
def test_true_and_false_are_a_feature(content):
    dataset = read_table(content)
    assert (dataset.X[:, 0].tolist(), dataset.y.tolist()) == (WET, list("ababab"))


def test_true_and_false_can_still_be_the_classes():
    dataset = read_table(as_text([row[:3] for row in WITH_FLAG]).encode())
    assert dataset.y.tolist() == list(map(str, WET))


def test_one_true_among_numbers_is_no_number():
    dataset = read_table(as_text([HEADER, *ROWS, [True, 2.0, "a"]]).encode())
    assert "holds “True”" in dataset.notes[0]


WIDE = [[*row[:2], -row[0], -row[1], row[2]] for row in ROWS]


@pytest.mark.parametrize("write", [lambda rows: as_xlsx(data=rows), lambda r: as_text(r).encode()])
@pytest.mark.parametrize(
    "header",
    [
        ["leaf,leaf,seed,seed,class", "length,mass,length,mass,"],
        ["leaf,,seed,,", "length,mass,length,mass,class"],
        ["leaf,,seed,,class", "length,mass,length,mass,"],
    ],
)
def test_two_header_rows_give_whole_names(header, write):
    content = write([*([cell or None for cell in row.split(",")] for row in header), *WIDE])
    table = parse_table(content)
    assert table.names == ("leaf length", "leaf mass", "seed length", "seed mass", "class")
    assert (table.reading().dropped, table.n_rows) == ((), 6)
    assert parse_table(content, Dialect(**vars(table.dialect))).names == table.names


@pytest.mark.parametrize("below", [["cm,g,"], ["float,float,string"], ["cm,g,-", "c,c,d"]])
def test_units_and_types_under_the_names_are_not_data(below):
    dataset = read_table("\n".join([",".join(HEADER), *below, as_text(ROWS)]).encode())
    assert (dataset.feature_names, dataset.X.tolist()) == (("length", "mass"), X)
    assert "row 2" in dataset.notes[0]


@pytest.mark.parametrize("separator", " ,\t")
@pytest.mark.parametrize("names", [list("uvwxyz"), [4, 9, 4.1, 7, 2, 9.1], [3, 1, 8, 2, 7, 5]])
def test_row_names_from_r_shift_no_column(names, separator):
    rows = [[name, *row] for name, row in zip(names, ROWS, strict=True)]
    dataset = read_table(as_text([HEADER, *rows], separator).encode())
    assert (dataset.feature_names, dataset.X.tolist()) == (("length", "mass"), X)


def test_a_closing_row_of_totals_is_left_out_or_named():
    def read(label):
        return read_table(as_text([HEADER, *ROWS, [9.625, 1254909.0, label]]).encode())

    assert read("Total").X.tolist() == X
    assert "row 8" in read("Total").notes[0]
    assert "Class Yhteensä has only one row" in read("Yhteensä").notes[0]
    assert len(read_table(as_text([HEADER, *labeled(["a", "mean"] * 3)]).encode())) == 6


@pytest.mark.parametrize("kept", [200, 140])
def test_an_id_in_shuffled_rows_is_no_feature_but_measurements_are(kept):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=200), "ticket": 5000 + np.arange(200)})
    frame = frame.assign(dose=5 * np.arange(200), income=rng.choice(10**5, 200, replace=False))
    frame = frame.assign(age=rng.integers(18, 90, 200), label=np.arange(200) % 2)
    dataset = read_table(frame.sample(kept, random_state=0).to_csv(index=False).encode())
    assert dataset.feature_names == ("x", "dose", "income", "age")
    assert "ticket (an index or id)" in dataset.notes[0]
