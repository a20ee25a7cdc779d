"""Laplace's approximation for a softmax of linear functions with standard normal weights."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert
from scipy.optimize import minimize

from uncertainty.arrays import Floats, Ints, log_sum_exp

MOST_COUPLED_CLASSES = 5  # The joint covariance costs the cube of their number.


def are_coupled(n_classes: int) -> bool:
    """Whether the posterior keeps the covariance between classes."""
    return 2 <= n_classes <= MOST_COUPLED_CLASSES


def logit_mixing(n_classes: int) -> Floats:
    """From independent functions to logits, (classes, groups, functions in a group).

    The difference of any two logits gets the functions' own variance. Only differences matter,
    so coupled classes need one function fewer. Groups are independent in the posterior.
    """
    if are_coupled(n_classes):
        return np.asarray(helmert(n_classes).T[:, None, :] / 2**0.5)
    return np.asarray(np.eye(n_classes)[:, :, None] / 2**0.5)


class Normal(NamedTuple):
    """Weights, (functions, features), with the covariance RᵀR for each group's R in ``roots``."""

    mean: Floats
    roots: Floats


@dataclass(frozen=True, eq=False)
class ModeObjective:
    """|w|²/2 − Σ ln softmax(κ · logits)[label] / κ, where logits = offsets + mixing · w·φ(x).

    With κ = 1 that is the negative log-posterior. `learning.py` has the use of a smaller one.
    """

    features: Floats  # φ, (features, points).
    codes: Ints
    mixing: Floats  # As from `logit_mixing`, with the amplitude.
    offsets: Floats  # The prior's mean logits, (classes,).
    kappa: Floats  # (points,)

    def _log_p(self, weights: Floats) -> Floats:
        logits = self.mixing.reshape(len(self.mixing), -1) @ (weights @ self.features)
        logits = (logits + self.offsets[:, None]) * self.kappa
        return np.asarray(logits - log_sum_exp(logits.copy(), axis=0))

    def mode(self, near: Normal | None = None, tolerance: float = 1e-4) -> Floats:
        """The best weights, (functions, features). In the units of a normal ``near`` the posterior,
        the search takes a few steps instead of hundreds.
        """
        features, mixing = self.features, self.mixing.reshape(len(self.mixing), -1)
        own, shape = (self.codes, np.arange(len(self.codes))), (mixing.shape[1], len(features))

        def weights_at(flat: Floats) -> Floats:
            if near is None:
                return flat.reshape(shape)
            steps = np.vecmat(flat.reshape(len(near.roots), -1), near.roots)
            return np.asarray(near.mean + steps.reshape(shape))

        def loss(flat: Floats) -> tuple[float, Floats]:
            log_p = self._log_p(weights := weights_at(flat))
            errors = np.exp(log_p)
            errors[own] -= 1
            gradient = weights + mixing.T @ errors @ features.T
            if near is not None:
                gradient = np.matvec(near.roots, gradient.reshape(len(near.roots), -1))
            return np.vdot(weights, weights) / 2 - (log_p[own] / self.kappa).sum(), gradient.ravel()

        # The curvature is at least about 1, so the mode is no further away than the gradient.
        options = {"gtol": tolerance, "ftol": 0.0}
        best = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
        return weights_at(best.x)

    def bends(self, weights: Floats) -> Floats:
        """Each point's second derivatives by a group's functions, (groups, ·, ·, points)."""
        p = np.exp(self._log_p(weights))
        means = np.einsum("kgi,kn->gin", self.mixing, p)
        products = np.einsum("kgi,kgj,kn->gijn", self.mixing, self.mixing, p)
        return np.asarray((products - means[:, :, None] * means[:, None]) * self.kappa)


def curvature(features: Floats, bends: Floats) -> Floats:
    """The lower triangle of what the points add to the precision of one group's weights."""
    size, count = len(features), len(bends)
    blocks = np.zeros((count, size, count, size))
    for j, i in combinations_with_replacement(range(count), 2):
        if i == j:  # A matrix times its own transpose takes half the time.
            half = features * np.sqrt(np.maximum(bends[i, i], 0))
            blocks[i, :, i] = half @ half.T
        else:
            blocks[i, :, j] = (features * bends[i, j]) @ features.T
    return blocks.reshape(count * size, -1)


def covariance_root(features: Floats, bends: Floats) -> Floats:
    """The symmetric root of the covariance of one group's weights."""
    values, vectors = np.linalg.eigh(curvature(features, bends), UPLO="L")
    vectors *= (1 + np.maximum(values, 0)) ** -0.25
    return np.asarray(vectors @ vectors.T)
