"""Ask a fitted classifier, bare or inside a pipeline or a search, for its class weights."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from uncertainty.arrays import Floats, Rows
from uncertainty.data.frames import as_pandas, labels_of, named_places, take_columns
from uncertainty.data.grid import Grid
from uncertainty.errors import InputError, as_input_error, one_of
from uncertainty.measures.predictions import LeaningPredictions
from uncertainty.models.base import BayesClassifier, Member, member_of
from uncertainty.models.foreign import fitted_names, threshold_of

CONFORMITIES = ("density", "probability", "combined", "lac", "aps", "raps")


@dataclass(frozen=True)
class ForeignMember(Member):
    """A scikit-learn classifier that gives probabilities but no density."""

    estimator: BaseEstimator

    def log_joint(self, X: Rows) -> Floats:
        if not len(X):  # scikit-learn refuses to predict for no rows.
            return np.empty((len(self.estimator.classes_), 0))
        with as_input_error():  # A step may work in place, and the next member gets the same X.
            return log_probabilities(self.estimator, as_fitted(self.estimator, deepcopy(X)))


class ThresholdMember(ForeignMember):
    """One that decides at a threshold of its own."""

    says = LeaningPredictions

    def closed_form(self, X: Rows) -> Floats:
        return np.repeat(leaning_of(self.estimator)[:, None], len(X), axis=1)


def foreign_member(model: BaseEstimator) -> ForeignMember:
    has_threshold = threshold_of(unwrapped(model)[1]) is not None
    return ThresholdMember(model) if has_threshold else ForeignMember(model)


def leaning_of(model: BaseEstimator) -> Floats:
    """Weights on the probabilities, under which the largest is the fitted model's decision."""
    weights = threshold_of(unwrapped(model)[1])
    return np.ones(len(model.classes_)) if weights is None else weights


def as_fitted(model: BaseEstimator, X: Rows) -> Rows:
    """A frame as a model knows it that was fitted elsewhere: in its order, or without names."""
    if not (given := labels_of(X)):
        return X
    first = next(iter(unwrapped(model)[0]), unwrapped(model)[1])
    if (names := fitted_names(first, given)) is not None:
        return take_columns(X, named_places(X, names))
    is_bare = hasattr(model, "n_features_in_") and isinstance(as_pandas(X).columns[0], str)
    return as_pandas(X).to_numpy() if is_bare else X


def unwrapped(model: BaseEstimator) -> tuple[list[BaseEstimator], BaseEstimator]:
    """The transformers that rows pass through, and the classifier at the end."""
    transformers: list[BaseEstimator] = []
    while True:
        if hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif isinstance(model, FrozenEstimator):
            model = model.estimator
        elif hasattr(model, "steps"):
            *steps, model = (step for _, step in model.steps)
            transformers += [step for step in steps if hasattr(step, "transform")]
        else:
            return transformers, model


def final_input(model: BaseEstimator, X: Rows) -> Any:
    """The rows as the classifier at the end of ``model`` gets them."""
    X = as_fitted(model, X)
    for transformer in unwrapped(model)[0]:
        X = transformer.transform(X)
    return X


def has_density(model: BaseEstimator, *, as_counts: bool = False) -> bool:
    """Whether ``model`` has a density for each class. Nothing else decides this.

    To rank points, a density at the end of a pipeline or a search will do. ``as_counts`` asks for
    more: points per unit area of the model's own input. A step in front may have changed that
    unit, so only a bare classifier has counts.
    """
    return isinstance(model if as_counts else unwrapped(model)[1], BayesClassifier)


def is_second_order(model: BaseEstimator) -> bool:
    """Whether its usual members are drawn from one fit."""
    return bool(getattr(model, "is_second_order", False))


def require_probabilities(model: BaseEstimator) -> None:
    if not hasattr(model, "predict_proba"):
        raise InputError(
            f"{model!r} has no predict_proba. Wrap a density in GenerativeClassifier, "
            "or another model in CalibratedClassifierCV."
        )


def check_conformity(model: BaseEstimator, conformity: str) -> None:
    """Refuse a fitted model that cannot give this kind of score."""
    one_of("conformity", conformity, CONFORMITIES)
    final = unwrapped(model)[1]
    require_probabilities(final)
    if conformity == "density" and not has_density(model):
        raise InputError(f'{final!r} has no class densities: use conformity="combined".')


def log_joint(model: BaseEstimator, X: Any) -> Floats:
    """Log-weights that normalize to p(k|x), (classes, points). With a density, ln N_k f_k."""
    final = unwrapped(model)[1]
    if not len(X):  # scikit-learn refuses to predict for no rows.
        return np.empty((len(final.classes_), 0))
    with as_input_error():
        X = final_input(model, X)
        if not has_density(final):
            return log_probabilities(final, X)
        return np.asarray(final.class_log_density(X).T + np.log(member_of(final).counts)[:, None])


def log_probabilities(model: BaseEstimator, X: Any) -> Floats:
    """ln p(k|x), (classes, points)."""
    probabilities = np.asarray(model.predict_proba(X), dtype=np.float64)
    with np.errstate(divide="ignore"):
        return np.log(probabilities.T)


def log_joint_grid(model: BaseEstimator, grid: Grid) -> Floats:
    """`log_joint` at the grid's points, by the fast path if no transformer is in the way."""
    transformers, final = unwrapped(model)
    if has_density(final) and not transformers:
        return member_of(final).log_joint_grid(grid, len(final.classes_))
    return log_joint(model, grid.points)


def notes_of(model: BaseEstimator) -> list[str]:
    return list(getattr(unwrapped(model)[1], "notes_", ()))
