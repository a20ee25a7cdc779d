"""Learn the prior from the labels: its mean from the classes' shares, its amplitude by evidence.

Where classes separate, the posterior's mode lies far below its mean, so under Laplace's
approximation no amplitude gives sure answers. Here the normal posterior is variational instead
(Opper and Archambeau 2009): it fits the log-likelihood's mean over the logits. By the probit
approximation, that mean is the `ModeObjective` with κ = 1/√(1 + πv/8), for log-odds of variance v.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri
from sklearn.utils import gen_batches

from uncertainty.arrays import Floats, Ints
from uncertainty.models.gaussian_process.laplace import (
    ModeObjective,
    Normal,
    curvature,
    logit_mixing,
)
from uncertainty.models.gaussian_process.posterior import ROWS_AT_ONCE

USUAL_AMPLITUDE = 3.0
USUAL_WEIGHT = 2.0  # As many well-determined weights. A few labels cannot outvote the usual one.
AMPLITUDES = 1.0, 20.0  # Labels that are all noise would take it to 0, and clean ones to infinity.
ROUNDS = 3  # Each factorizes the covariance, and more of them change the answers little.
FIRST_SHARE_LEFT = 0.5  # Of the prior's variance: a guess for the first round.
ROUGHLY, CLOSELY = 0.1, 1e-3


def learned(features: Floats, codes: Ints, n_classes: int) -> tuple[ModeObjective, Floats]:
    """The objective under the learned prior, and its mode."""
    unit, amplitude = logit_mixing(n_classes), USUAL_AMPLITUDE
    counts = np.bincount(codes, minlength=n_classes) + 1  # An absent class stays possible.
    offsets = np.log(counts / counts.max())
    kappa = _kappa(np.full(len(codes), FIRST_SHARE_LEFT * amplitude**2))
    objective = ModeObjective(features, codes, amplitude * unit, offsets, kappa)
    weights = objective.mode(tolerance=ROUGHLY)
    roots = np.empty((unit.shape[1], *[unit.shape[2] * len(features)] * 2))
    for _ in range(ROUNDS):
        bends = objective.bends(weights)
        for root, group in zip(roots, bends, strict=True):
            root[:] = _root(features, group)
        determined = sum(_determined(features, *group) for group in zip(bends, roots, strict=True))
        left = np.clip(determined / np.maximum(np.einsum("giin->n", bends), 1e-12), 0, 1)
        # MacKay's update: the evidence is greatest where |w|² is the number of determined weights.
        squares = amplitude**2 * np.vdot(weights, weights) + USUAL_WEIGHT * USUAL_AMPLITUDE**2
        new = float(np.clip(np.sqrt(squares / (np.sum(determined) + USUAL_WEIGHT)), *AMPLITUDES))
        # The variance stays where labels fix the logits, and follows amplitude² where they do not.
        objective = replace(objective, mixing=new * unit, kappa=_kappa(left * amplitude * new))
        weights, amplitude = objective.mode(Normal(weights * amplitude / new, roots), CLOSELY), new
    return objective, weights


def _kappa(variances: Floats) -> Floats:
    return np.asarray((1 + np.pi / 8 * variances) ** -0.5)


def _root(features: Floats, bends: Floats) -> Floats:
    """A triangular root of one group's covariance. It is far cheaper than the symmetric one."""
    precision = curvature(features, bends)
    precision[np.diag_indices_from(precision)] += 1
    return np.asarray(dtrtri(cholesky(precision, lower=True, check_finite=False), lower=True)[0])


def _determined(features: Floats, bends: Floats, root: Floats) -> Floats:
    """Each point's part in the number of one group's weights that the labels determine."""
    single = root.astype(np.float32)  # Twice as fast, and precise enough.
    blocks = single.reshape(len(root), len(bends), -1).swapaxes(0, 1)
    covariances = np.empty_like(bends)
    for rows in gen_batches(features.shape[1], ROWS_AT_ONCE):
        parts = blocks @ features[:, rows].astype(np.float32)
        covariances[..., rows] = np.einsum("iwn,jwn->ijn", parts, parts)
    unexplained = 1 - np.einsum("wn,wn->n", features, features)
    return np.asarray(np.einsum("ijn,ijn->n", bends, covariances) + np.trace(bends) * unexplained)
