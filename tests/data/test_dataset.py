import numpy as np
import pandas as pd
import pytest

from tests.support import assert_close
from uncertainty import Dataset, InputError, load_dataset

X = np.array([[0.0, 1], [1, 3], [2, 2], [5, 7]])


def test_it_keeps_a_read_only_copy():
    given = X.copy()
    table = Dataset(given, list("aabb"))
    given[0] = 99
    assert np.array_equal(table.X, X)
    assert not any(array.flags.writeable for array in (table.X, table.y, table.codes))


def test_equal_content_is_an_equal_key():
    table = Dataset(X, list("aabb"))
    assert {table} == {Dataset(np.asfortranarray(X), pd.Series(list("aabb")))}
    assert table != Dataset(X + np.eye(4, 2), list("aabb"))
    assert table != Dataset(X, list("abab"))


def test_a_data_frame_gives_its_column_names():
    table = Dataset(pd.DataFrame(X, columns=["höhe", 7]), pd.Categorical([2, 2, 1, 1]))
    assert table.feature_names == ("höhe", "7")
    assert table.classes.tolist() == [1, 2]


def test_standardized_rows_have_a_pooled_spread_of_one():
    table = load_dataset("wine", features=range(13))
    rows = table.encoding.units.points(table.X)
    squares = sum(part.sum() * rows[part].var(axis=0) for part in table.codes == np.c_[:3])
    assert_close(squares / (len(table) - 3), 1, 1e-12)


@pytest.mark.parametrize(
    ("y", "words"),
    [
        (["a", "b", np.nan, "a"], "NaN or None at row 2"),
        (["a", None, "b", "a"], "NaN or None at row 1"),
        (pd.array(["a", "b", "a", None], dtype="string"), "NaN or None at row 3"),
        (np.array([0, 1, np.nan, 0]), "NaN"),
        ([0, 1, np.inf, 0], "infinity"),
        ([1, "1", 2, 2], "mixes text and numbers"),
        ([0.5, 1.5, 2.5, 1], "continuous"),
        (np.array([0.5, 1.5, 2.5, 1], dtype=object), "continuous"),
        (list("aaaa"), "one class, a"),
        (list("ab"), "each of 4 rows"),
    ],
)
def test_labels_that_are_refused(y, words):
    with pytest.raises(InputError, match=words):
        Dataset(X, y).require_classes()


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (np.where(X == 3, np.inf, X), "infinity"),
        (np.ones((4, 2)), "No column can be a feature"),
        (X[:, :0], "no features"),
        (X[:, 0], "shape"),
    ],
)
def test_features_that_are_refused(values, words):
    with pytest.raises(InputError, match=words):
        Dataset(values, list("aabb"))


@pytest.mark.parametrize(("name", "rows"), [("iris", 150), ("wine", 178)])
def test_built_in_tables_are_ready_to_map(name, rows):
    table = load_dataset(name)
    assert (table.X.shape, len(table.classes), table.notes) == ((rows, 2), 3, [])
    assert table.window.x[0] < table.X[:, 0].min() < table.X[:, 0].max() < table.window.x[1]


def test_columns_are_chosen_by_name_or_position():
    table = load_dataset("iris", features=["sepal width (cm)", 0])
    assert table.X[0].tolist() == [3.5, 5.1]
    assert load_dataset("wine", features="hue").feature_names == ("hue",)
    with pytest.raises(InputError, match="no column 4"):
        load_dataset("iris", features=[0, 4])
    with pytest.raises(InputError, match="iris, wine"):
        load_dataset("roses")


@pytest.mark.parametrize("rare", ["a", "b", "c", "z"])
def test_one_rare_label_among_many_rows_is_a_class(rare):
    y = np.array(["b", rare, *["b", "d"] * 1000])
    dataset = Dataset(np.arange(len(y))[:, None], y)
    assert dataset.classes.tolist() == sorted(set(y))
    assert np.array_equal(dataset.classes[dataset.codes], y)
