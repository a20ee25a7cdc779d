"""Gaussians at evenly spaced nodes: the factors of the KDE's matrix products."""

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.density.kernels import scaled_squares

# Factors are kept within e^±340, so that a product of two neither overflows nor turns subnormal.
HEADROOM = 340.0
LONGEST_RUN, SHORTEST_RUN = 12, 3
# In nats: how much it may matter that the nodes are evenly spaced only up to rounding.
UNEVENNESS = 1e-11


class GaussianFactors:
    """exp(HEADROOM + lift(x) − ((x − center) · scale)²), (nodes, centers).

    With ``lifted``, each node's row is raised until its nearest center could reach the top. Values
    too small for the range come out as at most ``exp(floor)``.

    Exponentials are the main cost. With one scale for all, the Gaussian at a + b is that at a,
    times a function of b and the center, times one of the node alone. So a run of nodes around an
    anchor a needs only multiplications, at the price of up to ``2 * slack`` nats of range.
    """

    def __init__(
        self, nodes: Floats, centers: Floats, scales: Floats, *, lifted: bool, slack: float
    ) -> None:
        self._nodes, self._centers, self._scales = nodes, centers, scales
        self._scale = scale = float(scales.min())
        self._ordered = np.sort(centers) if lifted else None
        self.lift = self._lift_at(nodes)
        self.floor = -HEADROOM
        self._run = 1
        if scale < scales.max():
            return
        low, high = centers.min(), centers.max()
        reach = (max(high, nodes[-1]) - min(low, nodes[0])) * scale
        rounding = np.spacing(max(-nodes[0], nodes[-1], -low, high)) * scale
        step = (nodes[-1] - nodes[0]) / (len(nodes) - 1)
        # How much an exponent can change, from a run's middle to its end, per node in the run.
        drift = (
            step * scale * ((high - low) * scale if lifted else reach + LONGEST_RUN * step * scale)
        )
        if 2 * reach * rounding <= UNEVENNESS and drift * (SHORTEST_RUN - 1) <= slack:
            run = LONGEST_RUN if drift * LONGEST_RUN <= slack else 1 + int(slack / drift)
            self._prepare_runs(min(run, len(nodes)), step, (low + high) / 2, drift)

    def __call__(self, among: slice) -> Floats:
        centers = self._centers[among]
        if self._run == 1:
            return _exponentials(self._nodes, centers, self._scales[among], self.lift, self.floor)
        at_anchors = _exponentials(
            self._anchors, centers, self._scale, self._anchor_lift, self._anchor_floor
        )
        in_run = np.exp(np.multiply.outer(self._slopes, centers - self._middle))
        factors: Floats = (at_anchors[:, None] * in_run).reshape(-1, len(centers))
        factors = factors[: len(self._nodes)]
        factors *= self._per_node
        return factors

    def _prepare_runs(self, run: int, step: float, middle: float, drift: float) -> None:
        n_nodes, scale = len(self._nodes), self._scale
        offsets = step * (np.arange(run) - (run - 1) / 2)
        self._run, self._middle = run, middle
        self._anchors = self._nodes[::run] - offsets[0]
        self._anchor_lift = self._lift_at(self._anchors)
        self._anchor_floor = drift * (run - 1) - HEADROOM
        self.floor = 2 * drift * (run - 1) - HEADROOM
        self._slopes = 2 * scale * (scale * offsets)
        rest = self._slopes * (self._anchors[:, None] - middle + offsets / 2)
        rest += self._anchor_lift[:, None]
        self._per_node = np.exp(self.lift - rest.ravel()[:n_nodes])[:, None]

    def _lift_at(self, coordinates: Floats) -> Floats:
        """The least square that any center can have at each coordinate."""
        if self._ordered is None:
            return np.zeros(len(coordinates))
        right = np.searchsorted(self._ordered[:-1], coordinates)
        gaps = np.abs(self._ordered[[right - 1, right]] - coordinates).min(axis=0)
        squares: Floats = (gaps * self._scale) ** 2
        return squares


def _exponentials(
    coordinates: Floats, centers: Floats, scales: Floats | float, lift: Floats, floor: float
) -> Floats:
    exponents = scaled_squares(coordinates, centers, scales)
    np.subtract(lift[:, None], exponents, out=exponents)
    exponents += HEADROOM  # Added apart, since a huge lift would swallow it.
    np.maximum(exponents, floor, out=exponents)
    return np.exp(exponents, out=exponents)
