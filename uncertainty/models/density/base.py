"""The seam between density estimators and the fast paths: fit many sets, score a grid."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from uncertainty.arrays import Bools, Floats
from uncertainty.data.density import Fitted
from uncertainty.data.frames import name_faults
from uncertainty.data.spread import FEWEST_FOR_OWN_SPREAD, Spreads, measure_spreads
from uncertainty.data.weights import WeightedPoints
from uncertainty.errors import InputError, as_input_error


@dataclass(frozen=True)
class Context:
    """What a density may know beyond its own points. Arrays have a row per training set."""

    subject: str
    spread: Floats
    borrowed: Bools
    resolution: Floats
    inliers: Bools
    size: int  # Of a resample.
    notes: list[str]
    ask_unweighted: "Callable[[], Context] | None" = None

    @classmethod
    def of_class(
        cls, spreads: Spreads, index: int, size: int, subject: str, notes: list[str]
    ) -> Self:
        """The context of one class among those that ``spreads`` describes."""
        own, borrowed = spreads.own[index], spreads.borrowed[index]
        return cls(subject, own, borrowed, spreads.resolution, spreads.inliers[index], size, notes)

    @property
    def unweighted(self) -> "Context":
        """That of the points themselves, each counted once: one row, if the sets share them."""
        return self.ask_unweighted() if self.ask_unweighted else self

    @property
    def rounding_error(self) -> Floats:
        """The standard deviation that rounding to the data's resolution hides."""
        return self.resolution / 12**0.5

    def note(self, predicate: str) -> None:
        """Record an adjustment as a sentence about the subject."""
        self.note_for_all(f"{self.subject} {predicate}.")

    def note_for_all(self, sentence: str) -> None:
        """Record a sentence once, however many classes and sets it holds for."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def note_weak_spread(self, weights: Floats) -> None:
        """Say so if the class is tiny, flat or has outliers."""
        if self.size < FEWEST_FOR_OWN_SPREAD:
            points = "one point" if self.size == 1 else f"{self.size} points"
            self.note(f"has only {points}, too few for a spread of its own")
        elif self.borrowed.any():
            self.note("does not vary along a feature, so it borrows the pooled spread there")
        if weights[~self.inliers].any():
            self.note("has wild values, which are left out of its spread")


class Density(DensityMixin, BaseEstimator, ABC):
    """A scikit-learn density whose `fit` is a batch of one."""

    rests_on_distances: ClassVar[bool] = False

    @abstractmethod
    def fit_many(self, sets: WeightedPoints, context: Context) -> list[Fitted]:
        """Fit each set of weights on its own. Not public API."""

    def _publish(self, fitted: Fitted) -> None:
        """Copy what was learned to public attributes."""

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Learn the density of ``X``, (points, features), and return the estimator."""
        with as_input_error():
            name_faults(X)
            sets = WeightedPoints.of(validate_data(self, X, dtype=np.float64, order="C", copy=True))
        self.notes_: list[str] = []
        spreads = measure_spreads([sets], robust=False)
        context = Context.of_class(spreads, 0, sets.size, "The data", self.notes_)
        (self._fitted,) = self.fit_many(sets, context)
        self._publish(self._fitted)
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log-density in nats, (points,), at each row of ``X``, (points, features)."""
        queries = checked(self, X)
        return self._fitted.log_density(queries)

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The mean log-density of the rows."""
        return float(self.score_samples(X).mean())


def checked(estimator: BaseEstimator, X: ArrayLike) -> Floats:
    """Query rows that match what ``estimator`` was fitted on."""
    check_is_fitted(estimator)
    with as_input_error():
        name_faults(X)
        queries: Floats = validate_data(estimator, X, dtype=np.float64, reset=False)
    return queries


@dataclass(frozen=True)
class _Foreign(Fitted):
    estimator: BaseEstimator

    def log_density(self, X: Floats) -> Floats:
        return np.asarray(self.estimator.score_samples(X), dtype=np.float64)


def fit_many(density: BaseEstimator, sets: WeightedPoints, context: Context) -> list[Fitted]:
    """Fit ``density`` to each set: at once if it is one of ours, or else to each resample."""
    if isinstance(density, Density):
        return density.fit_many(sets.unrounded(), context)
    if not hasattr(density, "score_samples"):
        raise InputError(f"{density!r} is not a density: it needs fit and score_samples.")
    with as_input_error():
        return [_Foreign(clone(density).fit(points)) for points in sets.resampled]
