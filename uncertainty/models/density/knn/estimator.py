"""Density from the distance to the k-th nearest neighbor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import lgamma, log, pi
from typing import ClassVar, Self

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Floats
from uncertainty.data.density import Fitted
from uncertainty.data.grid import Grid
from uncertainty.data.weights import WeightedPoints, are_whole
from uncertainty.errors import whole_number
from uncertainty.models.density.base import Context, Density
from uncertainty.models.density.knn.search import (
    radii_by_products,
    radii_by_tree,
    radii_in_the_plane,
    radii_on_grid,
)
from uncertainty.models.density.knn.walk import Walk

# A tree saves work only if it can split along every feature and still have points to spare.
POINTS_PER_ORTHANT = 60
MOST_POINTS_FOR_PAIRS = 180  # In the plane.
MOST_POINTS_FOR_TILES = 15_000
MOST_CELLS_TIMES_POINTS = 2**32  # Tiles take a byte for each 64 of these.


def suits_a_tree(n: float, d: int) -> bool:
    """Whether a tree finds neighbors among ``n`` points sooner than all pairs do."""
    return d <= 2 or int(n) > POINTS_PER_ORTHANT << d


@dataclass(frozen=True)
class FittedKNN(Fitted):
    """A search tree, and the radius below which distances mean nothing."""

    tree: KDTree
    k: int
    least_radius: float

    @property
    def size(self) -> float:
        return float(self.tree.n)

    def log_density(self, X: Floats) -> Floats:
        n, d = self.tree.data.shape
        search = radii_by_tree if suits_a_tree(n, d) else radii_by_products
        if d == 2 and n <= MOST_POINTS_FOR_PAIRS:
            search = radii_in_the_plane
        return self.from_radii(search(self.tree, X, self.k))

    def log_density_grid(self, grid: Grid) -> Floats:
        if not self.suits_tiles(grid):
            return super().log_density_grid(grid)
        return self.from_radii(radii_on_grid(self.tree, grid, self.k))

    def suits_tiles(self, grid: Grid) -> bool:
        return bool(self.tree.n <= min(MOST_POINTS_FOR_TILES, MOST_CELLS_TIMES_POINTS / grid.size))

    def from_radii(self, radii: Floats) -> Floats:
        n, d = self.size, int(self.tree.m)
        log_unit_ball = d / 2 * log(pi) - lgamma(d / 2 + 1)
        log_radii: Floats = np.log(np.maximum(radii, self.least_radius))
        return log(self.k / n) - log_unit_ball - d * log_radii


@dataclass(frozen=True)
class WeightedKNN(FittedKNN):
    """r_k is where the neighbors' weights add up to k. The members of a batch share the tree."""

    weights: Floats

    @property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def _copies(self) -> FittedKNN:
        points = self.tree.data.repeat(self.weights.astype(np.intp), axis=0)
        return FittedKNN(KDTree(points), self.k, self.least_radius)

    def log_density(self, X: Floats) -> Floats:
        if are_whole(self.weights):  # A member that is asked alone searches its copies fastest.
            return self._copies.log_density(X)
        return self.from_radii(Walk(self.tree, self.k, self.weights[None]).radii(X)[0])

    def log_density_grid(self, grid: Grid) -> Floats:
        return self._grid_as_batch(grid)

    @classmethod
    def write_points(
        cls, densities: Sequence[Self], X: Floats, offsets: Floats, out: Floats
    ) -> None:
        for places, walk in cls._walks(densities):
            for i, radii in zip(places, walk.radii(X), strict=True):
                np.add(densities[i].from_radii(radii), offsets[i], out=out[i])

    @classmethod
    def write_grids(
        cls, densities: Sequence[Self], grid: Grid, offsets: Floats, out: Floats
    ) -> None:
        for places, walk in cls._walks(densities):
            by_tiles = densities[places[0]].suits_tiles(grid)
            found = walk.radii_on_grid(grid) if by_tiles else walk.radii(grid.points)
            for i, radii in zip(places, found, strict=True):
                np.add(densities[i].from_radii(radii).reshape(grid.shape), offsets[i], out=out[i])

    @classmethod
    def _walks(cls, densities: Sequence[Self]) -> Iterator[tuple[list[int], Walk]]:
        """The places of neighbors that share a tree, and their walk."""
        for (tree, k), run in groupby(enumerate(densities), lambda one: (one[1].tree, one[1].k)):
            alike = dict(run)
            yield list(alike), Walk(tree, k, np.array([one.weights for one in alike.values()]))


class KNNDensity(Density):
    """Nearest-neighbor density, f(x) = k / (n · V_d · r_k(x)^d).

    r_k is the distance to the k-th nearest point and V_d the unit ball's volume. The estimate does
    not integrate to one. Copies of a point would give r_k = 0, so it is at least half the data's
    resolution.

    Parameters
    ----------
    k
        The number of neighbors. With fewer points than that, all of them count.

    Examples
    --------
    >>> np.exp(KNNDensity(k=2).fit([[0], [1], [2], [3]]).score_samples([[1.5]]))
    array([0.5])
    """

    rests_on_distances: ClassVar[bool] = True

    def __init__(self, k: int = 9) -> None:
        self.k = k

    def fit_many(self, sets: WeightedPoints, context: Context) -> list[Fitted]:
        k = whole_number("k", self.k, least=1)
        if k > sets.size:
            context.note(f"has fewer than {k} points, so all of them count as neighbors")
            k = sets.size
        steps = np.where(context.resolution > 0, context.resolution, np.inf).min(axis=1)
        steps = np.where(np.isfinite(steps), steps, context.spread.min(axis=1))
        # Members share a search if they resample one sample, and a tree can find their lists.
        is_resampled = sets.picks is not None and sets.points.strides[0] == 0
        if are_whole(sets.weights) and not (is_resampled and suits_a_tree(*sets.points.shape[1:])):
            trees = map(KDTree, sets.resampled)
            return [FittedKNN(tree, k, step / 2) for tree, step in zip(trees, steps, strict=True)]
        tree, each = KDTree(sets.points[0]), zip(steps, sets.weights, strict=True)
        return [WeightedKNN(tree, k, step / 2, weights) for step, weights in each]
