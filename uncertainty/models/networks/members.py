"""Trained networks, and distributions over their weights."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp
from typing import Self

import numpy as np

from uncertainty.arrays import LEAST_EXPONENT, Floats, softmax
from uncertainty.data.grid import Grid
from uncertainty.models.base import Member
from uncertainty.models.batched import SecondOrder
from uncertainty.models.networks.body import HIDDEN_LAYERS, Body
from uncertainty.models.networks.scaling import Scaling
from uncertainty.models.networks.training import dropout_mask

POINTS_AT_ONCE = 512  # Their activations stay in the cache.
DRAWS_IN_MEAN = 32


def pieces(n_points: int, at_once: int = POINTS_AT_ONCE) -> Iterator[slice]:
    return (slice(start, start + at_once) for start in range(0, n_points, at_once))


@dataclass(frozen=True, eq=False)
class FittedNetwork(Member):
    """One set of weights. It answers in double precision, which has room for far points."""

    body: Body
    scaling: Scaling
    weights: Floats

    def log_joint(self, X: Floats) -> Floats:
        logits = np.empty((1, self.body.n_classes, len(X)))
        self.write_points([self], X, logits)
        return np.asarray(logits[0])

    @classmethod
    def write_points(cls, members: Sequence[Self], X: Floats, out: Floats) -> None:
        scaling = None
        for member, own in zip(members, out, strict=True):
            if member.scaling is not scaling:
                scaling, inputs = member.scaling, member.scaling.inputs(X)
            for piece in pieces(len(X)):
                own[:, piece] = member.body.logits(member.weights, inputs[piece])

    @classmethod
    def write_grids(cls, members: Sequence[Self], grid: Grid, out: Floats) -> None:
        cls.write_points(members, grid.points, out)


@dataclass(frozen=True, eq=False)
class RandomNetwork(SecondOrder):
    """A distribution over weights. Its mean prediction is that of a fixed set of draws."""

    center: FittedNetwork

    @abstractmethod
    def _draw_weights(self, rng: np.random.Generator) -> Floats: ...

    def draws(self, seeds: Sequence[int]) -> list[Member]:
        return [*self._networks(seeds)]

    def _networks(self, seeds: Sequence[int]) -> list[FittedNetwork]:
        rngs = map(np.random.default_rng, seeds)
        return [replace(self.center, weights=self._draw_weights(rng)) for rng in rngs]

    def log_joint(self, X: Floats) -> Floats:
        networks, n_classes = self._networks(range(DRAWS_IN_MEAN)), self.center.body.n_classes
        mean = np.empty((n_classes, len(X)))
        for piece in pieces(len(X)):
            logits = np.empty((DRAWS_IN_MEAN, *mean[:, piece].shape))
            FittedNetwork.write_points(networks, X[piece], logits)
            mean[:, piece] = softmax(logits, axis=1).mean(axis=0)
        return np.log(np.maximum(mean, exp(LEAST_EXPONENT)))


@dataclass(frozen=True, eq=False)
class DropoutFit(RandomNetwork):
    dropout: float

    def _draw_weights(self, rng: np.random.Generator) -> Floats:
        body, weights = self.center.body, self.center.weights.copy()
        masks = dropout_mask(rng.random((HIDDEN_LAYERS, body.width)), self.dropout)
        for reader, mask in zip(body.layers(weights)[1:], masks, strict=True):
            reader[:, :-1] *= mask
        return weights


@dataclass(frozen=True, eq=False)
class VariationalFit(RandomNetwork):
    deviations: Floats

    def _draw_weights(self, rng: np.random.Generator) -> Floats:
        return self.center.weights + self.deviations * rng.standard_normal(len(self.deviations))
