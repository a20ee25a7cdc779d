"""A kernel sum at arbitrary points, in any dimension, from every pair of a query and a point."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from uncertainty.arrays import LEAST_PLAIN_SUM, NEGLIGIBLE_NATS, Floats, clamped_exp, log_sum_exp
from uncertainty.models.density.kde.kernels import LARGEST_EXPANDED_SQUARE, KernelSum

BLOCK_TERMS = 2**16  # A block this size stays in the processor's cache.
FEWEST_ROWS = 16
# Up to this many points, sums along the points are too short for NumPy to be quick.
FEW_POINTS = 40
# If fewer terms than this share matter, picking them out is cheaper than exp of them all.
SPARSE = 0.4
# Below this, exp takes a slower path.
LEAST_QUICK_EXPONENT = -500.0


def log_sum_directly(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S at each row of ``queries``."""
    result = np.full(len(queries), np.nan)
    rows = max(FEWEST_ROWS, BLOCK_TERMS // len(kernels.points))
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        middle = np.sort(kernels.points[:101], axis=0)[min(len(kernels.points), 101) // 2]
        order: Literal["F", "C"] = "F" if len(middle) == 2 else "C"  # Rows of two are slow.
        points, centered = (
            np.subtract(X, middle, order=order) * kernels.units for X in (kernels.points, queries)
        )
        limit = LARGEST_EXPANDED_SQUARE * kernels.widths.min() ** 2
        near = np.einsum("ij,ij->i", centered, centered) <= limit
        expanded = _GaussianSum if kernels.kernel.is_gaussian else _StudentSum
        inside = centered if near.all() else centered[near]
        result[near] = _in_blocks(expanded(points, kernels), inside, rows)
        if (left := ~np.isfinite(result)).any():
            result[left] = _in_blocks(partial(_by_differences, kernels), queries[left], rows)
    return result


def _in_blocks(function: Callable[[Floats], Floats], queries: Floats, rows: int) -> Floats:
    result = np.empty(len(queries))
    for start in range(0, len(queries), rows):
        result[start : start + rows] = function(queries[start : start + rows])
    return result


def _by_differences(kernels: KernelSum, queries: Floats) -> Floats:
    """Accurate at any distance."""
    return log_sum_exp(exponents_by_differences(kernels, queries), axis=1)


def exponents_by_differences(kernels: KernelSum, queries: Floats) -> Floats:
    """The logarithm of each term of S, (queries, points)."""
    exponents = np.tile(kernels.log_weights, (len(queries), 1))
    for axis, coordinates in enumerate(queries.T):
        exponents += kernels.kernel.profile(kernels.squares(coordinates, axis))
    return exponents


class _GaussianSum:
    """The exponents are one matrix product with [q, |q|², 1]."""

    def __init__(self, points: Floats, kernels: KernelSum) -> None:
        rates = kernels.widths**-2
        constant = kernels.log_weights - rates * np.einsum("ij,ij->i", points, points)
        self.coefficients = np.vstack([2 * rates * points.T, -rates, constant])
        self.reach = NEGLIGIBLE_NATS + np.log(len(points))
        self.sparse: bool | None = None

    def __call__(self, queries: Floats) -> Floats:
        features = np.ones_like(queries, shape=(len(queries), len(self.coefficients)))
        features[:, :-2], features[:, -2] = queries, np.einsum("ij,ij->i", queries, queries)
        if self.coefficients.shape[1] <= FEW_POINTS:
            return log_sum_exp(self.coefficients.T @ features.T, axis=0)
        if self.sparse is None:
            self.sparse = self._few_terms_matter(features[:FEWEST_ROWS] @ self.coefficients)
        if self.sparse:
            return self._from_largest_terms(features @ self.coefficients)
        terms = clamped_exp(features @ self.coefficients, LEAST_QUICK_EXPONENT)
        sums: Floats = np.log(terms @ np.ones(terms.shape[1]))
        if (redo := ~np.isfinite(sums) | (sums < LEAST_QUICK_EXPONENT + self.reach)).any():
            sums[redo] = self._from_largest_terms(features[redo] @ self.coefficients)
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

    def __call__(self, queries: Floats) -> Floats:
        features = np.ones((*queries.T.shape, 3))
        features[..., 1], features[..., 2] = queries.T, queries.T**2
        products = features[0] @ self.coefficients[0]
        for powers, coefficients in zip(features[1:], self.coefficients[1:], strict=True):
            products *= powers @ coefficients
        products *= products
        roots = np.divide(1, products, out=products)
        sums = np.vecdot(roots, roots)
        log_sums = np.log(sums) + self.largest
        return np.where(sums > LEAST_PLAIN_SUM, log_sums, np.nan)
