"""Least squares on a polynomial of the features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.errors import InputError, whole_number
from uncertainty.limits import FLOAT, Work
from uncertainty.models.cost import PRODUCT
from uncertainty.models.networks.scaling import Scaling
from uncertainty.models.regressors.base import Estimate, OwnRegressor, Regressed

MOST_DEGREE = 20
FARTHEST = 1e6  # In standard deviations. No square of a power overflows from here.


def _terms(scaling: Scaling, degree: int, X: Floats) -> Floats:
    """(terms, points). scikit-learn's `PolynomialFeatures` takes longer than all the rest."""
    inputs = scaling.inputs(X).T.clip(-FARTHEST, FARTHEST)
    factors = np.array(list(combinations_with_replacement(range(len(inputs)), degree))).T
    terms: Floats = inputs[factors[0]]
    for factor in factors[1:]:
        terms *= inputs[factor]
    return terms


@dataclass(frozen=True, eq=False)
class FittedPolynomial(Regressed):
    scaling: Scaling
    degree: int
    coefficients: Floats
    level: float

    def estimate(self, X: Floats) -> Estimate:
        return Estimate(self.level + self.coefficients @ _terms(self.scaling, self.degree, X))


@dataclass(eq=False, repr=False)
class PolynomialRegressor(OwnRegressor):
    """The polynomial of least squared error, with all products of the features up to a degree.

    Examples
    --------
    >>> PolynomialRegressor(2).fit([[0], [1], [2]], [0, 1, 4]).predict([[3]]).round(6)
    array([9.])
    """

    degree: int = 3

    def fit_amounts(self, X: Floats, y: Floats, seeds: Sequence[int]) -> list[Regressed]:
        (count, n, d), degree = X.shape, whole_number("degree", self.degree, least=1)
        if degree > MOST_DEGREE:
            raise InputError(f"degree must be at most {MOST_DEGREE}: use a lower degree.")
        size = comb(d + degree, degree)
        Work(count * 10 * n * size**2 * PRODUCT, 3 * FLOAT * max(n, 2000) * size).require(
            f"A polynomial of degree {degree} in {d:,} features", "use a lower degree"
        )
        fits: list[Regressed] = []
        for rows, amounts in zip(X, y, strict=True):
            scaling, level = Scaling.of(rows), float(amounts.mean())
            terms = _terms(scaling, degree, rows).T
            fits.append(
                FittedPolynomial(scaling, degree, np.linalg.lstsq(terms, amounts - level)[0], level)
            )
        return fits
