import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

import uncertainty as um
from uncertainty.models.catalog import SLOT
from uncertainty.settings import Query


def table(n, d, seed=0):
    y = (np.arange(n) < 0.35 * n).astype(int)
    return np.random.default_rng(seed).normal(size=(n, d)) + 0.5 * y[:, None], y


def test_automatic_choices_work_on_a_wide_table():
    X, y = table(100, 200)
    default = SLOT.read(Query({})).build(um.Dataset(X, y))
    for model in default, um.GenerativeClassifier(um.Mixture("auto", covariance="auto")):
        assert model.fit(X, y).score(*table(200, 200, seed=1)) > 0.95
        assert any("among simpler" in note for note in model.notes_)
    assert all(one.covariance.endswith("I") for one in default.candidates_)


def test_the_default_stays_a_full_mixture_with_more_rows_than_features():
    assert SLOT.read(Query({})).build(um.Dataset(*table(40, 30))).density.covariance == "VVV"


@pytest.mark.parametrize(
    "model",
    [
        um.GaussianClassifier(),
        um.GaussianClassifier("EEE"),
        *map(um.GenerativeClassifier, [um.Mixture("auto"), um.KDE(), um.KNNDensity()]),
    ],
)
def test_a_named_model_gets_one_note_and_none_in_the_plane(model):
    ensemble = um.fit_ensemble(um.Dataset(*table(60, 40)), model, n_members=3)
    for notes in ensemble.notes, model.fit(*table(60, 40)).notes_:
        assert sum("fewer features" in note for note in notes) == 1
    for n, d in (3, 2), (10, 2), (400, 10):
        assert not any("features" in note for note in model.fit(*table(n, d)).notes_)


def test_an_iterating_model_stops_at_its_bound_and_says_so():
    with pytest.warns(ConvergenceWarning, match="VVE"):
        assert not um.GaussianClassifier("VVE").fit(*table(50, 450)).converged_
    with pytest.warns(ConvergenceWarning, match="another model"):
        assert um.Mixture(2, covariance="VVE").fit(table(50, 450)[0]).n_iter_ == 1


def test_a_named_covariance_is_fitted_on_a_wide_table_too():
    wide = um.Dataset(*table(30, 40))
    model = SLOT.read(Query({"covariance": "VVV"})).build(wide).fit(wide.X, wide.y)
    assert {one.chosen.covariance for one in model._member.densities} == {"VVV"}
