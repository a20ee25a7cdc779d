"""A network that gives a Dirichlet at every point, and draws from it that are smooth in x.

A draw keeps one uniform number u_k a class, and its weight for class k is the u_k-quantile of
Gamma(α_k(x)). Normalized, these are Dirichlet at every x. The logarithm of quantile / α is smooth
in 1/√α, which lies between 0 and 1, so a short Chebyshev series stands in for the slow quantile.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander
from scipy.special import gammaincinv

from uncertainty.arrays import Floats
from uncertainty.measures.predictions import DirichletPredictions
from uncertainty.models.base import Member
from uncertainty.models.batched import SecondOrder
from uncertainty.models.networks.losses import evidence_of
from uncertainty.models.networks.members import pieces

DEGREE = 11
NODES = chebpts1(DEGREE + 1)
ALPHA_AT_NODES = 4 / (NODES + 1) ** 2
TO_SERIES = np.linalg.inv(chebvander(NODES, DEGREE)).T
POINTS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class DirichletFit(SecondOrder):
    """α = 1 + exp(z), of a network's logits z."""

    network: Member
    n_classes: int

    def concentrations(self, X: Floats) -> Floats:
        return 1 + evidence_of(self.network.log_joint(X))

    def log_joint(self, X: Floats) -> Floats:
        return np.log(self.concentrations(X))

    def draws(self, seeds: Sequence[int]) -> list[Member]:
        uniforms = (np.random.default_rng(seed).uniform(1e-12, 1, self.n_classes) for seed in seeds)
        return [QuantileDraw(self, quantile_series(own)) for own in uniforms]


def quantile_series(uniforms: Floats) -> Floats:
    """The coefficients, (classes, DEGREE + 1), of ln(quantile / α) in 2/√α − 1."""
    quantiles = gammaincinv(ALPHA_AT_NODES, uniforms[:, None])
    return np.asarray(np.log(quantiles / ALPHA_AT_NODES) @ TO_SERIES)


@dataclass(frozen=True, eq=False)
class QuantileDraw(Member):
    fit: DirichletFit
    series: Floats

    says = DirichletPredictions

    def closed_form(self, X: Floats) -> Floats:
        return self.fit.concentrations(X)

    def log_joint(self, X: Floats) -> Floats:
        joint = np.empty((1, len(self.series), len(X)))
        self.write_points([self], X, joint)
        return np.asarray(joint[0])

    @classmethod
    def write_points(cls, members: Sequence[Self], X: Floats, out: Floats) -> None:
        for piece in pieces(len(X), POINTS_AT_ONCE):
            fit = None
            for member, own in zip(members, out, strict=True):
                if member.fit is not fit:
                    fit, alpha = member.fit, member.closed_form(X[piece])
                    log_alpha, basis = np.log(alpha), chebvander(2 / np.sqrt(alpha) - 1, DEGREE)
                own[:, piece] = log_alpha + (basis @ member.series[:, :, None])[:, :, 0]
