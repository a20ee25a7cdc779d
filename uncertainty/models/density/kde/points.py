"""A kernel sum at arbitrary points, in any dimension, from the pairs of a query and a point.

On the plane, a block of queries is a patch of neighbors, and skips the Gaussians that are far away.
"""

from math import isqrt
from typing import Literal

import numpy as np

from uncertainty.arrays import (
    LEAST_PLAIN_SUM,
    NEGLIGIBLE_NATS,
    Bools,
    Floats,
    Ints,
    clamped_exp,
    log_sum_exp,
)
from uncertainty.models.density.kde.kernels import LARGEST_EXPANDED_SQUARE, KernelSum

BLOCK_TERMS = 2**16  # A block this size stays in the processor's cache.
FEWEST_ROWS = 16
# Up to this many points, sums along the points are too short for NumPy to be quick.
FEW_POINTS = 40
# If fewer terms than this share matter, picking them out is cheaper than exp of them all.
SPARSE = 0.4
# Below this, exp takes a slower path.
LEAST_QUICK_EXPONENT = -500.0
PATCH, FEWEST_POINTS_TO_SKIP = 80, 300
TOLERANCE = 1e-12  # The largest share of a sum that may be skipped.
T7_OVERFLOW = -2800.0  # A term below this may be lost, as its product overflows.


def log_sum_directly(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S at each row of ``queries``."""
    result = np.full(len(queries), np.nan)
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        terms, centered, is_near = expansion(kernels, queries)
        for rows in in_blocks(kernels, queries, np.flatnonzero(is_near)):
            result[rows] = terms.log_sums(centered.take(rows, axis=0))
        for rows in in_blocks(kernels, queries, np.flatnonzero(~np.isfinite(result))):
            result[rows] = log_sum_exp(exponents_by_differences(kernels, queries[rows]), axis=1)
    return result


def expansion(
    kernels: KernelSum, queries: Floats
) -> tuple["_GaussianSum | _StudentSum", Floats, Bools]:
    """The terms as matrix products, the queries as they take them, and for which that is exact."""
    middle = np.sort(kernels.points[:101], axis=0)[min(len(kernels.points), 101) // 2]
    order: Literal["F", "C"] = "F" if len(middle) == 2 else "C"  # Rows of two are slow.
    points, centered = (
        np.subtract(X, middle, order=order) * kernels.units for X in (kernels.points, queries)
    )
    squares = np.einsum("ij,ij->i", centered, centered)
    is_near = squares <= LARGEST_EXPANDED_SQUARE * kernels.widths.min() ** 2
    if not kernels.kernel.is_gaussian:
        return _StudentSum(points, kernels), np.ascontiguousarray(centered), is_near
    features = np.column_stack([centered, squares, np.ones(len(squares))])
    return _GaussianSum(points, kernels), np.ascontiguousarray(features), is_near


def in_blocks(kernels: KernelSum, queries: Floats, rows: Ints) -> list[Ints]:
    """Those ``rows`` of the queries, in blocks whose terms fit the cache."""
    size = max(FEWEST_ROWS, BLOCK_TERMS // len(kernels.points))
    if _skips(kernels):
        size = min(4 * size, max(size, PATCH))
        width = size * (1 + isqrt(len(rows) // size))
        rows = rows[queries[rows, 0].argsort()]
        for start in range(0, len(rows), width):
            strip = rows[start : start + width]
            strip[:] = strip[queries[strip, 1].argsort()]
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _skips(kernels: KernelSum) -> bool:
    n, d = kernels.points.shape
    return kernels.kernel.is_gaussian and d == 2 and n >= FEWEST_POINTS_TO_SKIP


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
        self.skips, self.columns = _skips(kernels), np.arange(len(points))

    def exponents(self, features: Floats, reach: float, rank: int) -> tuple[Floats, Ints, Floats]:
        """Those of the points that matter, those points, and a bound on any other's exponent."""
        if not self.skips:
            return features @ self.coefficients, self.columns, np.array(-np.inf)
        # The gap between two exponents is quadratic in the offset from the patch's center, so its
        # value, slope and curvature there bound it on the whole patch.
        xs, ys = features[:, 0], features[:, 1]
        left, right, bottom, top = map(float, (xs.min(), xs.max(), ys.min(), ys.max()))
        x, y, wide, high = (left + right) / 2, (bottom + top) / 2, right - left, top - bottom
        parts = [
            [x, y, x * x + y * y, 1],
            [wide / 2, 0, wide * x, 0],
            [0, high / 2, high * y, 0],
            [0, 0, (wide * wide + high * high) / 4, 0],
        ]
        gaps = np.array(parts) @ self.coefficients
        leader = gaps[0].argpartition(-rank)[-rank] if rank > 1 else gaps[0].argmax()
        gaps -= gaps[:, leader, None].copy()
        np.abs(gaps[1:3], out=gaps[1:3])
        gaps[3].clip(0.0, np.inf, out=gaps[3])
        (columns,) = (~(gaps.sum(axis=0) < -reach)).nonzero()
        bounds = features @ self.coefficients[:, leader] - reach
        return features @ self.coefficients.take(columns, axis=1), columns, bounds

    def log_sums(self, features: Floats) -> Floats:
        if len(self.columns) <= FEW_POINTS:
            return log_sum_exp(self.coefficients.T @ features.T, axis=0)
        if self.sparse is None and not self.skips:
            self.sparse = self._few_terms_matter(features[:FEWEST_ROWS] @ self.coefficients)
        if self.sparse:
            return self._from_largest_terms(features @ self.coefficients)
        exponents = self.exponents(features, np.log(len(self.columns) / TOLERANCE), 1)[0]
        terms = clamped_exp(exponents, LEAST_QUICK_EXPONENT)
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

    def exponents(self, queries: Floats, *_: float) -> tuple[Floats, Ints, Floats]:
        """As for Gaussians. These tails are so heavy that all points matter."""
        exponents = self.largest - 4 * np.log(self._products(queries))
        return exponents, np.arange(exponents.shape[1]), self.largest + T7_OVERFLOW

    def _products(self, queries: Floats) -> Floats:
        features = np.ones((*queries.T.shape, 3))
        features[..., 1], features[..., 2] = queries.T, queries.T**2
        products: Floats = features[0] @ self.coefficients[0]
        for powers, coefficients in zip(features[1:], self.coefficients[1:], strict=True):
            products *= powers @ coefficients
        return products

    def log_sums(self, queries: Floats) -> Floats:
        products = self._products(queries)
        products *= products
        roots = np.divide(1, products, out=products)
        sums = np.vecdot(roots, roots)
        log_sums = np.log(sums) + self.largest
        return np.where(sums > LEAST_PLAIN_SUM, log_sums, np.nan)
