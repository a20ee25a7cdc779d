"""A model that was fitted elsewhere, and slices through a wide one."""

import pickle
import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import uncertainty as um
from tests.support import assert_close
from uncertainty import Dataset, GaussianClassifier, InputError, as_ensemble

RNG = np.random.default_rng(0)
CODES = RNG.permutation(np.repeat([0, 1, 2], [110, 110, 20]))
Y = np.array(["ash", "elm", "oak"])[CODES]
NUMBERS = pd.DataFrame(
    {
        "depth": 50 + RNG.normal(size=240) + 2 * CODES,
        "flow": RNG.normal(size=240) - CODES,
        "count": RNG.integers(0, 6, 240),
        "station": 7.0,
    },
    index=1000 + np.arange(240),
)
MIXED = NUMBERS.assign(
    flow=NUMBERS.flow.mask(np.arange(240) % 9 == 0),
    soil=pd.Categorical(RNG.choice(["clay", "sand"], 240, p=[0.3, 0.7])),
    owner=RNG.choice(list("abcdefghijklmnop"), 240),
    day=pd.date_range("2021-01-01", periods=240),
)
FOREST = RandomForestClassifier(7, random_state=0)
VOTERS = [("forest", FOREST), ("none", "drop"), ("gaussian", GaussianClassifier("VVI"))]
GRID = um.Grid((48, 56), (-4, 2), (4, 5))


def encoded(model):
    numbers = (SimpleImputer(), ["depth", "flow", "count"])
    encoder = make_column_transformer(numbers, (OneHotEncoder(), ["soil", "owner"]))
    return make_pipeline(encoder, "passthrough", clone(model))


MODELS = {
    "forest": (NUMBERS, FOREST),
    "forest on an array": (NUMBERS.to_numpy(), FOREST),
    "forest with gaps": (MIXED[["depth", "flow"]], FOREST),
    "extra trees": (NUMBERS, ExtraTreesClassifier(7, min_samples_leaf=3, random_state=0)),
    "bagged columns": (
        NUMBERS,
        BaggingClassifier(max_features=2, bootstrap_features=True, random_state=0),
    ),
    "bagged classes": (
        NUMBERS,
        BaggingClassifier(KNeighborsClassifier(3), max_samples=8, random_state=0),
    ),
    "bagged votes": (NUMBERS, BaggingClassifier(RidgeClassifier(), random_state=0)),
    "soft voting": (NUMBERS, VotingClassifier(VOTERS, voting="soft")),
    "weighted voting": (NUMBERS, VotingClassifier(VOTERS, voting="soft", weights=[0.7, 5, 0.3])),
    "forest pipeline": (MIXED, encoded(FOREST)),
    "bagging pipeline": (MIXED, encoded(BaggingClassifier(max_features=0.5, random_state=0))),
    "search": (MIXED, GridSearchCV(encoded(FOREST), {}, cv=2)),
}


def fitted(X, model):
    model = clone(model).fit(X[:140], Y[:140])
    return model, as_ensemble(model, Dataset(X[140:], Y[140:]))


@pytest.mark.parametrize("name", MODELS)
def test_the_members_mean_is_the_models_own_answer(name):
    X, model = MODELS[name]
    with warnings.catch_warnings(action="error"):
        model, ensemble = fitted(X, model)
        p, held = ensemble.predict_proba(X), ensemble.held_out()
    assert len(p) > 1
    assert np.abs(p.mean(axis=0) - model.predict_proba(X)).max() < 1e-9
    is_clear = np.diff(np.sort(model.predict_proba(X[140:]))[:, -2:]).ravel() > 1e-9
    assert held.predicted[is_clear].tolist() == model.predict(X[140:])[is_clear].tolist()
    assert held.correct.tolist() == (held.predicted == Y[140:]).tolist()
    assert held.scores["jsd"].max() > 0.1


def test_some_bagged_members_really_lack_a_class():
    model, _ = fitted(*MODELS["bagged classes"])
    assert {len(member.classes_) for member in model.estimators_} >= {2, 3}


def test_nothing_is_refitted_and_the_model_is_left_as_it_was():
    model = encoded(FOREST).fit(MIXED[:140], Y[:140])
    before = model.predict_proba(MIXED)
    ensemble = as_ensemble(model, Dataset(MIXED[140:].iloc[:, ::-1], Y[140:]))
    assert_close(
        pickle.loads(pickle.dumps(ensemble)).predict_proba(MIXED).mean(axis=0), before, 1e-9
    )
    assert (model.predict_proba(MIXED) == before).all()
    with pytest.raises(InputError, match="fitted elsewhere"):
        _ = ensemble.training_sets


def test_every_row_is_held_out_under_its_index():
    rows = pd.concat([NUMBERS] * 9, ignore_index=True).set_axis(np.arange(2160)[::-1])
    model = clone(FOREST).fit(NUMBERS, Y)
    frame = as_ensemble(model, Dataset(rows, np.tile(Y, 9))).held_out().to_frame(["jsd"])
    assert frame.index.equals(rows.index)
    assert frame.columns.tolist() == ["label", "predicted", "correct", "jsd"]


def test_a_model_of_a_datasets_own_array_does_not_get_the_constant_column():
    table = Dataset(NUMBERS, Y)
    model = clone(FOREST).fit(table.X, table.y)
    assert_close(
        as_ensemble(model, table).predict_proba(NUMBERS).mean(axis=0),
        model.predict_proba(table.X),
        1e-9,
    )


def test_the_rows_may_lack_a_class_or_have_a_new_one():
    model, common = clone(FOREST).fit(NUMBERS, Y), Y != "elm"
    ensemble = as_ensemble(model, Dataset(NUMBERS[common], Y[common]))
    assert_close(ensemble.predict_proba(NUMBERS).mean(axis=0), model.predict_proba(NUMBERS), 1e-9)
    assert ensemble.held_out().correct.mean() == model.score(NUMBERS[common], Y[common])
    assert ensemble.maps(features=(0, 1)).grid.x[0] < 50
    ensemble = as_ensemble(clone(FOREST).fit(NUMBERS[common], Y[common]), Dataset(NUMBERS, Y))
    assert "never seen class elm" in ensemble.notes[-1]
    assert not ensemble.predict_proba(NUMBERS)[..., 1].any()


def test_members_may_be_classifiers_or_functions():
    models = [LogisticRegression(max_iter=999).fit(NUMBERS[n::3], Y[n::3]) for n in range(3)]
    expected = [model.predict_proba(NUMBERS) for model in models]
    for members in (
        models,
        [one.predict_proba for one in models],
        (SimpleNamespace(predict_proba=models[0].predict_proba), *models[1:]),
    ):
        assert_close(
            as_ensemble(members, Dataset(NUMBERS, Y)).predict_proba(NUMBERS), expected, 1e-9
        )


def test_a_function_gets_an_array_unless_the_source_was_a_frame():
    def member(X):
        kinds.add(type(X))
        X *= 0
        return np.full((len(X), 3), 1 / 3)

    for source, kind in (
        (um.load_dataset("iris"), np.ndarray),
        (Dataset(NUMBERS, Y), pd.DataFrame),
    ):
        kinds = set()
        assert as_ensemble([member, member], source).held_out().X.any(axis=None)
        assert kinds == {kind}


def test_our_own_classifiers_keep_their_counts():
    blobs = um.load_scenario("two-blobs")
    ensemble = um.fit_ensemble(blobs, GaussianClassifier(), n_members=3)
    models = [GaussianClassifier().fit(X, y) for X, y in ensemble.training_sets]
    given = as_ensemble(models, blobs).maps(GRID)
    for id_, expected in ensemble.maps(GRID).items():
        assert_close(given[id_], expected, 1e-6)


@pytest.mark.parametrize(
    "model", [LogisticRegression(max_iter=999), AdaBoostClassifier(n_estimators=3)]
)
def test_one_classifier_has_no_epistemic_measures_and_says_why(model):
    model, ensemble = fitted(NUMBERS, model)
    scores = pickle.loads(pickle.dumps(ensemble.held_out())).scores
    assert_close(scores.probabilities, model.predict_proba(NUMBERS[140:]), 1e-9)
    assert "total_entropy" in scores
    assert not {"jsd", "variance_epistemic", "entropy_gap"} & set(scores)
    with pytest.raises(InputError, match="one classifier"):
        scores["jsd"]


class Sharpened(RandomForestClassifier):
    def predict_proba(self, X):
        squares = super().predict_proba(X) ** 2
        return squares / squares.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: FOREST, "not fitted"),
        (lambda: encoded(FOREST), "not fitted"),
        (list, "must be a fitted classifier"),
        (lambda: "forest", "must be a fitted classifier"),
        (lambda: RidgeClassifier().fit(NUMBERS, Y), "no predict_proba"),
        (lambda: clone(FOREST).fit(NUMBERS, CODES), "classes are 0, 1, 2"),
        (lambda: clone(FOREST).fit(NUMBERS, np.c_[Y, Y]), "several outputs"),
        (lambda: clone(FOREST).fit(NUMBERS.assign(tide=1), Y), "tide"),
        (lambda: VotingClassifier(VOTERS).fit(NUMBERS, Y), "Hard voting"),
        (lambda: Sharpened(9, random_state=0).fit(NUMBERS, Y), "not the mean of its members"),
        (lambda: [lambda X: np.zeros((len(X), 3))], "softmax"),
        (lambda: [lambda X: np.ones(len(X))], r"\(points, classes\)"),
    ],
)
def test_what_cannot_be_used_is_refused_at_once(make, words):
    with pytest.raises(InputError, match=words):
        as_ensemble(make(), Dataset(NUMBERS, Y))


def rows_of_slice(row):
    flow, depth = GRID.points.T[::-1]
    return row.iloc[[0] * len(depth)].assign(depth=depth, flow=flow)


@pytest.mark.parametrize("form", ["frame", "series", "list", "dict"])
def test_a_slice_is_the_model_at_that_row(form):
    model, ensemble = fitted(MIXED, encoded(FOREST))
    row = MIXED[3:4]
    at = {
        "frame": row,
        "series": row.iloc[0],
        "list": row.iloc[0].tolist(),
        "dict": dict(row.iloc[0]),
    }
    maps = ensemble.maps(GRID, features=("depth", "flow"), at=at[form])
    assert_close(maps.probabilities, model.predict_proba(rows_of_slice(row)), 1e-9)
    assert f"owner = {row.owner.item()}" in maps.caption


def test_a_slice_may_lie_at_a_row_with_a_gap():
    X = MIXED.assign(count=MIXED["count"].astype("Int64").mask(np.arange(240) == 3))
    model, ensemble = fitted(X, encoded(FOREST))
    maps = ensemble.maps(GRID, features=("depth", "flow"), at=X.iloc[3])
    assert_close(maps.probabilities, model.predict_proba(rows_of_slice(X[3:4])), 1e-9)


def test_by_default_a_slice_lies_at_the_medians_and_commonest_values():
    _, ensemble = fitted(MIXED, encoded(FOREST))
    maps, rows = ensemble.maps(features=("flow", 0), at={"owner": "b"}), MIXED[140:]
    medians = {"count": rows["count"].median(), "day": rows.day.median()}
    assert maps.held == medians | {"soil": "sand", "owner": "b"}
    assert (
        maps.grid.x[0] < rows.flow.median() < maps.grid.x[1] < rows.depth.median() < maps.grid.y[1]
    )
    assert_close(maps.shown_points()[0], rows[["flow", "depth"]].dropna().to_numpy(), 0)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("model", [GaussianClassifier(), FOREST], ids=["ours", "forest"])
@pytest.mark.parametrize("X", [NUMBERS, NUMBERS.to_numpy()], ids=["frame", "array"])
def test_a_fitted_ensemble_can_be_sliced(X, model, standardize):
    ensemble = um.fit_ensemble(Dataset(X, Y), model, n_members=3, standardize=standardize)
    maps = ensemble.maps(GRID, features=(0, 1), at=NUMBERS.to_numpy()[5])
    expected = ensemble.scores(rows_of_slice(NUMBERS[5:6]).to_numpy())["jsd"]
    assert_close(pickle.loads(pickle.dumps(maps))["jsd"].ravel(), expected, 1e-9)
    assert_close(maps.shown_points()[0], np.asarray(ensemble.sample[0])[:, :2], 0)


def test_a_scenarios_axes_can_change_places():
    ensemble = um.fit_ensemble(um.load_scenario("cross"), GaussianClassifier(), n_members=3)
    assert_close(
        ensemble.maps(features=("y", "x"))["squared_bias"], ensemble.maps()["squared_bias"].T, 1e-9
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, r"maps\(features=\('depth', 'flow'\)\)"),
        ({"features": ["depth"]}, "must be two"),
        ({"at": {"count": 1}}, "must be two"),
        ({"features": ["depth", 0]}, "two different"),
        ({"features": ["depth", "soil"]}, "an axis needs numbers"),
        ({"features": ["depth", "tide"]}, "no column 'tide'"),
        ({"features": [0, 1], "at": {"sol": "clay"}}, "no use for sol"),
        ({"features": [0, 1], "at": {"soil": "loam"}}, "no category 'loam'"),
        ({"features": [0, 1], "at": {"count": "many"}}, "holds numbers"),
        ({"features": [0, 1], "at": [1, 2]}, "one row of 6 values"),
    ],
)
def test_an_impossible_slice_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        fitted(MIXED, encoded(FOREST))[1].maps(**options)
