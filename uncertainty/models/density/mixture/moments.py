"""The arithmetic of EM's two steps, for many training sets at once.

Points are (sets, n, d) and centered; a row of weight 0 takes no part. Responsibilities are
(sets, components, n), and add up to each row's weight.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isqrt
from typing import Self

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.gaussians import log_gaussians, whitening

MOST_FEATURES_TO_EXPAND = 8
# Keeps an emptied component's mean finite.
LEAST_COUNT = 1e-100
BOOTSTRAP_SHARE = 0.632  # Of the rows, in one resample.

OfSets = Callable[[slice], Floats]


@dataclass(frozen=True)
class Moments:
    """From differences to each mean: accurate however tight a component is."""

    data: Floats
    weights: Floats

    def __getitem__(self, sets: Bools | Ints | slice) -> Self:
        return type(self)(self.data[sets], self.weights[sets])

    @property
    def n_features(self) -> int:
        return int(self.data.shape[-1])

    def reduced(self, responsibilities: Floats) -> Floats:
        """All that `statistics` needs of the responsibilities."""
        return responsibilities

    def statistics(self, reduced: Floats, *, packed: bool) -> tuple[Floats, Floats, Floats]:
        """Each component's count, mean and scatter matrix. If ``packed``, its diagonal will do."""
        counts = reduced.sum(axis=-1) + LEAST_COUNT
        means = reduced @ self.data / counts[..., None]
        scatter = np.empty((*counts.shape, 1 if packed else self.n_features, self.n_features))
        for index in range(means.shape[1]):
            offsets, shares = self.data - means[:, index, None], reduced[:, index, None]
            scatter[:, index] = shares @ offsets**2 if packed else (offsets.mT * shares) @ offsets
        return counts, means, scatter

    def log_joint(self, log_weights: Floats, means: Floats, covariances: Floats) -> OfSets:
        """ln(weight · density), (sets, components, n), for one block of sets at a time."""
        whiteners, log_peaks = whitening(covariances)
        parts = self.data, means, whiteners, log_peaks + log_weights
        return lambda sets: np.array(list(map(log_gaussians, *(part[sets] for part in parts))))


class QuadraticMoments(Moments):
    """``data`` holds [1, x, x_i·x_j], which makes each step one matrix product."""

    @property
    def n_features(self) -> int:
        return isqrt(2 * self.data.shape[1]) - 1

    def reduced(self, responsibilities: Floats) -> Floats:
        if (
            self.n_features <= 2
        ):  # BLAS takes longer to rearrange so few rows than to multiply them.
            return np.asarray(np.vecdot(responsibilities[:, :, None], self.data[:, None]))
        return responsibilities @ self.data.mT

    def statistics(self, reduced: Floats, *, packed: bool) -> tuple[Floats, Floats, Floats]:
        d = self.n_features
        counts, sums = reduced[..., 0] + LEAST_COUNT, reduced[..., 1 : d + 1]
        means = sums / counts[..., None]
        i, j = _PAIRS[d]
        central = reduced[..., d + 1 :] - sums.take(i, axis=-1) * means.take(j, axis=-1)
        return counts, means, central.take(_PLACES[d], axis=-1)

    def log_joint(self, log_weights: Floats, means: Floats, covariances: Floats) -> OfSets:
        whiteners, log_peaks = whitening(covariances)
        precisions = whiteners.mT @ whiteners
        linear = np.vecdot(precisions, means[..., None, :])
        constant = log_weights + log_peaks - np.vecdot(linear, means) / 2
        i, j = _PAIRS[self.n_features]
        quadratic = precisions[..., i, j] * _FACTORS[self.n_features]
        coefficients = np.concatenate([constant[..., None], linear, quadratic], axis=-1)
        return lambda sets: coefficients[sets] @ self.data[sets]


def _places(i: Ints, j: Ints, d: int) -> Ints:
    """Where each entry of a symmetric matrix is among the pairs."""
    places = np.empty((d, d), np.intp)
    places[i, j] = places[j, i] = np.arange(len(i))
    return places


_PAIRS = [np.triu_indices(d) for d in range(MOST_FEATURES_TO_EXPAND + 1)]
_PLACES = [_places(i, j, d) for d, (i, j) in enumerate(_PAIRS)]
_FACTORS = [np.where(i == j, -0.5, -1.0) for i, j in _PAIRS]


def without_unused(points: Floats, weights: Floats) -> Iterator[tuple[Ints, Floats, Floats]]:
    """Groups of sets, with their points and weights. A bootstrap's lose most rows of weight 0.

    A set's length does not depend on its batch, since that could change its sums' last digits.
    """
    n = weights.shape[1]
    length = int(BOOTSTRAP_SHARE * n + 2 * n**0.5)  # Six standard deviations to spare.
    is_short = (np.count_nonzero(weights, axis=1) <= length) & (length < n)
    if len(sets := np.flatnonzero(is_short)):
        used_first = np.argsort(weights[sets] == 0, kind="stable")
        rows = used_first[:, :length] + n * sets[:, None]
        yield sets, points.reshape(weights.size, -1).take(rows, axis=0), weights.take(rows)
    if not is_short.any():
        yield np.arange(len(weights)), points, weights
    elif len(sets := np.flatnonzero(~is_short)):
        yield sets, points[sets], weights[sets]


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
