"""scikit-learn's logistic regression, on standardized rows."""

from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from uncertainty.models.declaration import Estimator
from uncertainty.settings import Number

RIDGE = Number(
    "ridge",
    "Ridge penalty",
    "How strongly the weights are pulled toward zero; many features on few rows need more.",
    0.1,
    (0.01, 0.1, 1.0, 3.0, 10.0, 30.0, 100.0),
)


def logistic(ridge: float = RIDGE.default) -> BaseEstimator:
    # scikit-learn 1.10 replaces C with its inverse, alpha.
    penalty = {"alpha": ridge} if "alpha" in LogisticRegression().get_params() else {"C": 1 / ridge}
    return make_pipeline(StandardScaler(), LogisticRegression(**penalty, max_iter=300))


LOGISTIC = Estimator(
    "logistic",
    "Logistic regression",
    (RIDGE,),
    lambda values, _: logistic(values["ridge"]),
    prominent=0,
    group="Boundaries",
    description="Straight boundaries only.",
    place=60,
)
