"""Dropout, and a learned spread for each logit (Kendall and Gal 2017).

The body has two outputs for each class: the logit's mean, and the logarithm of its spread.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.stats import norm, qmc

from uncertainty.arrays import LEAST_EXPONENT, Floats, Ints, softmax
from uncertainty.models.base import Member
from uncertainty.models.batched import SecondOrder
from uncertainty.models.networks.body import Array, Body, Singles
from uncertainty.models.networks.losses import cross_entropy_slopes
from uncertainty.models.networks.members import pieces
from uncertainty.models.networks.training import BATCH, DropoutObjective, noise, normal

TRAINING_PAIRS, ANSWERING_PAIRS = 4, 16  # Of opposite draws of the noise.
LOG_SPREADS = -8.0, 4.0


def noisy_slopes(outputs: Array, targets: Array, normals: Array) -> Array:
    """Of −ln mean_t softmax(μ + σ ε_t)_y. ``normals`` are (networks, classes, draws, points)."""
    means, log_spreads = np.split(outputs, 2, axis=1)
    offsets, hits = (
        np.exp(log_spreads.clip(*LOG_SPREADS))[:, :, None] * normals,
        targets[:, :, None],
    )
    p = cross_entropy_slopes(means[:, :, None] + offsets, np.zeros_like(hits))
    shares = (p * hits).sum(axis=1, keepdims=True)
    slopes = (p - hits) * (shares / shares.sum(axis=2, keepdims=True))
    return np.concatenate([slopes.sum(axis=2), (slopes * offsets).sum(axis=2)], axis=1)


class LogitNoiseObjective(DropoutObjective):
    def __init__(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int], dropout: float
    ) -> None:
        super().__init__(body, inputs, codes, seeds, dropout)
        rngs = [rng.spawn(1)[0] for rng in self._for_noise]
        self._normals = noise(rngs, (body.n_classes, TRAINING_PAIRS, BATCH), normal)

    def _slopes(self, logits: Singles, targets: Array) -> Singles:
        normals = next(self._normals)
        return noisy_slopes(logits, targets, np.concatenate([normals, -normals], axis=2))


@cache
def _even_normals(n_classes: int) -> Floats:
    """(classes, draws, 1). All points and members share them, so they add no disagreement."""
    half = norm.ppf(qmc.Sobol(n_classes, rng=0).random(ANSWERING_PAIRS)).T
    return np.hstack([half, -half])[..., None]


@dataclass(frozen=True, eq=False)
class NoisyLogits(Member):
    network: Member
    n_classes: int

    def log_joint(self, X: Floats) -> Floats:
        p, normals = np.empty((self.n_classes, len(X))), _even_normals(self.n_classes)
        for piece in pieces(len(X)):
            means, log_spreads = np.split(self.network.log_joint(X[piece])[:, None], 2)
            logits = means + np.exp(log_spreads.clip(*LOG_SPREADS)) * normals
            p[:, piece] = softmax(logits, axis=0).mean(axis=1)
        return np.log(np.maximum(p, np.exp(LEAST_EXPONENT)))


@dataclass(frozen=True, eq=False)
class LogitNoiseFit(SecondOrder):
    networks: SecondOrder
    n_classes: int

    def draws(self, seeds: Sequence[int]) -> list[Member]:
        return [NoisyLogits(one, self.n_classes) for one in self.networks.draws(seeds)]
