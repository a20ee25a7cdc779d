"""What a fitted regressor says, and how an ensemble gets such members from any regressor."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import validate_data

from uncertainty.arrays import Floats, Rows
from uncertainty.data.frames import name_faults
from uncertainty.errors import InputError, as_input_error
from uncertainty.models.density.base import checked
from uncertainty.models.seeding import fit_seeded, seed_from


class Estimate(NamedTuple):
    """A mean at each point, and if the model has them, the variances of the noise and the mean."""

    mean: Floats
    noise: Floats | None = None
    doubt: Floats | float = 0.0


class Regressed(ABC):
    """One fitted regressor, without validation."""

    @abstractmethod
    def estimate(self, X: Rows) -> Estimate: ...

    def curves(self, X: Rows, seeds: Sequence[int]) -> Floats:
        """Its mean, (1, points), or if it is a posterior, a function from it for each seed."""
        return self.estimate(X).mean[None]


class OwnRegressor(RegressorMixin, BaseEstimator, ABC):
    """A scikit-learn regressor of ours, whose `fit` is a batch of one."""

    is_second_order: ClassVar[bool] = False  # Whether one fit is a posterior.
    random_state: Any = None

    @abstractmethod
    def fit_amounts(self, X: Floats, y: Floats, seeds: Sequence[int]) -> Sequence[Regressed]:
        """One fit to each set of ``X``, (sets, points, features), and ``y``, (sets, points)."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows of numbers, (points, features), and a number for each."""
        name_faults(X)
        with as_input_error():
            points, amounts = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        seeds = [seed_from(self.random_state)]
        (self._member,) = self.fit_amounts(points[None], amounts[None].astype(np.float64), seeds)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The mean of y at each row."""
        queries = checked(self, X)
        return self._member.estimate(queries).mean


@dataclass(frozen=True, eq=False)
class ForeignRegressor(Regressed):
    model: BaseEstimator

    def estimate(self, X: Rows) -> Estimate:
        with as_input_error():
            mean = np.asarray(self.model.predict(X), np.float64)
        if mean.size != X.shape[0] or np.isnan(mean).any():
            raise InputError(f"{type(self.model).__name__} must predict one number for each row.")
        return Estimate(mean.ravel())


def fit_regressors(
    regressor: BaseEstimator, sets: Sequence[tuple[Rows, Floats]], seeds: Sequence[int]
) -> Sequence[Regressed]:
    """One for each set. As for a classifier, its own ``random_state`` holds for all."""
    if not isinstance(regressor, OwnRegressor):
        each = zip(seeds, sets, strict=True)
        return [ForeignRegressor(fit_seeded(regressor, seed, *rows)) for seed, rows in each]
    if regressor.random_state is not None:
        seeds = [seed_from(clone(regressor).random_state)] * len(sets)
    X, y = map(np.array, zip(*sets, strict=True))
    return regressor.fit_amounts(X, y, seeds)


def standard_units(y: Floats) -> tuple[float, float]:
    """The mean and the standard deviation, or 1 if nothing varies."""
    return float(y.mean()), float(y.std()) or 1.0
