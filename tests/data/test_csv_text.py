import csv
from itertools import product

import pandas as pd
import pytest

from uncertainty.data.csv_text import as_csv, csv_set, csv_text, save_csv


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " =1", "\tx", "\rx", "-"])
def test_what_starts_like_a_formula_gets_an_apostrophe(text):
    assert csv_text(text) == f"'{text}"


@pytest.mark.parametrize("value", ["a=b", "", "<b>", -1, "-0.5", 3, "'s-Gravenhage"])
def test_other_text_and_numbers_stay(value):
    assert csv_text(value) == str(value)


NAMES = ["".join(marks) for length in (1, 2, 3) for marks in product("a|\"'=", repeat=length)]


def test_different_texts_stay_different():
    assert len(set(map(csv_text, NAMES))) == len(NAMES)


def test_a_set_can_be_split_into_its_names():
    for names in product(NAMES, repeat=2):
        cell = csv_set(names)
        text = cell[1:] if cell.lstrip("'").startswith("=") else cell
        assert tuple(next(csv.reader([text], delimiter="|"))) == names


def test_plain_names_are_only_joined():
    assert csv_set(["a b", "c,d", '5" disk', "e\\f"]) == 'a b|c,d|5" disk|e\\f'


def test_columns_with_any_names_are_guarded():
    table = pd.DataFrame([["=1", "=2", "=3", -1.5]], columns=[0, "a", "a", "=b"])
    assert as_csv(table) == "0,a,a,'=b\n'=1,'=2,'=3,-1.5\n"


def test_a_file_is_replaced_unless_it_is_to_be_kept(tmp_path):
    for number, keep in enumerate([False, False, True, True]):
        save_csv(pd.DataFrame({"n": [number]}), tmp_path / "t.csv", keep_existing=keep)
    found = {path.name: path.read_text().split()[1] for path in tmp_path.iterdir()}
    assert found == {"t.csv": "1", "t-2.csv": "2", "t-3.csv": "3"}
