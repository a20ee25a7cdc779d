"""The cells on which a map is evaluated."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from uncertainty.arrays import Floats, finite_array
from uncertainty.errors import InputError, whole_number
from uncertainty.limits import FLOAT, Work


@dataclass(frozen=True)
class Grid:
    """Evenly spaced points, ends included. A map's ``[i, j]`` is at ``(xs[j], ys[i])``.

    Parameters
    ----------
    x, y : (low, high)
    shape : (rows, columns)

    Examples
    --------
    >>> Grid(x=(0, 1), y=(0, 4), shape=(3, 2)).ys
    array([0., 2., 4.])
    """

    x: tuple[float, float]
    y: tuple[float, float]
    shape: tuple[int, int] = (128, 128)

    def __post_init__(self) -> None:
        for name in ("x", "y"):
            ends = finite_array(f"The grid's {name}", getattr(self, name))
            if ends.shape != (2,) or not 0 < float(ends[1]) - float(ends[0]) < np.inf:
                raise InputError(f"The grid's {name} must be (low, high), not {ends.tolist()}.")
            object.__setattr__(self, name, (float(ends[0]), float(ends[1])))
        if np.shape(self.shape) != (2,):
            raise InputError(f"The grid's shape must be (rows, columns), not {self.shape!r}.")
        sides = tuple(whole_number("A side of the grid", side, least=2) for side in self.shape)
        object.__setattr__(self, "shape", sides)

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.shape[0] * self.shape[1]

    def require(self, work: Work, remedy: str = "use fewer cells") -> None:
        """Refuse ``work`` on this grid if it is over a limit."""
        work.require(f"A grid of {self.shape[0]:,} × {self.shape[1]:,} cells", remedy)

    @property
    def xs(self) -> Floats:
        """The columns' coordinates."""
        return _evenly_spaced(*self.x, self.shape[1]).copy()

    @property
    def ys(self) -> Floats:
        """The rows' coordinates."""
        return _evenly_spaced(*self.y, self.shape[0]).copy()

    @property
    def points(self) -> Floats:
        """Every cell as an (x, y) row, in the order of a flattened map."""
        self.require(Work(memory=4 * FLOAT * self.size))
        return np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)

    def widened(self, factor: float = 2.0) -> "Grid":
        """The grid around the same center with sides ``factor`` times as long."""

        def widen(low: float, high: float) -> tuple[float, float]:
            margin = (high - low) * (factor - 1) / 2
            return low - margin, high + margin

        return Grid(widen(*self.x), widen(*self.y), self.shape)


@lru_cache(maxsize=32)  # Every class of every member asks for the same coordinates.
def _evenly_spaced(low: float, high: float, count: int) -> Floats:
    return np.linspace(low, high, count)
