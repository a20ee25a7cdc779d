"""An ensemble from a model that is fitted already."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator

from uncertainty.arrays import Bools, Ints, Rows
from uncertainty.data import Source
from uncertainty.data.frames import take_rows
from uncertainty.data.inputs import Form
from uncertainty.data.labels import encode_labels
from uncertainty.data.rows import N_HELD_OUT, LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.source import check_source
from uncertainty.data.weights import Sample, Weights
from uncertainty.ensemble.draws import Draws, Fold
from uncertainty.ensemble.ensemble import Ensemble
from uncertainty.errors import InputError, listed
from uncertainty.models.base import Member
from uncertainty.models.fitted import FittedMember, inner_members, only_member, whole_member
from uncertainty.models.foreign import fitted_names, takes_codes_only
from uncertainty.models.scoring import has_density, require_probabilities, unwrapped

ROWS_TRIED = 20


class FittedElsewhere(Draws):
    """Members that were trained elsewhere. The source's rows are new to all of them."""

    resampling, title = "given", "Fitted elsewhere"
    has_one_sample = False

    def rows_for(self, members: Sequence[int], kept: Bools | None) -> tuple[Sample, Weights]:
        raise InputError("This model was fitted elsewhere, so its training sets are not known.")

    def test_rows(self, most: int | None = None) -> LabeledRows:
        return self.inputs.given(self.source.all_test_rows())

    def out_of_bag(self, test: LabeledRows, count: int) -> Bools:
        return np.ones((count, len(test)), bool)

    def folds(self, test: LabeledRows, members: Sequence[Member]) -> list[Fold]:
        return []

    def shown_points(self, member: int = 0) -> tuple[Rows, Ints]:
        rows = self.test_rows()
        rows = rows[np.sort(random_stream(0, Stream.TEST).permutation(len(rows))[:N_HELD_OUT])]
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
    source, form = _form(estimators, source)
    labeled, notes = _with_classes_of(estimators, source)
    # A model that knows only the classes' positions answers in those.
    source, classes = (
        labeled or source,
        labeled.classes if labeled else np.arange(len(source.classes)),
    )
    has_counts = all(has_density(one, as_counts=True) for one in parts) and all(
        len(one.classes_) == len(classes) for one in parts
    )
    inner = inner_members(model, classes) if estimators and not is_list else None
    alone = [only_member(model, classes)] if estimators and not is_list and not inner else None
    members = (
        inner
        or alone
        or [
            whole_member(one, classes, has_counts=has_counts)
            if _is_estimator(one)
            else FittedMember(partial(_call, one, source), np.arange(len(classes)), len(classes))
            for one in parts
        ]
    )
    draws = FittedElsewhere(source, len(source.test_rows()), 0, form=form)
    ensemble = Ensemble(draws, members, None, [*source.notes, *notes])
    # A mistake in the columns or in a function shows now, and not when a measure is first read.
    rows = draws.inputs.given(source.test_rows()).X
    first = take_rows(rows, np.arange(min(len(rows), ROWS_TRIED)))
    mean = ensemble.scores(first).probabilities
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


def _with_classes_of(
    estimators: list[BaseEstimator], source: Source
) -> tuple[Source | None, list[str]]:
    """Held-out rows may lack a rare class, or have one that the model has never seen.

    None says that the model's classes are the positions of the source's.
    """
    if not estimators:
        encode_labels(source.classes)  # Functions name no classes, so the source must have all.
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
    is_numbered = known == set(range(len(present))) and all(map(takes_codes_only, estimators))
    if is_numbered and not known.issuperset(present):
        return None, [f"The model's classes 0, 1, … are taken as {listed(present)}."]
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


def _form(estimators: list[BaseEstimator], source: Source) -> tuple[Source, Form]:
    """A model gets every column, unless it knows no names and was fitted on fewer."""
    table, names = source.dataset, source.feature_names
    unnamed = [one for one in estimators if fitted_names(one, names) is None]
    widths = {getattr(one, "n_features_in_", None) for one in unnamed}
    if estimators and len(unnamed) == len(estimators):
        if widths == {len(names)} and (not table or set(table.kinds) == {"number"}):
            return source, "features"
        if table and widths == set(table.table.shape[1:]):
            return source, "table"
    needs = [fitted_names(one, names) for one in estimators]
    is_enough = estimators and all(one is not None and set(one) <= set(names) for one in needs)
    return table.with_all_columns() if table and not is_enough else source, "table"


def _call(function: Callable[[Rows], Any], source: Source, X: Rows) -> Any:
    """A function gets a frame only if the user has given one. It may change its own copy."""
    is_kept = issparse(X) or (source.dataset and source.dataset.is_frame)
    return function(deepcopy(X) if is_kept else np.array(X))
