"""Queries of the plane in patches of neighbors, each with the Gaussians that matter there."""

from collections.abc import Iterator
from math import isqrt

import numpy as np

from uncertainty.arrays import Floats, Ints

PATCH = 96
BLOCK_BOUNDS = 2**14


def in_patches(
    coefficients: Floats, features: Floats, rows: Ints, reach: float, rank: int
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """See `points.blocks`. Exponents are products of ``features`` [x, y, x² + y², 1].

    The gap between two exponents is quadratic in the offset from a patch's center, so its value,
    slope and curvature there bound it on the whole patch.
    """
    rows = rows[features[rows, 0].argsort()]
    width = PATCH * isqrt(1 + len(rows) // PATCH)
    for start in range(0, len(rows), width):
        strip = rows[start : start + width]
        strip[:] = strip[features[strip, 1].argsort()]
    ordered, starts = features.take(rows, axis=0), np.arange(0, len(rows), PATCH)
    low, high = (end.reduceat(ordered[:, :2], starts).T for end in (np.minimum, np.maximum))
    (x, y), (half_x, half_y), zero = (low + high) / 2, (high - low) / 2, np.zeros(len(starts))
    parts = np.array(
        [
            [x, y, x * x + y * y, zero + 1],
            [half_x, zero, 2 * half_x * x, zero],
            [zero, half_y, 2 * half_y * y, zero],
            [zero, zero, half_x**2 + half_y**2, zero],
        ]
    ).transpose(0, 2, 1)
    if np.ptp(coefficients[2]) == 0:  # Kernels of one width have one curvature.
        parts = parts[:3]
    at_once = max(1, BLOCK_BOUNDS // coefficients.shape[1])
    for first in range(0, len(starts), at_once):
        gaps = np.ascontiguousarray(parts[:, first : first + at_once]) @ coefficients
        leaders = gaps[0].argpartition(-rank)[:, -rank] if rank > 1 else gaps[0].argmax(axis=1)
        gaps -= gaps[:, np.arange(len(leaders)), leaders, None]
        np.abs(gaps[1:3], out=gaps[1:3])
        gaps[3:].clip(0.0, np.inf, out=gaps[3:])
        matter = ~(gaps.sum(axis=0) < -reach)
        for start, mask, leader in zip(starts[first:].tolist(), matter, leaders, strict=False):
            patch = slice(start, start + PATCH)
            yield rows[patch], mask.nonzero()[0], ordered[patch] @ coefficients[:, leader] - reach
