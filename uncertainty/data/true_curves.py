"""Made-up regression problems with one input, whose truth is known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from uncertainty.arrays import Floats, finite_points
from uncertainty.data.frames import named_places, take_columns
from uncertainty.data.labels import NO_CLASSES
from uncertainty.data.rows import N_HELD_OUT, LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.errors import one_of

WIDTH, MIDDLE = 10.0, (3.0, 7.0)
OUTLIER_SPREAD = 2.0
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class TrueCurve:
    """y = sin 0.9x plus Gaussian noise, for x from 0 to 10. `load_curve` gives one.

    The noise's standard deviation goes in a line through the ``spreads`` at the ``knots``. Points
    lie in the ``stretches``, and the share ``outliers`` of them has a standard deviation of 2.
    """

    title: str
    description: str
    spreads: tuple[float, float]
    knots: tuple[float, float] = (0.0, WIDTH)
    stretches: tuple[tuple[float, float], ...] = ((0.0, WIDTH),)
    outliers: float = 0.0

    task, classes, feature_names, label_name = "regression", NO_CLASSES, ("x",), "y"
    dataset = truth = n_rows = None
    notes = ()

    def mean(self, x: Floats) -> Floats:
        """The true curve."""
        return np.asarray(np.sin(0.9 * x))

    def variance(self, x: Floats) -> Floats:
        """That of y around the true curve."""
        return (1 - self.outliers) * self._spread(x) ** 2 + self.outliers * OUTLIER_SPREAD**2

    def coverage(self, x: Floats, intervals: Floats) -> Floats:
        """The chance that a new y at each x lies in its interval, (points, 2)."""
        ends = intervals - self.mean(x)[:, None]
        usual, wild = ndtr(ends / self._spread(x)[:, None]), ndtr(ends / OUTLIER_SPREAD)
        return np.asarray(np.diff((1 - self.outliers) * usual + self.outliers * wild)[:, 0])

    def _spread(self, x: Floats) -> Floats:
        return np.interp(x, self.knots, self.spreads)

    def _rows(self, shares: Floats, rng: np.random.Generator) -> LabeledRows:
        starts, ends = np.transpose(self.stretches)
        before = np.append(0, np.cumsum(ends - starts))
        places = np.searchsorted(before[1:-1], shares * before[-1])
        x = starts[places] + shares * before[-1] - before[places]
        is_wild = rng.spawn(1)[0].random(len(x)) < self.outliers
        noise = np.where(is_wild, OUTLIER_SPREAD, self._spread(x)) * rng.standard_normal(len(x))
        return LabeledRows(x[:, None], self.mean(x) + noise, np.zeros(len(x), np.intp))

    def draw(self, n: int, seed: int, member: int = 0) -> LabeledRows:
        # Evenly spread, and a larger draw starts with every smaller one.
        rng = random_stream(seed, Stream.FRESH, member)
        return self._rows((rng.random() + _GOLDEN * np.arange(n)) % 1, rng)

    def new_rows(self, n: int, seed: int, stream: Stream) -> LabeledRows:
        rng = random_stream(seed, stream)
        return self._rows(rng.random(n), rng)

    def test_rows(self) -> LabeledRows:
        return self.new_rows(N_HELD_OUT, 0, Stream.TEST)

    def features_of(self, X: ArrayLike) -> Floats:
        rows = np.reshape(X, (-1, 1)) if np.ndim(X) < 2 else X
        return finite_points("X", take_columns(rows, named_places(rows, self.feature_names)), 1)

    def like_table(self, X: ArrayLike) -> pd.DataFrame:
        return pd.DataFrame(self.features_of(X), columns=list(self.feature_names))


CURVES = {
    "even-noise": TrueCurve("Even noise", "The points scatter alike everywhere.", (0.4, 0.4)),
    "growing-noise": TrueCurve("Growing noise", "They scatter more to the right.", (0.1, 0.8)),
    "gap": TrueCurve(
        "A gap in x",
        "Quiet points on the left, noisy ones on the right, and none between.",
        (0.15, 0.6),
        MIDDLE,
        ((0.0, MIDDLE[0]), (MIDDLE[1], WIDTH)),
    ),
    "outliers": TrueCurve("Outliers", "One point in 20 is far off.", (0.2, 0.2), outliers=0.05),
    "extrapolation": TrueCurve(
        "Extrapolation", "There are points in the middle only.", (0.3, 0.3), stretches=((2.5, 7.5),)
    ),
}


def load_curve(id: str) -> TrueCurve:  # noqa: A002
    """``"even-noise"``, ``"growing-noise"``, ``"gap"``, ``"outliers"`` or ``"extrapolation"``.

    Examples
    --------
    >>> load_curve("gap").variance(np.array([1.0, 9.0])) ** 0.5
    array([0.15, 0.6 ])
    """
    return CURVES[one_of("The curve", id, tuple(CURVES))]
