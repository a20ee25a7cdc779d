"""Which rows are unlike the training rows, and in which feature."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.data.names import shortened
from uncertainty.data.sampling import Stream, random_stream

MOST_COMPARED, ROWS_AT_ONCE = 1000, 1000
NEIGHBORS = 5
# A row is remote if its neighbors are this much farther than for 99% of the training rows.
REMOTE = 1.25
# A text column is a category if at most this share of its cells is one of a kind.
MOST_SINGLES = 0.05


class Unusual:
    """Compares rows with ``training``, whose columns ``names`` may hold numbers, text and gaps.

    A row is unusual if a number lies over a spread outside the training range, if it is remote
    from all training rows, or if it has a category or a gap that none of them has.
    """

    def __init__(self, training: Rows, names: Sequence[str]) -> None:
        table = pd.DataFrame(training).set_axis(range(len(names)), axis=1).infer_objects()
        self._names = names
        texts = list(map(int, table.select_dtypes(exclude="number").columns))
        self._numeric = [p for p in range(len(names)) if p not in texts and table[p].notna().any()]
        self._complete = table.notna().all().to_numpy()
        counts = {place: table[place].value_counts() for place in texts}
        self._categories = {
            place: count.index[count > 0]
            for place, count in counts.items()
            if (count == 1).sum() <= MOST_SINGLES * len(table)
        }
        values = self._numbers(table)
        if not self._numeric:
            return
        ends = np.nanquantile(values, [0, 0.01, 0.5, 0.99, 1], axis=0, method="nearest")
        self._low, low, self._center, high, self._high = ends
        bulk, width = np.nanstd(values.clip(low, high), axis=0), self._high - self._low
        self._spread = np.where(high > low, bulk, np.where(width > 0, width, 1.0))
        chosen = random_stream(0, Stream.SAMPLE).permutation(len(values))[:MOST_COMPARED]
        self._compared = self._standardized(values[chosen])
        own = self._neighbors(self._compared, NEIGHBORS + 1)[0]
        # Where rows repeat, all distances may be 0, which would make any other row remote.
        self._remote = max(REMOTE * float(np.quantile(own, 0.99)), 0.5)

    def describe(self, X: Rows) -> list[str]:
        """For each row, a phrase that names its most unusual feature, or "" if the row is usual."""
        table = pd.DataFrame(X).set_axis(range(len(self._names)), axis=1)
        phrases = self._describe_numbers(self._numbers(table))
        for row, place in np.argwhere(table.isna().to_numpy() & self._complete).tolist():
            phrases[row] = f"{self._names[place]} is missing, which it never is in training"
        for place, known in self._categories.items():
            cells = table[place]
            for row in np.flatnonzero(cells.notna() & ~cells.isin(known)).tolist():
                value = shortened(str(cells.iloc[row]))
                phrases[row] = f"{self._names[place]} is “{value}”, which it never is in training"
        return phrases

    def _numbers(self, table: Any) -> Floats:
        values: Floats = table[self._numeric].to_numpy(np.float64, na_value=np.nan)
        return np.where(np.isinf(values), np.nan, values)

    def _standardized(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            points: Floats = np.nan_to_num((values - self._center) / self._spread)
        return points.clip(-1e100, 1e100)

    def _neighbors(self, points: Floats, count: int) -> tuple[Floats, Ints]:
        """The distance to the farthest of each point's nearest training rows, and those rows."""
        distances, last = cdist(points, self._compared), min(count, len(self._compared)) - 1
        nearest = np.argpartition(distances, last, axis=1)[:, : last + 1]
        return distances[np.arange(len(points)), nearest[:, last]], nearest

    def _describe_numbers(self, values: Floats) -> list[str]:
        phrases = [""] * len(values)
        for start in range(0, len(values) if self._numeric else 0, ROWS_AT_ONCE):
            block = values[start : start + ROWS_AT_ONCE]
            points = self._standardized(block)
            distances, nearest = self._neighbors(points, NEIGHBORS)
            ends = self._standardized(np.array([self._low, self._high]))
            outside = np.maximum(ends[0] - points, points - ends[1])
            is_wild = outside.max(axis=1) > 1
            for row in np.flatnonzero(is_wild | (distances > self._remote)).tolist():
                gaps = points[row] - np.median(self._compared[nearest[row]], axis=0)
                gaps[np.isnan(block[row])] = 0
                place = int((outside[row] if is_wild[row] else np.abs(gaps)).argmax())
                if not np.isnan(block[row, place]):
                    phrases[start + row] = self._phrase(place, block[row, place], gaps[place])
        return phrases

    def _phrase(self, place: int, value: float, gap: float) -> str:
        low, high = self._low[place], self._high[place]
        start = f"{self._names[self._numeric[place]]} is {value:g}"
        if low <= value <= high:
            return f"{start}, which is {'high' if gap > 0 else 'low'} for such a row"
        return f"{start}, outside their range of {low:g} to {high:g}"
