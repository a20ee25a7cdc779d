"""The losses' gradients in the logits, point by point. Training never needs their values.

Logits and one-hot targets are (networks, classes, points).
"""

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.models.networks.body import Array

# A class this far behind has no say, and further down single precision gets slow.
LEAST_LOGIT = -30.0
MOST_LOG_EVIDENCE = 20.0


def cross_entropy_slopes(logits: Array, targets: Array) -> Array:
    """Of −ln softmax(z)_y. It overwrites the logits."""
    logits -= logits.max(axis=1, keepdims=True)
    np.exp(np.maximum(logits, LEAST_LOGIT, out=logits), out=logits)
    logits /= logits.sum(axis=1, keepdims=True)
    logits -= targets
    return logits


def evidence_of(logits: Array) -> Floats:
    """α − 1 = exp(z). If the largest is out of range, all are scaled alike to keep the order."""
    top = logits.max(axis=-2, keepdims=True).astype(np.float64)
    capped = logits - top + top.clip(-MOST_LOG_EVIDENCE, MOST_LOG_EVIDENCE)
    return np.asarray(np.exp(np.maximum(capped, LEAST_LOGIT)))


def dirichlet_slopes(logits: Array, targets: Array, loss: str, penalty: float) -> Array:
    """Of the expected ``loss`` under Dir(α), plus ``penalty`` times KL(Dir(α) ‖ flat).

    Points beyond the last target have no label, and only the penalty. The limit on the evidence
    is not differentiated, so that a logit beyond it still feels the loss.
    """
    evidence = evidence_of(logits)
    n_classes, labeled = targets.shape[1:]
    all_evidence = evidence.sum(axis=1, keepdims=True)
    trigammas = trigamma(np.concatenate([evidence + 1, all_evidence + n_classes], axis=1))
    own, whole = trigammas[:, :-1], trigammas[:, -1:]
    slopes = penalty * (evidence * own - all_evidence * whole)
    if loss == "brier":
        slopes[..., :labeled] += _brier_slopes(evidence[..., :labeled] + 1, targets)
    else:
        slopes[..., :labeled] += whole[..., :labeled] - targets * own[..., :labeled]
    return np.asarray(slopes * evidence, dtype=logits.dtype)


def _brier_slopes(alpha: Floats, targets: Array) -> Floats:
    """In α, of E‖p − y‖² = 1 − 2 α_y / α₀ + Σ α_k (α_k + 1) / (α₀ (α₀ + 1))."""
    total = alpha.sum(axis=1, keepdims=True)
    pairs = total * (total + 1)
    squares = (alpha * (alpha + 1)).sum(axis=1, keepdims=True) / pairs
    right = (alpha * targets).sum(axis=1, keepdims=True) / total
    slopes = 2 * (right - targets) / total + (2 * alpha + 1 - squares * (2 * total + 1)) / pairs
    return np.asarray(slopes)


def trigamma(x: Floats) -> Floats:
    """ψ′(x) for x ≥ 1, to seven digits and many times as fast as SciPy's."""
    # Three steps of ψ′(x) = 1/x² + ψ′(x + 1), and then the asymptotic series.
    r = 1 / (x + 3)
    r2 = r * r
    series = r + r2 * (1 / 2 + r * (1 / 6 - r2 * (1 / 30 - r2 * (1 / 42 - r2 / 32))))
    return np.asarray(1 / x**2 + 1 / (x + 1) ** 2 + 1 / (x + 2) ** 2 + series)
