"""A dataset speaks up when its rows repeat, or when an id is among its features."""

import numpy as np
import pandas as pd
import pytest

import uncertainty as um
from uncertainty import Dataset, GaussianClassifier
from uncertainty.data import DATASETS, whole_table

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(150, 6)), RNG.integers(0, 2, 150)


def mentions(words, notes):
    return any(words in note for note in notes)


def test_copies_are_counted_wherever_rows_are_split():
    table = Dataset(np.tile(X, (4, 1)), np.tile(Y, 4))
    for notes in (
        um.fit_ensemble(um.project(table, "pca"), GaussianClassifier(), n_members=2).notes,
        um.rejection_study(table, GaussianClassifier()).notes,
        um.calibration_study(table, GaussianClassifier(), n_members=2).attrs["notes"],
        um.CautiousClassifier(GaussianClassifier()).fit(table.X, table.y).notes_,
    ):
        assert mentions("450 of 600 rows are copies", notes)


@pytest.mark.parametrize(
    "rows",
    [X[:, :1], X[:, :2].round(1), pd.DataFrame({"x": X[:, 0], "word": "a"}), list(map(str, X))],
    ids=["one feature", "rounded", "frame", "texts"],
)
def test_copies_show_in_any_kind_of_table(rows):
    repeated = pd.concat([rows] * 4) if hasattr(rows, "iloc") else [*rows] * 4
    assert mentions("copies", Dataset(repeated, np.tile(Y, 4)).notes)
    assert not mentions("copies", Dataset(rows, Y).notes)


@pytest.mark.parametrize("rows", [X[:, :3].round(), X > 0, X[:, :1].round(1)])
def test_rounded_values_repeat_honestly(rows):
    table = Dataset(rows, Y)
    assert len(np.unique(table.X, axis=0)) < 100
    assert len(table) == 150
    assert not mentions("copies", table.notes)


@pytest.mark.parametrize("id_", DATASETS)
def test_the_built_in_tables_raise_no_alarm(id_):
    notes = whole_table(id_).notes + um.load_dataset(id_).notes
    assert not mentions("copies", notes)
    assert not mentions("an id", notes)


@pytest.mark.parametrize(
    "column", [{"ticket": RNG.permutation(150)}, {"patient_id": RNG.integers(10**6, size=150)}]
)
def test_an_id_among_the_features_is_named(column):
    table = Dataset(pd.DataFrame(X).add_prefix("x").assign(**column), Y)
    for notes in (table.notes, um.project(table, "pca").notes):
        assert mentions(f"{next(iter(column))} looks like an id", notes)
