"""Categories and gaps reach our models as numbers, and what is not known shows as doubt."""

import numpy as np
import pandas as pd
import pytest

import uncertainty as um
from tests.support import assert_close
from tests.tables import blobs, dataset, read
from uncertainty.models.catalog import SLOT
from uncertainty.settings import Query

RNG = np.random.default_rng(0)


def fitted(table, estimator, **options):
    model = SLOT.read(Query({"estimator": estimator}))
    options = {"n_members": 25, "resampling": model.estimator.resampling, **options}
    return um.fit_ensemble(table, model.build(table), standardize=True, **options)


def test_the_encoding_of_a_small_table():
    frame = pd.DataFrame(
        {"x": [1.0, 2, 3, 4], "flag": list("tftf"), "site": pd.Categorical([3, 5, 9, 3])}
    )
    encoding = um.Dataset(frame, list("aabb")).encoding
    assert encoding.names == ["x", "flag = t", "site = 3", "site = 5", "site = 9"]
    new = pd.DataFrame({"x": [7, np.nan], "flag": ["f", None], "site": [5.0, 4.0]})
    np.testing.assert_array_equal(encoding.points(new), [[7, 0, 0, 1, 0], [np.nan] * 5])


@pytest.mark.parametrize(
    "estimator", ["gaussian", "kde", "logistic", "gaussian-process", "evidential"]
)
@pytest.mark.parametrize("share", [0, 0.02, 0.3])
def test_a_gap_shows_as_doubt_and_blurs_no_other_row(estimator, share):
    train = blobs(300)
    train.loc[: int(300 * share) - 1, "a"] = np.nan
    new = pd.DataFrame({"a": [np.nan, 6, 0], "b": 0.0})
    ensemble = fitted(dataset(train), estimator)
    ill = ensemble.scores(new).probabilities[:, 0]
    assert 0.25 < ill[0] < 0.75
    assert ill[1] > 0.9 > 0.1 > ill[2]
    alone = [ensemble.scores(new.iloc[[row]]).probabilities[0, 0] for row in range(3)]
    assert_close(alone, ill, 1e-9)


@pytest.mark.parametrize("estimator", ["gaussian", "logistic", "forest", "boosting", "knn"])
def test_every_row_of_a_mixed_table_is_held_out_and_answered(estimator):
    frame = blobs(240, gap=0).assign(ward=RNG.choice(["east", "west", "B2", "7"], 240))
    frame["label"] = np.where(frame["ward"].isin(["B2", "east"]), "ill", "well")
    frame.loc[:5, "ward"], frame.loc[100:160, "a"] = None, np.nan
    held = fitted(read(frame), estimator, n_members=20).held_out()
    assert len(held.y) + held.left_out == 240
    assert held.correct.mean() > 0.93


def test_a_new_category_is_like_a_gap():
    frame = blobs(200, gap=0).assign(
        smoker=lambda one: one["label"].map({"ill": "yes", "well": "no"})
    )
    new = pd.DataFrame({"a": 0.0, "b": 0.0, "smoker": ["pipe", None, "yes"]})
    scores = fitted(dataset(frame), "logistic").scores(new)
    assert scores["jsd"][0] == scores["jsd"][1] > 0.7 > 0.01 > scores["jsd"][2]


def test_a_gap_that_tells_the_class_is_learned():
    frame = blobs(300, gap=0)
    frame.loc[frame["label"] == "ill", "b"] = np.nan
    assert fitted(dataset(frame), "logistic", n_members=8).held_out().correct.mean() > 0.99


@pytest.mark.parametrize("make", [dataset, read])
@pytest.mark.parametrize("code", [-999, 9999, -99.9])
def test_a_code_for_a_gap_is_no_measurement(make, code):
    coded, empty = blobs(200), blobs(200)
    coded.loc[:39, "a"], empty.loc[:39, "a"] = code, np.nan
    np.testing.assert_array_equal(make(coded).encoding.own_points, make(empty).encoding.own_points)
    assert f"In column a, {code} is taken as a missing value." in make(coded).notes
    assert (make(coded, missing=False).encoding.own_points[:40, 0] == code).all()


@pytest.mark.parametrize("make", [dataset, read])
def test_other_codes_can_be_named_and_ordinary_nines_stay(make):
    frame = blobs(200).assign(price=RNG.choice([99, 150, 420, 999, 1300, -1], 200))
    assert make(frame).is_plain
    gaps = np.isnan(make(frame, missing=[-1]).numbers_in(2))
    assert gaps.tolist() == (frame["price"] == -1).tolist()


def test_a_plane_of_columns_makes_up_no_points():
    frame = blobs(100).assign(ward=RNG.choice(["east", "west"], 100))
    frame.loc[:9, "b"] = np.nan
    assert np.array_equal(um.project(dataset(frame), "columns").X, frame[["a", "b"]][10:])
    plane = um.project(dataset(frame), "lda")
    assert (len(plane), next(iter(plane.axes[0].leading))) == (100, "a")
