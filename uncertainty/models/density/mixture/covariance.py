"""The 14 covariance models, Σ_g = λ_g D_g A_g D_gᵀ, and their maximum-likelihood steps.

A name says whether volume λ, shape A and orientation D are Equal, Variable or the Identity.
Scatter matrices are (sets, components, d, d) and counts (sets, components). A diagonal model also
takes packed ones (see `data/gaussians.py`), and then gives packed covariances.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.gaussians import diagonals, from_diagonals, is_packed

DIAGONAL_MODELS = ("EII", "VII", "EEI", "VEI", "EVI", "VVI")
MODELS = (*DIAGONAL_MODELS, "EEE", "VEE", "EVE", "VVE", "EEV", "VEV", "EVV", "VVV")
# Small matrices cost little, and the fast paths for grids and EM's steps take them whole.
MOST_FEATURES_UNPACKED = 8
# A round of Jacobi rotations has an overhead worth this many matrix entries.
ENTRIES_PER_CALL = 8000


@dataclass(frozen=True)
class Effort:
    """When the iterating steps (VEI, VEE, EVE, VVE, VEV) stop, and where they start."""

    tol: float
    max_iter: int
    previous: Floats | None = None


def packs(model: str, d: int) -> bool:
    """Whether the model's matrices are kept as their diagonals."""
    return d > MOST_FEATURES_UNPACKED and model in DIAGONAL_MODELS


def n_covariance_parameters(model: str, n_components: int, d: int) -> int:
    copies = {"I": 0, "E": 1, "V": n_components}
    volume, shape, orientation = (copies[letter] for letter in model)
    return volume + shape * (d - 1) + orientation * d * (d - 1) // 2


def affordable_steps(model: str, n_components: int, d: int, work: float) -> int:
    """How often an iterating step can repeat within ``work``, counted in matrix entries touched.

    The bound is a count and not a time, so that a fit is the same on every machine.
    """
    if n_components == 1 or model not in ("VEE", "EVE", "VVE"):
        return sys.maxsize
    if model == "VEE":  # An inverse and a determinant, at LAPACK's pace.
        return int(work / (n_components * d**2 + d**3 / 50))
    return int(work / (d * ((n_components + 1) * d**2 + ENTRIES_PER_CALL * (d > 2))))


def estimate_covariances(
    model: str, scatter: Floats, counts: Floats, effort: Effort
) -> tuple[Floats, Bools]:
    """The most likely covariances, and for each set whether the step converged."""
    size_and_shape, orientation = model[:2], model[2]
    if model in ("VVV", "EEE"):
        return _closed_form(size_and_shape, scatter, counts), np.ones(len(scatter), bool)
    if counts.shape[1] == 1 and orientation != "I":  # Alone, a component shares nothing.
        return _closed_form("VV", scatter, counts), np.ones(len(scatter), bool)
    if model == "VEE":
        return _proportional(scatter, counts, effort)
    if orientation == "E":
        return _common_axes(size_and_shape, scatter, counts, effort)
    if orientation == "I":
        variances, converged = _variances(size_and_shape, diagonals(scatter), counts, effort)
        return from_diagonals(variances, packed=is_packed(scatter)), converged
    # Each component keeps its own axes; eigh pairs their lengths in the same order.
    lengths, axes = np.linalg.eigh(scatter)
    variances, converged = _variances(size_and_shape, lengths, counts, effort)
    return _from_axes(axes, variances), converged


def _closed_form(size_and_shape: str, scatter: Floats, counts: Floats) -> Floats:
    """VV: each its own. EE: all pooled. ``scatter`` holds matrices or their diagonals."""
    weights = counts.reshape(counts.shape + (1,) * (scatter.ndim - 2))
    if size_and_shape == "VV":
        return scatter / weights
    pooled = scatter.sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)
    return np.repeat(pooled, counts.shape[1], axis=1)


def _variances(
    size_and_shape: str, lengths: Floats, counts: Floats, effort: Effort
) -> tuple[Floats, Bools]:
    """Variances along given axes, from the scatter ``lengths`` along them."""
    converged = np.ones(len(lengths), bool)
    if size_and_shape == "VE":
        return _proportional_lengths(lengths, counts, effort)
    if size_and_shape == "EV":
        volumes = np.exp(np.log(lengths).mean(axis=-1, keepdims=True))
        return lengths / volumes * _closed_form("EE", volumes, counts), converged
    if size_and_shape[1] == "I":
        lengths = np.broadcast_to(lengths.mean(axis=-1, keepdims=True), lengths.shape)
    return _closed_form(size_and_shape[0] * 2, lengths, counts), converged


def _proportional(scatter: Floats, counts: Floats, effort: Effort) -> tuple[Floats, Bools]:
    """Σ_g = λ_g C, by updating C and the λ in turn."""
    d = scatter.shape[-1]

    def shared_shape(volumes: Floats) -> Floats:
        total: Floats = (scatter / volumes[..., None, None]).sum(axis=1, keepdims=True)
        return total / _volume(total)[..., None, None]

    def update(volumes: Floats) -> tuple[Floats, Floats]:
        traces = (np.linalg.inv(shared_shape(volumes)) * scatter).sum(axis=(-1, -2))
        volumes = traces / (d * counts)
        return volumes, d * (counts * np.log(volumes)).sum(axis=1) / counts.sum(axis=1)

    start = np.ones_like(counts) if effort.previous is None else _volume(effort.previous)
    volumes, converged = _iterate(update, start, effort)
    return volumes[..., None, None] * shared_shape(volumes), converged


def _proportional_lengths(lengths: Floats, counts: Floats, effort: Effort) -> tuple[Floats, Bools]:
    """`_proportional` for diagonal matrices, given by their diagonals."""
    d = lengths.shape[-1]

    def shared_shape(volumes: Floats) -> Floats:
        total: Floats = (lengths / volumes[..., None]).sum(axis=1, keepdims=True)
        return np.asarray(total / np.exp(np.log(total).mean(axis=-1, keepdims=True)))

    def update(volumes: Floats) -> tuple[Floats, Floats]:
        volumes = (lengths / shared_shape(volumes)).mean(axis=-1) / counts
        return volumes, d * (counts * np.log(volumes)).sum(axis=1) / counts.sum(axis=1)

    start = np.ones_like(counts) if effort.previous is None else _volume(effort.previous)
    volumes, converged = _iterate(update, start, effort)
    return volumes[..., None] * shared_shape(volumes), converged


def _common_axes(
    size_and_shape: str, scatter: Floats, counts: Floats, effort: Effort
) -> tuple[Floats, Bools]:
    """Σ_g = D Λ_g Dᵀ, by turning pairs of axes through their best angle (Jacobi sweeps)."""

    def variances_along(axes: Floats, images: Floats) -> tuple[Floats, Floats]:
        lengths = np.vecdot(axes, images)
        return lengths, _variances(size_and_shape, lengths, counts, effort)[0]

    def update(axes: Floats) -> tuple[Floats, Floats]:
        # The axes are rows. Their images under each scatter matrix turn with them.
        rows = np.concatenate([axes, axes @ scatter], axis=1)
        axes, images = rows[:, :1], rows[:, 1:]
        for i, j in rounds:
            lengths, variances = variances_along(axes, images)
            first, second = rows[:, :, i], rows[:, :, j]
            contrast = 1 / variances[..., j] - 1 / variances[..., i]
            cosine_part = (contrast * (lengths[..., i] - lengths[..., j])).sum(axis=1)
            sine_part = (contrast * 2 * np.vecdot(first[:, :1], second[:, 1:])).sum(axis=1)
            angle = np.arctan2(sine_part, cosine_part)[:, None, :, None] / 2
            cosine, sine = np.cos(angle), np.sin(angle)
            rows[:, :, i] = cosine * first + sine * second
            rows[:, :, j] = cosine * second - sine * first
        log_determinants = np.log(variances_along(axes, images)[1]).sum(axis=-1)
        return axes, (counts * log_determinants).sum(axis=1) / counts.sum(axis=1)

    rounds = list(_disjoint_pairs(scatter.shape[-1])) if effort.max_iter else []
    start = scatter if effort.previous is None else effort.previous
    axes = np.linalg.eigh(start.sum(axis=1, keepdims=True))[1].swapaxes(-1, -2)
    axes, converged = _iterate(update, axes, effort)
    return _from_axes(axes.swapaxes(-1, -2), variances_along(axes, axes @ scatter)[1]), converged


def _disjoint_pairs(d: int) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of axes once, in rounds whose pairs share no axis."""
    first, second = np.triu_indices(d, 1)
    for remainder in range(d):
        if (chosen := (first + second) % d == remainder).any():
            yield first[chosen], second[chosen]


def _iterate(
    update: Callable[[Floats], tuple[Floats, Floats]], state: Floats, effort: Effort
) -> tuple[Floats, Bools]:
    """Repeat ``update`` until its objective settles. A set that has settled no longer moves."""
    done = np.zeros(len(state), bool)
    last = np.full(len(state), np.inf)
    for _ in range(effort.max_iter):
        proposal, objective = update(state)
        state = np.where(done.reshape((-1,) + (1,) * (state.ndim - 1)), state, proposal)
        done |= ~(last - objective > effort.tol)
        last = objective
        if done.all():
            break
    return state, done


def _volume(matrices: Floats) -> Floats:
    if is_packed(matrices):
        return np.asarray(np.exp(np.log(diagonals(matrices)).mean(axis=-1)))
    return np.asarray(np.exp(np.linalg.slogdet(matrices)[1] / matrices.shape[-1]))


def _from_axes(axes: Floats, variances: Floats) -> Floats:
    return (axes * variances[..., None, :]) @ axes.swapaxes(-1, -2)
