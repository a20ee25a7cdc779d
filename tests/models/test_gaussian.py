import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support import assert_close, load_reference
from uncertainty import GaussianClassifier, InputError, fit_ensemble, load_dataset, load_scenario
from uncertainty.models import gaussian
from uncertainty.models.density.mixture.covariance import MODELS, Effort

IRIS = load_reference("discriminant")
X, y = np.array(IRIS["train"]), np.array(IRIS["labels"])


@pytest.mark.slow
@parametrize_with_checks([GaussianClassifier(), GaussianClassifier("auto")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("case", IRIS["cases"], ids=lambda case: case["model"])
def test_reference_fits(case):
    expected = case | case.get("optimum", {})  # R's VVE stops short of the maximum.
    model = GaussianClassifier(case["model"], regularize=False).fit(X, y)
    found = {
        "n_parameters": model.n_parameters_,
        "mixture_log_likelihood": model.log_likelihood_,
        "class_log_likelihood": model.class_log_density(X)[np.arange(len(y)), y].sum(),
        "bic": model.bic_,
        "priors": model.priors_,
        "means": model.means_,
        "covariances": model.covariances_,
        "log_density": model.class_log_density(IRIS["query"]),
        "posterior": model.predict_proba(IRIS["query"]),
    }
    assert model.converged_
    for name, values in found.items():
        assert_close(values, expected[name], 1e-5)


@pytest.mark.parametrize("criterion", ["bic", "icl"])
def test_the_automatic_choice_is_the_best_in_its_table(criterion):
    model = GaussianClassifier("auto", regularize=False, criterion=criterion).fit(X, y)
    table = pd.DataFrame(model.candidates_).set_index("covariance")
    assert tuple(table.index) == MODELS
    assert_close(table["bic"], [case.get("optimum", case)["bic"] for case in IRIS["cases"]], 1e-5)
    assert model.covariance_ == table[criterion].idxmax()
    assert_close(model.icl_, model.bic_ + 2 * model.predict_log_proba(X).max(axis=1).sum(), 1e-10)


@pytest.mark.parametrize(("name", "truth"), [("three-in-a-row", "EII"), ("new-class", "EVI")])
def test_the_automatic_choice_finds_the_true_model(name, truth):
    assert GaussianClassifier("auto").fit(*load_scenario(name).sample(3000)).covariance_ == truth


def test_shrinkage_vanishes_with_more_points():
    def gap(n):
        sample = load_scenario("cross").sample(n)
        shrunk, plain = (GaussianClassifier(regularize=r).fit(*sample) for r in (True, False))
        return np.abs(shrunk.covariances_ - plain.covariances_).max()

    assert 0 < gap(3000) < gap(30) / 50


@pytest.mark.parametrize("model", MODELS)
def test_every_model_copes_with_fewer_points_than_features(model):
    wine = load_dataset("wine", features=range(13))
    rows = [0, 60, 61, 62, 170, 171]
    points = wine.encoding.units.points(wine.X)
    fitted = GaussianClassifier(model).fit(points[rows], wine.y[rows])
    assert np.isfinite(fitted.class_log_density(points)).all()
    assert np.array_equal(fitted.predict(points[rows]), wine.y[rows])


def test_a_singular_model_is_refused_or_passed_over_openly():
    with pytest.raises(InputError, match="singular VVV covariance: set regularize=True"):
        GaussianClassifier(regularize=False).fit(X[:102], y[:102])
    model = GaussianClassifier("auto", regularize=False).fit(X[:102], y[:102])
    assert model.candidates_[-1].status == "singular"
    assert model.converged_
    assert any("passed over" in note for note in model.notes_)


def test_a_model_that_does_not_converge_is_reported_and_kept(monkeypatch):
    monkeypatch.setattr(gaussian, "EFFORT", Effort(tol=1e-14, max_iter=2))
    with pytest.warns(ConvergenceWarning, match="VVE"):
        model = GaussianClassifier("VVE").fit(X, y)
    assert (model.covariance_, model.converged_) == ("VVE", False)
    assert model.notes_ == ["The VVE covariances did not converge."]


@pytest.mark.parametrize("model", ["EEE", "VVE", "auto"])
def test_members_of_an_ensemble_equal_single_fits(model):
    ensemble = fit_ensemble(load_scenario("new-class"), GaussianClassifier(model), n_members=3)
    queries = X[:, :2]
    fits = [GaussianClassifier(model).fit(*one) for one in ensemble.training_sets]
    assert_close(ensemble.predict_proba(queries), [f.predict_proba(queries) for f in fits], 1e-12)
    assert "log_count_density" in ensemble.scores(queries)


def test_variances_beyond_floats_are_refused_with_the_remedy():
    with pytest.raises(InputError, match="standardize"):
        GaussianClassifier().fit(X * 1e200, y)


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(InputError, match="EII, VII"):
        GaussianClassifier("full").fit(X, y)
