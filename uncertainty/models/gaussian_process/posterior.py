"""A fitted process: its mean prediction, and functions that are drawn from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Self

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from uncertainty.arrays import Floats, clamped_exp
from uncertainty.data.grid import Grid
from uncertainty.measures.predictions import ExactPredictions
from uncertainty.models.base import Member
from uncertainty.models.batched import SecondOrder
from uncertainty.models.gaussian_process.laplace import logit_mixing
from uncertainty.models.gaussian_process.prior import LEAST_EXPONENT, Basis, Waves, kernel

ROWS_AT_ONCE = 512
NODES = 256  # Of the average over the logits at one point.
TIE = 1e-12
FARTHEST = 1e100  # In length scales. Its square still fits in a float.


@dataclass(frozen=True, eq=False)
class LengthScales:
    """From rows to length scales around the data's center."""

    center: Floats
    lengths: Floats

    def of(self, values: Floats, feature: int | slice = slice(None)) -> Floats:
        with np.errstate(over="ignore"):
            scaled = (values - self.center[feature]) / self.lengths[feature]
        return np.asarray(scaled.clip(-FARTHEST, FARTHEST))


@dataclass(frozen=True, eq=False)
class Posterior(SecondOrder):
    """Logits = offsets + mixing · (w·φ(x) + what φ leaves of the prior), with normal weights w."""

    units: LengthScales
    basis: Basis
    mixing: Floats  # (classes, groups, functions in a group), with the amplitude.
    offsets: Floats  # The prior's mean logits, (classes,).
    mode: Floats  # Of w, (functions, features).
    roots: Floats  # The symmetric root of each group's covariance of w.
    notes: tuple[str, ...] = ()

    @property
    def flat_mixing(self) -> Floats:
        """(classes, functions)."""
        return self.mixing.reshape(len(self.mixing), -1)

    def logits(self, values: Floats) -> Floats:
        """From the functions' values, (functions, ...), to (classes, ...)."""
        logits = np.tensordot(self.flat_mixing, values, 1)
        logits.T[...] += self.offsets
        return logits

    def moments(self, X: Floats) -> tuple[Floats, Floats]:
        """The functions' means, (points, functions), and (points, groups, ·, ·) covariances."""
        features = self.basis.whitened(kernel(self.units.of(X), self.basis.points).T).T
        _, groups, count = self.mixing.shape
        left = np.maximum(1 - np.einsum("ij,ij->i", features, features), 1e-12)
        covariances = np.empty((len(X), groups, count, count))
        for group, root in enumerate(self.roots):
            parts = features @ root.reshape(count, features.shape[1], -1)
            covariances[:, group] = np.einsum("ipw,jpw->pij", parts, parts)
        return features @ self.mode.T, covariances + left[:, None, None, None] * np.eye(count)

    def log_joint(self, X: Floats) -> Floats:
        return np.log(self.expectations(X)[:-2])

    def expectations(self, X: Floats) -> Floats:
        """As in `ExactPredictions`, by quadrature over the normal logits at each point."""
        nodes = _normal_nodes(len(self.mixing))
        # Independent standard normal functions, which favor no class.
        noise = np.tensordot(2**0.5 * logit_mixing(len(self.mixing)), nodes, (0, 0))
        sums, count = np.empty((len(self.mixing) + 2, len(X))), nodes.shape[1]
        size = max(1, ROWS_AT_ONCE * NODES // nodes.size)
        for rows in (slice(start, start + size) for start in range(0, len(X), size)):
            means, covariances = self.moments(X[rows])
            values = np.linalg.cholesky(covariances) @ noise
            values = values.reshape(*means.shape, -1) + means[..., None]
            logits = self.logits(values.swapaxes(0, 1))
            logits -= logits.max(axis=0)
            p = clamped_exp(logits.copy(), LEAST_EXPONENT)
            p /= (totals := p.sum(axis=0))
            nats = np.log(totals).sum(axis=1) - np.vecdot(p, logits).sum(axis=0)
            sums[:-2, rows] = count * _without_ties(p.mean(axis=2), self.logits(means.T))
            sums[-2:, rows] = nats / np.log(2), count - np.vecdot(p, p).sum(axis=0)
        return np.asarray(np.maximum(sums / count, 0.0))

    def draws(self, seeds: Sequence[int]) -> list[Member]:
        return [self._draw(np.random.default_rng(seed)) for seed in seeds]

    def _draw(self, rng: np.random.Generator) -> "Draw":
        """A function from the prior, whose weights u on φ are replaced by mode + root · u.

        The symmetric root does not depend on the basis, so like data give like functions.
        """
        priors = tuple(Waves.drawn(rng, len(self.units.center)) for _ in self.mode)
        values = np.array([prior.at(self.basis.points) for prior in priors])
        before = self.basis.whitened(values.T).T
        after = (self.roots @ before.reshape(len(self.roots), -1, 1)).reshape(before.shape)
        return Draw(self, priors, self.basis.on_kernels((self.mode + after - before).T).T)


def _without_ties(p: Floats, mean_logits: Floats) -> Floats:
    """Far away only rounding tells the probabilities apart, so the mean logit picks the class."""
    (tied,) = np.nonzero(np.ptp(p, axis=0) < TIE)
    p[:, tied] = (1 - TIE) / len(p)
    p[mean_logits[:, tied].argmax(axis=0), tied] += TIE
    return p


@lru_cache(maxsize=4)
def _normal_nodes(n_classes: int) -> Floats:
    """Evenly spread normal points, (classes, nodes), in which every class takes every part."""
    count = max(8, NODES // n_classes)
    base = ndtri(qmc.Halton(n_classes, rng=0).random(count)).T
    if n_classes == 2:  # Only the difference matters, and quantiles spread it best.
        base = np.outer([1, -1], ndtri(0.5 + (np.arange(count) + 0.5) / (2 * count)))
    nodes = np.hstack([np.roll(base, shift, axis=0) for shift in range(n_classes)])
    nodes -= nodes.mean()
    values, vectors = np.linalg.eigh(nodes @ nodes.T / nodes.shape[1])
    return np.asarray((vectors / np.sqrt(np.maximum(values, 1e-9))) @ vectors.T @ nodes)


@dataclass(frozen=True, eq=False)
class Draw(Member):
    """One function from the posterior: one from the prior, plus kernels at the inducing points."""

    posterior: Posterior
    priors: tuple[Waves, ...]
    updates: Floats  # (functions, inducing points)

    says = ExactPredictions

    def closed_form(self, X: Floats) -> Floats:
        return self.posterior.expectations(X)

    def log_joint(self, X: Floats) -> Floats:
        out = np.empty((1, len(self.posterior.mixing), len(X)))
        self.write_points([self], X, out)
        return np.asarray(out[0])

    @classmethod
    def write_points(cls, members: Sequence[Self], X: Floats, out: Floats) -> None:
        for fit, places in groupby(range(len(members)), lambda place: members[place].posterior):
            own = list(places)
            for start in range(0, len(X), ROWS_AT_ONCE):
                rows = slice(start, start + ROWS_AT_ONCE)
                points = fit.units.of(X[rows])
                kernels = kernel(fit.basis.points, points)
                for place in own:
                    draw = members[place]
                    values = draw.updates @ kernels + [prior.at(points) for prior in draw.priors]
                    out[place, :, rows] = fit.logits(values)

    @classmethod
    def write_grids(cls, members: Sequence[Self], grid: Grid, out: Floats) -> None:
        """The kernel is a product of one factor for the row and one for the column."""
        for fit, places in groupby(range(len(members)), lambda place: members[place].posterior):
            xs, ys = fit.units.of(grid.xs, 0), fit.units.of(grid.ys, 1)
            across = kernel(fit.basis.points[:, :1], xs[:, None])
            down = kernel(ys[:, None], fit.basis.points[:, 1:])
            for place in places:
                values = [
                    ((down * update) @ across + prior.on_grid(xs, ys)).ravel()
                    for prior, update in zip(
                        members[place].priors, members[place].updates, strict=True
                    )
                ]
                out[place] = fit.logits(np.array(values))
