"""The ways to get members. A new one is a subclass of `Draws`, listed in `RESAMPLINGS`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints, Rows
from uncertainty.data import Scenario, Source
from uncertainty.data.frames import take_rows
from uncertainty.data.regions import checked_regions
from uncertainty.data.sampling import Stream, class_sequence, random_stream
from uncertainty.data.source import check_source
from uncertainty.data.splits import LabeledRows
from uncertainty.ensemble.draws import Draws
from uncertainty.ensemble.one_sample import Same
from uncertainty.ensemble.posterior import Posterior
from uncertainty.errors import InputError, one_of, whole_number

DEFAULT_SIZE = 250
LARGEST_DRAWN_TOGETHER = 1000


class Fresh(Draws):
    """Each member gets new points from the truth: no learner can, so the bootstrap imitates it."""

    resampling, title = "fresh", "Fresh draws from the truth"
    needs_truth, has_one_sample = True, False

    def collected(self, member: int) -> tuple[Floats, Ints]:
        return self._collection(member)

    @property
    def _truth(self) -> Scenario:
        assert self.source.truth
        return self.source.truth

    @cached_property
    def _origins(self) -> Ints:
        """The class that each point is drawn from."""
        return class_sequence(self._truth.priors, self.n)

    @cached_property
    def codes(self) -> Ints:
        return self._truth.shared_labels(self._origins, self.seed)

    def points(self, members: Sequence[int]) -> Sequence[Floats]:
        streams = (random_stream(self.seed, Stream.FRESH, member) for member in members)
        if self.n > LARGEST_DRAWN_TOGETHER:
            return [self._truth.points_of(self._origins, rng) for rng in streams]
        # The same points, but small sets are much quicker to draw together.
        normals = np.array([rng.standard_normal((self.n, 3)) for rng in streams])
        sets = np.empty((len(members), self.n, 2))
        for code, group in enumerate(self._truth.groups):
            rows = np.flatnonzero(self._origins == code)
            points = group.points_from(normals.take(rows, axis=1).reshape(-1, 3))
            sets[:, rows] = points.reshape(len(members), -1, 2)
        return list(sets)


class Bootstrap(Draws):
    """Each member resamples the one sample, with replacement and within each class."""

    resampling, title = "bootstrap", "Bootstrap of one sample"

    @cached_property
    def _by_class(self) -> tuple[Ints, Ints, Ints]:
        """Positions sorted by class, and where each point's class starts there and its size."""
        sizes = np.bincount(self.codes)
        starts = np.cumsum(sizes) - sizes
        return np.argsort(self.codes, kind="stable"), starts[self.codes], sizes[self.codes]

    def picks(self, member: int) -> Ints:
        """The positions in the sample that make up a member's training set."""
        order, starts, sizes = self._by_class
        uniform = random_stream(self.seed, Stream.BOOTSTRAP, member).random(self.n)
        return order[starts + (uniform * sizes).astype(np.intp)]

    def points(self, members: Sequence[int]) -> Sequence[Rows]:
        return [take_rows(self.sample.X, self.picks(member)) for member in members]

    def out_of_bag(self, test: LabeledRows, count: int) -> Bools:
        positions = test.positions_in(self.sample)
        if (positions < 0).all():
            return super().out_of_bag(test, count)
        return np.array([~np.isin(positions, self.picks(member)) for member in range(count)])


RESAMPLINGS: dict[str, type[Draws]] = {
    way.resampling: way for way in (Bootstrap, Fresh, Same, Posterior)
}


def resamplings_for(source: Source) -> list[str]:
    """The ways that ``source`` allows. The first is its default."""
    return [name for name, way in RESAMPLINGS.items() if source.truth or not way.needs_truth]


def checked_draws(
    source: Source,
    n: int | None,
    resampling: str | None,
    seed: int,
    regions: Sequence[Sequence[float]] = (),
) -> Draws:
    """Fill in the source's defaults, and refuse what it cannot give."""
    check_source(source)
    allowed = resamplings_for(source)
    name = allowed[0] if resampling is None else resampling
    one_of("resampling", name, tuple(RESAMPLINGS))
    if name not in allowed:
        raise InputError(f'A table has no {name} points to draw: use resampling="{allowed[0]}".')
    if n is None:
        n = source.n_rows or DEFAULT_SIZE
    n = whole_number("n_train, with a point for each class,", n, least=len(source.classes))
    if n > (source.n_rows or n):
        raise InputError(f"n_train is {n}, but the table has only {source.n_rows} rows.")
    seed = whole_number("seed", seed, least=0)
    return RESAMPLINGS[name](source, n, seed, checked_regions(source, regions))
