"""Members that have all seen the whole sample, so that its rows are held out by refitting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from uncertainty.arrays import Bools, Ints
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.weights import Weights
from uncertainty.ensemble.draws import Draws
from uncertainty.models.base import Fit
from uncertainty.models.cost import Cost
from uncertainty.models.members import draw_members
from uncertainty.models.scoring import is_second_order
from uncertainty.models.seeding import depends_on_seed
from uncertainty.parallel import one_blas_thread

N_FOLDS, CHEAP_FOLDS = 5, 10
SECONDS_A_BYTE = 2e-9  # Of members that are drawn from Gaussians, for which rows hardly count.
# Rounding a weight at random adds a variance of about 0.19, so the weights first give up as much.
SPREAD_BEFORE_ROUNDING = 0.9
ALL_ALIKE = (
    "The members are all alike, since they get the same sample and the model draws no random "
    "numbers of its own: bootstrap members can disagree."
)


class OneSample(Draws):
    """A row of the sample is judged by members that are made anew without its fold."""

    why_none_held_out = "Every class has one row or group, so none can be held out: add rows."

    @property
    def n_folds(self) -> int:
        return N_FOLDS


class Bayesian(OneSample):
    """Within each class, a member's weights are a flat Dirichlet's draw (Rubin, 1981)."""

    resampling, title = "bayesian", "Bayesian bootstrap"

    def weights(self, strata: Ints, members: Sequence[int]) -> Weights:
        sizes, order = np.bincount(strata), np.argsort(strata, kind="stable")
        values, picks = Weights.ones(len(members), len(strata))
        for own, own_picks, member in zip(values, picks, members, strict=True):
            rng = random_stream(self.seed, Stream.BAYESIAN, member)
            offset, own[:] = rng.uniform(1e-6, 1 - 1e-6), rng.standard_exponential(len(strata))
            own[:] *= sizes[strata] / np.bincount(strata, own)[strata]
            # Systematic resampling: each class keeps its size, and its places among the rows.
            ends = np.cumsum(1 + SPREAD_BEFORE_ROUNDING * (own[order] - 1))
            own_picks[order] = order[ends.searchsorted(offset + np.arange(len(strata)))]
        return Weights(values, picks)


class Same(OneSample):
    """Each member is fitted to the same sample, from a seed of its own: a deep ensemble."""

    resampling, title = "same", "One sample, other seeds"

    def fit(self, count: int, n_jobs: int | None, kept: Bools | None = None) -> Fit:
        members, notes = super().fit(count, n_jobs, kept)
        return members, notes if depends_on_seed(self.classifier) else [*notes, ALL_ALIKE]


class PosteriorDraws(OneSample):
    """Members are not fitted, but drawn given the one sample."""

    resampling, title = "posterior", "Posterior"

    @property
    def n_folds(self) -> int:
        return N_FOLDS if is_second_order(self.classifier) else CHEAP_FOLDS

    @property
    def cost(self) -> Cost:
        """All members' random numbers are held at once, and so are the members of a fold."""
        cost = super().cost
        if is_second_order(self.classifier):
            return cost
        return replace(cost, fit=cost.kept * SECONDS_A_BYTE, kept=3 * cost.kept)

    def checked_cost(self, count: int, n_jobs: int | None) -> Cost:
        return super().checked_cost(1 if is_second_order(self.classifier) else count, n_jobs)

    def fit(self, count: int, n_jobs: int | None, kept: Bools | None = None) -> Fit:
        with one_blas_thread():
            return draw_members(self.classifier, self.model_rows([0], kept)[0], count, self.seed)
