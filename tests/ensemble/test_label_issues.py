import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from tests.support import assert_close
from uncertainty import Dataset, GaussianClassifier, InputError, fit_ensemble


def planted(n, copies=1, **roles):
    """Two classes far apart, with some wrong labels. A row's copies lie right beside it."""
    rng, truth = np.random.default_rng(0), np.arange(n) % 2
    X = (rng.normal(size=(n, 2)) + 9 * truth[:, None]).repeat(copies, axis=0)
    is_wrong = np.isin(np.arange(n), rng.choice(n, n // 25, replace=False))
    X += rng.normal(scale=1e-6, size=X.shape)
    frame = pd.DataFrame(X, [f"r{k}" for k in range(len(X))], ["u", "v"])
    table = Dataset(frame, (truth ^ is_wrong).repeat(copies), **roles)
    return table, frame.index[is_wrong.repeat(copies)]


@pytest.mark.parametrize(
    ("roles", "options"),
    [
        ({}, {"n_members": 2}),
        ({}, {"n_members": 7, "n_train": 150}),
        ({"copies": 3, "groups": np.arange(600) // 3}, {"n_members": 4}),
        ({"time": np.arange(200)}, {"n_members": 4}),
        ({"time": np.arange(200)}, {"n_members": 2, "resampling": "same"}),
        ({}, {"n_members": 2, "resampling": "same"}),
    ],
)
def test_every_row_is_judged_and_none_by_a_member_that_has_seen_it(roles, options):
    table, wrong = planted(200, **roles)
    # A member that had seen a row, or its copy, would be sure of its label.
    model = KNeighborsClassifier(15, weights="distance")
    issues = fit_ensemble(table, model, **options).held_out(n_rows=50).label_issues()
    assert sorted(issues.index) == sorted(table.index)
    assert issues["label"][table.index].tolist() == table.y.tolist()
    assert set(issues.index[: len(wrong)]) == set(wrong)
    assert issues["suspicion"].notna().all()


def test_a_large_table_is_judged_whole_as_held_out_would():
    table, wrong = planted(2500)
    ensemble = fit_ensemble(table, GaussianClassifier(), n_members=12)
    held, every = ensemble.held_out(), ensemble.held_out(n_rows=None)
    issues = held.label_issues()
    assert len(held.y) < len(every.y) < len(issues) == 2500
    assert set(issues.index[:100]) == set(wrong)
    assert_close(issues["suspicion"][every.to_frame([]).index], 1 - every.label_probability, 1e-12)
    with pytest.raises(InputError, match="A copy cannot"):
        pickle.loads(pickle.dumps(held)).label_issues()


def test_the_only_row_of_a_class_comes_last_without_a_verdict():
    table, _ = planted(60)
    table = Dataset(table.X, np.append(2, table.y[1:]))
    issues = fit_ensemble(table, KNeighborsClassifier()).held_out().label_issues()
    assert issues["suspicion"].isna().tolist() == [False] * 59 + [True]
    assert issues["label"].iloc[-1] == 2
