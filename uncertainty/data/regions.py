"""Extra labeled points in rectangles that the user chooses."""

from collections.abc import Sequence

import numpy as np

from uncertainty.arrays import Floats, Ints, finite_array
from uncertainty.data.scenarios.scenario import Scenario
from uncertainty.data.source import Source
from uncertainty.errors import InputError

Region = tuple[float, float, float, float]  # left, right, bottom, top
REGION_POINTS = 40


def checked_regions(source: Source, regions: Sequence[Sequence[float]]) -> tuple[Region, ...]:
    corners = finite_array("regions", regions)
    if corners.shape[:1] == (0,):
        return ()
    if not source.truth:
        raise InputError("Only a scenario can label new points: a table has no truth to ask.")
    if corners.ndim != 2 or corners.shape[1] != 4:
        raise InputError("regions must be a list of (left, right, bottom, top).")
    checked = tuple(map(tuple, corners.tolist()))
    for number, (left, right, bottom, top) in enumerate(checked, start=1):
        if not (0 < right - left < np.inf and 0 < top - bottom < np.inf):
            raise InputError(f"Region {number} needs left below right, and bottom below top.")
    return checked


def region_points(
    scenario: Scenario, regions: Sequence[Region], rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """Uniform points, labeled by the truth. A region's do not depend on the regions after it."""
    corners = np.repeat(regions, REGION_POINTS, axis=0)
    low, high = corners[:, ::2], corners[:, 1::2]
    uniform = rng.random((len(corners), 3))
    X = low + uniform[:, :2] * (high - low)
    as_trained = scenario.with_label_noise(0).shifted(0)
    thresholds = as_trained.predict_proba(X).cumsum(axis=1)[:, :-1]
    return X, scenario.labels_of((thresholds <= uniform[:, 2:]).sum(axis=1), rng)
