"""The same four maps as one would write them with other libraries, joblib and SciPy."""

from collections.abc import Callable, Sequence

import numpy as np
from joblib import Parallel, delayed
from KDEpy import FFTKDE
from scipy.special import digamma, entr, gammaln, logsumexp, softmax
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity, NearestNeighbors

from benchmarks.common import BANDWIDTH, COMPONENTS, GRID, NEIGHBORS
from uncertainty.arrays import Floats, Labels

LogDensity = Callable[[Floats, str], Floats]  # From a class's points and label to ln f on the grid.
CELLS = GRID.points
CELLS_BY_COLUMN = CELLS.reshape(*GRID.shape, 2).swapaxes(0, 1).reshape(-1, 2)


def _kernel_density(points: Floats, label: str) -> Floats:
    return np.asarray(KernelDensity(bandwidth=BANDWIDTH).fit(points).score_samples(CELLS))


def _fft_kde(points: Floats, label: str) -> Floats:
    values = FFTKDE(bw=BANDWIDTH).fit(points).evaluate(CELLS_BY_COLUMN)
    positive = np.maximum(values, np.finfo(float).tiny)
    return np.asarray(np.log(positive).reshape(GRID.shape[::-1]).T.ravel())


def _gaussian_mixture(points: Floats, label: str) -> Floats:
    mixture = GaussianMixture(COMPONENTS[label], random_state=0).fit(points)
    return np.asarray(mixture.score_samples(CELLS))


def _nearest_neighbors(points: Floats, label: str) -> Floats:
    radii = NearestNeighbors(n_neighbors=NEIGHBORS).fit(points).kneighbors(CELLS)[0][:, -1]
    return np.asarray(np.log(NEIGHBORS / (len(points) * np.pi * radii**2)))


PEERS: dict[str, dict[str, LogDensity]] = {
    "kde": {"KernelDensity": _kernel_density, "FFTKDE": _fft_kde},
    "mixture": {"GaussianMixture": _gaussian_mixture},
    "knn": {"NearestNeighbors": _nearest_neighbors},
}


def four_maps(
    log_density: LogDensity, training_sets: Sequence[tuple[Floats, Labels]], n_jobs: int = 1
) -> dict[str, Floats]:
    """Fit a density to each class of each set, and reduce the members to the four maps."""
    jobs = (delayed(_log_joint)(log_density, X, y) for X, y in training_sets)
    log_joint = np.array(Parallel(n_jobs)(jobs))
    p = softmax(log_joint, axis=1)
    expected_entropy = entr(p).sum(axis=1).mean(axis=0) / np.log(2)
    log_counts = logsumexp(log_joint, axis=0) - np.log(len(log_joint))
    alpha = 1 + np.exp(log_counts)
    total = alpha.sum(axis=0)
    parts = (gammaln(alpha) - (alpha - 1) * digamma(alpha)).sum(axis=0)
    maps = {
        "expected_entropy": expected_entropy,
        "jsd": entr(p.mean(axis=0)).sum(axis=0) / np.log(2) - expected_entropy,
        "dirichlet_entropy": parts - gammaln(total) + (total - len(alpha)) * digamma(total),
        "log_count_density": log_counts.max(axis=0) / np.log(10),
    }
    return {name: values.reshape(GRID.shape) for name, values in maps.items()}


def _log_joint(log_density: LogDensity, X: Floats, y: Labels) -> list[Floats]:
    classes = ((label, X[y == label]) for label in COMPONENTS)
    return [log_density(points, label) + np.log(len(points)) for label, points in classes]
