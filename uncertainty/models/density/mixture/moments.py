"""The arithmetic of EM's two steps, for many training sets at once.

Points are (sets, n, d) and centered; a row of weight 0 takes no part. Responsibilities are
(sets, components, n), and add up to each row's weight.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.gaussians import log_gaussians, whitening

MOST_FEATURES_TO_EXPAND = 8
# Keeps an emptied component's mean finite.
LEAST_COUNT = 1e-100


@dataclass(frozen=True)
class Moments:
    """From differences to each mean: accurate however tight a component is."""

    data: Floats
    weights: Floats

    def __getitem__(self, sets: Bools | Ints) -> Self:
        return type(self)(self.data[sets], self.weights[sets])

    @property
    def n_features(self) -> int:
        return int(self.data.shape[-1])

    def statistics(
        self, responsibilities: Floats, *, packed: bool
    ) -> tuple[Floats, Floats, Floats]:
        """Each component's count, mean and scatter matrix. If ``packed``, its diagonal will do."""
        counts = responsibilities.sum(axis=-1) + LEAST_COUNT
        means = responsibilities @ self.data / counts[..., None]
        scatter = np.empty((*counts.shape, 1 if packed else self.n_features, self.n_features))
        for index in range(means.shape[1]):
            offsets, shares = self.data - means[:, index, None], responsibilities[:, index, None]
            scatter[:, index] = shares @ offsets**2 if packed else (offsets.mT * shares) @ offsets
        return counts, means, scatter

    def log_joint(self, log_weights: Floats, means: Floats, covariances: Floats) -> Floats:
        """ln(weight · density), (sets, components, n)."""
        whiteners, log_peaks = whitening(covariances)
        per_set = map(log_gaussians, self.data, means, whiteners, log_peaks + log_weights)
        return np.array(list(per_set))


class QuadraticMoments(Moments):
    """``data`` holds [1, x, x_i·x_j], which makes each step one matrix product."""

    @property
    def n_features(self) -> int:
        return int(np.sqrt(2 * self.data.shape[1])) - 1

    def statistics(
        self, responsibilities: Floats, *, packed: bool
    ) -> tuple[Floats, Floats, Floats]:
        d = self.n_features
        sums = responsibilities @ self.data.swapaxes(1, 2)
        counts = sums[..., 0] + LEAST_COUNT
        means = sums[..., 1 : d + 1] / counts[..., None]
        i, j = _PAIRS[d]
        scatter = np.empty((*means.shape, d))
        central = sums[..., d + 1 :] - sums[..., 1 + i] * means[..., j]
        scatter[..., i, j] = scatter[..., j, i] = central
        return counts, means, scatter

    def log_joint(self, log_weights: Floats, means: Floats, covariances: Floats) -> Floats:
        whiteners, log_peaks = whitening(covariances)
        precisions = whiteners.swapaxes(-1, -2) @ whiteners
        linear = (precisions * means[..., None, :]).sum(axis=-1)
        constant = log_weights + log_peaks - (linear * means).sum(axis=-1) / 2
        i, j = _PAIRS[self.n_features]
        quadratic = precisions[..., i, j] * np.where(i == j, -0.5, -1.0)
        return np.concatenate([constant[..., None], linear, quadratic], axis=-1) @ self.data


_PAIRS = [np.triu_indices(d) for d in range(MOST_FEATURES_TO_EXPAND + 1)]


def moments_of(points: Floats, weights: Floats, *, shrunk: bool) -> Moments:
    """The fastest arithmetic that is accurate: shrinkage outweighs the expansion's rounding."""
    d = points.shape[-1]
    if not shrunk or d > MOST_FEATURES_TO_EXPAND:
        return Moments(points, weights)
    features = np.empty((len(points), (d + 1) * (d + 2) // 2, points.shape[1]))
    columns = features[:, 1 : d + 1]
    features[:, 0], columns[:] = 1.0, points.swapaxes(1, 2)
    for row, (i, j) in enumerate(zip(*_PAIRS[d], strict=True), start=d + 1):
        np.multiply(columns[:, i], columns[:, j], out=features[:, row])
    return QuadraticMoments(features, weights)
