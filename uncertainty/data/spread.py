"""How widely, and how finely, labeled data is spread.

Every set of weights is treated on its own. Medians and gaps are those of its resample.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Bools, Floats
from uncertainty.data.weights import WeightedPoints

OUTLIER_DEVIATIONS = 30
FEWEST_FOR_OWN_MEDIAN = 5
FEWEST_FOR_OWN_SPREAD = 4
# A spread or a gap this far below the pooled spread is rounding noise.
NEGLIGIBLE = 1e-7


@dataclass(frozen=True)
class Spreads:
    """Per-feature statistics, each (sets, features). The lists have an entry per class."""

    pooled: Floats
    resolution: Floats
    own: list[Floats]
    borrowed: list[Bools]
    inliers: list[Bools]  # (sets, points): rows without an outlying value


def measure_spreads(classes: Sequence[WeightedPoints], *, robust: bool = True) -> Spreads:
    """Standard deviations within each class and pooled, without outliers if ``robust``."""
    columns = [np.ascontiguousarray(one.points.swapaxes(1, 2)) for one in classes]
    ordered = np.sort(_picked(classes, columns), axis=-1)
    n = ordered.shape[-1]
    center = ordered[..., [(n - 1) // 2]] / 2 + ordered[..., [n // 2]] / 2  # The median.
    # Measuring in a typical deviation keeps the squares finite whatever the units.
    unit = _positive_median(np.abs(ordered - center))
    unit = np.where(unit > 0, unit, 1.0)
    columns = [(values - center) / unit for values in columns]
    inliers = [np.ones(values.shape, bool) for values in columns]
    inliers = _inlying_values(classes, columns) if robust else inliers
    weights = [mask * one.weights[:, None] for mask, one in zip(inliers, classes, strict=True)]

    squares, freedom = np.array(list(map(_sum_of_squares, columns, weights))).swapaxes(0, 1)
    pooled = np.sqrt(squares.sum(axis=0) / np.maximum(freedom.sum(axis=0), 1))
    if (flat := pooled <= NEGLIGIBLE).any():
        total, count = _sum_of_squares(np.concatenate(columns, -1), np.concatenate(weights, -1))
        pooled = np.where(flat, np.sqrt(total / np.maximum(count, 1)), pooled)
        pooled = np.where(pooled > 0, pooled, 1.0)
    own = np.sqrt(squares / np.maximum(freedom, 1))
    borrowed = (freedom.round() + 1 < FEWEST_FOR_OWN_SPREAD) | (own <= NEGLIGIBLE * pooled)
    scale = unit[..., 0]
    # Neither an outlier in a plain spread, nor noise around the median, may set the resolution.
    noise = NEGLIGIBLE * np.minimum(pooled, OUTLIER_DEVIATIONS) * scale
    noise = np.maximum(noise, 4 * np.spacing(np.abs(center[..., 0])))
    return Spreads(
        pooled=pooled * scale,
        resolution=_smallest_gap(ordered, noise),
        own=list(np.where(borrowed, pooled, own) * scale),
        borrowed=list(borrowed),
        inliers=[np.logical_and.reduce(mask, axis=1) for mask in inliers],
    )


def count_distinct(samples: Floats) -> list[int]:
    """The number of different rows in each set."""
    row = np.dtype((np.void, samples.shape[-1] * samples.itemsize))
    return [len(set(points.view(row).ravel().tolist())) for points in samples + 0.0]


def _picked(classes: Sequence[WeightedPoints], columns: list[Floats]) -> Floats:
    return np.concatenate(list(map(WeightedPoints.picked, classes, columns)), axis=-1)


def _median(values: Floats) -> Floats:
    n = values.shape[-1]
    split = np.partition(values, n // 2, axis=-1)
    median: Floats = split[..., : (n + 1) // 2].max(axis=-1) / 2 + split[..., n // 2] / 2
    return median[..., None]


def _positive_median(deviations: Floats) -> Floats:
    """The median deviation, or where most are zero, the median of the others."""
    median = _median(deviations)
    if (median > 0).all():
        return median
    ordered = np.sort(deviations, axis=-1)
    n = ordered.shape[-1]
    middle = ((ordered == 0).sum(axis=-1, keepdims=True) + n - 1) // 2
    return np.where(median > 0, median, np.take_along_axis(ordered, middle, axis=-1))


def _inlying_values(classes: Sequence[WeightedPoints], columns: list[Floats]) -> list[Bools]:
    """Which values lie near their class's median. The input's overall median is 0, its MAD 1."""
    pairs = zip(classes, columns, strict=True)
    deviations = [np.abs(values - _median(one.picked(values))) for one, values in pairs]
    # Ties and tiny samples make a class's own MAD far too small, so the pooled one is a floor.
    pooled = _positive_median(_picked(classes, deviations))
    pooled = np.where((pooled > NEGLIGIBLE) & (pooled < OUTLIER_DEVIATIONS), pooled, 1.0)
    inliers = []
    for one, values, deviation in zip(classes, columns, deviations, strict=True):
        if one.size >= FEWEST_FOR_OWN_MEDIAN:
            mask = deviation <= OUTLIER_DEVIATIONS * pooled
            if not mask.all():
                mask |= deviation <= OUTLIER_DEVIATIONS * _median(one.picked(deviation))
        else:
            mask = np.abs(values) <= OUTLIER_DEVIATIONS
        nothing_left = ~(np.logical_and.reduce(mask, axis=1) & (one.weights > 0)).any(axis=-1)
        inliers.append(mask | nothing_left[:, None, None])
    return inliers


def _sum_of_squares(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Squared deviations from the mean, and their degrees of freedom."""
    count = weights.sum(axis=-1)
    kept = np.where(weights > 0, values, 0.0)  # A wild value's square may overflow.
    centered = kept - ((kept * weights).sum(axis=-1) / count)[..., None]
    return (centered * weights * centered).sum(axis=-1), count - 1.0


def _smallest_gap(ordered: Floats, negligible: Floats) -> Floats:
    """The least step between different values; 0 for a constant feature."""
    gaps = np.diff(ordered, axis=-1)
    smallest = np.where(gaps > negligible[..., None], gaps, np.inf).min(axis=-1, initial=np.inf)
    return np.where(np.isfinite(smallest), smallest, 0.0)
