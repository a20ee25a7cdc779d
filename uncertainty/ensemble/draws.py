"""The interface of a way to get members. `resampling.py` lists the ways."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby
from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone

from uncertainty.arrays import Bools, Floats, Ints, Rows
from uncertainty.data import Source
from uncertainty.data.inputs import Form, Inputs
from uncertainty.data.regions import REGION_POINTS, Region, region_points
from uncertainty.data.sampling import Stream, model_seed, random_stream
from uncertainty.data.splits import LabeledRows
from uncertainty.models.base import Member, fit_bayes_members
from uncertainty.models.batched import BatchClassifier
from uncertainty.models.cost import Cost, model_cost, sizes_in_words
from uncertainty.models.forest import fit_forest, is_plain_forest
from uncertainty.models.scoring import ForeignMember, has_density
from uncertainty.models.seeding import fit_seeded
from uncertainty.parallel import count_workers, map_batches, shares_memory

TINY_FIT = 20_000  # Training points in all. Below it, workers cost more than they save.
# The same in values, for our densities in threads: small batches mostly hold Python's lock.
TINY_THREADED_FIT = 150_000
BATCH_VALUES = 500_000
BATCH_BYTES = 300e6

Fit = tuple[Sequence[Member], list[str]]  # The members, and notes on what had to be adjusted.


class Fold(NamedTuple):
    """Places among the test rows, and what makes members that have not seen those rows."""

    rows: Ints
    members: Callable[[], Sequence[Member]]


@dataclass(frozen=True)
class Draws(ABC):
    """Training sets of ``n`` points: stratified, nested across sizes, and fixed by source and seed.

    It is only a recipe, and small, so that workers can draw their own members.
    """

    source: Source
    n: int
    seed: int
    regions: tuple[Region, ...] = ()
    form: Form = "standardized"
    classifier: BaseEstimator = field(default=None, compare=False)  # Unfitted, for `folds`.

    resampling: ClassVar[str]  # Its name in `fit_ensemble`, links and commands.
    title: ClassVar[str]
    needs_truth: ClassVar[bool] = False
    has_one_sample: ClassVar[bool] = True
    why_none_held_out: ClassVar[str] = (
        "No row was left out by two members: use more members or more rows."
    )

    @abstractmethod
    def points(self, members: Sequence[int]) -> Sequence[Rows]:
        """Each of these members' ``n`` training points, whose classes are `codes`."""

    def test_rows(self) -> LabeledRows:
        """The rows that may be held out."""
        return self.inputs.given(self.source.test_rows())

    def shown_points(self, member: int = 0) -> tuple[Rows, Ints]:
        """Labeled points to draw on a map: the one sample, or else a member's own."""
        return self.whole_sample if self.has_one_sample else self.training_set(member)

    def out_of_bag(self, test: LabeledRows, count: int) -> Bools:
        """Which of ``count`` members can answer for each test row unseen, (members, rows)."""
        return np.ones((count, len(test)), bool)

    def folds(self, test: LabeledRows, members: Sequence[Member]) -> list[Fold]:
        """If all fitted ``members`` have seen some of ``test``: who answers in their place."""
        return []

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.source, self.form)

    @cached_property
    def sample(self) -> LabeledRows:
        """The one sample that all members go back to, unless they draw their own."""
        return self.inputs.given(self.source.draw(self.n, self.seed))

    @cached_property
    def codes(self) -> Ints:
        """The class of each training point, the same for all members."""
        return self.sample.codes

    @property
    def whole_sample(self) -> tuple[Rows, Ints]:
        """`sample`, and after it the points that were collected in the regions."""
        return self._followed_by(self.sample.X.copy(), self._collection)

    def _collection(self, member: int = 0) -> tuple[Floats, Ints]:
        assert self.source.truth
        rng = random_stream(self.seed, Stream.REGION, member)
        return region_points(self.source.truth, self.regions, rng)

    def collected(self, member: int) -> tuple[Floats, Ints]:
        """A member's points in the regions: those of `whole_sample`, resampled within each."""
        X, codes = self._collection()
        picks = random_stream(self.seed, Stream.RECOLLECTED, member).random(len(X))
        places = np.arange(len(X)) // REGION_POINTS * REGION_POINTS
        places += (picks * REGION_POINTS).astype(np.intp)
        return X[places], codes[places]

    def training_sets(self, members: Sequence[int]) -> list[tuple[Rows, Ints]]:
        """Each member's points in the source's units, and their classes. The regions' come last."""
        sets = zip(members, self.points(members), strict=True)
        return [self._followed_by(X, partial(self.collected, member)) for member, X in sets]

    def training_set(self, member: int) -> tuple[Rows, Ints]:
        return self.training_sets([member])[0]

    def _followed_by(self, X: Rows, more: Callable[[], tuple[Floats, Ints]]) -> tuple[Rows, Ints]:
        if not self.regions:
            return X, self.codes
        extra, extra_codes = more()
        return np.concatenate([X, extra]), np.concatenate([self.codes, extra_codes])

    def cost(self, classifier: BaseEstimator) -> Cost:
        """Of one member."""
        return model_cost(classifier, self.n, len(self.source.feature_names), self.source.classes)

    def checked_cost(self, classifier: BaseEstimator, count: int, n_jobs: int | None) -> Cost:
        """`cost`, or a refusal if ``count`` members are over a limit."""
        cost = self.cost(classifier)
        workers = count_workers(n_jobs, tiny=self._is_tiny(classifier, count))
        cost.fitting(count, at_once=self._largest_batch(cost), workers=workers).require(
            f"Fitting {count:,} members to {sizes_in_words(self.n, self.source)}",
            f"{cost.remedy}, or fewer members",
        )
        return cost

    def _is_tiny(self, classifier: BaseEstimator, count: int) -> bool:
        if has_density(classifier, as_counts=True) and shares_memory():
            return self.n * count * len(self.source.feature_names) < TINY_THREADED_FIT
        return self.n * count < TINY_FIT

    def _largest_batch(self, cost: Cost) -> int:
        values = self.n * len(self.source.feature_names)
        return max(1, min(BATCH_VALUES // values, int(BATCH_BYTES // (cost.scratch or 1))))

    def fit(self, classifier: BaseEstimator, count: int, n_jobs: int | None) -> Fit:
        """``count`` members: by default, a copy of ``classifier`` fitted to each training set."""
        batches = map_batches(
            partial(self._fit_batch, classifier),
            range(count),
            n_jobs,
            tiny=self._is_tiny(classifier, count),
            largest_batch=self._largest_batch(self.cost(classifier)),
        )
        members = [member for fitted, _ in batches for member in fitted]
        return members, sorted({note for _, notes in batches for note in notes})

    def _fit_batch(self, classifier: BaseEstimator, members: Sequence[int]) -> Fit:
        return self._fit_sets(classifier, members, self.training_sets(members))

    def _fit_sets(
        self, classifier: BaseEstimator, members: Sequence[int], data: Sequence[tuple[Rows, Ints]]
    ) -> Fit:
        """Our classifiers fit many members at once, and others in a loop."""
        if isinstance(classifier, BatchClassifier):
            points = np.array([self.inputs.points(rows) for rows, _ in data])
            labels, seeds = np.array([codes for _, codes in data]), self._seeds(classifier, members)
            fits = classifier.fit_members(points, labels, len(self.source.classes), seeds)
            return fits, [note for fit in fits for note in getattr(fit, "notes", ())]
        fitted: list[Member] = []
        notes: list[str] = []
        classes = self.source.classes
        drawn = ((m, *one) for m, one in zip(members, data, strict=True))
        for _, group in groupby(drawn, key=lambda entry: entry[2].tobytes()):
            numbers, sets, codes = zip(*group, strict=True)
            X = list(map(self.inputs.points, sets))
            if has_density(classifier, as_counts=True):
                fitted += fit_bayes_members(classifier, np.array(X), codes[0], classes, notes)
                continue
            for number, points in zip(numbers, X, strict=True):
                seed, y = model_seed(self.seed, number), classes[codes[0]]
                if self.form == "standardized" and is_plain_forest(classifier, points):
                    fitted.append(fit_forest(classifier, seed, points, codes[0]))
                else:
                    fitted.append(ForeignMember(fit_seeded(classifier, seed, points, y)))
        return fitted, notes

    def _seeds(self, classifier: BatchClassifier, members: Sequence[int]) -> list[int]:
        """As for any classifier, a ``random_state`` of its own holds for every member."""
        if classifier.random_state is None:
            return [model_seed(self.seed, member) for member in members]
        return [clone(classifier).new_seed()] * len(members)
