"""Gaussian process regression, on the basis that the classifier uses too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from uncertainty.arrays import Floats
from uncertainty.errors import positive_number
from uncertainty.models.gaussian_process.prior import Basis, Waves, kernel
from uncertainty.models.networks.members import pieces
from uncertainty.models.networks.scaling import Scaling
from uncertainty.models.regressors.base import Estimate, OwnRegressor, Regressed, standard_units

LEFT_VARIANCE, MOST_INDUCING = 1e-9, 1000
# The search for the length scale is on few rows, unless so few features keep the basis small.
MOST_SEARCHED, MOST_SEARCHED_ON_A_LINE = 400, 5000
LENGTHS = np.log([0.1, 0.3, 0.8, 2, 6])  # Times √features, in standard deviations.
NOISE_RATIOS = np.geomspace(1e-6, 1e3, 360)  # Of the noise's variance to the prior's.


class Spectrum(NamedTuple):
    """φ(X) = axes · diag(√values) · rows, with orthonormal axes and rows."""

    basis: Basis
    features: Floats
    values: Floats
    axes: Floats

    @classmethod
    def of(cls, points: Floats) -> "Spectrum":
        basis, features = Basis.spanning(points, LEFT_VARIANCE, MOST_INDUCING)
        values, axes = np.linalg.eigh(features @ features.T)
        return cls(basis, features, np.maximum(values, 0), axes)

    def likeliest(self, y: Floats, amplitude: float | None, noise: float | None) -> Floats:
        """−2 ln posterior at the likeliest two variances, and those, unless they are fixed."""
        ratios = np.array([noise / amplitude]) if noise and amplitude else NOISE_RATIOS
        shifted, n = self.values[:, None] + ratios, len(y)
        explained = (self.axes.T @ (self.features @ y)) ** 2 @ (1 / shifted)
        squares = np.maximum(y @ y - explained, 1e-12) / ratios
        scales = np.full(len(ratios), amplitude or (noise / ratios if noise else squares / n))
        determinant = np.log(shifted).sum(axis=0) + (n - len(shifted)) * np.log(ratios)
        # A flat prior on the noise's share. Without it, a few rows are taken to have no noise.
        costs = squares / scales + n * np.log(scales) + determinant
        costs -= 2 * np.log(ratios / (1 + ratios) ** 2)
        return np.array([costs, scales, scales * ratios])[:, costs.argmin()]


@dataclass(frozen=True, eq=False)
class CurvePosterior(Regressed):
    """Its weights on the basis have the covariance ``noise`` · ``root`` · ``root``ᵀ."""

    center: Floats
    lengths: Floats
    level: float
    amplitude: float  # This and the noise are variances.
    noise: float
    spectrum: Spectrum
    y: Floats

    @property
    def _root(self) -> Floats:
        return np.asarray(
            self.spectrum.axes / np.sqrt(self.spectrum.values + self.noise / self.amplitude)
        )

    def _points(self, X: Floats) -> Floats:
        return (X - self.center) / self.lengths

    def _features(self, X: Floats) -> Floats:
        basis = self.spectrum.basis
        return basis.whitened(kernel(basis.points, self._points(X)))

    def estimate(self, X: Floats) -> Estimate:
        root, (mean, doubt) = self._root, np.empty((2, len(X)))
        pull = root.T @ (self.spectrum.features @ self.y)
        for piece in pieces(len(X), 4096):
            features = self._features(X[piece])
            turned, left = root.T @ features, np.maximum(1 - np.square(features).sum(axis=0), 0)
            mean[piece] = self.level + pull @ turned
            doubt[piece] = self.amplitude * left + self.noise * np.square(turned).sum(axis=0)
        return Estimate(mean, np.full(len(X), self.noise), doubt)

    def curves(self, X: Floats, seeds: Sequence[int]) -> Floats:
        """A function from the prior, plus the fit to what it leaves of y (Matheron's rule)."""
        basis, known = self.spectrum[:2]
        root, features, curves = self._root, self._features(X), []
        for rng in map(np.random.default_rng, seeds):
            waves = Waves.drawn(rng, X.shape[1])
            prior = self.amplitude**0.5 * basis.whitened(waves.at(basis.points)) @ known
            rest = self.y - prior - self.noise**0.5 * rng.standard_normal(len(self.y))
            update = root @ (root.T @ (known @ rest)) @ features
            curves.append(self.amplitude**0.5 * waves.at(self._points(X)) + update)
        return np.add(self.level, curves)


@dataclass(eq=False, repr=False)
class GaussianProcessRegressor(OwnRegressor):
    """A Gaussian process around the mean of y, with noise that is the same everywhere.

    The prior's covariance is amplitude² exp(−d² / 2 length_scale²). An ensemble fits it once, and
    its variances are exact. Whatever is ``"auto"`` gets its likeliest value.

    Parameters
    ----------
    length_scale
        In the units of the rows. ``"auto"`` is one multiple of each feature's standard deviation.
    amplitude, noise
        The standard deviations of the curve's prior and of the noise, in the units of y.

    Examples
    --------
    >>> model = GaussianProcessRegressor(1, 1, 0.01).fit([[0], [1], [2]], [0, 3, 0])
    >>> model.predict([[1], [50]]).round(1)
    array([3., 1.])
    """

    is_second_order: ClassVar[bool] = True

    length_scale: float | str = "auto"
    amplitude: float | str = "auto"
    noise: float | str = "auto"

    def fit_amounts(self, X: Floats, y: Floats, seeds: Sequence[int]) -> list[Regressed]:
        return list(map(self._fit_one, X, y))

    def _fixed(self, name: str) -> float | None:
        value = getattr(self, name)
        return None if value == "auto" else positive_number(f"{name}, unless it is 'auto',", value)

    def _fit_one(self, X: Floats, y: Floats) -> CurvePosterior:
        (level, unit), scaling = standard_units(y), Scaling.of(X)
        center, standard = scaling.mean * scaling.unit, (y - level) / unit
        amplitude, noise = (
            one and (one / unit) ** 2 for one in map(self._fixed, ("amplitude", "noise"))
        )
        likeliest = partial(Spectrum.likeliest, amplitude=amplitude, noise=noise)
        if length := self._fixed("length_scale"):
            lengths = np.full(X.shape[1], length)
        else:
            most = MOST_SEARCHED if X.shape[1] > 1 else MOST_SEARCHED_ON_A_LINE
            rows = np.random.default_rng(0).permutation(len(X))[:most]
            lengths = scaling.deviation * scaling.unit * X.shape[1] ** 0.5
            points = (X[rows] - center) / lengths

            def cost(log_length: float) -> float:
                return float(likeliest(Spectrum.of(points / np.exp(log_length)), standard[rows])[0])

            best = int(np.argmin(list(map(cost, LENGTHS))))
            bounds = LENGTHS[max(best - 1, 0)], LENGTHS[min(best + 1, len(LENGTHS) - 1)]
            lengths = lengths * np.exp(
                minimize_scalar(cost, bounds=bounds, options={"xatol": 0.03}).x
            )
        spectrum = Spectrum.of((X - center) / lengths)
        amplitude, noise = likeliest(spectrum, standard)[1:] * unit**2
        return CurvePosterior(center, lengths, level, amplitude, noise, spectrum, y - level)
