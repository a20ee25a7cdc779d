import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KernelDensity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support import assert_close
from uncertainty import (
    KDE,
    GenerativeClassifier,
    InputError,
    KNNDensity,
    Mixture,
    load_dataset,
    load_scenario,
)

X, y = load_scenario("six-three-one").sample(110)


@pytest.mark.slow
@parametrize_with_checks([GenerativeClassifier(d) for d in (KDE(), KNNDensity(), Mixture(2))])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("bandwidth", [0.5, 0.01])
def test_bayes_rule_is_exact_near_and_far(bandwidth):
    queries = np.vstack([X[:5] + 0.1, [[100, -100], [-1e4, 3]]])
    terms = norm.logpdf(queries[:, None], X, bandwidth).sum(axis=-1)
    joint = np.column_stack([logsumexp(terms[:, y == label], axis=1) for label in "ABC"])
    expected = joint - logsumexp(joint, axis=1, keepdims=True)
    model = GenerativeClassifier(KDE(bandwidth)).fit(X, y)
    assert_close(model.class_log_density(queries), joint - np.log([60, 30, 20]), 1e-9)
    assert_close(model.predict_log_proba(queries), expected, 1e-9)
    assert_close(model.predict_proba(queries), np.exp(expected), 1e-9)


def test_each_class_gets_its_own_density_which_may_be_foreign():
    densities = {"C": Mixture(regularize=False), "A": KernelDensity(bandwidth=2), "B": KDE(0.3)}
    model = GenerativeClassifier(densities).fit(X, y)
    expected = [densities[label].fit(X[y == label]).score_samples(X) for label in "ABC"]
    assert_close(model.class_log_density(X), np.transpose(expected), 1e-10)


def test_it_works_in_a_pipeline_and_a_search_in_thirteen_dimensions():
    wine = load_dataset("wine", features=range(13))
    pipeline = make_pipeline(StandardScaler(), GenerativeClassifier(KDE()))
    search = GridSearchCV(pipeline, {"generativeclassifier__density__scale": [1, 2]}, cv=3)
    assert search.fit(wine.X, wine.y).best_score_ > 0.9


@pytest.mark.parametrize(
    ("density", "points", "labels", "words"),
    [
        (KDE(), X, ["A"] * 110, "one class"),
        (KDE(), X, [*y[1:], np.nan], "NaN or None at row 109"),
        (KDE(), np.where(X > 8, np.nan, X), y, "NaN"),
        (KDE(), np.where(X > 8, np.inf, X), y, "inf"),
        ({"A": KDE()}, X, y, "no density for class B, C"),
        (StandardScaler(), X, y, "not a density"),
    ],
)
def test_refusals(density, points, labels, words):
    with pytest.raises(InputError, match=words):
        GenerativeClassifier(density).fit(points, labels)
