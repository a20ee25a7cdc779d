"""Each member's training set: stratified, nested across sizes, and fixed by source and seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.data import Dataset, Scenario, Source
from uncertainty.data.sampling import Stream, class_sequence, random_stream
from uncertainty.ensemble.regions import Region, checked_regions, region_points
from uncertainty.errors import InputError, one_of, whole_number

RESAMPLINGS = ("fresh", "bootstrap", "posterior")
DEFAULT_SIZE = 250
LARGEST_DRAWN_TOGETHER = 1000


def check_source(source: object) -> None:
    """Refuse what is neither a scenario nor a table."""
    if not isinstance(source, Scenario | Dataset):
        raise InputError(
            "source must be a Scenario or a Dataset: see load_scenario and Dataset(X, y)."
        )


def stratified_order(table: Dataset, seed: int) -> Ints:
    """All rows in a random order, any stretch of which holds the classes in proportion."""
    return Draws.checked(table, len(table), "bootstrap", seed).sample_rows


@dataclass(frozen=True)
class Draws:
    """A recipe for training sets. It is small, so workers draw their own members."""

    source: Source
    n: int
    resampling: str
    seed: int
    regions: tuple[Region, ...] = ()

    @classmethod
    def checked(
        cls,
        source: Source,
        n: int | None,
        resampling: str | None,
        seed: int,
        regions: Sequence[Sequence[float]] = (),
    ) -> "Draws":
        """Fill in the source's defaults, and refuse what it cannot give."""
        check_source(source)
        is_table = isinstance(source, Dataset)
        if resampling is None:
            resampling = "bootstrap" if is_table else "fresh"
        if one_of("resampling", resampling, RESAMPLINGS) == "fresh" and is_table:
            raise InputError('A table has no fresh points to draw: use resampling="bootstrap".')
        if n is None:
            n = len(source) if isinstance(source, Dataset) else DEFAULT_SIZE
        n = whole_number("n_train, with a point for each class,", n, least=len(source.classes))
        if isinstance(source, Dataset) and n > len(source):
            raise InputError(f"n_train is {n}, but the table has only {len(source)} rows.")
        seed = whole_number("seed", seed, least=0)
        return cls(source, n, resampling, seed, checked_regions(source, regions))

    @cached_property
    def codes(self) -> Ints:
        """The class of each of the ``n`` training points, the same for all members."""
        if isinstance(self.source, Scenario):
            return class_sequence(self.source.priors, self.n)
        return class_sequence(np.bincount(self.source.codes).astype(np.float64), self.n)

    @cached_property
    def _by_class(self) -> tuple[Ints, Ints, Ints]:
        """Positions sorted by class, and where each point's class starts there and its size."""
        sizes = np.bincount(self.codes)
        starts = np.cumsum(sizes) - sizes
        return np.argsort(self.codes, kind="stable"), starts[self.codes], sizes[self.codes]

    @cached_property
    def sample_rows(self) -> Ints:
        """The rows of a table that make up the one sample."""
        assert isinstance(self.source, Dataset)
        rng = random_stream(self.seed, Stream.SAMPLE)
        rows = np.empty(self.n, np.intp)
        for code, class_rows in enumerate(self.source.class_rows):
            positions = np.flatnonzero(self.codes == code)
            rows[positions] = rng.permutation(class_rows)[: len(positions)]
        return rows

    @cached_property
    def sample(self) -> Floats:
        """The one sample that a bootstrap resamples, and that a posterior is given."""
        if isinstance(self.source, Scenario):
            return self.source.sample(self.n, self.seed)[0]
        return self.source.X[self.sample_rows]

    def picks(self, member: int) -> Ints:
        """Positions in the one sample, drawn with replacement within each class."""
        order, starts, sizes = self._by_class
        uniform = random_stream(self.seed, Stream.BOOTSTRAP, member).random(self.n)
        return order[starts + (uniform * sizes).astype(np.intp)]

    def training_set(self, member: int) -> tuple[Floats, Ints]:
        """A member's points in the source's own units, and their classes by position.

        The regions' points come last.
        """
        return self._with_regions(member, *self._random_set(member))

    def training_sets(self, members: Sequence[int]) -> list[tuple[Floats, Ints]]:
        """`training_set` of each member. Small fresh sets are much quicker to draw together."""
        if self.resampling != "fresh" or self.n > LARGEST_DRAWN_TOGETHER:
            return list(map(self.training_set, members))
        assert isinstance(self.source, Scenario)
        streams = (random_stream(self.seed, Stream.FRESH, member) for member in members)
        normals = np.array([rng.standard_normal((self.n, 3)) for rng in streams])
        sets = np.empty((len(members), self.n, 2))
        for code, group in enumerate(self.source.groups):
            rows = np.flatnonzero(self.codes == code)
            points = group.points_from(normals.take(rows, axis=1).reshape(-1, 3))
            sets[:, rows] = points.reshape(len(members), -1, 2)
        return [self._with_regions(m, X, self.codes) for m, X in zip(members, sets, strict=True)]

    def _with_regions(self, member: int, X: Floats, codes: Ints) -> tuple[Floats, Ints]:
        if not self.regions:
            return X, codes
        assert isinstance(self.source, Scenario)
        rng = random_stream(self.seed, Stream.REGION, member)
        extra, extra_codes = region_points(self.source, self.regions, rng)
        return np.concatenate([X, extra]), np.concatenate([codes, extra_codes])

    def _random_set(self, member: int) -> tuple[Floats, Ints]:
        if self.resampling == "fresh":
            assert isinstance(self.source, Scenario)
            rng = random_stream(self.seed, Stream.FRESH, member)
            return self.source.points_of(self.codes, rng), self.codes
        if self.resampling == "posterior":
            return self.sample.copy(), self.codes
        return self.sample[self.picks(member)], self.codes
