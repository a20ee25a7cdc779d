"""Where EM starts. A poor start would show up on the maps as false epistemic uncertainty."""

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.models.density.mixture.covariance import DIAGONAL_MODELS, Effort
from uncertainty.models.density.mixture.em import (
    Shrinkage,
    blocks,
    expectation,
    maximization,
    reduced_shares,
)
from uncertainty.models.density.mixture.moments import Moments, moments_of

N_STARTS = 5
POINTS_PER_COMPONENT = 100
# The EM steps of each round, and how many of the runs go on after it.
ROUNDS = ((2, 2), (2, 1))
# Assignments to the seeds are soft, so that rounding cannot flip a tie in coarse data.
SHARPNESS = 10.0
CLOSED_FORM = Effort(0.0, 1)  # The short runs' models do not iterate within a step.


def starting_model(models: list[str], d: int) -> str:
    """The model of the short runs, whose best is the start of all ``models``.

    With more features than points, their full matrices would learn little, and cost far more than
    the diagonal fits that follow.
    """
    is_diagonal = all(model in DIAGONAL_MODELS for model in models)
    return "VVI" if is_diagonal and d > POINTS_PER_COMPONENT else "VVV"


def best_start(
    resample: Moments,
    moments: Moments,
    n_components: int,
    model: str,
    shrinkage: Shrinkage,
    seed: int,
) -> Floats:
    """`reduced` responsibilities from the best of a few short runs on a part of each ``resample``.

    All sets use the same random numbers, so that a set's start does not depend on its batch.
    """
    n_sets, n = resample.weights.shape
    rng = np.random.default_rng(seed)
    rows = rng.permutation(n)[: POINTS_PER_COMPONENT * n_components]
    picked, weights = resample.data.take(rows, axis=1), resample.weights.take(rows, axis=1)
    subsample = moments_of(picked, weights, shrunk=True)
    scaled = (picked / np.sqrt(shrinkage.target))[:, None]
    if shrinkage.slant is not None:  # Plain distances would cut long clusters into short pieces.
        across = scaled @ shrinkage.slant.across[:, None]
        scaled = np.concatenate([scaled] * (N_STARTS - 1) + [across], axis=1)
    n_candidates = [1] + [2 + int(np.log(n_components))] * (n_components - 1)
    draws = [rng.random((N_STARTS, count)) for count in n_candidates]
    sets = np.arange(n_sets)
    runs, parts = subsample[sets.repeat(N_STARTS)], []
    for block in blocks(n_sets, N_STARTS * len(rows) * sum(n_candidates[:2])):
        terms = _distances_to_seeds(scaled[block], weights[block], draws)
        terms *= -SHARPNESS
        parts.append(reduced_shares(runs[N_STARTS * block.start : N_STARTS * block.stop], terms)[0])
    reduced = np.concatenate(parts)
    for steps, survivors in ROUNDS:
        per_set = len(reduced) // n_sets
        prior = shrinkage[sets.repeat(per_set)]
        for _ in range(steps):
            parameters, _ = maximization(runs, reduced, model, prior, CLOSED_FORM)
            reduced, scores, _ = expectation(runs, *parameters)
        # Rounded, so that runs which tie in exact arithmetic tie here too.
        scores = scores.reshape(n_sets, per_set)
        behind = (scores.max(axis=1, keepdims=True) - scores).round(9)
        best = (np.argsort(behind, kind="stable")[:, :survivors] + sets[:, None] * per_set).ravel()
        runs, reduced = runs[best], reduced[best]
    return expectation(moments, *(part[best] for part in parameters))[0]


def _distances_to_seeds(points: Floats, weights: Floats, draws: list[Floats]) -> Floats:
    """Squared distances to greedy k-means++ seeds, (sets · starts, seeds, points).

    The starts share one view of the ``points`` or each has its own: (sets, 1 or starts, n, d).
    For each seed, ``draws`` has the uniform numbers that pick its candidates, (starts, candidates).
    """
    n_sets, n_views, n, _ = points.shape
    sets, starts = np.ogrid[:n_sets, :N_STARTS]
    norms, ones = np.vecdot(points, points)[..., None], np.ones((n_sets, n_views, n, 1))
    # |a − b|² is the product of [a, |a|², 1] and [−2b, 1, |b|²].
    as_seeds = np.concatenate([points, norms, ones], axis=-1)
    columns = np.concatenate([-2 * points, ones, norms], axis=-1).mT.copy()
    chosen = np.empty((n_sets, N_STARTS, len(draws), n))
    chances, nearest = weights[:, None], np.full((n_sets, N_STARTS, n), np.inf)
    for seed, uniform in enumerate(draws):
        cumulative = np.cumsum(chances, axis=-1)
        thresholds = uniform * cumulative[..., -1:]
        candidates = (cumulative[..., None, :] >= thresholds[..., None]).argmax(axis=-1)
        squares = as_seeds[sets[..., None], starts[..., None] % n_views, candidates] @ columns
        potentials = np.vecdot(np.minimum(squares, nearest[:, :, None]), weights[:, None, None])
        # Rounded, so that candidates which tie in exact arithmetic tie here too.
        best = squares[sets, starts, potentials.round(6).argmin(axis=-1)]
        np.minimum(nearest, np.abs(best, out=chosen[:, :, seed]), out=nearest)
        chances = nearest * weights[:, None]
    return chosen.reshape(-1, len(draws), n)
