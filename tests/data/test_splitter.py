"""No split divides what belongs together, or trains on the future."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.neighbors import KNeighborsClassifier

import uncertainty as um
from tests.tables import blobs, dataset, episodes, visits
from uncertainty.data.splitter import Splitter, autocorrelation_time, parts
from uncertainty.data.weights import Weights

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(150, 6)), RNG.integers(0, 2, 150)
TIED = {
    "groups": visits(100),
    "copies": pd.concat([blobs(100, gap=0)] * 6, ignore_index=True),
    "time": episodes(1200, length=12),
}
BY_HEART = KNeighborsClassifier(3)


def has_copies(table):
    return any("copies" in note for note in table.notes)


@pytest.mark.parametrize("seed", range(20))
def test_any_split_keeps_units_whole_and_leaves_each_class_to_train_on(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(6, 80)
    codes = np.append([0, 1, 2], rng.choice(3, n - 3, p=[0.8, 0.17, 0.03]))
    time = rng.integers(9, size=n).astype(float) if seed % 2 else None
    splitter = Splitter(codes, rng.integers(n // 2, size=n), time)
    for out in (splitter.aside(0.5, rng), *parts(splitter.folds(4))):
        assert set(splitter.groups[out]).isdisjoint(splitter.groups[~out])
        assert set(codes[~out]) == {0, 1, 2}
    order = splitter.order(n, rng)
    assert sorted(order) == list(range(n))
    assert set(codes[order[:3]]) == {0, 1, 2}


@pytest.mark.parametrize("resampling", ["bootstrap", "bayesian"])
@pytest.mark.parametrize("n_train", [None, 301])
@pytest.mark.parametrize("kind", TIED)
def test_held_out_rows_cannot_be_learned_by_heart(kind, n_train, resampling):
    def accuracy(table):
        options = {"n_members": 10, "n_train": n_train, "resampling": resampling}
        return um.fit_ensemble(table, BY_HEART, **options).held_out().correct.mean()

    assert accuracy(dataset(TIED[kind])) < 0.68
    columns = [name for name in TIED[kind] if name not in ("date", "label")]
    untied = dataset(
        TIED[kind], groups=False, time=False, features=columns[: 6 if kind == "time" else 2]
    )
    assert accuracy(untied) > 0.72


@pytest.mark.parametrize("kind", TIED)
def test_the_studies_and_the_automatic_choice_cannot_either(kind):
    table = dataset(TIED[kind])
    study = um.rejection_study(table, BY_HEART, conformity="probability")
    assert study.correct.mean() < 0.7
    scores = um.calibration_study(table, BY_HEART, n_members=2).query("method == 'none'")
    assert scores.set_index("quantity")["value"]["brier"] > 0.4
    notes = um.fit_ensemble(table, um.AutoClassifier(), n_members=2).notes
    chosen = next(note for note in notes if note.startswith("Cross-validation chose"))
    assert float(chosen.split("(")[1].split("%")[0]) < 70


def test_a_cautious_classifier_calibrates_on_one_row_of_each_patient():
    frame = TIED["groups"]
    rows, labels = frame[["a", "b"]], frame["label"]
    model = um.CautiousClassifier(um.GaussianClassifier())
    assert model.fit(rows, labels, groups=frame["patient_id"]).calibration_counts_.sum() in (50, 51)
    assert model.fit(pd.concat([rows] * 2), pd.concat([labels] * 2)).calibration_counts_.sum() < 302


def test_the_bootstrap_draws_whole_groups():
    ensemble = um.fit_ensemble(dataset(TIED["groups"]), um.GaussianClassifier(), n_members=4)
    sample = ensemble.draws.sample
    for counts in ensemble.draws.weights_of(sample, range(4)).values:
        assert (pd.Series(counts).groupby(sample.groups).nunique() == 1).all()
        assert 0.25 < np.mean(counts == 0) < 0.5


def test_counts_follow_shares_within_each_class():
    weights = Weights.following(
        np.array([[0, 2, 2, 0, 0, 5, 0.0]]), np.array([0, 0, 0, 0, 1, 1, 2])
    )
    assert weights.values.tolist() == [[0, 2, 2, 0, 0, 2, 1]]


def test_thinning_weighs_a_group_by_its_rows():
    groups = np.append(np.arange(600), 600 + np.arange(600) // 6)
    splitter = Splitter(np.zeros(1200, int), groups)
    assert splitter.step() == 3.5
    assert np.mean(splitter.thinned(3.5) >= 600) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("rho", [0, 0.5, 0.9])
def test_the_autocorrelation_time_is_that_of_a_known_process(rho):
    series = lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=50_000))
    assert autocorrelation_time(series) == pytest.approx((1 + rho) / (1 - rho), rel=0.1)


@pytest.mark.parametrize(
    "rows",
    [X[:, :1], X[:, :2].round(1), pd.DataFrame({"x": X[:, 0], "word": "a"}), list(map(str, X))],
    ids=["one feature", "rounded", "frame", "texts"],
)
def test_copies_show_in_any_kind_of_table(rows):
    repeated = pd.concat([rows] * 4) if hasattr(rows, "iloc") else [*rows] * 4
    assert has_copies(um.Dataset(repeated, np.tile(Y, 4)))
    assert not has_copies(um.Dataset(rows, Y))


def test_a_plane_keeps_the_copies_of_its_table():
    plane = um.project(um.Dataset(np.tile(X, (4, 1)), np.tile(Y, 4)), "pca")
    assert plane.splitter.units.max() + 1 == 150


@pytest.mark.parametrize(
    "rows",
    [X[:, :3].round(), X > 0, X[:, :1].round(1), np.c_[[0.17, 0.2, *RNG.integers(1, 40, 148)]]],
)
def test_rounded_values_repeat_honestly(rows):
    table = um.Dataset(rows, Y)
    assert len(np.unique(table.X, axis=0)) < 100
    assert table.splitter.is_independent
