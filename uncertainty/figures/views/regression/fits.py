"""Curves fitted to noisy points on a line, and how their squared error splits."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Legendre
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from uncertainty.arrays import Floats
from uncertainty.data.sampling import Stream, random_stream

WIDTH, GAP = 10.0, (3.0, 7.0)
XS = np.linspace(0, WIDTH, 101)
STRETCHES = {"quiet": GAP[0] >= XS, "gap": (GAP[0] < XS) & (GAP[1] > XS), "noisy": GAP[1] <= XS}
MEMBERS = 25
LENGTH_SCALE = 1.2
_GOLDEN = (5**0.5 - 1) / 2


def true_curve(x: Floats) -> Floats:
    return np.asarray(np.sin(0.9 * x))


def noise_spread(x: Floats) -> Floats:
    """The standard deviation of y around the true curve."""
    return np.interp(x, GAP, (0.15, 0.6))


def training_set(n: int, seed: int, member: int) -> tuple[Floats, Floats]:
    """Points spread evenly outside the gap. A larger set starts with every smaller one."""
    rng, gap = random_stream(seed, Stream.FRESH, member), GAP[1] - GAP[0]
    x = (rng.random() + _GOLDEN * np.arange(n)) % 1 * (WIDTH - gap)
    x[x > GAP[0]] += gap
    return x, true_curve(x) + noise_spread(x) * rng.standard_normal(n)


@dataclass(frozen=True)
class Members:
    """Their values at `XS`, (members, places), and the first one's training points."""

    curves: Floats
    x: Floats
    y: Floats

    @property
    def parts(self) -> dict[str, Floats]:
        """At each place, they add up to the squared error that a member can expect of a new y."""
        return {
            "noise": noise_spread(XS) ** 2,
            "squared_bias": (self.curves.mean(axis=0) - true_curve(XS)) ** 2,
            "variance": self.curves.var(axis=0),
        }

    def means(self, stretch: str) -> dict[str, float]:
        """The parts, averaged over one of `STRETCHES`."""
        return {id_: float(part[STRETCHES[stretch]].mean()) for id_, part in self.parts.items()}


def polynomials(degree: int, n: int, seed: int) -> Members:
    """A member is the least-squares fit to a training set of its own."""
    sets = [training_set(n, seed, member) for member in range(MEMBERS)]
    return Members(np.array([Legendre.fit(x, y, degree)(XS) for x, y in sets]), *sets[0])


def process_draws(n: int, seed: int) -> Members:
    """A member is one function from the posterior, given one training set and the true noise."""
    x, y = training_set(n, seed, 0)
    process = GaussianProcessRegressor(
        RBF(LENGTH_SCALE), alpha=noise_spread(x) ** 2, optimizer=None
    )
    mean, covariance = process.fit(x[:, None], y).predict(XS[:, None], return_cov=True)
    # The symmetric root, so that a member keeps its shape as the slider moves.
    values, vectors = np.linalg.eigh(covariance)
    root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
    normals = random_stream(seed, Stream.MODEL).standard_normal((MEMBERS, len(XS)))
    return Members(mean + normals @ root, x, y)
