"""A weighted sum of Gaussians with known parameters.

Beyond the plane, a diagonal matrix may be packed into one row: (..., 1, d) for (..., d, d).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ulp
from typing import Self

import numpy as np

from uncertainty.arrays import NEGLIGIBLE_NATS, Floats, exp_below_max, log_sum_exp
from uncertainty.data.density import Fitted
from uncertainty.data.grid import Grid

LOG_2PI = float(np.log(2 * np.pi))
LONGEST_RUN = 16
BLOCK_TERMS = 2**21  # Members times components times cells.
# In nats: how far an exponent may move along a run, and by the rounding of the rows' spacing.
MOST_DRIFT, UNEVENNESS = 200.0, 1e-11


def is_packed(matrices: Floats) -> bool:
    return bool(matrices.shape[-2] < matrices.shape[-1])


def unpacked(matrices: Floats) -> Floats:
    return matrices * np.eye(matrices.shape[-1]) if is_packed(matrices) else matrices


def diagonals(matrices: Floats) -> Floats:
    return matrices[..., 0, :] if is_packed(matrices) else matrices.diagonal(0, -2, -1)


def from_diagonals(values: Floats, *, packed: bool) -> Floats:
    return values[..., None, :] if packed else values[..., None] * np.eye(values.shape[-1])


def whitening(covariances: Floats) -> tuple[Floats, Floats]:
    """L⁻¹ for Σ = LLᵀ, and the log of the Gaussian's peak. Leading axes and packing are kept."""
    if covariances.shape[-1] == 2:
        return _whitening_in_the_plane(covariances)
    d = covariances.shape[-1]
    if is_packed(covariances):
        return covariances**-0.5, -(np.log(diagonals(covariances)).sum(axis=-1) + d * LOG_2PI) / 2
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
    columns, packed = np.ascontiguousarray(X.T), is_packed(whiteners)
    with np.errstate(over="ignore"):
        for index, (mean, whitener) in enumerate(zip(means, whiteners, strict=True)):
            white = columns - mean[:, None]
            white = np.multiply(whitener.T, white, out=white) if packed else whitener @ white
            result[index] = log_peaks[index] - np.einsum("ij,ij->j", white, white) / 2
    return result


@dataclass(frozen=True)
class Gaussians(Fitted):
    """f(x) = Σ_g weight_g · N(x; mean_g, covariance_g)."""

    weights: Floats  # (components,)
    means: Floats  # (components, features)
    covariances: Floats  # (components, features, features), or packed

    @cached_property
    def _whitening(self) -> tuple[Floats, Floats]:
        whiteners, log_peaks = whitening(self.covariances)
        return whiteners, log_peaks + np.log(self.weights)

    def log_joint(self, X: Floats) -> Floats:
        """ln(weight · density) of each component, (components, points)."""
        return log_gaussians(X, self.means, *self._whitening)

    def log_density(self, X: Floats) -> Floats:
        joint = self.log_joint(X)
        return np.asarray(joint[0]) if len(joint) == 1 else log_sum_exp(joint, axis=0)

    def log_density_grid(self, grid: Grid) -> Floats:
        return self._grid_as_batch(grid)

    @classmethod
    def write_grids(
        cls, densities: Sequence[Self], grid: Grid, offsets: Floats, out: Floats
    ) -> None:
        def count(member: int) -> int:
            return len(densities[member].weights)

        for n_components, alike in groupby(sorted(range(len(densities)), key=count), count):
            members = np.array(list(alike))
            size = max(1, BLOCK_TERMS // (n_components * grid.size))
            for block in np.split(members, range(size, len(members), size)):
                with np.errstate(over="ignore", invalid="ignore"):
                    _by_rows_and_columns(
                        [densities[i] for i in block], grid, offsets[block], [out[i] for i in block]
                    )
        for i in np.flatnonzero(~np.isfinite(out.sum(axis=(1, 2)))).tolist():
            out[i] = densities[i].log_density(grid.points).reshape(grid.shape) + offsets[i]


def _by_rows_and_columns(
    mixtures: Sequence[Gaussians], grid: Grid, offsets: Floats, out: Sequence[Floats]
) -> None:
    """With L⁻¹ = [[a, 0], [b, c]], an exponent is ln peak − ((a·δx)² + (b·δx + c·δy)²)/2."""
    whiteners, log_peaks = whitening(np.array([one.covariances for one in mixtures]))
    log_peaks += np.log([one.weights for one in mixtures]) + offsets[:, None]
    means = np.array([one.means for one in mixtures])
    dx, c = grid.xs - means[..., :1], whiteners[..., 1, 1:]
    cross, second = whiteners[..., 1, :1] * dx, c * (grid.ys - means[..., 1:])
    heights = log_peaks[..., None] - ((whiteners[..., 0, :1] * dx) ** 2 + cross**2) / 2
    if means.shape[1] == 1:
        for own, values in zip(out, _exponents(heights, cross, second), strict=True):
            own[:] = values[0]
        return
    step = (grid.y[1] - grid.y[0]) / (grid.shape[0] - 1)
    reach = np.abs(cross).max(axis=-1) + np.abs(second).max(axis=-1)
    slopes = (c[..., 0] * (reach + LONGEST_RUN * step * c[..., 0])).max(axis=1)
    is_even = slopes * ulp(max(map(abs, grid.y))) <= UNEVENNESS
    longest = np.minimum(LONGEST_RUN, 1 + 2 * MOST_DRIFT / np.maximum(slopes * step, 1))
    # Powers of two, so that members can go together.
    runs = 2 ** np.log2(np.where(is_even, longest, 1)).astype(int)
    for run in np.unique(runs):
        alike = np.flatnonzero(runs == run).tolist()
        u = c[alike] * step * (np.arange(run) - (run - 1) / 2)
        _by_runs(heights[alike], cross[alike], second[alike], u, [out[i] for i in alike])


def _by_runs(
    heights: Floats, cross: Floats, second: Floats, u: Floats, out: Sequence[Floats]
) -> None:
    """A run of rows shares the exponentials of its middle. Arrays are (members, components, ...).

    A step u from there in c·δy adds −b·δx·u, which is the same for all runs, and
    −(c·δy + u/2)·u, the same for all columns.
    """
    middles = second[..., :: u.shape[-1]] - u[..., :1]
    shared = _exponents(heights, cross, middles)
    tops = exp_below_max(shared, axis=1, least=-2 * MOST_DRIFT - NEGLIGIBLE_NATS).swapaxes(1, 2)
    by_column = np.exp(-u.mT[..., None] * cross[:, None])
    by_row = np.exp(-u.mT[:, None] * (middles.mT[:, :, None] + u.mT[:, None] / 2), order="C")
    for own, middle, top, columns, rows in zip(out, shared, tops, by_column, by_row, strict=True):
        terms = np.multiply(middle.swapaxes(0, 1)[:, None], columns, order="C")
        sums = np.log(rows[:, :, None] @ terms)[:, :, 0]
        sums += top
        own[:] = sums.reshape(-1, own.shape[1])[: len(own)]


def _exponents(heights: Floats, cross: Floats, second: Floats) -> Floats:
    """heights − cross · second − second²/2, (..., rows, columns), as a matrix product."""
    in_y = np.stack([np.ones_like(second), second, second**2], axis=-1)
    return np.asarray(in_y @ np.stack([heights, -cross, np.full_like(cross, -0.5)], axis=-2))
