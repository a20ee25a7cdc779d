"""The ways to get members. A new one is a subclass of `Draws`, listed in `RESAMPLINGS`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data import Scenario, Source
from uncertainty.data.regions import checked_regions
from uncertainty.data.sampling import Stream, class_sequence, random_stream
from uncertainty.data.source import check_source
from uncertainty.data.weights import Sample, Weights
from uncertainty.ensemble.draws import Draws
from uncertainty.ensemble.one_sample import Bayesian, PosteriorDraws, Same
from uncertainty.errors import InputError, one_of, whole_number

DEFAULT_SIZE = 250
LARGEST_DRAWN_TOGETHER = 1000


class Fresh(Draws):
    """Each member gets new points from the truth: no learner can, so the bootstrap imitates it."""

    resampling, title = "fresh", "Fresh draws from the truth"
    needs_truth, has_one_sample = True, False

    def rows_for(self, members: Sequence[int], kept: Bools | None) -> tuple[Sample, Weights]:
        labels = self._truth.shared_labels(self._origins, self.seed)
        sets = zip(self._points(members), members, strict=True)
        rows = (self._with_collected(points, labels, member) for points, member in sets)
        X, codes = map(np.array, zip(*rows, strict=True))
        return Sample(X, codes, self.source.classes), Weights.ones(*codes.shape)

    @property
    def _truth(self) -> Scenario:
        assert self.source.truth
        return self.source.truth

    @cached_property
    def _origins(self) -> Ints:
        """The class that each point is drawn from."""
        return class_sequence(self._truth.priors, self.n)

    def _points(self, members: Sequence[int]) -> Sequence[Floats]:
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

    def weights(self, strata: Ints, members: Sequence[int]) -> Weights:
        sizes = np.bincount(strata)
        starts, order = np.cumsum(sizes) - sizes, np.argsort(strata, kind="stable")
        uniform = np.empty((len(members), len(strata)))
        for own, member in zip(uniform, members, strict=True):
            random_stream(self.seed, Stream.BOOTSTRAP, member).random(out=own[: self.n])
            if self.regions:  # From a stream of their own, so that they stay as the sample grows.
                random_stream(self.seed, Stream.RECOLLECTED, member).random(out=own[self.n :])
        return Weights.counting(order[starts[strata] + (uniform * sizes[strata]).astype(np.intp)])

    def left_out(self, count: int) -> Bools:
        units = self.sample.splitter.units
        weights = (self.weights_of(self.sample, [member]).values[0] for member in range(count))
        return np.array([np.bincount(units, own[: self.n])[units] == 0 for own in weights])


RESAMPLINGS: dict[str, type[Draws]] = {
    way.resampling: way for way in (Bootstrap, Bayesian, Fresh, Same, PosteriorDraws)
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
