"""A weighted sum of Gaussians with known parameters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from uncertainty.arrays import Floats, log_sum_exp
from uncertainty.density.base import Fitted
from uncertainty.grid import Grid

LOG_2PI = float(np.log(2 * np.pi))


def whitening(covariances: Floats) -> tuple[Floats, Floats]:
    """L⁻¹ for Σ = LLᵀ, and the log of the Gaussian's peak. Leading axes are kept."""
    factors = np.linalg.cholesky(covariances)
    log_peak = -np.log(np.einsum("...ii->...i", factors)).sum(axis=-1)
    return np.linalg.inv(factors), log_peak - covariances.shape[-1] / 2 * LOG_2PI


def log_gaussians(X: Floats, means: Floats, whiteners: Floats, log_peaks: Floats) -> Floats:
    """Each component's log-density at each row of ``X``, (components, points)."""
    result = np.empty((len(means), len(X)))
    with np.errstate(over="ignore"):
        for index, (mean, whitener) in enumerate(zip(means, whiteners, strict=True)):
            white = whitener @ (X.T - mean[:, None])
            result[index] = log_peaks[index] - np.einsum("ij,ij->j", white, white) / 2
    return result


@dataclass(frozen=True)
class Gaussians(Fitted):
    """f(x) = Σ_g weight_g · N(x; mean_g, covariance_g)."""

    weights: Floats  # (components,)
    means: Floats  # (components, features)
    covariances: Floats  # (components, features, features)

    @cached_property
    def _whitening(self) -> tuple[Floats, Floats]:
        whiteners, log_peaks = whitening(self.covariances)
        return whiteners, log_peaks + np.log(self.weights)

    def log_joint(self, X: Floats) -> Floats:
        """ln(weight · density) of each component, (components, points)."""
        return log_gaussians(X, self.means, *self._whitening)

    def log_density(self, X: Floats) -> Floats:
        return log_sum_exp(self.log_joint(X), axis=0)

    def log_density_grid(self, grid: Grid) -> Floats:
        """With L⁻¹ = [[a, 0], [b, c]], −½|L⁻¹δ|² is a product of [1, y, y²] and three rows in x."""
        whiteners, log_peaks = self._whitening
        dx, dy = grid.xs - self.means[:, :1], grid.ys - self.means[:, 1:]
        first, cross = whiteners[:, 0, :1] * dx, whiteners[:, 1, :1] * dx
        second = whiteners[:, 1, 1:] * dy
        in_y = np.stack([np.ones_like(second), second, second**2], axis=-1)
        constant = log_peaks[:, None] - (first**2 + cross**2) / 2
        exponents = in_y @ np.stack([constant, -cross, np.full_like(cross, -0.5)], axis=1)
        return exponents[0] if len(exponents) == 1 else log_sum_exp(exponents, axis=0)
