"""Close every open ``random_state``, so that a fit depends on nothing but its arguments."""

from collections.abc import Mapping
from typing import TypeVar

from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_random_state

from uncertainty.arrays import Labels, Rows
from uncertainty.errors import as_input_error
from uncertainty.models.base import BayesClassifier
from uncertainty.models.foreign import Relabeled, hides_open_seed, takes_codes_only

Estimator = TypeVar("Estimator", bound=BaseEstimator)


def seeded(estimator: Estimator, seed: int) -> Estimator:
    """A fresh copy in which every ``random_state`` that was left open is ``seed``."""
    copy: Estimator = clone(estimator)
    if copy is estimator:  # It is frozen, and the user's own.
        return copy
    for name, value in [("", copy), *copy.get_params().items()]:
        if _hides_seed(value):
            value.set_params(random_state=seed)
        elif name.endswith("random_state") and value is None:
            copy.set_params(**{name: seed})
        elif isinstance(value, Mapping) and any(hasattr(v, "get_params") for v in value.values()):
            inner = {k: seeded(v, seed) for k, v in value.items() if hasattr(v, "get_params")}
            copy.set_params(**{name: {**value, **inner}})
    return copy


def seed_from(random_state: object) -> int:
    with as_input_error():
        return int(check_random_state(random_state).randint(2**31 - 1))


def _hides_seed(value: object) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type) and hides_open_seed(value)


def fit_seeded(
    classifier: BaseEstimator, seed: int | None, X: Rows, y: Labels, **options: object
) -> BaseEstimator:
    model = clone(classifier) if seed is None else seeded(classifier, seed)
    model = Relabeled(model) if takes_codes_only(model) else model
    with as_input_error():
        model.fit(X, y, **options)
    return model


def depends_on_seed(estimator: BaseEstimator) -> bool:
    """Whether an ensemble's members get seeds that may matter. Our densities share one."""
    parameters = estimator.get_params().items()
    is_open = any(name.endswith("random_state") and value is None for name, value in parameters)
    is_open = is_open or any(map(_hides_seed, [estimator, *dict(parameters).values()]))
    return is_open and not isinstance(estimator, BayesClassifier)
