"""Venn-Abers intervals for two classes, for all queries from one pass over the calibration set."""

import numpy as np

from uncertainty.arrays import Bools, Floats

Point = tuple[int, int]


def venn_abers(scores: Floats, positive: Bools, queries: Floats) -> tuple[Floats, Floats]:
    """The isotonic fit at each query if it joined the calibration points labeled 0, and labeled 1.

    A higher score speaks for the positive class. Only the order of scores matters.
    """
    return 1 - _if_positive(-scores, ~positive, -queries), _if_positive(scores, positive, queries)


def _if_positive(scores: Floats, positive: Bools, queries: Floats) -> Floats:
    """A positive query is always pooled with the next score up, and above all scores it gets 1."""
    distinct, groups = np.unique(scores, return_inverse=True)
    counts = np.bincount(groups).cumsum().tolist()
    positives = np.bincount(groups[positive], minlength=len(distinct)).cumsum().tolist()
    fits = _slopes([(0, 0), *zip(counts, positives, strict=True)])
    return np.array([*fits, 1.0])[np.searchsorted(distinct, queries)]


def _slopes(sums: list[Point]) -> list[float]:
    """The fit of a positive query in each group, from the cumulative counts and positives.

    An isotonic fit is the slope of those sums' lower hull. The query moves the sums before it by
    (−1, −1), so as it passes a group, just one point moves. Whole numbers keep the turns exact.
    """
    hull: list[Point] = []  # From right to left. Its last edge spans the query.

    def add(point: Point) -> None:
        while len(hull) > 1 and _height(hull[-1], point, hull[-2]) >= 0:
            hull.pop()
        hull.append(point)

    for point in [*reversed(sums), (-1, -1)]:
        add(point)
    slopes = []
    for count, positives in sums[1:]:
        (x0, y0), (x1, y1) = left, right = hull[-1], hull[-2]
        slopes.append((y1 - y0) / (x1 - x0))
        if _height(moved := (count - 1, positives - 1), left, right) < 0:
            hull.pop()
            add(moved)
    return slopes


def _height(point: Point, left: Point, right: Point) -> int:
    """Positive if ``point`` is above the line from ``left`` to ``right``, negative if below."""
    (x, y), (x0, y0), (x1, y1) = point, left, right
    return (y - y0) * (x1 - x0) - (y1 - y0) * (x - x0)
