"""An ensemble from a model that is fitted already."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Bools, Ints, Rows
from uncertainty.data import Source
from uncertainty.data.frames import take_rows
from uncertainty.data.inputs import Form
from uncertainty.data.source import check_source
from uncertainty.data.splits import LabeledRows
from uncertainty.data.weights import Sample, Weights
from uncertainty.ensemble.draws import Draws
from uncertainty.ensemble.ensemble import Ensemble
from uncertainty.errors import InputError, listed
from uncertainty.models.fitted import FittedMember, inner_members, whole_member
from uncertainty.models.scoring import has_density, require_probabilities, unwrapped

ROWS_TRIED = 20


class FittedElsewhere(Draws):
    """Members that were trained elsewhere. The source's rows are new to all of them."""

    resampling, title = "given", "Fitted elsewhere"
    has_one_sample = False

    def rows_for(self, members: Sequence[int], kept: Bools | None) -> tuple[Sample, Weights]:
        raise InputError("This model was fitted elsewhere, so its training sets are not known.")

    def test_rows(self) -> LabeledRows:
        return self.inputs.given(self.source.all_test_rows())

    def shown_points(self, member: int = 0) -> tuple[Rows, Ints]:
        rows = self.inputs.given(self.source.test_rows())
        rows = rows[rows.codes >= 0]
        return rows.X, rows.codes


def as_ensemble(model: Any, source: Source) -> Ensemble:
    """Maps, scores and curves for a model that is fitted already. Nothing is refitted.

    Parameters
    ----------
    model
        A forest, bagging or soft voting classifier, or a ``Pipeline`` that ends in one. Or a list
        of members: fitted classifiers, or functions from rows to probabilities, (points, classes),
        in the order of the sorted classes. Any other fitted classifier is one member, and so has
        no epistemic measures.
    source
        It gives the names, the classes and the window. Its rows are the held-out ones, so they must
        be rows that the model was not trained on. The model gets them as they are.

    Returns
    -------
    Ensemble
        The mean of its members is the model's own ``predict_proba``.

    Examples
    --------
    >>> import uncertainty as um
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> blobs = um.load_scenario("two-blobs")
    >>> forest = RandomForestClassifier(10).fit(*blobs.sample(100))
    >>> um.as_ensemble(forest, blobs).predict_proba([[0, 0]]).shape
    (10, 1, 2)
    """
    check_source(source)
    is_list = isinstance(model, list | tuple)
    parts = [
        one if _is_estimator(one) else getattr(one, "predict_proba", one)
        for one in (model if is_list else [model])
    ]
    estimators = [one for one in parts if _is_estimator(one)]
    if not parts or not all(callable(one) or _is_estimator(one) for one in parts):
        raise InputError("model must be a fitted classifier, or a list of them or of functions.")
    source, notes = _with_classes_of(estimators, source)
    classes = source.classes
    has_counts = all(has_density(one, as_counts=True) for one in parts) and all(
        len(one.classes_) == len(classes) for one in parts
    )
    inner = inner_members(model, classes) if estimators and not is_list else None
    members = inner or [
        whole_member(one, classes, has_counts=has_counts)
        if _is_estimator(one)
        else FittedMember(partial(_call, one, source), np.arange(len(classes)), len(classes))
        for one in parts
    ]
    draws = FittedElsewhere(source, len(source.test_rows()), 0, form=_form(estimators, source))
    ensemble = Ensemble(draws, members, None, [*source.notes, *notes])
    # A mistake in the columns or in a function shows now, and not when a measure is first read.
    rows = draws.inputs.given(source.test_rows()).X
    first = take_rows(rows, np.arange(min(len(rows), ROWS_TRIED)))
    mean = ensemble.predict_proba(first).mean(axis=0)
    if inner:
        own = whole_member(model, classes, has_counts=False).log_joint(draws.inputs.points(first))
        if np.abs(np.exp(own.T) - mean).max() > 1e-6:
            raise InputError(
                "The model's answer is not the mean of its members: pass [model] to use it as one "
                "classifier, or a list of its members."
            )
    return ensemble


def _is_estimator(part: object) -> bool:
    """A Keras model has `fit` too, but is called like a function and knows no labels."""
    return hasattr(part, "get_params") or hasattr(part, "classes_")


def _with_classes_of(estimators: list[BaseEstimator], source: Source) -> tuple[Source, list[str]]:
    """Held-out rows may lack a rare class, or have one that the model has never seen."""
    if not estimators:
        return source, []
    for one in estimators:
        if getattr(unwrapped(one)[1], "voting", "soft") == "hard":
            raise InputError('Hard voting has no probabilities: fit it with voting="soft".')
        require_probabilities(one)
        if not hasattr(one, "classes_"):
            raise InputError(f"{type(one).__name__} is not fitted: fit it, or use fit_ensemble.")
        if np.ndim(one.classes_[0]):
            raise InputError("The model has several outputs: use one that predicts a single label.")
    known = {label for one in estimators for label in np.asarray(one.classes_).tolist()}
    present = source.classes.tolist()
    if known.isdisjoint(present):
        raise InputError(
            f"The model's classes are {listed(sorted(map(repr, known)))}, but the source's are "
            f"{listed(list(map(repr, present)))}: give both the same labels."
        )
    unknown = [label for label in present if label not in known]
    notes = [f"The model has never seen class {listed(unknown)}, so it gets all such rows wrong."]
    if source.dataset:
        source = source.dataset.with_classes(sorted(known | set(present)))
    elif extra := sorted(known - set(present)):
        raise InputError(f"The scenario has no class {extra[0]}: fit the model on its sample.")
    return source, notes if unknown else []


def _form(estimators: list[BaseEstimator], source: Source) -> Form:
    """A model that was fitted on ``dataset.X`` knows neither the names nor the constant columns."""
    width = len(source.feature_names)
    is_bare = (
        not hasattr(one, "feature_names_in_") and getattr(one, "n_features_in_", None) == width
        for one in estimators
    )
    is_plain = not source.dataset or source.dataset.is_plain
    return "numbers" if estimators and all(is_bare) and is_plain else "table"


def _call(function: Callable[[Rows], Any], source: Source, X: Rows) -> Any:
    """A function gets a frame only if the user has given one. It may change its own copy."""
    return function(X.copy() if source.dataset and source.dataset.is_frame else np.array(X))
