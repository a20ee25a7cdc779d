"""Projection pursuit: the plane in which a mixture fitted to the rows is least Gaussian."""

import warnings

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from uncertainty.arrays import Floats, log_sum_exp
from uncertainty.data.gaussians import Gaussians
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.models.density import Mixture

MOST_ROWS = 2000
MOST_DIRECTIONS = 64
COMPONENT_COUNTS = (2, 3, 4, 6, 9)
# Above this, a covariance per component costs more than `MOST_ROWS` rows can pay for.
MOST_DIRECTIONS_FOR_OWN_SHAPES = 16
N_DRAWS = 2000
N_RANDOM_STARTS = 3
# Without it, a component that is flat along a discrete feature would outscore all real structure.
VARIANCE_FLOOR = 0.01


def pursuit_basis(scores: Floats, seed: int) -> Floats:
    """Two orthonormal columns, for rows given by their principal components, widest first."""
    if scores.shape[1] == 2:
        return np.eye(2)
    rng = random_stream(seed, Stream.PLANE)
    d = min(scores.shape[1], MOST_DIRECTIONS, max(2, len(scores) // 3))
    # Rounded, so that the last digits, which depend on the units, cannot steer the search.
    sample = scores[rng.permutation(len(scores))[:MOST_ROWS], :d].round(5) + 0.0
    mixture = _fit_mixture(sample, int(rng.integers(2**31)))
    draws = _draw(mixture, rng)
    # The search is far better conditioned where the draws have unit covariance.
    whitener = np.linalg.inv(np.linalg.cholesky(np.cov(draws.T, bias=True))).T
    means = (mixture.means - draws.mean(axis=0)) @ whitener
    white = Gaussians(mixture.weights, means, whitener.T @ mixture.covariances @ whitener)
    draws = (draws - draws.mean(axis=0)) @ whitener

    def loss(flat: Floats) -> tuple[float, Floats]:
        value, gradient = negentropy(flat.reshape(d, 2), white, draws)
        return -value, -gradient.ravel()

    between_means = np.linalg.svd(np.sqrt(white.weights)[:, None] * means)[2][:2].T
    starts = [between_means, np.eye(d, 2), *rng.standard_normal((N_RANDOM_STARTS, d, 2)) / d**0.5]
    searches = (
        minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 60})
        for start in starts
    )
    best = min(searches, key=lambda search: search.fun).x.reshape(d, 2)
    basis = np.zeros((scores.shape[1], 2))
    basis[:d] = np.linalg.qr(whitener @ best)[0]
    return basis


def negentropy(basis: Floats, mixture: Gaussians, draws: Floats) -> tuple[float, Floats]:
    """½ ln((2πe)² |cov|) − H of the projected mixture, and its gradient in ``basis``.

    H is estimated on ``draws`` from the mixture, which have mean 0 and unit covariance. The value
    depends on the plane alone, so the basis needs no constraint.
    """
    stretched = mixture.covariances @ basis
    projected = Gaussians(mixture.weights, mixture.means @ basis, basis.T @ stretched)
    points = draws @ basis
    log_joint = projected.log_joint(points)
    log_density = log_sum_exp(log_joint.copy(), axis=0)
    shares = np.exp(log_joint - log_density) / len(draws)

    precisions = np.linalg.inv(projected.covariances)
    pulls = (points - projected.means[:, None]) @ precisions  # (components, draws, 2)
    weighted = shares[..., None] * pulls
    curvature = weighted.swapaxes(1, 2) @ pulls - shares.sum(axis=1)[:, None, None] * precisions
    gradient = mixture.means.T @ weighted.sum(axis=1) - draws.T @ weighted.sum(axis=0)
    gradient += (stretched @ curvature).sum(axis=0) + basis @ np.linalg.inv(basis.T @ basis)
    gaussian_entropy = 1 + np.log(2 * np.pi) + np.linalg.slogdet(basis.T @ basis)[1] / 2
    return float(gaussian_entropy + log_density.mean()), gradient


def _fit_mixture(sample: Floats, seed: int) -> Gaussians:
    """The best by BIC with two components or more: a single Gaussian favors no plane."""
    d = sample.shape[1]
    models = ("EEE", "VVV") if d <= MOST_DIRECTIONS_FOR_OWN_SHAPES else ("EEE",)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # A rough fit shows the same clusters.
        fits = [
            Mixture(count, covariance=model, tol=1e-3, max_iter=40, random_state=seed).fit(sample)
            for count in COMPONENT_COUNTS
            for model in models
        ]
    best = max(fits, key=lambda fit: fit.bic_)
    return Gaussians(best.weights_, best.means_, best.covariances_ + VARIANCE_FLOOR * np.eye(d))


def _draw(mixture: Gaussians, rng: np.random.Generator) -> Floats:
    counts = np.ceil(mixture.weights * N_DRAWS).astype(np.intp)
    parts = [
        mean + rng.standard_normal((count, len(mean))) @ np.linalg.cholesky(covariance).T
        for count, mean, covariance in zip(counts, mixture.means, mixture.covariances, strict=True)
    ]
    return np.concatenate(parts)
