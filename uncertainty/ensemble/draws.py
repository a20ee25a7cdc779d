"""The interface of a way to get members. `resampling.py` lists the ways."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Bools, Ints, Rows
from uncertainty.data import Source
from uncertainty.data.inputs import Form, Inputs
from uncertainty.data.regions import REGION_POINTS, Region, region_points
from uncertainty.data.rows import N_HELD_OUT, LabeledRows
from uncertainty.data.sampling import Stream, model_seed, random_stream
from uncertainty.data.weights import Sample, Weights
from uncertainty.models.base import Fit, Member
from uncertainty.models.cost import Cost, model_cost, sizes_in_words
from uncertainty.models.members import fit_members
from uncertainty.models.scoring import has_density
from uncertainty.parallel import count_workers, map_batches, shares_memory

TINY_FIT = 20_000  # Training points in all. Below it, workers cost more than they save.
# The same in values, for our densities in threads: small batches mostly hold Python's lock.
TINY_THREADED_FIT = 150_000
BATCH_VALUES = 500_000
BATCH_BYTES = 300e6


class Fold(NamedTuple):
    """Places among the test rows, and what makes members that have not seen those rows."""

    rows: Ints
    members: Callable[[], Sequence[Member]]


@dataclass(frozen=True)
class Draws:
    """Weights on a sample of ``n`` points: stratified, nested across sizes, and fixed by the seed.

    It is only a recipe, and small, so that workers can draw their own members.
    """

    source: Source
    n: int
    seed: int
    regions: tuple[Region, ...] = ()
    form: Form = "standardized"
    classifier: BaseEstimator = field(default=None, compare=False)  # Unfitted.
    choice: str = ""  # Its title, if it was chosen automatically.

    resampling: ClassVar[str]  # Its name in `fit_ensemble`, links and commands.
    title: ClassVar[str]
    needs_truth: ClassVar[bool] = False
    has_one_sample: ClassVar[bool] = True
    why_none_held_out: ClassVar[str] = (
        "No row was left out by two members: use more members or more rows."
    )

    def weights(self, strata: Ints, members: Sequence[int]) -> Weights:
        """These members' weights for rows in ``strata``: a class each, or after those a region."""
        return Weights.ones(len(members), len(strata))

    def weights_of(self, rows: LabeledRows, members: Sequence[int]) -> Weights:
        """For rows of the sample, and after them the regions'. What goes together is drawn so."""
        if (units := rows.splitter.for_resampling).is_independent:
            regions = np.arange(len(self.regions)).repeat(REGION_POINTS) + len(self.source.classes)
            return self.weights(np.concatenate([rows.codes, regions]), members)
        shares = self.weights(units.strata, members).values[:, units.units]
        return Weights.following(shares, rows.codes)

    def test_rows(self, most: int | None = N_HELD_OUT) -> LabeledRows:
        """The rows that may be held out."""
        table = self.source.dataset
        return self.inputs.given(table.test_rows(most) if table else self.source.test_rows())

    def shown_points(self, member: int = 0) -> tuple[Rows, Ints]:
        """Labeled points to draw on a map: the one sample, or else a member's own."""
        return self.whole_sample if self.has_one_sample else self.training_set(member)

    def out_of_bag(self, test: LabeledRows, count: int) -> Bools:
        """Which of ``count`` members can answer for each test row unseen, (members, rows)."""
        positions, is_out = test.positions_in(self.sample), np.ones((count, len(test)), bool)
        if (is_seen := positions >= 0).any():
            has_fold = self._folds >= 0
            is_out[:, is_seen] = (has_fold | self.left_out(count))[..., positions[is_seen]]
        return is_out

    def left_out(self, count: int) -> Bools:
        """Which rows of the sample each member was fitted without, with all of their group."""
        return np.zeros(self.n, bool)

    @property
    def n_folds(self) -> int:
        """Into how many parts the sample is cut, to be judged by members that are made anew."""
        return 0

    @cached_property
    def _folds(self) -> Ints:
        """The fold that leaves out each row of the sample, or −1."""
        if (table := self.source.dataset) and table.splitter.time is not None:
            return np.asarray(table.splitter.latest[self.sample.rows] - 1)
        return self.sample.splitter.folds(self.n_folds) if self.n_folds else np.full(self.n, -1)

    def folds(self, test: LabeledRows, members: Sequence[Member]) -> list[Fold]:
        """If all fitted ``members`` may have seen some of ``test``: who answers in their place."""
        if ((positions := test.positions_in(self.sample)) < 0).all():
            return []
        if ((asked := np.where(positions < 0, -1, self._folds[positions])) < 0).all():
            return []
        if (
            test.time is not None
        ):  # A row that no member has seen may have later ones that they have.
            asked[:] = 0

        def members_without(fold: int) -> Sequence[Member]:
            return members if fold < 0 else self.fit(len(members), 1, self._folds != fold)[0]

        each = np.unique(asked).tolist()
        return [
            Fold(np.flatnonzero(asked == fold), partial(members_without, fold)) for fold in each
        ]

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.source, self.form)

    @cached_property
    def sample(self) -> LabeledRows:
        """The one sample that all members go back to, unless they draw their own."""
        return self.inputs.given(self.source.draw(self.n, self.seed))

    @property
    def whole_sample(self) -> tuple[Rows, Ints]:
        """`sample`, and after it the points that were collected in the regions."""
        return self._with_collected(deepcopy(self.sample.X), self.sample.codes)

    def _with_collected(self, X: Rows, codes: Ints, member: int = 0) -> tuple[Rows, Ints]:
        if not self.regions:
            return X, codes
        assert self.source.truth
        rng = random_stream(self.seed, Stream.REGION, member)
        more, more_codes = region_points(self.source.truth, self.regions, rng)
        return np.concatenate([X, more]), np.concatenate([codes, more_codes])

    def rows_for(self, members: Sequence[int], kept: Bools | None) -> tuple[Sample, Weights]:
        """In the source's units. Of a table's sample, only some rows may be ``kept``."""
        rows = self.sample if kept is None else self.sample[kept]
        splitter = None if self.regions else rows.splitter
        sample = Sample(*self._with_collected(rows.X, rows.codes), self.source.classes, splitter)
        return sample, self.weights_of(rows, members)

    def model_rows(self, members: Sequence[int], kept: Bools | None) -> tuple[Sample, Weights]:
        """`rows_for`, in the form that the classifier gets."""
        sample, weights = self.rows_for(members, kept)
        if sample.codes.ndim == 1:
            return replace(sample, X=self.inputs.training_points(sample.X, sample.codes)), weights
        return replace(sample, X=np.array(list(map(self.inputs.points, sample.X)))), weights

    def training_sets(self, members: Sequence[int]) -> list[tuple[Rows, Ints]]:
        """Each member's resampled points, and their classes. The regions' come last."""
        sample, weights = self.rows_for(members, None)
        return list(sample.resampled(weights))

    def training_set(self, member: int) -> tuple[Rows, Ints]:
        return self.training_sets([member])[0]

    @property
    def cost(self) -> Cost:
        """Of one member."""
        return model_cost(self.classifier, self.n, self.inputs.width, self.source.classes)

    def checked_cost(self, count: int, n_jobs: int | None) -> Cost:
        """`cost`, or a refusal if ``count`` members are over a limit."""
        cost, workers = self.cost, count_workers(n_jobs, tiny=self._is_tiny(count))
        cost.fitting(count, at_once=self._largest_batch, workers=workers).require(
            f"Fitting {count:,} members to {sizes_in_words(self.n, self.source)}",
            f"{cost.remedy}, or fewer members",
        )
        return cost

    def _is_tiny(self, count: int) -> bool:
        if has_density(self.classifier, as_counts=True) and shares_memory():
            return self.n * count * self.inputs.width < TINY_THREADED_FIT
        return self.n * count < TINY_FIT

    @property
    def _largest_batch(self) -> int:
        values = self.n * self.inputs.width
        return max(1, min(BATCH_VALUES // values, int(BATCH_BYTES // (self.cost.scratch or 1))))

    def fit(self, count: int, n_jobs: int | None, kept: Bools | None = None) -> Fit:
        """``count`` members, from the whole sample or from the rows that are ``kept``."""
        batches = map_batches(
            partial(self._fit_batch, kept),
            range(count),
            n_jobs,
            tiny=self._is_tiny(count),
            largest_batch=self._largest_batch,
        )
        members = [member for fitted, _ in batches for member in fitted]
        return members, sorted({note for _, notes in batches for note in notes})

    def _fit_batch(self, kept: Bools | None, members: Sequence[int]) -> Fit:
        seeds = (model_seed(self.seed, member) for member in members)
        return fit_members(self.classifier, *self.model_rows(members, kept), seeds)
