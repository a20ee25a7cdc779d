"""One Gaussian per class, under any of the 14 covariance models."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from math import log, nan

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Labels, log_sum_exp
from uncertainty.data import Source
from uncertainty.data.density import Fitted
from uncertainty.data.gaussians import Gaussians, diagonals, from_diagonals, unpacked
from uncertainty.data.weights import Sample, WeightedPoints
from uncertainty.errors import InputError, one_of
from uncertainty.models.base import BayesClassifier, BayesMember, Fit
from uncertainty.models.declaration import Estimator, Values
from uncertainty.models.density import capacity
from uncertainty.models.density.base import Context
from uncertainty.models.density.mixture.covariance import (
    MODELS,
    Effort,
    affordable_steps,
    n_covariance_parameters,
    packs,
)
from uncertainty.models.density.mixture.em import Shrinkage, shrunk_covariances
from uncertainty.models.density.mixture.selection import CRITERIA, Candidate, Selected, best_index
from uncertainty.models.gaussian_posterior import draw_gaussians
from uncertainty.settings import Choice

# There is one M-step and no EM around it, so the step itself has to converge.
EFFORT = Effort(tol=1e-14, max_iter=2000)
# What a model may spend on that, in the units of `affordable_steps`.
WORK = 2e8

Trial = tuple[Candidate, Floats]  # A model's scores and covariances.


@dataclass(eq=False, repr=False)
class GaussianClassifier(BayesClassifier):
    """Bayes' rule over one Gaussian per class, with Σ_k = λ_k D_k A_k D_kᵀ.

    Parameters
    ----------
    covariance
        One of mclust's 14 models, whose E parts the classes share: ``"EEE"`` is LDA and ``"VVV"``
        is QDA. ``"auto"`` tries all that there are enough rows for.
    regularize
        Shrink each covariance toward its class's spread with the weight of half a point, and leave
        out wild values. ``False`` is plain maximum likelihood.
    criterion
        ``"bic"`` or ``"icl"``. As in mclust, both score the classes as one mixture.

    Attributes
    ----------
    priors_, means_, covariances_, covariance_, converged_
        The chosen model.
    log_likelihood_, n_parameters_, bic_, icl_
        Its scores. Higher is better.
    candidates_
        The scores and status of every model that was tried.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.GaussianClassifier("EEE").fit(X, y).covariances_.shape
    (2, 2, 2)
    """

    covariance: str = "VVV"
    _: KW_ONLY
    regularize: bool = True
    criterion: str = "bic"

    def _fit_densities(
        self, samples: list[WeightedPoints], contexts: list[Context], classes: Labels
    ) -> list[tuple[Fitted, ...]]:
        one_of("covariance", self.covariance, (*MODELS, "auto"))
        one_of("criterion", self.criterion, CRITERIA)
        with np.errstate(all="ignore"):  # A model that overflows or degenerates counts as singular.
            return [self._fit_set(samples, contexts, i) for i in range(len(samples[0].weights))]

    def draw_members(self, sample: Sample, count: int, seed: int) -> Fit | None:
        """See `members.py`. Only QDA has a posterior."""
        return draw_gaussians(sample, count, seed) if self.covariance == "VVV" else None

    def _fit_set(
        self, samples: list[WeightedPoints], contexts: list[Context], index: int
    ) -> tuple[Fitted, ...]:
        shrinkage = None
        if self.regularize:
            spreads = np.array([[context.spread[index] for context in contexts]])
            shrinkage = Shrinkage(spreads**2, contexts[0].rounding_error[None, None, index] ** 2)
        points, weights = [], []
        for one, context in zip(samples, contexts, strict=True):
            is_used = (context.inliers[index] | (not self.regularize)) & (one.weights[index] > 0)
            points.append(one.points[index][is_used])
            weights.append(one.weights[index][is_used])
        X, rows = np.concatenate(points), np.concatenate(weights)
        sizes = [context.size for context in contexts]
        models = capacity.models_to_try(self.covariance, sizes, X.shape[1])
        moments = partial(_moments, packed=all(packs(model, X.shape[1]) for model in models))
        counts, means, scatter = map(np.array, zip(*map(moments, points, weights), strict=True))
        trials = (_try_model(model, X, rows, counts, means, scatter, shrinkage) for model in models)
        candidates, (chosen, covariances) = self._compare(trials)
        self._report(chosen, candidates, contexts[0].notes)
        capacity.note_covariance(contexts[0], self.covariance, chosen.covariance, sizes)
        return tuple(
            Selected(np.ones(1), mean[None], covariance[None], chosen, candidates)
            for mean, covariance in zip(means, covariances, strict=True)
        )

    def _compare(self, trials: Iterator[Trial]) -> tuple[tuple[Candidate, ...], Trial]:
        """All scores, and the winner. A beaten model's matrices go at once: they may be large."""
        candidates: list[Candidate] = []
        leaders: list[Trial] = []
        for trial in trials:
            candidates.append(trial[0])
            best = max(candidates, key=lambda one: one.merit(self.criterion))
            leaders = [t for t in (*leaders, trial) if not best_index([t[0], best], self.criterion)]
            del trial
        return tuple(candidates), leaders[0]

    def _report(
        self, chosen: Candidate, candidates: tuple[Candidate, ...], notes: list[str]
    ) -> None:
        if chosen.status == "singular":
            remedy = "standardize the features" if self.regularize else "set regularize=True"
            raise InputError(
                f"The classes give a singular {chosen.covariance} covariance: {remedy}, "
                "or use a simpler model."
            )
        if chosen.status != "converged":
            note = f"The {chosen.covariance} covariances did not converge."
        elif any(candidate.status != "converged" for candidate in candidates):
            note = "Some covariance models were singular or did not converge, and were passed over."
        else:
            return
        if note not in notes:
            notes.append(note)

    @property
    def covariances_(self) -> Floats:
        """Gathered on demand, since a second copy of a wide table's would fill memory."""
        fits = self._member.densities
        return unpacked(
            np.concatenate([fit.covariances for fit in fits if isinstance(fit, Selected)])
        )

    def _publish(self, member: BayesMember) -> None:
        fits = [density for density in member.densities if isinstance(density, Selected)]
        self.means_ = np.concatenate([fit.means for fit in fits])
        model = fits[0].chosen.covariance
        fits[0].publish(self, f"The {model} covariances did not converge: try another model.")


def _moments(points: Floats, weights: Floats, *, packed: bool) -> tuple[float, Floats, Floats]:
    """The count, the mean and the scatter matrix."""
    mean = np.average(points, axis=0, weights=weights)
    offsets = (points - mean) * np.sqrt(weights)[:, None]
    return (
        weights.sum(),
        mean,
        (offsets**2).sum(axis=0, keepdims=True) if packed else offsets.T @ offsets,
    )


def _try_model(
    model: str,
    X: Floats,
    weights: Floats,
    counts: Floats,
    means: Floats,
    scatter: Floats,
    shrinkage: Shrinkage | None,
) -> Trial:
    """A model's scores and covariances. The priors are known from the labels, so they are free."""
    n_classes, d = means.shape
    if packs(model, d):
        scatter = from_diagonals(diagonals(scatter), packed=True)
    n_parameters = n_classes * d + n_covariance_parameters(model, n_classes, d)
    failure = Candidate(model, n_classes, n_parameters, nan, nan, nan, "singular"), scatter
    steps = min(EFFORT.max_iter, affordable_steps(model, n_classes, d, WORK))
    try:
        (covariances,), (converged,), (singular,) = shrunk_covariances(
            model, scatter[None], counts[None], shrinkage, replace(EFFORT, max_iter=steps)
        )
        joint = Gaussians(counts / counts.sum(), means, covariances).log_joint(X)
    except np.linalg.LinAlgError:
        return failure
    best = float(joint.max(axis=0) @ weights)
    log_likelihood = float(log_sum_exp(joint, axis=0) @ weights)
    if singular or not np.isfinite(log_likelihood):
        return failure
    penalty = n_parameters * log(counts.sum())
    scores = log_likelihood, 2 * log_likelihood - penalty, 2 * best - penalty
    status = "converged" if converged else "not converged"
    return Candidate(model, n_classes, n_parameters, *scores, status), covariances


_PLAIN_COVARIANCES = {
    "VVV": "Each its own (QDA)",
    "EEE": "One for all (LDA)",
    "VVI": "Diagonal",
    "auto": "Automatic",
}
COVARIANCE = Choice(
    "covariance",
    "Covariance",
    "How freely the Gaussians may differ in volume, shape and orientation.",
    "VVV",
    _PLAIN_COVARIANCES,
    {model: model for model in MODELS if model not in _PLAIN_COVARIANCES},
)
CRITERION = Choice(
    "criterion",
    "Automatic choice by",
    "BIC rewards fit and charges for parameters; ICL also charges for overlapping components.",
    "bic",
    {"bic": "BIC", "icl": "ICL"},
    compact=True,
)


def _build(values: Values, _: Source) -> BaseEstimator:
    return GaussianClassifier(values["covariance"], criterion=values["criterion"])


GAUSSIAN = Estimator(
    "gaussian",
    "One Gaussian per class",
    (COVARIANCE, CRITERION),
    _build,
    description="Discriminant analysis: LDA, QDA and their kin.",
    group="Densities",
    place=50,
)
