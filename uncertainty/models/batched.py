"""Our classifiers without densities, which fit many members at once: networks, and the like."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state

from uncertainty.arrays import Floats, Ints, Labels, softmax
from uncertainty.data.frames import name_faults
from uncertainty.data.labels import encode_labels
from uncertainty.errors import as_input_error
from uncertainty.models.base import Member, checked_training_set
from uncertainty.models.density.base import checked


class SecondOrder(Member):
    """One fit that is a distribution over classifiers. `log_joint` is of its mean prediction."""

    notes: tuple[str, ...] = ()  # On what had to be adjusted.

    @abstractmethod
    def draws(self, seeds: Sequence[int]) -> list[Member]:
        """A classifier for each seed. It depends on no other seed, and is smooth in x."""


class DirichletDraw(Member):
    """A draw from a Dirichlet that is known at every point, so that measures have closed forms."""

    @abstractmethod
    def concentrations(self, X: Floats) -> Floats:
        """α, (classes, points). All draws from one fit give the same."""


class IntegrableDraw(Member):
    """A draw from a posterior that can be averaged over at every point, without sampling noise."""

    @abstractmethod
    def expectations(self, X: Floats) -> Floats:
        """The means of each p(k|x), of the entropy in bits and of 1 − ‖p‖², (classes + 2, points).

        All draws from one fit give the same.
        """


def is_second_order(classifier: object) -> bool:
    """Whether one fit gives many members."""
    return isinstance(classifier, BatchClassifier) and classifier.is_second_order


class BatchClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A scikit-learn classifier whose `fit` is a batch of one."""

    is_second_order: ClassVar[bool] = False  # Whether `fit_members` gives `SecondOrder` ones.
    random_state: Any = None

    @abstractmethod
    def fit_members(
        self, X: Floats, codes: Ints, n_classes: int, seeds: Sequence[int]
    ) -> Sequence[Member]:
        """One fit to each set of ``X``, (sets, points, features), and ``codes``, (sets, points).

        A fit depends on its own set and seed alone, to the last bit. A class may have no point.
        """

    def new_seed(self) -> int:
        """From ``random_state``."""
        with as_input_error():
            return int(check_random_state(self.random_state).randint(2**31 - 1))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows of numbers, (points, features), and their labels."""
        name_faults(X)
        points, labels = checked_training_set(self, X, y, dtype=np.float64)
        self.classes_, codes = encode_labels(labels)
        seed = self.new_seed()
        (self._member,) = self.fit_members(points[None], codes[None], len(self.classes_), [seed])
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """p(k|x), (points, classes)."""
        queries = checked(self, X)
        return softmax(self._member.log_joint(queries), axis=0).T

    def predict(self, X: ArrayLike) -> Labels:
        """The most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
