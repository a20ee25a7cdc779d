"""A seed gives the draws that it gave in the release."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import uncertainty as um
from tests.release import internals
from tests.release.pins import (
    DRAWN,
    EXACT,
    assert_kept,
    recorded,
)

STREAMS = ("sample", "test", "fresh", "bootstrap", "model", "calibration", "region", "plane")
SCENARIOS = (
    "six-three-one",
    "three-in-a-row",
    "two-blobs",
    "cross",
    "new-class",
    "new-class-paired",
)
DATASETS = ("iris", "wine", "breast-cancer", "digits", "fashion-mnist")


class SeedTeller(ClassifierMixin, BaseEstimator):
    """Gives its seed, as a share of 2³¹, for the probability of the first of two classes."""

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.tile([self.random_state / 2**31, 1 - self.random_state / 2**31], (len(X), 1))


def source(id_):
    return um.load_scenario(id_) if id_ in SCENARIOS else um.load_dataset(id_)


def points(X, y):
    """Weighting by position makes the sums depend on every row and on their order."""
    weights = np.arange(1, len(X) + 1) / len(X)
    codes = np.unique(y, return_inverse=True)[1]
    return [len(X), *X[0, :2], str(y[0]), weights @ X.sum(axis=1), weights @ codes]


def training_sets(id_, classifier=None, **arguments):
    classifier = classifier or um.GaussianClassifier()
    ensemble = um.fit_ensemble(source(id_), classifier, n_members=2, **{"seed": 7} | arguments)
    return [points(*one) for one in ensemble.training_sets]


def posterior(id_):
    ensemble = um.fit_ensemble(
        source(id_),
        um.GaussianClassifier(),
        n_train=40,
        n_members=3,
        resampling="posterior",
        seed=7,
    )
    X, y = ensemble.training_sets[0]
    return [points(X, y), ensemble.predict_proba([X.mean(axis=0)])]


def held_out(id_):
    result = um.fit_ensemble(source(id_), um.GaussianClassifier(), n_train=100, seed=7).held_out()
    return [points(result.X, result.y), result.left_out]


def model_seeds():
    ensemble = um.fit_ensemble(source("two-blobs"), SeedTeller(), n_members=3, seed=7)
    study = um.rejection_study(source("two-blobs"), SeedTeller(), seed=7, conformity="probability")
    seeds = np.rint(ensemble.predict_proba([[0, 0]])[:, 0, 0] * 2**31).astype(int)
    return [seeds, study.model.random_state]


def rejection_split(id_):
    study = um.rejection_study(source(id_), um.GaussianClassifier(), seed=7)
    return [points(part.X, part.y) for part in (study.fitting, study.calibration, study.test)]


def cautious_split():
    scenario = source("two-blobs")
    model = um.CautiousClassifier(um.GaussianClassifier()).fit(*scenario.sample(200))
    return model.p_values(scenario.sample_test(4)[0])


def plane(method):
    return um.project(um.load_dataset("iris", features=range(4)), method, seed=7).X[::50]


REGIONS = [(-1, 1, -1, 1), (2, 4, 0, 3)]
FIXED_KDE = um.GenerativeClassifier(um.KDE(0.5))
CASES = {
    "generators": lambda: {name: internals.stream(name, 7, 2).random(2) for name in STREAMS},
    "samples": lambda: {id_: points(*source(id_).sample(50, seed=7)) for id_ in SCENARIOS},
    "test points": lambda: {id_: points(*source(id_).sample_test(50, seed=7)) for id_ in SCENARIOS},
    "tables": lambda: {id_: points(source(id_).X, source(id_).y) for id_ in DATASETS},
    "fresh": lambda: training_sets("six-three-one", n_train=40, resampling="fresh"),
    "fresh, large": lambda: training_sets("six-three-one", n_train=5000, resampling="fresh"),
    "bootstrap of a scenario": lambda: training_sets("six-three-one", resampling="bootstrap"),
    "bootstrap of a table": lambda: training_sets("wine"),
    "bootstrap of part of a table": lambda: training_sets("wine", n_train=40),
    "posterior of a scenario": lambda: posterior("three-in-a-row"),
    "posterior of a table": lambda: posterior("wine"),
    "regions": lambda: training_sets(
        "six-three-one", FIXED_KDE, n_train=40, regions=REGIONS, resampling="fresh"
    ),
    "held-out points of a scenario": lambda: held_out("new-class"),
    "held-out rows of a large table": lambda: held_out("fashion-mnist"),
    "model seeds": model_seeds,
    "rejection split of a scenario": lambda: rejection_split("new-class"),
    "rejection split of a table": lambda: rejection_split("wine"),
    "cautious split": cautious_split,
    "pca": lambda: plane("pca"),
    "lda": lambda: plane("lda"),
    "pursuit": lambda: plane("pursuit"),
}
TOLERANCES = {
    "posterior of a scenario": EXACT,
    "posterior of a table": EXACT,
    "pca": EXACT,
    "lda": EXACT,
    "pursuit": 0.05,  # In spreads of the plane. EM may find another fit.
}


@pytest.mark.parametrize("name", recorded("streams"))
def test_draws_are_the_released_ones(name):
    assert_kept(CASES[name](), recorded("streams")[name], TOLERANCES.get(name, DRAWN))
