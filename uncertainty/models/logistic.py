"""scikit-learn's logistic regression, on standardized rows."""

from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from uncertainty.data import Source
from uncertainty.models.declaration import Estimator, Values


def _logistic(_: Values, __: Source) -> BaseEstimator:
    # scikit-learn 1.10 replaces C with its inverse, alpha.
    penalty = {"alpha": 0.1} if "alpha" in LogisticRegression().get_params() else {"C": 10.0}
    return make_pipeline(StandardScaler(), LogisticRegression(**penalty, max_iter=300))


LOGISTIC = Estimator(
    "logistic",
    "Logistic regression",
    (),
    _logistic,
    group="Boundaries",
    description="Straight boundaries only.",
    place=60,
)
