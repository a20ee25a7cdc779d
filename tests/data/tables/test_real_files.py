"""Cells and headers as accounts, other programs and other languages write them."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import uncertainty as um
from tests.tables import blobs, read

TABLE = blobs(60)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("(12.5)", -12.5),
        ("12.5-", -12.5),
        ("12%", 0.12),
        ("-12.5 %", -0.125),
        ("$1,200", 1200),
        ("-$1,200.50", -1200.5),
        ("$-3", -3),
        ("($1,200)", -1200),
        ("£ 7.25", 7.25),
        ("7.25 €", 7.25),
    ],
)
@pytest.mark.parametrize("count", [1, 59])
def test_numbers_as_accounts_spell_them(cell, value, count):
    table = read(TABLE.assign(b=[cell] * count + ["1.5"] * (60 - count)))
    assert table.X[:, 1].tolist() == [value] * count + [1.5] * (60 - count)


@pytest.mark.parametrize(
    "values", [["yes", "no"], ["t", "f"], ["1", "2", "3", "B2"], ["none", "bank"]]
)
def test_words_and_codes_are_categories(values):
    cells = np.resize(values, 60)
    table = read(TABLE.assign(c=cells), label="label")
    assert table.kinds == ("number", "number", "category")
    assert table.X["c"].tolist() == cells.tolist()


def test_a_word_among_measurements_is_a_gap_and_the_row_stays():
    table = read(TABLE.assign(b=["<0.5", *TABLE["b"][1:]]))
    assert np.array_equal(table.X[:, 1], [np.nan, *TABLE["b"][1:]], equal_nan=True)
    assert "“<0.5”" in table.notes[0]


@pytest.mark.parametrize("top", ["", "Survey of 2020\n\n"])
@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_words_alone(header, top):
    words = pd.DataFrame(np.random.default_rng(0).choice(["y", "n"], (60, 8))).add_prefix("q")
    text = top + words.assign(party=TABLE["label"]).to_csv(index=False, header=header)
    table = um.read_table(text.encode())
    assert (table.X.shape, table.y.tolist()) == ((60, 8), TABLE["label"].tolist())


@pytest.mark.parametrize(
    "types", ["c\td\tc\td\ts", "continuous\till well\tcontinuous\tdiscrete\tstring"]
)
def test_oranges_header_names_the_label_and_the_categories(types):
    frame = TABLE[["a", "label", "b"]].assign(site=np.arange(60) % 3, name="x")
    frame = frame.rename(columns={"label": "state"})
    head, body = frame.to_csv(sep="\t", index=False).split("\n", 1)
    table = um.read_table(f"{head}\n{types}\n\tclass\t\t\tmeta\n{body}".encode())
    assert (table.label_name, len(table)) == ("state", 60)
    assert dict(zip(table.feature_names, table.kinds, strict=True)) == {
        "a": "number",
        "b": "number",
        "site": "category",
    }


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["здоров", "болен"]),
        ("shift_jis", ["健康です", "病気です"]),
        ("gbk", ["健康", "生病"]),
    ],
)
def test_another_scripts_encoding_is_read_or_named(encoding, names):
    frame = TABLE.replace({"label": dict(zip(["well", "ill"], names, strict=True))})
    content = frame.to_csv(index=False).encode(encoding)
    assert um.read_table(content, encoding=encoding).y.tolist() == frame["label"].tolist()
    with pytest.raises(um.InputError, match="encoding"):
        um.read_table(content)


def test_a_label_in_single_precision_is_the_class_of_the_same_csv():
    frame = TABLE.assign(label=np.resize(np.float32([0.1, 0.2]), 60))
    frame.to_parquet(content := BytesIO())
    assert um.read_table(content.getvalue()).classes.tolist() == ["0.1", "0.2"]


@pytest.mark.parametrize("text", ["a,b,label\n", "a;b;label", "width\theight\tkind\r\n\r\n"])
def test_a_header_alone_is_called_so(text):
    with pytest.raises(um.InputError, match="no rows of data"):
        um.read_table(text.encode())
