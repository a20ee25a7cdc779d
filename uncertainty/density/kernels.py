"""One-dimensional kernels, and the sum of their products that a KDE is."""

from collections.abc import Callable
from dataclasses import dataclass
from math import lgamma, log, pi

import numpy as np

from uncertainty.arrays import Floats


@dataclass(frozen=True)
class Kernel:
    """ln κ(z) = log_peak + profile(z² · coefficient). ``profile`` works in place."""

    log_peak: float
    coefficient: float
    profile: Callable[[Floats], Floats]
    is_gaussian: bool = False


def _unchanged(squares: Floats) -> Floats:
    return squares


def _t7_profile(squares: Floats) -> Floats:
    squares += 1
    np.log(squares, out=squares)
    squares *= -4
    return squares


KERNELS = {
    "gaussian": Kernel(-log(2 * pi) / 2, -1 / 2, _unchanged, is_gaussian=True),
    "t7": Kernel(lgamma(4) - lgamma(3.5) - log(7 * pi) / 2, 1 / 7, _t7_profile),
}


@dataclass(frozen=True)
class KernelSum:
    """S(q) = Σ_i w_i^(−d) Π_j κ((q_j − p_ij)/w_i) / κ(0), in units of the bandwidth."""

    kernel: Kernel
    points: Floats  # (n, d)
    widths: Floats  # (n,); all 1 unless adaptive

    @property
    def log_weights(self) -> Floats:
        """ln w_i^(−d)."""
        return -self.points.shape[1] * np.log(self.widths)

    @property
    def rates(self) -> Floats:
        """What multiplies a squared distance to each point inside the profile."""
        return self.kernel.coefficient / self.widths**2

    def axis_exponents(self, coordinates: Floats, axis: int, among: slice = slice(None)) -> Floats:
        """ln κ/κ(0) along one axis, (coordinates, points)."""
        squares = np.subtract.outer(coordinates, np.ascontiguousarray(self.points[among, axis]))
        squares *= squares
        squares *= self.kernel.coefficient / self.widths[among] ** 2
        return self.kernel.profile(squares)
