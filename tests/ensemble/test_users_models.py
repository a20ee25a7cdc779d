"""A user's model gets the user's table, whichever library either comes from."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.pipeline import make_pipeline

import uncertainty as um
from tests.support import assert_close
from tests.tables import blobs, read
from uncertainty.measures.probabilities import entropy

TABLE = blobs(300, gap=2)
X, Y, RNG = TABLE[["a", "b"]], TABLE["label"], np.random.default_rng(0)


def assert_same_answers(model, rows, labels=Y):
    ensemble = um.as_ensemble(model, um.Dataset(rows, labels))
    assert_close(ensemble.scores(rows).probabilities, model.predict_proba(rows), 1e-6)
    assert ensemble.held_out().predicted.tolist() == np.ravel(model.predict(rows)).tolist()


def test_a_model_gets_raw_values():
    table = um.Dataset(X + 100, Y)
    assert (
        um.fit_ensemble(table, BernoulliNB(binarize=101), n_members=9).held_out().correct.mean()
        > 0.8
    )


def test_ids_and_the_time_reach_only_a_model_that_asks_for_them():
    frame = X.assign(id=np.arange(300), year=np.repeat([2020, 2021], 150))
    table = um.Dataset(frame, Y)
    plain = um.fit_ensemble(table, GaussianNB(), n_members=2)
    assert plain.members[0].estimator.feature_names_in_.tolist() == ["a", "b"]
    assert_close(plain.scores(frame)["jsd"], plain.scores(X)["jsd"], 0)
    picking = make_pipeline(make_column_transformer(("passthrough", ["a", "year"])), GaussianNB())
    assert len(um.fit_ensemble(table, picking, n_members=2).held_out().y) == 100
    for columns in (frame, X, frame.to_numpy()):
        model = GaussianNB().fit(columns, Y)
        assert_close(
            um.as_ensemble(model, table).scores(frame).probabilities,
            model.predict_proba(columns),
            1e-9,
        )


@pytest.mark.parametrize(
    "source", [read(TABLE), um.load_scenario("moons")], ids=["file", "scenario"]
)
def test_a_frame_with_none_of_the_names_is_refused(source):
    ensemble = um.fit_ensemble(source, um.GaussianClassifier(), n_members=2)
    with pytest.raises(um.InputError, match="lacks the column"):
        ensemble.scores(X.add_suffix(" (cm)"))


@pytest.mark.parametrize(
    "options", [{}, {"pos_label": "ill"}, {"response_method": "decision_function"}]
)
def test_a_tuned_threshold_decides(options):
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.9, **options)
    held = um.fit_ensemble(um.Dataset(X, Y), model, n_members=15).held_out()
    cautious = um.CautiousClassifier(model, conformity="probability").fit(X, Y)
    assert cautious.predict(X).tolist() == cautious.classifier_.predict(X).tolist()
    assert_same_answers(model.fit(X, Y), X)
    likeliest = model.classes_[held.scores.probabilities.argmax(axis=1)]
    assert (
        np.mean(held.predicted == model.predict(held.X))
        > 0.96
        > np.mean(held.predicted == likeliest)
    )


def test_voters_may_have_any_weights():
    weights, voters = (
        np.array([0.3719, 0.6281]),
        [("l", LogisticRegression()), ("b", BernoulliNB())],
    )
    model = VotingClassifier(voters, voting="soft", weights=list(weights)).fit(X, Y)
    assert_same_answers(model, X)
    p = np.array([one.predict_proba(X) for one in model.estimators_])
    scores, mean = um.as_ensemble(model, um.Dataset(X, Y)).scores(X), model.predict_proba(X)
    assert_close(scores["jsd"], entropy(mean) - weights @ entropy(p), 1e-9)
    assert_close(scores["variance_epistemic"], weights @ ((p - mean) ** 2).sum(axis=2), 1e-9)
    assert_close(scores["rescaled_error"], 2 * weights @ p.min(axis=2), 1e-9)


def test_a_slice_keeps_a_category_of_whole_numbers():
    frame = X.assign(site=pd.Categorical(RNG.choice([3, 5, 9], 300)))
    labels = (frame["site"] == 5).astype(int)
    model = (
        pytest.importorskip("lightgbm")
        .LGBMClassifier(n_estimators=20, verbose=-1)
        .fit(frame, labels)
    )
    ensemble = um.as_ensemble(model, um.Dataset(frame, labels))
    for site in (3, 5):
        assert (
            ensemble.maps(features=("a", "b"), at={"site": site}).predicted_codes == (site == 5)
        ).all()


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (RandomForestClassifier(5), np.where(RNG.random((300, 2)) < 0.1, np.nan, X)),
        (LogisticRegression(), sparse.csr_matrix(X.clip(0))),
        (RandomForestClassifier(5), sparse.csc_array(X.to_numpy().clip(-1))),
    ],
    ids=["gaps", "sparse", "sparse forest"],
)
def test_arrays_with_gaps_and_sparse_rows(model, rows):
    for classifier in (model, um.GaussianClassifier()):
        held = um.fit_ensemble(um.Dataset(rows, Y), classifier, n_members=9).held_out()
        assert held.correct.mean() > 0.7
    assert_same_answers(model.fit(rows, Y), rows)


def test_a_polars_frame_stays_one():
    polars = pytest.importorskip("polars")
    frame = polars.from_pandas(X.assign(site=RNG.choice(["north", "south"], 300)))
    table = um.Dataset(frame, polars.Series(Y.to_numpy(str)))
    assert dict(zip(table.feature_names, table.kinds, strict=True))["site"] == "category"
    assert (
        um.fit_ensemble(table, um.GaussianClassifier(), n_members=9).held_out().correct.mean() > 0.8
    )

    def by_expression(rows):
        return rows.select(1 / (1 + (2 * polars.col("a") - 2).exp())).to_numpy()

    ensemble = um.as_ensemble([by_expression] * 2, table)
    assert ensemble.held_out().correct.mean() > 0.8
    assert ensemble.maps(features=("a", "b"))["total_entropy"].max() > 0.99
    model = HistGradientBoostingClassifier(max_iter=3)
    typed = frame.with_columns(polars.col("site").cast(polars.Categorical))
    assert_same_answers(model.fit(typed, Y), typed)


def test_labels_in_a_frame_of_one_column():
    assert um.Dataset(X, Y.to_frame()).y.tolist() == Y.tolist()


@pytest.mark.parametrize("columns", [1, slice(1, 2)])
def test_one_column_is_the_second_classs_probability(columns):
    model = LogisticRegression().fit(X, Y)
    ensemble = um.as_ensemble(
        [lambda rows: model.predict_proba(rows)[:, columns]], um.Dataset(X, Y)
    )
    assert_close(ensemble.scores(X).probabilities, model.predict_proba(X), 1e-12)


def test_held_out_rows_of_one_class():
    assert_same_answers(LogisticRegression().fit(X, Y), X[Y == "ill"], Y[Y == "ill"])
    with pytest.raises(um.InputError, match="only one class"):
        um.fit_ensemble(um.Dataset(X[Y == "ill"], Y[Y == "ill"]), GaussianNB())


def test_catboost_goes_by_name_and_gets_a_seed_for_each_member():
    options = {"iterations": 8, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
    model = pytest.importorskip("catboost").CatBoostClassifier(**options)
    ensemble = um.fit_ensemble(um.Dataset(X, Y), model, n_members=3, resampling="same")
    assert len({one.estimator.random_seed_ for one in ensemble.members}) == 3
    turned = um.as_ensemble(model.fit(X, Y), um.Dataset(X[["b", "a"]], Y))
    assert turned.held_out().predicted.tolist() == model.predict(X).tolist()


def test_lightgbm_with_spaces_in_names():
    model, rows = (
        pytest.importorskip("lightgbm").LGBMClassifier(n_estimators=5, verbose=-1),
        X.add_suffix(" in cm"),
    )
    assert um.fit_ensemble(um.Dataset(rows, Y), model, n_members=9).held_out().correct.mean() > 0.75
    assert_same_answers(model.fit(rows, Y), rows)


def test_xgboost_with_text_labels():
    model = pytest.importorskip("xgboost").XGBClassifier(n_estimators=5, n_jobs=1)
    assert um.fit_ensemble(um.Dataset(X, Y), model, n_members=9).held_out().correct.mean() > 0.75
    held = um.as_ensemble(model.fit(X, Y == "well"), um.Dataset(X, Y)).held_out()
    assert (held.predicted == "well").tolist() == model.predict(X).astype(bool).tolist()
