"""A Gaussian at the mode of a network's posterior, and the network made linear in its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from uncertainty.arrays import Floats, softmax
from uncertainty.models.base import Member
from uncertainty.models.batched import SecondOrder
from uncertainty.models.networks.body import Body
from uncertainty.models.networks.members import FittedNetwork, pieces


def _signals(body: Body, weights: Floats, inputs: Floats) -> list[Floats]:
    """What each layer reads, with its row of ones, (units + 1, points)."""
    signals = [inputs.T]
    for layer in body.layers(weights)[:-1]:
        signals.append(np.vstack([np.maximum(layer @ signals[-1], 0), np.ones(len(inputs))]))
    return signals


def jacobian(body: Body, weights: Floats, inputs: Floats) -> Floats:
    """The logits' slopes in the weights, (points, classes, n_weights)."""
    whole = np.empty((len(inputs), body.n_classes, body.n_weights))
    slopes = np.broadcast_to(np.eye(body.n_classes), (len(inputs), body.n_classes, body.n_classes))
    steps = zip(
        body.layers(weights), body.layers(whole), _signals(body, weights, inputs), strict=True
    )
    for layer, own, signal in reversed(list(steps)):
        np.multiply(slopes[..., None], signal.T[:, None, None], out=own)
        slopes = (slopes @ layer[:, :-1]) * (signal[:-1].T > 0)[:, None]
    return whole


@dataclass(frozen=True, eq=False)
class LaplaceFit(SecondOrder):
    """``root`` is the upper Cholesky factor of the prior's precision plus the Gauss–Newton one."""

    mode: FittedNetwork
    root: Floats

    @classmethod
    def of(cls, mode: FittedNetwork, inputs: Floats) -> Self:
        precision = np.diag(mode.body.prior_deviations.astype(np.float64) ** -2)
        for piece in pieces(len(inputs)):
            slopes = jacobian(mode.body, mode.weights, inputs[piece])
            p = softmax(mode.body.logits(mode.weights, inputs[piece]), axis=0).T[..., None]
            # Jᵀ(diag p − ppᵀ)J is the covariance of J's rows under p.
            rows = np.vstack(np.sqrt(p) * (slopes - (p * slopes).sum(axis=1, keepdims=True)))
            precision += rows.T @ rows
        return cls(mode, cholesky(precision, overwrite_a=True))

    def draws(self, seeds: Sequence[int]) -> list[Member]:
        normals = (np.random.default_rng(seed).standard_normal(len(self.root)) for seed in seeds)
        offsets = (solve_triangular(self.root, one, check_finite=False) for one in normals)
        return [LinearizedNetwork(self.mode, offset) for offset in offsets]


@dataclass(frozen=True, eq=False)
class LinearizedNetwork(Member):
    """f(x; mode) + J(x) · offset. The network itself would be wild that far from its mode."""

    mode: FittedNetwork
    offset: Floats

    def log_joint(self, X: Floats) -> Floats:
        body, weights, inputs = self.mode.body, self.mode.weights, self.mode.scaling.inputs(X)
        logits = np.empty((body.n_classes, len(X)))
        layers, offsets = body.layers(weights), body.layers(self.offset)
        for piece in pieces(len(X)):
            first, *signals = _signals(body, weights, inputs[piece])
            change = offsets[0] @ first
            for layer, offset, signal in zip(layers[1:], offsets[1:], signals, strict=True):
                change = offset @ signal + layer[:, :-1] @ (change * (signal[:-1] > 0))
            logits[:, piece] = layers[-1] @ signals[-1] + change
        return logits
