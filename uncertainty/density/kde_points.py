"""A kernel sum at arbitrary points, in any dimension."""

import numpy as np
from scipy.spatial.distance import cdist

from uncertainty.arrays import Floats, log_sum_exp
from uncertainty.density.kde_lattice import log_sum_on_lattice
from uncertainty.density.kernels import KernelSum

BLOCK_TERMS = 2**16  # A block this size stays in the processor's cache.
# Expanding |q − p|² loses about 1e-16 · |q|², so rows beyond this take differences instead.
LARGEST_EXPANDED_SQUARE = 1e5


def log_sum_at(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S at each row of ``queries``."""
    result = log_sum_on_lattice(kernels, queries)
    if (missing := np.isnan(result)).any():
        result[missing] = log_sum_directly(kernels, queries[missing])
    return result


def log_sum_directly(kernels: KernelSum, queries: Floats) -> Floats:
    """ln S by log-sum-exp over every point, a block of queries at a time."""
    exponents = _GaussianTerms(kernels) if kernels.kernel.is_gaussian else _ProductTerms(kernels)
    rows = max(1, BLOCK_TERMS // len(kernels.points))
    result = np.empty(len(queries))
    with np.errstate(over="ignore"):
        for start in range(0, len(queries), rows):
            block = slice(start, start + rows)
            result[block] = log_sum_exp(exponents(queries[block]), axis=1)
    return result


class _ProductTerms:
    """Each point's log-term, summed axis by axis."""

    def __init__(self, kernels: KernelSum) -> None:
        self.kernels = kernels
        self.log_weights = kernels.log_weights

    def __call__(self, queries: Floats) -> Floats:
        total = self.kernels.axis_exponents(queries[:, 0], 0)
        for axis in range(1, queries.shape[1]):
            total += self.kernels.axis_exponents(queries[:, axis], axis)
        total += self.log_weights
        return total


class _GaussianTerms:
    """Each point's log-term, as one matrix product with [q, |q|², 1]."""

    def __init__(self, kernels: KernelSum) -> None:
        self.points, self.rates = kernels.points, kernels.rates
        self.log_weights = kernels.log_weights
        self.limit = LARGEST_EXPANDED_SQUARE * kernels.widths.min() ** 2
        constant = self.rates * (self.points**2).sum(axis=1) + self.log_weights
        self.coefficients = np.vstack([-2 * self.rates * self.points.T, self.rates, constant])

    def __call__(self, queries: Floats) -> Floats:
        squares = np.einsum("ij,ij->i", queries, queries)
        if squares.max() > self.limit:
            return cdist(queries, self.points, "sqeuclidean") * self.rates + self.log_weights
        return np.column_stack([queries, squares, np.ones(len(queries))]) @ self.coefficients
