"""One-dimensional kernels, and the sum of their products that a KDE is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import lgamma, log, pi, sqrt

import numpy as np
from scipy.spatial import KDTree

from uncertainty.arrays import Bools, Floats, Ints

# Expanding (q − p)² loses about 1e-16 · q², so beyond this, differences are taken instead.
LARGEST_EXPANDED_SQUARE = 5e4


@dataclass(frozen=True)
class Kernel:
    """ln κ(z) = log_peak + profile((z · scale)²). ``profile`` works in place."""

    log_peak: float
    scale: float
    profile: Callable[[Floats], Floats]
    is_gaussian: bool = False


def _gaussian_profile(squares: Floats) -> Floats:
    return np.negative(squares, out=squares)


def _t7_profile(squares: Floats) -> Floats:
    squares += 1
    np.log(squares, out=squares)
    squares *= -4
    return squares


KERNELS = {
    "gaussian": Kernel(-log(2 * pi) / 2, sqrt(1 / 2), _gaussian_profile, is_gaussian=True),
    "t7": Kernel(lgamma(4) - lgamma(3.5) - log(7 * pi) / 2, sqrt(1 / 7), _t7_profile),
}


@dataclass(frozen=True)
class KernelSum:
    """S(q) = Σ_i c_i w_i^(−d) Π_j κ((q_j − p_ij)/(h_j w_i)) / κ(0).

    Points stay in the data's units: centering them would round away a far point's last digits.
    """

    kernel: Kernel
    points: Floats  # p, (n, d)
    bandwidth: Floats  # h, (d,)
    widths: Floats  # w, (n,); all 1 unless adaptive
    weights: Floats  # c, (n,); at most 1, and above 0 unless members share the kernels

    def __getitem__(self, among: Bools | slice) -> "KernelSum":
        return self.take(np.arange(len(self.points))[among])

    def take(self, rows: Ints) -> "KernelSum":
        """The kernels of some rows. For short rows, this is several times quicker than indexing."""
        points, widths = self.points.take(rows, axis=0), self.widths.take(rows)
        return replace(self, points=points, widths=widths, weights=self.weights.take(rows))

    @property
    def log_weights(self) -> Floats:
        """ln c_i w_i^(−d)."""
        return np.asarray(np.log(self.weights) - self.points.shape[1] * np.log(self.widths))

    @property
    def units(self) -> Floats:
        """What turns a difference along each axis into the profile's argument, at width 1."""
        return np.asarray(self.kernel.scale / self.bandwidth)

    def squares(self, coordinates: Floats, axis: int) -> Floats:
        """The profile's arguments along one axis, (coordinates, points)."""
        return scaled_squares(coordinates, self.points[:, axis], self.units[axis] / self.widths)


def scaled_squares(coordinates: Floats, centers: Floats, scales: Floats | float) -> Floats:
    """((coordinate − center) · scale)², (coordinates, centers)."""
    squares: Floats = np.subtract.outer(coordinates, np.ascontiguousarray(centers))
    squares *= scales
    squares *= squares
    return squares


def spread_evenly(points: Floats, count: int) -> Ints:
    """Up to ``count`` rows. In a tree's order, even steps give every region its share."""
    if (n := len(points)) <= count:
        return np.arange(n)
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    return np.asarray(tree.indices[(2 * np.arange(count) + 1) * n // (2 * count)])
