"""Our classifiers without densities, which fit many members at once: networks, and the like."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from uncertainty.arrays import LEAST_EXPONENT, Floats, Ints, softmax
from uncertainty.data.sampling import model_seed
from uncertainty.data.weights import Sample, Weights
from uncertainty.models.base import Fit, Member, OwnClassifier
from uncertainty.models.density.base import checked
from uncertainty.models.seeding import seed_from

DRAWS_IN_MEAN = 32


class SecondOrder(Member):
    """One fit that is a distribution over classifiers. `log_joint` is of its mean prediction."""

    notes: tuple[str, ...] = ()  # On what had to be adjusted.

    @abstractmethod
    def draws(self, seeds: Sequence[int]) -> list[Member]:
        """A classifier for each seed. It depends on no other seed, and is smooth in x."""

    def log_joint(self, X: Floats) -> Floats:
        """Unless it is known in closed form, the mean is that of a fixed set of draws."""
        draws = self.draws(range(DRAWS_IN_MEAN))
        total = sum(softmax(one.log_joint(X), axis=0) for one in draws)
        return np.asarray(np.log(np.maximum(total / DRAWS_IN_MEAN, np.exp(LEAST_EXPONENT))))


class BatchClassifier(OwnClassifier):
    """A classifier whose `fit` is a batch of one."""

    is_second_order: ClassVar[bool] = False  # Whether `fit_sets` gives `SecondOrder` ones.
    random_state: Any = None

    @abstractmethod
    def fit_sets(
        self, X: Floats, codes: Ints, n_classes: int, seeds: Sequence[int]
    ) -> Sequence[Member]:
        """One fit to each set of ``X``, (sets, points, features), and ``codes``, (sets, points).

        A fit depends on its own set and seed alone, to the last bit. A class may have no point.
        """

    def fit_members(self, sample: Sample, weights: Weights, seeds: Iterable[int]) -> Fit:
        """See `members.py`. As for any classifier, its own ``random_state`` holds for all."""
        X, codes = map(np.array, zip(*sample.resampled(weights), strict=True))
        seeds = (
            seeds if self.random_state is None else [seed_from(clone(self).random_state)] * len(X)
        )
        fits = self.fit_sets(X, codes, len(sample.classes), list(seeds))
        return fits, [note for fit in fits for note in getattr(fit, "notes", ())]

    def draw_members(self, sample: Sample, count: int, seed: int) -> Fit | None:
        """See `members.py`."""
        if not self.is_second_order:
            return None
        ones = Weights.ones(1, len(sample.codes))
        (fit,), notes = self.fit_members(sample, ones, [model_seed(seed)])
        assert isinstance(fit, SecondOrder)
        return fit.draws([model_seed(seed, 1 + member) for member in range(count)]), notes

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows of numbers, (points, features), and their labels."""
        sample, seeds = self._sample_of(X, y)[0], [seed_from(self.random_state)]
        fits = self.fit_sets(sample.X[None], sample.codes[None], len(self.classes_), seeds)
        (self._member,) = fits
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """p(k|x), (points, classes)."""
        queries = checked(self, X)
        return softmax(self._member.log_joint(queries), axis=0).T
