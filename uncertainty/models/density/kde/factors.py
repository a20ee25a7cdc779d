"""Gaussians at evenly spaced nodes: the factors of the KDE's matrix products.

A factor is exp(HEADROOM + lift(node) − ((node − center) · scale)²). Exponentials are the main cost
of a KDE, so there are three ways to get them, from the most general to the fastest.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import sqrt, ulp

import numpy as np

from uncertainty.arrays import Floats, clamped_exp
from uncertainty.models.density.kde.kernels import LARGEST_EXPANDED_SQUARE, scaled_squares

# Factors are kept within e^±340, so that a product of two neither overflows nor turns subnormal.
HEADROOM = 340.0
LONGEST_RUN, SHORTEST_RUN = 12, 3
FEWEST_CENTERS_FOR_RUNS = 24
# Nodes that span more than this lie mostly where a center's factor is below the range.
WIDE_SPAN = 4 * sqrt(2 * HEADROOM)
# In nats: how much it may matter that the nodes are evenly spaced only up to rounding.
UNEVENNESS = 1e-11


@dataclass(frozen=True)
class Factors:
    """``of(block)`` is (nodes, centers). Values too small for the range are at most e^floor."""

    of: Callable[[slice], Floats]
    lift: Floats
    floor: float = -HEADROOM

    def remembered(self) -> "Factors":
        """The same factors, each block computed once. The caller must not write to them."""
        block_of = cache(lambda start, stop: self.of(slice(start, stop)))
        return replace(self, of=lambda block: block_of(block.start or 0, block.stop))


def gaussian_factors(
    nodes: Floats, centers: Floats, scales: Floats, *, lifted: bool, slack: float
) -> Factors:
    """With ``lifted``, each node's row is raised until its nearest center could reach the top.

    Up to ``2 * slack`` nats of the range may be given up for speed.
    """
    low, high = float(centers.min()), float(centers.max())
    first, last = float(nodes[0]), float(nodes[-1])
    scale, largest_scale = float(scales.min()), float(scales.max())
    reach = (max(high, last) - min(low, first)) * largest_scale
    is_even = 2 * reach * largest_scale * ulp(max(-first, last, -low, high)) <= UNEVENNESS
    if is_even and scale == largest_scale and len(centers) >= FEWEST_CENTERS_FOR_RUNS:
        step = (last - first) / (len(nodes) - 1) * scale
        # How much an exponent can change per step. Without a lift, that grows with the distance.
        drift = step * (high - low) * scale
        steepest = drift if lifted else step * (reach + LONGEST_RUN * step)
        run = min(len(nodes), LONGEST_RUN, 1 + int(slack / max(steepest, step, 1e-9)))
        if run >= SHORTEST_RUN:
            middle = (low + high) / 2
            anchors, offsets = _runs(step, len(nodes), run)
            anchors = anchors + (first - middle) * scale
            shifted = (centers - middle) * scale
            return _by_runs(anchors, offsets, len(nodes), shifted, drift * (run - 1), lifted=lifted)
    lift = _least_squares(nodes, np.sort(centers), scale) if lifted else np.zeros(len(nodes))
    if reach * reach <= 2 * LARGEST_EXPANDED_SQUARE:
        middle = (min(low, first) + max(high, last)) / 2
        scaled = (nodes - middle) * scale, (centers - middle) * scale
        return _by_expansion(*scaled, (scales / scale) ** 2, lift)
    return _by_differences(nodes, centers, scales, lift)


def _least_squares(coordinates: Floats, ordered: Floats, scale: float) -> Floats:
    """The square of each coordinate's scaled distance to the nearest center."""
    right = ordered[:-1].searchsorted(coordinates)
    gaps = np.minimum(abs(ordered[right] - coordinates), abs(ordered[right - 1] - coordinates))
    return np.asarray((gaps * scale) ** 2)


def _by_differences(nodes: Floats, centers: Floats, scales: Floats, lift: Floats) -> Factors:
    """Accurate at any distance."""

    def factors(block: slice) -> Floats:
        exponents = scaled_squares(nodes, centers[block], scales[block])
        np.subtract(lift[:, None], exponents, out=exponents)
        exponents += HEADROOM  # Added apart, since a huge lift would swallow it.
        return clamped_exp(exponents, -HEADROOM)

    return Factors(factors, lift)


def _by_expansion(nodes: Floats, centers: Floats, rates: Floats, lift: Floats) -> Factors:
    """The exponents are one matrix product."""
    ones = np.ones(len(nodes))
    of_nodes = np.array([HEADROOM + lift, -nodes * nodes, 2 * nodes, -ones]).T
    of_centers = np.array([np.ones(len(rates)), rates, rates * centers, rates * centers * centers])

    def factors(block: slice) -> Floats:
        if nodes[-1] - nodes[0] < WIDE_SPAN:
            return clamped_exp(of_nodes @ of_centers[:, block], -HEADROOM)
        # A center's few exponents within the range lie side by side, which makes a mask quick.
        exponents: Floats = of_centers[:, block].T @ of_nodes.T
        np.exp(exponents, out=exponents, where=exponents > -HEADROOM)
        np.maximum(exponents, np.exp(-HEADROOM), out=exponents)
        return exponents.T

    return Factors(factors, lift)


@lru_cache(maxsize=64)
def _runs(step: float, n_nodes: int, run: int) -> tuple[Floats, Floats]:
    """Each run's anchor from the first node, as a column, and the nodes' offsets from an anchor."""
    anchors = step * (np.arange(0, n_nodes, run) + (run - 1) / 2)
    return anchors[:, None], step * (np.arange(run) - (run - 1) / 2)


def _by_runs(
    anchors: Floats, offsets: Floats, n_nodes: int, centers: Floats, drift: float, *, lifted: bool
) -> Factors:
    """A run of nodes a + b around an anchor a needs only multiplications.

    That is because −(a + b − c)² = −(a − c)² + 2bc − (2ab + b²), where the second term is the same
    for all runs, and the third for all centers.
    """
    squares = anchors - centers
    squares *= squares
    anchor_lift = (squares.min(axis=1, keepdims=True) if lifted else 0.0) - drift / 2
    ceiling, slopes = anchor_lift + HEADROOM, 2 * offsets[:, None]
    # Leaving the third term out of the factors only changes each row's lift.
    lift = (anchor_lift + offsets * (2 * anchors + offsets)).ravel()[:n_nodes]

    def factors(block: slice) -> Floats:
        at_anchors = clamped_exp(ceiling - squares[:, block], drift / 2 - HEADROOM)
        products: Floats = at_anchors[:, None] * np.exp(slopes * centers[block])
        return products.reshape(-1, products.shape[-1])[:n_nodes]

    return Factors(factors, lift, drift - HEADROOM)
