"""A posterior network (Charpentier et al. 2020): evidence N_k p(z | k) in a learned space.

The body's outputs z are standardized over the batch. There, each class has a few Gaussians with
diagonal covariances, whose parameters are (classes, Gaussians, 2 · dimensions + 1): the means, the
logarithms of the spreads beyond the least one, and the logit of the weight.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import log_softmax

from uncertainty.arrays import Floats, Ints, log_sum_exp
from uncertainty.models.base import Member
from uncertainty.models.networks.body import Array, Body, Singles
from uncertainty.models.networks.losses import LEAST_LOGIT, dirichlet_slopes
from uncertainty.models.networks.members import FittedNetwork, pieces
from uncertainty.models.networks.training import BATCH, Objective

N_GAUSSIANS = 4
LEAST_SPREAD = 0.25  # Without one, a class would shrink to a point and claim endless evidence.
MOST_DIMENSIONS = 6
ADDED_VARIANCE = 1.0  # So that outputs which hardly vary are not blown up.


def n_dimensions(n_classes: int) -> int:
    """A plane, unless that is too tight for so many classes."""
    return min(max(2, n_classes // 2), MOST_DIMENSIONS)


def _terms(z: Array, gaussians: Array) -> tuple[Array, Array, Array]:
    """Each Gaussian's ln(weight · density) at z, (..., dimensions, points), and its parts."""
    d = z.shape[-2]
    spreads = LEAST_SPREAD + np.exp(gaussians[..., d:-1, None])
    offsets = (z[..., None, None, :, :] - gaussians[..., :d, None]) / spreads
    peaks = log_softmax(gaussians[..., -1:], axis=-2) - np.log(spreads).sum(axis=-2)
    terms = peaks - d / 2 * float(np.log(2 * np.pi)) - np.square(offsets).sum(axis=-2) / 2
    return terms, offsets, spreads


def latent_slopes(
    outputs: Array, gaussians: Array, log_counts: Array, targets: Array
) -> tuple[Array, Array]:
    """Of the expected cross-entropy, summed over the points: in the outputs and the Gaussians."""
    scale = np.sqrt(outputs.var(axis=2, keepdims=True) + ADDED_VARIANCE)
    z = (outputs - outputs.mean(axis=2, keepdims=True)) / scale
    terms, offsets, spreads = _terms(z, gaussians)
    top = terms.max(axis=2, keepdims=True)
    shares = np.exp(np.maximum(terms - top, LEAST_LOGIT))
    totals = shares.sum(axis=2, keepdims=True)
    log_evidence = (top + np.log(totals))[:, :, 0] + log_counts
    shares *= dirichlet_slopes(log_evidence, targets, "cross-entropy", 0.0)[:, :, None] / totals
    pulls, sums = shares[:, :, :, None] * offsets, shares.sum(axis=3, keepdims=True)
    of_z, spreads = -(pulls / spreads).sum(axis=(1, 2)), spreads[..., 0]
    of_spreads = ((pulls * offsets).sum(axis=4) - sums) * (1 - LEAST_SPREAD / spreads)
    weights = np.exp(log_softmax(gaussians[..., -1:], axis=2))
    of_weights = sums - weights * sums.sum(axis=2, keepdims=True)
    of_z -= of_z.mean(axis=2, keepdims=True) + z * (of_z * z).mean(axis=2, keepdims=True)
    return of_z / scale, np.concatenate(
        [pulls.sum(axis=4) / spreads, of_spreads, of_weights], axis=3
    )


def _gaussians_in(body: Body, parameters: Array) -> Array:
    shape = *parameters.shape[:-1], body.n_classes, N_GAUSSIANS, -1
    return parameters[..., body.n_weights :].reshape(shape)


class LatentObjective(Objective):
    """The parameters are the weights, and after them the Gaussians'."""

    def __init__(self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]) -> None:
        super().__init__(body, inputs, codes, seeds)
        d, self._body = body.n_outputs, body
        gaussians = np.zeros((len(seeds), body.n_classes, N_GAUSSIANS, 2 * d + 1), np.float32)
        for means, rng in zip(gaussians[..., :d], self._for_noise, strict=True):
            means[:] = rng.normal(0, 0.5, means.shape)
        self.parameters = np.hstack([self.weights, gaussians.reshape(len(seeds), -1)])
        counts = np.array([np.bincount(own, minlength=body.n_classes) for own in codes])
        self._log_counts = _log_counts(counts).astype(np.float32)

    def _slopes(self, logits: Singles, targets: Array) -> Singles:
        gaussians = _gaussians_in(self._body, self.parameters)
        slopes, self._of_gaussians = latent_slopes(logits, gaussians, self._log_counts, targets)
        return slopes

    def gradient(self) -> Singles:
        self.weights[:] = self.parameters[:, : self._body.n_weights]
        of_weights = super().gradient()
        return np.hstack([of_weights, self._of_gaussians.reshape(len(of_weights), -1) / BATCH])


def _log_counts(counts: Ints) -> Floats:
    return np.log(np.maximum(counts, np.exp(LEAST_LOGIT)))[..., None]


@dataclass(frozen=True, eq=False)
class LatentDensity(Member):
    """Its `log_joint` is ln N_k p(z | k). z is standardized over all training rows."""

    encoder: FittedNetwork
    center: Floats
    scale: Floats
    gaussians: Floats
    log_counts: Floats

    @classmethod
    def of(cls, trained: FittedNetwork, X: Floats, codes: Ints) -> Self:
        body = trained.body
        encoder = replace(trained, weights=trained.weights[: body.n_weights])
        outputs = body.logits(encoder.weights, trained.scaling.training_inputs(X).astype(float))
        return cls(
            encoder,
            outputs.mean(axis=1, keepdims=True),
            np.sqrt(outputs.var(axis=1, keepdims=True) + ADDED_VARIANCE),
            _gaussians_in(body, trained.weights),
            _log_counts(np.bincount(codes, minlength=body.n_classes)),
        )

    def log_joint(self, X: Floats) -> Floats:
        z = (self.encoder.log_joint(X) - self.center) / self.scale
        joint = np.empty((len(self.gaussians), len(X)))
        for piece in pieces(len(X)):
            joint[:, piece] = log_sum_exp(_terms(z[:, piece], self.gaussians)[0], axis=1)
        return joint + self.log_counts
