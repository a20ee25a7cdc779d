"""Where other libraries' classifiers depart from scikit-learn's ways."""

import re
from collections.abc import Sequence
from inspect import signature
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from uncertainty.arrays import Floats, Labels, Rows

SEED_NAMES = ("random_state", "random_seed", "seed")


def fitted_names(model: BaseEstimator, given: Sequence[str]) -> list[str] | None:
    """The columns that ``model`` was fitted on, spelled as in ``given``. None if it saw none."""
    names = getattr(model, "feature_names_in_", getattr(model, "feature_names_", None))
    if names is None:
        return None
    # CatBoost and LightGBM number the columns of an array, and LightGBM replaces spaces.
    if [re.sub("^Column_", "", name) for name in names] == list(map(str, range(len(names)))):
        return list(names) if set(names) <= set(given) else None
    spellings = {name.replace(" ", "_"): name for name in given} | {name: name for name in given}
    return [spellings.get(name, name) for name in names]


def hides_open_seed(model: BaseEstimator) -> bool:
    """CatBoost lists only the parameters that were set."""
    is_listed = not model.get_params(deep=False).keys().isdisjoint(SEED_NAMES)
    return not is_listed and "random_state" in signature(type(model)).parameters


def takes_codes_only(model: BaseEstimator) -> bool:
    """XGBoost wants the classes to be 0, 1, 2 and so on."""
    parts = [model, *model.get_params().values()] if hasattr(model, "get_params") else []
    return any(type(part).__module__.startswith("xgboost") for part in parts)


class Relabeled(ClassifierMixin, BaseEstimator):
    """A classifier that gets each label's position among the sorted classes."""

    def __init__(self, classifier: BaseEstimator) -> None:
        self.classifier = classifier

    def fit(self, X: Rows, y: Labels, **options: Any) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.classifier_ = clone(self.classifier).fit(X, codes, **options)
        return self

    def predict_proba(self, X: Rows) -> Floats:
        return np.asarray(self.classifier_.predict_proba(X))

    def predict(self, X: Rows) -> Labels:
        return np.asarray(self.classes_[self.classifier_.predict(X)])


def threshold_of(model: BaseEstimator) -> Floats | None:
    """Weights on two classes' probabilities, under which the larger is the model's decision."""
    threshold = getattr(model, "best_threshold_", None)
    if threshold is None and hasattr(model, "response_method"):
        threshold = getattr(model, "threshold", None)
    if not isinstance(threshold, int | float | np.floating):
        return None
    # A threshold on the decision function is one on the log-odds, if the model is logistic.
    t = 1 / (1 + np.exp(-threshold)) if model.response_method == "decision_function" else threshold
    is_second = getattr(model, "pos_label", None) in (None, model.classes_[1])
    return np.array([t, 1 - t] if is_second else [1 - t, t])
