"""Members that are drawn from one fit: a second-order learner's, or one Gaussian per class.

The Gaussians have a normal-inverse-Wishart posterior. The prior is flat on the mean. On the
covariance it is inverse-Wishart with d + 2 degrees of freedom, the fewest whole ones that give it
a mean, and that mean is the class's variances, Ψ. Given n points with mean x̄ and scatter S:

    Σ ~ IW(n + d + 2, Ψ + S),    μ | Σ ~ N(x̄, Σ/n)
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import chdtri
from sklearn.base import BaseEstimator

from uncertainty.arrays import Bools, Floats, Ints, Rows
from uncertainty.data.gaussians import Gaussians
from uncertainty.data.sampling import Stream, model_seed, random_stream
from uncertainty.ensemble.draws import Draws, Fit
from uncertainty.ensemble.one_sample import OneSample
from uncertainty.errors import InputError
from uncertainty.models.base import BayesMember, Member, class_contexts
from uncertainty.models.batched import SecondOrder, is_second_order
from uncertainty.models.cost import Cost
from uncertainty.models.density import Mixture
from uncertainty.models.density.base import Context
from uncertainty.models.density.mixture.covariance import MODELS
from uncertainty.models.gaussian import GaussianClassifier
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.parallel import one_blas_thread

GAUSSIAN_FOLDS = 10
SECONDS_A_BYTE = 2e-9  # Members are drawn, so the rows hardly count.
# With one component, these are all the same unconstrained Gaussian.
FULL_MODELS = tuple(model for model in MODELS if not model.endswith("I"))

# One class's random numbers: normal, (members, d + 1, d), and uniform, (members, d). They ignore
# the size, so a member moves smoothly with it.
Variates = tuple[Floats, Floats]


class Posterior(OneSample):
    """Members are not fitted, but drawn given the one sample."""

    resampling, title = "posterior", "Posterior"

    @property
    def n_folds(self) -> int:
        return super().n_folds if is_second_order(self.classifier) else GAUSSIAN_FOLDS

    def cost(self, classifier: BaseEstimator) -> Cost:
        """All members' random numbers are held at once, and so are the members of a fold."""
        cost = super().cost(classifier)
        if is_second_order(classifier):
            return cost
        return replace(cost, fit=cost.kept * SECONDS_A_BYTE, kept=3 * cost.kept)

    def checked_cost(self, classifier: BaseEstimator, count: int, n_jobs: int | None) -> Cost:
        return super().checked_cost(classifier, 1 if is_second_order(classifier) else count, n_jobs)

    def fit(self, classifier: BaseEstimator, count: int, n_jobs: int | None) -> Fit:
        if is_second_order(classifier):
            return self._drawn(self.training_set(0), count)
        if not _is_one_gaussian(classifier, self):
            raise InputError(
                "Posterior draws need one Gaussian per class, each with a covariance of its own "
                "(QDA), or a model with a posterior of its own, such as a Gaussian process: choose "
                "such an estimator, or the bootstrap for the training sets."
            )
        notes: list[str] = []
        return _members(self, np.ones(self.n, bool), _variates(self, count), notes), sorted(notes)

    def members_from(self, kept: Bools, count: int) -> Sequence[Member]:
        if is_second_order(self.classifier):
            return self._drawn(self._kept(kept), count)[0]
        return _members(self, kept, _variates(self, count), [])

    def _drawn(self, training_set: tuple[Rows, Ints], count: int) -> Fit:
        with one_blas_thread():
            (fit,), _ = self._fit_sets(self.classifier, [0], [training_set])
            assert isinstance(fit, SecondOrder)
            seeds = [model_seed(self.seed, 1 + member) for member in range(count)]
            return fit.draws(seeds), list(fit.notes)


def _is_one_gaussian(classifier: BaseEstimator, draws: Draws) -> bool:
    if isinstance(classifier, GaussianClassifier):
        return classifier.covariance == "VVV"
    return isinstance(classifier, GenerativeClassifier) and all(
        isinstance(density, Mixture)
        and density.n_components == 1
        and density.covariance in FULL_MODELS
        for density in classifier.densities_for(draws.source.classes)
    )


def _variates(draws: Draws, count: int) -> list[Variates]:
    n_classes, d = len(draws.source.classes), len(draws.source.feature_names)
    streams = [random_stream(draws.seed, Stream.MODEL, member) for member in range(count)]
    normals = np.stack([rng.standard_normal((n_classes, d + 1, d)) for rng in streams], axis=1)
    uniforms = np.stack([rng.random((n_classes, d)) for rng in streams], axis=1)
    return list(zip(normals, uniforms, strict=True))


def _members(
    draws: Draws, kept: Bools, variates: list[Variates], notes: list[str]
) -> list[BayesMember]:
    X, codes = draws.inputs.points(draws.sample.X[kept]), draws.codes[kept]
    samples = [X[codes == code][None] for code in range(len(variates))]
    contexts = class_contexts(samples, draws.source.classes, notes)
    with one_blas_thread():
        per_class = list(map(_gaussians, samples, contexts, variates))
    counts = np.bincount(codes).astype(np.float64)
    return [BayesMember(densities, counts) for densities in zip(*per_class, strict=True)]


def _gaussians(sample: Floats, context: Context, variates: Variates) -> list[Gaussians]:
    """By Bartlett: if Ψ + S = CCᵀ and AAᵀ is a standard Wishart draw, Σ = (CA⁻ᵀ)(CA⁻ᵀ)ᵀ."""
    points, (normals, uniforms) = sample[0][context.inliers[0]], variates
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
