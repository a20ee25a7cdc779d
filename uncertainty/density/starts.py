"""Where EM starts. A poor start would show up on the maps as false epistemic uncertainty."""

import numpy as np

from uncertainty.arrays import Floats, softmax
from uncertainty.density.em import Shrinkage, expectation, run_em
from uncertainty.density.moments import Moments, moments_of

N_STARTS = 5
POINTS_PER_COMPONENT = 100
TRIAL_STEPS = 8
# Assignments to the seeds are soft, so that rounding cannot flip a tie in coarse data.
SHARPNESS = 10.0


def best_start(
    points: Floats,
    moments: Moments,
    n_components: int,
    shrinkage: Shrinkage,
    seed: int,
) -> Floats:
    """Responsibilities from the best of a few short runs on a subsample.

    All sets use the same random numbers, so that a set's start does not depend on its batch.
    """
    n_sets, n, _ = points.shape
    if n_components == 1:
        return np.ones((n_sets, 1, n))
    rng = np.random.default_rng(seed)
    rows = rng.permutation(n)[: POINTS_PER_COMPONENT * n_components]
    weights = moments.weights[:, rows]
    subsample = moments_of(points[:, rows], weights, shrunk=True)
    standardized = points[:, rows] / np.sqrt(shrinkage.target)
    trials = []
    for _ in range(N_STARTS):
        squares = _distances_to_seeds(standardized, weights, n_components, rng)
        start = softmax(-SHARPNESS * squares, axis=1)
        trials.append(run_em(subsample, start, "VVV", shrinkage, tol=-1, max_iter=TRIAL_STEPS))
    best = np.argmax([trial.mean_log_likelihood for trial in trials], axis=0), np.arange(n_sets)
    return expectation(
        moments,
        np.array([trial.weights for trial in trials])[best],
        np.array([trial.means for trial in trials])[best],
        np.array([trial.covariances for trial in trials])[best],
    )[0]


def _distances_to_seeds(
    points: Floats, weights: Floats, n_seeds: int, rng: np.random.Generator
) -> Floats:
    """Squared distances to greedy k-means++ seeds, (sets, seeds, points)."""
    sets = np.arange(len(points))
    norms = (points**2).sum(axis=-1)
    columns = np.ascontiguousarray(points.swapaxes(1, 2))
    chances, nearest = weights, np.full(weights.shape, np.inf)
    chosen: list[Floats] = []
    for _ in range(n_seeds):
        n_candidates = 2 + int(np.log(n_seeds)) if chosen else 1
        cumulative = np.cumsum(chances, axis=1)
        thresholds = rng.random(n_candidates) * cumulative[:, -1:]
        candidates = sets[:, None], (cumulative[:, None, :] < thresholds[..., None]).sum(axis=-1)
        squares = -2 * points[candidates] @ columns
        squares += norms[:, None, :]
        squares += norms[candidates][..., None]
        potentials = (np.minimum(squares, nearest[:, None, :]) @ weights[..., None])[..., 0]
        # Rounded, so that candidates which tie in exact arithmetic tie here too.
        chosen.append(np.abs(squares[sets, potentials.round(6).argmin(axis=1)]))
        nearest = np.minimum(nearest, chosen[-1])
        chances = nearest * weights
    return np.stack(chosen, axis=1)
