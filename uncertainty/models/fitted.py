"""Take a model that was fitted elsewhere apart into members, whose mean is its own answer."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_array

from uncertainty.arrays import Floats, Ints, Labels, Rows, label_positions
from uncertainty.data.sampling import class_sequence
from uncertainty.errors import InputError, as_input_error
from uncertainty.measures.predictions import CountPredictions, LeaningPredictions
from uncertainty.models.base import Member
from uncertainty.models.scoring import as_fitted, final_input, has_density, log_joint, unwrapped
from uncertainty.models.trees import Consensus, Tree, consensus_of

MOST_VOTES = 100
SUM_TOLERANCE = 1e-2  # Half precision, or probabilities that were saved with three decimals.


class _Shared:
    """A step that several members need, done once for the rows that they are all asked about."""

    def __init__(self, step: Callable[[Rows], Any]) -> None:
        self._step = step
        self._last: tuple[Rows, Any] = None, None

    def __call__(self, X: Rows) -> Any:
        rows, result = self._last
        if rows is not X:
            self._last = X, (result := self._step(X))
        return result

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return _Shared, (self._step,)


@dataclass(frozen=True, eq=False)
class FittedMember(Member):
    """``answer`` gives (points, own classes), and ``places`` are those among all the classes."""

    answer: Callable[[Rows], Any]
    places: Ints
    n_classes: int
    weight: float = 1.0

    def log_joint(self, X: Rows) -> Floats:
        joint = np.full((self.n_classes, len(X)), -np.inf)
        if len(X):  # scikit-learn refuses to predict for no rows.
            with as_input_error():
                joint[self.places] = self._log_weights(X)
        return joint

    def _log_weights(self, X: Rows) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(_probabilities(self.answer(X), (len(X), len(self.places))).T)


class CountingMember(FittedMember):
    """One of our own classifiers, whose ``answer`` is its log-joint."""

    says = CountPredictions

    def _log_weights(self, X: Rows) -> Floats:
        return np.asarray(self.answer(X))


@dataclass(frozen=True, eq=False, kw_only=True)
class DecidingMember(FittedMember):
    """A whole model, whose own ``predict`` has the last word. It may have a tuned threshold."""

    model: BaseEstimator
    says = LeaningPredictions

    def closed_form(self, X: Rows) -> Floats:
        leaning = np.zeros((self.n_classes, len(X)))
        if len(X):
            with as_input_error():
                labels = np.ravel(self.model.predict(as_fitted(self.model, deepcopy(X))))
            codes = label_positions(labels, np.asarray(self.model.classes_))
            leaning[self.places] = (codes == np.arange(len(self.places))[:, None]) | (codes < 0)
        return leaning


def _probabilities(answer: Any, shape: tuple[int, int]) -> Floats:
    # A PyTorch tensor may carry gradients, or lie on another device.
    plain = answer.detach().cpu().double().numpy() if hasattr(answer, "detach") else answer
    p = np.asarray(plain, np.float64)
    if shape[1] == 2 and p.shape in ((shape[0],), (shape[0], 1)):  # As from a sigmoid.
        p = np.column_stack([1 - p, p])
    if p.shape != shape:
        raise InputError(f"A member must give (points, classes), here {shape}, not {p.shape}.")
    if not ((p >= 0).all() and (np.abs(p.sum(axis=1) - 1) <= SUM_TOLERANCE).all()):
        raise InputError("A member must give probabilities that sum to 1: for logits, add softmax.")
    return p


def whole_member(model: BaseEstimator, classes: Labels, *, has_counts: bool) -> FittedMember:
    places = label_positions(np.asarray(model.classes_), classes)
    if has_counts:
        return CountingMember(partial(log_joint, model), places, len(classes))
    return FittedMember(partial(_predict_proba, model), places, len(classes))


def only_member(model: BaseEstimator, classes: Labels) -> FittedMember:
    has_counts = has_density(model, as_counts=True) and len(model.classes_) == len(classes)
    one = whole_member(model, classes, has_counts=has_counts)
    if has_counts or not hasattr(model, "predict"):
        return one
    return DecidingMember(one.answer, one.places, one.n_classes, model=model)


def _predict_proba(model: BaseEstimator, X: Rows) -> Any:
    return model.predict_proba(as_fitted(model, X))


def inner_members(model: BaseEstimator, classes: Labels) -> list[FittedMember] | None:
    """The members of the forest, bagging or voting that ``model`` ends in. None for any other."""
    final = unwrapped(model)[1]
    rows, places = _Shared(partial(_final_input, model)), label_positions(final.classes_, classes)
    if isinstance(final, RandomForestClassifier | ExtraTreesClassifier):
        parts = [(tree, None, places) for tree in final.estimators_]
    elif isinstance(final, BaggingClassifier):  # A member may have seen some columns and classes.
        pairs = zip(final.estimators_, final.estimators_features_, strict=True)
        parts = [(one, columns, places[one.classes_]) for one, columns in pairs]
    elif isinstance(final, VotingClassifier):
        parts = [(one, None, places) for one in final.estimators_]
    else:
        return None
    are_trees = all(isinstance(one, DecisionTreeClassifier) for one, _, _ in parts)
    if are_trees and not isinstance(final, VotingClassifier):
        return _tree_members([Tree(*part, len(classes)) for part in parts], rows)
    members = [
        FittedMember(partial(_ask, one, rows, columns), own, len(classes))
        for one, columns, own in parts
    ]
    if isinstance(final, VotingClassifier) and final.weights is not None:
        weights = [
            w for (_, one), w in zip(final.estimators, final.weights, strict=True) if one != "drop"
        ]
        if (votes := _votes(weights)) is None:
            return [replace(one, weight=w) for one, w in zip(members, weights, strict=True) if w]
        shared = [replace(one, answer=_Shared(one.answer)) for one in members]
        # In turns, so that the first few members stand for them all.
        return [shared[voter] for voter in _turns(votes)]
    return members


def _tree_members(trees: list[Tree], rows: Callable[[Rows], Any]) -> list[FittedMember]:
    consensus, every = _Shared(partial(_consensus, trees, rows)), np.arange(trees[0].n_classes)
    answers = (partial(_tree_answer, tree, rows, consensus) for tree in trees)
    return [FittedMember(answer, every, len(every)) for answer in answers]


def _consensus(trees: list[Tree], rows: Callable[[Rows], Any], X: Rows) -> Consensus:
    return consensus_of(trees, rows(X))


def _tree_answer(
    tree: Tree, rows: Callable[[Rows], Any], consensus: Callable[[Rows], Consensus], X: Rows
) -> Floats:
    return consensus(X).tempered(tree.read(rows(X))[0])


def _final_input(model: BaseEstimator, X: Rows) -> Any:
    """The rows as the ensemble at the end of ``model`` hands them to its members."""
    final, X = unwrapped(model)[1], final_input(model, X)
    if isinstance(final, VotingClassifier):
        return X
    dtype = None if isinstance(final, BaggingClassifier) else np.float32
    return check_array(X, accept_sparse="csr", dtype=dtype, ensure_all_finite=False)


def _ask(member: BaseEstimator, rows: Callable[[Rows], Any], columns: Ints | None, X: Rows) -> Any:
    given = rows(X) if columns is None else rows(X)[:, columns]
    if hasattr(member, "predict_proba"):
        return member.predict_proba(given)
    return member.predict(given)[:, None] == member.classes_  # Bagging counts it as a vote.


def _votes(weights: Sequence[float]) -> list[int] | None:
    """If the ratio is simple, a member is there once for each vote, so that plain means hold."""
    shares = np.divide(weights, np.sum(weights))
    total = lcm(*(Fraction(share).limit_denominator(MOST_VOTES).denominator for share in shares))
    if total > MOST_VOTES or np.abs(shares * total - np.round(shares * total)).max() > 1e-10:
        return None
    return [round(share * total) for share in shares]


def _turns(votes: list[int]) -> list[int]:
    voters = np.flatnonzero(votes)
    return list(voters[class_sequence(np.array(votes, np.float64)[voters], sum(votes))])
