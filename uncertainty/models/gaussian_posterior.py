"""Members that are drawn from the posterior of one Gaussian per class.

The Gaussians have a normal-inverse-Wishart posterior. The prior is flat on the mean. On the
covariance it is inverse-Wishart with d + 2 degrees of freedom, the fewest whole ones that give it
a mean, and that mean is the class's variances, Ψ. Given n points with mean x̄ and scatter S:

    Σ ~ IW(n + d + 2, Ψ + S),    μ | Σ ~ N(x̄, Σ/n)
"""

import numpy as np
from scipy.special import chdtri

from uncertainty.arrays import Floats
from uncertainty.data.gaussians import Gaussians
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.weights import Sample, WeightedPoints, Weights
from uncertainty.models.base import BayesMember, Fit, class_contexts
from uncertainty.models.density.base import Context


def draw_gaussians(sample: Sample, count: int, seed: int) -> Fit:
    """The random numbers ignore the sample's size, so a member moves smoothly with it."""
    n_classes, d = len(sample.classes), sample.X.shape[1]
    streams = [random_stream(seed, Stream.MODEL, member) for member in range(count)]
    normals = np.stack([rng.standard_normal((n_classes, d + 1, d)) for rng in streams], axis=1)
    uniforms = np.stack([rng.random((n_classes, d)) for rng in streams], axis=1)
    (samples,) = sample.by_class(Weights.ones(1, len(sample.codes)))
    notes: list[str] = []
    contexts = class_contexts(samples, sample.classes, notes)
    per_class = map(_gaussians, samples, contexts, normals, uniforms)
    counts = np.bincount(sample.codes).astype(np.float64)
    return [BayesMember(densities, counts) for densities in zip(*per_class, strict=True)], notes


def _gaussians(
    sample: WeightedPoints, context: Context, normals: Floats, uniforms: Floats
) -> list[Gaussians]:
    """By Bartlett: if Ψ + S = CCᵀ and AAᵀ is a standard Wishart draw, Σ = (CA⁻ᵀ)(CA⁻ᵀ)ᵀ."""
    points = sample.points[0][context.inliers[0]]
    (n, d), center = points.shape, points.mean(axis=0)
    variances = context.spread[0] ** 2 + n * context.rounding_error[0] ** 2
    factor = np.linalg.cholesky((points - center).T @ (points - center) + np.diag(variances))
    diagonals = np.sqrt(chdtri(n + d + 2 - np.arange(d), uniforms))
    bartlett = np.tril(normals[:, 1:], -1) + diagonals[..., None] * np.eye(d)
    roots = factor @ np.linalg.inv(bartlett).swapaxes(1, 2)
    means = center + np.matvec(roots, normals[:, 0]) / n**0.5
    return [
        Gaussians(np.ones(1), mean[None], (root @ root.T)[None])
        for mean, root in zip(means, roots, strict=True)
    ]
