"""What a class is made of: Gaussians, and curves that stand for chains of them."""

from dataclasses import KW_ONLY, dataclass, replace
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, finite_array
from uncertainty.errors import InputError, positive_number, whole_number

Pair = tuple[float, float]
MOST_GAUSSIANS_A_CURVE = 500
_ARC_SEGMENTS = 512  # In which a spiral's length is summed.


def checked_pair(what: str, value: ArrayLike, form: str = "[x, y]") -> Pair:
    pair = finite_array(what, value)
    if pair.shape != (2,):
        raise InputError(f"{what} must be two numbers, {form}.")
    return float(pair[0]), float(pair[1])


@dataclass(frozen=True)
class Component:
    """One Gaussian. Weights are relative within a class.

    Parameters
    ----------
    mean : (2,)
    covariance : (2, 2)
        Symmetric and positive definite.

    Examples
    --------
    >>> Component((0, 1), weight=2).covariance
    ((1.0, 0.0), (0.0, 1.0))
    """

    mean: Pair
    covariance: tuple[Pair, Pair] = ((1.0, 0.0), (0.0, 1.0))
    weight: float = 1.0

    def checked(self, where: str) -> Self:
        """A copy in plain floats, or an error that names ``where`` it stands."""
        mean = checked_pair(f"The mean of {where}", self.mean)
        matrix = finite_array(f"The covariance of {where}", self.covariance)
        if matrix.shape != (2, 2) or not np.allclose(matrix, matrix.T, atol=0, rtol=1e-9):
            raise InputError(f"The covariance of {where} must be a symmetric 2 × 2 matrix.")
        (xx, xy), (_, yy) = matrix.tolist()
        if min(xx, yy) <= 0 or abs(xy) >= (1 - 1e-12) * xx**0.5 * yy**0.5:
            raise InputError(
                f"The covariance of {where} is not positive definite: both variances must be above "
                "0, and the correlation between −1 and 1."
            )
        weight = positive_number(f"The weight of {where}", self.weight)
        return replace(self, mean=mean, covariance=((xx, xy), (xy, yy)), weight=weight)

    def gaussians(self) -> tuple["Component", ...]:
        return (self,)

    def shifted(self, dx: float, dy: float) -> Self:
        return replace(self, mean=(self.mean[0] + dx, self.mean[1] + dy))

    def with_spread(self, spread: float) -> Self:
        return replace(self, covariance=((spread**2, 0.0), (0.0, spread**2)))


@dataclass(frozen=True)
class Chain:
    """A chain of equal, round Gaussians, each in the middle of an equal stretch of a curve."""

    _: KW_ONLY
    spread: float
    weight: float = 1.0
    count: int | None = None

    @property
    def length(self) -> float:
        raise NotImplementedError

    def at(self, shares: Floats) -> Floats:
        """The points at these shares of the curve's length, (points, 2)."""
        raise NotImplementedError

    def shifted(self, dx: float, dy: float) -> Self:
        raise NotImplementedError

    def checked(self, where: str) -> Self:
        """A copy in plain floats, or an error that names ``where`` it stands."""
        spread = positive_number(f"The spread of {where}", self.spread)
        weight = positive_number(f"The weight of {where}", self.weight)
        with np.errstate(all="ignore"):
            length = self.length
        if not (0 < length < np.inf and 0 < spread * spread < np.inf):
            raise InputError(f"The length and spread of {where} must be above 0, and not extreme.")
        count = self.count
        if count is not None:
            count = whole_number(f"The count of {where}", count, least=2)
        if (count or length / spread) > MOST_GAUSSIANS_A_CURVE:
            raise InputError(
                f"The curve that is {where} takes over {MOST_GAUSSIANS_A_CURVE} Gaussians, the "
                f"limit: {'lower its count' if count else 'shorten it, or widen its spread'}."
            )
        return replace(self, spread=spread, weight=weight, count=count)

    def gaussians(self) -> tuple[Component, ...]:
        # One spread apart, the density ripples along a line by less than 1e-8.
        count = self.count or max(2, ceil(self.length / self.spread - 1e-9))
        link = Component((0, 0), weight=self.weight / count).with_spread(self.spread)
        means = self.at((np.arange(count) + 0.5) / count).tolist()
        return tuple(link.shifted(x, y) for x, y in means)

    def with_spread(self, spread: float) -> Self:
        return replace(self, spread=spread)


@dataclass(frozen=True)
class Arc(Chain):
    """Points along an arc of a circle or of a spiral: a chain of equal Gaussians.

    Parameters
    ----------
    center : (2,)
    radius
        A number, or for a spiral the radius at the start and at the end.
    angles
        Start and end in degrees, counterclockwise from the x axis.
    spread
        Each Gaussian's standard deviation.
    weight
        Of the whole chain, relative within its class.
    count
        The number of Gaussians. By default, they are at most one spread apart.

    Examples
    --------
    >>> len(Arc((0, 0), 2, (0, 180), spread=0.5).gaussians())
    13
    """

    center: Pair
    radius: float | Pair
    angles: Pair = (0.0, 360.0)

    @property
    def radii(self) -> Pair:
        """At the start and at the end."""
        start, end = np.broadcast_to(self.radius, 2).tolist()
        return start, end

    def _lengths(self) -> Floats:
        """From the start to evenly spaced angles."""
        start, end = self.radii
        radii = start + (end - start) * (np.arange(_ARC_SEGMENTS) + 0.5) / _ARC_SEGMENTS
        speeds = np.hypot(radii * np.radians(self.angles[1] - self.angles[0]), end - start)
        return np.append(0, speeds.cumsum() / _ARC_SEGMENTS)

    @property
    def length(self) -> float:
        return float(self._lengths()[-1])

    def at(self, shares: Floats) -> Floats:
        lengths = self._lengths()
        turned = np.interp(shares * lengths[-1], lengths, np.linspace(0, 1, len(lengths)))
        radii = np.interp(turned, (0, 1), self.radii)
        angles = np.radians(np.interp(turned, (0, 1), self.angles))
        x, y = self.center
        return np.column_stack([x + radii * np.cos(angles), y + radii * np.sin(angles)])

    def shifted(self, dx: float, dy: float) -> Self:
        return replace(self, center=(self.center[0] + dx, self.center[1] + dy))

    def checked(self, where: str) -> Self:
        radii = finite_array(f"The radius of {where}", self.radius)
        if radii.shape not in ((), (2,)) or radii.min() < 0:
            raise InputError(
                f"The radius of {where} must be a number, or [start, end], and not below 0."
            )
        start, end = np.broadcast_to(radii, 2).tolist()
        arc = replace(
            self,
            center=checked_pair(f"The center of {where}", self.center),
            radius=start if start == end else (start, end),
            angles=checked_pair(f"The angles of {where}", self.angles, "[start, end] in degrees"),
        )
        return Chain.checked(arc, where)


@dataclass(frozen=True)
class Polyline(Chain):
    """Points along straight lines from each corner to the next: a chain of equal Gaussians.

    Parameters
    ----------
    through : (corners, 2)
    spread, weight, count
        As for an `Arc`.

    Examples
    --------
    >>> [one.mean for one in Polyline(((0, 0), (2, 0), (2, 2)), spread=2).gaussians()]
    [(1.0, 0.0), (2.0, 1.0)]
    """

    through: tuple[Pair, ...]

    def _lengths(self) -> Floats:
        """From the start to each corner."""
        return np.append(0, np.hypot(*np.diff(self.through, axis=0).T).cumsum())

    @property
    def length(self) -> float:
        return float(self._lengths()[-1])

    def at(self, shares: Floats) -> Floats:
        lengths, axes = self._lengths(), np.transpose(self.through)
        return np.column_stack([np.interp(shares * lengths[-1], lengths, axis) for axis in axes])

    def shifted(self, dx: float, dy: float) -> Self:
        return replace(self, through=tuple((x + dx, y + dy) for x, y in self.through))

    def checked(self, where: str) -> Self:
        corners = finite_array(f"The corners of {where}", self.through)
        if corners.shape[1:] != (2,) or len(corners) < 2:
            raise InputError(f"The path of {where} must go through two or more points [x, y].")
        return Chain.checked(replace(self, through=tuple(map(tuple, corners.tolist()))), where)


Part = Component | Arc | Polyline
