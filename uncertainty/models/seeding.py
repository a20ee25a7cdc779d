"""Close every open ``random_state``, so that a fit depends on nothing but its arguments."""

from collections.abc import Mapping
from typing import TypeVar

from sklearn.base import BaseEstimator, clone

from uncertainty.arrays import Labels, Rows
from uncertainty.errors import as_input_error
from uncertainty.models.base import BayesClassifier

Estimator = TypeVar("Estimator", bound=BaseEstimator)


def seeded(estimator: Estimator, seed: int) -> Estimator:
    """A fresh copy in which every ``random_state`` that was left open is ``seed``."""
    copy: Estimator = clone(estimator)
    if copy is estimator:  # It is frozen, and the user's own.
        return copy
    for name, value in copy.get_params().items():
        if name.endswith("random_state") and value is None:
            copy.set_params(**{name: seed})
        elif isinstance(value, Mapping) and any(hasattr(v, "get_params") for v in value.values()):
            inner = {k: seeded(v, seed) for k, v in value.items() if hasattr(v, "get_params")}
            copy.set_params(**{name: {**value, **inner}})
    return copy


def fit_seeded(
    classifier: BaseEstimator, seed: int, X: Rows, y: Labels, **options: object
) -> BaseEstimator:
    model = seeded(classifier, seed)
    with as_input_error():
        model.fit(X, y, **options)
    return model


def depends_on_seed(estimator: BaseEstimator) -> bool:
    """Whether an ensemble's members get seeds that may matter. Our densities share one."""
    parameters = estimator.get_params().items()
    is_open = any(name.endswith("random_state") and value is None for name, value in parameters)
    return is_open and not isinstance(estimator, BayesClassifier)
