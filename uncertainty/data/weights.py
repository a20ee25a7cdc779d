"""Members as weights on the rows of one sample."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self, TypeVar

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints, Labels, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.splitter import Splitter

Values = TypeVar("Values", Floats, Bools)


def are_whole(weights: Floats) -> bool:
    return bool((weights == weights.round()).all())


class Weights(NamedTuple):
    """How much each row counts for each member. Both arrays are (members, rows).

    ``picks`` are the positions of a resample that stands for the weights, exactly if those are
    whole. It is for whatever cannot take a weight.
    """

    values: Floats
    picks: Ints

    @classmethod
    def ones(cls, n_members: int, n_rows: int) -> Self:
        return cls.counting(np.tile(np.arange(n_rows), (n_members, 1)))

    @classmethod
    def counting(cls, picks: Ints) -> Self:
        counts = [np.bincount(row, minlength=len(row)) for row in picks]
        return cls(np.array(counts, np.float64), picks)

    @classmethod
    def following(cls, shares: Floats, codes: Ints) -> Self:
        """Counts in proportion to ``shares``, (members, rows), that keep each class's size."""
        picks = np.empty(shares.shape, np.intp)
        for rows in (np.flatnonzero(codes == code) for code in np.unique(codes)):
            for own, row in zip(picks, shares[:, rows], strict=True):
                ends = np.cumsum(row if row.any() else np.ones(len(rows)))
                own[rows] = rows[
                    ends.searchsorted((np.arange(len(rows)) + 0.5) / len(rows) * ends[-1])
                ]
        return cls.counting(picks)


@dataclass(frozen=True, eq=False)
class WeightedPoints:
    """One class's part of a `Sample`, with a set of weights for each member."""

    points: Floats  # (sets, points, features)
    weights: Floats  # (sets, points)
    picks: Ints | None = None  # (sets, size), as in `Weights`. None stands for each point once.

    @classmethod
    def of(cls, X: Floats) -> Self:
        """One set, in which each row of ``X`` counts once."""
        return cls(X[None], np.ones((1, len(X))))

    @property
    def size(self) -> int:
        """The number of points in a resample."""
        return int((self.weights if self.picks is None else self.picks).shape[1])

    def unrounded(self) -> Self:
        """For our own fits: fractions lose no point, so medians and starts take them all."""
        return self if are_whole(self.weights) else replace(self, picks=None)

    def unweighted(self) -> Self:
        """Each point once. Sets that are views of the same points become one."""
        points = self.points[:1] if self.points.strides[0] == 0 else self.points
        return type(self)(points, np.ones(points.shape[:2]))

    def picked(self, values: Values) -> Values:
        """From a value for each point, (sets, ..., points), to those of the resamples."""
        if self.picks is None:
            return values
        return np.array(
            [one.take(own, axis=-1) for one, own in zip(values, self.picks, strict=True)]
        )

    @cached_property
    def resampled(self) -> Floats:
        """(sets, size, features)."""
        if self.picks is None:
            return self.points
        return np.array(
            [X.take(own, axis=0) for X, own in zip(self.points, self.picks, strict=True)]
        )


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that members are fitted to, and their positions among the ``classes``.

    Fresh draws are samples of their own: then ``X`` and ``codes`` start with an axis of members.
    """

    X: Rows
    codes: Ints
    classes: Labels
    splitter: Splitter | None = None  # For a model that holds some rows out itself.

    def resampled(self, weights: Weights) -> Iterator[tuple[Rows, Ints]]:
        """Each member's rows, and their codes."""
        for member, picks in enumerate(weights.picks):
            X, codes = self._of(member)
            yield take_rows(X, picks), codes[picks]

    def by_class(self, weights: Weights) -> Iterator[list[WeightedPoints]]:
        """Each class's points, for one run after another of members whose labels agree."""

        def labels(member: int) -> bytes:
            codes = self._of(member)[1]
            return np.append(codes, codes[weights.picks[member]]).tobytes()

        for _, run in groupby(range(len(weights.picks)), labels):
            members = list(run)
            own = slice(members[0], members[-1] + 1)
            yield [self._of_class(code, own, weights) for code in range(len(self.classes))]

    def _of(self, members: int | slice) -> tuple[Rows, Ints]:
        if self.codes.ndim == 1:
            return self.X, self.codes
        return self.X[members], self.codes[members]

    def _of_class(self, code: int, members: slice, weights: Weights) -> WeightedPoints:
        is_own, picks = self._of(members.start)[1] == code, weights.picks[members]
        values = weights.values[members].compress(is_own, axis=1)
        points = np.compress(is_own, self._of(members)[0], axis=-2)
        points = np.broadcast_to(points, (*values.shape, points.shape[-1]))
        within = (np.cumsum(is_own) - 1)[picks.compress(is_own[picks[0]], axis=1)]
        is_plain = (values == 1).all() and (np.diff(within) == 1).all()
        return WeightedPoints(points, values, None if is_plain else within)
