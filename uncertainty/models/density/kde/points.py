"""A kernel sum at arbitrary points, in any dimension, from the pairs of a query and a point."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from uncertainty.arrays import (
    LEAST_PLAIN_SUM,
    NEGLIGIBLE_NATS,
    Floats,
    Ints,
    clamped_exp,
    log_sum_exp,
)
from uncertainty.models.density.kde.kernels import LARGEST_EXPANDED_SQUARE, KernelSum
from uncertainty.models.density.kde.patches import PATCH, in_patches

BLOCK_TERMS = 2**16  # A block this size stays in the processor's cache.
FEWEST_ROWS = 16
# Up to this many points, sums along the points are too short for NumPy to be quick.
FEW_POINTS = 40
# If fewer terms than this share matter, picking them out is cheaper than exp of them all.
SPARSE = 0.4
# Below this, exp takes a slower path.
LEAST_QUICK_EXPONENT = -500.0
FEWEST_POINTS_TO_SKIP = 150
TOLERANCE = 1e-12  # The largest share of a sum that may be skipped.


def log_sum_directly(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S at each row of ``queries``."""
    result, reach = np.full(len(queries), np.nan), np.log(len(kernels.points) / TOLERANCE)
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        terms, features, near = expansion(kernels, queries)
        for rows, columns, _ in blocks(terms, features, near, reach):
            result[rows] = terms.log_sums(features.take(rows, axis=0), columns)
        for rows in in_blocks(np.flatnonzero(~np.isfinite(result)), len(kernels.points)):
            result[rows] = log_sum_exp(exponents_by_differences(kernels, queries[rows]), axis=1)
    return result


def expansion(kernels: KernelSum, queries: Floats) -> tuple["_Terms", Floats, Ints]:
    """The terms as products with the queries' features, those, and the rows where that is exact."""
    middle = np.sort(kernels.points[:101], axis=0)[min(len(kernels.points), 101) // 2]
    order: Literal["F", "C"] = "F" if len(middle) == 2 else "C"  # Rows of two are slow.
    points, centered = (
        np.subtract(X, middle, order=order) * kernels.units for X in (kernels.points, queries)
    )
    squares = np.einsum("ij,ij->i", centered, centered)
    near = np.flatnonzero(squares <= LARGEST_EXPANDED_SQUARE * kernels.widths.min() ** 2)
    features = np.ones((len(queries), len(middle) + 2))
    features[:, :-2], features[:, -2] = centered, squares
    terms = _GaussianSum if kernels.kernel.is_gaussian else _StudentSum
    return terms(points, kernels), features, near


def in_blocks(rows: Ints, n_points: int) -> list[Ints]:
    """``rows``, so many at a time that their terms fit the cache."""
    size = max(FEWEST_ROWS, BLOCK_TERMS // n_points)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def blocks(
    terms: "_Terms", features: Floats, rows: Ints, reach: float, rank: int = 1
) -> Iterator[tuple[Ints, Ints | None, Floats | None]]:
    """Some ``rows``, the points that matter to them, and a bound on the exponent of any other.

    The bound is ``reach`` below a point of that ``rank``. None stands for all points.
    """
    n = terms.coefficients.shape[-1]
    if terms.coefficients.shape == (4, n) and n >= FEWEST_POINTS_TO_SKIP and len(rows) >= PATCH:
        for patch, columns, bounds in in_patches(terms.coefficients, features, rows, reach, rank):
            size = max(FEWEST_ROWS, 2 * BLOCK_TERMS // len(columns))
            for start in range(0, len(patch), size):
                yield patch[start : start + size], columns, bounds[start : start + size]
    else:
        yield from ((block, None, None) for block in in_blocks(rows, n))


def exponents_by_differences(kernels: KernelSum, queries: Floats) -> Floats:
    """The logarithm of each term of S, (queries, points)."""
    exponents = np.tile(kernels.log_weights, (len(queries), 1))
    for axis, coordinates in enumerate(queries.T):
        exponents += kernels.kernel.profile(kernels.squares(coordinates, axis))
    return exponents


class _GaussianSum:
    """The exponents are one matrix product with the features [q, |q|², 1]."""

    def __init__(self, points: Floats, kernels: KernelSum) -> None:
        rates = kernels.widths**-2
        constant = kernels.log_weights - rates * np.einsum("ij,ij->i", points, points)
        self.coefficients = np.vstack([2 * rates * points.T, -rates, constant])
        self.reach = NEGLIGIBLE_NATS + np.log(len(points))
        self.sparse: bool | None = None

    def exponents(self, features: Floats, columns: Ints | None) -> Floats:
        chosen = self.coefficients if columns is None else self.coefficients.take(columns, axis=1)
        return features @ chosen

    def log_sums(self, features: Floats, columns: Ints | None) -> Floats:
        if self.coefficients.shape[1] <= FEW_POINTS:
            return log_sum_exp(self.coefficients.T @ features.T, axis=0)
        if self.sparse is None and columns is None:
            self.sparse = self._few_terms_matter(features[:FEWEST_ROWS] @ self.coefficients)
        if self.sparse:
            return self._from_largest_terms(features @ self.coefficients)
        terms = clamped_exp(self.exponents(features, columns), LEAST_QUICK_EXPONENT)
        sums: Floats = np.log(terms @ np.ones(terms.shape[1]))
        if (redo := sums < LEAST_QUICK_EXPONENT + self.reach).any():
            sums[redo] = self._from_largest_terms(self.exponents(features[redo], columns))
        return sums

    def _few_terms_matter(self, exponents: Floats) -> bool:
        top = exponents.max(axis=1, keepdims=True)
        share = np.count_nonzero(exponents > top - self.reach) / exponents.size
        return bool(share < SPARSE or top.max() < LEAST_QUICK_EXPONENT / 2)

    def _from_largest_terms(self, exponents: Floats) -> Floats:
        top = exponents.max(axis=1)
        places = np.flatnonzero(~(exponents < (top - self.reach)[:, None]))
        starts = np.searchsorted(places, np.arange(len(top) + 1) * exponents.shape[1])
        terms = np.exp(exponents.take(places) - top.repeat(starts[1:] - starts[:-1]))
        return np.asarray(np.log(np.add.reduceat(terms, starts[:-1])) + top)


class _StudentSum:
    """Each term is (c^(−1/4) w^(d/4) Π_j (1 + z_j²))^(−4). Each factor is a matrix product."""

    def __init__(self, points: Floats, kernels: KernelSum) -> None:
        rates = np.broadcast_to(kernels.widths**-2, points.T.shape)
        log_weights = kernels.log_weights
        self.largest = log_weights.max()
        powers = [1 + rates * points.T**2, -2 * rates * points.T, rates]
        self.coefficients = np.stack(powers, axis=1)
        self.coefficients[0] *= np.exp((self.largest - log_weights) / 4)

    def exponents(self, features: Floats, columns: Ints | None) -> Floats:
        """NaN in a row where a product overflows. With these tails, all points matter."""
        logs = np.log(self._products(features[:, :-2]))
        logs[logs == np.inf] = np.nan
        return np.asarray(self.largest - 4 * logs)

    def _products(self, queries: Floats) -> Floats:
        features = np.ones((*queries.T.shape, 3))
        features[..., 1], features[..., 2] = queries.T, queries.T**2
        products: Floats = features[0] @ self.coefficients[0]
        for powers, coefficients in zip(features[1:], self.coefficients[1:], strict=True):
            products *= powers @ coefficients
        return products

    def log_sums(self, features: Floats, columns: Ints | None) -> Floats:
        products = self._products(features[:, :-2])
        products *= products
        roots = np.divide(1, products, out=products)
        sums = np.vecdot(roots, roots)
        log_sums = np.log(sums) + self.largest
        return np.where(sums > LEAST_PLAIN_SUM, log_sums, np.nan)


_Terms = _GaussianSum | _StudentSum
