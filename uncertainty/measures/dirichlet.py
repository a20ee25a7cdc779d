"""How spread out a Dirichlet distribution is. Classes are on the last axis of ``alpha``."""

from functools import partial
from math import lgamma, log

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, gammaln

from uncertainty.arrays import Floats, finite_array
from uncertainty.errors import InputError
from uncertainty.measures.declaration import Measure, Need, Scale

SERIES_FROM = 200.0
NO_DENSITY = "and this model only draws boundaries between classes"
COUNTS = Need(lambda offer: offer.has_counts, f"needs a density, {NO_DENSITY}")
DIRICHLET = Need(lambda offer: offer.has_dirichlet, f"needs a density or a Dirichlet, {NO_DENSITY}")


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


def _log_det_scale(k: int) -> Scale:
    flat = -k * log(k) - (k - 1) * log(k + 1)
    return Scale(flat - 15 * (k - 1), flat + 1e-12, "gap")


_distributional = partial(Measure, unit="nats", needs=(DIRICHLET,), place=20)
DECLARED = (
    _distributional(
        "dirichlet_entropy",
        "Dirichlet entropy",
        "distributional",
        "Bright where too few points fix the probabilities.",
        lambda said, known: dirichlet_entropy(said.alpha(known.dirichlet_prior)),
        lambda k: Scale(-lgamma(k) - 5 * (k - 1), -lgamma(k), "gap"),
        plain="Little evidence",
    ),
    _distributional(
        "dirichlet_log_det",
        "Dirichlet log-determinant",
        "distributional",
        "Bright where the plausible probabilities are widely spread.",
        lambda said, known: dirichlet_log_det(said.alpha(known.dirichlet_prior)),
        _log_det_scale,
    ),
    _distributional(
        "log_count_density",
        "Count density",
        "distributional",
        "Bright where training points are scarce.",
        lambda said, _: said.log_counts.max(axis=1) / log(10),
        lambda _: Scale(-3, 3, "power"),
        unit="points per unit area",
        needs=(COUNTS,),
        higher_is_uncertain=False,
        plain="Scarce data",
    ),
)
