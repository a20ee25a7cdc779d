"""How spread out a Dirichlet distribution is. Classes are on the last axis of ``alpha``."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, gammaln

from uncertainty.arrays import Floats, finite_array
from uncertainty.errors import InputError
from uncertainty.measures.variance import label_variance

SERIES_FROM = 200.0


def dirichlet_entropy(alpha: ArrayLike) -> Floats:
    """The differential entropy of Dir(α) in nats: at most −ln Γ(K), reached at α = 1.

    Written as Σ_k g(α_k) − g(α_0) − (K−1) ψ(α_0), with g the entropy of a gamma distribution,
    because the textbook form subtracts numbers of size α ln α.
    Takes positive concentrations, (..., classes), and returns nats, (...).

    Examples
    --------
    >>> dirichlet_entropy([[1, 1, 1], [9, 9, 9]]).round(2)
    array([-0.69, -2.17])
    """
    values = _concentrations(alpha)
    total = values.sum(axis=-1)
    parts: Floats = _gamma_entropy(values).sum(axis=-1) - (values.shape[-1] - 1) * digamma(total)
    return parts - _gamma_entropy(total)


def dirichlet_log_det(alpha: ArrayLike) -> Floats:
    """ln det of the covariance of the first K−1 parts: Σ_k ln(α_k/α_0) − (K−1) ln(α_0 + 1).

    Takes positive concentrations, (..., classes), and returns nats, (...).

    Examples
    --------
    >>> dirichlet_log_det([[1, 1], [9, 9]]).round(2)
    array([-2.48, -4.33])
    """
    values = _concentrations(alpha)
    total = values.sum(axis=-1)
    log_shares: Floats = (np.log(values) - np.log(total)[..., None]).sum(axis=-1)
    log_det: Floats = log_shares - (values.shape[-1] - 1) * np.log1p(total)
    return log_det


def expected_entropy_under(alpha: Floats) -> Floats:
    """The mean of H(p) over p ~ Dir(α), in bits: Σ_k p̄_k (ψ(α_0 + 1) − ψ(α_k + 1)) / ln 2."""
    total = alpha.sum(axis=-1, keepdims=True)
    nats = (alpha / total * (digamma(total + 1) - digamma(alpha + 1))).sum(axis=-1)
    return np.asarray(nats / np.log(2))


def variances_under(alpha: Floats) -> tuple[Floats, Floats]:
    """Aleatoric and epistemic variance under Dir(α), which split 1 − ‖p̄‖² as α_0 to 1."""
    total = alpha.sum(axis=-1)
    epistemic = label_variance(alpha / total[..., None]) / (total + 1)
    return total * epistemic, epistemic


def _concentrations(alpha: ArrayLike) -> Floats:
    values = finite_array("alpha", alpha)
    if values.ndim == 0 or values.shape[-1] < 2 or (values <= 0).any():
        raise InputError("alpha must hold positive numbers, with two or more on its last axis.")
    return values


def _gamma_entropy(shape: Floats) -> Floats:
    small = np.minimum(shape, SERIES_FROM)
    direct = gammaln(small) + (1 - small) * digamma(small) + small
    if np.all(shape <= SERIES_FROM):
        return np.asarray(direct)
    r = 1 / np.maximum(shape, SERIES_FROM)
    series = (1 + np.log(2 * np.pi / r)) / 2 - r * (1 / 3 + r * (1 / 12 + r * (1 / 90 - r / 120)))
    return np.asarray(np.where(shape <= SERIES_FROM, direct, series))
