"""Slow and obviously right twins of the fast paths."""

import numpy as np
from scipy import stats
from scipy.special import gamma, logsumexp

LOG_KERNELS = {"gaussian": stats.norm.logpdf, "t7": lambda z: stats.t.logpdf(z, 7)}


def kde(train, queries, bandwidth, *, adaptive=0.0, kernel="gaussian"):
    """ln f of a product-kernel estimate, from every pair of a query and a point."""

    def estimate(at, widths):
        terms = LOG_KERNELS[kernel]((at[:, None, :] - train) / widths) - np.log(widths)
        return logsumexp(terms.sum(axis=-1), axis=1) - np.log(len(train))

    widths = np.broadcast_to(bandwidth, train.shape)
    if adaptive:
        pilot = estimate(train, widths)
        widths = widths * np.exp(-adaptive * (pilot - pilot.mean()))[:, None]
    return estimate(queries, widths)


def leave_one_out(train, bandwidth, kernel="gaussian"):
    """The mean ln f at each point, from the points that differ from it."""
    others = ((x, train[(train != x).any(axis=1)]) for x in train)
    return np.mean([kde(rest, x[None], bandwidth, kernel=kernel) for x, rest in others])


def knn(train, queries, k):
    """ln f from the k-th of all distances, sorted."""
    n, d = train.shape
    radii = np.sort(np.linalg.norm(queries[:, None, :] - train, axis=-1), axis=1)[:, k - 1]
    return np.log(k / (n * np.pi ** (d / 2) / gamma(d / 2 + 1) * radii**d))


def _log_joint(queries, weights, means, covariances):
    parts = zip(weights, means, covariances, strict=True)
    return np.array(
        [np.log(w) + stats.multivariate_normal(m, c).logpdf(queries) for w, m, c in parts]
    )


def gaussians(queries, weights, means, covariances):
    """ln f of a mixture, by SciPy's Gaussian."""
    return logsumexp(_log_joint(queries, weights, means, covariances), axis=0)


def shrinkage_target(train, n_components):
    """The features' variances, narrowed where a correlation's eigenvalue is below 0.1."""
    n, d = train.shape
    shape = np.eye(d)
    if n > 15 * d:
        correlations = np.atleast_2d(np.corrcoef(train.T)) * (n - 1) / n
        variances, axes = np.linalg.eigh(correlations)
        for variance, axis in zip(variances, axes.T, strict=True):
            shape -= max(0, 1 - variance / 0.1) * np.outer(axis, axis)
    spread = train.std(axis=0, ddof=1)
    return shape * np.outer(spread, spread) / n_components ** (2 / d)


def em(train, responsibilities, steps, *, pseudo_points=0.0, target=0.0, rounding=0.0):
    """Weights, means and unconstrained covariances after ``steps`` rounds of textbook EM."""
    shares = responsibilities.T
    identity = np.eye(train.shape[1])
    for _ in range(steps):
        counts = shares.sum(axis=1)
        means = [np.average(train, axis=0, weights=share) for share in shares]
        covariances = [
            (
                count * (np.cov(train.T, aweights=share, ddof=0) + rounding * identity)
                + pseudo_points * target
            )
            / (count + pseudo_points)
            for count, share in zip(counts, shares, strict=True)
        ]
        joint = _log_joint(train, counts / len(train), means, covariances)
        shares = np.exp(joint - logsumexp(joint, axis=0))
    return counts / len(train), np.array(means), np.array(covariances)
