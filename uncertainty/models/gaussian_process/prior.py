"""The prior of variance 1, k = exp(−d²/2), on points that are measured in length scales."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from scipy.spatial.distance import cdist

from uncertainty.arrays import Floats, exp_above
from uncertainty.limits import FLOAT, Work

LEAST_EXPONENT = -200.0  # Products of three such values are still no subnormals, which are slow.
CANDIDATES = 48  # For inducing points, in one round.
WAVES = 128


def kernel(A: Floats, B: Floats) -> Floats:
    """k between the rows of ``A`` and those of ``B``."""
    return exp_above(-0.5 * cdist(A, B, "sqeuclidean"), LEAST_EXPONENT)


@dataclass(frozen=True, eq=False)
class Basis:
    """Features φ(x) = R⁻¹ k(Z, x) with φ(x)·φ(x′) ≈ k(x, x′) among the training points."""

    points: Floats  # Z, the inducing points.
    root: Floats  # R, the lower Cholesky factor of k(Z, Z).

    @classmethod
    def spanning(cls, X: Floats, tolerance: float, most: int) -> tuple[Self, Floats]:
        """A basis and φ(X), (features, points), by a Cholesky factorization with random pivots.

        It grows until no row has more variance than ``tolerance`` left, or to ``most`` features.
        """
        rng = np.random.default_rng(0)
        features, left = np.empty((0, len(X))), np.ones(len(X))
        chosen: list[int] = []
        while len(chosen) < most and left.max() > tolerance:
            Work(memory=features.nbytes + 4 * FLOAT * CANDIDATES * len(X)).require(
                f"A Gaussian process on {len(X):,} rows", "use fewer, or a longer length scale"
            )
            odds = np.where(left > tolerance, left, 0.0)
            rows = np.unique(rng.choice(len(X), CANDIDATES, p=odds / odds.sum()))
            known = features[:, rows]
            block = kernel(X[rows], X[rows]) - known.T @ known
            root, order, rank, _ = dpstrf(block, tol=tolerance, lower=True)
            rank = min(rank, most - len(chosen))
            rows = rows[order[:rank] - 1]
            rest = kernel(X[rows], X) - features[:, rows].T @ features
            new = np.linalg.inv(np.tril(root[:rank, :rank])) @ rest
            features = np.vstack([features, new])
            left -= np.einsum("ij,ij->j", new, new)
            chosen.extend(rows)
        return cls(X[chosen], np.tril(features[:, chosen].T)), features

    def whitened(self, values: Floats) -> Floats:
        """R⁻¹ ``values``: from a function's values at Z to its weights on the features."""
        return np.asarray(solve_triangular(self.root, values, lower=True, check_finite=False))

    def on_kernels(self, weights: Floats) -> Floats:
        """R⁻ᵀ ``weights``: from weights on the features to weights on k(Z, ·)."""
        return np.asarray(solve_triangular(self.root, weights, lower=True, trans="T"))


@dataclass(frozen=True, eq=False)
class Waves:
    """A function from the prior, as random Fourier features: Σ height · cos(frequency·x + phase).

    Each function has frequencies of its own, so that over many the covariance is exactly k.
    Shared ones would tie far places to the data.
    """

    frequencies: Floats
    phases: Floats
    heights: Floats

    @classmethod
    def drawn(cls, rng: np.random.Generator, n_features: int) -> Self:
        # With Rayleigh's heights, the value at a point is exactly normal.
        phases, heights = rng.uniform(0, 2 * np.pi, WAVES), rng.rayleigh(WAVES**-0.5, WAVES)
        return cls(rng.standard_normal((n_features, WAVES)), phases, heights)

    def at(self, X: Floats) -> Floats:
        return np.asarray(np.cos(X @ self.frequencies + self.phases) @ self.heights)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """(rows, columns), by cos(a + b) = cos a cos b − sin a sin b."""
        a = np.outer(ys, self.frequencies[1]) + self.phases
        b = np.outer(self.frequencies[0], xs)
        cosines, sines = np.cos(a) * self.heights, np.sin(a) * self.heights
        return np.asarray(cosines @ np.cos(b) - sines @ np.sin(b))
