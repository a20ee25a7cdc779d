"""Ask a fitted classifier, bare or inside a pipeline or a search, for its class weights."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from uncertainty.arrays import Floats
from uncertainty.classifiers.base import BayesClassifier
from uncertainty.errors import InputError, as_input_error, one_of
from uncertainty.grid import Grid

CONFORMITIES = ("density", "probability")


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


def require_probabilities(model: BaseEstimator) -> None:
    """Refuse a model without ``predict_proba``."""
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
    if conformity == "density" and not isinstance(final, BayesClassifier):
        raise InputError(f'{final!r} has no class densities: use conformity="probability".')


def log_joint(model: BaseEstimator, X: Any) -> Floats:
    """Log-weights that normalize to p(k|x), (classes, points). With a density, ln N_k f_k."""
    transformers, final = unwrapped(model)
    with as_input_error():
        for transformer in transformers:
            X = transformer.transform(X)
        if isinstance(final, BayesClassifier):
            return np.asarray(final.class_log_density(X).T + np.log(final._member.counts)[:, None])
        probabilities = np.asarray(final.predict_proba(X), dtype=np.float64)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(probabilities.T))


def log_joint_grid(model: BaseEstimator, grid: Grid) -> Floats:
    """`log_joint` at the grid's points, by the fast path if no transformer is in the way."""
    transformers, final = unwrapped(model)
    if isinstance(final, BayesClassifier) and not transformers:
        return final._member.log_joint_grid(grid)
    return log_joint(model, grid.points)


def notes_of(model: BaseEstimator) -> list[str]:
    """What the classifier at the end had to adjust."""
    return list(getattr(unwrapped(model)[1], "notes_", ()))
