"""Expectation-maximization for many training sets at once. Each set stops on its own."""

from dataclasses import dataclass, replace

import numpy as np

from uncertainty.arrays import BELOW_MAX, Bools, Floats, Ints, exp_below_max
from uncertainty.data.gaussians import diagonals, from_diagonals, is_packed
from uncertainty.models.density.mixture.covariance import (
    Effort,
    affordable_steps,
    estimate_covariances,
    packs,
)
from uncertainty.models.density.mixture.moments import Moments
from uncertainty.models.density.mixture.slant import Slant

# Shrinkage counts as this many points, so its effect vanishes as 1/n.
PSEUDO_POINTS = 0.5
INNER_ITERATIONS = 20
# The work that one M-step, and all of a run's, may spend on iterating. See `affordable_steps`.
WORK_PER_STEP, WORK_PER_RUN = 2e5, 2e8
# A covariance whose correlation matrix has an eigenvalue below this is singular in floats.
SINGULAR = 1e-13
# A negligible floor under the responsibilities keeps subnormals out of the next matrix product.
LEAST_LOG_SHARE = -345.0
BLOCK_TERMS = 2**17  # It fits the processor's cache, and threads seldom need Python's lock.


@dataclass(frozen=True)
class Shrinkage:
    """Variances that covariances shrink toward, and that rounding adds: (sets, 1 or G, d)."""

    target: Floats
    rounding: Floats
    slant: Slant | None = None

    def __getitem__(self, sets: Bools | Ints) -> "Shrinkage":
        return Shrinkage(self.target[sets], self.rounding[sets], self.slant and self.slant[sets])

    def scatter(self, counts: Floats, *, packed: bool) -> Floats:
        """What is added to the scatter matrices of components with ``counts`` points."""
        rounding = counts[..., None] * self.rounding
        if self.slant is None:
            return from_diagonals(PSEUDO_POINTS * self.target + rounding, packed=packed)
        if packed:
            variances = self.target * diagonals(self.slant.target)[:, None]
            return from_diagonals(PSEUDO_POINTS * variances + rounding, packed=True)
        spread = np.sqrt(PSEUDO_POINTS * self.target)
        target = spread[..., None] * self.slant.target[:, None] * spread[..., None, :]
        return target + from_diagonals(rounding, packed=False)


@dataclass(frozen=True)
class Fits:
    """One mixture per training set; every array's first axis is the set."""

    weights: Floats
    means: Floats
    covariances: Floats
    mean_log_likelihood: Floats
    n_iter: Ints
    converged: Bools
    singular: Bools
    log_certainty: Floats  # Σ_i ln max_g z_ig


def shrunk_covariances(
    model: str, scatter: Floats, counts: Floats, shrinkage: Shrinkage | None, effort: Effort
) -> tuple[Floats, Bools, Bools]:
    """Covariances, and per set whether the step converged and whether it is singular.

    A singular set gets identity matrices, so that the other sets can go on.
    """
    packed = is_packed(scatter)
    if shrinkage is not None:
        scatter, counts = scatter + shrinkage.scatter(counts, packed=packed), counts + PSEUDO_POINTS
        return *estimate_covariances(model, scatter, counts, effort), np.zeros(len(counts), bool)
    covariances = from_diagonals(np.ones_like(diagonals(scatter)), packed=packed)
    converged, singular = np.zeros(len(counts), bool), np.ones(len(counts), bool)
    for index in range(len(counts)):
        one = slice(index, index + 1)
        own = effort if effort.previous is None else replace(effort, previous=effort.previous[one])
        with np.errstate(all="ignore"):
            try:
                found, converged[one] = estimate_covariances(model, scatter[one], counts[one], own)
            except np.linalg.LinAlgError:
                continue
            if _is_regular(found[0]):
                covariances[one], singular[one] = found, False
    return covariances, converged, singular


def _is_regular(covariances: Floats) -> bool:
    scales = np.sqrt(diagonals(covariances))
    if is_packed(covariances):  # Each feature is a 1 × 1 matrix of its own.
        covariances, scales = covariances.mT[..., None], scales[..., None]
    correlations = covariances / scales[..., :, None] / scales[..., None, :]
    if not np.isfinite(correlations).all() or (scales < SINGULAR * scales.max(axis=0)).any():
        return False
    return bool(np.linalg.eigvalsh(correlations).min() > SINGULAR)


def blocks(n_sets: int, terms_a_set: int) -> list[slice]:
    size = max(1, BLOCK_TERMS // terms_a_set)
    return [slice(start, start + size) for start in range(0, n_sets, size)]


def reduced_shares(moments: Moments, terms: Floats) -> tuple[Floats, Floats, Floats]:
    """`reduced` responsibilities from log-joints, which it overwrites.

    Also each set's log-likelihood, and the part of it above the tops that `exp_below_max` takes.
    """
    top = exp_below_max(terms, axis=1, least=LEAST_LOG_SHARE)[:, 0]
    totals = terms.sum(axis=1)
    terms *= (moments.weights / totals)[:, None]
    doubt = np.vecdot(np.log(totals, out=totals), moments.weights)
    return moments.reduced(terms), np.vecdot(top, moments.weights) + doubt, doubt


def expectation(
    moments: Moments, weights: Floats, means: Floats, covariances: Floats
) -> tuple[Floats, Floats, Floats]:
    """`reduced` responsibilities, and each set's mean log-likelihood and `Fits.log_certainty`.

    A block of sets goes through all of it while its terms are in the processor's cache.
    """
    log_joint = moments.log_joint(np.log(weights), means, covariances)
    each = blocks(len(weights), weights.shape[1] * moments.weights.shape[1])
    parts = [reduced_shares(moments[sets], log_joint(sets)) for sets in each]
    reduced, total, doubt = (
        parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    )
    n = moments.weights.sum(axis=1)
    return reduced, total / n, BELOW_MAX * n - doubt


def maximization(
    moments: Moments, reduced: Floats, model: str, shrinkage: Shrinkage | None, effort: Effort
) -> tuple[tuple[Floats, Floats, Floats], Bools]:
    """Weights, means and covariances, and which sets are singular."""
    counts, means, scatter = moments.statistics(reduced, packed=packs(model, moments.n_features))
    covariances, _, singular = shrunk_covariances(model, scatter, counts, shrinkage, effort)
    return (counts / counts.sum(axis=1, keepdims=True), means, covariances), singular


def run_em(
    moments: Moments,
    reduced: Floats,
    model: str,
    shrinkage: Shrinkage | None,
    *,
    tol: float,
    max_iter: int,
) -> Fits:
    """Alternate both steps until a set's mean log-likelihood changes by at most ``tol``."""
    n_sets = len(reduced)
    active = np.arange(n_sets)
    last = np.full(n_sets, -np.inf)
    covariances = None
    size = model, reduced.shape[1], moments.n_features
    inner = min(max(affordable_steps(*size, WORK_PER_STEP), 1), INNER_ITERATIONS)
    affordable = affordable_steps(*size, WORK_PER_RUN)
    if inner == 1:
        inner, max_iter = min(affordable, 1), min(max(affordable, 1), max_iter)
    finished: list[tuple[Ints, list[np.typing.NDArray[np.generic]]]] = []
    for iteration in range(1, max_iter + 1):
        effort = Effort(tol / 100, inner, covariances)
        (weights, means, covariances), singular = maximization(
            moments, reduced, model, shrinkage, effort
        )
        reduced, current, certainty = expectation(moments, weights, means, covariances)
        converged = (np.abs(current - last) <= tol) & ~singular
        stop = converged | singular | (iteration == max_iter)
        last = current
        if stop.any():
            steps = np.full(len(active), iteration)
            state = (weights, means, covariances, current, steps, converged, singular, certainty)
            finished.append((active[stop], [part[stop] for part in state]))
            if stop.all():
                break
            go = ~stop
            active, last, covariances = active[go], last[go], covariances[go]
            moments, reduced = moments[go], reduced[go]
            shrinkage = None if shrinkage is None else shrinkage[go]
    order = np.argsort(np.concatenate([sets for sets, _ in finished]))
    columns = zip(*(state for _, state in finished), strict=True)
    return Fits(*(np.concatenate(column)[order] for column in columns))
