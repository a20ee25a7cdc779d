"""Seeded data, and the way into the batched fits."""

import numpy as np

from uncertainty.data.grid import Grid
from uncertainty.data.spread import measure_spreads
from uncertainty.data.weights import WeightedPoints
from uncertainty.models.density.base import Context

CENTERS = np.array([[-4.0, 6.0, 1.0], [0.0, 0.0, -2.0], [4.0, 2.0, 3.0]])
# Far wider than the data, with sides that are unequal and no multiple of a tile.
WINDOW = Grid((-12, 12), (-9, 15), (37, 51))


def clusters(n, seed=0, d=2):
    """Three sheared clusters of different sizes; row i belongs to cluster i mod 3."""
    rng = np.random.default_rng(seed)
    labels = np.arange(n) % 3
    shear = np.eye(d) + 0.5 * np.eye(d, k=1)
    noise = rng.standard_normal((n, d)) @ shear * np.array([0.4, 1.0, 0.7])[labels, None]
    return noise + np.resize(CENTERS.T, (d, 3)).T[labels]


def fit_sets(density, sets):
    """Fit ``density`` to all of ``sets`` at once, as a classifier does."""
    samples = WeightedPoints(np.array(sets), np.ones(np.shape(sets)[:2]))
    context = Context.of_class(measure_spreads([samples]), 0, samples.size, "It", [])
    return density.fit_many(samples, context)


def on_grid(density, train, grid):
    """ln f by the grid's fast path, in the order of ``grid.points``."""
    values = density.fit(train)._fitted.log_density_grid(grid)
    assert values.shape == grid.shape
    return values.ravel()
