"""Trained networks, and distributions over their weights."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.models.base import Member
from uncertainty.models.batched import SecondOrder
from uncertainty.models.networks.body import HIDDEN_LAYERS, Body
from uncertainty.models.networks.scaling import Scaling
from uncertainty.models.networks.training import dropout_mask

POINTS_AT_ONCE = 512  # Their activations stay in the cache.


def pieces(n_points: int, at_once: int = POINTS_AT_ONCE) -> Iterator[slice]:
    return (slice(start, start + at_once) for start in range(0, n_points, at_once))


@dataclass(frozen=True, eq=False)
class FittedNetwork(Member):
    """One set of weights. It answers in double precision, which has room for far points."""

    body: Body
    scaling: Scaling
    weights: Floats

    def log_joint(self, X: Floats) -> Floats:
        logits = np.empty((1, self.body.n_outputs, len(X)))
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


@dataclass(frozen=True, eq=False)
class RandomNetwork(SecondOrder):
    """A distribution over weights."""

    center: FittedNetwork

    @abstractmethod
    def _draw_weights(self, rng: np.random.Generator) -> Floats: ...

    def draws(self, seeds: Sequence[int]) -> list[Member]:
        rngs = map(np.random.default_rng, seeds)
        return [replace(self.center, weights=self._draw_weights(rng)) for rng in rngs]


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
