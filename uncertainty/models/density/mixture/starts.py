"""Where EM starts. A poor start would show up on the maps as false epistemic uncertainty."""

import numpy as np

from uncertainty.arrays import Floats, exp_below_max
from uncertainty.models.density.mixture.covariance import DIAGONAL_MODELS
from uncertainty.models.density.mixture.em import LEAST_LOG_SHARE, Shrinkage, expectation, run_em
from uncertainty.models.density.mixture.moments import Moments, moments_of

N_STARTS = 5
POINTS_PER_COMPONENT = 100
# The EM steps of each round, and how many of the runs go on after it.
ROUNDS = ((2, 2), (2, 1))
# Assignments to the seeds are soft, so that rounding cannot flip a tie in coarse data.
SHARPNESS = 10.0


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
    """Responsibilities from the best of a few short runs on a part of each ``resample``.

    All sets use the same random numbers, so that a set's start does not depend on its batch.
    """
    n_sets, n = resample.weights.shape
    rng = np.random.default_rng(seed)
    rows = rng.permutation(n)[: POINTS_PER_COMPONENT * n_components]
    picked, weights = resample.data.take(rows, axis=1), resample.weights.take(rows, axis=1)
    subsample = moments_of(picked, weights, shrunk=True)
    scaled = (picked / np.sqrt(shrinkage.target))[None]
    if shrinkage.slant is not None:  # Plain distances would cut long clusters into short pieces.
        scaled = np.concatenate([scaled] * (N_STARTS - 1) + [scaled @ shrinkage.slant.across])
    starts = _distances_to_seeds(scaled, weights, n_components, rng)
    starts *= -SHARPNESS
    exp_below_max(starts, axis=1, least=LEAST_LOG_SHARE)
    starts *= np.tile(weights, (N_STARTS, 1))[:, None] / starts.sum(axis=1, keepdims=True)
    sets = np.arange(n_sets)
    for steps, survivors in ROUNDS:
        each = np.resize(sets, len(starts))
        fits = run_em(subsample[each], starts, model, shrinkage[each], tol=-1, max_iter=steps)
        # Rounded, so that runs which tie in exact arithmetic tie here too.
        scores = fits.mean_log_likelihood.reshape(-1, n_sets)
        behind = (scores.max(axis=0) - scores).round(9)
        best = (np.argsort(behind, axis=0, kind="stable")[:survivors] * n_sets + sets).ravel()
        data = moments if survivors == 1 else subsample[best % n_sets]
        starts, _ = expectation(data, fits.weights[best], fits.means[best], fits.covariances[best])
    return starts


def _distances_to_seeds(
    points: Floats, weights: Floats, n_seeds: int, rng: np.random.Generator
) -> Floats:
    """Squared distances to greedy k-means++ seeds, (starts · sets, seeds, points).

    The starts share one view of the ``points`` or each has its own: (1 or starts, sets, n, d).
    """
    n_views, n_sets, n, _ = points.shape
    starts, sets = np.ogrid[:N_STARTS, :n_sets]
    norms, ones = np.vecdot(points, points)[..., None], np.ones((n_views, n_sets, n, 1))
    # |a − b|² is the product of [a, |a|², 1] and [−2b, 1, |b|²].
    as_seeds = np.concatenate([points, norms, ones], axis=-1)
    columns = np.concatenate([-2 * points, ones, norms], axis=-1).swapaxes(2, 3).copy()
    chosen = np.empty((N_STARTS, n_sets, n_seeds, n))
    chances, nearest = weights, np.full((N_STARTS, n_sets, n), np.inf)
    for seed in range(n_seeds):
        n_candidates = 2 + int(np.log(n_seeds)) if seed else 1
        cumulative = np.cumsum(chances, axis=-1)
        thresholds = rng.random((N_STARTS, 1, n_candidates)) * cumulative[..., -1:]
        candidates = (cumulative[..., None, :] >= thresholds[..., None]).argmax(axis=-1)
        squares = as_seeds[starts[..., None] % n_views, sets[..., None], candidates] @ columns
        potentials = np.vecdot(np.minimum(squares, nearest[:, :, None]), weights[:, None])
        # Rounded, so that candidates which tie in exact arithmetic tie here too.
        best = np.abs(squares[starts, sets, potentials.round(6).argmin(axis=-1)])
        chosen[:, :, seed] = best
        chances = np.minimum(nearest, best, out=nearest) * weights
    return chosen.reshape(-1, n_seeds, n)
