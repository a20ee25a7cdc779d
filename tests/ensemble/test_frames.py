"""Names, types and units survive the way from a user's table to the model."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import uncertainty as um
from tests.support import assert_close
from uncertainty import CautiousClassifier, Dataset, GaussianClassifier, InputError, fit_ensemble

RNG, Y = np.random.default_rng(0), np.repeat([0, 1], 60)
PLAIN = pd.DataFrame(
    {"depth": 50 + RNG.normal(size=120) + 4 * Y, "flow": RNG.normal(size=120) - 4 * Y},
    index=[f"site {n}" for n in range(120)],
)
MIXED = PLAIN.assign(
    flow=PLAIN.flow.mask(np.arange(120) % 7 == 0),
    soil=pd.Categorical(RNG.choice(["clay", "sand"], 120)),
    day=pd.date_range("2021-01-01", periods=120),
    count=pd.array(RNG.integers(0, 5, 120), "Int64"),
    station=7,
    tags=[["new"]] * 120,
)
PIPELINE = make_pipeline(
    make_column_transformer((SimpleImputer(), ["depth", "flow"]), (OneHotEncoder(), ["soil"])),
    LogisticRegression(max_iter=1000),
)
TEXTS = [f"{('dry dust', 'wet mud')[label]} number{n}" for n, label in enumerate(Y)]
READER = make_pipeline(CountVectorizer(), MultinomialNB())
GRID = um.Grid((48, 56), (-6, 2), (4, 5))


class Witness(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.seen_, self.classes_ = X, np.unique(y)
        return self

    def predict_proba(self, X):
        self.asked_ = X
        return np.full((len(X), 2), 0.5)


@pytest.mark.parametrize("standardize", [None, False])
@pytest.mark.parametrize("model", [GaussianClassifier(), LogisticRegression()], ids=repr)
def test_a_frame_is_matched_by_name(model, standardize):
    table = Dataset(PLAIN.assign(station=7), Y)
    ensemble = fit_ensemble(table, model, n_members=3, standardize=standardize)
    expected = ensemble.predict_proba(PLAIN.to_numpy())
    assert (expected.mean(axis=0).argmax(axis=1) == Y).mean() > 0.95
    for frame in (PLAIN[["flow", "depth"]], PLAIN.assign(remark="x", station=7).iloc[:, ::-1]):
        assert_close(ensemble.predict_proba(frame), expected, 1e-12)
    for frame in (
        PLAIN.rename(columns={"flow": "speed"}),
        PLAIN.add_prefix("new "),
        PLAIN[["depth"]],
    ):
        with pytest.raises(InputError, match=r"lacks the column .*flow"):
            ensemble.scores(frame)
    with pytest.raises(InputError, match="two columns called flow"):
        ensemble.scores(PLAIN[["flow", "depth", "flow"]])
    assert_close(ensemble.predict_proba(pd.DataFrame(PLAIN.to_numpy())), expected, 1e-12)


def test_a_scenario_matches_by_name():
    blobs = um.load_scenario("two-blobs")
    ensemble = fit_ensemble(blobs, GaussianClassifier(), n_members=2)
    for model in (blobs, ensemble):
        expected = model.predict_proba([[-3, 1]])
        assert_close(model.predict_proba(pd.DataFrame({"y": [1], "x": [-3]})), expected, 1e-12)


def test_a_users_model_gets_the_frame_as_it_is():
    ensemble = fit_ensemble(Dataset(MIXED, Y, time=False), Witness(), n_members=2)
    witness = ensemble.members[0].estimator
    pd.testing.assert_frame_equal(witness.seen_, MIXED.loc[witness.seen_.index])
    ensemble.predict_proba(MIXED.iloc[:5, ::-1])
    pd.testing.assert_frame_equal(witness.asked_, MIXED[:5])


@pytest.mark.parametrize(
    ("X", "model"), [(MIXED, PIPELINE), (TEXTS, READER)], ids=["frame", "texts"]
)
def test_a_pipeline_works_in_every_study(X, model):
    table = Dataset(X, Y, time=False)
    ensemble = fit_ensemble(table, model, n_members=6)
    assert ensemble.held_out().correct.mean() > 0.9
    assert ensemble.predict_proba(X[:3]).shape == (6, 3, 2)
    assert um.rejection_study(table, model, conformity="probability").correct.mean() > 0.9
    scores = um.calibration_study(table, model, n_members=2).set_index(["method", "quantity"])
    assert scores.value["none", "brier"].item() < 0.2
    cautious = CautiousClassifier(model, conformity="probability").fit(X, Y, time=False)
    assert cautious.predict_set(X)[np.arange(120), Y].mean() > 0.8
    assert cautious.calibrate(X[40:80], Y[40:80]).calibration_counts_.tolist() == [20, 20]


def test_a_pipeline_may_pick_numbers_by_name():
    model = make_pipeline(make_column_transformer(("passthrough", ["flow"])), GaussianClassifier())
    assert fit_ensemble(Dataset(PLAIN, Y), model, n_members=6).held_out().correct.mean() > 0.9


def test_a_plane_with_gaps_can_be_mapped():
    model = make_pipeline(SimpleImputer(), LogisticRegression())
    ensemble = fit_ensemble(Dataset(MIXED[["depth", "flow"]], Y), model, n_members=3)
    maps = ensemble.maps()
    assert maps.grid.x[0] < PLAIN.depth.median() < maps.grid.x[1]
    assert_close(maps["jsd"].ravel(), ensemble.scores(maps.grid.points)["jsd"], 1e-12)


GAPPY = np.where(np.arange(120) == 3, np.nan, np.arange(120.0))


def test_infinity_and_words_in_place_of_numbers_are_named():
    fitted = fit_ensemble(Dataset(PLAIN.assign(wait=RNG.random(120)), Y), GaussianClassifier())
    infinite = PLAIN.assign(wait=np.nan_to_num(GAPPY, nan=np.inf) ** 2)
    for use in (
        lambda: fit_ensemble(Dataset(infinite, Y), GaussianClassifier()),
        lambda: um.project(Dataset(infinite, Y), "pca"),
        lambda: fitted.scores(infinite),
        lambda: fitted.scores(PLAIN.assign(wait="long")),
    ):
        with pytest.raises(InputError, match="Column wait"):
            use()


def test_the_refusal_of_a_users_model_names_the_column_too():
    with pytest.raises(InputError, match="Column soil"):
        fit_ensemble(Dataset(MIXED[["depth", "soil"]], Y), LogisticRegression())


def test_nat_among_durations_is_no_number():
    durations = pd.DataFrame({"wait": pd.to_timedelta(GAPPY, "D")})
    assert np.flatnonzero(np.isnan(Dataset(durations, Y).X)).tolist() == [3]
    with pytest.raises(InputError, match="NaT"):
        Dataset(durations.to_numpy(), Y)
    for model in (GaussianClassifier(), um.KDE()):
        with pytest.raises(InputError, match="wait has no value"):
            model.fit(durations, Y)


@pytest.mark.parametrize("fitted_on", [PLAIN, PLAIN.iloc[:, ::-1], PLAIN.to_numpy()])
def test_a_frozen_model_gets_the_units_that_it_was_fitted_on(fitted_on):
    model = LogisticRegression().fit(fitted_on, Y)
    table, frozen = Dataset(PLAIN, Y), FrozenEstimator(model)
    with warnings.catch_warnings(action="error"):
        ensemble = fit_ensemble(table, frozen, n_members=2)
        assert_close(ensemble.predict_proba(PLAIN)[0], model.predict_proba(fitted_on), 1e-12)
        assert um.rejection_study(table, frozen, conformity="probability").correct.mean() > 0.95
    assert "frozen" in ensemble.notes[0]
    assert model.random_state is None


def test_without_standardizing_a_bandwidth_is_in_the_tables_units():
    model = um.GenerativeClassifier(um.KDE(0.3))
    ensemble = fit_ensemble(Dataset(PLAIN * 3, Y), model, n_members=2, standardize=False)
    alone = model.fit(*ensemble.training_sets[0]).predict_proba(GRID.points * 3)
    maps = ensemble.maps(um.Grid((144, 168), (-18, 6), GRID.shape))
    assert_close(maps.predictions.p[0], alone, 1e-9)


@pytest.mark.parametrize(
    "source", [Dataset(PLAIN, Y), um.load_scenario("two-blobs")], ids=["table", "scenario"]
)
def test_results_survive_pickle_and_become_frames(source):
    ensemble = fit_ensemble(source, GaussianClassifier(), n_members=8)
    for result in (ensemble.maps(GRID), ensemble.scores(GRID.points), ensemble.held_out()):
        pd.testing.assert_frame_equal(
            pickle.loads(pickle.dumps(result)).to_frame(), result.to_frame()
        )
        with pytest.raises(InputError, match=r"\.to_frame\(\)"):
            pd.DataFrame(result)


def test_results_keep_the_frames_index():
    ensemble = fit_ensemble(Dataset(PLAIN, Y), GaussianClassifier(), n_members=4)
    assert ensemble.scores(PLAIN[::-2]).to_frame().index.equals(PLAIN.index[::-2])
    held_out = ensemble.held_out()
    assert held_out.left_out
    assert_close(PLAIN.loc[held_out.to_frame().index].to_numpy(), held_out.X, 0)


@pytest.mark.parametrize("classifier", [[np.sin, np.cos], GaussianClassifier, "kde"])
def test_what_is_no_classifier_gets_a_sentence(classifier):
    for study in (fit_ensemble, um.rejection_study, um.calibration_study):
        with pytest.raises(InputError, match="must be a scikit-learn estimator"):
            study(Dataset(PLAIN, Y), classifier)


def test_a_model_without_probabilities_is_not_told_about_units():
    with pytest.raises(InputError, match=r"no predict_proba.*CalibratedClassifierCV\.$"):
        fit_ensemble(Dataset(PLAIN, Y), RidgeClassifier())


def test_what_is_no_map_gets_a_sentence():
    with pytest.raises(InputError, match="not a dict"):
        um.plot_maps({"jsd": np.zeros((3, 3))})
