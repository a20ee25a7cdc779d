"""The scores by which a covariance model and a component count are chosen."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from uncertainty.data.gaussians import Gaussians

CRITERIA = ("bic", "icl")


@dataclass(frozen=True)
class Candidate:
    """One fitted model. As in mclust, a higher BIC or ICL is better; NaN if it is singular."""

    covariance: str
    n_components: int
    n_parameters: int
    log_likelihood: float
    bic: float
    icl: float
    status: str  # "converged", "not converged" or "singular"

    def merit(self, criterion: str) -> tuple[bool, float]:
        """Sorts better models last: any that converged beats any that did not."""
        score: float = getattr(self, criterion)
        return self.status == "converged", -inf if self.status == "singular" else score


@dataclass(frozen=True)
class Selected(Gaussians):
    """The parameters of the ``chosen`` model, and the comparison that it won."""

    chosen: Candidate
    candidates: tuple[Candidate, ...]
    n_iter: int = 0

    def publish(self, estimator: BaseEstimator, if_not_converged: str) -> None:
        """Copy the scores to the estimator's public attributes, and warn the caller of its fit."""
        chosen, estimator.candidates_ = self.chosen, self.candidates
        estimator.covariance_, estimator.n_parameters_ = chosen.covariance, chosen.n_parameters
        estimator.log_likelihood_ = chosen.log_likelihood
        estimator.bic_, estimator.icl_ = chosen.bic, chosen.icl
        estimator.converged_ = chosen.status == "converged"
        if not estimator.converged_:
            warnings.warn(if_not_converged, ConvergenceWarning, stacklevel=4)


def best_index(candidates: Sequence[Candidate], criterion: str) -> int:
    """The position of the best candidate. Models that tie but for rounding yield to the first."""
    merits = [candidate.merit(criterion) for candidate in candidates]
    converged, score = max(merits)
    return next(i for i, merit in enumerate(merits) if merit >= (converged, score - 1e-6))
