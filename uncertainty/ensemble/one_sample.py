"""Members that all go back to the whole sample, so that its rows are held out by refitting."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Bools, Floats, Ints, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.splits import LabeledRows
from uncertainty.ensemble.draws import Draws, Fit, Fold
from uncertainty.models.base import Member
from uncertainty.models.seeding import depends_on_seed
from uncertainty.parallel import one_blas_thread

N_FOLDS = 5
ALL_ALIKE = (
    "The members are all alike, since they get the same sample and the model draws no random "
    "numbers of its own: bootstrap members can disagree."
)


class OneSample(Draws):
    """A row of the sample is judged by members that are made anew without its fold."""

    why_none_held_out = "Every class has one row, so none can be held out: add rows."

    @abstractmethod
    def members_from(self, kept: Bools, count: int) -> Sequence[Member]:
        """As `fit` makes them, but from some of the sample's rows."""

    @property
    def n_folds(self) -> int:
        return N_FOLDS

    def points(self, members: Sequence[int]) -> Sequence[Rows]:
        return [self.sample.X.copy() for _ in members]

    def training_sets(self, members: Sequence[int]) -> list[tuple[Rows, Ints]]:
        return [self.whole_sample for _ in members]

    def out_of_bag(self, test: LabeledRows, count: int) -> Bools:
        """Any row can be left out by a fold, unless it is all that the sample has of its class."""
        alone = np.flatnonzero(np.bincount(self.codes)[self.codes] == 1)
        return np.tile(~np.isin(test.positions_in(self.sample), alone), (count, 1))

    def folds(self, test: LabeledRows, members: Sequence[Member]) -> list[Fold]:
        if ((positions := test.positions_in(self.sample)) < 0).all():
            return []
        folds = np.full(self.n, -1)  # −1 is never left out.
        for code in range(len(self.source.classes)):
            if len(own := np.flatnonzero(self.codes == code)) > 1:
                folds[own] = np.arange(len(own)) % self.n_folds
        asked, count = np.where(positions < 0, -1, folds[positions]), len(members)
        return [
            Fold(
                np.flatnonzero(asked == fold),
                partial(self.members_from, folds != fold, count) if fold >= 0 else lambda: members,
            )
            for fold in np.unique(asked)
        ]

    def _kept(self, kept: Bools) -> tuple[Floats, Ints]:
        return take_rows(self.sample.X, np.flatnonzero(kept)), self.codes[kept]


class Same(OneSample):
    """Each member is fitted to the same sample, from a seed of its own: a deep ensemble."""

    resampling, title = "same", "One sample, other seeds"

    def fit(self, classifier: BaseEstimator, count: int, n_jobs: int | None) -> Fit:
        members, notes = super().fit(classifier, count, n_jobs)
        return members, notes if depends_on_seed(classifier) else [*notes, ALL_ALIKE]

    def members_from(self, kept: Bools, count: int) -> Sequence[Member]:
        size = self._largest_batch(self.cost(self.classifier))
        batches = (range(count)[start : start + size] for start in range(0, count, size))
        with one_blas_thread():
            fits = [
                self._fit_sets(self.classifier, b, [self._kept(kept)] * len(b)) for b in batches
            ]
        return [member for members, _ in fits for member in members]
