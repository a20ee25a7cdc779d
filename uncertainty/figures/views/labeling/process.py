"""`GaussianProcess` with a fixed amplitude, for two classes and many small training sets at once.

One rule needs 3,000 fits. With their measures they take 1 s here, whereas the fits alone take 19 s
with `GaussianProcess` and 13 s with scikit-learn. Every array has the sets along its first axis.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import entr, expit, exprel

from uncertainty.arrays import Floats, Ints

LENGTH_SCALE, AMPLITUDE = 1.5, 3.0
TOLERANCE = 1e-3  # Of the last step, in the logits. The error after it is about its square.
_NODES, _WEIGHTS = hermegauss(16)


def covariance(A: Floats, B: Floats) -> Floats:
    """The prior's, between the logits at (..., a, 2) and at (..., b, 2), as (..., a, b)."""
    squares = sum((A[..., :, None, k] - B[..., None, :, k]) ** 2 for k in range(2))
    return np.asarray(AMPLITUDE**2 * np.exp(squares / (-2 * LENGTH_SCALE**2)))


@dataclass(frozen=True)
class Posteriors:
    """Laplace's approximation. A logit's mean is ``weights`` times its prior covariances."""

    weights: Floats  # (sets, n)
    precision: Floats  # (K + W⁻¹)⁻¹, (sets, n, n)

    @classmethod
    def fitted(cls, prior: Floats, codes: Ints, start: Floats) -> Self:
        """By Newton's method from the weights ``start``."""
        weights, identity = start, np.eye(codes.shape[1])
        while True:
            p = expit(logits := np.matvec(prior, weights))
            noise = 1 / (p * (1 - p))
            system, target = prior + noise[:, None] * identity, logits + (codes - p) * noise
            step = np.linalg.solve(system, target[..., None])[..., 0] - weights
            reach = np.abs(np.matvec(prior, step)).max(axis=1, keepdims=True)
            if not (reach > TOLERANCE).any():
                return cls(weights + step, np.linalg.inv(system))
            # A surprising label makes a whole step overshoot. This share of it always gains.
            weights = weights + step / exprel(np.log1p(reach))

    def measures(self, across: Floats) -> dict[str, Floats]:
        """The entropy's split in bits, by Gauss-Hermite quadrature over each logit.

        ``across`` is the prior's covariance between training points and others, (sets, n, points).
        """
        spreads = np.sqrt(AMPLITUDE**2 - (across * (self.precision @ across)).sum(axis=1))
        logits = np.vecmat(self.weights, across)[..., None] + spreads[..., None] * _NODES
        odds, shares = np.exp(logits), _WEIGHTS / _WEIGHTS.sum()
        p = odds / (1 + odds)
        aleatoric = (np.log1p(odds) - p * logits) @ shares / np.log(2)
        mean = p @ shares
        total = (entr(mean) + entr(1 - mean)) / np.log(2)
        return {"expected_entropy": aleatoric, "jsd": total - aleatoric, "total_entropy": total}
