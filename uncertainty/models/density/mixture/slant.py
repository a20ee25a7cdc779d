"""A sample's own directions, which need not be those of the features.

A feature's spread says nothing about the width of a long, slanted sample. Starts and shrinkage
that went by the spreads alone would blur whatever lies side by side in it.
"""

from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints

# Eigenvalues of the correlation matrix. Below FLAT, a feature just follows from the others.
THIN, FLAT = 0.1, 1e-8
# With no more points per feature than this, a direction can be chance.
POINTS_PER_FEATURE = 15
MOST_POINTS = 1000
# Equal clusters in a row have a kurtosis below 1.8, and a Gaussian has 3.
MOST_KURTOSIS = 1.85


@dataclass(frozen=True)
class Slant:
    """Matrices in units of the spreads, (sets, d, d). The identity where nothing is known."""

    target: Floats  # The shape that covariances shrink toward: narrower where the set is thin.
    across: Floats  # Projects on the direction of least kurtosis, in which clusters lie apart.

    def __getitem__(self, sets: Bools | Ints) -> "Slant":
        return Slant(self.target[sets], self.across[sets])


def measure_slant(
    points: Floats, weights: Floats, spread: Floats, wanted: Bools, *, counting: bool
) -> Slant | None:
    """From centered points, (sets, n, d). None if it changes nothing for the ``wanted`` sets.

    A start across the clusters takes a plain one's place, so it is for thin sets and for
    ``counting`` components, where a missed split would change the count.
    """
    d, n = points.shape[-1], weights.sum(axis=1)
    known = (wanted & (n > POINTS_PER_FEATURE * d))[:, None, None]
    if d == 1 or not known.any():
        return None
    step = -(-points.shape[1] // max(MOST_POINTS, 2 * POINTS_PER_FEATURE * d))
    scaled = np.divide(points[:, ::step].swapaxes(1, 2), spread[:, :, None], order="C")
    n_used = np.maximum(weights[:, ::step].sum(axis=1), 1)[:, None, None]
    variances, axes = np.linalg.eigh(scaled @ scaled.swapaxes(1, 2) / n_used)
    flat = variances <= FLAT
    variances[flat] = 1.0
    thin = (variances.min(axis=1) < THIN)[:, None, None]
    if not (known := known & (thin | counting)).any():
        return None
    target = (axes * np.minimum(variances / THIN, 1)[:, None]) @ axes.swapaxes(1, 2)

    # For white z, the eigenvectors of E[|z|² zzᵀ] are ordered by kurtosis, whatever the angle.
    whitening = axes / np.sqrt(variances)[:, None]
    white = whitening.swapaxes(1, 2) @ scaled
    fourth = (white * (white**2).sum(axis=1, keepdims=True)) @ white.swapaxes(1, 2)
    fourth += np.eye(d) * (flat * np.einsum("sii->s", fourth)[:, None])[:, None]  # Flat ones last.
    across = np.zeros_like(target)
    direction = np.linalg.eigh(fourth)[1][..., :1]
    across[..., :1] = whitening @ direction
    squares = (direction.swapaxes(1, 2) @ white) ** 2
    apart = known & (np.vecdot(squares, squares)[..., None] < MOST_KURTOSIS * n_used)
    return Slant(np.where(known & thin, target, np.eye(d)), np.where(apart, across, np.eye(d)))
