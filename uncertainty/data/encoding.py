"""From a table's numbers, categories and gaps to the rows of numbers that our models take."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.preprocessing import OrdinalEncoder

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.data.columns import checked_amounts
from uncertainty.data.missing import CODES, Named, codes_note, gap_codes
from uncertainty.data.roles import Role
from uncertainty.data.spread import Spreads, measure_spreads
from uncertainty.data.units import Units
from uncertainty.data.weights import WeightedPoints
from uncertainty.errors import InputError
from uncertainty.limits import FLOAT, Work

MOST_CATEGORIES = 200  # Of one column. The rarer ones share a place.
# A model can learn what a gap means from this share of the rows, within these counts.
LEARNABLE_SHARE, LEARNABLE_COUNTS = 0.05, (10, 100)
N_FILLS = 25


class Encoding:
    """As learned from the features ``X`` of some rows.

    A category becomes a column of 0 and 1 for each value. A feature with many gaps gets one more
    that marks them. Any other gap stays NaN, for each member to put in one of the `fills`.
    """

    def __init__(
        self, X: Rows, codes: Ints, names: Sequence[str], kinds: Sequence[Role], missing: Named
    ) -> None:
        self._used = [place for place, kind in enumerate(kinds) if kind in ("number", "category")]
        if not self._used:
            raise InputError("X holds texts, not numbers: use a pipeline that vectorizes them.")
        self._names, self._codes = [names[place] for place in self._used], codes
        self._encoders = {
            at: _encoder().fit(_as_text(X.iloc[:, place]))
            for at, place in enumerate(self._used)
            if kinds[place] == "category"
        }
        self._missing: dict[int, list[float]] = {}
        values = self._ordinal(X)
        for at in np.flatnonzero(
            np.isin(values, np.append(CODES, missing or [])).any(axis=0)
        ).tolist():
            if at not in self._encoders and (found := gap_codes(values[:, at], missing)):
                self._missing[at] = found
        self._values = values = self._ordinal(X) if self._missing else values
        gaps = np.isnan(values).sum(axis=0)
        enough = np.clip(LEARNABLE_SHARE * len(values), *LEARNABLE_COUNTS)
        self._marked = np.flatnonzero((gaps >= enough) | (gaps == len(values))).tolist()
        self._levels = {at: _levels(values[:, at]) for at in self._encoders}
        self._medians = {at: _median(values[:, at]) for at in self._marked}
        self.notes = [codes_note(self._names[at], found) for at, found in self._missing.items()]
        self.is_plain = not (self._encoders or gaps.any()) and len(self._used) == len(kinds)

    def _ordinal(self, X: Rows) -> Floats:
        """A number for each used feature, or NaN."""
        if isinstance(X, pd.DataFrame):
            values = np.empty((len(X), len(self._used)))
            for at, place in enumerate(self._used if len(X) else ()):
                column, encoder = X.iloc[:, place], self._encoders.get(at)
                if encoder is None:
                    values[:, at] = checked_amounts(self._names[at], column)
                else:
                    values[:, at] = encoder.transform(_as_text(column))[:, 0]
        elif issparse(X):
            Work(memory=4 * FLOAT * X.shape[0] * X.shape[1]).require(
                "Filling in the zeros of sparse rows", "use a model that takes them as they are"
            )
            values = X.toarray().astype(np.float64)
        else:
            values = X.copy() if self._missing else X
        if (is_infinite := np.isinf(values)).any():
            row, at = np.argwhere(is_infinite)[0]
            raise InputError(
                f"Column {self._names[at]} contains infinity in row {row}: replace it."
            )
        for at, found in self._missing.items():
            values[np.isin(values[:, at], found), at] = np.nan
        return values

    def _expanded(self, values: Floats) -> Floats:
        """The numbers, then the categories, then the marks."""
        if not (self._encoders or self._marked):
            return values
        Work(memory=3 * FLOAT * len(values) * len(self.names)).require(
            f"Encoding {len(values):,} rows", "leave out a column with many categories"
        )
        marks, values = np.isnan(values[:, self._marked]), values.copy()
        for at, median in self._medians.items():
            values[np.isnan(values[:, at]), at] = -1 if at in self._encoders else median
        flags = (
            np.where(np.isnan(values[:, [at]]), np.nan, values[:, [at]] == levels)
            for at, levels in self._levels.items()
        )
        return np.hstack([np.delete(values, list(self._encoders), axis=1), *flags, marks])

    @cached_property
    def names(self) -> list[str]:
        """Of the encoded columns."""
        names = [name for at, name in enumerate(self._names) if at not in self._encoders]
        for at, levels in self._levels.items():
            words = (
                self._encoders[at].inverse_transform(levels[:, None])[:, 0] if len(levels) else []
            )
            names += [f"{self._names[at]} = {word}" for word in words]
        return names + [f"{self._names[at]} missing" for at in self._marked]

    def points(self, X: Rows) -> Floats:
        """Features in their own units, with NaN wherever members are to fill in."""
        return self._expanded(self._ordinal(X))

    def training_points(self, X: Rows, codes: Ints) -> Floats:
        """Without NaN: a rare gap gets a value from its own class, which blurs no boundary."""
        return self._completed(self._ordinal(X), codes)

    def _completed(self, values: Floats, codes: Ints) -> Floats:
        gaps, rng = np.isnan(values), np.random.default_rng(0)
        gaps[:, self._marked] = False
        values = values.copy() if gaps.any() else values
        for at in np.flatnonzero(gaps.any(axis=0)).tolist():
            for code in np.unique(codes[gaps[:, at]]):
                own, is_gap = (
                    values[(codes == code) & ~gaps[:, at], at],
                    gaps[:, at] & (codes == code),
                )
                values[is_gap, at] = rng.choice(own if len(own) else self._seen(at), is_gap.sum())
        return self._expanded(values)

    def _seen(self, at: int) -> Floats:
        return np.asarray(self._values[~np.isnan(self._values[:, at]), at])

    @cached_property
    def fills(self) -> Floats:
        """Encoded rows that hold each feature's quantiles, in an order of its own."""
        rng, shares = np.random.default_rng(0), (np.arange(N_FILLS) + 0.5) / N_FILLS
        values = np.full((N_FILLS, len(self._used)), np.nan)
        for at in set(range(len(self._used))).difference(self._marked):
            values[:, at] = rng.permutation(np.quantile(self._seen(at), shares, method="nearest"))
        return self._expanded(values)

    @cached_property
    def own_points(self) -> Floats:
        """`training_points` of the rows that it was learned from."""
        return self._completed(self._values, self._codes)

    @cached_property
    def spreads(self) -> Spreads:
        return measure_spreads(
            [WeightedPoints.of(self.own_points[self._codes == k]) for k in np.unique(self._codes)]
        )

    @cached_property
    def units(self) -> Units:
        """Columns of 0 and 1 stay as they are, or a rare category would lie far from all else."""
        is_number = np.arange(len(self.names)) < len(self._used) - len(self._encoders)
        center, spread = np.median(self.own_points, axis=0), self.spreads.pooled[0]
        return Units(np.where(is_number, center, 0.0), np.where(is_number, spread, 1.0))


def _encoder() -> OrdinalEncoder:
    return OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=MOST_CATEGORIES
    )


def _as_text(column: pd.Series) -> np.ndarray:
    """So that 3, 3.0 and "3" are one category."""
    codes, cells = pd.factorize(column)
    words = [str(int(one) if isinstance(one, float) and one % 1 == 0 else one) for one in cells]
    return np.array([*words, np.nan], dtype=object)[codes, None]


def _levels(values: Floats) -> Floats:
    """Of two categories, one says it all."""
    levels = np.unique(values[~np.isnan(values)])
    return levels[1:] if len(levels) == 2 else levels


def _median(values: Floats) -> float:
    return 0.0 if np.isnan(values).all() else float(np.nanmedian(values))
