"""A weighted sum of Gaussians with known parameters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from uncertainty.arrays import NEGLIGIBLE_NATS, Floats, exp_of_gaps, log_sum_exp
from uncertainty.density.base import Fitted
from uncertainty.grid import Grid

LOG_2PI = float(np.log(2 * np.pi))


def whitening(covariances: Floats) -> tuple[Floats, Floats]:
    """L⁻¹ for Σ = LLᵀ, and the log of the Gaussian's peak. Leading axes are kept."""
    if covariances.shape[-1] == 2:
        return _whitening_in_the_plane(covariances)
    d, variances = covariances.shape[-1], np.einsum("...ii->...i", covariances)
    if (variances > 0).all() and np.count_nonzero(covariances) == variances.size:  # Diagonal.
        log_peak = -(np.log(variances).sum(axis=-1) + d * LOG_2PI) / 2
        return variances[..., None] ** -0.5 * np.eye(d), log_peak
    factors = np.linalg.cholesky(covariances)
    log_peak = -np.log(np.einsum("...ii->...i", factors)).sum(axis=-1)
    return np.linalg.inv(factors), log_peak - d / 2 * LOG_2PI


def _whitening_in_the_plane(covariances: Floats) -> tuple[Floats, Floats]:
    """In closed form, since LAPACK's overhead per matrix would rule a small EM step."""
    slope = covariances[..., 1, 0] / covariances[..., 0, 0]
    along_x = 1 / np.sqrt(covariances[..., 0, 0])
    along_y = 1 / np.sqrt(covariances[..., 1, 1] - slope * covariances[..., 1, 0])
    whiteners = np.zeros(covariances.shape)
    whiteners[..., 0, 0], whiteners[..., 1, 1] = along_x, along_y
    whiteners[..., 1, 0] = -slope * along_y
    return whiteners, np.log(along_x * along_y) - LOG_2PI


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
        with np.errstate(over="ignore", invalid="ignore"):
            values = self._by_rows_and_columns(grid)
        return values if np.isfinite(values).all() else super().log_density_grid(grid)

    def _by_rows_and_columns(self, grid: Grid) -> Floats:
        """With L⁻¹ = [[a, 0], [b, c]], −½|L⁻¹δ|² is a product of [1, y, y²] and three rows in x."""
        whiteners, log_peaks = self._whitening
        dx, dy = grid.xs - self.means[:, :1], grid.ys - self.means[:, 1:]
        first, cross = whiteners[:, 0, :1] * dx, whiteners[:, 1, :1] * dx
        second = whiteners[:, 1, 1:] * dy
        in_y, in_x = np.ones((*dy.shape, 3)), np.full((len(dx), 3, dx.shape[1]), -0.5)
        in_y[..., 1], in_y[..., 2] = second, second**2
        in_x[:, 0], in_x[:, 1] = log_peaks[:, None] - (first**2 + cross**2) / 2, -cross
        exponents = in_y @ in_x
        if len(exponents) == 1:
            return np.asarray(exponents[0])
        top: Floats = exponents.max(axis=0)
        exponents -= top
        # On most of a map all components but one or two are negligible, and need no exp.
        sums = exp_of_gaps(exponents, -NEGLIGIBLE_NATS).sum(axis=0)
        top += np.log(sums, out=np.zeros_like(sums), where=sums > 1)
        return top
