"""Classifiers from scikit-learn that only draw boundaries."""

from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from uncertainty.data import Source
from uncertainty.models.declaration import Estimator, Values


def _logistic(_: Values, __: Source) -> BaseEstimator:
    # scikit-learn 1.10 replaces C with its inverse, alpha.
    penalty = {"alpha": 0.1} if "alpha" in LogisticRegression().get_params() else {"C": 10.0}
    return make_pipeline(StandardScaler(), LogisticRegression(**penalty, max_iter=300))


def _forest(_: Values, __: Source) -> BaseEstimator:
    return RandomForestClassifier(20, min_samples_leaf=3, max_leaf_nodes=256)


DECLARED = (
    Estimator(
        "logistic",
        "Logistic regression",
        (),
        _logistic,
        group="Boundaries",
        description="Straight boundaries only.",
    ),
    Estimator(
        "forest",
        "Random forest",
        (),
        _forest,
        group="Boundaries",
        description="Twenty trees that cut the plane into boxes.",
    ),
)
