"""Classifiers by Bayes' rule, p(k|x) = N_k f_k(x) / Σ_c N_c f_c(x), and the seam that fits many."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from uncertainty.arrays import Floats, Labels, Rows, log_sum_exp, softmax
from uncertainty.data.density import Fitted
from uncertainty.data.frames import name_faults
from uncertainty.data.grid import Grid
from uncertainty.data.labels import encode_labels, refuse_missing_labels
from uncertainty.data.spread import measure_spreads
from uncertainty.data.weights import Sample, WeightedPoints, Weights
from uncertainty.errors import as_input_error
from uncertainty.measures.predictions import CountPredictions, Predictions
from uncertainty.models.density.base import Context, checked

Item = TypeVar("Item")


class Member(ABC):
    """One fitted classifier, without validation."""

    says: ClassVar[type[Predictions]] = Predictions

    @abstractmethod
    def log_joint(self, X: Rows) -> Floats:
        """Log-weights that normalize to p(k|x), (classes, points). With counts, ln N_k f_k."""

    def closed_form(self, X: Rows) -> Floats:
        """What `says` needs beside the members' answers. All draws from one fit give the same."""
        return np.empty((0, len(X)))

    @classmethod
    def write_grids(cls, members: Sequence[Self], grid: Grid, out: Floats) -> None:
        """`write_points` at the grid's points, for which a model may have a quicker way."""
        cls.write_points(members, grid.points, out)

    @classmethod
    def write_points(cls, members: Sequence[Self], X: Rows, out: Floats) -> None:
        """`log_joint` of members of one ensemble, (members, classes, points)."""
        for member, own in zip(members, out, strict=True):
            own[:] = member.log_joint(X)

    def log_joint_grid(self, grid: Grid, n_classes: int) -> Floats:
        joint = np.empty((n_classes, grid.shape[0] * grid.shape[1]))
        self.write_grids([self], grid, joint[None])
        return joint


Fit = tuple[Sequence[Member], Sequence[str]]  # Members, and notes on what had to be adjusted.


@dataclass(frozen=True)
class BayesMember(Member):
    """A density and a count per class."""

    densities: tuple[Fitted, ...]
    counts: Floats

    says = CountPredictions

    def log_density(self, X: Floats) -> Floats:
        """ln f_k, (classes, points)."""
        return np.array([density.log_density(X) for density in self.densities])

    def log_joint(self, X: Floats) -> Floats:
        return self.log_density(X) + np.log(self.counts)[:, None]

    @classmethod
    def write_points(cls, members: Sequence[Self], X: Floats, out: Floats) -> None:
        log_counts = np.log([member.counts for member in members])
        for code in range(out.shape[1]):
            for run, densities in runs_of_one_type([one.densities[code] for one in members]):
                densities[0].write_points(densities, X, log_counts[run, code], out[run, code])

    @classmethod
    def write_grids(cls, members: Sequence[Self], grid: Grid, out: Floats) -> None:
        log_counts = np.log([member.counts for member in members])
        maps = out.reshape(*log_counts.shape, *grid.shape, copy=False)
        for code in range(maps.shape[1]):
            for run, densities in runs_of_one_type([one.densities[code] for one in members]):
                densities[0].write_grids(densities, grid, log_counts[run, code], maps[run, code])


def runs_of_one_type(items: Sequence[Item]) -> Iterator[tuple[slice, Sequence[Item]]]:
    """The places of neighbors that have the same type, and those neighbors."""
    start = 0
    for _, alike in groupby(items, type):
        run = slice(start, start := start + len(list(alike)))
        yield run, items[run]


class OwnClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A scikit-learn classifier of ours. It takes complete rows of numbers."""

    def _sample_of(self, X: ArrayLike, y: ArrayLike) -> tuple[Sample, Weights]:
        name_faults(X)
        points, labels = checked_training_set(self, X, y, dtype=np.float64)
        self.classes_, codes = encode_labels(labels)
        return Sample(points, codes, self.classes_), Weights.ones(1, len(codes))

    def predict(self, X: ArrayLike) -> Labels:
        """The most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class BayesClassifier(OwnClassifier):
    """A classifier with a density per class, whose `fit` is a batch of one."""

    @abstractmethod
    def _fit_densities(
        self, samples: list[WeightedPoints], contexts: list[Context], classes: Labels
    ) -> list[tuple[Fitted, ...]]:
        """From each class's points to each set's densities."""

    def fit_members(self, sample: Sample, weights: Weights, seeds: Iterable[int]) -> Fit:
        """See `members.py`. A batch shares one density, so ``seeds`` have no say."""
        return self._repeatable()._fit_many(sample, weights)

    def _fit_many(self, sample: Sample, weights: Weights) -> tuple[list[BayesMember], list[str]]:
        members: list[BayesMember] = []
        notes: list[str] = []
        for samples in sample.by_class(weights):
            contexts = class_contexts(samples, sample.classes, notes)
            counts = np.column_stack([one.weights.sum(axis=1) for one in samples])
            fits = self._fit_densities(samples, contexts, sample.classes)
            members += map(BayesMember, fits, counts)
        return members, notes

    def _repeatable(self) -> Self:
        """This classifier, or a copy of it if its fit depends on an open ``random_state``."""
        return self

    def _publish(self, member: BayesMember) -> None:
        """Copy what was learned to public attributes."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn each class's density and share. ``notes_`` lists what had to be adjusted."""
        (self._member,), self.notes_ = self._fit_many(*self._sample_of(X, y))
        self.priors_ = self._member.counts / self._member.counts.sum()
        self._publish(self._member)
        return self

    def class_log_density(self, X: ArrayLike) -> Floats:
        """ln f_k(x), (points, classes)."""
        queries = checked(self, X)
        return self._member.log_density(queries).T

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """ln p(k|x), exact also where p(k|x) underflows."""
        joint = self.class_log_density(X) + np.log(self.priors_)
        joint -= joint.max(axis=1, keepdims=True)
        return np.asarray(joint - log_sum_exp(joint.copy(), axis=1)[:, None])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """p(k|x), (points, classes)."""
        return softmax(self.class_log_density(X) + np.log(self.priors_), axis=1)


def class_contexts(
    samples: list[WeightedPoints], classes: Labels, notes: list[str]
) -> list[Context]:
    """Each class's context. Weak spreads go into ``notes``."""
    samples = [one.unrounded() for one in samples]
    spreads, contexts = measure_spreads(samples), []
    plain = cache(lambda: measure_spreads([one.unweighted() for one in samples]))

    def unweighted(code: int) -> Context:
        return Context.of_class(plain(), code, samples[code].points.shape[1], "", [])

    for code, label in enumerate(classes):
        context = Context.of_class(spreads, code, samples[code].size, f"Class {label}", notes)
        contexts.append(replace(context, ask_unweighted=partial(unweighted, code)))
        contexts[-1].note_weak_spread(samples[code].weights)
    return contexts


def member_of(classifier: BayesClassifier) -> BayesMember:
    """The densities and counts that a fitted classifier has learned."""
    return classifier._member


def checked_training_set(
    estimator: BaseEstimator, X: ArrayLike, y: ArrayLike, **checks: Any
) -> tuple[Any, Labels]:
    """Rows and labels as arrays. ``checks`` go to scikit-learn's ``validate_data``."""
    if isinstance(y, list | tuple):
        refuse_missing_labels(y)
    with as_input_error():
        points, labels = validate_data(estimator, X, y, **checks)
        check_classification_targets(labels)
    return points, labels
