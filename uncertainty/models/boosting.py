"""scikit-learn's gradient boosting, with few and small trees, since every member has its own."""

from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier

from uncertainty.models.declaration import Estimator
from uncertainty.settings import Count

ROUNDS = Count(
    "rounds",
    "Rounds",
    "How many small trees are added, each to mend the errors of those before.",
    30,
    1,
    300,
)


def boosting(rounds: int = ROUNDS.default) -> BaseEstimator:
    # Its own early stop would hold out copies of rows that a bootstrap has also kept.
    return HistGradientBoostingClassifier(
        learning_rate=0.25,
        max_iter=rounds,
        max_leaf_nodes=8,
        min_samples_leaf=10,
        l2_regularization=1.0,
        early_stopping=False,
    )


BOOSTING = Estimator(
    "boosting",
    "Gradient boosting",
    (ROUNDS,),
    lambda values, _: boosting(values["rounds"]),
    group="Boundaries",
    description="Small trees, each of which corrects those before it.",
    place=75,
)
